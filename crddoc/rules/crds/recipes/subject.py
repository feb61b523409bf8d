"""Which parts of a build can have to do with CRD files. The rest is never expanded."""

import posixpath
import re
from collections.abc import Collection, Iterable
from functools import partial

from crddoc.readers.build.subject import Subject

_WORDS = ("paths=", "generate bundle", "helmify")
# `crd` as part of a path, or of a variable that holds one.
_CRD_PATH = re.compile(r"(?<![\w-])crds?/|/crds?(?![\w-])|crds?_?(?:dir|path|file|base|ya?ml|root)")
# A line that holds one of these installs, downloads or checks, and leaves the files as they are.
_BYSTANDERS = ("://", " apply ", " delete ", " replace ", " create ", " wait ", " install ")
_WRITERS = frozenset(
    {"cp", "mv", "rm", "ln", "rsync", "yq", "jq", "sed", "gsed", "perl", "kustomize", "cat"}
    | {"make", "sh", "py", "go", "python", "awk", "paths", "bundle", "helmify", "patch"}
)


def crd_subject(crd_files: Iterable[str]) -> Subject:
    """The subject of a build that has these files of its own CRDs."""
    words = {*_WORDS, *filter(None, map(_telling_part, crd_files))}
    return Subject(["crd", *words], partial(_may_write, words))


def _telling_part(file: str) -> str:
    """What a command that writes a file is bound to say, if its path does not say `crd`."""
    directory, name = posixpath.split(file.lower())
    if _CRD_PATH.search(directory + "/"):
        return ""
    is_named_by_generator = "_" in name.partition(".")[2]
    return "/".join(directory.split("/")[-2:]) if is_named_by_generator else name


def _may_write(words: Collection[str], text: str) -> bool:
    """Whether a line mentions the files, and that or another runs something that can write."""
    lowered = text.lower().replace("\\\n", " ")
    lines = [line for line in lowered.split("\n") if not line.lstrip("@ \t").startswith("#")]
    if not any(_mentions(line, words) for line in lines if "crd" in line or _holds(line, words)):
        return False
    return not _WRITERS.isdisjoint(re.findall("[a-z]+", " ".join(lines)))


def _mentions(line: str, words: Collection[str]) -> bool:
    if "paths=" in line or "output:crd" in line:
        return "crd" in line or "schemapatch" in line or "object" not in line
    is_bystander = _holds(line, _BYSTANDERS) and " > " not in line
    return not is_bystander and (_holds(line, words) or bool(_CRD_PATH.search(line)))


def _holds(line: str, parts: Iterable[str]) -> bool:
    return any(map(line.__contains__, parts))
