"""Schemas in files that are no CRD manifests: swagger.json, Jsonnet, parts of a CRD and Go strings.

What surrounds the schema may be any language, so its keys are found by their indentation.
"""

import json
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from posixpath import basename
from typing import NamedTuple

from crddoc import limits
from crddoc.controllergen import goyaml
from crddoc.errors import ReadError
from crddoc.readers.yaml import dump_json, load
from crddoc.regexes import lazy_regex
from crddoc.rules.generated_docs import spellings
from crddoc.rules.generated_docs.shapes.shape import (
    API_VERSION,
    ITEMS,
    OWN_TEXT,
    STRING,
    Entry,
    Section,
    Shape,
    with_ends,
)

# A key that opens a mapping, or a description with the lines that continue it.
_KEY = lazy_regex(
    r"""\n([ \t]++)["']?([\w$./-]++)["']?:"""
    r"(?: \{\},?| \{|(?<=description:) (.*+(?:\n++\1 .*+)*+)|(?<=description\":) (.*+))?(?!.)"
)
_DEFINITIONS = lazy_regex(r'\n[ \t]++"(?:definitions|schemas)": \{')
_SCHEMA_ROOT = lazy_regex(r"openAPIV3Schema:(?<=[ \t].{16})")
_VERSION = lazy_regex(rf"name:(?<!\wname:) '?({API_VERSION})'?,?\n")
_KIND = lazy_regex(r"kind:(?<=\skind:) '?(\w++)'?,?\n\s*+listKind:")
_ENUM_VALUES = lazy_regex(r"\s*+Possible enum values:\n.*", re.DOTALL)
_BACKTICK_IN_GO = lazy_regex(r'` ?\+ ?"`" ?\+ ?`')  # a raw string cannot hold one
_HEAD_OF_GO = 5000  # characters, in which a Go file names its package
_GZIP_FORMAT = 31  # as zlib numbers it
_GZIP_START = r'"\x1f\x8b\b'
_GZIP_LITERAL = lazy_regex(f"(?={re.escape(_GZIP_START)}){STRING}")
_WIDE_ESCAPE = lazy_regex(r"(\\\\)|\\u[0-9a-f]{4}|\\U00[0-9a-f]{6}")

Decode = Callable[[str], object]


class _Mapping(NamedTuple):
    """A mapping of the text, reduced to its description and the mappings in it."""

    start: int
    children: dict[str, "_Mapping"]
    description: list[re.Match[str]]  # none or one

    def below(self, key: str) -> dict[str, "_Mapping"]:
        return self.children[key].children if key in self.children else {}


def _outline(source: str, start: int) -> _Mapping:
    """The mappings below the key whose line follows an offset."""
    root = _Mapping(start, {}, [])
    open_mappings: list[tuple[int, _Mapping]] = []
    for key in _KEY.finditer(source, start):
        indent = len(key[1])
        if not open_mappings:
            open_mappings.append((indent, root))
            continue
        if indent <= open_mappings[0][0]:
            break
        while open_mappings[-1][0] >= indent:
            open_mappings.pop()
        holder = open_mappings[-1][1]
        if key.lastindex == 2:
            holder.children[key[2]] = child = _Mapping(key.end(), {}, [])
            open_mappings.append((indent, child))
        else:
            holder.description.append(key)
    return root


def _entry(name: str, schema: _Mapping, decode: Decode) -> Entry:
    if not schema.description:
        return Entry(name, "", schema.start, schema.start)
    key = schema.description[0]
    value = key.lastindex or 0
    start, written = key.start(value), key[value]
    if decode is not _from_yaml and written.endswith(('",', "',")):
        written = written.removesuffix(",")
    try:
        text = decode(written.replace("\n" + key[1], "\n"))  # as if the key were not indented
    except (ReadError, ValueError, SyntaxError):
        text = None
    return Entry(name, text if isinstance(text, str) else None, start, start + len(written))


def _entries(schema: _Mapping, has_own_text: bool, decode: Decode) -> Iterator[Entry]:
    if has_own_text:
        yield _entry(OWN_TEXT, schema, decode)
    for name, child in schema.below("properties").items():
        yield _entry(name, child, decode)


# swagger.json


def _swagger_sections(source: str, path: str) -> Iterator[Section]:
    for definitions in _DEFINITIONS.finditer(source):
        for name, schema in _outline(source, definitions.start()).children.items():
            hint, _, type_name = name.rpartition(".")
            if hint and "properties" in schema.children:
                yield Section(hint, type_name, schema.start, partial(_swagger_entries, schema))


def _swagger_entries(schema: _Mapping) -> Iterator[Entry]:
    for entry in _entries(schema, True, json.loads):
        yield entry._replace(text=entry.text and _ENUM_VALUES.sub("", entry.text))


def _json_replacement(source: str, entry: Entry, text: str) -> str | None:
    if not (text and entry.text):
        return None
    enum_values = json.loads(source[entry.start : entry.end]).removeprefix(entry.text)
    return dump_json(text + enum_values, escapes_html=_escapes_html(source))


@lru_cache(maxsize=1)
def _escapes_html(source: str) -> bool:
    """Go's encoder does by default, so it is assumed until a file shows otherwise."""
    return not any(character in source for character in "<>&")


SWAGGER = Shape(
    tools=("swagger", "openapi-gen", "gen-sdk"),
    sections=_swagger_sections,
    field_spellings=spellings.AS_IN_OPENAPI,
    replacement=_json_replacement,
    signatures=('"x-kubernetes-', "io.k8s."),
)


