"""`check --since` runs only what a change can reach, and finds what a whole check would."""

import os
import random
import re

import pytest
from helpers.example import GREENHOUSES, SHARED, SPRINKLERS, TYPES, reword
from helpers.random_edits import (
    BUNDLE,
    CONTROLLER,
    EDITS,
    PAGE,
    SAMPLE,
    SPRINKLER_TYPES,
    TEMPLATE,
    VALUES,
    furnish,
)

SEEDS = int(os.environ.get("REACH_SEEDS", "12"))


@pytest.fixture
def garden(operator):
    furnish(operator).commit()
    return operator


def narrowed(repo):
    """The report of `--since`, which must have the findings of a whole check."""
    report, whole = repo.check("--since=HEAD"), repo.check("--since=HEAD", "--whole")
    assert report["findings"] == whole["findings"]
    assert report["status"] == whole["status"] or whole["failures"]
    return report


def rules_of(report):
    return [finding["rule"] for finding in report["findings"]]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_seeded_changes_to_a_repository_with_old_faults(operator, seed):
    chance = random.Random(seed)
    furnish(operator)
    for edit in chance.choices(EDITS, k=chance.randrange(4)):
        edit(operator, chance)
    operator.commit()
    for edit in chance.choices(EDITS, k=chance.randint(1, 2)):
        edit(operator, chance)
    narrowed(operator)


@pytest.mark.parametrize(
    ("path", "old", "new", "crds", "charts"),
    [
        (TYPES, "roof vents", "wall vents", 1, 0),
        (SHARED, "the valve", "the tap", 2, 0),
        (SPRINKLER_TYPES, "\n// SprinklerSpec", "\nfunc f() {}\n\n// SprinklerSpec", 0, 0),
        (SPRINKLERS, "the jet", "a jet", 1, 0),
        (BUNDLE, "the jet", "a jet", 1, 0),
        (CONTROLLER, "a valve", "one valve", 0, 0),
        (PAGE, "Guide", "Manual", 0, 0),
        (VALUES, "replicas", "copies", 0, 1),
        (TYPES, "// +kubebuilder:object:root=true\n", "", 2, 1),
        ("go.mod", "module", "\nmodule", 2, 1),
    ],
)
def test_how_far_a_change_reaches(garden, path, old, new, crds, charts):
    garden.edit(path, old, new)
    summary = narrowed(garden)["summary"]
    assert (summary["crds"], summary.get("charts", 0)) == (crds, charts)


def test_a_file_that_is_not_understood_reaches_everything(garden):
    garden.write("VERSION", "1\n")
    assert garden.check("--since=HEAD")["summary"]["crds"] == 2


def test_only_older_findings_within_reach_are_counted(garden):
    reword(garden)
    garden.commit()
    garden.edit(SPRINKLER_TYPES, "the jet", "a jet")
    assert narrowed(garden)["summary"]["held_back"] == 0
    assert garden.check("--since=HEAD", "--whole")["summary"]["held_back"] == 1
    assert "Within reach of the change: 1 CRD bound" in garden.run("check", "--since=HEAD").stdout


def test_a_fault_is_not_new_for_coming_into_a_second_kind(garden):
    garden.edit(TYPES, "Unit is what", "FIXME: Unit is what")
    garden.run("fix")
    garden.commit()
    garden.edit(SPRINKLER_TYPES, "\t// Radius", '\t// Eye sees.\n\tEye Sensor `json:"eye"`\n\t// R')
    assert "comment-leak" not in rules_of(narrowed(garden))


def test_a_tighter_crd_reaches_the_samples(garden):
    garden.edit(TYPES, "Maximum=12", "Maximum=10")
    garden.run("fix")
    assert [finding["file"] for finding in narrowed(garden)["findings"]] == [SAMPLE]


def test_an_ignore_is_unused_only_if_it_is_so_beyond_the_reach_too(garden):
    garden.write("crddoc.toml", '[[ignore]]\nrule = "description-drift"\n')
    for path, old in ((GREENHOUSES, "roof vents"), (SPRINKLERS, "the jet")):
        garden.edit(path, old, "something")
    for path, old, expected in (
        (GREENHOUSES, "roof vents", []),
        (SPRINKLERS, "the jet", ["unused-ignore"]),
    ):
        garden.commit()
        garden.edit(path, "something", old)
        assert rules_of(narrowed(garden)) == expected


def test_a_link_carries_a_change_into_a_chart(garden):
    os.renames(garden.root / TEMPLATE, garden.root / "pod.yaml")
    os.makedirs(garden.root / "chart/templates")
    os.symlink("../../pod.yaml", garden.root / TEMPLATE)
    garden.commit()
    garden.edit("pod.yaml", "replicas", "copies")
    assert rules_of(narrowed(garden)) == ["values-undefined"]


def test_a_directory_with_nothing_to_check_is_still_refused(repo):
    repo.write("README.md", "Nothing.\n")
    repo.commit()
    repo.edit("README.md", "Nothing", "Little")
    assert repo.run("check", "--since=HEAD").returncode == 2


def test_a_rule_that_is_not_reached_is_not_imported(garden):
    garden.edit(CONTROLLER, "a valve", "one valve")
    log = garden.run("check", "--since=HEAD", env={"PYTHONVERBOSE": "1"}).stderr
    imported = set(re.findall(r"(?m)^import '([\w.]+)'", log))
    assert "crddoc.rules.comments.temporary_note" in imported
    assert imported.isdisjoint(["yaml", "crddoc.controllergen", "crddoc.rules.stamps"])


@pytest.mark.parametrize(
    ("wording", "is_structural"), [("wall vents", False), ("vents <gateway:experimental>", True)]
)
def test_prose_reaches_no_rule_about_structure(garden, wording, is_structural):
    garden.edit(TYPES, "roof vents", wording)
    log = garden.run("check", "--since=HEAD", env={"PYTHONVERBOSE": "1"}).stderr
    assert ("import 'crddoc.rules.server.crd_invalid'" in log) == is_structural


def test_go_without_its_crds_is_still_refused(garden):
    reword(garden)
    done = garden.run("check", "--since=HEAD", "api")
    assert done.returncode == 2
    assert "no CRD was compared" in done.stderr


def test_a_comment_reaches_the_reference_that_repeats_it(garden):
    garden.edit(TYPES, "the readings", "its readings")
    assert "generated-doc-drift" in rules_of(narrowed(garden))


def test_the_rules_for_charts_are_not_imported_without_one(operator):
    log = operator.run("check", env={"PYTHONVERBOSE": "1"}).stderr
    assert "import 'crddoc.rules.crds" in log
    assert "import 'crddoc.rules.charts.drift" not in log
