"""Finds the declarations of API types whose comments deserve a closer look."""

import re
from collections.abc import Iterator
from functools import cache

from crddoc.controllergen.kinds import roots
from crddoc.controllergen.markers import parse_marker
from crddoc.controllergen.nodes import Node, Origin
from crddoc.controllergen.options import Options
from crddoc.controllergen.release import NEWEST
from crddoc.errors import ReadError
from crddoc.files.tree import Tree, parent
from crddoc.project import Project
from crddoc.readers.go.packages import Package, outline
from crddoc.readers.go.walk import declared_in, members
from crddoc.rules.comments.misspelled_markers import intended_marker
from crddoc.rules.crds.comparison import compare_crds
from crddoc.rules.crds.copies import Comparer
from crddoc.rules.crds.sites import documenting
from crddoc.schema.walk import subschemas

_WORDS = (b"TODO", b"FIXME", b"XXX", b"HACK", b"nolint", b" crddoc:")
_PLUS = re.compile(rb"\+(?<![^/\s]\+)( ?[A-Za-z][^\n]*)")
_NO_PLUS = re.compile(
    rb"//[ \t]*+(?:kubebuilder:|k8s:|(?:list|map|struct)[TM]\w+=|(?:optional|required|nullable)$)",
    re.MULTILINE,
)
_LATE_PLUS = re.compile(rb"\+(?<!//\+)(?<!// \+)(?:kubebuilder:|optional$|required$)", re.MULTILINE)
_API_ROOT = re.compile(r"(?:^|.*/)apis?/")


def is_suspect(source: bytes) -> bool:
    return (
        any(word in source for word in _WORDS)
        or any(map(_is_idle, set(_PLUS.findall(source))))
        or bool(_NO_PLUS.search(source) or _LATE_PLUS.search(source))
    )


def _is_idle(line: bytes) -> bool:
    text = line.decode(errors="replace").rstrip()
    marker = parse_marker(text)
    return bool(marker.error if marker else intended_marker(text))


def _is_suspect_file(tree: Tree, path: str) -> bool:
    return bool(tree.memo(outline, path).type_names) and is_suspect(tree.source(path))


def suspects(project: Project) -> Iterator[Origin | ReadError]:
    """In packages with a group, and in those beside them that hold shared types."""
    directories = {package.directory for package in project.api.packages}
    shared = tuple({root[0] for at in directories if (root := _API_ROOT.match(at + "/"))})
    paths = [
        path for path in project.go_paths if parent(path) in directories or path.startswith(shared)
    ]
    project.tree.warm(_is_suspect_file, paths)
    for path in paths:
        try:
            package = project.go.package(parent(path))
            if path not in package.type_paths or not project.tree.memo(_is_suspect_file, path):
                continue
            declared = declared_in(package, path)
        except ReadError as error:
            yield error
            continue
        for owner in declared:
            yield from (Origin(owner, one) for one in members(owner.decl) if is_suspect(one.gap))


class Shipping:
    """Which comments reach a CRD, and as what text."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._options: dict[str, Options] = {}
        for copy in project.head.shared(compare_crds).copies:
            for directory in copy.result.packages.values():
                if directory not in self._options or self._options[directory].max_desc_len >= 0:
                    self._options[directory] = copy.result.options
        self._texts: dict[tuple[str, int], tuple[str, Options]] = {}
        self._pending = list(project.api.packages)
        self._has_kinds = cache(lambda package: any(roots(package)))

    def text_of(self, origin: Origin) -> tuple[str, Options] | None:
        key = (origin.owner.file.path, origin.decl.line)
        home = origin.owner.package
        # A package with kinds keeps its types to its group; one with none may serve any.
        serves_any = not self._has_kinds(home)
        related = [p for p in self._pending if serves_any or p.group == home.group]
        for package in sorted(related, key=lambda package: package is not home):
            if key not in self._texts:
                self._expand(package)
        return self._texts.get(key)

    def _expand(self, package: Package) -> None:
        self._pending.remove(package)
        if self._options and package.directory not in self._options:
            return  # the project commits CRDs, and none of them comes from this package
        options = self._options.get(package.directory, Options(NEWEST))
        builder = self._project.shared(Comparer).builder(options)
        try:
            pending: list[Node] = [builder.kind(kind) for kind in roots(package)]
        except ReadError:
            return  # the drift rules report it
        seen: dict[int, Node] = {}
        while pending:
            if id(node := pending.pop()) not in seen:
                seen[id(node)] = node
                if origin := documenting(node, options.release):
                    key = (origin.owner.file.path, origin.decl.line)
                    self._texts[key] = node["description"], options
                pending += [child for _, child in subschemas(node) if isinstance(child, Node)]
