"""What the CRDs will say once they are up to date, for the files that are made from them.

That is not always what the Go says, for a build may edit its CRDs.
"""

from functools import cache
from typing import TYPE_CHECKING, Any

from crddoc.analyses import Analyses
from crddoc.readers.go.packages import Package
from crddoc.readers.yaml import dig
from crddoc.rules.generated_docs.binding import SchemaSpot
from crddoc.rules.generated_docs.shapes.shape import ITEMS
from crddoc.schema.compare import ABSENT, FIELD

if TYPE_CHECKING:
    from crddoc.rules.crds.model import LiveCopy


class FreshCrds:
    """Looks a place up in its kind's CRD. Methods give None where no CRD can tell."""

    def __init__(self, analyses: Analyses) -> None:
        self._analyses = analyses
        self._copy_of = cache(self._find_copy)

    def description(self, spot: SchemaSpot) -> str | None:
        text = self._keyword(spot, "description")
        return "" if text is ABSENT else text

    def committed_description(self, spot: SchemaSpot) -> str | None:
        found = self._copy_of(spot.kind.package, spot.kind.decl.name)
        node = _node_at(found[1], spot.path) if found else None
        return None if node is None else str(node.get("description", ""))

    def has_field(self, spot: SchemaSpot) -> bool | None:
        found = self._keyword(spot, FIELD)
        return None if found is None else found is not ABSENT

    def _keyword(self, spot: SchemaSpot, keyword: str) -> Any:
        package = spot.kind.package
        if not (found := self._copy_of(package, spot.kind.decl.name)):
            return None
        copy, root = found
        path = "".join(step if step == ITEMS else f".{step}" for step in spot.path) or "."
        for each in copy.result.mismatches:
            here = each.version, each.path.replace("{}", ITEMS), each.keyword
            if here == (package.version, path, keyword):
                return each.expected
        node = _node_at(root, spot.path)
        if keyword == FIELD:
            return ABSENT if node is None else True
        return None if node is None else node.get(keyword, ABSENT)

    def _find_copy(self, package: Package, kind: str) -> "tuple[LiveCopy, Any] | None":
        """A copy that has its descriptions, the generator's own if there is one, and its schema."""
        from crddoc.readers.crd.model import versions
        from crddoc.rules.crds.comparison import Results
        from crddoc.rules.crds.inventory import Inventory
        from crddoc.rules.crds.model import CopyResult, LiveCopy

        unit = self._analyses.get(Inventory).units.get((package.group, kind))
        results = self._analyses.get(Results).of([unit] if unit else []).items()
        copies = [LiveCopy(crd, one) for crd, one in results if isinstance(one, CopyResult)]
        for copy in sorted(copies, key=lambda copy: not copy.is_source):
            is_of_package = copy.packages.get(package.version) == package.directory
            if is_of_package and copy.options.max_desc_len < 0:
                schemas = {each.name: each.schema for each in versions(copy.crd.load())}
                return copy, schemas.get(package.version)
        return None


def _node_at(node: Any, path: tuple[str, ...]) -> dict[str, Any] | None:
    for step in path:
        if step == ITEMS:
            node = dig(node, "items") or dig(node, "additionalProperties")
        else:
            node = dig(node, "properties", step)
    return node if isinstance(node, dict) else None
