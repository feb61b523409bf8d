"""Which types a change to one Go file has touched."""

from collections.abc import Iterator
from typing import NamedTuple

from crddoc.files.tree import Tree
from crddoc.reach import NO_INPUT, Input
from crddoc.readers.go.constraints import constraint_of
from crddoc.readers.go.declarations import GoFile, TypeDecl, TypeExpr, read_go_file
from crddoc.readers.go.packages import Package
from crddoc.readers.go.syntax import parse_without_code
from crddoc.readers.go.toplevel import Declaration, top_level_of
from crddoc.readers.go.walk import members
from crddoc.regexes import lazy_regex

_WORD = lazy_regex(r"\w+")
_RESHAPED = Input.API | Input.STRUCTURE
# Lines of comments with no marker, and with no tag such as `<gateway:experimental>`.
_PROSE = lazy_regex(rb"(?:\n[ \t]*+//(?![ \t]*+\+)(?:[^<\n]++|<(?![a-z-]++:))*+(?=\n))++")
# A marker that stands free may be the package's, or else that of the type below it.
_MARKER_OF_A_TYPE = lazy_regex(r"kubebuilder:(?!skip\b|validation:(?:Optional|Required))")
_KIND_MARKERS = ("kubebuilder:object", "kubebuilder:resource", "kubebuilder:skip")


class _Side(NamedTuple):
    """A file on one side of the change."""

    file: GoFile
    heading: tuple[str, ...]  # its package and its build constraint; nothing if it is absent
    without_prose: bytes
    texts: set[tuple[str, str]]  # of each declaration, with the name of a type that it may shape

    @property
    def census(self) -> tuple[object, ...]:
        """What decides which kinds there are."""
        free = (text for text, _ in self.file.package_markers)
        markers = [text for text in free if not _MARKER_OF_A_TYPE.match(text)]
        kinds = [_as_kind(one) for one in self.file.types.values() if _may_be_kind(one)]
        return markers, sorted(kinds)

    @property
    def holdings(self) -> set[tuple[str, str]]:
        """The name of each type, with that of each type which it holds."""
        return {(name, held) for name, decl in self.file.types.items() for held in names_in(decl)}

    @property
    def names_held(self) -> set[str]:
        return {held for _, held in self.holdings}

    @property
    def members(self) -> set[tuple[str, ...]]:
        """Each type and field, without its comments."""
        return {
            (name, member.label, getattr(member, "tag", ""), member.type.innermost.name)
            for name, decl in self.file.types.items()
            for member in members(decl)
        }


class Touched(NamedTuple):
    """What a change to one file has done to types."""

    names: set[str]  # of the types that changed
    newly_held: set[str]  # of the types that one of those did not hold before
    sorts: Input


def touched_types(base: Tree, head: Tree, path: str, package: Package) -> Touched | None:
    """None if the package may have other kinds than before. Raises ReadError."""
    old, new = _side(base, path), _side(head, path)
    if _may_have_other_kinds(old, new, package):
        return None
    in_file = {*old.file.types, *new.file.types}
    named = {name for name, _ in old.texts ^ new.texts}
    changed = {name for name in named if name in in_file or package.declares(name)}
    if old.without_prose == new.without_prose:
        return Touched(changed, set(), Input.API)
    if _has_swapped_import(old.file, new.file):
        return Touched(changed | in_file, new.names_held, _RESHAPED | Input.REMOVAL)
    newly_held = {held for _, held in new.holdings - old.holdings}
    removal = NO_INPUT if old.members <= new.members else Input.REMOVAL
    return Touched(changed, newly_held, _RESHAPED | removal)


def _may_have_other_kinds(old: _Side, new: _Side, package: Package) -> bool:
    if old.census != new.census:
        return True
    if old.heading and new.heading and old.heading != new.heading:
        return True
    # A struct that looks like a kind is taken for a mere part while another one holds it.
    let_go = (package.find(name, thorough=False) for name in old.names_held - new.names_held)
    return any(found and found.decl.has_object_meta for found in let_go)


def names_in(decl: TypeDecl) -> set[str]:
    """The names of the types that a type is made of, without their packages."""
    return set(_WORD.findall(" ".join(_names_in(decl.type))))


def _names_in(expr: TypeExpr) -> Iterator[str]:
    yield expr.name
    for part in filter(None, (expr.element, expr.key, *(field.type for field in expr.fields))):
        yield from _names_in(part)


def _side(tree: Tree, path: str) -> _Side:
    if not tree.is_file(path):
        return _Side(GoFile(path, "", [], {}, set(), []), (), b"", set())
    source = tree.source(path)
    top = top_level_of(parse_without_code(source, path), path)
    texts = set()
    for declaration in top.declarations:
        text = declaration.gap.decode() + top.syntax.text(declaration.node)
        texts |= {(name, text) for name in _shaped_by(declaration, text)}
    heading = top.package, constraint_of(source)
    return _Side(tree.memo(read_go_file, path), heading, _PROSE.sub(b"\n//", source), texts)


def _shaped_by(declaration: Declaration, text: str) -> list[str]:
    """A type is shaped by its own declaration, by its constants, and by having a marshaler."""
    if declaration.kind == "type":
        return [declaration.name]
    if declaration.kind == "const":
        return _WORD.findall(text)
    return [declaration.receiver] if declaration.name.startswith("Marshal") else []


def _has_swapped_import(old: GoFile, new: GoFile) -> bool:
    """Whether a qualifier may now stand for another package."""
    before, now = set(old.imports), set(new.imports)
    return bool(before - now and now - before)


def _may_be_kind(decl: TypeDecl) -> bool:
    """A kind may also be defined from another, as in `type Widget v1.Widget`."""
    is_from_another = decl.type.kind == "name" and decl.type.name[:1].isupper()
    return is_from_another or decl.has_object_meta


def _as_kind(decl: TypeDecl) -> tuple[str, ...]:
    embedded = [f"{field.label} {field.tag}" for field in decl.type.fields if not field.name]
    markers = [text for text, _ in decl.doc.markers if text.startswith(_KIND_MARKERS)]
    return decl.name, decl.type.qualifier, decl.type.name, *embedded, *markers
