"""`fix` beside real releases of controller-gen: from nothing, and after seeded edits."""

import json
import os
import random
import re
import shutil
import subprocess

import pytest
from helpers.random_go import Package
from helpers.real_controller_gen import RELEASES, generate, lay_fixture

from crddoc.readers.yaml import load

SEEDS = range(int(os.environ.get("ORACLE_SEEDS", "1")))
CRDS = "config/crd/bases"
TYPES = "api/v1/types.go"
BUNDLE = "dist/crds.yaml"
JSON_COPY = "jsonnet/first.json"
OPTIONS = ("", "maxDescLen=60", "generateEmbeddedObjectMeta=true")
KIND = """
// {name} is new.
// +kubebuilder:subresource:status
{marker}type {name} struct {{
\tmetav1.TypeMeta `json:",inline"`
\tmetav1.ObjectMeta `json:"metadata"`
\tSpec T{number} `json:"spec"`
}}
"""
ROOT_MARKERS = (
    "resource:scope=Cluster,shortName=k;y,categories=all",
    'printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`',
    "subresource:status",
    'deprecatedversion:warning="on"',
)


def replace_one(repo, rng, pattern, replacement):
    source = repo.read(TYPES)
    found = rng.choice(list(re.finditer(pattern, source)))
    edited = source[: found.start()] + found.expand(replacement) + source[found.end() :]
    repo.write(TYPES, edited.encode())


def add_field(repo, rng):
    number = rng.randrange(100, 10_000)
    field = f'\t// New.\n\tN{number} []string `json:"f{number}"`\n'
    replace_one(repo, rng, r"type Kind\d struct \{\n", rf"\g<0>{field}")


def remove_field(repo, rng):
    replace_one(repo, rng, r'(?m)^(\tF\d+ .*`json:)"f.*"`', r'\1"-"`')


def remove_markers(repo, rng):
    for _ in range(10):
        replace_one(repo, rng, r"(?m)^\t?// \+(?:kubebuilder:(?!storage)|optional).*\n", "")


def add_root_marker(repo, rng):
    marker = f"// +kubebuilder:{rng.choice(ROOT_MARKERS)}\n"
    replace_one(repo, rng, r"(?m)^type Kind[12] ", rf"{marker}\g<0>")


def add_kind(repo, rng):
    name = rng.choice(["Policy", "Index", "Person", "DNS", "Bus"])
    if f"type {name} " not in repo.read(TYPES):
        kind = KIND.format(name=name, marker="", number=rng.randrange(20))
        repo.write(TYPES, (repo.read(TYPES) + kind).encode())


def remove_kind(repo, rng):
    source = repo.read(TYPES)
    repo.write(
        TYPES,
        re.sub(r"(type Kind2 struct \{\n)(?s:.*?)\tmetav1.TypeMeta.*\n", r"\1", source).encode(),
    )


def add_version(repo, rng):
    version = rng.choice(["v1alpha1", "v2"])
    head = repo.read(TYPES).partition("\n\n")[0].replace("package v1", f"package {version}")
    imports = '\n\nimport metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"\n\ntype T0 string\n'
    kind = KIND.format(name="Kind0", marker="", number=0)
    repo.write(f"api/{version}/types.go", (head + imports + kind).encode())
    repo.edit(TYPES, "\ntype Kind0 ", "\n// +kubebuilder:storageversion\ntype Kind0 ")


def rewrite_all(repo, rng):
    shutil.rmtree(repo.root / "api")
    repo.write(TYPES, Package(rng.random(), rng.random()).source().encode())


EDITS = (
    add_field,
    remove_field,
    remove_markers,
    add_root_marker,
    add_kind,
    remove_kind,
    add_version,
)


def generated_files(directory):
    return {path.name: path.read_text() for path in sorted(directory.iterdir())}


def copies_of(files):
    first = load(files["random.example.com_kind0s.yaml"], "")
    return {
        BUNDLE: "".join(files.values()),
        JSON_COPY: json.dumps(first, indent=2, ensure_ascii=False) + "\n",
    }


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("release", RELEASES)
def test_fix_writes_the_generators_files(repo, release, seed):
    rng = random.Random(f"{release} {seed}")
    options = rng.choice(OPTIONS)
    cache = subprocess.check_output(["go", "env", "GOMODCACHE"], text=True).strip()

    def fix_and_compare():
        done = repo.run("fix", "--prune", env={"GOMODCACHE": cache})
        assert done.returncode == 0, done.stdout + done.stderr
        output = repo.root.parent / "generated"
        shutil.rmtree(output, ignore_errors=True)
        generate(release, repo.root, output, options)
        assert generated_files(repo.root / CRDS) == generated_files(output)
        return copies_of(generated_files(output))

    lay_fixture("operator", release, repo.root)
    shutil.rmtree(repo.root / "config")
    program = f"go run sigs.k8s.io/controller-tools/cmd/controller-gen@{release}"
    generator = f"crd:{options}".rstrip(":")
    makefile = f"crds:\n\t{program} {generator} paths=./... output:dir={CRDS}\n"
    repo.write("Makefile", makefile.encode())
    # Random markers make CRDs that no server would take.
    repo.write("crddoc.toml", '[rules]\ncrd-invalid = "off"\n')
    rewrite_all(repo, rng)
    for path, text in fix_and_compare().items():
        repo.write(path, text.encode())
    if not options:  # then the files themselves show all of the recipe
        (repo.root / "Makefile").unlink()

    for edits in (rng.sample(EDITS, 3), rng.sample(EDITS, 3), [rewrite_all]):
        for edit in edits:
            edit(repo, rng)
        copies = fix_and_compare()
        assert repo.read(BUNDLE) == copies[BUNDLE]
        assert json.loads(repo.read(JSON_COPY)) == json.loads(copies[JSON_COPY])
