"""Under `--since`, chooses the few sections of a large output that need be read.

An excerpt is the sections that the change can reach, and some others as witnesses of the output's
habits. It stands for the whole only if it leaves nothing in doubt: see `_is_conclusive`.
"""

from collections.abc import Iterator
from functools import cached_property

from crddoc.files.tree import Tree
from crddoc.project import Project
from crddoc.reach import Reach
from crddoc.readers.go.declarations import TypeDecl, read_go_file
from crddoc.readers.go.toplevel import Declaration
from crddoc.readers.go.walk import members
from crddoc.rules.generated_docs.api import Documented
from crddoc.rules.generated_docs.binding import FileSection, Tie, singulars
from crddoc.rules.generated_docs.compare import DocComparison
from crddoc.rules.generated_docs.labels import may_have_label
from crddoc.rules.generated_docs.outputs import Output

_WITNESSES = 12  # sections
_LONGEST_WITNESS = 20_000  # characters

_Comment = tuple[str, str, bytes]  # of a type, a member of it, and as it is written


class Excerpts:
    """The head's serves both sides. Methods raise ReadError."""

    def __init__(self, project: Project, reach: Reach) -> None:
        self._project = project
        self._reach = reach
        # For each output that the head did not read whole, the types whose sections it did.
        self._reached: dict[tuple[str, str], set[str]] = {}

    def compare(self, output: Output) -> DocComparison | None:
        """An excerpt if that will do, and None if the change cannot bear on the output."""
        if self._reach.is_everything:
            return output.whole
        is_of_head = output.tree is self._project.tree
        names = self._reached_in(output) if is_of_head else self._reached.get(output.key)
        if names is None:
            return output.whole  # the base reads no less than the head, or old faults seem new
        excerpt = output.excerpt(_with_witnesses(output.sections, names)) if names else None
        if excerpt and not excerpt.unread:
            return excerpt
        if excerpt and not self._is_conclusive(excerpt):
            return output.whole
        self._reached[output.key] = names
        return excerpt

    # What the change reaches

    @property
    def _base_tree(self) -> Tree:
        assert self._project.changes
        return self._project.changes.base_tree

    def _reached_in(self, output: Output) -> set[str]:
        """The names of the types whose sections may now be judged differently."""
        names = {each.section.type_name for each in output.sections}
        by_go = {name for name in names if not self._reached_types.isdisjoint(singulars(name))}
        return by_go | {each.section.type_name for each in self._edited_sections(output)}

    @cached_property
    def _reached_types(self) -> set[str]:
        """The names, in lower case, of the changed types and of those that hold them."""
        reach = self._reach
        names = {name for _, name in reach.kinds | reach.types}
        for package in map(self._project.go.package, reach.packages):
            if not package.group:  # so its holders are not among the kinds
                names.update(package.type_names)
        for tree in (self._project.tree, self._base_tree):
            names.update(decl.type.name for decl in self._changed_types(tree) if decl.is_alias)
        return set(map(str.lower, names))

    def _changed_types(self, tree: Tree) -> Iterator[TypeDecl]:
        for path, name in self._reach.types:
            if self._reach.has_edit(path) and tree.is_file(path):
                yield from filter(None, [tree.memo(read_go_file, path).types.get(name)])

    def _edited_sections(self, output: Output) -> Iterator[FileSection]:
        for path in filter(self._reach.has_edit, output.paths):
            is_old = self._base_tree.is_file(path)
            before = output.sections_of(self._base_tree, path) if is_old else []
            old_texts = set(map(_text_of, before))
            now = output.sections_of(self._project.tree, path)
            yield from (each for each in now if _text_of(each) not in old_texts)

    # Whether an excerpt will do

    def _is_conclusive(self, excerpt: DocComparison) -> bool:
        """Whether all is in sync but for edited comments, and others show how those are spelled."""
        if not excerpt.is_surely_generated or excerpt.has_gaps:
            return False
        if any(self._is_changed_constant(tie.documented) for tie in excerpt.ties):
            return False
        edited = [tie for tie in excerpt.ties if self._is_edited(tie)]
        if any(map(may_have_label, edited)):  # only the whole can tell a label from the text
            return False
        return excerpt.vouches_for(edited)

    def _is_changed_constant(self, documented: Documented) -> bool:
        is_constant = isinstance(documented.decl, Declaration)
        return is_constant and self._reach.has_type(documented.file, documented.owner.decl.name)

    def _is_edited(self, tie: Tie) -> bool:
        owner, member, _ = tie.documented
        return (owner.decl.name, member.label, member.gap) in self._edited_comments

    @cached_property
    def _edited_comments(self) -> set[_Comment]:
        """As they were, and as they are."""
        return self._comments_in(self._base_tree) ^ self._comments_in(self._project.tree)

    def _comments_in(self, tree: Tree) -> set[_Comment]:
        changed = self._changed_types(tree)
        return {(decl.name, each.label, each.gap) for decl in changed for each in members(decl)}


def _with_witnesses(sections: list[FileSection], names: set[str]) -> set[FileSection]:
    """The sections of some types, and witnesses from all over their packages."""
    reached = {each for each in sections if each.section.type_name in names}
    hints = {each.section.package_hint for each in reached}
    others = [
        each
        for each in sections
        if each.section.package_hint in hints
        and each.section.end - each.section.start < _LONGEST_WITNESS
    ]
    return reached.union(others[:: len(others) // _WITNESSES + 1])


def _text_of(where: FileSection) -> tuple[str, str, str]:
    section, source = where.section, where.file.source
    text = source[section.start : section.end] if section.end else source
    return section.package_hint, section.type_name, text
