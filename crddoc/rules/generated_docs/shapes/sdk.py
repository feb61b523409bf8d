"""The models of a Python SDK and their pages, which OpenAPI Generator makes from swagger.json."""

import re
from collections.abc import Iterator
from functools import partial

from crddoc.regexes import lazy_regex
from crddoc.rules.generated_docs import spellings
from crddoc.rules.generated_docs.shapes.shape import (
    API_VERSION,
    OWN_TEXT,
    STRING,
    Entry,
    Section,
    Shape,
    unless_blank,
)

# A model is named after its package and its type, as in `JobsV1Job`.
_NAME = rf"(?P<hint>\w*?V{API_VERSION[1:]})(?P<name>\w++)"
_ENUM_VALUES = "  Possible enum values:"

_MODEL = lazy_regex(
    rf'\nclass {_NAME}\(BaseModel\):\n    """\n    (?P<text>.*)\n.*((?:\n    .*)*+)'
)
_FIELD = lazy_regex(r"\n    (?P<name>[a-z]\w*+): .*")
_ARGUMENT = lazy_regex(rf"(?<=[( ])(description|alias)=({STRING})")

# Before release 7, a field has a getter and a setter, each with the text.
_OLD_MODEL = lazy_regex(rf"\nclass {_NAME}\(object\):")
_ACCESSOR = lazy_regex(r'"""[GS]ets the (\w++) of this .*\n\n(?: {8}(?!:)(?P<text>.*)  # noqa)?')

_PAGE = lazy_regex(rf"# {_NAME}\n\n(?:(?P<text>[^#\n].*)\n)?")
_ROW = lazy_regex(r"\n\*\*(\w++)\*\* \| .*? \| (?P<text>.*) \|(?: .*)?(?!.)")


def _section(model: re.Match[str], entries: "partial[Iterator[Entry]]") -> Section:
    hint = re.sub(r"(?=[A-Z])", " ", model["hint"])
    return Section(hint, model["name"], model.start("name"), entries)


def _entry(name: str, source: str, start: int, end: int) -> Entry:
    """The generator drops the text of a field that refers to another model."""
    text = source[start:end].partition(_ENUM_VALUES)[0].rstrip()
    return Entry(name, text or None, start, start + len(text))


def _found_entry(name: str, found: re.Match[str]) -> Entry:
    start, end = found.span("text") if found["text"] else (found.end(), found.end())
    return _entry(name, found.string, start, end)


def _model_sections(source: str, path: str) -> Iterator[Section]:
    for model in _MODEL.finditer(source):
        yield _section(model, partial(_model_entries, model))
    for model in _OLD_MODEL.finditer(source):
        yield _section(model, partial(_old_model_entries, model))


def _model_entries(model: re.Match[str]) -> Iterator[Entry]:
    source = model.string
    has_text = model["text"] != model["hint"] + model["name"]
    yield Entry(OWN_TEXT, model["text"] if has_text else "", *model.span("text"))
    for field in _FIELD.finditer(source, model.end("text"), model.end()):
        arguments = {found[1]: found for found in _ARGUMENT.finditer(source, *field.span())}
        name = arguments["alias"][2][1:-1] if "alias" in arguments else field["name"]
        if description := arguments.get("description"):
            yield _entry(name, source, description.start(2) + 1, description.end(2) - 1)
        else:
            yield Entry(name, None, field.end(), field.end())


def _old_model_entries(model: re.Match[str]) -> Iterator[Entry]:
    for accessor in _ACCESSOR.finditer(model.string, model.end()):
        yield _found_entry(accessor[1], accessor)


def _page_sections(source: str, path: str) -> Iterator[Section]:
    if page := _PAGE.match(source):
        yield _section(page, partial(_page_entries, page))


def _page_entries(page: re.Match[str]) -> Iterator[Entry]:
    yield _found_entry(OWN_TEXT, page)
    for row in _ROW.finditer(page.string):
        yield _found_entry(row[1], row)


PYTHON_MODEL = Shape(
    tools=("openapi-generator", "gen-sdk", "gen-api"),
    sections=_model_sections,
    field_spellings=[spellings.in_python_model],
    replacement=unless_blank,
    is_code=True,
    has_only_own_types=False,
    describes_imported_types=True,
)
PYTHON_PAGE = PYTHON_MODEL._replace(
    sections=_page_sections,
    field_spellings=[spellings.in_python_page],
    type_spellings=[spellings.in_python_model],
)
