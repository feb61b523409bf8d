from collections import defaultdict
from collections.abc import Iterator

from crddoc.findings import Outcome, Tally
from crddoc.parallel import parallel_map
from crddoc.project import Project
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.rule import Rule


def check(project: Project, comparison: Comparison) -> Iterator[Outcome]:
    copies = defaultdict(list)
    for copy in comparison.copies:
        copies[copy.crd.group, copy.crd.kind].append(copy.crd)
    yield Tally("crds", len({copy.crd.name for copy in comparison.copies}))
    from crddoc.rules.examples.objects import find_examples

    examples, skipped = find_examples(project, copies.keys())
    yield from skipped
    if not examples:
        return
    from crddoc.rules.examples.findings import findings_of

    kinds = sorted(examples)  # a kind is the unit of work, for loading its CRD is the cost
    weights = [len(copies[kind][0].document.source) for kind in kinds]
    for found in parallel_map(
        lambda kind: findings_of(examples[kind], copies[kind]), kinds, weights
    ):
        yield from found
    yield Tally("examples", sum(map(len, examples.values())))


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
