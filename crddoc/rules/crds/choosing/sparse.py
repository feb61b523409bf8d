"""A version whose Go lies outside a sparse checkout has not been deleted."""

from posixpath import basename

from crddoc.files.tree import Tree, parent
from crddoc.phrasing import listed
from crddoc.rules.crds.choosing.binding import API_VERSION
from crddoc.rules.crds.comparing.trial import Trial


def absent_versions(tree: Tree) -> set[str]:
    """The names of the directories, such as `v1`, with Go that is not checked out."""
    directories = {parent(path) for path in tree.not_checked_out() if path.endswith(".go")}
    return set(filter(API_VERSION.fullmatch, map(basename, directories)))


def excusing_absent_versions(tree: Tree, trial: Trial) -> Trial:
    """The trial without its mismatches in such versions, or in which version is stored."""
    unbound = {version.name for version in trial.committed.versions} - trial.plan.kinds.keys()
    absent = unbound & absent_versions(tree) if unbound else set()
    if not absent:
        return trial
    excused = [one for one in trial.mismatches if one.version in absent or one.keyword == "storage"]
    reason = f"the Go of {listed(sorted(absent))} is outside the sparse checkout"
    return trial.excusing(excused, reason) or trial
