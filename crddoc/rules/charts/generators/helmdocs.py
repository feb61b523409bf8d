"""helm-docs' `# -- text`, and the rows that it writes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from crddoc.readers.helm.values import Values, core_value
from crddoc.rules.charts.generators.head_comments import Comment, entries, head_comments
from crddoc.rules.charts.generators.output import Parameter, compact_json

COLUMNS = ("key", "type", "default", "description")

# The minor releases of v1 that changed how comments are read.
_ANY_LINE_STARTS = 6
_ANY_COMMENT_CONTINUES = 10  # and `(type)` applies to every value, not only to null
_RAW_AND_IGNORE = 11
_SECTIONS = 12
RELEASES = (_SECTIONS, _RAW_AND_IGNORE, _ANY_COMMENT_CONTINUES, _ANY_LINE_STARTS, 0)

_START = "# --"
_DASHES = re.compile(r"\s--")
_TAG = re.compile(r"#(?: @(default|section) -- |\s++@(notationType)\s++--\s++)(.*)")
_TAGS_SINCE = {"default": 0, "section": _SECTIONS, "notationType": _ANY_COMMENT_CONTINUES}
_RAW = re.compile(r"#\s++@raw")
_TYPE = re.compile(r"\(([^)]++)\)\s*+")
_TYPES = {bool: "bool", float: "float", int: "int", list: "list", dict: "object"}


class Doc(NamedTuple):
    line: int = 0
    key: str = ""  # for the older form, `# a.b -- text`
    description: str = ""
    type: str = ""
    default: str = ""
    section: str = ""
    notation: str = ""


def parse_comment(lines: Comment, release: int) -> Doc:
    starts = [index for index, (_, text) in enumerate(lines) if text.startswith(_START)]
    lines = lines[starts[-1] if starts and release >= _ANY_LINE_STARTS else 0 :]
    first = next((index for index, (_, text) in enumerate(lines) if _DASHES.search(text)), None)
    if first is None or (first and release < _ANY_LINE_STARTS):
        return Doc()
    line, text = lines[first]
    key, description = _key_and_text(text)
    kind = _TYPE.match(description) if release >= _ANY_COMMENT_CONTINUES else None
    pieces = [description[kind.end() :] if kind else description]
    tags, is_raw = {}, False
    for _, text in lines[first + 1 :]:
        text = text.lstrip()
        if not is_raw and _RAW.match(text) and release >= _RAW_AND_IGNORE:
            is_raw = True
        elif (tag := _TAG.match(text)) and release >= _TAGS_SINCE[tag[1] or tag[2]]:
            tags[tag[1] or tag[2]] = tag[3]
        elif text.startswith("# ") or release >= _ANY_COMMENT_CONTINUES:
            pieces += ["\n" if is_raw else " ", text[2:] if text[1:2].isspace() else text[1:]]
    found = (tags.get(name, "") for name in _TAGS_SINCE)
    return Doc(line, key, "".join(pieces), kind[1] if kind else "", *found)


def _key_and_text(line: str) -> tuple[str, str]:
    """The line is cut at its last ` --`, so `# -- Sets --flag` describes the key `-- Sets`."""
    *_, dashes = _DASHES.finditer(line)
    return line[: dashes.start()].lstrip()[1:].lstrip(), line[dashes.end() :].lstrip()


def _keyed_docs(values: Values, release: int) -> dict[str, Doc]:
    docs = {}
    run: Comment = []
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
            if key is value:
                path = f"{name}[{index}]"
            else:
                step = f'"{key.value}"' if "." in key.value or " " in key.value else key.value
                path = f"{name}.{step}" if name else step
            doc = self._doc(key)
            is_described = path in self._keyed or bool(doc.description)
            if path in self._keyed:
                doc = doc._replace(**{k: v for k, v in self._keyed[path]._asdict().items() if v})
            if is_described or (all_leaves and not self._entries(value)):
                yield _row(path, doc.line or key.start_mark.line + 1, doc, self._data(value))
            yield from self.below(value, path, all_leaves and not is_described)

    def _entries(self, node: yaml.Node) -> list[tuple[yaml.Node, yaml.Node]]:
        return [entry for entry in entries(node) if id(entry[0]) not in self._ignored]

    def _doc(self, key: yaml.Node) -> Doc:
        comment = self._comments.get(id(key), [])
        if not any(_START in text for _, text in comment):
            return Doc()
        doc = parse_comment(comment, self._release)
        return Doc(doc.line) if doc.key else doc

    def _data(self, node: yaml.Node) -> object:
        if isinstance(node, yaml.MappingNode):
            return {key.value: self._data(value) for key, value in self._entries(node)}
        if isinstance(node, yaml.SequenceNode):
            return [self._data(item) for item, _ in self._entries(node)]
        return core_value(node)


def _row(name: str, line: int, doc: Doc, value: object) -> Parameter:
    if value is None and not doc.type and (given := _TYPE.match(doc.description)):
        doc = doc._replace(type=given[1], description=doc.description[given.end() :])
    kind = doc.type or (doc.notation if value is not None else "") or _TYPES.get(type(value))
    if doc.default:
        default = [doc.default, "null"]  # which an HTML table makes of text that is not JSON
    elif value is None:
        default = ["nil", "null"]
    else:
        default = [] if doc.notation else [compact_json(value)]
    return Parameter(name, line, [doc.description], default, [kind or "string"], False, doc.section)
