"""What to tell someone whose build may have made a difference in a way that crddoc cannot read."""

import json
from collections.abc import Iterable
from typing import Any

from crddoc.readers.crd.model import Crd
from crddoc.readers.yaml import Keys, dig
from crddoc.rules.crds.recipes.model import LaterEdit, Recipe
from crddoc.rules.crds.recipes.stated import yq_path
from crddoc.schema.compare import ABSENT
from crddoc.schema.walk import ELEMENTS, schema_path

_SCHEMA = ("schema", "openAPIV3Schema")


def advice(
    recipe: Recipe, crd: Crd, keys: Keys, actual: Any, unread: Iterable[tuple[LaterEdit, str]] = ()
) -> str:
    """Nothing, unless a step that writes the copy was not understood.

    `keys` lead from the top of the CRD to what differs, and `unread` is what `apply_edits` says.
    """
    suspects = [
        *(f"{edit.summary} is not understood: {reason}" for edit, reason in unread),
        *(f"{step.program} at {step.origin} may change this file" for step in recipe.doubts),
    ]
    if not suspects:
        return ""
    lines = edit_lines(crd, keys, actual)
    return f"{suspects[0]}. If it makes this difference, say so in crddoc.toml:\n{lines}"


def edit_lines(crd: Crd, keys: Keys, actual: Any) -> str:
    """The `[[edit]]` table which says that the build gives a place the committed value."""
    table = {"crd": crd.name, "file": "/" + crd.file}
    if keys[:2] == ("spec", "versions") and keys[3:]:
        table["version"] = str(dig(crd.load(), *keys[:3], "name"))
        keys = keys[3:]
    if keys[:2] == _SCHEMA:
        node, keys = _split_at_last_node(keys[2:])
        table["path"] = schema_path(node)
    place = yq_path(keys)
    value = "" if actual is ABSENT else json.dumps(actual, ensure_ascii=False)
    table["yq"] = f"{place} = {value}" if value else f"del({place})"
    return "\n".join(["[[edit]]", *(f"{key} = {_toml(text)}" for key, text in table.items())])


def _split_at_last_node(keys: Keys) -> tuple[Keys, Keys]:
    """The keys of the deepest node that a schema path can name, and those that are left."""
    node: Keys = ()
    while True:
        match keys:
            case ("properties", str(name), _, *_) if not set(name) & set(".[{"):
                node, keys = node + keys[:2], keys[2:]
            case (keyword, _, *_) if keyword in ELEMENTS:
                node, keys = node + keys[:1], keys[1:]
            case _:
                return node, keys


def _toml(text: str) -> str:
    """In single quotes where that spares backslashes."""
    is_literal = '"' in text and "'" not in text and text.isprintable()
    return f"'{text}'" if is_literal else json.dumps(text, ensure_ascii=False)
