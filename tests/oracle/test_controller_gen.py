"""crddoc's model against real releases of controller-gen."""

import os
import subprocess

import pytest
from helpers.random_go import Package
from helpers.real_controller_gen import (
    GOLDEN,
    RELEASES,
    TESTDATA,
    generate,
    lay_fixture,
    release_number,
    write_golden,
)

from crddoc.controllergen.builder import Builder
from crddoc.controllergen.options import Options
from crddoc.engine.run import open_project
from crddoc.readers.crd.model import versions
from crddoc.rules.crds.binding import candidates
from crddoc.rules.crds.comparison import discover
from crddoc.schema.compare import differences

SEEDS = range(int(os.environ.get("ORACLE_SEEDS", "3")))
CRDS = "config/crd/bases"
DRIFT = "description-drift,field-drift,marker-drift,crd-missing"


@pytest.fixture(scope="module")
def modules():
    done = subprocess.run(["go", "env", "GOMODCACHE"], capture_output=True, text=True, check=True)
    return {"GOMODCACHE": done.stdout.strip()}


def lay_random(repo, release, type_seed, prose_seed):
    if not (repo.root / "go.mod").exists():
        lay_fixture("operator", release, repo.root)
        subprocess.run(["rm", "-r", "api", "config"], cwd=repo.root, check=True)
    repo.write("api/v1/types.go", Package(type_seed, prose_seed).source().encode())


def assert_same_schemas(repo, options):
    """Equality with no inference and no tolerance in between."""
    project = open_project(str(repo.root))
    crds = discover(project)[0]
    assert crds
    for crd in crds:
        kinds = {
            kind.package.version: kind
            for kind in candidates(
                project, [p for p in project.api.packages if p.group == crd.group], crd
            )
        }
        for version in versions(crd.load()):
            expected = Builder(options).kind(kinds[version.name])
            found = [
                (d.path, d.keyword, d.old, d.new) for d in differences(expected, version.schema)
            ]
            assert found[:5] == []


def assert_clean(repo, modules):
    report = repo.check("--strict", "--select", DRIFT, env=modules)
    assert (report["findings"], report["unchecked"], report["skipped"]) == ([], [], [])
    assert report["status"] == 0


def snapshot(directory):
    return {path.name: path.read_text() for path in directory.iterdir()}


@pytest.mark.parametrize("release", RELEASES)
def test_every_marker(repo, modules, release):
    lay_fixture("markers", release, repo.root)
    generate(release, repo.root, CRDS)
    assert_same_schemas(repo, Options(release_number(release)))
    assert_clean(repo, modules)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("release", RELEASES)
def test_random_types_then_fix_writes_the_generators_bytes(repo, modules, release, seed):
    seed = f"{release} {seed}"
    lay_random(repo, release, seed, seed)
    generate(release, repo.root, CRDS)
    assert_same_schemas(repo, Options(release_number(release)))
    assert_clean(repo, modules)

    repo.write("Makefile", "manifests:\n\tcontroller-gen crd paths=./...\n")
    lay_random(repo, release, seed, f"{seed} reworded")
    done = repo.run("fix", env=modules)
    assert done.returncode == 0, done.stdout + done.stderr
    generate(release, repo.root, repo.root.parent / "regenerated")
    assert snapshot(repo.root / CRDS) == snapshot(repo.root.parent / "regenerated")


@pytest.mark.parametrize("limit", [0, 25, 140])
@pytest.mark.parametrize("release", ["v0.13.0", "v0.16.4", RELEASES[-1]])
def test_max_desc_len(repo, modules, release, limit):
    lay_random(repo, release, limit, release)
    generate(release, repo.root, CRDS, f"maxDescLen={limit}")
    assert_same_schemas(repo, Options(release_number(release), limit))
    if limit == 0:  # the one setting that a CRD cannot tell from having lost its descriptions
        repo.write("Makefile", "crds:\n\tcontroller-gen crd:maxDescLen=0\n")
    assert_clean(repo, modules)


@pytest.mark.parametrize(("fixture", "release", "options", "output"), GOLDEN)
def test_committed_crds_are_the_generators(tmp_path, fixture, release, options, output):
    write_golden(fixture, release, options, tmp_path)
    assert snapshot(TESTDATA / output) == snapshot(tmp_path), "run `nox -s golden`"
