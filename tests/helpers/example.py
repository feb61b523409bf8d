"""The example operator in testdata/, and ways to change it."""

import shutil

import yaml

from helpers.harness import TESTDATA

TYPES = "api/v1/greenhouse_types.go"
SHARED = "api/shared/schedule.go"
BASES = "config/crd/bases"
GREENHOUSES = f"{BASES}/garden.example.com_greenhouses.yaml"
SPRINKLERS = f"{BASES}/garden.example.com_sprinklers.yaml"
ANNOTATION = "    controller-gen.kubebuilder.io/version: v0.21.0\n"
DRIFT = "description-drift,field-drift,marker-drift,crd-missing,crd-orphaned,generator-error"
MAKEFILE = "manifests:\n\tcontroller-gen crd paths=./...\n"


def use_golden(repo, name):
    """Replace the CRDs with what another run of the generator wrote."""
    shutil.copytree(TESTDATA / "golden" / name, repo.root / BASES, dirs_exist_ok=True)


def reword(repo):
    repo.edit(TYPES, "number of roof vents", "number of wall vents")


def drift(repo, *arguments, env=None):
    return repo.check("--select", DRIFT, *arguments, env=env)


def places(finding):
    return [(place["file"], place["path"]) for place in finding["related"]]


def reasons(report, key):
    return " | ".join(entry["reason"] for entry in report[key])


def load(repo, path=GREENHOUSES):
    return yaml.safe_load(repo.read(path))


def spec_of(crd):
    """The schema of `.spec` in the first version."""
    return crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]


def save(repo, crd, path=GREENHOUSES, **style):
    repo.write(path, yaml.safe_dump(crd, **style).encode())


def as_chart(repo, text, name="crd.yaml"):
    """Write a CRD as a chart's template, the way chart generators wrap one."""
    labels = 'metadata:\n  labels:\n    {{- include "labels" . | nindent 4 }}\n'
    body = text.removeprefix("---\n").replace("metadata:\n", labels, 1)
    body = body.replace(ANNOTATION, "    owner: {{ .Release.Namespace }}/{{ .Release.Name }}\n")
    head = "{{- /* Generated.\nDo not: edit */ -}}\n{{- if .Values.crds }}\n"
    repo.write("chart/Chart.yaml", "name: greenhouse\nversion: 1.0.0\n")
    repo.write("chart/values.yaml", "crds: true\n")
    repo.write("chart/crds/sprinklers.yaml", repo.read(SPRINKLERS).encode())
    repo.write(f"chart/templates/{name}", f"{head}{body}{{{{- end }}}}\n".encode())
    return f"chart/templates/{name}"
