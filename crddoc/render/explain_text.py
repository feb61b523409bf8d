"""A field in the layout of `kubectl explain`, and where its text comes from."""

import textwrap
from collections.abc import Iterator
from typing import Any

from crddoc.explain import Explanation, element_keys
from crddoc.readers.helm.masking import render_literals
from crddoc.readers.yaml import dig
from crddoc.render.style import printable, relative
from crddoc.schema.walk import subschemas

_WIDTH = 80


def render_explanation(explanation: Explanation, scope: str) -> str:
    lines = [*_kubectl(explanation), *_source(explanation, scope)]
    return "".join(printable(line) + "\n" for line in lines)


def _kubectl(explanation: Explanation) -> Iterator[str]:
    node = explanation.node
    yield f"GROUP:      {explanation.group}"
    yield f"KIND:       {explanation.kind}"
    yield f"VERSION:    {explanation.version}"
    yield ""
    if explanation.field:
        yield f"FIELD: {explanation.field} <{_type(node)}>"
        if isinstance(values := node.get("enum"), list):
            yield from ("ENUM:", *(f"    {value}" for value in values))
        yield ""
    # A list's description is followed by that of its items.
    steps = element_keys(node)
    texts = (dig(node, *steps[:depth], "description") for depth in range(len(steps) + 1))
    yield "DESCRIPTION:"
    yield from _wrapped("\n".join(map(str, filter(None, texts))) or "<empty>")
    yield ""
    element = dig(node, *steps)
    fields = sorted((keys[1], child) for keys, child in subschemas(element) if keys[1:])
    required = element.get("required")
    if fields:
        yield "FIELDS:"
    for name, child in fields:
        is_required = isinstance(required, list) and name in required
        yield f"  {name}\t<{_type(child)}>{' -required-' * is_required}"
        if isinstance(values := child.get("enum"), list):
            yield f"  enum: {', '.join(map(str, values))}"
        yield from _wrapped(str(child.get("description") or "<no description>"))
        yield ""


def _type(node: Any) -> str:
    if isinstance(node.get("items"), dict):
        return "[]" + _type(node["items"])
    if isinstance(node.get("additionalProperties"), dict):
        return "map[string]" + _type(node["additionalProperties"])
    return "Object" if node.get("type") in (None, "object") else str(node["type"])


def _wrapped(text: str) -> Iterator[str]:
    for line in render_literals(text).split("\n"):
        parts = textwrap.wrap(line, _WIDTH - 4, break_long_words=False, break_on_hyphens=False)
        yield from [f"    {part}" for part in parts] or [""]


def _source(explanation: Explanation, scope: str) -> Iterator[str]:
    place, source = explanation.place, explanation.source
    yield f"CRD:        {relative(place.file, scope)}:{place.line}"
    if source is None:
        yield "GO:         none found; `crddoc check --verbose` says why"
        return
    through = f", which takes it from {source.module}" if source.module else ""
    yield f"GO:         {relative(source.file, scope)}:{source.line} ({source.label}{through})"
    if not explanation.stale:
        doubt = explanation.doubt
        yield f"STATE:      unchecked: {doubt}" if doubt else "STATE:      up to date"
        return
    yield "STATE:      stale; `crddoc fix` rewrites it in"
    yield from (f"    {relative(at.file, scope)}:{at.line}" for at in explanation.stale)
    yield "THE COMMENT GIVES:"
    yield from _wrapped(explanation.expected or "<empty>")
