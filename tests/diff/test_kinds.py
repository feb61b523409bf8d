"""Each kind of change, as rows of old, new and the expected result."""

import copy
import json
import re

import pytest
from helpers.diff_crds import make_crd, to_yaml
from helpers.harness import PROJECT, crddoc

from crddoc.diff.result import KINDS

STRING, INTEGER, NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}
LIST = {"type": "array", "items": STRING}
PRESERVE, LIST_TYPE = "x-kubernetes-preserve-unknown-fields", "x-kubernetes-list-type"
KEYS, RULES = "x-kubernetes-list-map-keys", "x-kubernetes-validations"


def obj(required=None, **fields):
    return {"type": "object", "properties": fields} | ({"required": required} if required else {})


def map_of(value):
    return {"type": "object", "additionalProperties": value}


def rules(*items, on=STRING):
    return on | {RULES: [i if isinstance(i, dict) else {"rule": i} for i in items]}


def keyword(name, old, new, expected, on=STRING):
    """A row for one keyword; None stands for absent."""
    return *(on | ({} if value is None else {name: value}) for value in (old, new)), expected


# The expected changes are "kind verdict [path below .spec.x]", separated by commas.
FIELDS = [
    (obj(a=STRING), obj(a=STRING, b=STRING), "field-added compatible .b"),
    (obj(), obj(a=obj(["b"], b=STRING)), "field-added compatible .a"),
    (obj() | {PRESERVE: True}, obj(a=STRING) | {PRESERVE: True}, "field-added review .a"),
    (obj(a=STRING), obj(["b"], a=STRING, b=STRING), "required-added breaking .b"),
    (obj(a=STRING), obj(["b"], a=STRING, b=STRING | {"default": ""}), "required-added review .b"),
    (obj(a=STRING), obj(["a"], a=STRING), "required-added breaking .a"),
    (obj(["a"], a=STRING), obj(a=STRING), "required-removed compatible .a"),
    (obj(["a"], a=STRING, b=STRING), obj(b=STRING), "field-removed breaking .a"),
    (obj(a=STRING) | {PRESERVE: True}, obj() | {PRESERVE: True}, "field-removed review .a"),
    (obj(description=STRING), obj(), "field-removed breaking .description"),
    (obj(description=STRING), obj(description=INTEGER), "type-changed breaking .description"),
    (obj(a=STRING), STRING, "type-changed breaking"),
    (obj(), {"type": "object"}, "no-effect compatible"),
    (map_of(obj(a=STRING)), map_of(obj(a=STRING, b=STRING)), "field-added compatible {}.b"),
    (map_of(obj(a=STRING)), map_of(obj(a=INTEGER)), "type-changed breaking {}.a"),
    (map_of(STRING), {"type": "object"}, "type-changed breaking"),
    ({"type": "object"}, map_of(STRING), "type-changed review"),
    (LIST, LIST | {"items": INTEGER}, "type-changed breaking []"),
    keyword("enum", ["a", "b"], ["a"], "enum-value-removed breaking"),
    keyword("enum", ["a"], ["a", "b"], "enum-value-added compatible"),
    keyword("enum", [1], [True], "enum-value-removed breaking, enum-value-added compatible"),
    keyword("enum", None, ["a"], "enum-added breaking"),
    keyword("enum", ["a"], None, "enum-removed compatible"),
    keyword("enum", ["a", "b"], ["b", "a"], "reordered compatible"),
    keyword("default", None, "a", "default-added review"),
    keyword("default", "a", None, "default-removed review"),
    keyword("default", 1, True, "default-changed review"),
    keyword("default", {"description": "a"}, {"description": "b"}, "default-changed review"),
    keyword("example", {"description": "a"}, {}, "documentation-changed compatible"),
    keyword("title", "a", "b", "documentation-changed compatible"),
    keyword("minLength", None, 1, "bound-tightened breaking"),
    keyword("minLength", None, 0, "no-effect compatible"),
    keyword("maxLength", 5, 4, "bound-tightened breaking"),
    keyword("maxLength", 5, None, "bound-loosened compatible"),
    keyword("maxLength", None, 3, "no-effect compatible", STRING | {"enum": ["abc"]}),
    keyword("maxLength", None, 2, "bound-tightened breaking", STRING | {"enum": ["abc"]}),
    keyword("maxLength", 1, True, "unrecognised review"),
    keyword("minItems", 2, 1, "bound-loosened compatible", LIST),
    keyword("maxProperties", None, 9, "bound-tightened breaking", map_of(STRING)),
    keyword("minimum", None, 0, "bound-tightened breaking", INTEGER),
    keyword("maximum", 1.5, 2.5, "bound-loosened compatible", NUMBER),
    keyword("exclusiveMinimum", None, True, "bound-tightened breaking", NUMBER | {"minimum": 0}),
    keyword("exclusiveMaximum", True, False, "bound-loosened compatible", NUMBER | {"maximum": 0}),
    (
        INTEGER | {"minimum": 1},
        INTEGER | {"minimum": 0, "exclusiveMinimum": True},
        "no-effect compatible, no-effect compatible",
    ),
    keyword("multipleOf", 0.3, 0.1, "bound-loosened compatible", NUMBER),
    keyword("multipleOf", 2, 4, "bound-tightened breaking", INTEGER),
    keyword("pattern", None, "^a", "pattern-added breaking"),
    keyword("pattern", "^a", "^b", "pattern-changed review"),
    keyword("pattern", "^a", None, "pattern-removed compatible"),
    keyword("format", None, "date-time", "format-changed breaking"),
    keyword("format", None, "own", "format-changed review"),
    keyword("format", "int32", "int64", "format-changed compatible", INTEGER),
    keyword("format", "int64", "int32", "format-changed breaking", INTEGER),
    keyword("nullable", None, True, "nullable-changed review"),
    keyword("nullable", True, None, "nullable-changed breaking"),
    keyword("nullable", None, False, "no-effect compatible"),
    keyword(LIST_TYPE, None, "atomic", "no-effect compatible", LIST),
    keyword(LIST_TYPE, None, "set", "list-type-changed breaking", LIST),
    keyword(LIST_TYPE, "set", "atomic", "list-type-changed review", LIST),
    (LIST, LIST | {LIST_TYPE: "map", KEYS: ["a"]}, "list-type-changed breaking"),
    keyword(KEYS, ["a"], ["a", "b"], "list-type-changed review", LIST | {LIST_TYPE: "map"}),
    keyword(KEYS, ["a", "b"], ["a"], "list-type-changed breaking", LIST | {LIST_TYPE: "map"}),
    keyword("x-kubernetes-map-type", None, "atomic", "map-type-changed review", obj()),
    keyword(PRESERVE, True, None, "unknown-fields-changed breaking", obj()),
    keyword(PRESERVE, None, True, "unknown-fields-changed compatible", obj()),
    keyword("x-kubernetes-embedded-resource", None, True, "type-changed breaking", obj()),
    keyword("anyOf", None, [STRING], "alternatives-changed review"),
    keyword("anyOf", [STRING], [STRING, INTEGER], "alternatives-changed compatible"),
    keyword("anyOf", [STRING, INTEGER], [STRING], "alternatives-changed review"),
    keyword("oneOf", [STRING], [STRING, INTEGER], "alternatives-changed review"),
    keyword("allOf", [STRING, INTEGER], [STRING], "alternatives-changed compatible"),
    keyword("not", INTEGER, None, "alternatives-changed compatible"),
    keyword("x-unheard-of", 1, 2, "unrecognised review"),
    (STRING, rules("self != ''"), "cel-rule-added breaking"),
    (
        obj(),
        rules("!has(self.a) || self.a != ''", on=obj(a=STRING)),
        "cel-rule-added review, field-added compatible .a",
    ),
    (rules("a", "b"), rules("b"), "cel-rule-removed compatible"),
    (rules("a", "b"), rules("b", "a"), "reordered compatible"),
    (rules("a", "b"), rules("c", "b"), "cel-rule-changed review"),
    (rules("a"), rules({"rule": "a", "message": "m"}), "cel-message-changed compatible"),
    (rules("a"), rules({"rule": "a", "optionalOldSelf": True}), "cel-rule-changed review"),
    keyword(RULES, None, ["a"], "unrecognised review"),
    keyword("description", "a", "b", "description-edited descriptions-only"),
    keyword("description", None, "b", "description-added descriptions-only"),
    keyword("description", "a", "", "description-lost descriptions-only"),
    (
        map_of(STRING | {"description": "a"}),
        map_of(STRING),
        "description-lost descriptions-only {}",
    ),
    keyword(
        "anyOf",
        [{"description": "a"}],
        [{"description": "b"}],
        "description-edited descriptions-only",
    ),
]

