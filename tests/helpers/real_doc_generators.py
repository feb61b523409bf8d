"""Runs the real generators of references and code. As a script, it regenerates their fixture."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from helpers.harness import TESTDATA
from helpers.real_controller_gen import download_modules
from helpers.real_tools import go_install

FIXTURE = "generated-docs"
# The fixture's make target for each file.
TARGETS = {
    "docs/api.md": "markdown",
    "docs/api.adoc": "asciidoc",
    "docs/api.html": "html",
    "openapi/openapi.go": "openapi",
    "client/api/v1/oven.go": "client",
    "client/api/v1/ovenspec.go": "client",
    "client/api/v1/stage.go": "client",
}
CRD = "crds/bakery.example.com_ovens.yaml"
_HTML_GENERATOR = ("github.com/ahmetb/gen-crd-api-reference-docs", "v0.3.0")
_GENERATORS = (
    _HTML_GENERATOR,
    ("sigs.k8s.io/controller-tools/cmd/controller-gen", "v0.21.0"),
    ("github.com/elastic/crd-ref-docs", "v0.2.0"),
    ("k8s.io/kube-openapi/cmd/openapi-gen", "v0.0.0-20250910181357-589584f1c912"),
    ("k8s.io/code-generator/cmd/applyconfiguration-gen", "v0.35.0"),
)


def generate(directory):
    """Run every generator in a copy of the fixture, and give the text of each file."""
    programs = [str(go_install(*generator).parent) for generator in _GENERATORS]
    modules = subprocess.check_output(["go", "env", "GOMODCACHE"], text=True).strip()
    environment = os.environ | {
        "PATH": os.pathsep.join([*programs, os.environ["PATH"]]),
        "TEMPLATES": f"{modules}/{'@'.join(_HTML_GENERATOR)}/template",
        "GIT_DIR": os.devnull,  # or the HTML names the current commit
    }
    command = ["make", "crds", *dict.fromkeys(TARGETS.values())]
    for path in TARGETS:  # the generated Go needs modules that the API does not
        (directory / path).unlink()
    download_modules(directory)
    done = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return {path: (directory / path).read_text() for path in (*TARGETS, CRD)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(TESTDATA / FIXTURE, scratch, dirs_exist_ok=True)
        for name, text in generate(Path(scratch)).items():
            (TESTDATA / FIXTURE / name).write_text(text)
