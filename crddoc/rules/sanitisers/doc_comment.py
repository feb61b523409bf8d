"""What a sanitiser's doc comment says of each step, and what it lists that no code does."""

import re
from collections.abc import Sequence, Set
from itertools import chain

from crddoc.findings import Place
from crddoc.readers.prose import vocabulary_of
from crddoc.rules.sanitisers.discover import Listed
from crddoc.rules.sanitisers.steps import Step, Trace
from crddoc.rules.sanitisers.text.doclist import paragraphs, step_lists
from crddoc.rules.sanitisers.text.mentions import Mention, mentions
from crddoc.rules.sanitisers.text.phrases import Phrase, phrases_of
from crddoc.rules.sanitisers.text.tokens import stems_in

# Fields whose types are in another module, and which a list may give in plain words.
_METADATA_FIELDS = vocabulary_of(
    "annotations creationTimestamp deletionGracePeriodSeconds deletionTimestamp finalizers "
    "generateName generation labels managedFields metadata name namespace objectMeta "
    "ownerReferences resourceVersion selfLink status uid"
)
_WORKLOAD_FIELDS = vocabulary_of(
    "activeDeadlineSeconds affinity antiAffinity args automountServiceAccountToken clusterIP "
    "command dnsConfig dnsPolicy env envFrom envVars ephemeralContainers hostAliases hostIPC "
    "hostNetwork hostPID hostPort hostname image imagePullPolicy imagePullSecrets initContainers "
    "lifecycle livenessProbe nodeAffinity nodeName nodePort nodeSelector podAffinity "
    "podAntiAffinity ports priority priorityClass priorityClassName readinessGates readinessProbe "
    "replicas resources restartPolicy runtimeClassName schedulerName schedulingGates "
    "securityContext selector serviceAccount serviceAccountName startupProbe strategy subdomain "
    "terminationGracePeriodSeconds tolerations topologySpreadConstraints volumeMounts volumes"
)


