from collections import defaultdict
from collections.abc import Iterator

from crddoc.errors import ReadError
from crddoc.findings import Outcome, Tally
from crddoc.parallel import parallel_map
from crddoc.rules.crds.comparison import Comparison, Results
from crddoc.rules.crds.inventory import Inventory
from crddoc.rules.crds.reporting.coverage import Coverage
from crddoc.rules.examples.objects import Examples
from crddoc.rules.rule import Rule


def check(
    inventory: Inventory,
    coverage: Coverage,
    comparison: Comparison,
    results: Results,
    examples: Examples,
) -> Iterator[Outcome]:
    yield from (one for one in coverage.outcomes if isinstance(one, Tally | ReadError))
    by_kind, skipped = examples.find()
    yield from skipped
    if not by_kind:
        return
    from crddoc.rules.examples.findings import findings_of

    units = [inventory.units[kind] for kind in sorted(by_kind)]
    copies = defaultdict(list)
    for crd, _ in comparison.live_among(results.of(units)):
        copies[crd.group, crd.kind].append(crd)
    kinds = list(copies)  # a kind is the unit of work, for loading its CRD is the cost
    weights = [len(copies[kind][0].document.source) for kind in kinds]
    for found in parallel_map(
        lambda kind: findings_of(by_kind[kind], copies[kind]), kinds, weights
    ):
        yield from found
    yield Tally("examples", sum(len(by_kind[kind]) for kind in kinds))


RULE = Rule(
    id="example-invalid",
    level="warning",
    summary="A sample or a documented object that its CRD rejects or prunes",
    why=(
        "People copy examples. When a field is renamed or a bound is tightened, regenerating "
        "updates the CRD and leaves every sample and page as it was. The API server then rejects "
        "the object, or drops the field that the reader came to set."
    ),
    check=check,
    new_is_error=True,
)
