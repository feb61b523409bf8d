"""The places in a CRD that JSON patches, merge patches and yq or jq commands edit."""

import re
from functools import cached_property
from typing import Any, NamedTuple

from crddoc.errors import ReadError
from crddoc.files.tree import Tree
from crddoc.project import Project
from crddoc.readers.crd.discover import KIND, SUFFIXES
from crddoc.readers.crd.model import Crd, versions
from crddoc.readers.yaml import dig, load_all
from crddoc.rules.crds.frozen import is_in_bases
from crddoc.rules.crds.model import Mismatch
from crddoc.rules.crds.scripts import Scripts, may_write
from crddoc.schema.compare import ABSENT

_PATH = re.compile(
    r"(del\( ?)?[./]?spec([./])versions[./]?(?:\[[^\]\n]{0,80}\]|[0-9*-]++)"
    r'((?:[./]?\[[^\]\n]{0,80}\]|[./]"?[\w$*{}~-]++"?)*+)'
    r"([ )]*+(?:[|+*-]?=(?!=)|\|[^']*(?:=|del\()))?"
)
_TOO_WIDE = ("schema", "openAPIV3Schema", "name")

Steps = tuple[str, ...]  # keys below a version's entry


class _Edit(NamedTuple):
    steps: Steps
    file: str
    command: str  # empty for a patch file


def _edited_paths(text: str) -> set[Steps]:
    """A JSON pointer is there to be patched, but a yq path may be only read."""
    written = (
        path for deletes, sign, path, sets in _PATH.findall(text) if deletes or sets or sign == "/"
    )
    paths = (tuple(re.findall(r"[\w$*{}~-]+", path)) for path in written)
    return {path for path in paths if path and path[-1] not in _TOO_WIDE}


class _Manifest(NamedTuple):
    paths: set[Steps]
    partial_crds: list[dict[str, Any]]  # documents with the CRD kind, but no kind of their own


def _read_manifest(tree: Tree, path: str) -> _Manifest:
    found = _Manifest(set(), [])
    try:
        source = tree.source(path)
        if b"/spec/versions/" in source:
            found.paths.update(_edited_paths(tree.text(path)))
        if KIND.encode() in source and b"listKind" not in source:
            documents = (
                at for at in load_all(tree.text(path), path) if dig(at, "spec", "versions")
            )
            found.partial_crds.extend(
                at for at in documents if not dig(at, "spec", "names", "kind")
            )
    except ReadError:
        pass  # then it is no evidence
    return found


class Patches:
    def __init__(self, project: Project, scripts: Scripts) -> None:
        self._scripts = scripts
        paths = (path for path in project.paths if path.endswith(SUFFIXES))
        self._manifests = {path: project.tree.memo(_read_manifest, path) for path in paths}
        self._partials: dict[str, list[tuple[str, dict[str, Any]]]] = {}
        for file, manifest in self._manifests.items():
            for partial in manifest.partial_crds:
                name = str(dig(partial, "metadata", "name"))
                self._partials.setdefault(name, []).append((file, partial))

    @cached_property
    def _edits(self) -> list[_Edit]:
        edits = [_Edit(at, file, "") for file, held in self._manifests.items() for at in held.paths]
        for file, line in self._scripts.lines("versions"):
            edits += [_Edit(steps, file, line) for steps in _edited_paths(line)]
        return edits

    def covering(self, crd: Crd, mismatch: Mismatch) -> str:
        """A file that edits the place of a mismatch, if there is one."""
        steps = tuple(map(str, mismatch.keys[3:]))
        if not steps or mismatch.keys[:2] != ("spec", "versions"):
            return ""
        for edit in self._edits:
            if _reaches(edit.steps, steps, mismatch) and self._applies(
                edit.file, edit.command, crd
            ):
                return edit.file
        for file, partial in self._partials.get(crd.name, ()):
            holders = (
                dig(v.entry, *steps[:-1]) for v in versions(partial) if v.name == mismatch.version
            )
            sets_it = any(isinstance(holder, dict) and steps[-1] in holder for holder in holders)
            if sets_it and self._applies(file, "", crd):
                return file
        return ""

    def _applies(self, file: str, command: str, crd: Crd) -> bool:
        if command:
            return may_write(command, crd)
        # kustomize patches what it builds and leaves its bases alone; a script may do either.
        return not is_in_bases(crd) or any(self._scripts.lines(file))


def _reaches(edited: Steps, steps: Steps, mismatch: Mismatch) -> bool:
    # An edit of a whole node would otherwise excuse everything below it, however deep.
    if len(steps) > len(edited) + (0 if mismatch.aspect == "description" else 2):
        return False
    # An edit may create the nodes above its own, but it cannot remove them.
    if len(steps) < len(edited) and mismatch.actual is ABSENT:
        return False
    pairs = zip(edited, steps, strict=False)
    return all(ours == theirs or "$" in ours or "*" in ours for ours, theirs in pairs)
