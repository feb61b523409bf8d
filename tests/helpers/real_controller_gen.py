"""Runs real releases of controller-gen. As a script, it regenerates the CRDs in testdata/."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from crddoc.controllergen.release import Release
from helpers.real_tools import CACHE, go_install

TESTDATA = Path(__file__).parents[2] / "testdata"
PACKAGE = "sigs.k8s.io/controller-tools/cmd/controller-gen"
RELEASES = (
    *("v0.8.0", "v0.11.3", "v0.13.0", "v0.14.0", "v0.16.4", "v0.17.3"),
    *("v0.19.0", "v0.20.1", "v0.21.0", "v0.22.0", "v0.23.0"),
)
# Where the committed output goes: fixture, release, options and directory.
GOLDEN = (
    ("operator", "v0.21.0", "", "operator/config/crd/bases"),
    ("operator", "v0.13.0", "", "golden/operator-first-era"),
    ("operator", "v0.14.0", "", "golden/operator-second-era"),
    ("operator", "v0.21.0", "maxDescLen=40", "golden/operator-cut"),
    ("operator", "v0.21.0", "maxDescLen=0", "golden/operator-bare"),
    ("markers", "v0.16.4", "", "golden/markers-earlier"),
    ("markers", "v0.23.0", "generateEmbeddedObjectMeta=true", "golden/markers-newest"),
)


def release_number(release):
    return Release(*map(int, release.split(".")[1:]))


def go_environment(release):
    """Releases before v0.15 neither build nor run with a Go after 1.21."""
    if release_number(release) >= (15, 0):
        return dict(os.environ)
    prefix = CACHE / "go-1.21"
    if not (prefix / "bin" / "go").exists():
        conda = shutil.which("micromamba") or "conda"
        channel = ["--override-channels", "-c", "conda-forge"]
        command = [conda, "create", "-qy", "-p", prefix, *channel, "go-nocgo=1.21"]
        subprocess.run(command, check=True)
    environment = {key: value for key, value in os.environ.items() if key != "GOROOT"}
    return environment | {"PATH": f"{prefix / 'bin'}{os.pathsep}{os.environ['PATH']}"}


def lay_fixture(name, release, directory):
    """Copy a fixture without the `since_MINOR_PATCH.go` files that a release cannot read."""
    shutil.copytree(TESTDATA / name, directory, dirs_exist_ok=True)
    for path in directory.rglob("since_*.go"):
        if tuple(map(int, re.findall(r"\d+", path.stem))) > release_number(release):
            path.unlink()
    download_modules(directory)


def download_modules(directory):
    subprocess.run(["go", "mod", "tidy"], cwd=directory, check=True, capture_output=True)


def controller_gen(release):
    """A release's program, and the environment to run it in."""
    environment = go_environment(release)
    return go_install(PACKAGE, release, environment), environment


def run_generator(release, directory, output, options="", flags=()):
    program, environment = controller_gen(release)
    command = [program, *flags, f"crd:{options}".rstrip(":"), "paths=./...", f"output:dir={output}"]
    return subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)


def generate(release, directory, output, options=""):
    done = run_generator(release, directory, output, options)
    assert done.returncode == 0, done.stderr[:3000]


def write_golden(fixture, release, options, output):
    with tempfile.TemporaryDirectory() as directory:
        lay_fixture(fixture, release, Path(directory))
        generate(release, directory, output, options)


if __name__ == "__main__":
    for *arguments, output in GOLDEN:
        shutil.rmtree(TESTDATA / output, ignore_errors=True)
        write_golden(*arguments, TESTDATA / output)
