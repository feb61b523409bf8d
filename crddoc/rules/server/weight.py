"""Where the bytes of a CRD are, and how many shorter descriptions would save."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from crddoc.controllergen.release import Release
from crddoc.controllergen.text import truncate
from crddoc.phrasing import listed
from crddoc.readers.crd.model import versions
from crddoc.readers.yaml import Keys
from crddoc.schema.server.size import json_size
from crddoc.schema.walk import Schema, schema_path, subschemas, walk

_PARTS_SHOWN = 3
_LARGEST_SHARE = 0.4  # to name a heavier part would say little, so its own parts are named
_SHORT_DESCRIPTION = 100
_AROUND_A_DESCRIPTION = len('"description":,')


class _Part(NamedTuple):
    size: int
    name: str


def ways_to_shrink(crd: dict[str, Any], release: Release) -> str:
    roots = {version.name: version.schema for version in versions(crd) if version.schema}
    lines = [_heaviest(roots), _savings(list(roots.values()), release)]
    return "\n".join(filter(None, lines))


def _heaviest(roots: dict[str, Schema]) -> str:
    most = json_size(roots) * _LARGEST_SHARE / len(roots)
    parts = [part for name, root in roots.items() for part in _parts(name, root, (), most)]
    shown = sorted(parts, reverse=True)[:_PARTS_SHOWN]
    return f"Heaviest: {listed(f'{part.name} ({part.size:,} bytes)' for part in shown)}."


def _parts(version: str, node: Schema, keys: Keys, most: float) -> Iterator[_Part]:
    size, below = json_size(node), list(subschemas(node))
    if size <= most or not below:
        yield _Part(size, f"{version} {schema_path(keys)}")
        return
    for step, child in below:
        yield from _parts(version, child, keys + step, most)


def _savings(roots: list[Schema], release: Release) -> str:
    nodes = (node for root in roots for _, node in walk(root))
    texts = [str(node["description"]) for node in nodes if "description" in node]
    if not texts:
        return ""
    shortened = [truncate(text, _SHORT_DESCRIPTION, release) for text in texts]
    some = json_size(texts) - json_size(shortened)
    every = sum(map(json_size, texts)) + _AROUND_A_DESCRIPTION * len(texts)
    return (
        f"`crd:maxDescLen={_SHORT_DESCRIPTION}` would save {some:,} bytes, "
        f"and `crd:maxDescLen=0` would save {every:,}."
    )
