"""Finds the README that belongs to a sanitiser, and what it says of each step."""

import re
from collections.abc import Iterator
from functools import cached_property

from crddoc.files.tree import parent, shared_depth
from crddoc.project import Project
from crddoc.readers.markdown.blocks import read_markdown
from crddoc.rules.sanitisers.discover import NEEDLE, Listed
from crddoc.rules.sanitisers.steps import Edit
from crddoc.rules.sanitisers.text.coverage import Coverage
from crddoc.rules.sanitisers.text.grammar import EDITS
from crddoc.rules.sanitisers.text.naming import Mention
from crddoc.rules.sanitisers.text.paraphrase import Paraphrases
from crddoc.rules.sanitisers.text.statements import passage, speaks_of_sanitising
from crddoc.rules.sanitisers.text.wording import Span, Wording


class Readme:
    def __init__(self, project: Project, path: str, sanitiser: Listed, doc: Coverage) -> None:
        self.path = path
        about, elsewhere = passage(project.tree.memo(read_markdown, path), sanitiser.function.name)
        self.line = about[0].line if about else 1
        self._aliases = sanitiser.aliases
        self._elsewhere = elsewhere
        self.about = Coverage(Wording(about), doc.required, self._aliases, Paraphrases(doc))

    @cached_property
    def _rest(self) -> Coverage:
        return Coverage(Wording(self._elsewhere), self.about.required, self._aliases)

    def mention(self, edit: Edit) -> tuple[Wording, Mention] | None:
        if found := self.about.covering.get(edit):
            return self.about.wording, found[0]
        wording = self._rest.wording
        for mention in self._rest.mentions[edit] + self._rest.covering.get(edit, []):
            if wording.mood(mention.span) != "keep" and self._is_exact(mention, edit):
                return wording, mention
        return None

    def told_elsewhere(self, edits: list[Edit]) -> dict[Edit, int]:
        """The line outside the passage that names each edit exactly, and says that it is made."""
        rest = Coverage(self._rest.wording, edits, self._aliases)
        return {
            edit: rest.wording.line(one.span)
            for edit, mentions in rest.covering.items()
            for one in mentions
            if one.how == "name" and not one.span.is_plain and self._is_done_to(one.span)
        }

    def _is_exact(self, mention: Mention, edit: Edit) -> bool:
        """Elsewhere an ordinary word is a name only as code, or where something is done to it."""
        wording, span = self._rest.wording, mention.span
        if mention.how == "words" and (span.is_plain or edit.name.form != "symbol"):
            return False
        is_code = not span.is_plain or wording.is_code(span)
        if mention.how == "group":
            return is_code and edit.name.form == "field"
        return is_code or mention.how == "alias" or self._is_done_to(span)

    def _is_done_to(self, span: Span) -> bool:
        wording = self._rest.wording
        clause = wording.clauses[span.statement][wording.clause_of(span)]
        text = wording.statements[span.statement].text
        return clause.mood == "edit" and bool(EDITS.search(text, clause.start, clause.end))


def candidates(project: Project, sanitiser: Listed, readmes: list[str]) -> Iterator[str]:
    """The READMEs that speak of sanitising and may be the function's, likeliest first."""
    directory = parent(sanitiser.file)
    names = {_simplified(sanitiser.package), _simplified(directory)} - {"main", ""}
    paths = [
        path for path in readmes if parent(path) == directory or _simplified(parent(path)) in names
    ]
    # Of README.md and README.zh.md, the shorter name is the original.
    paths.sort(key=lambda at: (parent(at) != directory, -shared_depth(at, directory), len(at)))
    for path in paths:
        is_there = project.tree.is_file(path) and NEEDLE in project.tree.read(path).lower()
        if is_there and speaks_of_sanitising(project.tree.memo(read_markdown, path)):
            yield path


def _simplified(path: str) -> str:
    return re.sub("[-_.]", "", path.rpartition("/")[2].lower())
