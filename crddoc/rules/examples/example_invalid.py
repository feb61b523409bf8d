"""The rule for a sample or a documented object that does not fit its CRD."""

from collections.abc import Iterable

from crddoc.analyses import Analyses, Focus
from crddoc.errors import MissingFileError, ReadError
from crddoc.findings import Outcome
from crddoc.project import Project
from crddoc.reach import Input, Reach
from crddoc.rules.examples.passages import passages_in


def check(project: Project, reach: Reach, focus: Focus, analyses: Analyses) -> Iterable[Outcome]:
    edited_examples = (path for path in reach.edited if _may_have_examples(project, path))
    if not (reach.has_input(Input.CRD) or any(edited_examples)):
        return []  # so no CRD need be found
    from crddoc.rules.examples.review import review

    return analyses.call(review, focus)


def _may_have_examples(project: Project, path: str) -> bool:
    try:
        return any(passages_in(project, path))
    except ReadError as error:
        return not isinstance(error, MissingFileError)


SUMMARY = "A sample or a documented object that its CRD rejects or prunes"
WHY = (
    "People copy examples. When a field is renamed or a bound is tightened, regenerating "
    "updates the CRD and leaves every sample and page as it was. The API server then rejects "
    "the object, or drops the field that the reader came to set."
)
