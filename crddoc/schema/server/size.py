"""How large a CRD is, and the limits that it meets on its way into a cluster."""

import json
from typing import Any, NamedTuple

from crddoc.readers.yaml import as_mapping
from crddoc.schema.walk import ELEMENTS, once_for_each_block

LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_MARGIN = 0.1  # of a limit: a size within this of it is near
_TOWARDS_FIELDS = {"spec", "versions", "schema", "openAPIV3Schema", "properties", *ELEMENTS}


class SizeLimit(NamedTuple):
    size: int
    name: str
    effect: str  # of being past it
    is_lived_with: bool = False  # many CRDs have long been past it, and their users know

    @property
    def near(self) -> float:
        return self.size * (1 - _MARGIN)

    @property
    def long_past(self) -> float:
        return self.size * (1 + _MARGIN)

    def side(self, size: int) -> str:
        return "past" if size > self.size else "near"

    def standing(self, size: int) -> str:
        """How a sentence goes on that has given a size near or past the limit."""
        link = "so" if size > self.size else "past which"
        return f"{self.side(size)} {self.name} of {self.size:,}, {link} {self.effect}"


ETCD = SizeLimit(1_572_864, "etcd's limit", "a cluster with default settings cannot store it")
CLIENT_SIDE_APPLY = SizeLimit(
    262_144,
    "client-side apply's limit",
    "`kubectl apply` fails without --server-side",
    is_lived_with=True,
)


def size_limits(budget: int | None) -> list[SizeLimit]:
    """The gravest first."""
    if not budget:
        return [ETCD, CLIENT_SIDE_APPLY]
    own = SizeLimit(budget, "the budget", "it needs trimming, or a larger size-budget")
    return [ETCD, own, CLIENT_SIDE_APPLY]


def json_size(value: Any) -> int:
    """In bytes, as the compact JSON that Go writes."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), check_circular=False)
    escaped = sum(map(text.count, "<>&"))  # each takes six bytes
    return len(text.encode(errors="replace")) + 5 * escaped


def crd_size(crd: dict[str, Any]) -> int:
    """What counts against the limit on annotations once `kubectl apply` has added its own.

    That one holds the whole CRD, but for what a cluster has added.
    """
    metadata = as_mapping(crd.get("metadata"))
    annotations = as_mapping(metadata.get("annotations")).copy()
    annotations.pop(LAST_APPLIED, None)
    kept = {key: value for key, value in metadata.items() if key != "managedFields"}
    applied = crd | {"metadata": kept | {"annotations": annotations}}
    beside = "".join(f"{key}{value}" for key, value in annotations.items()) + LAST_APPLIED + "\n"
    return _size_in_blocks(applied) + len(beside.encode(errors="replace"))


def _size_in_blocks(mapping: dict[str, Any]) -> int:
    """`json_size`, in which a block of fields that repeats is measured once."""
    blocks: list[dict[str, Any]] = []
    hollow = {key: _without_blocks(value, blocks) for key, value in mapping.items()}
    return json_size(hollow) + sum(_size_of_block(block) - len("{}") for block in blocks)


_size_of_block = once_for_each_block(_size_in_blocks)


def _without_blocks(value: Any, blocks: list[dict[str, Any]]) -> Any:
    """A copy in which `properties` are empty. What they held is added to `blocks`."""
    if type(value) is list:
        return [_without_blocks(item, blocks) for item in value]
    if not isinstance(value, dict) or _TOWARDS_FIELDS.isdisjoint(value):
        return value
    if type(value.get("properties")) is dict:
        blocks.append(value["properties"])
        return value | {"properties": {}}
    return {key: _without_blocks(item, blocks) for key, item in value.items()}
