"""Random changes of random schemas: the text that results is what the file's own writer gives."""

import copy
import json
import random

import pytest
import yaml

from crddoc.controllergen import goyaml
from crddoc.fix.documents import Respeller
from crddoc.fix.notation import UnsafeChangeError
from crddoc.fix.splice import spliced
from crddoc.readers.crd.model import Document

TEXTS = [
    "Short.",
    "A note: it has a colon.",
    "yes",
    "Two\nlines.",
    "Ends in a break.\n",
    "Ends in blank lines.\n\n",
    "# Not a comment.\n- Not an item.\nkey: not a key",
    "Größer <als> 🌱",
    "word " * 30 + "end",
]
NAMES = ["a", "b", "description", "properties", "type", "x9", "x10", "y", "zeta"]
# Shows each habit of a writer, as any real CRD does.
HABITS = {"description": "a " * 90 + "end", "enum": ["a: b"], "title": "Größer\n<als>."}


def random_schema(rng, depth=2):
    node = {"type": rng.choice(["string", "object"])}
    options = {
        "description": lambda: rng.choice(TEXTS),
        "default": lambda: rng.choice([{}, [], 1, 1.5, True, None, "", {"a": [[1], {}]}]),
        "enum": lambda: rng.sample(TEXTS, rng.randint(1, 3)),
        "x-kubernetes-validations": lambda: [
            {key: rng.choice(TEXTS) for key in rng.sample(["message", "rule"], rng.randint(1, 2))}
            for _ in range(rng.randint(1, 3))
        ],
    }
    if depth:
        options["items"] = lambda: random_schema(rng, depth - 1)
        options["properties"] = lambda: {
            name: random_schema(rng, depth - 1) for name in rng.sample(NAMES, rng.randint(1, 3))
        }
    return node | {key: make() for key, make in options.items() if rng.random() < 0.5}


def mixed(rng, old, new):
    """Some of each of two values, at every depth."""
    if isinstance(old, dict) and isinstance(new, dict):
        keys = [key for key in old | new if (key in old and key in new) or rng.random() < 0.6]
        return {key: mixed(rng, old.get(key, new.get(key)), (old | new)[key]) for key in keys}
    if isinstance(old, list) and isinstance(new, list):
        return [item for item in new[:1] + old + new[1:] if rng.random() < 0.7]
    return rng.choice([old, new])


def crd(schema):
    return {"kind": "X", "spec": {"versions": [{"habits": HABITS, "name": "v1", "schema": schema}]}}


def respelled(text, data, file="crd.yaml"):
    document = Document(file, text.encode(), 1)
    return spliced(text, Respeller(document, text, False).splices(document, data))


def pairs(count):
    rng = random.Random(0)
    for _ in range(count):
        old = random_schema(rng)
        yield crd(old), crd(copy.deepcopy(mixed(rng, old, random_schema(rng))))


WRITERS = {
    "generator": goyaml.file_text,
    "unfolded": lambda data: goyaml.dump(data, width=None),
    "indented later": lambda data: goyaml.dump(data, column=2, width=82),
    "jq": lambda data: json.dumps(data, indent=2, sort_keys=True, ensure_ascii=False) + "\n",
    "tabs": lambda data: json.dumps(data, indent="\t", sort_keys=True),
    "one line": lambda data: json.dumps(data, sort_keys=True),
    "compact": lambda data: json.dumps(data, sort_keys=True, separators=(",", ":")),
    "go": lambda data: (
        json.dumps(data, indent=4, sort_keys=True, ensure_ascii=False)
        .replace("<", "\\u003c")
        .replace(">", "\\u003e")
    ),
}


@pytest.mark.parametrize("writer", WRITERS)
def test_the_result_is_what_the_same_writer_gives(writer):
    write = WRITERS[writer]
    file = "crd.json" if write({"a": 1}).startswith("{") else "crd.yaml"
    for old, new in pairs(60):
        assert respelled(write(old), new, file) == write(new)


class Indenting(yaml.SafeDumper):
    def increase_indent(self, flow=False, indentless=False):
        return super().increase_indent(flow, False)


