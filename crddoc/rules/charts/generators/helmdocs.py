"""helm-docs' `# -- text`, and the rows that it writes."""

from collections.abc import Iterator
from typing import NamedTuple

import yaml

from crddoc.readers.helm.values import Values, core_value
from crddoc.regexes import lazy_regex
from crddoc.rules.charts.generators.head_comments import CommentLines, entries, head_comments
from crddoc.rules.charts.generators.output import Parameter, compact_json

COLUMNS = ("key", "type", "default", "description")

# The minor releases of v1 that changed how comments are read.
_ANY_LINE_STARTS = 6
_ANY_COMMENT_CONTINUES = 10  # and `(type)` applies to every value, not only to null
_RAW_AND_IGNORE = 11
_SECTIONS = 12
RELEASES = (_SECTIONS, _RAW_AND_IGNORE, _ANY_COMMENT_CONTINUES, _ANY_LINE_STARTS, 0)

_START = "# --"
_DASHES = lazy_regex(r"\s--")
_TAG = lazy_regex(r"#(?: @(default|section) -- |\s++@(notationType)\s++--\s++)(.*)")
_TAGS_SINCE = {"default": 0, "section": _SECTIONS, "notationType": _ANY_COMMENT_CONTINUES}
_MARK = lazy_regex(r"^#\s?")
_RAW = lazy_regex(r"#\s++@raw")
_TYPE = lazy_regex(r"\(([^)]++)\)\s*+")
_TYPES = {bool: "bool", float: "float", int: "int", list: "list", dict: "object"}


class ValueDoc(NamedTuple):
    line: int = 0
    key: str = ""  # for the older form, `# a.b -- text`
    description: str = ""
    type: str = ""
    default: str = ""
    section: str = ""
    notation: str = ""


def parse_comment(comment: CommentLines, release: int) -> ValueDoc:
    lines = _from_dashes(comment, release)
    if not lines:
        return ValueDoc()
    line, text = lines[0]
    key, description = _key_and_text(text)
    kind = ""
    if release >= _ANY_COMMENT_CONTINUES:
        kind, description = _type_and_text(description)
    more, tags = _continuation([text.lstrip() for _, text in lines[1:]], release)
    return ValueDoc(
        line, key, description + more, kind, *(tags.get(tag, "") for tag in _TAGS_SINCE)
    )


def _from_dashes(comment: CommentLines, release: int) -> CommentLines:
    """The part of a comment that helm-docs reads, which starts on a line with ` --`."""
    dashed = [index for index, (_, text) in enumerate(comment) if _DASHES.search(text)]
    if release < _ANY_LINE_STARTS:
        return comment if 0 in dashed else []
    starts = [index for index in dashed if comment[index][1].startswith(_START)]
    first = starts[-1:] or dashed[:1]
    return comment[first[0] :] if first else []


def _continuation(lines: list[str], release: int) -> tuple[str, dict[str, str]]:
    """What the further lines of a comment add to its description, and their tags."""
    pieces, tags = [], {}
    separator = " "
    for text in lines:
        if separator == " " and _RAW.match(text) and release >= _RAW_AND_IGNORE:
            separator = "\n"
        elif tag := _tag(text, release):
            tags.update(tag)
        elif text.startswith("# ") or release >= _ANY_COMMENT_CONTINUES:
            pieces += [separator, _MARK.sub("", text)]
    return "".join(pieces), tags


def _tag(line: str, release: int) -> dict[str, str]:
    if not (match := _TAG.match(line)):
        return {}
    name = match[1] or match[2]
    return {name: match[3]} if release >= _TAGS_SINCE[name] else {}


def _type_and_text(description: str) -> tuple[str, str]:
    """A description may start with the value's type, as in `(int) The port`."""
    match = _TYPE.match(description)
    return (match[1], description[match.end() :]) if match else ("", description)


def _key_and_text(line: str) -> tuple[str, str]:
    """The line is cut at its last ` --`, so `# -- Sets --flag` describes the key `-- Sets`."""
    *_, dashes = _DASHES.finditer(line)
    return line[: dashes.start()].lstrip()[1:].lstrip(), line[dashes.end() :].lstrip()


def _keyed_docs(values: Values, release: int) -> dict[str, ValueDoc]:
    docs = {}
    run: CommentLines = []
    for number, text in enumerate([*values.lines, ""], 1):
        if text.lstrip().startswith("#"):
            if run or (_DASHES.search(text) and _key_and_text(text)[0]):
                run.append((number, text))
        elif run:
            doc, run = parse_comment(run, release), []
            docs[doc.key] = doc
    docs.pop("", None)
    return docs


def rows(values: Values, release: int) -> list[Parameter]:
    return list(_Walk(values, release).below(values.positions.root, "", all_leaves=True))


class _Walk:
    def __init__(self, values: Values, release: int) -> None:
        self._release = release
        self._comments = head_comments(values, old_parser=release < _SECTIONS)
        self._keyed = _keyed_docs(values, release)
        self._ignored = {
            node
            for node, comment in self._comments.items()
            if release >= _RAW_AND_IGNORE and any("@ignore" in text for _, text in comment)
        }

    def below(self, node: yaml.Node, name: str, all_leaves: bool) -> Iterator[Parameter]:
        """Below a value that is described, only what is described itself has a row."""
        for index, (key, value) in enumerate(self._entries(node)):
            path = f"{name}[{index}]" if key is value else _key_name(name, key.value)
            doc = self._doc(key)
            is_described = path in self._keyed or bool(doc.description)
            if path in self._keyed:
                doc = _overlaid(doc, self._keyed[path])
            if is_described or (all_leaves and not self._entries(value)):
                yield _row(path, doc.line or key.start_mark.line + 1, doc, self._data(value))
            yield from self.below(value, path, all_leaves and not is_described)

    def _entries(self, node: yaml.Node) -> list[tuple[yaml.Node, yaml.Node]]:
        return [entry for entry in entries(node) if id(entry[0]) not in self._ignored]

    def _doc(self, key: yaml.Node) -> ValueDoc:
        comment = self._comments.get(id(key), [])
        if not any(_START in text for _, text in comment):
            return ValueDoc()
        doc = parse_comment(comment, self._release)
        return ValueDoc(doc.line) if doc.key else doc

    def _data(self, node: yaml.Node) -> object:
        if isinstance(node, yaml.MappingNode):
            return {key.value: self._data(value) for key, value in self._entries(node)}
        if isinstance(node, yaml.SequenceNode):
            return [self._data(item) for item, _ in self._entries(node)]
        return core_value(node)


def _key_name(parent: str, key: str) -> str:
    step = f'"{key}"' if "." in key or " " in key else key
    return f"{parent}.{step}" if parent else step


def _overlaid(doc: ValueDoc, other: ValueDoc) -> ValueDoc:
    return doc._replace(**{name: part for name, part in other._asdict().items() if part})


def _row(name: str, line: int, doc: ValueDoc, value: object) -> Parameter:
    kind, description = doc.type, doc.description
    if value is not None:
        kind = kind or doc.notation or _TYPES.get(type(value), "")
    elif not kind:
        kind, description = _type_and_text(description)
    default = _shown_default(doc, value)
    row = Parameter(name, line, [description], default, [kind or "string"], section=doc.section)
    return row._replace(default_is_prose=bool(doc.default))


def _shown_default(doc: ValueDoc, value: object) -> list[str]:
    if doc.default:
        return [doc.default, "null"]  # which an HTML table makes of text that is not JSON
    if value is None:
        return ["nil", "null"]
    return [] if doc.notation else [compact_json(value)]
