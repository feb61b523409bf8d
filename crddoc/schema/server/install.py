"""All the reasons why the API server refuses one CRD."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from crddoc.readers.helm.masking import PLACEHOLDER
from crddoc.readers.yaml import Keys, as_list, dig, key_path
from crddoc.schema.server.definition import definition_refusals
from crddoc.schema.server.nodes import SchemaInspector, Surroundings, new_refusals
from crddoc.schema.server.refusal import Refusal
from crddoc.schema.walk import ELEMENTS, Schema, schema_path

_Crd = dict[str, Any]

_SCHEMA = ("schema", "openAPIV3Schema")


def refusals(
    crd: _Crd, inspector: SchemaInspector | None = None, old: _Crd | None = None
) -> list[Refusal]:
    """With keys that count from the top of the CRD. Those that `old` has too may be left out.

    One from before apiextensions v1 has none: it is meant for older servers, with other rules.
    """
    if not _is_v1(crd):
        return []
    found = list(definition_refusals(crd))
    inspector = inspector or SchemaInspector()
    earlier = {name: root for _, name, root in _schemas(old)} if old and _is_v1(old) else {}
    for index, name, root in _schemas(crd):
        in_schema = new_refusals(earlier.get(name, {}), root, Surroundings(is_root=True), inspector)
        found += [refusal.below("spec", "versions", index, *_SCHEMA) for refusal in in_schema]
    return found


def _is_v1(crd: _Crd) -> bool:
    return crd.get("apiVersion") == "apiextensions.k8s.io/v1"


def _schemas(crd: _Crd) -> Iterator[tuple[int, str, Schema]]:
    """Each with the index and the name of its version."""
    for index, version in enumerate(as_list(dig(crd, "spec", "versions"))):
        if isinstance(root := dig(version, *_SCHEMA), dict):
            yield index, str(version.get("name")), root


def holds_when_rendered(refusal: Refusal) -> bool:
    """For a Helm template with its actions masked. They print much of what is not in a version."""
    is_printed = any(sign in refusal.message for sign in ("{{", PLACEHOLDER))
    return refusal.keys[:2] == ("spec", "versions") and len(refusal.keys) > 2 and not is_printed


class Whereabouts(NamedTuple):
    """Where some keys lead in a CRD, in the terms that reports use."""

    version: str
    path: str  # `.spec.size` in a schema, `spec.scope` outside
    node: Keys | None  # from the schema's root, or None outside it
    rest: Keys  # from that node, or from the version or the top


def whereabouts(crd: _Crd, keys: Keys) -> Whereabouts:
    return whereabouts_in(str(dig(crd, *keys[:3], "name")), keys)


def whereabouts_in(version: str, keys: Keys) -> Whereabouts:
    """`version` names the one that the keys lead into, if they do."""
    if keys[:2] != ("spec", "versions") or len(keys) < 3:
        return Whereabouts("", key_path(keys).lstrip("."), None, keys)
    if keys[3:5] != _SCHEMA:
        return Whereabouts(version, f"spec.versions[{version}]{key_path(keys[3:])}", None, keys[3:])
    node, rest = _split_at_node(keys[5:])
    return Whereabouts(version, schema_path(node), node, rest)


def _split_at_node(keys: Keys) -> tuple[Keys, Keys]:
    """The keys that lead from node to node, and those that lead on into the last one."""
    count = 0
    while len(keys) > count + 1 and keys[count] in ("properties", *ELEMENTS):
        count += 2 if keys[count] == "properties" else 1
    return keys[:count], keys[count:]
