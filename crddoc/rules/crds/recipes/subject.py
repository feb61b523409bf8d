"""Which parts of a build can have to do with CRD files. The rest is never expanded."""

import posixpath
import re
from collections.abc import Collection
from functools import partial

from crddoc.readers.build.subject import Subject
from crddoc.regexes import lazy_regex

_WORDS = ("generate bundle", "helmify")
# `crd` as the generator, in a path, or in the name of a variable or a program that makes one.
_CRDS = lazy_regex(
    r"gen\W* crd\b|output:crd|(?<![\w-])crds?/|/crds?(?![\w-])"
    r"|crds?_?(?:dir|path|file|base|ya?ml|root)| run .*gen\S*crd|\b(?:cd|cp|mv) .*(?<= )crds?\b"
)
# A line that holds one of these downloads, installs or waits, and leaves the files as they are.
_BYSTANDER = lazy_regex(r"://| (?:apply|delete|replace|create|wait|install) ")
# The words of commands that can write a file, or start one that does.
_WRITER = lazy_regex(
    r"(?<![a-z])(?:cp|mv|rm|ln|rsync|cat|yq|jq|g?sed|perl|awk|patch"
    r"|gen|paths|kustomize|bundle|helmify|make|sh|go|py|python)(?![a-z])"
)
_COMMENT = lazy_regex(r"(?m)^[@ \t]*+#.*")
# A script's variable such as `CRD_DIR`, set to a path whose last part is spelled out.
_SET_TO_PATH = lazy_regex(r'(?m)^[ \t]*+(crd\w*+)=\S*/([a-z][\w-]*+)"?$')


def crd_subject(crd_files: Collection[str]) -> Subject:
    """The subject of a build that has these files of its own CRDs."""
    words = {*_WORDS, *map(_telling_part, crd_files), *map(_group_in_name, crd_files)} - {""}
    named = re.compile("|".join(map(re.escape, words)))
    return Subject(
        ["crd", "paths=", *words], partial(_may_write, named, " ".join(crd_files).lower())
    )


def _telling_part(file: str) -> str:
    """What a command that writes a file is bound to say, if its path does not say `crd`."""
    directory, name = posixpath.split(file.lower())
    if _CRDS.search(directory + "/"):
        return ""
    is_named_by_generator = "_" in name.partition(".")[2]
    return "/".join(directory.split("/")[-2:]) if is_named_by_generator else name


def _group_in_name(file: str) -> str:
    """How the generator starts a file's name, by which it is known in any other directory."""
    start = re.match(r"[\w-]+(?:\.[a-z0-9-]+)+_", posixpath.basename(file))
    return start[0] if start else ""


def _may_write(named: re.Pattern[str], crd_paths: str, text: str) -> bool:
    """Whether a line mentions the files, and that or another runs something that can write."""
    code = _COMMENT.sub("", text.lower().replace("\\\n", " "))
    for variable, directory in _SET_TO_PATH.findall(code):
        if directory not in crd_paths:  # its value says more than its name
            code = code.replace(variable, "other")
    lines = code.split("\n")
    hinted = (line for line in lines if "crd" in line or "paths=" in line or named.search(line))
    return any(_mentions(line, named) for line in hinted) and bool(_WRITER.search(code))


def _mentions(line: str, named: re.Pattern[str]) -> bool:
    if re.search(r"(?<!_)paths=", line):  # the generator, unless it plainly writes Go alone
        return "crd" in line or not re.search(r"\bobject\b", line)
    if not (named.search(line) or _CRDS.search(line)):
        return False
    return " > " in line or not _BYSTANDER.search(line)
