"""Evidence that a mismatch was made on purpose, after the generator ran.

Every excuse needs something in the repository that points at the place, so a plain generated
file gets none. What is excused is counted as unchecked.
"""

import re
from functools import cached_property
from typing import Any

from crddoc.crds.discover import SUFFIXES
from crddoc.crds.model import GENERATOR_ANNOTATION, Crd, versions
from crddoc.drift.model import MAYBE_STRIPPED, PRUNED, STRIPPED, UNMARKED, Mismatch
from crddoc.drift.scripts import Scripts
from crddoc.errors import ReadError
from crddoc.files.tree import Tree, parent
from crddoc.generator.markers import PRESERVE_UNKNOWN
from crddoc.project import Project
from crddoc.schema.compare import ABSENT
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

    def excuse(self, crd: Crd, mismatch: Mismatch) -> str:
        """Why a mismatch is not drift, or nothing."""
        if mismatch.excuse == STRIPPED:
            return "descriptions were removed after generation"
        if mismatch.excuse == MAYBE_STRIPPED:
            if script := self._editor("description"):
                return f"descriptions were removed after generation, perhaps by {script}"
            if not self._scripts.runs_generator:
                return "descriptions seem to have been removed after generation"
        if mismatch.excuse == PRUNED and (script := self._editor(PRESERVE_UNKNOWN)):
            return f"part of the schema was left open after generation by {script}"
        if (
            mismatch.aspect == "marker"
            and not mismatch.path
            and GENERATOR_ANNOTATION not in crd.annotations
            and (mismatch.excuse == UNMARKED or any(self._scripts.lines("schemapatch:")))
        ):
            return "only the schema is generated; names, columns and subresources are by hand"
        if self._is_printed_by_helm(crd, mismatch):
            return "a Helm action prints part of the schema"
        if source := self._patch(crd, mismatch) or self._edit_by_name(crd, mismatch):
            return f"patched after generation by {source}"
        return ""

    def _editor(self, word: str) -> str:
        return self._scripts.editing(word) or self._scripts.tool_naming(word)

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
            (at, file) for file, line in self._scripts.lines("versions") for at in _paths_in(line)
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
            reaches &= len(steps) >= len(path) or mismatch.actual is not ABSENT
            if (
                reaches
                and self._applies(file, crd)
                and all(ours == theirs or re.search("[$*]", ours) for ours, theirs in pairs)
            ):
                return file
        for file, partial in self._partials.get(crd.name, ()):
            entries = [v.entry for v in versions(partial) if v.name == mismatch.version]
            holders = [dig(entry, *steps[:-1]) for entry in entries if self._applies(file, crd)]
            if any(isinstance(holder, dict) and steps[-1] in holder for holder in holders):
                return file
        return ""

    def _applies(self, patch: str, crd: Crd) -> bool:
        """kustomize patches what it builds and leaves its bases alone; a script may do either."""
        is_kustomize = patch.endswith(SUFFIXES) and not any(self._scripts.lines(patch))
        return not (is_kustomize and "/bases/" in "/" + crd.file)

    def _edit_by_name(self, crd: Crd, mismatch: Mismatch) -> str:
        """A script or program that edits every field or keyword of some name."""
        scripts, (aspect, site) = self._scripts, mismatch[:2]
        names = re.findall(r"[\w-]+", mismatch.path)[-2:] or [_SCHEMA_ROOT]
        is_plain = GENERATOR_ANNOTATION in crd.annotations
        if not mismatch.path:
            return ""
        if site.module and not is_plain and (tool := scripts.tool_naming()):
            return tool  # what it does to a dependency's types cannot be told from here
        if aspect == "marker":
            keyword = mismatch.keyword
            return scripts.editing(keyword) or ("" if is_plain else scripts.tool_naming(keyword))
        if aspect == "field":
            if not site.module or mismatch.actual is not ABSENT:
                return ""
            return scripts.editing(names[-1]) or next(
                filter(None, map(scripts.tool_naming, names)), ""
            )
        if mismatch.actual is ABSENT:
            return scripts.editing(names[-1], "description")
        # Some builds rewrite a package's comments for the length of the generator's run.
        lines = () if is_plain else scripts.lines(parent(site.file))
        return next((file for file, line in lines if "comments" in line.lower()), "")
