"""Finds the README that belongs to a sanitiser, and what it says of each step."""

import re
from collections.abc import Iterator, Mapping, Sequence

from crddoc.files.tree import Tree, parent, shared_depth
from crddoc.readers.markdown.blocks import Block, read_markdown
from crddoc.regexes import lazy_regex
from crddoc.rules.sanitisers.discover import Listed
from crddoc.rules.sanitisers.steps import ELEMENT, Name, Step
from crddoc.rules.sanitisers.text.mentions import Mention, mentions
from crddoc.rules.sanitisers.text.phrases import Phrase, phrases_in
from crddoc.rules.sanitisers.text.verbs import SANITISES, Stance, any_word, stance_of
from crddoc.rules.sanitisers.text.words import stems_in, telling_stems

_MARKUP = lazy_regex(r"<!--.*?(?:-->|\Z)|<[^<>]*>", re.DOTALL)
_FOR_EXAMPLE = any_word(r"such\s+as|e\.g|etc|for\s+example|like")


class Readme:
    """A README, split into the passage about sanitising and the rest."""

    def __init__(self, tree: Tree, path: str, sanitiser: Listed) -> None:
        self.path = path
        self._aliases = sanitiser.aliases
        blocks = [_without_markup(block) for block in tree.memo(read_markdown, path)]
        in_passage = _passage(blocks, sanitiser.function.name)
        self.speaks_of_sanitising = bool(in_passage)
        in_passage = in_passage or blocks
        self._elsewhere = [block for block in blocks if block not in in_passage]
        self.line = in_passage[0].line if in_passage else 1
        self.passage = " ".join(block.text for block in in_passage)
        self._phrases = [one for one in _phrases(in_passage, "changed") if one.stance != "kept"]

    def covering(
        self, steps: Sequence[Step], in_doc: Mapping[Step, list[Mention]]
    ) -> dict[Step, list[Mention]]:
        """The steps that it mentions. The passage may paraphrase; the rest must be exact."""
        found = self.in_passage(steps, in_doc)
        for step in (step for step in steps if step not in found):
            exact = self.elsewhere([step, *_parent_field(step)])
            if exact:
                found[step] = [mention for listed in exact.values() for mention in listed]
        return found

    def in_passage(
        self, steps: Sequence[Step], in_doc: Mapping[Step, list[Mention]]
    ) -> dict[Step, list[Mention]]:
        named = mentions(self._phrases, steps, self._aliases)
        found = dict(named)
        for step in (step for step in steps if step not in named):
            words = _telling_words(step, in_doc.get(step, []))
            telling = [one for one in self._phrases if words.intersection(stems_in(one.text))]
            if phrases := telling + _examples_beside(step, named):
                found[step] = [Mention(phrase, "paraphrase") for phrase in phrases]
        return found

    def elsewhere(self, steps: Sequence[Step]) -> dict[Step, list[Mention]]:
        """An ordinary word is a name only as code, or in a phrase that says it is changed."""
        names = {step.name.text.strip("*").lower() for step in steps}
        names.update(words.lower() for listed in self._aliases.values() for words in listed)
        blocks = [one for one in self._elsewhere if any(name in one.text.lower() for name in names)]
        phrases = [one for one in _phrases(blocks, "remark") if one.stance != "kept"]
        found = mentions(phrases, steps, self._aliases)
        exact = {step: list(filter(_is_exact, listed)) for step, listed in found.items()}
        return {step: listed for step, listed in exact.items() if listed}


def _examples_beside(step: Step, named: Mapping[Step, list[Mention]]) -> list[Phrase]:
    """The phrases that give another step of the same line as an example, and so cover this one."""
    siblings = [one for other in named if other.site == step.site for one in named[other]]
    return [one.phrase for one in siblings if _FOR_EXAMPLE.search(one.phrase.clause)]


def _parent_field(step: Step) -> list[Step]:
    """`resources` speaks for `resources.limits`."""
    has_parent = step.name.form == "field" and step.path[-1:] not in [(), ("Spec",), (ELEMENT,)]
    return [step._replace(name=Name(step.holder, "field"))] if has_parent else []


def _is_exact(mention: Mention) -> bool:
    if mention.token is None:
        return mention.how == "alias"
    return mention.token.is_identifier or mention.phrase.stance == "changed"


def _telling_words(step: Step, in_doc: Sequence[Mention]) -> set[str]:
    """Words of the step's name, and of the label that the doc comment gives its group."""
    words = telling_stems(" ".join([step.name.text, step.name.group]))
    for mention in in_doc:
        label, bracket, rest = mention.phrase.statement.partition("(")
        if bracket and mention.phrase.clause in rest:
            words |= telling_stems(" ".join(label.split()[-3:])) - {"env", "dropped"}
    return words


def _phrases(blocks: Sequence[Block], default: Stance) -> Iterator[Phrase]:
    stance = default
    for block in blocks:
        is_item = block.kind in ("row", "code") or (block.kind == "paragraph" and block.depth > 0)
        yield from phrases_in(block.text, block.line, stance if is_item else default)
        if not is_item:
            leads_in = block.kind == "heading" or block.text.endswith(":")
            is_keep_list = leads_in and stance_of(block.text.rpartition(". ")[2]) == "kept"
            stance = "kept" if is_keep_list else default


def _without_markup(block: Block) -> Block:
    if block.kind != "html":
        return block
    return block._replace(text=_MARKUP.sub(lambda tag: " " + "\n" * tag[0].count("\n"), block.text))


def _passage(blocks: Sequence[Block], function: str) -> list[Block]:
    """Each section headed by the word, and each block that has it, with what follows on."""
    found = []
    section = 0  # the level of the heading that has the word
    opener: Block | None = None
    word = re.compile(rf"{SANITISES.pattern}|\b(?-i:{re.escape(function)})\b", re.IGNORECASE)
    for block in blocks:
        has_word = block.kind != "code" and bool(word.search(block.text))
        if block.kind == "heading":
            opener = None
            if not section or block.depth <= section:
                section = block.depth if has_word else 0
        elif not (opener and _follows_on(block, opener)):
            opener = block if has_word else None
        if section or opener:
            found.append(block)
    return found


def _follows_on(block: Block, opener: Block) -> bool:
    if block.depth != opener.depth:
        return block.depth > opener.depth
    if block.opens_item or opener.kind == "row":
        return False
    return block.kind != "paragraph" or stance_of(block.text) is not None


def nearby_readmes(tree: Tree, sanitiser: Listed, readmes: Sequence[str]) -> Iterator[Readme]:
    """The READMEs that speak of sanitising and may be the function's, likeliest first."""
    directory = parent(sanitiser.file)
    paths = [one for one in readmes if sanitiser.is_at_home_in(parent(one))]
    # Of README.md and README.zh.md, the shorter name is the original.
    paths.sort(key=lambda one: (parent(one) != directory, -shared_depth(one, directory), len(one)))
    for path in paths:
        if tree.is_file(path) and b"saniti" in tree.read(path).lower():
            readme = Readme(tree, path, sanitiser)
            if readme.speaks_of_sanitising and SANITISES.search(readme.passage):
                yield readme
