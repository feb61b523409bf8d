"""The readers' shortcuts give what the long way does, whatever is done to a file."""

import random
from pathlib import Path

import pytest
from helpers.example import GREENHOUSES, TYPES

from crddoc.errors import ReadError
from crddoc.readers.go.declarations import read_types
from crddoc.readers.yaml import load_manifests
from crddoc.readers.yaml.repeats import load_sharing_repeats

OPERATOR = Path(__file__).parents[2] / "testdata" / "operator"
ODD_YAML = ["properties:", "# note", "a: &x 1", "b: *x", "c: |", 'd: "open', "- e", "", "f: {"]
ODD_GO = [
    *("/*", "*/", "`", "", "// note", "A, B int // both", "A int; B int", "A,", "}", "*p.Q"),
    *("S struct {", "S struct{ A int }", "/* c */ A int", 'A int "json:\\"a\\""', "A int /* c */"),
]


def with_odd_lines(text, odd_lines, rng):
    """The text with a few lines added, each indented like a neighbour, and perhaps one lost."""
    lines = text.split("\n")
    for _ in range(rng.randint(1, 3)):
        index = rng.randrange(len(lines))
        indentation = lines[index].removesuffix(lines[index].lstrip())
        lines[index : index + rng.randint(0, 1)] = [indentation + rng.choice(odd_lines)]
    return "\n".join(lines)


def test_a_repeated_block_is_read_once():
    block = "  properties:\n    name:\n      type: string\n  type: object\n"
    data = load_sharing_repeats(f"a:\n{block}b:\n{block}")
    later = load_sharing_repeats(f"c:\n{block}")
    assert data["a"] == {"properties": {"name": {"type": "string"}}, "type": "object"}
    assert data["a"]["properties"] is data["b"]["properties"] is later["c"]["properties"]


def test_properties_within_a_description_are_text():
    text = "a: |\n  properties:\n    name: x\n  and so on\nb: 1\n"
    assert [load_sharing_repeats(text), load_sharing_repeats(text)] == [None, None]


@pytest.mark.parametrize("seed", range(3))
def test_sharing_repeats_changes_no_data(seed):
    rng, original, answers = random.Random(seed), (OPERATOR / GREENHOUSES).read_text(), 0
    for _ in range(100):
        text = with_odd_lines(original, ODD_YAML, rng)
        if (data := load_sharing_repeats(text)) is not None:
            assert data == load_manifests(text, "a.yaml")[0]
            answers += 1
    assert answers > 10


def fields_in(source):
    try:
        types = read_types(source.encode(), "a.go").types.values()
    except ReadError as error:
        return error.line
    fields = [field for decl in types for field in decl.type.fields]
    found = [(field.name, field.type.name, field.tag, field.line, field.doc) for field in fields]
    return repr(found).replace("  struct", " struct")


@pytest.mark.parametrize("seed", range(3))
def test_a_struct_read_line_by_line_has_the_same_fields(seed):
    rng, original = random.Random(seed), (OPERATOR / TYPES).read_text()
    for _ in range(100):
        source = with_odd_lines(original, ODD_GO, rng)
        assert fields_in(source) == fields_in(source.replace(" struct {\n", "  struct {\n"))


def test_code_in_a_comment_stays_in_the_description():
    source = b"package p\n\n/*\nfunc f() {\n\tg()\n}\n*/\ntype T int\n"
    lines = read_types(source, "a.go").types["T"].doc.lines
    assert [text for text, _ in lines] == ["func f() {", "\tg()", "}"]
