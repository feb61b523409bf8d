"""How a YAML file indents, folds and quotes, and how to write more in the same way."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from crddoc.controllergen import goyaml
from crddoc.errors import ReadError
from crddoc.fix.flow import json_scalar
from crddoc.fix.notation import Key
from crddoc.fix.order import KeyOrder
from crddoc.readers.yaml import dig, load
from crddoc.regexes import lazy_regex

# A key with all the lines of its scalar, or else with the indentation of what it holds.
_ENTRY = lazy_regex(
    r"^(?P<margin> *+)(?P<key>[\w-]++):"
    r"(?: ++(?P<scalar>[^\s#].*+(?:\n++(?P=margin) .*+)*+)"
    r"|(?=\n++(?P<inner> *+)(?P<dash>- ++)?[^\s#]))",
    re.MULTILINE,
)
_WINDOW = 60_000  # characters to learn from
_INDENTS = range(2, 10)  # those that libyaml can write
_SAMPLES = 16  # of each habit
# Text that was indented or outdented after it was folded seems to have another width.
_WIDTHS = (goyaml.WIDTH, None, 82, 84, 78, 76, 100, 120)


class YamlStyle(NamedTuple):
    """The habits of one YAML document. The defaults are controller-gen's."""

    indent: int = 2
    list_indent: int = 0  # from a key to the dashes below it
    dash: str = "- "
    width: int | None = goyaml.WIDTH  # None leaves long lines whole, as yq does
    quote: str = "'"  # for text that cannot be plain
    literal_blocks: bool = True  # for text of several lines

    def entry(self, key: Key, value: Any, column: int, order: KeyOrder) -> str:
        """A key with its value, or an item with its dash, without the first line's margin."""
        if not isinstance(value, dict | list):
            return _scalar_entry(self, key, value, column)
        if not value:
            return self.opening(key) + json.dumps(value)
        if isinstance(key, int):
            opening, inner = self.dash, column + len(self.dash)
        else:
            inner = column + (self.indent if isinstance(value, dict) else self.list_indent)
            opening = f"{self.opening(key).rstrip()}\n{' ' * inner}"
        children = (self.entry(*child, inner, order) for child in order.children(key, value))
        return opening + f"\n{' ' * inner}".join(children)

    def opening(self, key: Key) -> str:
        """What stands before a value."""
        return self.dash if isinstance(key, int) else _spelled_key(key)


@lru_cache(maxsize=4096)
def _spelled_key(key: str) -> str:
    return goyaml.dump({key: 0}).removesuffix("0\n")


@lru_cache(maxsize=4096, typed=True)
def _scalar_entry(style: YamlStyle, key: Key, value: Any, column: int) -> str:
    opening = style.opening(key)
    if isinstance(value, str) and _needs_escapes(value, style):
        return opening + json_scalar(value)
    if isinstance(key, int):
        entry = goyaml.dump([value], column, style.width)[column + len("- ") :]
    else:
        whole = goyaml.dump({key: value}, column, style.width, style.indent)
        entry = whole[column + len(opening) :]
    scalar = entry.removesuffix("\n")
    if scalar.startswith("'") and style.quote == '"' and not re.search(r'["\\]', scalar):
        scalar = '"' + scalar[1:-1].replace("''", "'") + '"'
    return opening + scalar


def _needs_escapes(text: str, style: YamlStyle) -> bool:
    # Some readers end lines at these two as well, and others do not.
    has_separator = "\u2028" in text or "\u2029" in text
    return has_separator or ("\n" in text and not style.literal_blocks)


class _Sample(NamedTuple):
    """A scalar entry as a file has it."""

    key: str
    text: str
    column: int

    def is_written_by(self, style: YamlStyle) -> bool:
        try:
            value = dig(load(" " * self.column + self.text + "\n", ""), self.key)
        except ReadError:
            return False
        return style.entry(self.key, value, self.column, KeyOrder(None)) == self.text


def learn_style(document: str, file: str) -> YamlStyle:
    """The habits of a document. Where it shows no long line, the rest of its file may."""
    entries = list(_entries(document))
    style = _indentation(entries)
    if style.list_indent:  # the tools that indent lists mostly leave long lines whole
        style = style._replace(width=None)
    long = _samples(entries, _is_long) or _samples(list(_entries(file)), _is_long)
    habits: list[tuple[str, tuple[Any, ...], list[_Sample]]] = [
        ("width", _WIDTHS, long),
        ("quote", ("'", '"'), _samples(entries, _is_quoted)),
        ("literal_blocks", (True, False), _samples(entries, _has_line_breaks)),
    ]
    for habit, choices, samples in habits:
        style = _best(style, habit, choices, samples)
    return style


def _best(
    style: YamlStyle, habit: str, choices: tuple[Any, ...], samples: list[_Sample]
) -> YamlStyle:
    """The choice that writes most samples as the file has them. Ties keep the style as it is."""

    def score(candidate: YamlStyle) -> int:
        return sum(sample.is_written_by(candidate) for sample in samples)

    if score(style) == len(samples):
        return style
    return max([style, *(style._replace(**{habit: choice}) for choice in choices)], key=score)


def _entries(text: str) -> Iterator[re.Match[str]]:
    """A chart's CRD may have a hand-written head, so its schema is what counts."""
    start = text.rfind("\n", 0, max(0, text.find("versions:"))) + 1
    return _ENTRY.finditer(text, start, start + _WINDOW)


def _indentation(entries: list[re.Match[str]]) -> YamlStyle:
    indents: Counter[int] = Counter()
    lists: Counter[tuple[int, str]] = Counter()
    for entry in entries:
        step = len(entry["inner"] or "") - len(entry["margin"])
        if entry["dash"] and step >= 0:
            lists[step, entry["dash"]] += 1
        elif step in _INDENTS:
            indents[step] += 1
    indent = max(indents, key=indents.__getitem__, default=2)
    return YamlStyle(indent, *max(lists, key=lists.__getitem__, default=(0, "- ")))


def _samples(
    entries: list[re.Match[str]], is_telling: Callable[[re.Match[str]], bool]
) -> list[_Sample]:
    """Spread over the text, so that one passage written by hand does not decide."""
    telling = [entry for entry in entries if entry["scalar"] and is_telling(entry)]
    return [
        _Sample(entry["key"], entry[0].strip(" "), len(entry["margin"]))
        for entry in telling[:: len(telling) // _SAMPLES + 1]
    ]


def _is_long(entry: re.Match[str]) -> bool:
    may_fold = not entry["scalar"].startswith(("|", ">"))
    return may_fold and " " in entry[0][goyaml.WIDTH - 4 :]


def _is_quoted(entry: re.Match[str]) -> bool:
    return entry["scalar"].startswith(("'", '"')) and ": " in entry["scalar"]


def _has_line_breaks(entry: re.Match[str]) -> bool:
    return entry["scalar"].startswith("|") or bool(re.match(r'".*\\n', entry["scalar"]))
