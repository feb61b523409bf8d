"""Generated source files: Go and Protocol Buffers."""

import re
from collections.abc import Iterator
from functools import partial
from posixpath import basename

from crddoc.files.tree import parent
from crddoc.readers.go.syntax import unquote
from crddoc.regexes import lazy_regex
from crddoc.rules.generated_docs import spellings
from crddoc.rules.generated_docs.shapes.shape import (
    OWN_TEXT,
    STRING,
    Entry,
    Section,
    Shape,
    unless_blank,
    with_ends,
)

_COMMENT_MARK = lazy_regex(r"\n[ \t]*+// ?")


def _comment_entry(name: str, match: re.Match[str]) -> Entry:
    """For the whole comment lines in a match's group `text`."""
    return Entry(name, _COMMENT_MARK.sub("\n", "\n" + match["text"])[1:], *match.span("text"))


def _as_comment(indent: str, text: str) -> str:
    return "".join(f"{indent}// {line}".rstrip() + "\n" for line in text.splitlines())


# applyconfiguration-gen repeats each struct, with its comments since Kubernetes 1.35.

_APPLY_STRUCT = lazy_regex(
    r"type for use\n// with apply\.\n(?://\n)?(?P<text>(?://.*\n)*+)"
    r"type (?P<name>\w+)ApplyConfiguration struct \{\n(?P<body>(?:\t.*\n|\n)*+)"
)
_APPLY_FIELD = lazy_regex(
    r'(?P<text>(?:\t//.*\n)*+)\t\*?(?:\w++\.)?(?P<go>\w++).*json:"(?P<json>[^",]*+).*\n'
)


def _apply_sections(source: str, path: str) -> Iterator[Section]:
    for struct in _APPLY_STRUCT.finditer(source):
        entries = partial(_apply_entries, struct)
        yield Section(basename(parent(path)), struct["name"], struct.start("name"), entries)


def _apply_entries(struct: re.Match[str]) -> Iterator[Entry]:
    yield _comment_entry(OWN_TEXT, struct)
    for field in _APPLY_FIELD.finditer(struct.string, *struct.span("body")):
        name = field["json"] or field["go"].removesuffix("ApplyConfiguration")
        yield _comment_entry(name, field)


def _apply_replacement(source: str, entry: Entry, text: str) -> str | None:
    if entry.name == OWN_TEXT:
        return unless_blank(source, entry, _as_comment("", text))
    if source.endswith("{\n", 0, entry.start):
        return _as_comment("\t", text)
    # Between two fields, a comment that comes or goes changes how gofmt aligns them.
    return unless_blank(source, entry, _as_comment("\t", text))


APPLY_CONFIGURATION = Shape(
    tools=("applyconfiguration-gen", "gen_client", "update-codegen", "applyconfiguration"),
    sections=_apply_sections,
    field_spellings=[spellings.formatted_comment, spellings.unindented_lines],
    type_spellings=[spellings.formatted_comments],
    replacement=_apply_replacement,
    is_code=True,
)


# openapi-gen writes a function for each type, and a map from the types to the functions.

_IMPORT = lazy_regex(r'\n\t(\w++) "(.*)"')
_DEFINITION = lazy_regex(r'\n\t\t(?:"(.*)\.\w++"|(\w++)\.\w++\{\}\.\w++\(\)): ++(schema_\w++)')
_SCHEMA_FUNCTION = lazy_regex(r"\nfunc (schema_\w*_([A-Za-z0-9]++))\(")
# A field's name, or a description of the type or of a field.
_SCHEMA_PART = lazy_regex(
    rf'\n\t{{4}}(?:\t"(?P<field>.*)": \{{|(?:\t{{3}})?Description: ++(?P<text>{STRING}))'
)
_ENUM_VALUES = lazy_regex(r'(?:\\n)*+Possible enum values:\\n.*(?=")')