@pytest.mark.parametrize(
    "style",
    [{"indent": 3}, {"indent": 4}, {"default_flow_style": True}, {"default_flow_style": None}],
    ids=str,
)
@pytest.mark.parametrize("dumper", [yaml.SafeDumper, Indenting])
def test_any_layout_takes_any_change(style, dumper):
    for old, new in pairs(25):
        text = yaml.dump(json.loads(json.dumps(old)), Dumper=dumper, **style)
        assert yaml.safe_load(respelled(text, new)) == new


def test_any_text_can_be_spelled():
    rng = random.Random(0)
    pieces = [*"a #:-'\"\\|>\t\n\x1b\xa0\u2028\u2029\ufeff\ufffe🌱", "word " * 9, "\n\n", "---"]
    for text in ("a:\n  b: old\n  z: 1\n", "a:\n  z: 1\n  b: old", '{"a": {"b": "old", "z": 1}}'):
        for _ in range(400):
            data = {"a": {"b": "".join(rng.choices(pieces, k=rng.randint(1, 9))), "z": 1}}
            assert yaml.safe_load(respelled(text, data)) == data


@pytest.mark.parametrize(
    ("before", "data", "after"),
    [
        # Comments stay, also beside what goes.
        (
            "a: 1 # one\n# two\nb: 2 # b\nc: 3\n",
            {"a": 5, "c": 3},
            "a: 5 # one\n# two\n # b\nc: 3\n",
        ),
        (
            "l:\n- a\n#+scaffold\nz: 1\n",
            {"l": ["a", "b"], "z": 1},
            "l:\n- a\n- b\n#+scaffold\nz: 1\n",
        ),
        ("l: [a, b] # x\n", {"l": ["b", "c d"]}, 'l: [b, "c d"] # x\n'),
        # Quotes, indentation and the order of keys are the file's own.
        ('a: "x: y"\n', {"a": "x: y", "b": "it's: so"}, 'a: "x: y"\nb: "it\'s: so"\n'),
        (
            "p:\n    l:\n      - 1\n",
            {"p": {"l": [1], "m": {"n": [2]}}},
            "p:\n    l:\n      - 1\n    m:\n        n:\n          - 2\n".replace(" n:", ' "n":'),
        ),
        (
            "a:\n  type: t\n  format: f\n",
            {"a": {"type": "t", "format": "f"}, "b": {"format": "g", "type": "u"}},
            "a:\n  type: t\n  format: f\nb:\n  type: u\n  format: g\n",
        ),
        (
            "properties:\n  z: 1\n  b: 2\n",
            {"properties": {"z": 1, "b": 2, "a": 3}},
            "properties:\n  z: 1\n  b: 2\n  a: 3\n",
        ),
        # What is new stands outside its neighbours' conditions, and inside the file's.
        (
            "{{- if .a }}\nm:\n  {{- if .b }}\n  b: 1\n  {{- end }}\n{{- end }}\n",
            {"m": {"a": 0, "b": 1, "c": 2}},
            "{{- if .a }}\nm:\n  a: 0\n  {{- if .b }}\n  b: 1\n  {{- end }}\n  c: 2\n{{- end }}\n",
        ),
        (
            "{{- if .a }}\nl:\n- a: 1\n{{- end }}\n",
            {"l": [{"a": 1}, {"a": "x\ny", "b": 2}]},
            "{{- if .a }}\nl:\n- a: 1\n- a: |-\n    x\n    y\n  b: 2\n{{- end }}\n",
        ),
        (
            "a:\n  {{- include 'x' . | nindent 2 }}\nc: {{ .c }}\n",
            {"a": None, "b": "{{ x }}", "c": 1},
            "a:\n  {{- include 'x' . | nindent 2 }}\nb: '{{`{{`}} x }}'\nc: {{ .c }}\n",
        ),
    ],
)
def test_bytes_that_need_not_change_stay(before, data, after):
    assert respelled(before, data) == after


@pytest.mark.parametrize(
    ("before", "data", "reason"),
    [
        ("a: &x\n  b: 1\nc: *x\n", {"a": {"b": 2}, "c": {"b": 1}}, "alias"),
        ("a:\n  b: {{ .b }}\nc: 1\n", {"c": 1}, "Helm action"),
        ("a:\n  b: 1\n  {{ toYaml .b }}\nc: 1\n", {"c": 1}, "Helm prints more"),
    ],
)
def test_a_change_that_would_lose_more_is_refused(before, data, reason):
    with pytest.raises(UnsafeChangeError, match=reason):
        respelled(before, data)
