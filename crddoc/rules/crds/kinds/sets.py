"""The sets in which CRDs are shipped: charts, bundles, directories and kustomizations."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from crddoc.edits import Excerpt
from crddoc.files.tree import Tree, join, parent
from crddoc.project import Project
from crddoc.readers.crd.model import Crd
from crddoc.readers.helm.charts import chart_around
from crddoc.readers.yaml import Keys, dig, split_documents
from crddoc.readers.yaml.data import as_list
from crddoc.rules.crds.model import LiveCopy
from crddoc.rules.crds.recipes.kustomize import KUSTOMIZATION_NAMES, read_kustomization

SetForm = Literal["chart", "bundle", "directory", "kustomization"]


class CrdSet(NamedTuple):
    form: SetForm
    path: str  # of the directory or the file
    members: list[LiveCopy]

    @property
    def label(self) -> str:
        return f"the chart {self.path or '.'}" if self.form == "chart" else self.path or "."

    @property
    def is_generators_output(self) -> bool:
        return self.form != "kustomization" and any(copy.is_source for copy in self.members)

    def holds_path(self, path: str) -> bool:
        """Whether a file is where this set keeps its CRDs."""
        if self.form == "bundle":
            return path == self.path
        return any(parent(path) == parent(copy.crd.file) for copy in self.members)


def sets_of(tree: Tree, copies: list[LiveCopy]) -> list[CrdSet]:
    """Each copy is in one chart, bundle or directory."""
    sets: dict[tuple[SetForm, str], list[LiveCopy]] = {}
    for copy in copies:
        sets.setdefault(home_of(tree, copy.crd), []).append(copy)
    return [CrdSet(form, path, members) for (form, path), members in sets.items()]


def home_of(tree: Tree, crd: Crd) -> tuple[SetForm, str]:
    if (chart := chart_around(tree, crd.file)) is not None:
        return "chart", chart
    return ("directory", parent(crd.file)) if has_own_file(crd) else ("bundle", crd.file)


def has_own_file(crd: Crd) -> bool:
    return not crd.keys and crd.document.has_own_file


class Kustomizations:
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def resources(self) -> dict[str, list[str]]:
        """The paths that each kustomization lists, in its order."""
        tree = self._project.tree
        files = (path for path in self._project.paths if path.endswith(KUSTOMIZATION_NAMES))
        found = {}
        for file in files:
            entries = as_list(dig(tree.memo(read_kustomization, file), "resources"))
            found[file] = [join(parent(file), str(entry)) for entry in entries]
        return found

    def sets(self, copies: list[LiveCopy]) -> Iterator[CrdSet]:
        """The kustomizations that list CRDs file by file."""
        by_file = {copy.crd.file: copy for copy in copies}
        for file, paths in self.resources.items():
            listed = (by_file[path] for path in paths if path in by_file)
            members = [copy for copy in listed if has_own_file(copy.crd)]
            if members:
                yield CrdSet("kustomization", file, members)

    def mentions(self, kustomization: str, path: str) -> bool:
        """Whether another kustomization lists a file, or this one has it in a comment."""
        name = posixpath.basename(path).encode()
        lines = self._project.tree.source(kustomization).split(b"\n")
        is_commented_out = any(line.lstrip().startswith(b"#") and name in line for line in lines)
        return is_commented_out or self.lists(path)

    def lists(self, path: str) -> bool:
        return any(path in paths for paths in self.resources.values())

    def spelled(self, kustomization: str, path: str) -> str:
        """The entry for a file, with `./` if the kustomization's others have it."""
        entries = dig(self._project.tree.memo(read_kustomization, kustomization), "resources")
        has_dots = all(str(entry).startswith("./") for entry in as_list(entries))
        relative = posixpath.relpath(path, parent(kustomization) or ".")
        return f"./{relative}" if has_dots else relative

    def excerpt(self, kustomization: str) -> Excerpt:
        """Its last document with resources: a licence may stand before a `---`."""
        documents = split_documents(self._project.tree.source(kustomization))
        return [Excerpt(kustomization, *one) for one in documents if b"resources" in one[0]][-1]

    def entries_for(self, crd: Crd) -> Iterator[tuple[Excerpt, Keys]]:
        """The entries that would point at nothing if a CRD were deleted."""
        if has_own_file(crd):
            for file, paths in self.resources.items():
                if crd.file in paths:
                    yield self.excerpt(file), ("resources", paths.index(crd.file))
