"""Runs `crddoc fix`, and writes copies of the generator's files as other tools would."""

import json
import re
import subprocess
import sys

import yaml

from helpers.example import ANNOTATION, BASES
from helpers.harness import ENVIRONMENT

HOSE_TYPES = "api/v1/hose_types.go"
HOSES = f"{BASES}/garden.example.com_hoses.yaml"
HOSE = """
    package v1

    import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

    // +kubebuilder:object:root=true

    // Hose carries water: from the tap to a bed, or from the tap to any sprinkler nearby.
    type Hose struct {
        metav1.TypeMeta   `json:",inline"`
        metav1.ObjectMeta `json:"metadata,omitempty"`

        // Length is in metres.
        Length int `json:"length"`
    }
"""
NAMESPACE = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: garden\n"
SERVICE = "apiVersion: v1\nkind: Service\nmetadata:\n  name: garden\n"


def run_fix(repo, *arguments, status=0):
    """What it printed."""
    done = repo.run("fix", *arguments)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def changed_files(repo):
    lines = repo.git("status", "--porcelain", "--untracked-files=all").splitlines()
    return sorted(line.split()[-1] for line in lines)


def assert_patch_does_the_same(repo, *arguments):
    """`--diff` writes nothing, and its patch does what `fix` does. All ends up fixed and staged."""
    repo.commit()
    command = [sys.executable, "-m", "crddoc", "fix", "--diff", *arguments]
    patch = subprocess.run(command, cwd=repo.root, env=ENVIRONMENT, capture_output=True).stdout
    assert changed_files(repo) == []
    subprocess.run(["git", "apply", "--index"], input=patch, cwd=repo.root, check=True)
    patched = repo.git("write-tree")
    repo.git("reset", "--hard")
    run_fix(repo, *arguments)
    repo.git("add", "--all")
    assert repo.git("write-tree") == patched


class _IndentingLists(yaml.SafeDumper):
    def increase_indent(self, flow=False, indentless=False):
        return super().increase_indent(flow, False)


def _text(dumper, text):
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_IndentingLists.add_representer(str, _text)


def as_yq(text):
    return yaml.dump(yaml.safe_load(text), Dumper=_IndentingLists, sort_keys=False, width=10_000)


def as_json(text):
    return json.dumps(yaml.safe_load(text), indent=2, sort_keys=True) + "\n"


def as_windows(text):
    return "\ufeff" + text.replace("\n", "\r\n")


def as_template(text):
    labels = '  labels:\n    {{- include "labels" . | nindent 4 }}\n  name: '
    keep = "    {{- if .Values.keep }}\n    helm.sh/resource-policy: keep\n    {{- end }}\n"
    body = re.sub("(?m)^  name: ", labels, text.removeprefix("---\n"))
    return (
        f"{{{{- if .Values.crds }}}}\n{body.replace(ANNOTATION, keep + ANNOTATION)}{{{{- end }}}}\n"
    )


def as_operator_sdk(text):
    status = 'status:\n  acceptedNames:\n    kind: ""\n    plural: ""\n  conditions: null\n'
    stamped = text.replace(ANNOTATION, ANNOTATION + "  creationTimestamp: null\n")
    return stamped.removeprefix("---\n") + status


def as_list(texts):
    items = list(map(yaml.safe_load, texts))
    return (
        json.dumps({"apiVersion": "v1", "items": items, "kind": "List"}, indent=4, sort_keys=True)
        + "\n"
    )


def copies_of(repo):
    """Every kind of copy of the generator's files, by its path."""
    files = {path.name: path.read_text() for path in sorted((repo.root / BASES).iterdir())}
    copies = {
        "chart/Chart.yaml": "name: garden\nversion: 1.0.0\n",
        "chart/values.yaml": "crds: true\nkeep: true\n",
        "plain-chart/Chart.yaml": "name: garden-crds\nversion: 1.0.0\n",
        "dist/install.yaml": f"{NAMESPACE}{''.join(files.values())}---\n{SERVICE}",
        "dist/yq.yaml": "---\n".join(map(as_yq, files.values())),
        "dist/list.json": as_list(files.values()),
        "dist/windows.yaml": as_windows("".join(files.values())),
    }
    for name, text in files.items():
        group, plural = name.removesuffix(".yaml").split("_")
        copies |= {
            f"chart/templates/crd-{plural}.yaml": as_template(text),
            f"plain-chart/crds/{name}": "# Copyright The Garden Authors.\n" + text,
            f"bundle/manifests/{name}": as_operator_sdk(text),
            f"jsonnet/{plural}-crd.json": as_json(text),
            f"windows/{plural}.{group}.yaml": as_windows(text),
        }
    return copies


def lay_copies(repo):
    for path, text in copies_of(repo).items():
        repo.write(path, text.encode())
    repo.commit()


def assert_copies_follow(repo):
    for path, text in copies_of(repo).items():
        assert repo.read(path) == text, path
