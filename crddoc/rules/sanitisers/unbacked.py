"""What a list says is changed, and no code changes."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from crddoc.rules.sanitisers.steps import Step, Trace
from crddoc.rules.sanitisers.text.mentions import Mention
from crddoc.rules.sanitisers.text.phrases import Phrase
from crddoc.rules.sanitisers.text.tokens import Token
from crddoc.rules.sanitisers.text.words import spelled_out, squashed

# Fields whose types are in another module, and which a list may give in plain words.
_METADATA_FIELDS = (
    "annotations creationTimestamp deletionGracePeriodSeconds deletionTimestamp finalizers "
    "generateName generation labels managedFields metadata name namespace objectMeta "
    "ownerReferences resourceVersion selfLink status uid"
)
_WORKLOAD_FIELDS = (
    "activeDeadlineSeconds affinity args automountServiceAccountToken clusterIP command dnsConfig "
    "dnsPolicy env envFrom envVars ephemeralContainers hostAliases hostIPC hostNetwork hostPID "
    "hostPort hostname image imagePullPolicy imagePullSecrets initContainers lifecycle "
    "livenessProbe nodeAffinity nodeName nodePort nodeSelector podAffinity podAntiAffinity ports "
    "priority priorityClassName readinessGates readinessProbe replicas resources restartPolicy "
    "runtimeClassName schedulerName schedulingGates securityContext selector serviceAccountName "
    "startupProbe strategy subdomain terminationGracePeriodSeconds tolerations "
    "topologySpreadConstraints volumeMounts volumes"
)


class Unbacked(NamedTuple):
    """A name in a list, with no code behind it."""

    phrase: Phrase
    name: str
    is_identifier: bool


class Leftovers(NamedTuple):
    unbacked: list[Unbacked]
    in_plain_english: list[Phrase]  # which may describe any step


def without_code(
    phrases: Sequence[Phrase], covering: Mapping[Step, list[Mention]], trace: Trace
) -> Leftovers:
    """The claims of a list that no step accounts for."""
    found = Leftovers([], [])
    used = _tokens_used(covering)
    in_code = _names_in_code(trace)
    fields = _in_words(f"{_METADATA_FIELDS} {_WORKLOAD_FIELDS} {' '.join(trace.input_fields)}")
    for phrase in _claims(phrases, covering):
        words = "".join(phrase.subject_words)
        if identifiers := list(_identifiers(phrase)):
            idle = [token for token in identifiers if token not in used.get(phrase, ())]
            names = [token.text for token in idle if _last(token) not in in_code]
            found.unbacked.extend(Unbacked(phrase, name, True) for name in names)
        elif phrase in used or words in in_code:
            continue
        elif words in fields:
            found.unbacked.append(_in_plain_words(phrase))
        else:
            found.in_plain_english.append(phrase)
    unbacked = [one for one in found.unbacked if not _may_be_left_out(one.name, trace)]
    return found._replace(unbacked=unbacked)


def _tokens_used(covering: Mapping[Step, list[Mention]]) -> dict[Phrase, set[Token | None]]:
    """Each phrase that names a step, with the tokens by which it does."""
    used: dict[Phrase, set[Token | None]] = {}
    for mention in chain(*covering.values()):
        used.setdefault(mention.phrase, set()).add(mention.token)
    return used


def _claims(phrases: Sequence[Phrase], covering: Mapping[Step, list[Mention]]) -> list[Phrase]:
    """The bullets under "status is cleared:" are none: they only say what was in it."""
    of_fields = [found for step, found in covering.items() if step.name.form == "field"]
    cleared = {one.phrase.statement for one in chain(*of_fields) if one.how != "group"}
    claims = [phrase for phrase in phrases if phrase.is_claim and phrase.subject_tokens]
    return [phrase for phrase in claims if phrase.lead_in not in cleared]


def _identifiers(phrase: Phrase) -> Iterator[Token]:
    """Those that the phrase is about. In "OpenShift annotations", the first word only describes."""
    for token in phrase.subject_tokens:
        is_proper_noun = token.text[0].isupper() and token.text.isalnum()
        if token.is_identifier and not (is_proper_noun and phrase.subject_words):
            yield token


def _last(token: Token) -> str:
    return squashed(token.text if "/" in token.text else token.text.strip(".*").rpartition(".")[2])


def _names_in_code(trace: Trace) -> set[str]:
    """All but the steps' own names, which only a mention can use."""
    names = set(trace.other_names)
    for step in trace.steps:
        names.update(step.path, step.details, (step.name.group,))
    return {"metadata", *(form for name in names for form in spelled_out(name))}


@cache
def _in_words(fields: str) -> frozenset[str]:
    return frozenset(form for field in fields.split() for form in spelled_out(field))


def _in_plain_words(phrase: Phrase) -> Unbacked:
    """One word counts as an identifier if it is a whole bullet, or has a capital within one."""
    name = " ".join(token.text for token in phrase.subject_tokens)
    bullet = phrase.statement.strip(" .;,")
    has_capital = name[0].isupper() and not bullet.startswith(name)
    return Unbacked(phrase, name, name.isalnum() and (name == bullet or has_capital))


def _may_be_left_out(name: str, trace: Trace) -> bool:
    """Whether a fresh value that copies some fields may drop this one by not copying it."""
    copied, metadata = set(map(squashed, trace.copied_fields)), _in_words(_METADATA_FIELDS)
    own = squashed(name.rpartition(".")[2])
    picks_from_spec = bool(copied - metadata) and "spec" not in copied
    return own not in copied and (picks_from_spec or (bool(copied) and own in metadata))
