"""The rule that holds API references and generated code to the comments that they repeat."""

from collections.abc import Iterator

from crddoc.analyses import Analyses
from crddoc.findings import Outcome, Skip, skip_unreadable
from crddoc.project import Project
from crddoc.reach import Input, Reach
from crddoc.rules.generated_docs.discover import GeneratedFiles


def check(
    project: Project, files: GeneratedFiles, reach: Reach, analyses: Analyses
) -> Iterator[Outcome]:
    for path, _ in files.frozen:
        yield Skip(path, f"frozen: {files.why_frozen(path)}")
    yield from map(skip_unreadable, files.unreadable)
    may_have_edited_comments = project.changes is not None and reach.has_input(Input.API)
    if not (files.live or may_have_edited_comments):
        return
    from crddoc.rules.generated_docs.findings import DocFindings
    from crddoc.rules.generated_docs.review import DocReview

    review = analyses.get(DocReview)
    yield from review.remarks
    stale = review.stale + (review.old_texts() if may_have_edited_comments else [])
    if not stale:
        return
    findings = DocFindings(project, review, stale)
    if analyses.head.project.changes is None:
        yield from findings.of_whole_check()
    else:
        yield from findings.of_change(analyses.base.get(DocReview) if analyses.base else None)


SUMMARY = "An API reference or generated source file that its Go has left behind"
WHY = (
    "A doc comment ships in more than the CRD: API references, apply configurations, OpenAPI"
    " definitions and SDKs repeat it. Each has its own generator, and when one is not run,"
    " users read the old text and the repository's verify job fails."
)
