"""The claims in one comment: the grammar's phrases, where they name a third party."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from crddoc.readers.prose import Sentence, sentences
from crddoc.rules.stamps.comments.model import Comment
from crddoc.rules.stamps.names.components import Components
from crddoc.rules.stamps.names.known import HELM, UPSTREAM, Component
from crddoc.rules.stamps.names.quick_test import QuickNameTest
from crddoc.rules.stamps.text import lexicon as en
from crddoc.rules.stamps.text.grammar import actors
from crddoc.rules.stamps.text.phrases import Actor, Force
from crddoc.rules.stamps.text.tokens import Tokens, tokens_of

# Few comments need these, so they are compiled on first use.
_ISSUE = r"/([\w.-]++)(?:#|/issues/)[0-9]"
_SITE = r"://(?:(?:www|docs)\.)?([\w-]++)"
_DEFAULT = r"efaults to ['\"`]?[0-9/]"
_NAME_WORD = r"[a-z]++(?:-[a-z]++)*+"

_AGENT = re.compile(r"(?:[Tt]he|by) [`\"]?([a-z]++)(?:(?<=[eo]r)|(?<=plugin)|(?<=agent))")
_SENTENCES_IN_REACH = 3
_CAVEATS = en.CAVEATS | en.PRECEDENCE
_VERDICTS = en.REFUSED | en.FAILURES


class Claim(NamedTuple):
    sentence: Sentence
    component: Component


class Passage:
    def __init__(
        self, comment: Comment, components: Components, quick_test: QuickNameTest | None
    ) -> None:
        self._may_name = quick_test.passes if quick_test else bool
        self._may_bound_name = quick_test.may_bound_name if quick_test else bool
        self._comment = comment
        self._components = components
        self._referents: dict[str, Component | None] = {}
        self.sentences = list(sentences(comment.text))

    @cached_property
    def claims(self) -> list[Claim]:
        """In the order of the text, but with the sentences that only involve a party last."""
        found = [
            (force <= Force.INVOLVED, Claim(sentence, component))
            for index, sentence in enumerate(self.sentences)
            if self._may_name(sentence.text) or self._may_refer_back(sentence)
            for component, force in self._claimants(index)
            if component
        ]
        return list(dict.fromkeys(claim for _, claim in sorted(found, key=lambda pair: pair[0])))

    def _may_refer_back(self, sentence: Sentence) -> bool:
        return any(map(self._referent, _AGENT.findall(sentence.text)))

    def _claimants(self, index: int) -> Iterator[tuple[Component | None, Force]]:
        sentence = self.sentences[index]
        tokens = tokens_of(sentence.text)
        # A comment starts with the name of what it documents.
        first = int(not index and tokens[0] == self._comment.label.lower())
        for actor in actors(tokens, self._may_bound_name, is_first=not index):
            if actor.start >= first and self._is_borne_out(actor.force, index):
                yield self._claimant(tokens, actor), actor.force
        if "/" in sentence.text:
            # An issue is cited for a fault that some release will fix, and a manual for a rule.
            cited = re.findall(_ISSUE, sentence.text) if tokens.has(en.TROUBLE) else []
            if "://" in sentence.text and not _VERDICTS.isdisjoint(tokens.asserted):
                cited += re.findall(_SITE, sentence.text)
            for found in (self._components.third_party([name]) for name in cited):
                if found and found.nature == "software":
                    yield found, Force.PLAIN

    def _is_borne_out(self, force: Force, index: int) -> bool:
        """Whether the comment goes on to say something of a party that is merely involved."""
        if force != Force.INVOLVED:
            return bool(force)
        near = range(index, min(index + _SENTENCES_IN_REACH, len(self.sentences)))
        return any(_gives_detail(self.sentences[at]) for at in near)

    def _claimant(self, tokens: Tokens, actor: Actor) -> Component | None:
        start, end, force = actor
        found = self._components.in_phrase(tokens, start, end)
        if found is None and force >= Force.PLAIN:
            found = self._referred_to(tokens, start, end)
            found = found or self._components.behind_kind(tokens, start, end)
        if found is None or (found == UPSTREAM and force == Force.INVOLVED):
            return None
        is_chart_tool = found == HELM and not self._comment.file.endswith(".go")
        if found.nature == "platform" or is_chart_tool:
            return found if force == Force.STRONG and tokens.has(en.PASSING) else None
        return found if force == Force.STRONG or found.nature == "software" else None

    def _referred_to(self, tokens: Tokens, start: int, end: int) -> Component | None:
        """ "The autoscaler", where the comment also has `cluster-autoscaler`."""
        is_agent = end - start == 1 and _AGENT.fullmatch(f"{tokens[start - 1]} {tokens[start]}")
        return self._referent(tokens[start]) if is_agent else None

    def _referent(self, word: str) -> Component | None:
        if self._components.is_own_role(word):
            return None
        if word not in self._referents:
            self._referents[word] = self._components.third_party(self._full_names.get(word, ()))
        return self._referents[word]

    @cached_property
    def _full_names(self) -> dict[str, list[str]]:
        """The names of two or more words in the comment, by their last word."""
        names: dict[str, list[str]] = {"operator": [self._comment.operator]}
        words = re.findall(_NAME_WORD, self._comment.text.lower())
        for previous, word in pairwise(["the", *words]):
            if "-" in word:
                names.setdefault(word.rpartition("-")[2], []).append(word)
            elif previous not in en.FUNCTION_WORDS:
                names.setdefault(word, []).append(previous + word)
        return names


@lru_cache(maxsize=64)
def _gives_detail(sentence: Sentence) -> bool:
    """Whether a sentence gives a default or a caveat that is not the repository's own."""
    stated = tokens_of(sentence.text).asserted
    is_detail = _CAVEATS & stated or {"but", "only"} <= stated or re.search(_DEFAULT, sentence.text)
    return bool(is_detail) and en.OWN_SUBJECTS.isdisjoint(stated)
