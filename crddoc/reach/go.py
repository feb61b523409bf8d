"""What a change to Go files can reach."""

from crddoc.files.layout import may_declare_versions
from crddoc.files.tree import Tree, parent
from crddoc.project import GO_GENERATE, GROUP_MARKER, Project
from crddoc.reach import EVERYTHING, NO_INPUT, Input, Reach
from crddoc.reach.declarations import touched_types
from crddoc.reach.type_graph import TypeGraph
from crddoc.regexes import lazy_regex

# Go that takes part in the build names the generator, or the module that it comes from.
_BUILD_LINE = lazy_regex(rb"%b.*|controller-(?:gen|tools).*" % GO_GENERATE)
_COMMENT_LINE = lazy_regex(rb"\n[ \t]*+//(?!go:).*")


def reach_of_go(project: Project, base: Tree, paths: list[str]) -> Reach:
    """Raises ReadError."""
    graph = TypeGraph(project)
    reach = Reach()
    for path in paths:
        directory = parent(path)
        old, new = _source(base, path), _source(project.tree, path)
        if _BUILD_LINE.findall(old) != _BUILD_LINE.findall(new) or _is_gone(project, directory):
            return EVERYTHING
        needles = frozenset(needle for needle in project.needles if needle in old + new)
        reach = reach.joined(Reach(_sorts(path, old, new), needles=needles))
        if GROUP_MARKER in needles or graph.has_directory(directory):
            touched = touched_types(base, project.tree, path, project.go.package(directory))
            if touched is None:
                return EVERYTHING
            reach = reach.joined(graph.reach_of(path, touched))
    return reach


def _sorts(path: str, old: bytes, new: bytes) -> Input:
    if _COMMENT_LINE.sub(b"", old) == _COMMENT_LINE.sub(b"", new):
        return Input.GO
    return Input.GO | Input.CODE | (Input.VERSIONS if may_declare_versions(path) else NO_INPUT)


def _source(tree: Tree, path: str) -> bytes:
    return tree.source(path) if tree.is_file(path) else b""


def _is_gone(project: Project, directory: str) -> bool:
    """An import of a deleted package leads nowhere, so its users cannot be found."""
    return not any(path.endswith(".go") for path in project.tree.files_in(directory))
