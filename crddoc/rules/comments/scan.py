"""Finds the declarations of API types whose comments deserve a closer look."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from crddoc.analyses import After
from crddoc.controllergen.builder import Builder
from crddoc.controllergen.kinds import roots
from crddoc.controllergen.markers import parse_marker
from crddoc.controllergen.nodes import Node, Origin
from crddoc.controllergen.options import Options
from crddoc.controllergen.release import NEWEST
from crddoc.errors import ReadError
from crddoc.files.tree import Tree, parent
from crddoc.project import Project
from crddoc.readers.go.outline import outline
from crddoc.readers.go.packages import Package
from crddoc.readers.go.walk import declared_in, members
from crddoc.rules.comments.misspelled_markers import intended_marker
from crddoc.rules.crds.comparison import Comparison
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

    def __init__(self, project: Project, comparison: After[Comparison]) -> None:
        self._project = project
        self._comparison = comparison
        self._builder = cache(Builder)
        self._texts: dict[tuple[str, int], tuple[str, Options]] = {}
        self._expanded: set[Package] = set()
        self._has_kinds = cache(lambda package: any(roots(package)))

    @cached_property
    def _options(self) -> dict[str, Options]:
        """For each package, the options of its copy with the fullest descriptions."""
        options: dict[str, Options] = {}
        for copy in self._comparison.get().copies:
            for directory in copy.packages.values():
                if directory not in options or options[directory].max_desc_len >= 0:
                    options[directory] = copy.options
        return options

    def text_of(self, origin: Origin) -> tuple[str, Options] | None:
        key = (origin.owner.file.path, origin.decl.line)
        home = origin.owner.package
        # A package with kinds keeps its types to its group; one with none may serve any.
        serves_any = not self._has_kinds(home)
        pending = [p for p in self._project.api.packages if p not in self._expanded]
        related = [p for p in pending if serves_any or p.group == home.group]
        for package in sorted(related, key=lambda package: package is not home):
            if key not in self._texts:
                self._expand(package)
        return self._texts.get(key)

    def _expand(self, package: Package) -> None:
        self._expanded.add(package)
        if self._options and package.directory not in self._options:
            return  # the project commits CRDs, and none of them comes from this package
        options = self._options.get(package.directory, Options(NEWEST))
        builder = self._builder(options)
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
