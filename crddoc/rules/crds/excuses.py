"""Evidence that a mismatch was made on purpose, after the generator ran.

What is excused is counted as unchecked. docs/check.md has the table.
"""

import re
from functools import cached_property

from crddoc.controllergen.markers import PRESERVE_UNKNOWN
from crddoc.files.tree import parent
from crddoc.project import Project
from crddoc.readers.crd.model import GENERATOR_ANNOTATION, Crd
from crddoc.rules.crds.frozen import is_in_bases
from crddoc.rules.crds.model import (
    FEW_STRIPPED,
    MAYBE_STRIPPED,
    PRUNED,
    STRIPPED,
    UNMARKED,
    UNSERVED,
    Mismatch,
)
from crddoc.rules.crds.patches import Patches
from crddoc.rules.crds.scripts import Scripts
from crddoc.schema.compare import ABSENT


class Excuses:
    def __init__(self, project: Project, scripts: Scripts) -> None:
        self._project = project
        self._scripts = scripts

    @cached_property
    def _patches(self) -> Patches:
        return Patches(self._project, self._scripts)

    @cached_property
    def _left_out(self) -> set[str]:
        """The names of the directories of Go that a sparse checkout lacks."""
        paths = self._project.tree.not_checked_out()
        return {parent(path).rpartition("/")[2] for path in paths if path.endswith(".go")}

    def excuse(self, crd: Crd, mismatch: Mismatch) -> str:
        """Why a mismatch is not drift, or nothing."""
        if reason := self._pattern_with_evidence(crd, mismatch):
            return reason
        is_extra_version = mismatch.aspect == "field" and not mismatch.path
        if is_extra_version and mismatch.expected is ABSENT and mismatch.version in self._left_out:
            return f"the Go for {mismatch.version} is outside the sparse checkout"
        if _is_printed_by_helm(crd, mismatch):
            return "a Helm action prints part of the schema"
        if source := self._patches.covering(crd, mismatch) or self._edit_by_name(crd, mismatch):
            return f"patched after generation by {source}"
        return ""

    def _pattern_with_evidence(self, crd: Crd, mismatch: Mismatch) -> str:
        """The reason, if the repository bears out the pattern that a mismatch belongs to."""
        scripts, pattern = self._scripts, mismatch.excuse
        if pattern == STRIPPED:
            return "descriptions were removed after generation"
        if pattern in (MAYBE_STRIPPED, FEW_STRIPPED):
            if script := scripts.editor(crd, "description"):
                return f"descriptions were removed after generation, perhaps by {script}"
            if pattern == MAYBE_STRIPPED and not scripts.runs_generator:
                return "descriptions seem to have been removed after generation"
        if pattern == PRUNED and (script := scripts.editor(crd, PRESERVE_UNKNOWN)):
            return f"part of the schema was left open after generation by {script}"
        if pattern == UNSERVED and not is_in_bases(crd):
            return "a version that is no longer served is kept by hand"
        is_unexported = mismatch.aspect == "field" and re.search(r"\.[a-z_]", mismatch.site.label)
        if is_unexported and any(scripts.lines("ignoreUnexportedFields=true")):
            return "the generator is told to leave out unexported fields"
        is_setting = mismatch.aspect == "marker" and not mismatch.path
        if is_setting and GENERATOR_ANNOTATION not in crd.annotations:
            is_by_hand = pattern == UNMARKED or any(scripts.lines("schemapatch:"))
            if is_by_hand:
                return "only the schema is generated, and the CRD's settings are by hand"
        return ""

    def _edit_by_name(self, crd: Crd, mismatch: Mismatch) -> str:
        """A script or program that edits every field or keyword of some name."""
        if not mismatch.path:
            return ""
        scripts, site, keyword = self._scripts, mismatch.site, mismatch.keyword
        *holder, name = re.findall(r"[\w-]+", mismatch.path)[-2:] or ["openAPIV3Schema"]
        is_plain = GENERATOR_ANNOTATION in crd.annotations
        if site.module and not is_plain and (tool := scripts.tool_naming()):
            return tool  # what it does to a dependency's types cannot be told from here
        if mismatch.aspect == "marker":
            if mismatch.expected is ABSENT and (script := scripts.inserting(name, keyword)):
                return script
            return scripts.editing(crd, keyword) if is_plain else scripts.editor(crd, keyword)
        if mismatch.aspect == "field":
            if not site.module or mismatch.actual is not ABSENT:
                return ""
            return scripts.editor(crd, name) or "".join(map(scripts.tool_naming, holder))
        if mismatch.actual is ABSENT:
            return scripts.editing(crd, name, "description")
        # Some builds rewrite a package's comments for the length of the generator's run.
        lines = () if is_plain else scripts.lines(parent(site.file))
        return next((file for file, line in lines if "comments" in line.lower()), "")


def _is_printed_by_helm(crd: Crd, mismatch: Mismatch) -> bool:
    """Whether something is absent from a mapping in which an action prints whole lines."""
    document = crd.document
    if mismatch.actual not in (ABSENT, None, False):
        return False
    lines = [action.line for action in document.actions if action.prints and action.alone]
    if not lines or not (trail := document.positions.trail((*crd.keys, *mismatch.keys[:-1]))):
        return False
    key, holder = trail[-1]
    first, last = (document.first_line + mark.line for mark in (key.start_mark, holder.end_mark))
    return any(first <= line <= last + 1 for line in lines)
