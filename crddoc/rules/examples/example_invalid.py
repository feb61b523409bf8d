"""The rule for a sample or a documented object that does not fit its CRD."""

from collections.abc import Iterator

from crddoc.errors import ReadError
from crddoc.findings import Finding, Outcome, Tally
from crddoc.readers.crd.model import Crd
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.crds.reporting.coverage import Coverage
from crddoc.rules.examples.objects import Examples, Passage, examples_of


def check(coverage: Coverage, comparison: Comparison, examples: Examples) -> Iterator[Outcome]:
    passages, skipped = examples.find()
    yield from skipped
    if passages:
        yield from _judged(comparison, passages)
    yield from (one for one in coverage.outcomes if isinstance(one, Tally | ReadError))


def _judged(
    comparison: Comparison, passages: dict[tuple[str, str], list[Passage]]
) -> Iterator[Outcome]:
    from crddoc.rules.examples.findings import findings_of

    def judge(copies: list[Crd]) -> tuple[int, list[Finding]]:
        kind = copies[0].group, copies[0].kind
        examples = examples_of(kind, passages[kind])
        return len(examples), findings_of(examples, copies)

    judged = comparison.for_kinds(passages.keys(), judge)
    yield from (finding for _, findings in judged for finding in findings)
    if total := sum(count for count, _ in judged):
        yield Tally("examples", total)


SUMMARY = "A sample or a documented object that its CRD rejects or prunes"
WHY = (
    "People copy examples. When a field is renamed or a bound is tightened, regenerating "
    "updates the CRD and leaves every sample and page as it was. The API server then rejects "
    "the object, or drops the field that the reader came to set."
)
