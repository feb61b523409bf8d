"""Loads the YAML of CRDs, where the schema of a Go type stands wherever the type is used.

Each block of `properties` gets an anchor, and one that has been met before becomes an alias. So
libyaml reads it once, and the data of all its places is one object.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from crddoc.errors import ReadError
from crddoc.readers.yaml.loader import ManifestBuilder

_KEY = "properties:\n"
_ANCHOR = "crddoc-block-{}"
# Larger and deeper blocks are seldom repeated whole, and looking for their ends takes time.
_LONGEST_BLOCK = 100_000
_MOST_INDENTATION = 100
_MOST_BLOCKS = 5000

_KNOWN: dict[str, Any] = {}  # the data of blocks, by their text


def load_sharing_repeats(text: str) -> Any:
    """The first document as `load_manifests` reads it, or None where that function must say."""
    if len(_KNOWN) > _MOST_BLOCKS:
        _KNOWN.clear()
    shortened = _Shortened(text)
    builder = _Builder(shortened.text, shortened.known)
    try:
        documents = builder.documents()
    except ReadError:
        return None
    # Otherwise the text has anchors of its own, or what looked like a block was part of a string.
    if builder.anchors.keys() != shortened.new.keys() or builder.aliases != shortened.aliases:
        return None
    _KNOWN.update({block: builder.anchors[anchor] for anchor, block in shortened.new.items()})
    return documents[0] if documents else None


class _Shortened:
    """A text with anchors on its new blocks, and aliases in place of the others."""

    def __init__(self, text: str) -> None:
        self.new: dict[str, str] = {}  # the text of blocks, by anchor
        self.known: dict[str, Any] = {}  # the data of blocks from earlier texts, by anchor
        self.aliases: list[str] = []
        self._anchors: dict[str, str] = {}
        self.text = "".join(self._pieces(text))

    def _pieces(self, text: str) -> Iterator[str]:
        copied = position = 0
        while (key := text.find(_KEY, position)) >= 0:
            position = key + len(_KEY)
            if not (block := _block_under(text, key)):
                continue
            yield text[copied : position - 1]
            is_repeat = block in _KNOWN or block in self._anchors
            anchor = self._anchors.setdefault(block, _ANCHOR.format(len(self._anchors)))
            if is_repeat:
                self._note_alias(anchor, block)
                position += len(block)
            else:
                self.new[anchor] = block
            yield f" *{anchor}\n" if is_repeat else f" &{anchor}\n"
            copied = position
        yield text[copied:]

    def _note_alias(self, anchor: str, block: str) -> None:
        self.aliases.append(anchor)
        if block in _KNOWN:
            self.known[anchor] = _KNOWN[block]


def _block_under(text: str, key: int) -> str:
    """The lines that are indented below a key, if it starts its line and another key follows."""
    indentation = text[text.rfind("\n", 0, key) + 1 : key]
    if indentation.strip(" ") or len(indentation) > _MOST_INDENTATION:
        return ""
    start = key + len(_KEY)
    end = _end_of_block(len(indentation)).search(text, start - 1, start + _LONGEST_BLOCK)
    return text[start : end.start() + 1] if end and end[1].isalpha() else ""


@cache
def _end_of_block(column: int) -> re.Pattern[str]:
    return re.compile(rf"\n {{0,{column}}}+([^ \n])")


class _Builder(ManifestBuilder):
    def __init__(self, text: str, known: dict[str, Any]) -> None:
        super().__init__(text, "", 1)
        self._known = known
        self.aliases: list[str] = []

    def _alias(self, event: Any, depth: int) -> Any:
        """No limit applies, for these stand for text that is really there."""
        self.aliases.append(event.anchor)
        return self._known.get(event.anchor, self.anchors.get(event.anchor))
