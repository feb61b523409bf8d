"""Helm keeps each release in one Secret, which a chart's CRDs can fill by themselves."""

from collections import defaultdict
from collections.abc import Iterator

from crddoc.files.tree import Tree, join, parent
from crddoc.findings import Finding
from crddoc.readers.crd.discover import is_chart_template
from crddoc.readers.crd.model import Crd
from crddoc.readers.helm.charts import chart_around
from crddoc.rules.crds.inventory import Inventory
from crddoc.rules.crds.sites import place_of_crd
from crddoc.schema.server.size import SizeLimit

_SECRET = SizeLimit(1_048_576, "a Secret's limit", "`helm install` cannot store the release")
# Packing is slow, and leaves at most this share of a CRD's YAML.
_MOST_PACKED_SHARE = 0.55
_ADVICE = (
    "Shorten the descriptions with `crd:maxDescLen`, or move the CRDs to a subchart, "
    "whose files Helm does not store."
)


def full_releases(inventory: Inventory, own: set[Crd]) -> Iterator[Finding]:
    """A finding for each chart with an own CRD whose release nearly fills its Secret."""
    tree = inventory.project.tree
    if _MOST_PACKED_SHARE * _length(inventory.crds) < _SECRET.near:
        return
    for chart, crds in _by_chart(tree, inventory.crds).items():
        own_here = [crd for crd in crds if crd in own]
        if not own_here or _MOST_PACKED_SHARE * _length(crds) < _SECRET.near:
            continue
        size = _packed_size(tree, chart, crds)
        if size >= _SECRET.near and not _is_only_rendered(tree, chart):
            message = f"the chart's CRDs make a release of about {size:,} bytes, "
            yield Finding(
                join(chart, "Chart.yaml"),
                1,
                message + _SECRET.standing(size),
                identity=(_SECRET.name, _SECRET.side(size)),
                related=tuple(map(place_of_crd, own_here)),
                advice=_ADVICE,
            )


def _length(crds: list[Crd]) -> int:
    return sum(len(crd.document.source) for crd in crds)


def _by_chart(tree: Tree, crds: list[Crd]) -> dict[str, list[Crd]]:
    by_directory = defaultdict(list)
    for crd in crds:
        by_directory[parent(crd.file)].append(crd)
    by_chart: dict[str, list[Crd]] = defaultdict(list)
    for neighbours in by_directory.values():
        if (chart := chart_around(tree, neighbours[0].file)) is not None:
            by_chart[chart] += neighbours
    return by_chart


def _packed_size(tree: Tree, chart: str, crds: list[Crd]) -> int:
    """A release holds the chart's own files in base64, and what its templates print.

    All that is gzipped, and put in base64 again.
    """
    import base64
    import zlib

    is_subchart = bool(chart) and chart_around(tree, chart) is not None
    files = b"" if is_subchart else b"".join(crd.document.source for crd in crds)
    printed = b"".join(crd.document.source for crd in crds if is_chart_template(tree, crd.file))
    return len(zlib.compress(base64.b64encode(files) + printed)) * 4 // 3


def _is_only_rendered(tree: Tree, chart: str) -> bool:
    """Whether its users are told to pipe it to kubectl, which stores no release."""
    readme = join(chart, "README.md")
    return tree.is_file(readme) and b"helm template" in tree.read(readme)
