"""The paths by which a CRD points at its own fields."""

import re

from crddoc.readers.yaml import as_mapping
from crddoc.regexes import lazy_regex
from crddoc.schema.keywords import (
    EMBEDDED,
    IMPLICIT_FIELDS,
    PRESERVE_UNKNOWN,
    field_schema,
    is_on,
)
from crddoc.schema.walk import Schema

_FIELD_STEP = lazy_regex(r"\.([^.\[\]]+)|\['((?:\\.|[^'\\])*)'\]")
_JSON_PATH_STEP = lazy_regex(r"\.((?:\\.|[\w/-])+)|\[(?:-?\d+|\*|\?\(.*?\))\]")


def field_at(path: str, node: Schema) -> Schema | None:
    """Where a path such as `.spec.size` or `.labels['a.b']` leads, if it is one."""
    if _FIELD_STEP.sub("", path):
        return None
    for plain, quoted in _FIELD_STEP.findall(path):
        child = field_schema(node, plain or re.sub(r"\\(.)", r"\1", quoted))
        if child is None:
            return {} if "additionalProperties" in node else None
        node = child
    return node


def absent_field(json_path: str, root: Schema) -> str:
    """The start of a JSONPath, up to a field that no object can have. Nothing if there is none."""
    node, position = root | {EMBEDDED: True}, 0
    while step := _JSON_PATH_STEP.match(json_path, position):
        name, position = step[1], step.end()
        if is_on(node, PRESERVE_UNKNOWN) or node.get("additionalProperties") is True:
            return ""
        if name is None:
            child = as_mapping(node.get("items")) or {PRESERVE_UNKNOWN: True}
        elif is_on(node, EMBEDDED) and name in IMPLICIT_FIELDS:
            child = IMPLICIT_FIELDS[name]
        else:
            child = field_schema(node, name.replace("\\", "")) or {}
        if not child:
            return json_path[:position]
        node = child
    return ""
