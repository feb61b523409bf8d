"""What `crddoc check` looks at, from wherever it is run, and the format for editors."""

import json

import pytest
from helpers.example import BASES, GREENHOUSES, SHARED, SPRINKLERS, TYPES, reword
from helpers.harness import crddoc


def files_in(done):
    return [finding["file"] for finding in json.loads(done.stdout)["findings"]]


@pytest.mark.parametrize("directory", ["api/v1", BASES, "docs"])
def test_check_and_fix_work_from_any_directory(operator, directory):
    operator.write("docs/guide.md", "# Guide\n")
    reword(operator)
    here = operator.root / directory
    done = crddoc("check", "--format=json", cwd=here)
    assert (done.returncode, files_in(done)) == (1, [TYPES])
    assert crddoc("fix", cwd=here).returncode == 0
    assert "wall vents" in operator.read(GREENHOUSES)


def test_one_project_of_several_is_checked_alone(repo):
    repo.copy("operator", to="first").copy("operator", to="second")
    repo.edit(f"first/{TYPES}", "roof vents", "wall vents")
    assert files_in(crddoc("check", "--format=json", cwd=repo.root / "first/api")) == [TYPES]
    assert crddoc("check", cwd=repo.root / "second/api").returncode == 0


def test_a_named_directory_is_taken_as_it_is(operator):
    assert operator.run("check", "api").returncode == 2


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([TYPES], [TYPES]),
        ([SPRINKLERS], [SHARED]),
        (["api/v1", "go.mod"], [TYPES]),
        (["./" + GREENHOUSES], [SHARED, TYPES]),
        (["go.mod"], []),
    ],
)
def test_named_files_get_the_findings_that_have_a_place_in_them(operator, files, expected):
    reword(operator)
    operator.edit(SHARED, "the valve", "the tap")
    done = operator.run("check", "--format=json", *files)
    assert (done.returncode, files_in(done)) == (int(bool(expected)), expected)


def test_a_named_file_that_cannot_be_checked_is_never_passed_in_silence(operator):
    missing = operator.run("check", "api/v1/nothing.go")
    assert missing.returncode == 2
    assert "api/v1/nothing.go: no such directory or file" in missing.stderr
    operator.write("crddoc.toml", 'exclude = ["old/"]\n')
    operator.write("old/crd.yaml", "a: 1\n")
    assert "skipped old/crd.yaml: it is excluded" in operator.run("check", "old/crd.yaml").stdout


def test_concise_lines_start_from_the_current_directory(operator):
    assert operator.run("check", "--format=concise").stdout == ""
    reword(operator)
    done = crddoc("check", "--format=concise", "greenhouse_types.go", cwd=operator.root / "api/v1")
    assert done.stdout == (
        f"greenhouse_types.go:{operator.line(TYPES, 'wall vents')}: error[description-drift]: "
        "the CRD's description of GreenhouseSpec.Vents is not what its comment generates\n"
    )