class DocComment:
    def __init__(self, sanitiser: Listed, trace: Trace) -> None:
        self._sanitiser, self._trace = sanitiser, trace
        parts = paragraphs(sanitiser.doc)
        self._phrases = list(chain(*map(phrases_of, parts)))
        self.texts = {phrase.text for phrase in self._phrases}
        self._named = mentions(self._phrases, trace.steps, sanitiser.aliases)
        self.found = _listing(self._named)
        bullets = list(chain(*(part.bullets for part in step_lists(parts))))
        line = next((item.line for item in bullets + parts), sanitiser.function.line)
        self.place = Place(sanitiser.file, line, "doc comment")
        self._has_list = any(part.bullets for part in parts)
        # Each name with no code, and whether it is surely meant as one: an identifier in a bullet.
        self.unbacked: dict[tuple[Phrase, str], bool] = {}
        self._in_plain_english: list[Phrase] = []  # which may describe any step
        # A declared sanitiser with no list may give its steps in any words.
        takes_any_words = sanitiser.is_declared and not bullets
        for phrase in filter(self._needs_code, self._phrases):
            if takes_any_words or phrase.item in bullets:
                self._look_for_code(phrase)

    def covering(self, steps: Sequence[Step]) -> list[Mention]:
        return _listing(mentions(self._phrases, steps, self._sanitiser.aliases))

    def saying_kept(self, *steps: Step) -> list[Mention]:
        return [one for one in self._named if one.step in steps and one.phrase.stance == "kept"]

    def surely_lacks(self, step: Step, old_texts: Set[str]) -> bool:
        """Whether a gap stands however the plain English is read. Old words mean no new step."""
        if kept := self.saying_kept(step):
            return any(mention.token.text for mention in kept)
        doubtful = [one.phrase for one in self._named if _may_take_in(one, step)]
        doubtful += [phrase for phrase, _ in self.unbacked if not phrase.item.marker]
        english = {phrase.text for phrase in self._in_plain_english + doubtful}
        return english <= old_texts and not self.may_misname(step)

    def may_misname(self, step: Step) -> bool:
        """Whether a name with no code may be another name for what a step acts on."""
        names = [name for (_, name), is_identifier in self.unbacked.items() if is_identifier]
        if step.name.form == "symbol" or step.action == "filter":
            return bool(names)  # its own names are out of reach
        return any(_key(name).startswith(_key(step.name.text)) for name in names)

    @property
    def obstacle(self) -> str:
        """Why it cannot be checked by name, if so."""
        steps = self._trace.steps
        has_an_object = steps or self._trace.inputs  # and does not clean a string
        if self.found or (self.unbacked and has_an_object):
            return ""
        if not steps:
            return "its code drops or changes nothing that has a name"
        says_nothing = not (self._in_plain_english or self._has_list)
        if says_nothing and self._sanitiser.is_declared:
            return ""  # each step is a gap
        return "no bullet names a step"

    def _needs_code(self, phrase: Phrase) -> bool:
        """A heading does not, nor do the bullets that say what was in a field that is cleared."""
        is_detail = any(mention.phrase.item.text == phrase.lead_in for mention in self.found)
        exemptions = is_detail, phrase.item.text.endswith(":"), phrase.only_explains
        return phrase.stance == "changed" and bool(phrase.subject) and not any(exemptions)

    def _look_for_code(self, phrase: Phrase) -> None:
        used = {mention.token for mention in self.found if mention.phrase is phrase}
        for token in phrase.identifiers:
            if token not in used and not self._is_in_code(token.text):
                self.unbacked[phrase, token.text] = bool(phrase.item.marker)
        if not (phrase.identifiers or used):
            self._look_for_words(phrase, phrase.subject)

    def _look_for_words(self, phrase: Phrase, words: str) -> None:
        fields = chain(_METADATA_FIELDS, _WORKLOAD_FIELDS, *self._trace.inputs.values())
        if not (_key(words) in map(_key, fields) or re.fullmatch(r"\w+(-\w+){2,}", words)):
            self._in_plain_english.append(phrase)
        elif not self._is_in_code(words):
            # One word is an identifier if it has a capital, or is the whole bullet.
            is_bullet = words == phrase.item.text.strip(".;,")
            self.unbacked[phrase, words] = words.isalnum() and (words[0].isupper() or is_bullet)

    def _is_in_code(self, name: str) -> bool:
        """Whether the code has a name, though as no step, or drops it by not copying it."""
        if _key(name) in map(_key, ["metadata", *self._trace.other_names]):
            return True
        copied = set(map(_key, self._trace.copied_fields))
        metadata = set(map(_key, _METADATA_FIELDS))
        if _key(name) in metadata:
            return bool(copied)
        return "spec" not in copied and bool(copied - metadata)  # it copies only parts of the spec


def _may_take_in(mention: Mention, step: Step) -> bool:
    """It may be a reason that was misread, or "containers" that holds for InitContainers too."""
    named = mention.step
    is_broader = step.name.text.endswith(named.name.text) and named.path == step.path
    is_of_its_line = (named.name, named.site) == (step.name, step.site)
    return is_of_its_line or (is_broader and not mention.is_explicit)


def _listing(named: list[Mention]) -> list[Mention]:
    """Those that list their step, and do not only speak of it."""
    kept = {one.step for one in named if (one.how, one.phrase.stance) == ("name", "kept")}

    def lists(mention: Mention) -> bool:
        if mention.step.action == "keep":  # "keeps only A" is listed by saying that A is kept
            return mention.phrase.stance != "remark"
        is_outweighed = mention.step in kept and mention.how in ("glob", "group")
        return mention.phrase.stance == "changed" and not is_outweighed

    return list(filter(lists, named))


def _key(name: str) -> str:
    """What the spellings of a name share. Of a path of fields, only the last counts."""
    return "".join(stems_in(name if "/" in name else name.strip(".*").rpartition(".")[2]))
