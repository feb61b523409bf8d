"""Finds the files that say how a repository is built."""

from crddoc.errors import ReadError
from crddoc.files.tree import Tree

_NAMES = ("makefile", "gnumakefile", "justfile", "taskfile", "earthfile", "magefile")
_SUFFIXES = (".mk", ".sh", ".bash", ".py", ".jq", ".yq")
_HOOK_CONFIGURATIONS = ("-config.yaml", "-config.yml")


def is_script(path: str) -> bool:
    """Whether a file holds commands, going by its name."""
    name = path.rpartition("/")[2].lower()
    return name.endswith(_SUFFIXES) or name.startswith(_NAMES)


def is_build_file(path: str) -> bool:
    """Whether a file is a script, a workflow or the configuration of git hooks."""
    return is_script(path) or path.startswith(".git") or path.endswith(_HOOK_CONFIGURATIONS)


def build_text(tree: Tree, path: str) -> str:
    """A build file's text. One that cannot be read says nothing about the build."""
    try:
        return tree.source(path).decode(errors="replace")
    except ReadError:
        return ""


def script_lines(tree: Tree, path: str) -> list[str]:
    """The lines of a build file, with continued lines joined and without comments."""
    lines = build_text(tree, path).replace("\\\n", " ").split("\n")
    return [line for line in lines if not line.lstrip("@ \t").startswith("#")]


def build_mentions(tree: Tree, text: str) -> bool:
    """Whether any build file holds a text, such as a tool's flag."""
    paths = filter(is_build_file, tree.paths())
    return any(text in build_text(tree, path) for path in paths)
