"""YAML's block notation, where indentation shows the structure.

Entries are found by their margin, one level at a time, so a small change to a large document
reads little of it. `documents` parses the result, and so catches any layout that misleads this.
"""

import re
from collections.abc import Sequence
from typing import Any

import yaml

from crddoc.fix.flow import Flow
from crddoc.fix.notation import Addition, Entry, Key, Notation, UnsafeChangeError
from crddoc.fix.order import KeyOrder
from crddoc.fix.splice import Splice
from crddoc.fix.style import YamlStyle
from crddoc.readers.helm.actions import ACTION, prints, role_of
from crddoc.readers.yaml import Positions, load
from crddoc.readers.yaml.loader import manifest_key
from crddoc.regexes import lazy_regex

# White space, comments, anchors, tags and the document's own markers.
_BEFORE_CONTENT = lazy_regex(r"(?:\s++|#.*+|[&!]\S*+|(?<![^\n])(?:---(?!\S)|%.*+))*+")
_KEY = lazy_regex(r"""("(?:[^"\\\n]|\\.)*+"|'(?:[^'\n]|'')*+'|[^\s"'*|>#].*?) *:(?!\S)""")
_DASH = lazy_regex(r"-(?!\S)")
_KEEPS_BLANK_LINES = lazy_regex(r"(?m)[:-] [|>]\d?\+\d?$")
_BLANK_LINES = lazy_regex(r"(?:\n(?=\n))*+")
_NO_CONTENT = lazy_regex(r"(?:\n *+(?:#.*+)?(?![^\n]))*+")
_WHAT_FOLLOWS = lazy_regex(r"(?P<rest>.*+)(?P<breaks>\n*+)(?P<margin> *+)")
_REST_OF_LINE = lazy_regex(r".*+")
_DEPTH = {"open": 1, "end": -1}


