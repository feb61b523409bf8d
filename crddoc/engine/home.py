"""Chooses the directory to check when the user names none."""

from crddoc.config import Config
from crddoc.files.opening import Opened
from crddoc.files.tree import Tree, ancestors, join
from crddoc.project import Project


def at_home(opened: Opened) -> Opened:
    """The nearest directory, at or above the scope, that holds a whole project; or the root."""
    homes = (at for at in ancestors(opened.scope) if not at or _is_home(opened, at))
    return opened._replace(scope=next(homes))


def _is_home(opened: Opened, directory: str) -> bool:
    tree = opened.tree
    if tree.is_file(join(directory, "crddoc.toml")):
        return True
    inside = Project(tree, tree.root, directory, Config())
    if inside.api_directories:
        return _has_crd(tree, inside.paths)
    # In a repository of charts alone, any chart is a project.
    has_chart = any(path.endswith("/Chart.yaml") for path in inside.paths)
    return has_chart and not Project(tree, tree.root, "", Config()).api_directories


def _has_crd(tree: Tree, paths: list[str]) -> bool:
    from crddoc.readers.crd.discover import SUFFIXES, read_crds

    return any(tree.memo(read_crds, path).crds for path in paths if path.endswith(SUFFIXES))
