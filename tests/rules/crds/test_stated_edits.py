"""Edits and recipes that crddoc.toml states, and the advice that offers them."""

import random

import pytest
from helpers.example import BASES, GREENHOUSES, TYPES, load, save, spec_of, use_golden
from helpers.recipes import GENERATE, build, drifted, drop_maximum

from crddoc.schema.walk import walk

VENTS = [(GREENHOUSES, ".spec.vents")]


@pytest.fixture
def scripted(operator):
    """Its build has a step that crddoc cannot read."""
    operator.write("hack/loosen.py", "")
    build(operator, GENERATE, f"python3 hack/loosen.py {BASES}")
    return operator


def paste_advice(repo, file="crddoc.toml", before=""):
    # A random change may also make the CRD one that the server refuses.
    findings = repo.check("--ignore", "crd-invalid")["findings"]
    advices = [finding["advice"] for finding in findings]
    assert all("Makefile:4" in advice for advice in advices)
    tables = "".join(advice.partition("\n")[2] + "\n" for advice in advices)
    repo.write(file, (before + tables).encode())
    return before + tables


def remove_field(node, name):
    del node["properties"][name]
    node["required"] = [other for other in node.get("required", []) if other != name]


def toggle_required(node, name):
    node["required"] = sorted({*node.get("required", [])} ^ {name})


FIELD_CHANGES = [
    remove_field,
    toggle_required,
    lambda node, name: node["properties"].update({"odd.name": {"type": "string"}}),
    lambda node, name: node["properties"][name].pop("description", None),
    lambda node, name: node["properties"][name].update(pattern="^'\\w\"\\(é\\/\t$"),
    lambda node, name: node["properties"][name].update(default={"a": [1, None, "b\nc"]}),
]
CRD_CHANGES = [
    lambda crd: crd["spec"]["versions"].pop(),
    lambda crd: crd["spec"]["versions"].append(crd["spec"]["versions"][1] | {"name": "v2"}),
    lambda crd: crd["spec"]["versions"][1].update(served=False),
    lambda crd: crd["spec"]["versions"][0]["additionalPrinterColumns"].pop(),
    lambda crd: crd["spec"]["names"].update(shortNames=["glass"]),
    lambda crd: crd["spec"].update(scope="Cluster"),
]


@pytest.mark.parametrize("seed", range(len(CRD_CHANGES)))
def test_pasting_the_advice_clears_the_findings(scripted, seed):
    chance = random.Random(seed)
    crd = load(scripted)
    for change in chance.sample(FIELD_CHANGES, 4):
        node = chance.choice([node for _, node in walk(spec_of(crd)) if node.get("properties")])
        change(node, chance.choice(sorted(node["properties"])))
    CRD_CHANGES[seed](crd)
    save(scripted, crd)
    assert drifted(scripted) != []
    paste_advice(scripted)
    assert drifted(scripted) == []


def test_the_advice_leaves_the_comment_checked_and_holds_for_copies(scripted):
    scripted.edit(GREENHOUSES, "roof vents.", "roof vents. Since v2.")
    scripted.write("deploy/by-hand.yaml", scripted.read(GREENHOUSES).encode())
    assert paste_advice(scripted).count("[[edit]]") == 1
    assert drifted(scripted) == []
    scripted.edit(TYPES, "roof vents", "wall vents")
    assert drifted(scripted) == [*VENTS, ("deploy/by-hand.yaml", ".spec.vents")]


def test_a_keyword_that_is_gone_throughout_takes_one_table(scripted):
    crd = load(scripted)
    for version in crd["spec"]["versions"]:
        for _, node in walk(version["schema"]["openAPIV3Schema"]):
            if node.get("format") == "int32":
                del node["format"]
    save(scripted, crd)
    assert """yq = 'del(.. | .format? | select(. == "int32"))'""" in paste_advice(scripted)
    assert drifted(scripted) == []


def test_the_advice_fits_pyproject_toml(scripted):
    scripted.write("pyproject.toml", "[tool.crddoc]\n")
    drop_maximum(scripted)
    paste_advice(scripted, "pyproject.toml", before="[tool.crddoc]\n")
    assert drifted(scripted) == []


def test_a_stated_edit_must_be_in_the_file(operator):
    operator.write("crddoc.toml", '[[edit]]\npath = ".spec.vents"\nyq = "del(.maximum)"\n')
    assert drifted(operator) == VENTS
    drop_maximum(operator)
    assert drifted(operator) == []


def test_a_stated_recipe_takes_the_place_of_the_one_that_is_found(operator):
    build(operator, GENERATE)
    use_golden(operator, "operator-bare")
    assert drifted(operator) != []
    run = f"controller-gen@v0.21.0 crd:maxDescLen=0 paths=./... output:crd:dir=../{BASES}"
    operator.write("crddoc.toml", f'[[recipe]]\ndirectory = "api"\nrun = "{run}"\n')
    assert drifted(operator) == []


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('[[edit]]\nyq = "del(.a"', "'the end' is not expected"),
        ('[[edit]]\nyq = "shuffle"', "it uses shuffle"),
        ('[[edit]]\nyq = ".spec"', "its result is no CRD"),
        ('[[edit]]\nyq = "del(.a)"\npath = "spec.vents"', "path must read like"),
        ('[[recipe]]\nrun = "bazel run //:crds"', "no command"),
    ],
)
def test_a_statement_that_cannot_be_used_is_an_error(operator, table, cause):
    operator.write("crddoc.toml", f"# Why.\n{table}\n")
    done = operator.run("check")
    assert done.returncode == 2
    assert "crddoc.toml:2" in done.stderr
    assert cause in done.stderr
