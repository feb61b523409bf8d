"""Searches API types for notes and idle markers, so that few files need parsing."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain

from crddoc.controllergen.markers import parse_marker
from crddoc.controllergen.nodes import Origin
from crddoc.errors import ReadError
from crddoc.files.layout import api_root
from crddoc.files.tree import Tree, parent
from crddoc.project import Project
from crddoc.reach import Reach
from crddoc.readers.go.outline import outline
from crddoc.readers.go.packages import Declared
from crddoc.readers.go.walk import declared_in, members
from crddoc.regexes import lazy_regex
from crddoc.rules.comments.misspelled_markers import corrected_marker

_WORDS = (b"TODO", b"FIXME", b"XXX", b"HACK", b" crddoc:")
# A linter's directive never ships from a line of its own, or from after a field's tag.
_NOLINT = lazy_regex(
    rb'nolint(?<!"` //nolint)(?<!"` // nolint)(?!(?:(?<=\n//nolint)|(?<=\n\t//nolint)):[a-z])'
)
_PLUS = lazy_regex(rb"\+(?<![^/\s]\+)( ?[A-Za-z][^\n]*)")
_NO_PLUS = lazy_regex(
    rb"//[ \t]*+(?:kubebuilder:|k8s:|(?:list|map|struct)[TM]\w+=|(?:optional|required|nullable)$)",
    re.MULTILINE,
)
_LATE_PLUS = lazy_regex(rb"\+(?<!//\+)(?<!// \+)(?:kubebuilder:|optional$|required$)", re.MULTILINE)


def _signs_in(tree: Tree, path: str) -> set[bytes]:
    """Pieces of a file's text, of which each comment that is worth a closer look has one."""
    if not tree.memo(outline, path).type_names:
        return set()
    source = tree.source(path)
    words = (word for word in _WORDS if word in source)
    idle = filter(_is_idle, set(_PLUS.findall(source)))
    found = (pattern.findall(source) for pattern in (_NOLINT, _NO_PLUS, _LATE_PLUS))
    return set(chain(words, idle, *found))


@cache
def _is_idle(line: bytes) -> bool:
    """Whether what follows a `+` is a marker that cannot be read, or a slip for one."""
    text = line.decode(errors="replace").rstrip()
    marker = parse_marker(text)
    return bool(marker.error if marker else corrected_marker(text))


def suspects(project: Project, reach: Reach) -> Iterator[Origin | ReadError]:
    """The types and fields whose comments are worth a closer look."""
    paths = _api_files(project, reach)
    project.tree.warm(_signs_in, paths)
    for path in paths:
        try:
            declared = _types_if_suspect(project, path)
        except ReadError as error:
            yield error
            continue
        for owner in (one for one in declared if reach.has_type(path, one.decl.name)):
            signs = project.tree.memo(_signs_in, path)
            found = (one for one in members(owner.decl) if any(sign in one.gap for sign in signs))
            yield from (Origin(owner, one) for one in found)


def _api_files(project: Project, reach: Reach) -> list[str]:
    """Those of packages with a group, and of the ones beside them that hold shared types."""
    directories = {package.directory for package in project.api.packages}
    shared = tuple({root + "/" for root in map(api_root, directories) if root})
    reached = filter(reach.has_file, project.go_paths)
    return [path for path in reached if parent(path) in directories or path.startswith(shared)]


def _types_if_suspect(project: Project, path: str) -> list[Declared]:
    package = project.go.package(parent(path))
    is_wanted = path in package.type_paths and project.tree.memo(_signs_in, path)
    return declared_in(package, path) if is_wanted else []