def _openapi_sections(source: str, path: str) -> Iterator[Section]:
    functions = list(_SCHEMA_FUNCTION.finditer(source))
    head = source[: functions[0].start()] if functions else ""
    imports = dict(_IMPORT.findall(head))
    packages = {
        function: package or imports.get(qualifier, qualifier)
        for package, qualifier, function in _DEFINITION.findall(head)
    }
    for function, end in with_ends(functions, len(source)):
        if package := packages.get(function[1]):
            entries = partial(_openapi_entries, source, function.end(), end)
            yield Section(package, function[2], function.start(1), entries, end=end)


def _openapi_entries(source: str, start: int, end: int) -> list[Entry]:
    if "OpenAPISchemaType()" in source[start:end]:
        return []  # the type has its own JSON form
    entries = [Entry(OWN_TEXT, "", start, start)]
    for part in _SCHEMA_PART.finditer(source, start, end):
        if part["field"]:
            entries.append(Entry(part["field"], "", part.end(), part.end()))
        else:
            entries[-1] = _string_entry(entries[-1].name, part)
    return entries


def _string_entry(name: str, match: re.Match[str]) -> Entry:
    """For the Go string in a match's group `text`, without the list of an enum's values."""
    start, end = match.start("text") + 1, match.end("text") - 1
    if "Possible enum" in match["text"] and (values := _ENUM_VALUES.search(match["text"])):
        end = match.start("text") + values.start()
    try:
        return Entry(name, unquote(f'"{match.string[start:end]}"'), start, end)
    except ValueError:
        return Entry(name, None, start, end)


def _string_replacement(source: str, entry: Entry, text: str) -> str | None:
    return unless_blank(source, entry, spellings.go_escaped(text))


OPENAPI_GO = Shape(
    tools=("openapi-gen", "gen_openapi"),
    sections=_openapi_sections,
    field_spellings=spellings.AS_IN_OPENAPI,
    replacement=_string_replacement,
    is_code=True,
)


# A swagger doc map lists the fields that have a comment. It lies beside its types.

_DOC_MAP = lazy_regex(r"\nvar map_(\w++) = map\[string\]string\{((?:\n\t.*)*+)")
_DOC_MAP_ENTRY = lazy_regex(rf'\n\t"(?P<name>[^"]*+)": ++(?P<text>{STRING})')


def _doc_map_sections(source: str, path: str) -> Iterator[Section]:
    for found in _DOC_MAP.finditer(source):
        yield Section(parent(path), found[1], found.start(1), partial(_doc_map_entries, found))


def _doc_map_entries(found: re.Match[str]) -> Iterator[Entry]:
    for entry in _DOC_MAP_ENTRY.finditer(found.string, *found.span(2)):
        yield _string_entry(entry["name"], entry)


SWAGGER_DOC = Shape(
    tools=("genswaggertypedocs", "swagger"),
    sections=_doc_map_sections,
    field_spellings=[spellings.swagger_doc],
    replacement=_string_replacement,
    is_code=True,
    lists_every_field=False,
)


# go-to-protobuf writes its file beside the types too, and keeps their markers.

_MESSAGE = lazy_regex(
    r"\n\n(?P<text>(?://.*\n)*+)message (?P<name>\w++) \{\n(?P<body>(?:  .*\n|\n)*+)(?=\})"
)
_MESSAGE_FIELD = lazy_regex(r"(?P<text>(?:  //.*\n)*+)  .* (?P<name>\w++) ++= \d++.*\n")


def _message_sections(source: str, path: str) -> Iterator[Section]:
    for message in _MESSAGE.finditer(source):
        entries = partial(_message_entries, message)
        yield Section(parent(path), message["name"], message.start("name"), entries)


def _message_entries(message: re.Match[str]) -> Iterator[Entry]:
    if "+protobuf.nullable" in message["text"]:
        return  # a wrapper that the generator makes up
    yield _comment_entry(OWN_TEXT, message)
    for field in _MESSAGE_FIELD.finditer(message.string, *message.span("body")):
        yield _comment_entry(field["name"], field)


def _message_replacement(source: str, entry: Entry, text: str) -> str:
    return _as_comment("" if entry.name == OWN_TEXT else "  ", text)


PROTOBUF = Shape(
    tools=("go-to-protobuf", "protobuf"),
    sections=_message_sections,
    field_spellings=[spellings.lines_with_markers],
    replacement=_message_replacement,
    is_code=True,
)
