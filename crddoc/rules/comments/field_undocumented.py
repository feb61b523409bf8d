"""`field-undocumented`: a field that `kubectl explain` has nothing to say about."""

from collections.abc import Iterator

from crddoc.analyses import Before, Selection
from crddoc.errors import ReadError
from crddoc.findings import Outcome, Tally
from crddoc.project import Project
from crddoc.readers.go.declarations import Field
from crddoc.readers.go.walk import members
from crddoc.rules.comments.findings import finding_on
from crddoc.rules.comments.lost import lost_description
from crddoc.rules.comments.shipping import Shipped
from crddoc.rules.comments.written import Written

# Users know these from every other kind, and the generator drops a comment on `metadata`.
_STANDARD_FIELDS = ("metadata", "spec", "status")


def check(
    project: Project, written: Written, base: Before[Project], selection: Selection
) -> Iterator[Outcome]:
    yield Tally("packages", len(project.api.packages), second_to="crds")
    changes = project.changes
    if changes and not any(path.endswith(".go") for path in changes.paths):
        return
    for shipped in filter(_lacks_description, written.shipped):
        origin = shipped.origin
        if "comment-leak" in selection and lost_description(shipped):
            continue
        if not _is_old(shipped, project, base.get()):
            message = f"{origin.label} ships with no description"
            yield finding_on(origin, 0, "", message, "Write a comment above it, or above its type.")


def _lacks_description(shipped: Shipped) -> bool:
    field = shipped.origin.decl
    if not isinstance(field, Field) or field.doc.lines:
        return False
    return field.json_name not in _STANDARD_FIELDS and shipped.is_undocumented


def _is_old(shipped: Shipped, project: Project, base: Project | None) -> bool:
    """Whether the base had this field, as bare as now. gofmt touches the lines of old fields."""
    changes = project.changes
    if not (changes and base):
        return False
    owner, field = shipped.origin
    if owner.file.path not in changes.paths:
        return True
    try:
        package = base.go.package(changes.old_directory(owner.package.directory))
        earlier = package.find(owner.decl.name)
    except ReadError:
        return False
    if earlier is None:  # a new type, or one that was renamed
        return field.line not in changes.touched_lines(owner.file.path)
    fields = members(earlier.decl)[1:]
    return any(one.name == field.name and not one.doc.lines for one in fields)


SUMMARY = "A new field that ships with no description"
WHY = (
    "`kubectl explain` and every API reference show an empty entry for it. The author knows "
    "what the field means today, and nobody comes back to write it down later."
)
