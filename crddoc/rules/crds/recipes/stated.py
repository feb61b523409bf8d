"""The edits that the configuration states outright."""

import json
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from crddoc.config import Config, StatedEdit
from crddoc.errors import CrddocError
from crddoc.readers.build.commands import BuildLine
from crddoc.readers.yaml import Keys
from crddoc.regexes import lazy_regex
from crddoc.rules.crds.recipes.model import LaterEdit

_PATH_STEP = lazy_regex(r"\.([^.\[{]+)|(\[\])|\{\}")
_PATH = lazy_regex(rf"\.?|(?:{_PATH_STEP.pattern})+")


def stated_edits(config: Config, crd_name: str, files: tuple[str, ...]) -> Iterator[LaterEdit]:
    """The edits of a CRD that has passed through these files."""
    for index, stated in enumerate(config.settings.edit):
        is_its_file = not stated.file or any(config.matches([stated.file], file) for file in files)
        if is_its_file and fnmatchcase(crd_name, stated.crd or "*"):
            yield _as_later_edit(stated, BuildLine(config.file, config.line_of("edit", index)))


def _as_later_edit(stated: StatedEdit, origin: BuildLine) -> LaterEdit:
    if not _PATH.fullmatch(stated.path):
        raise CrddocError(f"{origin}: path must read like .spec.rules[].name")
    script = stated.yq
    if stated.path or stated.version:
        script = f"({_place(stated)}) |= ({script})"
    return LaterEdit(origin, "yq", script, is_stated=True)


def _place(stated: StatedEdit) -> str:
    """An edit's version and schema path, in yq. Places that a version lacks are passed over."""
    place = ".spec.versions[]"
    if stated.version:
        place += f" | select(.name == {json.dumps(stated.version)})"
    if stated.path:
        place += f" | {yq_path(('schema', 'openAPIV3Schema', *_keys(stated.path)))} | select(.)"
    return place


def _keys(path: str) -> Iterator[str]:
    for name, is_item in _PATH_STEP.findall(path):
        if name:
            yield from ("properties", name)
        else:
            yield "items" if is_item else "additionalProperties"


def yq_path(keys: Keys) -> str:
    return "".join(map(_yq_step, keys)) or "."


def _yq_step(key: str | int) -> str:
    if isinstance(key, int):
        return f"[{key}]"
    return f".{key}" if re.fullmatch(r"[A-Za-z][\w-]*", key) else f".{json.dumps(key)}"
