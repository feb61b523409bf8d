"""Which parts of a build can have to do with CRD files. The rest is never expanded."""

import posixpath
import re
from collections.abc import Collection, Iterable
from functools import partial

from crddoc.readers.build.subject import Subject

_WORDS = ("paths=", "generate bundle", "helmify")
# `crd` as the generator, as part of a path, or in the name of a variable that holds a path.
_CRDS = re.compile(
    r"gen\W* crd\b|output:crd|(?<![\w-])crds?/|/crds?(?![\w-])"
    r"|crds?_?(?:dir|path|file|base|ya?ml|root)"
)
# A line that holds one of these downloads, installs or waits, and leaves the files as they are.
_BYSTANDERS = ("://", " apply ", " delete ", " replace ", " create ", " wait ", " install ")
# The words of commands that can write a file, or start one that does.
_WRITERS = frozenset(
    {"cp", "mv", "rm", "ln", "rsync", "cat", "yq", "jq", "sed", "gsed", "perl", "awk", "patch"}
    | {"gen", "paths", "kustomize", "bundle", "helmify", "make", "sh", "go", "py", "python"}
)


def crd_subject(crd_files: Iterable[str]) -> Subject:
    """The subject of a build that has these files of its own CRDs."""
    words = {*_WORDS, *filter(None, map(_telling_part, crd_files))}
    return Subject(["crd", *words], partial(_may_write, words))


def _telling_part(file: str) -> str:
    """What a command that writes a file is bound to say, if its path does not say `crd`."""
    directory, name = posixpath.split(file.lower())
    if _CRDS.search(directory + "/"):
        return ""
    is_named_by_generator = "_" in name.partition(".")[2]
    return "/".join(directory.split("/")[-2:]) if is_named_by_generator else name


def _may_write(words: Collection[str], text: str) -> bool:
    """Whether a line mentions the files, and that or another runs something that can write."""
    lines = text.lower().replace("\\\n", " ").split("\n")
    code = [line for line in lines if not line.lstrip("@ \t").startswith("#")]
    if not any(_mentions(line, words) for line in code):
        return False
    return not _WRITERS.isdisjoint(re.findall("[a-z]+", " ".join(code)))


def _mentions(line: str, words: Collection[str]) -> bool:
    if "paths=" in line:  # the generator, unless it plainly writes Go alone
        return "crd" in line or "object" not in line
    names_files = _holds(line, words) or ("crd" in line and bool(_CRDS.search(line)))
    return names_files and (" > " in line or not _holds(line, _BYSTANDERS))


def _holds(line: str, parts: Iterable[str]) -> bool:
    return any(map(line.__contains__, parts))
