"""Which parts of a build can have to do with CRD files. The rest is never expanded."""

import posixpath
import re
from collections.abc import Iterable
from functools import partial

from crddoc.files.tree import parent
from crddoc.readers.build.subject import Subject

_WORDS = ("crd", "paths=", "generate bundle", "helmify")
_MENTIONS = (
    r"\bpaths=.*\bcrd\b|\bcrd\b.*\bpaths=|\boutput:crd|schemapatch:",
    r"generate bundle|helmify",
    r"(?<![\w-])crds?/|/crds?(?![\w-])",
    r"\$[({]?\w*crds?_?(?:dir|path|file|bases?|ya?ml|root)",
)
# A line that holds one of these installs, downloads or checks, and leaves the files as they are.
_LEAVES_ALONE = re.compile(
    r"^\s*@?#|https?://|\b(?:apply|delete|replace|create|wait|get) +(?:-|crd)"
    r"|helm\W* (?:install|upgrade)"
)
_WRITES = re.compile(
    r"paths=|>(?!&| ?/dev/)|\.(?:sh|py)\b"
    r"|(?<![a-z])(?:cp|mv|rm|ln|rsync|[yj]q|g?sed|perl|make|run|bundle|helmify|kustomize)(?![a-z])"
)


def crd_subject(crd_files: Iterable[str]) -> Subject:
    """The subject of a build that has these files of its own CRDs."""
    places = {place for file in crd_files if (place := _telling_part(file))}
    mention = re.compile("|".join([*_MENTIONS, *map(re.escape, places)]))
    return Subject([*_WORDS, *places], partial(_may_write, mention))


def _telling_part(file: str) -> str:
    """What a command that writes a file is bound to say, if its path does not say `crd`."""
    directory, name = posixpath.split(file.lower())
    if re.search(r"(?:^|/)crds?(?:/|$)", directory):
        return ""
    is_generators_name = re.search(r"\.\w+_\w+\.yaml$", name) is not None
    return (
        directory.removeprefix(parent(parent(directory))).lstrip("/")
        if is_generators_name
        else name
    )


def _may_write(mention: re.Pattern[str], text: str) -> bool:
    lines = text.lower().replace("\\\n", " ").split("\n")
    mentioning = (line for line in lines if mention.search(line))
    is_mentioned = any("paths=" in line or not _LEAVES_ALONE.search(line) for line in mentioning)
    return is_mentioned and _WRITES.search(text.lower()) is not None
