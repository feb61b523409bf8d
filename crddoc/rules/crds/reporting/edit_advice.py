"""The lines of configuration for someone whose build has a step that crddoc cannot read."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from crddoc.project import Project
from crddoc.readers.crd.model import Crd, versions
from crddoc.readers.yaml import Keys, dig
from crddoc.rules.crds.comparing.definition import value_at
from crddoc.rules.crds.model import LiveCopy, Making, Mismatch
from crddoc.rules.crds.recipes.stated import yq_path
from crddoc.rules.crds.reporting.settings_advice import Setting, file_pattern, say_so
from crddoc.schema.compare import ABSENT, FIELD
from crddoc.schema.walk import ELEMENTS, schema_path, walk

_SCHEMA = ("schema", "openAPIV3Schema")
# How many keys lead from the top of a CRD to a version, and to that version's schema.
_VERSION_DEPTH = len(("spec", "versions", 0))
_SCHEMA_DEPTH = _VERSION_DEPTH + len(_SCHEMA)
_MOST_TABLES = 4

_Table = dict[str, str]


def edit_advice(project: Project, stale: Sequence[tuple[LiveCopy, Mismatch]]) -> str:
    """Nothing, unless a step that was not understood may have written one of the copies."""
    doubted = [(copy, mismatch) for copy, mismatch in stale if copy.unread_steps]
    if not doubted:
        return ""
    # A CRD's later copies inherit the edits of its first.
    firsts = {copy.crd.name: copy.crd for copy, _ in reversed(doubted)}
    tables = [
        Setting("edit", {"crd": crd.name, "file": file_pattern(project, crd.file), **table})
        for crd in reversed(firsts.values())
        for table in _tables(crd, [mismatch for copy, mismatch in doubted if copy.crd is crd])
    ]
    suspect = next(_suspects(doubted[0][0].result.making))
    if len(tables) > _MOST_TABLES:
        return f"{suspect}. {rewritten_advice(project, doubted)}"
    return f"{suspect}. {say_so(project, 'it makes this difference', *tables)}"


def rewritten_advice(project: Project, stale: Sequence[tuple[LiveCopy, Mismatch]]) -> str:
    """The lines which say that a program rewrites these CRDs, in ways too many to state."""
    names = {copy.crd.name for copy, _ in stale}
    if len(names) > 1:
        names = {f"*.{copy.crd.group}" for copy, _ in stale}
    tables = (Setting("crd", {"name": name, "rewritten": True}) for name in sorted(names))
    effect = "Only what then changes in the Go is checked there"
    return say_so(project, "it makes these differences", *tables, effect=effect)


def _suspects(making: Making) -> Iterator[str]:
    for edit, reason in making.unread:
        yield f"{edit.summary} is not understood: {reason}"
    for step in making.recipe.doubts:
        yield f"{step.program} at {step.origin} may change this file"
    yield "The CRD does not name controller-gen, so a fork or another generator may make it"


def _tables(crd: Crd, mismatches: list[Mismatch]) -> list[_Table]:
    body = crd.load()
    keyword, expected = mismatches[0].keyword, mismatches[0].expected
    if len(mismatches) > 1 and _is_removed_throughout(body, mismatches):
        place = yq_path((keyword,))
        return [{"yq": f"del(.. | {place}? | select(. == {_json(expected)}))"}]
    return [_table(body, mismatch) for mismatch in mismatches]


def _is_removed_throughout(body: dict[str, Any], mismatches: list[Mismatch]) -> bool:
    """Whether they all lack one keyword with one value, which no node of the CRD has kept."""
    keyword, expected = mismatches[0].keyword, mismatches[0].expected
    removal = (keyword, expected, ABSENT)
    are_alike = all(
        one.path and (one.keyword, one.expected, one.actual) == removal for one in mismatches
    )
    if keyword == FIELD or not are_alike:
        return False
    nodes = (node for version in versions(body) for _, node in walk(version.schema or {}))
    return all(node.get(keyword) != expected for node in nodes)


def _table(body: dict[str, Any], mismatch: Mismatch) -> _Table:
    """The keys which say that the build gives one place its committed value."""
    keys = mismatch.keys
    actual = value_at(body, keys)
    if not mismatch.version:
        return {"yq": _change(yq_path(keys), mismatch.expected, actual)}
    if mismatch.keyword == FIELD and not mismatch.path:
        return {"yq": _change_of_versions(body, mismatch)}
    table, keys = {"version": mismatch.version}, keys[_VERSION_DEPTH:]
    if keys[: len(_SCHEMA)] == _SCHEMA:
        node, keys = _split_at_last_node(keys[len(_SCHEMA) :])
        table["path"] = schema_path(node)
    if mismatch.keyword == "required":
        return table | {"yq": _change_of_required(yq_path(keys), mismatch)}
    return table | {"yq": _change(yq_path(keys), mismatch.expected, actual)}


def _change(place: str, expected: Any, actual: Any) -> str:
    """The yq that turns one value into another.

    It builds on what the Go gives wherever it can, so that this stays checked.
    """
    match expected, actual:
        case _ if actual is ABSENT:
            return f"del({place})"
        case str(), str() if expected and expected in actual:
            before, _, after = actual.partition(expected)
            start = f"|= {_json(before)} + . +" if before else "+="
            return f"{place} {start} {_json(after)}"
        case list(), list():
            return _change_of_list(place, expected, actual)
    return f"{place} = {_json(actual)}"


def _change_of_list(place: str, expected: list[Any], actual: list[Any]) -> str:
    if actual[: len(expected)] == expected:
        return f"{place} += {_json(actual[len(expected) :])}"
    if actual == [item for item in expected if item in actual]:
        return f"{place} -= {_json([item for item in expected if item not in actual])}"
    return f"{place} = {_json(actual)}"


def _change_of_required(place: str, mismatch: Mismatch) -> str:
    """Such a mismatch is about one field, or else lists the names that are no field's."""
    if isinstance(mismatch.actual, list):
        return f"{place} += {_json(mismatch.actual)}"
    holder = schema_path(mismatch.keys[_SCHEMA_DEPTH:-1]).rstrip(".")
    name = mismatch.path.removeprefix(holder + ".")
    return f"{place} {'+=' if mismatch.actual else '-='} {_json([name])}"


def _change_of_versions(body: dict[str, Any], mismatch: Mismatch) -> str:
    if mismatch.actual is ABSENT:
        return f"del(.spec.versions[] | select(.name == {_json(mismatch.version)}))"
    return f".spec.versions += {_json([dig(body, *mismatch.keys)])}"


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


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