AGE = {"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"}
SIZE = {"name": "Size", "type": "integer", "jsonPath": ".spec.size"}
COLUMNS = "additionalPrinterColumns"
SCALE = {"scale": {"specReplicasPath": ".spec.absent", "statusReplicasPath": ".status.absent"}}
V1 = make_crd(obj(a=STRING))["spec"]["versions"][0]
V2 = V1 | {"name": "v2", "storage": False}
OTHER_V2 = V2 | {"schema": make_crd(obj(b=STRING))["spec"]["versions"][0]["schema"]}
NAMES = {"kind": "Widget", "plural": "widgets"}
WEBHOOK = {"conversion": {"strategy": "Webhook"}}


def version(old, new, expected):
    return {"versions": [V1 | old]}, {"versions": [V1 | new]}, expected


def versions(old, new, expected, **rest):
    return {"versions": old} | rest, {"versions": new} | rest, expected


SPECS = [
    ({}, {"scope": "Cluster"}, "scope-changed breaking"),
    ({}, {"group": "other.io"}, "group-changed breaking"),
    ({}, {"names": NAMES | {"kind": "Gadget"}}, "names-changed breaking"),
    ({}, {"names": NAMES | {"shortNames": ["w"]}}, "names-changed compatible"),
    ({"names": NAMES | {"shortNames": ["w"]}}, {}, "names-changed review"),
    ({}, {"names": NAMES | {"listKind": "WidgetList"}}, "no-effect compatible"),
    ({}, WEBHOOK, "conversion-changed review"),
    ({}, {"conversion": {"strategy": "None"}}, "no-effect compatible"),
    ({}, {"preserveUnknownFields": False}, "no-effect compatible"),
    ({"preserveUnknownFields": True}, {}, "unknown-fields-changed breaking"),
    ({}, {"description": "not a schema"}, "unrecognised review"),
    versions([V1], [V1, V2], "version-added compatible"),
    versions([V1], [V1, OTHER_V2], "version-added review"),
    versions([V1], [V1, OTHER_V2], "version-added compatible", **WEBHOOK),
    versions([V1, OTHER_V2], [V1, OTHER_V2, V2 | {"name": "v3"}], "version-added review"),
    versions([V1, V2], [V1], "version-removed breaking"),
    versions([V1, V2 | {"served": False}], [V1], "version-removed review"),
    versions([V1, V2], [V2, V1], "reordered compatible"),
    versions([V1, V2], [V1 | {"storage": False}, V2 | {"storage": True}], "storage-changed review"),
    versions([V1], [V1, 7], "unrecognised review"),
    version({}, {"served": False}, "version-unserved breaking"),
    version({"served": False}, {}, "version-served compatible"),
    version({}, {"deprecated": True}, "deprecation-changed compatible"),
    version({}, {"subresources": {"status": {}}}, "subresource-added review"),
    version({}, {"subresources": SCALE}, "subresource-added compatible"),
    version({"subresources": {"status": {}}}, {}, "subresource-removed breaking"),
    version({"subresources": SCALE}, {"subresources": {"scale": {}}}, "subresource-changed review"),
    version({}, {"subresources": {}}, "no-effect compatible"),
    version({}, {COLUMNS: [AGE]}, "column-added compatible"),
    version({COLUMNS: [AGE, SIZE]}, {COLUMNS: [SIZE]}, "column-removed review"),
    version({COLUMNS: [AGE]}, {COLUMNS: [AGE | {"jsonPath": ".a"}]}, "column-changed review"),
    version({COLUMNS: [AGE, SIZE]}, {COLUMNS: [SIZE, AGE]}, "reordered compatible"),
    version(
        {COLUMNS: [AGE | {"description": "a"}]},
        {COLUMNS: [AGE | {"description": "b"}]},
        "description-edited descriptions-only",
    ),
    version({"selectableFields": [{"jsonPath": ".a"}]}, {}, "selectable-fields-changed breaking"),
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """One run over every row, each as a CRD of its own."""
    root = tmp_path_factory.mktemp("kinds")
    for side, name in enumerate(("base", "head")):
        crds = [make_crd(obj(x=row[side]), f"field{n}") for n, row in enumerate(FIELDS)]
        for n, row in enumerate(SPECS):
            crds.append(make_crd(obj(a=STRING), f"spec{n}"))
            crds[-1]["spec"] |= {"names": NAMES} | copy.deepcopy(row[side])
        (root / f"{name}.yaml").write_text("---\n".join(map(to_yaml, crds)))
    done = crddoc("diff", "base.yaml", "head.yaml", "--format=json", cwd=root)
    return {crd["name"].partition(".")[0]: crd for crd in json.loads(done.stdout)["crds"]}


def meaning(crd):
    """The rows are as short as can be, and not all would install. That has tests of its own."""
    return [change for change in crd["changes"] if change["kind"] != "crd-invalid"]


@pytest.mark.parametrize("number", range(len(FIELDS)))
def test_a_change_to_a_field(results, number):
    crd = results[f"field{number}"]
    found = [
        f"{c['kind']} {c['verdict']} {c['path'].removeprefix('.spec.x')}".strip()
        for c in meaning(crd)
    ]
    assert ", ".join(found) == FIELDS[number][2]
    assert {change["version"] for change in crd["changes"]} == {"v1"}
    assert (crd["base_digest"] == crd["head_digest"]) == ("descriptions-only" in found[0])


@pytest.mark.parametrize("number", range(len(SPECS)))
def test_a_change_around_the_schema(results, number):
    changes = meaning(results[f"spec{number}"])
    assert ", ".join(f"{c['kind']} {c['verdict']}" for c in changes) == SPECS[number][2]


def test_the_manual_lists_every_kind_with_the_verdicts_seen_here(results):
    page = (PROJECT / "docs/diff.md").read_text()
    rows = re.findall(r"(?m)^\| `([a-z-]+)` \| `([a-z-]+)` \|", page)
    assert {kind for kind, _ in rows} == set(KINDS)
    seen = {(c["kind"], c["verdict"]) for crd in results.values() for c in crd["changes"]}
    assert seen <= set(rows)