# A CRD inside another file


def _crd_sections(source: str, path: str, decode: Decode) -> Iterator[Section]:
    kind = re.split(r"[^A-Za-z]", basename(path))[0]  # a patch for a CRD names no kind
    position = 0
    for root, end in with_ends(_SCHEMA_ROOT.finditer(source), len(source)):
        start = source.rfind("\n", 0, root.start())
        if source[start : root.start()].strip():
            continue  # a description mentions the key
        kind = (_KIND.findall(source, position, start) or [kind])[-1]
        versions = _VERSION.findall(source, position, root.end())
        position = root.end()
        if versions:
            parts = partial(_schema_sections, source, decode)
            yield Section(versions[-1], kind, start, end=end, parts=parts)


def _schema_sections(source: str, decode: Decode, whole: Section) -> Iterator[Section]:
    for path, schema in _schemas(_outline(source, whole.start), ()):
        has_own_text = path[-1:] in ((), (ITEMS,))
        entries = partial(_entries, schema, has_own_text, decode)
        yield Section(whole.package_hint, whole.type_name, schema.start, entries, path)


def _schemas(schema: _Mapping, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], _Mapping]]:
    properties = schema.below("properties")
    if properties or path[-1:] == (ITEMS,):
        yield path, schema
    for name, child in properties.items():
        if child.children:
            yield from _schemas(child, (*path, name))
    for keyword in schema.children.keys() & {"items", "additionalProperties"}:
        yield from _schemas(schema.children[keyword], (*path, ITEMS))


@lru_cache(maxsize=1024)
def _from_jsonnet(literal: str) -> object:
    if literal.startswith("'"):
        inner = literal[1:-1].replace("\\'", "'")
        literal = '"' + re.sub(r'\\.|"', lambda found: found[0].rjust(2, "\\"), inner) + '"'
    return json.loads(literal)


def _jsonnet_replacement(source: str, entry: Entry, text: str) -> str | None:
    """jsonnetfmt prefers single quotes, unless the text has one."""
    if not (text and entry.text):
        return None
    literal = dump_json(text, escapes_html=False)
    return literal if "'" in text else "'" + literal[1:-1].replace('\\"', '"') + "'"


@lru_cache(maxsize=1024)
def _from_yaml(written: str) -> object:
    return load(f"text: {_BACKTICK_IN_GO.sub('`', written)}\n", "")["text"]


def yaml_replacement(source: str, entry: Entry, text: str, width: int | None = None) -> str | None:
    """A scalar as Go's YAML library writes it, if that is how the old one was written."""
    column = entry.start - source.rfind("\n", 0, entry.start) - len("\ndescription: ")

    def written(value: str) -> str:
        line = goyaml.dump({"description": value}, column, width)
        return line.partition("description: ")[2].removesuffix("\n")

    if not (text and entry.text) or written(entry.text) != source[entry.start : entry.end]:
        return None
    return written(text)


def _embedded_yaml_replacement(source: str, entry: Entry, text: str) -> str | None:
    ends_go_string = "`" in text and "\npackage " in "\n" + source[:_HEAD_OF_GO]
    return None if ends_go_string else yaml_replacement(source, entry, text)


def _compressed_sections(source: str, path: str) -> Iterator[Section]:
    """Every entry stands at the literal that holds its CRD."""
    for literal in _GZIP_LITERAL.finditer(source):
        for whole in _crd_sections(_decompressed(literal[0]), path, _from_yaml):
            parts = partial(_moved_parts, whole)
            yield Section(whole.package_hint, whole.type_name, literal.start(), parts=parts)


def _decompressed(literal: str) -> str:
    import zlib

    try:
        data = _bytes_of(literal)
        return zlib.decompressobj(wbits=_GZIP_FORMAT).decompress(data, limits.FILE_BYTES).decode()
    except (ValueError, zlib.error):
        return ""


def _bytes_of(literal: str) -> bytes:
    """In Go, `\\x` stands for a byte, and any other character for its UTF-8."""
    spelled = _WIDE_ESCAPE.sub(lambda found: found[1] or chr(int(found[0][2:], 16)), literal[1:-1])
    return spelled.encode().decode("unicode_escape").encode("latin-1")


def _moved_parts(whole: Section, literal: Section) -> Iterator[Section]:
    for part in whole.split():
        yield part._replace(start=literal.start, entries=partial(_moved_to, literal.start, part))


def _moved_to(offset: int, section: Section) -> Iterator[Entry]:
    return (entry._replace(start=offset, end=offset) for entry in section.entries())


JSONNET_CRD = Shape(
    tools=("jsonnet", "gojsontoyaml"),
    sections=partial(_crd_sections, decode=_from_jsonnet),
    field_spellings=spellings.AS_IN_CRD,
    replacement=_jsonnet_replacement,
    signatures=("openAPIV3Schema",),
    follows_schema=True,
)
EMBEDDED_CRD = JSONNET_CRD._replace(
    tools=("helm unittest",),
    sections=partial(_crd_sections, decode=_from_yaml),
    replacement=_embedded_yaml_replacement,
)
COMPRESSED_CRD = JSONNET_CRD._replace(
    tools=("go-bindata",),
    sections=_compressed_sections,
    replacement=lambda source, entry, text: None,  # only Go's own compressor gives its bytes
    signatures=(_GZIP_START,),
)
