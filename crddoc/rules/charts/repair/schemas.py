"""Rewrites a stale schema, if its text is plainly what a JSON encoder wrote."""

import json
from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import partial
from typing import Any

from crddoc.readers.yaml import Keys, dig, dump_json
from crddoc.regexes import lazy_regex
from crddoc.rules.charts.generators.output import GeneratedSchema
from crddoc.schema.compare import ABSENT, FIELD, Difference
from crddoc.schema.walk import ELEMENTS, Schema

_FIRST_INDENT = lazy_regex(r"\{\n([ \t]++)")


def repaired_schema(text: str, found: Sequence[Difference], generated: GeneratedSchema) -> str:
    """The JSON without those differences, or "" if more than they would change."""
    committed = json.loads(text)
    encode = _encoder_of(text, committed)
    if encode is None:
        return ""
    draft = _Draft(committed, generated)
    for difference in found:
        draft.settle(difference)
    return encode(committed) if draft.is_sure else ""


def _encoder_of(text: str, data: Any) -> Callable[[Any], str] | None:
    first_indent = _FIRST_INDENT.match(text)
    indent = first_indent[1] if first_indent else None
    encoders = [
        partial(dump_json, indent=indent, escapes_html=True),
        partial(dump_json, indent=indent, escapes_html=False),
        partial(json.dumps, indent=indent),
    ]
    is_from_javascript = indent == "    "  # where no text has a `<` to show it
    likeliest_first = encoders[1:] + encoders[:1] if is_from_javascript else encoders
    return next((encode for encode in likeliest_first if encode(data) == text), None)


class _Draft:
    """Changes a committed schema in place. What a script has added to it stays."""

    def __init__(self, root: Schema, generated: GeneratedSchema) -> None:
        self._root = root
        self._generated = generated
        self._rewritten: set[Keys] = set()
        self.is_sure = True

    def settle(self, difference: Difference) -> None:
        keys, keyword = difference.keys, difference.keyword
        if any(keys[:length] in self._rewritten for length in range(len(keys) + 1)):
            return
        if keyword == FIELD and difference.new is ABSENT:
            self._remove(keys)
        elif keyword == FIELD or (keyword == "type" and keys):
            self._write(keys)
        else:
            self._set(dig(self._root, *keys), keyword, difference.new)

    def _set(self, node: Schema, keyword: str, value: Any) -> None:
        _put(node, keyword, deepcopy(value), self._generated.keyword_order)

    def _remove(self, keys: Keys) -> None:
        """An object that only held the parameter goes with it."""
        holder = dig(self._root, *keys[:-2])
        del holder["properties"][keys[-1]]
        if keys[:-2] not in self._generated.origins:
            if not holder["properties"]:
                self._remove(keys[:-2])
        else:
            self._require_as_generated(keys)

    def _write(self, keys: Keys) -> None:
        """A whole node, or the outermost object above it that is missing too."""
        is_property = keys[-2:-1] == ("properties",)
        above = keys[:-2] if is_property else keys[:-1]
        holder = dig(self._root, *above)
        if holder is None:
            self._write(above)
            return
        self._rewritten.add(keys)
        if not is_property:
            self._set(holder, str(keys[-1]), self._whole(keys))
            return
        if not isinstance(holder.get("properties"), dict):
            self._set(holder, "properties", {})
        order = list(dig(self._generated.root, *keys[:-1]))
        _put(holder["properties"], str(keys[-1]), self._whole(keys), order)
        self._require_as_generated(keys)

    def _require_as_generated(self, keys: Keys) -> None:
        holder, model = (dig(root, *keys[:-2]) for root in (self._root, self._generated.root))
        self._set(holder, "required", model.get("required", ABSENT))

    def _whole(self, keys: Keys) -> Schema:
        """A node as the generator writes it, with the keywords that are never compared."""
        source = self._generated.origins[keys]
        node = dig(self._generated.root, *keys) | source.uncompared
        self.is_sure &= not source.opaque or bool(source.uncompared)
        for keyword in node.keys() & ELEMENTS:
            if (*keys, keyword) in self._generated.origins:
                node[keyword] = self._whole((*keys, keyword))
        if "properties" in node:
            names = node["properties"]
            node["properties"] = {name: self._whole((*keys, "properties", name)) for name in names}
        return {key: node[key] for key in sorted(node, key=self._generated.keyword_order.index)}


def _put(mapping: dict[str, Any], key: str, value: Any, order: Sequence[str]) -> None:
    """Set or remove a key. A new one follows those that come before it in an order."""
    if value is ABSENT:
        mapping.pop(key, None)
    elif key in mapping:
        mapping[key] = value
    else:
        earlier, items = set(order[: order.index(key)]), list(mapping.items())
        places = (index + 1 for index, name in enumerate(mapping) if name in earlier)
        items.insert(max(places, default=0), (key, value))
        mapping.clear()
        mapping.update(items)
