"""What the CRDs will say once they are up to date, for the files that are made from them.

That is not always what the Go says, for a build may edit its CRDs, or a person may write them.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from crddoc.readers.crd.model import versions
from crddoc.readers.go.packages import Package
from crddoc.readers.yaml import dig
from crddoc.rules.crds.comparison import Results
from crddoc.rules.crds.inventory import Inventory
from crddoc.rules.crds.model import CopyResult, LiveCopy, Mismatch
from crddoc.rules.generated_docs.binding import SchemaSpot
from crddoc.rules.generated_docs.shapes.shape import ITEMS
from crddoc.schema.compare import ABSENT, FIELD


class _Version(NamedTuple):
    schema: Any
    mismatches: Sequence[Mismatch]  # what regenerating will change, in any version


class FreshCrds:
    """Looks a place up in its kind's CRD. Methods give None where no CRD can tell."""

    def __init__(self, inventory: Inventory, results: Results) -> None:
        self._inventory = inventory
        self._results = results
        self._version = cache(lambda package, kind: next(self._versions(package, kind), None))

    def description(self, spot: SchemaSpot) -> str | None:
        text = self._keyword(spot, "description")
        return "" if text is ABSENT else text

    def committed_description(self, spot: SchemaSpot) -> str | None:
        version = self._version(spot.kind.package, spot.kind.decl.name)
        node = _node_at(version.schema, spot.path) if version else None
        return None if node is None else str(node.get("description", ""))

    def has_field(self, spot: SchemaSpot) -> bool | None:
        found = self._keyword(spot, FIELD)
        return None if found is None else found is not ABSENT

    def _keyword(self, spot: SchemaSpot, keyword: str) -> Any:
        package = spot.kind.package
        if not (version := self._version(package, spot.kind.decl.name)):
            return None
        path = "".join(step if step == ITEMS else f".{step}" for step in spot.path) or "."
        for each in version.mismatches:
            here = each.version, each.path.replace("{}", ITEMS), each.keyword
            if here == (package.version, path, keyword):
                return each.expected
        node = _node_at(version.schema, spot.path)
        if keyword == FIELD:
            return ABSENT if node is None else True
        return None if node is None else node.get(keyword, ABSENT)

    def _versions(self, package: Package, kind: str) -> Iterator[_Version]:
        """Of the copies that have their descriptions, the generator's own first."""
        unit = self._inventory.units.get((package.group, kind))
        results = self._results.of([unit] if unit else []).items()
        copies = [LiveCopy(crd, one) for crd, one in results if isinstance(one, CopyResult)]
        for copy in sorted(copies, key=lambda copy: not copy.is_source):
            is_of_package = copy.packages.get(package.version) == package.directory
            if is_of_package and copy.options.max_desc_len < 0:
                schemas = {each.name: each.schema for each in versions(copy.crd.load())}
                to_change = () if copy.result.making.is_by_hand else copy.result.mismatches
                yield _Version(schemas.get(package.version), to_change)


def _node_at(node: Any, path: tuple[str, ...]) -> dict[str, Any] | None:
    for step in path:
        if step == ITEMS:
            node = dig(node, "items") or dig(node, "additionalProperties")
        else:
            node = dig(node, "properties", step)
    return node if isinstance(node, dict) else None
