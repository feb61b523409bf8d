"""All the reasons why the API server refuses one CRD."""

from typing import Any, NamedTuple

from crddoc.readers.helm.masking import PLACEHOLDER
from crddoc.readers.yaml import Keys, as_list, dig, key_path
from crddoc.schema.server.definition import definition_refusals
from crddoc.schema.server.nodes import SchemaInspector, Surroundings
from crddoc.schema.server.refusal import Refusal
from crddoc.schema.walk import ELEMENTS, schema_path

_SCHEMA = ("schema", "openAPIV3Schema")


def refusals(crd: dict[str, Any], inspector: SchemaInspector | None = None) -> list[Refusal]:
    """With keys that count from the top of the CRD.

    One from before apiextensions v1 has none: it is meant for older servers, with other rules.
    """
    if crd.get("apiVersion") != "apiextensions.k8s.io/v1":
        return []
    found = list(definition_refusals(crd))
    inspector = inspector or SchemaInspector()
    for index, version in enumerate(as_list(dig(crd, "spec", "versions"))):
        if isinstance(root := dig(version, *_SCHEMA), dict):
            in_schema = inspector.refusals(root, Surroundings(is_root=True))
            found += [refusal.below("spec", "versions", index, *_SCHEMA) for refusal in in_schema]
    return found


def template_refusals(crd: dict[str, Any]) -> list[Refusal]:
    """For a Helm template with its actions masked. They print much of what is not in a version."""
    return [
        refusal
        for refusal in refusals(crd)
        if refusal.keys[:2] == ("spec", "versions")
        and not any(sign in refusal.message for sign in ("{{", PLACEHOLDER))
    ]


class Whereabouts(NamedTuple):
    """Where some keys lead in a CRD, in the terms that reports use."""

    version: str
    path: str  # `.spec.size` in a schema, `spec.scope` outside
    node: Keys | None  # from the schema's root, or None outside it
    rest: Keys  # from that node, or from the version or the top


def whereabouts(crd: dict[str, Any], keys: Keys) -> Whereabouts:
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
