import os
import re
import subprocess
import sys

import pytest
from helpers.example import GREENHOUSES, SHARED, TYPES, drift, reword
from helpers.harness import ENVIRONMENT
from helpers.platforms import on_linux


def test_the_whole_text_of_a_finding(operator):
    reword(operator)
    go, crd = operator.line(TYPES, "// Vents is"), operator.line(GREENHOUSES, "Vents is")
    assert operator.run("check").stdout.splitlines() == [
        "error[description-drift]: the CRD's description of GreenhouseSpec.Vents is not what its "
        "comment generates",
        f"  --> {TYPES}:{go}",
        f"{go} | // Vents is the number of wall vents.",
        "   = Vents is the number of [-roof-] {+wall+} vents.",
        f"   = {GREENHOUSES}:{crd} v1 .spec.vents",
        "   = help: Regenerate the CRDs with controller-gen (usually `make manifests`), or run "
        "`crddoc fix`.",
        "",
        "unchecked: 6 nodes: the source of k8s.io/apimachinery@v0.29.15 is absent; run "
        "`go mod download` to have it checked (GOPROXY is off)",
        "1 error.",
        "2 CRDs bound, 31 nodes compared, 6 unchecked, 0 files skipped",
    ]


def test_white_space_is_shown_when_nothing_else_differs(operator):
    operator.edit(TYPES, "number of roof", "number\n\t// of roof")
    assert "number [-·-] {+↵+} of roof" in operator.run("check").stdout


def test_verbose_lists_what_is_left_out(operator):
    for name in ("a", "b", "op-1.0.0"):
        operator.write(f"{name}.yaml", operator.read(GREENHOUSES).encode())
    operator.edit(SHARED, "valve", "tap")
    brief, verbose = operator.run("check").stdout, operator.run("check", "--verbose").stdout
    assert ("and 2 more places, 4 files in all" in brief, "op-1.0.0" in brief) == (True, False)
    assert (verbose.count(".minutes"), "skipped op-1.0.0.yaml" in verbose) == (7, True)


@pytest.mark.parametrize(("env", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_follows_the_terminal(operator, env, coloured):
    reword(operator)
    reader, terminal = os.openpty()
    command = [sys.executable, "-m", "crddoc", "check"]
    subprocess.run(
        command, cwd=operator.root, stdout=terminal, env=ENVIRONMENT | {"TERM": "xterm"} | env
    )
    assert (b"\x1b[" in os.read(reader, 4096)) == coloured


def test_rules_are_listed_and_explained(repo):
    assert re.search(r"^crd-missing +error +A kind", repo.run("rules").stdout, re.MULTILINE)
    assert "//crddoc:ignore field-drift" in repo.run("rules", "field-drift").stdout
    done = repo.run("rules", "feild-drift")
    assert (done.returncode, "did you mean 'field-drift'" in done.stderr) == (2, True)


@on_linux
def test_findings_are_the_same_on_any_number_of_cores(operator):
    # Enough bytes for a second worker to be worth starting.
    padding = "# " + "x" * 2_000_000 + "\n"
    for path in operator.root.glob("config/crd/bases/*"):
        path.write_text(path.read_text() + padding)
    operator.edit(SHARED, "valve", "tap")
    operator.edit(SHARED, "MinLength=9", "MinLength=8")
    on_all = drift(operator)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        assert drift(operator) == on_all
    finally:
        os.sched_setaffinity(0, cores)
    assert [len(finding["related"]) for finding in on_all["findings"]] == [3, 3]
