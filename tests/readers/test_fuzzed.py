"""Odd input that once broke a reader, and seeded searches for more."""

import json
import random
import re
import shutil

import pytest
from helpers.example import GREENHOUSES, SHARED, TYPES, drift, load, reasons, reword
from helpers.recipes import GENERATE, build, drifted, drop_maximum

from crddoc.controllergen.markers import MARKERS, parse_marker
from crddoc.readers.go.constraints import constraint_of, holds
from crddoc.readers.helm.masking import mask_actions

GO_LAYOUTS = {
    "indented": (r"(?m)^(?=.)", "  "),
    "tabs": (r"(?m)^type (\w+) ", r"type\t\1\t\t"),
    "name below": (r"(?m)^type ", "type\n"),
    "comments between": (r"(?m)^type (\w+) ", r"type/* a */\1/* b */"),
    "comment in a name": (r"\b(metav1|shared)\.(?=[A-Z])", r"\1./* a.b */"),
    "no spaces": (r"(?<=struct) (?=\{)| (?=`json)|(?<=//) (?=\+)", ""),
    "semicolons": (r"(?m)^([^/\n]*[`}])$", r"\1;"),
    "constraint in a licence": (r"\A", "/*\n//go:build ignore\n*/\n\n"),
}


@pytest.mark.parametrize("layout", GO_LAYOUTS)
def test_go_is_read_alike_in_any_layout(operator, layout):
    def outcome():
        report = operator.check()
        del report["summary"]["comments"]  # some layouts add to them
        return sorted(finding["message"] for finding in report["findings"]), report["summary"]

    operator.edit(TYPES, "roof vents.", "roof vents. FIXME: count them")
    before = outcome()
    for path in operator.root.rglob("*.go"):
        path.write_text(re.sub(*GO_LAYOUTS[layout], path.read_text()))
    assert (outcome(), len(before[0])) == (before, 2)


@pytest.mark.parametrize(
    ("header", "built"),
    [
        ("  //go:build ignore\n\n  ", False),
        ("/* Licence */\n//go:build ignore\n", False),
        ("/*\npackage old\n*/\n//go:build ignore\n\n", False),
        ("// Licence\n\n// +build ignore\n\n// Doc.\n", False),
        ("/* a */ //go:build ignore\n\n", True),
        ("// +build ignore\n", True),
        ("/* Licence */\n\n// +build ignore\n\n", True),
    ],
)
def test_build_constraints_count_only_where_go_reads_them(header, built):
    source = f"{header}package\tv1\n\n//go:build windows\n".encode()
    assert holds(constraint_of(source)) == built


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("go.work", "use (\n.\n/a\0b\n)\n"),
        ("crddoc.toml", f'exclude = ["{"*" * 90}_", "[[x]]"]'),
        (".gitignore", f"{'*' * 90} notes\n!\ntrailing\\\n"),
    ],
    ids=["nul", "stars", "invalid"],
)
def test_odd_paths_and_patterns_match_nothing(operator, path, text):
    shutil.rmtree(operator.root / ".git")
    operator.write(path, text)
    done = operator.run("check")
    assert (done.returncode, done.stderr, "2 CRDs bound" in done.stdout) == (0, "", True)


@pytest.mark.parametrize(
    "text", ["a." * 50_000 + "a = 1", "a = " + "[" * 50_000], ids=["keys", "lists"]
)
def test_a_configuration_past_the_limit_is_refused(operator, text):
    operator.write("crddoc.toml", text)
    done = operator.run("check")
    assert (done.returncode, "crddoc.toml: nested past the limit" in done.stderr) == (2, True)


def test_a_commented_table_does_not_shift_the_line_of_the_next(operator):
    operator.write("crddoc.toml", '# [[ignore]]\n[[ignore]]\nrule = "field-drift"\n')
    assert [finding["line"] for finding in operator.check()["findings"]] == [2]


def test_few_aliases_of_a_long_text_are_refused(operator):
    doubled = "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(15))
    text = f"{operator.read(GREENHOUSES)}extra:\n- &a0 {'x' * 100_000}\n{doubled}"
    operator.write(GREENHOUSES, text.encode())
    done = operator.run("check")
    assert (done.returncode, "aliases expand past the limit of 64 MiB" in done.stderr) == (2, True)


def test_json_with_a_comment_is_not_passed_over(operator):
    operator.write("crd.json", "// Generated.\n" + json.dumps(load(operator), indent=2))
    done = operator.run("check")
    assert (done.returncode, "crd.json:1: invalid JSON" in done.stderr) == (2, True)


