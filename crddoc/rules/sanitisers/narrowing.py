"""With --since: which sanitisers a change can bear on. Their code is not read."""

from crddoc.errors import ReadError
from crddoc.files.tree import parent
from crddoc.project import Project
from crddoc.reach import Reach
from crddoc.readers.go.outline import imported_paths
from crddoc.readers.go.packages import Package
from crddoc.rules.sanitisers.discover import Listed, Sanitisers, is_readme

_MOST_FILES = 150  # to search more for their imports takes as long as to check the sanitiser


class Narrowing:
    """The files whose sanitisers need no check."""

    def __init__(self, project: Project, sanitisers: Sanitisers, reach: Reach) -> None:
        listed = sanitisers.listed
        reached = {one.file for one in listed if _is_reached(project, one, reach)}
        self.left_out = {one.file for one in listed} - reached


def _is_reached(project: Project, sanitiser: Listed, reach: Reach) -> bool:
    if reach.has_edit(sanitiser.readme) or any(map(is_readme, reach.edited)):
        return True
    edited = {parent(path) for path in reach.edited if path.endswith(".go")}
    if any(map(sanitiser.is_at_home_in, edited)):
        return True
    try:
        return bool(edited) and _may_import(project, sanitiser.file, edited)
    except ReadError:
        return True  # the check will say what is broken


def _may_import(project: Project, file: str, directories: set[str]) -> bool:
    """Whether the package of a file imports one of some directories, directly or not."""
    home = project.go.package(parent(file))
    seen, paths = {home}, [file, *home.paths]
    for path in paths:  # the list grows meanwhile
        for package in map(home.imported, project.tree.memo(imported_paths, path)):
            if not isinstance(package, Package) or package.module or package in seen:
                continue
            if package.directory in directories or len(paths) > _MOST_FILES:
                return True
            seen.add(package)
            paths += package.paths
    return False
