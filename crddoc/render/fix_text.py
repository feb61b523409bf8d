"""What `crddoc fix` did and what it left. The verdict comes last, where the eye lands."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from crddoc.findings import Finding
from crddoc.fix.result import Fixed, needs_pruning
from crddoc.render.check_text import place_text, unchecked_lines
from crddoc.render.style import plural, relative

if TYPE_CHECKING:
    from crddoc.fix.saved import Rewrite

_PLACES_SHOWN = 5


def summary_lines(fixed: Fixed, dry_run: bool) -> Iterator[str]:
    scope = fixed.report.scope
    if not dry_run:
        yield from (_written(rewrite, scope) for rewrite in fixed.rewrites)
    yield from fixed.omissions
    for finding in fixed.left:
        yield from _left(finding, scope)
    yield from unchecked_lines(fixed.report, verbose=False)
    if fixed.left:
        yield f"{plural(len(fixed.left), 'finding')} could not be fixed."
    elif not fixed.rewrites and fixed.exit_status == 0:
        unsure = " in what could be checked" if fixed.report.unchecked else ""
        yield f"Nothing needs fixing{unsure}."
    if fixed.diffs:
        from crddoc.render.fix_verdict import verdict_lines

        yield from verdict_lines(fixed.diffs)


def _written(rewrite: "Rewrite", scope: str) -> str:
    file = relative(rewrite.file, scope)
    if rewrite.old is None:
        return f"created {file}"
    if rewrite.deletes:
        return f"deleted {file}"
    counts = [plural(count, noun) for noun, count in sorted(Counter(rewrite.counted).items())]
    return f"fixed {file}: {', '.join([*counts, *dict.fromkeys(rewrite.named)])}"


def _left(finding: Finding, scope: str) -> Iterator[str]:
    place = f"{relative(finding.file, scope)}:{finding.line}"
    yield f"not fixed: {place}: {finding.message} [{finding.rule}]"
    first_of_file = {fault.file: fault for fault in reversed(finding.faults)}
    files_first = sorted(finding.faults, key=lambda fault: fault is not first_of_file[fault.file])
    for fault in files_first[:_PLACES_SHOWN]:
        yield f"  {place_text(fault, scope)}"
    advice = "`crddoc fix --prune` deletes it." if needs_pruning(finding) else finding.advice
    yield from (f"  {line}" for line in advice.splitlines())