@pytest.mark.parametrize("number", ["NaN", "1e999"])
def test_a_default_that_json_cannot_hold_is_unreadable(operator, number):
    operator.edit(TYPES, "+kubebuilder:default=Temperate", f"+default={number}")
    assert "is not a JSON number" in reasons(drift(operator), "unchecked")


def test_fix_replaces_a_description_that_is_not_text(operator):
    before = operator.read(GREENHOUSES)
    operator.edit(GREENHOUSES, "Vents is the number of roof vents.", "{type: string}")
    assert (operator.run("fix").returncode, operator.read(GREENHOUSES)) == (0, before)


def test_fix_leaves_a_crd_with_two_descriptions_alone(operator):
    operator.edit(GREENHOUSES, "  vents:\n", "  vents:\n                description: Old.\n")
    reword(operator)
    before, done = operator.read(GREENHOUSES), operator.run("fix")
    assert (done.returncode, operator.read(GREENHOUSES)) == (2, before)
    assert "duplicate key 'description'" in done.stderr


def test_fix_finds_each_document_of_a_bundle(operator):
    crds = [path.read_text() for path in sorted(operator.root.rglob("*.yaml"), reverse=True)]
    operator.write("bundle.yaml", "".join(crds).encode())
    operator.edit(SHARED, "valve", "tap")
    assert operator.run("fix").returncode == 0
    assert operator.read("bundle.yaml") == "".join(crds).replace("valve", "tap")


def test_an_anchor_may_be_defined_again(operator):
    operator.copy("charts/helm-docs", "chart")
    values = operator.read("chart/values.yaml")
    for old in re.findall(r"(?m)^\w+: (?=[\w\"])", values)[:2]:
        operator.edit("chart/values.yaml", f"\n{old}", f"\n{old}&a ")
    assert operator.read("chart/values.yaml").count("&a ") == 2
    operator.edit(GREENHOUSES, "format: int32", "format: &a int32", count=-1)
    reword(operator)
    assert operator.run("fix").returncode == 0
    report = operator.check()
    assert (report["findings"], report["status"], report["summary"]["charts"]) == ([], 0, 1)


def test_a_version_whose_package_is_broken_is_not_called_dropped(operator):
    operator.write("api/v1/doc.go", operator.read("api/v1/doc.go") + "type {\n")
    report = operator.check()
    assert (report["findings"], report["status"]) == ([], 2)


@pytest.mark.parametrize("word", ["{\U000e0067}", "{1..\U0010fffd}"])
def test_a_rare_character_after_a_brace_does_not_hide_the_build(operator, word):
    build(operator, f"echo {word}; {GENERATE}", f"sed -i '/maximum:/d' {GREENHOUSES}")
    drop_maximum(operator)
    assert drifted(operator) == []


def test_two_escapes_in_a_filter_spell_an_emoji(operator):
    script = r'(.. | select(has("maximum")) | .description) = "Vents \ud83c\udf31"'
    build(operator, GENERATE, f"yq -i '{script}' {GREENHOUSES}")
    operator.edit(GREENHOUSES, "Vents is the number of roof vents.", "Vents \U0001f331")
    assert drifted(operator) == []


@pytest.mark.parametrize("odd", ["\x7f", "\x9d"])
def test_a_schema_that_is_json_but_not_yaml_is_compared(repo, odd):
    repo.copy("charts/bitnami")
    repo.edit("values.schema.json", "Number of servers", f"Number of {odd}")
    [finding] = repo.findings("values-doc-drift")
    assert "the description of replicas is out of date in values.schema.json" in finding["message"]


def soups(pieces, count):
    rng = random.Random(0)
    return ["".join(rng.choices(pieces, k=rng.randint(1, 9))) for _ in range(count)]


def test_any_marker_has_a_value_that_json_can_hold_or_an_error():
    rng = random.Random(0)
    pieces = [*'={}[]";,:`\\ -.', "1", "e999", "NaN", "true", "rule=", "name=", '"a"', "\\u12"]
    for text in soups(pieces, 5000):
        marker = parse_marker(f"{rng.choice(list(MARKERS))}={text}")
        assert marker.error or json.loads(json.dumps(marker.value, allow_nan=False)) == marker.value


def test_masking_helm_actions_moves_nothing():
    pieces = ["{{", "}}", "/*", "*/", *'-"`\\ \n', "if ", ".a", "nindent", "\ndescription: a"]
    for text in soups(pieces, 5000):
        masked, _ = mask_actions(text)
        assert list(map(len, masked.split("\n"))) == list(map(len, text.split("\n")))
