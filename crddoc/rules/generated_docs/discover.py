"""Finds the files that may be generated from comments, by a search of their bytes."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from crddoc.errors import MissingFileError, ReadError
from crddoc.files.tree import Tree, parent
from crddoc.project import Project
from crddoc.reach import Input, Reach
from crddoc.regexes import lazy_regex
from crddoc.rules.frozen_docs import why_frozen
from crddoc.rules.generated_docs import GO_SIGNS

_PAGES = (".md", ".mdx", ".markdown", ".html")
_CSV = ("clusterserviceversion.yaml", "csv.yaml")

# The ends of a file's name, a text that the file holds, and its shape. The first that fits counts.
_SIGNS: tuple[tuple[tuple[str, ...], bytes, str], ...] = (
    (_PAGES, b"\nName | Type | Description | Notes", "sdk.PYTHON_PAGE"),
    (_PAGES, b"<td><b>apiVersion</b></td>", "crdoc.CRDOC"),
    (_PAGES, b">Field</th>", "html.HTML"),
    (_PAGES, b"| Field ", "markdown.MARKDOWN"),
    (_PAGES, b"\n_Appears in:_", "markdown.MARKDOWN"),
    ((".adoc", ".asciidoc"), b"\n| *`", "asciidoc.ASCIIDOC"),
    ((".snap",), b" openAPIV3Schema:", "schemas.EMBEDDED_CRD"),
    ((".jsonnet", ".libsonnet"), b" openAPIV3Schema: {", "schemas.JSONNET_CRD"),
    ((".proto",), b"go-to-protobuf", "code.PROTOBUF"),
    ((".py",), b"    __properties: ClassVar", "sdk.PYTHON_MODEL"),
    ((".py",), b"    attribute_map = {", "sdk.PYTHON_MODEL"),
    ((".json",), b'"swagger": "', "schemas.SWAGGER"),
    ((".json",), b'"openapi": "', "schemas.SWAGGER"),
    (_CSV, b"kind: ClusterServiceVersion", "olm.CLUSTER_SERVICE_VERSION"),
)
# The `spec` of a CRD in a file of its own, for a chart to include.
_PART_OF_CRD = lazy_regex(rb"(?:(?:#.*|---)?\n)*+(?:conversion|group):")
_OBJECT_IN_JSON = lazy_regex(rb'\{\s*+"apiVersion"')  # such as a CRD, which is long to search
_SUFFIXES = tuple({suffix for suffixes, *_ in _SIGNS for suffix in suffixes})


class Candidate(NamedTuple):
    path: str
    shape: str  # the module in `shapes`, and the name in it


class GeneratedFiles:
    def __init__(self, project: Project, reach: Reach) -> None:
        self._project = project
        self._reach = reach
        self.unreadable: list[ReadError] = []

    @cached_property
    def live(self) -> list[Candidate]:
        return list(self._search(path for path in self._paths if not self.why_frozen(path)))

    @cached_property
    def frozen(self) -> list[Candidate]:
        """Versioned docs can be most of a repository, so only likely names are searched."""
        names = {candidate.path.rpartition("/")[2] for candidate in self.live}
        likely = [
            path
            for path in filter(self._reach.has_file, self._paths)
            if (name := path.rpartition("/")[2]) in names or "api" in name or name.endswith(_CSV)
        ]
        return list(self._search(filter(self.why_frozen, likely)))

    def why_frozen(self, path: str) -> str:
        return why_frozen(path, self._project.scope)

    @cached_property
    def _go_shapes(self) -> dict[str, str]:
        """By path. The search that all rules share has found these."""
        reach = self._reach
        if not reach.has_input(Input.API | Input.CRD) and reach.needles.isdisjoint(GO_SIGNS):
            return {}
        signs = reversed(GO_SIGNS.items())
        containing = self._project.go_files_containing
        return {path: shape for sign, shape in signs for path in containing(sign)}

    @cached_property
    def _paths(self) -> list[str]:
        others = (path for path in self._project.paths if path.endswith(_SUFFIXES))
        parts_of_crds = filter(_may_be_part_of_crd, self._project.paths)
        paths = sorted({*self._go_shapes, *others, *parts_of_crds})
        if self._reach.has_input(Input.API | Input.CRD):
            return paths
        touched = set(map(parent, self._reach.files))  # generated code is judged by the directory
        return [path for path in paths if parent(path) in touched]

    def _search(self, paths: Iterable[str]) -> Iterator[Candidate]:
        tree = self._project.tree
        for path in paths:
            try:
                shape = self._go_shapes.get(path) or tree.memo(_shape_of, path)
            except MissingFileError:
                continue
            except ReadError as error:
                self.unreadable.append(error)
                continue
            if shape and not tree.is_link(path):
                yield Candidate(path, shape)


def _may_be_part_of_crd(path: str) -> bool:
    return "spec" in path and path.endswith(".yaml") and "spec" in path.rpartition("/")[2]


def _shape_of(tree: Tree, path: str) -> str:
    content = tree.source(path)
    if _may_be_part_of_crd(path) and _PART_OF_CRD.match(content):
        return "schemas.EMBEDDED_CRD"
    if path.endswith(".json") and _OBJECT_IN_JSON.match(content):
        return ""
    fitting = (shape for ends, sign, shape in _SIGNS if path.endswith(ends) and sign in content)
    return next(fitting, "")
