"""Evidence that a mismatch was made on purpose, after the generator ran.

Every excuse needs something in the repository that points at the place, so a plain generated
file gets none. What is excused is counted as unchecked.
"""

import re
from functools import cached_property
from typing import Any

from crddoc.crds.discover import SUFFIXES
from crddoc.crds.model import GENERATOR_ANNOTATION, Crd, versions
from crddoc.drift.model import Mismatch
from crddoc.drift.scripts import Scripts
from crddoc.drift.stripped import MAYBE_STRIPPED, STRIPPED
from crddoc.errors import ReadError
from crddoc.files.tree import Tree
from crddoc.project import Project
from crddoc.schema.compare import ABSENT, FIELD
from crddoc.yamldata import Keys, dig, load_all

_SCHEMA_ROOT = "openAPIV3Schema"
# A path into a CRD as JSON Patch, yq and jq spell it, up to the end of its last step.
_PATH = re.compile(
    r"""spec[./]versions(?:[./]?(?:\[[^\]\n]{0,80}\]|[0-9*-]++))"""
    r"""((?:[./]?\[[^\]\n]{0,80}\]|[./]"?[\w$*{}~-]++"?)*+)"""
)


def _steps(keys: Keys) -> tuple[str, ...]:
    """Keys below a version's entry."""
    return tuple(map(str, keys[3:]))


def _paths_in(text: str) -> set[tuple[str, ...]]:
    paths = (tuple(re.findall(r"[\w$*{}~-]+", path)) for path in _PATH.findall(text))
    # One that stops at the schema's root or above it says nothing of any one place.
    return {path for path in paths if path and path[-1] not in ("schema", _SCHEMA_ROOT, "name")}


def _json_patch_paths(tree: Tree, path: str) -> set[tuple[str, ...]]:
    try:
        source = tree.source(path)
    except ReadError:
        return set()
    return _paths_in(source.decode(errors="replace")) if b"/spec/versions/" in source else set()


def _partial_crds(tree: Tree, path: str) -> list[dict[str, Any]]:
    """Merge patches: documents with the CRD kind and versions, but no kind of their own."""
    try:
        source = tree.source(path)
        if b"CustomResourceDefinition" not in source or b"listKind" in source:
            return []
        documents = load_all(tree.text(path), path)
    except ReadError:
        return []
    return [
        d for d in documents if dig(d, "spec", "versions") and not dig(d, "spec", "names", "kind")
    ]


class Excuses:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._scripts = project.shared(Scripts)
        self._editors: dict[str, str] = {}

    def excuse(self, crd: Crd, mismatch: Mismatch) -> str:
        """Why a mismatch is not drift, or nothing."""
        if mismatch.excuse == STRIPPED:
            return "descriptions were removed after generation"
        if mismatch.excuse == MAYBE_STRIPPED:
            if script := self._editing("description"):
                return f"descriptions were removed after generation, perhaps by {script}"
            if not self._scripts.runs_generator:
                return "descriptions seem to have been removed after generation"
        if self._is_printed_by_helm(crd, mismatch):
            return "a Helm action prints part of the schema"
        if source := self._patch(crd, mismatch) or self._edit_by_name(crd, mismatch):
            return f"patched after generation by {source}"
        return ""

    def _editing(self, word: str) -> str:
        if word not in self._editors:
            self._editors[word] = self._scripts.editing(word)
        return self._editors[word]

    def _is_printed_by_helm(self, crd: Crd, mismatch: Mismatch) -> bool:
        """Whether something is absent from a mapping in which an action prints whole lines."""
        if mismatch.actual not in (ABSENT, None, False) or b"{{" not in crd.document.source:
            return False
        lines = [at.line for at in crd.document.parse().actions if at.prints and at.alone]
        if not lines:
            return False
        keys = crd.keys + mismatch.keys
        trail = crd.document.positions.trail(keys[:-1])
        key, holder = trail[-1]
        first = crd.document.first_line + key.start_mark.line
        last = crd.document.first_line + holder.end_mark.line
        return any(first < line <= last + 1 for line in lines)

    @cached_property
    def _manifests(self) -> list[str]:
        return [path for path in self._project.paths if path.endswith(SUFFIXES)]

    @cached_property
    def _paths(self) -> dict[tuple[str, ...], str]:
        """The places in a CRD that patches and scripts name, each with a file that does."""
        tree = self._project.tree
        named = [
            (at, file) for file in self._manifests for at in tree.memo(_json_patch_paths, file)
        ]
        named += [
            (at, file) for file, text in self._scripts.texts.items() for at in _paths_in(text)
        ]
        return dict(reversed(named))

    @cached_property
    def _partials(self) -> dict[str, list[tuple[str, dict[str, Any]]]]:
        by_name: dict[str, list[tuple[str, dict[str, Any]]]] = {}
        for file in self._manifests:
            for partial in self._project.tree.memo(_partial_crds, file):
                by_name.setdefault(str(dig(partial, "metadata", "name")), []).append(
                    (file, partial)
                )
        return by_name

    def _patch(self, crd: Crd, mismatch: Mismatch) -> str:
        steps = _steps(mismatch.keys)
        if not steps or mismatch.keys[:2] != ("spec", "versions"):
            return ""
        for path, file in self._paths.items():
            pairs = zip(path, steps, strict=False)
            # A patch of a whole node would otherwise excuse every comment below it.
            reaches = len(steps) <= len(path) + (mismatch.aspect != "description") * 2
            if reaches and all(ours == theirs or re.search("[$*]", ours) for ours, theirs in pairs):
                return file
        for file, partial in self._partials.get(crd.name, ()):
            entries = [v.entry for v in versions(partial) if v.name == mismatch.version]
            if mismatch.actual is not ABSENT and any(dig(at, *steps) is not None for at in entries):
                return file
        return ""

    def _edit_by_name(self, crd: Crd, mismatch: Mismatch) -> str:
        """A script that names a field which is gone, or a keyword that no marker accounts for."""
        if mismatch.keyword == FIELD and mismatch.path and mismatch.actual is ABSENT:
            return self._editing(str(mismatch.keys[-1])) if mismatch.site.module else ""
        if mismatch.aspect == "marker" and mismatch.expected is ABSENT:
            is_plain = GENERATOR_ANNOTATION in crd.annotations
            return "" if is_plain else self._editing(mismatch.keyword)
        return ""