class Block:
    """The `Notation` of a whole document."""

    def __init__(self, text: str, masked: str, style: YamlStyle, order: KeyOrder) -> None:
        """`masked` is the text with Helm's actions blanked out."""
        self._text = text
        self._masked = masked
        self._style = style
        self._order = order

    @property
    def root(self) -> Entry:
        """An entry that stands for the whole document."""
        return Entry("", 0, 0, len(self._text))

    # Finding entries

    def inside(self, holder: Entry) -> tuple[Notation, list[Entry]]:
        first = _end_of(_BEFORE_CONTENT, self._masked, holder.value)
        if self._masked.startswith(("{", "["), first):
            flow = Flow(self._text, self._masked, first, holder.end, self._order)
            return flow.inside(flow.root)
        is_list = _DASH.match(self._masked, first) is not None
        if first >= holder.end or not (is_list or _KEY.match(self._masked, first)):
            return self, []
        opener = _DASH if is_list else _KEY
        starts = self._starts(first, holder.end, is_list)
        entries: list[Entry] = []
        for start, limit in zip(starts, [*starts[1:], holder.end], strict=True):
            if opening := opener.match(self._masked, start):
                key = len(entries) if is_list else _key_of(opening[1])
                entries.append(Entry(key, start, opening.end(), self._end(start, limit)))
        return self, entries

    def _starts(self, first: int, end: int, is_list: bool) -> list[int]:
        """Where lines start at the same margin as the first entry."""
        # A mapping's lists may have their dashes at the margin of its keys.
        opener = r"(?=-(?!\S))" if is_list else r"(?=[^\s#])(?!-(?!\S))"
        lines = re.compile(rf"\n{' ' * self._column(first)}{opener}")
        return [first, *(line.end() for line in lines.finditer(self._masked, first, end))]

    def _end(self, start: int, limit: int) -> int:
        """The end of an entry's last line. Comments at its own margin are about what follows."""
        column, end = self._column(start), limit
        while (line_start := self._masked.rfind("\n", start, end) + 1) > start:
            line = self._masked[line_start:end]
            if line.strip(" ") and not line[: column + 1].lstrip(" ").startswith("#"):
                break
            end = line_start - 1
        if self._text.startswith("\n\n", end) and _KEEPS_BLANK_LINES.search(self._text, start, end):
            return _end_of(_BLANK_LINES, self._text, end)
        return end

    def _column(self, position: int) -> int:
        return position - self._masked.rfind("\n", 0, position) - 1

    def _shares_line(self, entry: Entry) -> bool:
        """Whether a dash stands before an entry."""
        return bool(self._masked[entry.start - self._column(entry.start) : entry.start].strip())

    # Changing them

    def replace(self, entry: Entry, value: Any) -> Splice:
        self._refuse_if_continued(entry)
        end = self._value_end(entry)
        return Splice(entry.start, end, self._spell(entry.key, value, entry, end))

    def remove(self, entries: list[Entry], index: int, first_kept: int) -> Splice:
        entry = entries[index]
        self._refuse_if_continued(entry)
        if index < first_kept and self._is_tied_to_its_line(entries[0]):
            return Splice(entry.start, entries[index + 1].start, "")
        end = self._value_end(entry)
        if self._text[end : entry.end].partition("\n")[0].strip():  # a comment, which stays
            return Splice(entry.start, end, "")
        return Splice(entry.start - self._column(entry.start) - 1, end, "")

    def insert(
        self, holder: Entry, entries: list[Entry], index: int, first_kept: int, new: Addition
    ) -> Splice:
        model = entries[first_kept]
        line_break = "\n" + " " * self._column(model.start)
        if index <= first_kept and self._is_tied_to_its_line(entries[0]):
            text = self._spell(new.key, new.value, model, model.start - len(line_break))
            return Splice(model.start, model.start, text + line_break)
        if index:
            position = self._past_actions(holder, entries[index - 1].end, index < len(entries))
        else:
            position = self._masked.index("\n", holder.value)
        text = self._spell(new.key, new.value, model, position)
        return Splice(position, position, line_break + text)

    def _is_tied_to_its_line(self, first: Entry) -> bool:
        """Whether no line of the holder stands above a first entry, for others to follow."""
        return self._shares_line(first) or first.start == _end_of(_BEFORE_CONTENT, self._masked, 0)

    def _value_end(self, entry: Entry) -> int:
        """Where an entry ends, without a comment that follows a scalar."""
        text = self._masked[entry.start : entry.end]
        if "#" not in text:
            return entry.end
        column = self._column(entry.start)
        try:
            value = next(Positions(" " * column + text).entries()).value
        except yaml.YAMLError:
            return entry.end  # it holds an alias
        if not isinstance(value, yaml.ScalarNode) or value.style in ("|", ">"):
            return entry.end
        return int(entry.start - column + value.end_mark.index)

    def _spell(self, key: Key, value: Any, model: Entry, end: int) -> str:
        """An entry at the margin of `model`, to stand before the text at `end`."""
        column = self._column(model.start)
        style = self._style
        last = self._last_scalar(key, value)
        if isinstance(last, str) and "\n" in last and self._would_swallow(last, column, end):
            style = style._replace(literal_blocks=False)
        return style.entry(key, value, column, self._order)

    def _last_scalar(self, key: Key, value: Any) -> Any:
        while value and isinstance(value, dict | list):
            key, value = self._order.children(key, value)[-1]
        return value

    def _would_swallow(self, text: str, column: int, end: int) -> bool:
        """Whether a text, as a literal block, would take in the comment or blank line after it."""
        following = _WHAT_FOLLOWS.match(self._masked, end)
        assert following
        if text.endswith("\n") and len(following["breaks"]) != 1:
            return True
        is_deeper = len(following["margin"]) >= column + self._style.indent
        return is_deeper or bool(following["rest"].strip())

    # Helm

    def _actions_after(self, position: int) -> Sequence[re.Match[str]]:
        """The actions between a line's end and the next line that holds YAML."""
        end = _end_of(_NO_CONTENT, self._masked, position)
        if self._text[position:end] == self._masked[position:end]:
            return ()
        return list(ACTION.finditer(self._text, position, end))

    def _past_actions(self, holder: Entry, position: int, has_next: bool) -> int:
        """The place after an entry, past the conditions and the output that belong to it."""
        following = self._actions_after(position)
        earlier = ACTION.finditer(self._text, holder.value, position) if following else ()
        depth = sum(_DEPTH.get(role_of(action[0]), 0) for action in earlier)
        if holder == self.root:
            depth = 0  # what is open at the top holds the whole document
        for action in following:
            role = role_of(action[0])
            if depth <= 0 and not (has_next and role == "print"):
                break
            depth += _DEPTH.get(role, 0)
            position = _end_of(_REST_OF_LINE, self._text, action.end())
        return position

    def _refuse_if_continued(self, entry: Entry) -> None:
        is_collection = "\n" in self._masked[entry.value : entry.end].lstrip(" ")[:1]
        printing = any(prints(action[0]) for action in self._actions_after(entry.end))
        if is_collection and printing:
            raise UnsafeChangeError(f"Helm prints more of `{entry.key}`")


def _end_of(pattern: re.Pattern[str], text: str, position: int) -> int:
    """Where a pattern that may match nothing ends."""
    match = pattern.match(text, position)
    return match.end() if match else position


def _key_of(spelled: str) -> str:
    return str(load(spelled, "")) if spelled.startswith(("'", '"')) else manifest_key(spelled)
