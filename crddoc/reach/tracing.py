"""Follows each changed file to what it can reach."""

from collections.abc import Iterator

from crddoc.errors import ReadError
from crddoc.files.changes import Changes
from crddoc.files.layout import go_sources, is_in_tests
from crddoc.files.tree import Tree, ancestors, join, parent
from crddoc.project import Project
from crddoc.reach import EVERYTHING, NO_INPUT, Input, Reach
from crddoc.readers.build.files import is_build_file, kind_of

_MOST_TRACED = 500  # files; tracing more takes about as long as checking everything
_DATA = (".yaml", ".yml", ".json")
_PAGES = (".md", ".mdx", ".markdown", ".adoc", ".asciidoc", ".html", ".rst")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico")
_CHART_MANIFEST = "Chart.yaml"
# These say how other files are to be read.
_DECISIVE_NAMES = ("kustomization", "go.", _CHART_MANIFEST, "crddoc.toml", "pyproject.toml")


def reach_of(project: Project, changes: Changes) -> Reach:
    if not _can_be_traced(project, changes.names):
        return EVERYTHING
    paths = sorted(path for path in changes.names if not path.endswith("_test.go"))
    reach = Reach(edited=frozenset(paths))
    try:
        for part in _of_each(project, changes, paths):
            if part.is_everything:
                return EVERYTHING
            reach = reach.joined(part)
    except ReadError:
        return EVERYTHING  # the rules will say what is broken
    return reach


def _can_be_traced(project: Project, paths: set[str]) -> bool:
    if len(paths) > _MOST_TRACED or any(_is_decisive(project, path) for path in paths):
        return False
    return _has_api_or_chart(project)


def _of_each(project: Project, changes: Changes, paths: list[str]) -> Iterator[Reach]:
    """The Go files come last, and together, because they cost the most."""
    yield from (_of_file(project, changes, path) for path in paths if not path.endswith(".go"))
    if go_paths := go_sources(paths):
        from crddoc.reach.go import reach_of_go

        yield reach_of_go(project, changes.base_tree, go_paths)


def _has_api_or_chart(project: Project) -> bool:
    """If it has neither, only a whole check can tell whether there is anything to check."""
    has_chart = any(path.endswith(_CHART_MANIFEST) for path in project.paths)
    return has_chart or bool(project.api_directories)


def _is_decisive(project: Project, path: str) -> bool:
    """Whether a file is part of the build or of the configuration, or is vendored."""
    name = path.rpartition("/")[2]
    if name.startswith(_DECISIVE_NAMES) or name in project.config.text:
        return True
    if path.endswith(_PAGES):
        return False
    if name.endswith(".gotmpl"):  # charts may share a template of helm-docs
        return True
    return is_build_file(path) or kind_of(path) not in ("", "go") or "/vendor/" in "/" + path


def _of_file(project: Project, changes: Changes, path: str) -> Reach:
    is_or_was_link = project.tree.is_link(path) or changes.base_tree.is_link(path)
    if is_or_was_link and path in changes.paths:
        return EVERYTHING  # it may lead to a whole directory
    sorts = _sorts_by_name(project, path)
    if path.endswith(_DATA):
        from crddoc.reach.documents import reach_of_documents

        return reach_of_documents(changes, path, sorts).joined(Reach(sorts))
    if path.endswith(_PAGES) and _shows_objects(project.tree, path):
        sorts |= Input.MANIFEST
    return Reach(sorts) if sorts or path.endswith(_PICTURES) else EVERYTHING


def _shows_objects(tree: Tree, page: str) -> bool:
    return tree.is_file(page) and b"apiVersion" in tree.read(page)


def _sorts_by_name(project: Project, path: str) -> Input:
    sorts = NO_INPUT
    if any(project.tree.is_file(join(at, _CHART_MANIFEST)) for at in ancestors(parent(path))):
        sorts |= Input.CHART if path.endswith(_PAGES) else Input.CHART | Input.VERSIONS
    # A test's data is read, if at all, as a page is: for generated text.
    if path.endswith(_PAGES) or is_in_tests(parent(path), project.scope):
        sorts |= Input.PAGE
    return sorts
