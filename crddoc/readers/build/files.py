"""Finds the files that say how a repository is built."""

import re

from crddoc.errors import ReadError
from crddoc.files.tree import Tree

_NAMES = ("makefile", "gnumakefile", "justfile", "taskfile", "earthfile", "magefile")
_SUFFIXES = (".mk", ".sh", ".bash", ".py", ".jq", ".yq")
_HOOK_CONFIGURATIONS = ("-config.yaml", "-config.yml")


MAKEFILE_NAMES = ("GNUmakefile", "makefile", "Makefile")

# The kinds of file that hold commands, by how their paths end.
_KINDS = {
    "make": r"/(?:GNUm|[Mm])akefile(?:[.-][\w.-]+)?|\.(?:mk|make)",
    "script": r"\.(?:sh|bash)|/\.?mise[-/]tasks/[\w/-]+",
    "workflow": r"/\.github/(?:workflows|actions)/.+\.ya?ml",
    "taskfile": r"/[Tt]askfile[\w.-]*\.ya?ml",
    "mise": r"/\.?mise(?:/config)?\.toml",
    "justfile": r"/\.?[Jj]ustfile|\.just",
    "dockerfile": r"/(?:Earthfile|(?:Docker|Container)file[\w.-]*)|\.Dockerfile",
    "python": r"/(?:tasks|noxfile)\.py",
    "go": r"\.go",
}
_KIND = re.compile("(?:{})$".format("|".join(f"(?P<{k}>{ends})" for k, ends in _KINDS.items())))
_NEVER_BUILD_FILES = (".go", ".json", ".md", ".ts", ".js", ".png", ".proto", ".txt")
_NOT_OWN = re.compile(r"(?:^|/)(?:vendor|node_modules|third_party)/")


def kind_of(path: str) -> str:
    """Which kind of build file a path is, or nothing."""
    match = _KIND.search("/" + path)
    return str(match.lastgroup) if match else ""


def files_by_kind(tree: Tree) -> dict[str, list[str]]:
    """The repository's own build files, without the Go files, which only a search tells apart."""
    found: dict[str, list[str]] = {}
    for path in tree.paths():
        if _may_be_build_file(path) and (kind := kind_of(path)) and not _NOT_OWN.search(path):
            found.setdefault(kind, []).append(path)
    return found


def _may_be_build_file(path: str) -> bool:
    """A quick test that spares most of a large tree the slow one."""
    if path.endswith((".yaml", ".yml")):
        return "askfile" in path or ".github/" in path
    return not path.endswith(_NEVER_BUILD_FILES)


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
