"""What `fix` leaves alone, and what it says of that."""

import shutil

import pytest
from helpers.example import GREENHOUSES, SPRINKLERS, TYPES, load, reword, spec_of
from helpers.fixing import (
    HOSE,
    HOSE_TYPES,
    HOSES,
    assert_patch_does_the_same,
    changed_files,
    lay_copies,
    run_fix,
)

SPRINKLER_TYPES = "api/v1/sprinkler_types.go"
VENTS = '\tVents int32 `json:"vents"`\n'
PUMPS = 'import (\n\t"example.org/pumps"\n'
REMINDER = "Deepcopy code and RBAC still come from controller-gen"


def add_fields(repo, *fields):
    repo.edit(TYPES, VENTS, VENTS + "".join(f"\n\t{field}\n" for field in fields))


def test_with_a_module_absent_what_is_certain_is_repaired_and_the_rest_named(built):
    built.edit("go.mod", "\nrequire ", "\nrequire example.org/pumps v1.0.0\n\nrequire ")
    built.edit(TYPES, "import (\n", PUMPS)
    add_fields(built, 'Pump pumps.Pump `json:"pump"`', 'Heated bool `json:"heated"`')
    said = run_fix(built, status=1)
    assert spec_of(load(built))["required"] == ["heated", "vents"]
    assert "pump" not in built.read(GREENHOUSES)
    assert "not fixed: " in said and "pump" in said
    assert "Nothing needs fixing" not in run_fix(built, status=1)


def test_no_file_is_created_for_a_kind_that_is_not_known_in_full(built):
    shutil.rmtree(built.root / "vendor")
    built.write(HOSE_TYPES, HOSE)
    said = run_fix(built, status=1)
    assert not (built.root / HOSES).exists()
    assert "the kind Hose has no CRD" in said and "k8s.io/apimachinery" in said


@pytest.mark.parametrize("fault", ['Ratio float64 `json:"ratio"`', "Untagged string"])
def test_go_that_the_generator_rejects_is_not_written(built, fault):
    add_fields(built, fault)
    reword(built)
    built.write(HOSE_TYPES, HOSE.replace('Length int `json:"length"`', fault))
    said = run_fix(built, status=1)
    assert "[generator-error]" in said
    assert not (built.root / HOSES).exists()
    assert "wall vents" in built.read(GREENHOUSES) and "ratio" not in built.read(GREENHOUSES)


def test_go_that_does_not_parse_drops_nothing(built):
    built.edit(TYPES, VENTS, "\tVents int32 {{\n")
    assert built.run("fix", "--prune").returncode == 2
    assert changed_files(built) == [TYPES]


def test_nothing_is_deleted_without_prune(built):
    lay_copies(built)
    (built.root / SPRINKLER_TYPES).unlink()
    assert "`crddoc fix --prune` deletes it" in run_fix(built, status=1)
    assert changed_files(built) == [SPRINKLER_TYPES]
    said = run_fix(built, "--prune")
    assert f"deleted {SPRINKLERS}" in said and said.splitlines()[-1].startswith("breaking: ")
    assert built.git("grep", "-c", "garden.example.com") and "prinkler" not in built.git("grep", "")


def test_what_was_added_by_hand_is_named_when_it_goes(built):
    built.edit(GREENHOUSES, "- Alpine\n", "- Alpine\n                - Desert\n")
    built.edit(
        GREENHOUSES, "  vents:\n", "  roof:\n                type: string\n              vents:\n"
    )
    built.edit(SPRINKLERS, "in metres.", "in metres. Ask the gardener first.")
    built.edit(SPRINKLERS, "Minutes is", "Optional. Minutes is")
    built.edit(SPRINKLERS, "  group:", "  conversion:\n    strategy: Webhook\n  group:")
    built.edit(SPRINKLERS, "  annotations:\n", "  annotations:\n    owner: gardeners\n")
    built.edit(SPRINKLERS, " metadata:\n", " metadata:\n            description: Usual.\n")
    dropped = [line for line in run_fix(built).splitlines() if line.startswith("dropped")]
    for lost in (
        "Desert",
        ".spec.roof",
        "Ask the gardener first.",
        "Optional.",
        "Webhook",
        "owner",
        "Usual.",
    ):
        assert sum(lost in line for line in dropped) == 1, dropped
    assert changed_files(built) == []


def test_the_verdict_comes_last_and_a_new_field_brings_the_reminder(built):
    built.edit(TYPES, "Minimum=1", "Minimum=2")
    lines = run_fix(built).splitlines()
    assert lines[0] == f"fixed {GREENHOUSES}: 1 value"
    assert lines[1].startswith("breaking: greenhouses.garden.example.com v1 .spec.vents: minimum")
    assert lines[2:] == ["breaking: 1 change beyond descriptions in 1 CRD (1 breaking)."]
    add_fields(built, 'Heated bool `json:"heated,omitempty"`')
    assert REMINDER in run_fix(built)


def test_an_error_that_fix_cannot_repair_is_not_passed_over(built):
    built.edit(TYPES, "default=Temperate", "default=Desert")
    assert "[crd-invalid]" in run_fix(built, status=1)
    assert "Nothing needs fixing" not in run_fix(built, status=1)


def test_the_patch_creates_and_deletes_what_fix_would(built):
    lay_copies(built)
    (built.root / SPRINKLER_TYPES).unlink()
    built.write(HOSE_TYPES, HOSE)
    assert_patch_does_the_same(built, "--prune")
    assert (built.root / HOSES).exists() and not (built.root / SPRINKLERS).exists()
