"""`fix --since` repairs what `check --since` reports, and no more."""

import random
import re

import pytest
from helpers.example import BASES, GREENHOUSES, SPRINKLERS, TYPES, drift, reword
from helpers.fixing import HOSE, changed_files, lay_copies, run_fix
from helpers.forgotten import EDITS, SPRINKLER


def test_older_drift_is_left_alone(built):
    built.edit(SPRINKLER, "in metres", "in feet")
    built.commit()
    reword(built)
    run_fix(built, "--since=HEAD")
    assert changed_files(built) == [TYPES, GREENHOUSES]
    assert drift(built, "--since=HEAD")["findings"] == []
    assert "Nothing needs fixing" in run_fix(built, "--since=HEAD")
    assert f"fixed {SPRINKLERS}: 1 description" in run_fix(built)


def test_the_advised_command_adds_kinds_that_only_the_base_shows_to_be_due(built):
    built.write("api/v1/hose_types.go", HOSE)
    built.write("api/v1/tap_types.go", HOSE.replace("Hose", "Tap"))
    run_fix(built)
    built.git("stash", "--include-untracked")
    built.write("chart/Chart.yaml", "apiVersion: v2\nname: garden\nversion: 1.0.0\n")
    for file in (GREENHOUSES, SPRINKLERS):
        built.write(file.replace(BASES, "chart/crds"), built.read(file).encode())
    base = built.commit()
    built.git("stash", "pop")
    built.commit()
    hose, tap = drift(built, "--since", base)["findings"]
    assert hose["advice"] == tap["advice"]
    run_fix(built, *re.findall(r"`crddoc fix (.*?)`", hose["advice"])[0].split())
    assert changed_files(built) == [
        "chart/crds/garden.example.com_hoses.yaml",
        "chart/crds/garden.example.com_taps.yaml",
    ]
    assert drift(built)["findings"] == []


@pytest.mark.parametrize("edit", random.Random(18).sample(sorted(EDITS), 8))
def test_with_no_older_drift_it_does_what_a_whole_fix_does(built, edit):
    lay_copies(built)
    built.commit()
    results = []
    for options in (["--since=HEAD"], []):
        built.git("reset", "--hard")
        EDITS[edit](built)
        status = built.run("fix", "--prune", *options).returncode
        built.git("add", "--all")
        results.append((status, built.git("write-tree")))
    assert results[0] == results[1]


def test_an_unknown_base_is_refused_and_nothing_is_written(built):
    reword(built)
    done = built.run("fix", "--since=nowhere")
    assert (done.returncode, changed_files(built)) == (2, [TYPES])
    assert "nowhere" in done.stderr
