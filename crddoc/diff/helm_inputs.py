"""What a template's actions depend on outside their own document."""

import hashlib
import re
from collections.abc import Iterable, Iterator

from crddoc.errors import MissingFileError
from crddoc.files.tree import Tree, ancestors, join, parent
from crddoc.readers import yaml as yamldata
from crddoc.readers.crd.discover import is_chart
from crddoc.readers.crd.model import Document
from crddoc.readers.helm.masking import Action, mask_actions
from crddoc.schema.strip import canonical

_KEYWORD = re.compile(r"\{\{-?\s*+(/\*|\$\w*\s*+:?=|\w*)")
_REFERENCE = re.compile(
    r'\.Values((?:\.\w++)*+)|\b(?:include|template)\s++"([^"]*+)"|\.Files\.(?:Get|Lines)\w*+\s++"([^"]*+)"'
)
_DEFINE = re.compile(r'\{\{-?\s*+define\s++"([^"]*+)"')


def role(action: Action) -> str:
    """One of `open`, `else`, `end`, `assign`, `comment` and `print`."""
    match = _KEYWORD.match(action.text)
    word = match[1] if match else ""
    if word in ("if", "with", "range", "define", "block"):
        return "open"
    if word in ("else", "end"):
        return word
    return "comment" if word == "/*" else "assign" if word.startswith("$") else "print"


def contexts(tree: Tree, documents: list[Document]) -> Iterator[tuple[tuple[str, ...], str]]:
    """For each document: the earlier actions that bear on it, and a digest of what all read."""
    assignments: list[str] = []
    blocks: list[str] = []
    for document in documents:
        outer = (*assignments, *blocks)
        actions = mask_actions(document.source.decode(errors="replace"))[1]
        yield outer, canonical(inputs(tree, document.file, [*outer, *(a.text for a in actions)]))
        for action in actions:
            if (kind := role(action)) == "open":
                blocks.append(action.text)
            elif kind == "assign":
                assignments.append(action.text)
            elif kind == "else" and blocks:
                blocks[-1] += action.text
            elif kind == "end":
                del blocks[-1:]


def inputs(tree: Tree, template: str, actions: Iterable[str]) -> dict[str, str]:
    """A digest of each value, helper and file that actions name, also by way of one another."""
    directories = ancestors(parent(template))
    chart = next((d for d in directories if is_chart(tree, d)), None)
    found: dict[str, str] = {}
    pending = list(actions)
    while pending and chart is not None:
        for match in _REFERENCE.finditer(pending.pop()):
            name = match[3] or match[2] or match[0]
            if name not in found:
                content = _content(tree, chart, *match.groups())
                found[name] = hashlib.sha256(content.encode(errors="replace")).hexdigest()[:16]
                pending.append(content)
    return found


def _content(tree: Tree, chart: str, keys: str | None, helper: str | None, file: str | None) -> str:
    try:
        if keys is not None:
            values = tree.memo(_values, join(chart, "values.yaml"))
            return canonical(yamldata.dig(values, *keys.split(".")[1:]))
        if file is not None:
            return tree.source(join(chart, file)).decode(errors="replace")
    except MissingFileError:
        return ""
    partials = (path for path in tree.files_in(join(chart, "templates")) if "/_" in path)
    return "".join(tree.memo(_helpers, path).get(str(helper), "") for path in partials)


def _values(tree: Tree, path: str) -> object:
    return yamldata.load(tree.text(path), path)


def _helpers(tree: Tree, path: str) -> dict[str, str]:
    """The text of each `define`, up to the last `end` before the next."""
    _, *pieces = _DEFINE.split(tree.source(path).decode(errors="replace"))
    bodies = (re.sub(r"(?s)^(.*\bend\s*+-?\}\}).*", r"\1", body, count=1) for body in pieces[1::2])
    return dict(zip(pieces[::2], bodies, strict=True))
