"""Finds the README that belongs to a sanitiser, and what it says of each step."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from crddoc.files.tree import Tree
from crddoc.findings import Place
from crddoc.readers.markdown.blocks import Block, read_markdown
from crddoc.regexes import lazy_regex
from crddoc.rules.sanitisers.discover import Listed
from crddoc.rules.sanitisers.steps import Name, Step
from crddoc.rules.sanitisers.text.doclist import Item
from crddoc.rules.sanitisers.text.mentions import Mention, mentions
from crddoc.rules.sanitisers.text.phrases import Phrase, phrases_in
from crddoc.rules.sanitisers.text.tokens import stems_in
from crddoc.rules.sanitisers.text.verbs import SANITISES, Stance, any_word, stance_of

_MARKUP = lazy_regex(r"<!--.*?(?:-->|\Z)|<[^<>]*>", re.DOTALL)
_FOR_EXAMPLE = any_word(r"such as|e\.g|etc|for example|like")
# Too common in Kubernetes names to say alone which of them is meant.
_VAGUE = (
    "all and api app com config container context controller data default dev dropped enable env "
    "field for host http https k8s key kube kubernetes label annotation list max meta min mode "
    "name node object path pod policy port ref resource second server service set source spec "
    "status system template the time type url use value version with"
)


class Readme:
    """A README, split into the passage about sanitising and the rest."""

    def __init__(self, tree: Tree, path: str, sanitiser: Listed, in_doc: list[Mention]) -> None:
        self._aliases = sanitiser.aliases
        self._in_doc = in_doc
        blocks = list(map(_without_markup, tree.memo(read_markdown, path)))
        in_passage = _passage(blocks, sanitiser.function.name)
        self.speaks_of_sanitising = any(SANITISES.search(block.text) for block in in_passage)
        in_passage = in_passage or blocks
        self._others = [block for block in blocks if block not in in_passage]
        self._phrases = _phrases(in_passage, "changed")
        self.place = Place(path, in_passage[0].line if in_passage else 1, "README")
        self.passage = " ".join(block.text for block in in_passage)

    def covering(self, steps: Sequence[Step]) -> list[Mention]:
        found = self.in_passage(steps)
        missing = set(steps) - {mention.step for mention in found}
        return found + [mention for step in missing for mention in self._elsewhere(step)]

    def in_passage(self, steps: Sequence[Step]) -> list[Mention]:
        """Where the passage names a step or, failing that, paraphrases it."""
        named = mentions(self._phrases, steps, self._aliases)
        examples = [one for one in named if _FOR_EXAMPLE.search(one.phrase.clause)]
        for step in set(steps) - {mention.step for mention in named}:
            words = self._telling_words(step)
            phrases = [one for one in self._phrases if words.intersection(stems_in(one.text))]
            phrases += [one.phrase for one in examples if one.step.site == step.site]
            named += [Mention(step, phrase, "paraphrase") for phrase in phrases]
        return named

    def _telling_words(self, step: Step) -> set[str]:
        """Words of the step's name, and of the label that the doc comment gives its group."""
        words = [step.name.text, step.name.group]
        for phrase in (mention.phrase for mention in self._in_doc if mention.step == step):
            label, members, *_ = re.split("[()]", f"{phrase.item.text}(")
            words += label.split()[-3:] if phrase.text.strip() in members else []
        return {word for word in stems_in(" ".join(words)) if len(word) > 2} - {*stems_in(_VAGUE)}

    def _elsewhere(self, step: Step) -> Iterator[Mention]:
        """By its name or its parent field's. An ordinary word must be code, or said to change."""
        steps = [step]
        if step.name.form == "field" and step.holder not in ("", "Spec"):
            steps.append(step._replace(name=Name(step.holder, "field")))
        names = chain((one.name.text.strip("*") for one in steps), *self._aliases.values())
        has_name = re.compile("|".join(map(re.escape, names)), re.IGNORECASE).search
        phrases = _phrases([block for block in self._others if has_name(block.text)], "remark")
        for mention in mentions(phrases, steps, self._aliases):
            if mention.is_explicit or (mention.token.text and mention.phrase.stance == "changed"):
                yield mention._replace(step=step, how="elsewhere")


def _phrases(blocks: Sequence[Block], default: Stance) -> list[Phrase]:
    """Without those that say something is kept, or stand in a list of what is."""
    found = []
    of_items = default
    for block in blocks:
        is_item = block.kind in ("row", "code") or (block.kind == "paragraph" and block.depth > 0)
        found += phrases_in(Item(block.text, block.line), of_items if is_item else default)
        if not is_item:
            leads_in = block.kind == "heading" or block.text.endswith(":")
            is_keep_list = leads_in and stance_of(block.text.rpartition(". ")[2]) == "kept"
            of_items = "kept" if is_keep_list else default
    return [phrase for phrase in found if phrase.stance != "kept"]


def _without_markup(block: Block) -> Block:
    text = _MARKUP.sub(lambda tag: " " + "\n" * tag[0].count("\n"), block.text)
    return block._replace(text=text) if block.kind == "html" else block


def _passage(blocks: Sequence[Block], function: str) -> list[Block]:
    """Each heading or block that has the word, with what belongs to it."""
    found = []
    opener: Block | None = None
    word = re.compile(rf"{SANITISES.pattern}|\b(?-i:{re.escape(function)})\b", re.IGNORECASE)
    for block in blocks:
        if not (opener and _belongs_to(opener, block)):
            opener = block if block.kind != "code" and word.search(block.text) else None
        if opener:
            found.append(block)
    return found


def _belongs_to(opener: Block, block: Block) -> bool:
    """A heading has its section. Text has the lists, tables and accounts of changes after it."""
    if "heading" in (opener.kind, block.kind):
        return block.kind != "heading" or (opener.kind == "heading" and block.depth > opener.depth)
    if block.depth != opener.depth:
        return block.depth > opener.depth
    if block.opens_item or opener.kind == "row":
        return False
    return block.kind != "paragraph" or stance_of(block.text) is not None
