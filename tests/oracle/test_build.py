"""Runs builds with the real make, bash, yq, jq, sed, perl and kustomize, and compares."""

import os
import random
import subprocess

import pytest
import yaml
from helpers.builds import MAKEFILES, SCRIPTS, SUPPORT
from helpers.example import BASES, GREENHOUSES
from helpers.harness import TESTDATA
from helpers.real_tools import go_install

from crddoc.engine.run import open_project
from crddoc.readers.crd.discover import read_crds
from crddoc.rules.crds.recipes.apply import apply_edits
from crddoc.rules.crds.recipes.recipes import Recipes

NAME = "greenhouses.garden.example.com"
SPEC = ".spec.versions[0].schema.openAPIV3Schema.properties.spec"
POINTER = "/spec/versions/0/schema/openAPIV3Schema/properties/spec"
TOOL = """#!/bin/sh
directory=${PWD#"$TOP"} IFS="|"
printf "%s\\0" "${directory#/}|$*" >>"$TOP/calls"
"""
GENERATOR = f'#!/bin/sh\ncp {TESTDATA}/operator/{BASES}/* "${{3#*dir=}}"\n'


@pytest.fixture(scope="session")
def path(tmp_path_factory):
    """A PATH with the real editors, a generator that copies its known output, and `tool`."""
    directory = tmp_path_factory.mktemp("bin")
    for name, text in (("tool", TOOL), ("controller-gen", GENERATOR)):
        (directory / name).write_text(text)
        (directory / name).chmod(0o755)
    yq = go_install("github.com/mikefarah/yq/v4", "v4.45.1")
    kustomize = go_install("sigs.k8s.io/kustomize/kustomize/v5", "v5.6.0")
    return os.pathsep.join(map(str, [directory, yq.parent, kustomize.parent, os.environ["PATH"]]))


def make(repo, path):
    environment = {"PATH": path, "TOP": str(repo.root), "VERSION": "1.2.3"}
    subprocess.run(["make", "--silent", "all"], cwd=repo.root, env=environment, check=True)


@pytest.mark.parametrize(("text", "calls"), MAKEFILES + SCRIPTS)
def test_the_examples_make_the_calls_that_the_reader_is_held_to(repo, path, text, calls):
    files = {"Makefile": text}
    if (text, calls) in SCRIPTS:
        files = {"Makefile": "all:\n\tbash hack/run.sh one 'two words'\n", "hack/run.sh": text}
    for name, content in (SUPPORT | files).items():
        repo.write(name, content.encode())
    make(repo, path)
    assert repo.read("calls").replace(str(repo.root), "ROOT").split("\0")[:-1] == calls


def greenhouses(tree, file):
    [crd] = [crd for crd in read_crds(tree, file).crds if crd.name == NAME]
    return crd


def assert_followed(operator, path, script, file=GREENHOUSES):
    """The edits that crddoc finds turn the generator's output into what the real build leaves."""
    generated = yaml.safe_load(operator.read(GREENHOUSES))
    generate = f"controller-gen crd paths=./... output:crd:dir={BASES}"
    operator.write("Makefile", f"all:\n\t{generate}\n\tbash -e hack/edit.sh\n".encode())
    operator.write("hack/edit.sh", f"F={GREENHOUSES}\n{script}\n".encode())
    make(operator, path)
    project = open_project(str(operator.root))
    crd = greenhouses(project.tree, file)
    recipe = Recipes(project).of(crd)
    edited = apply_edits(recipe.edits, generated, crd.load())
    assert (len(recipe.runs), edited.unread, edited.refuted) == (1, [], [])
    assert edited.expected == crd.load()
    return edited.expected != generated


@pytest.mark.parametrize(
    "expression",
    [
        f"del({SPEC}.properties.beds.items.properties, {SPEC}.required)",
        f"{SPEC}.properties.beds.items.x-kubernetes-preserve-unknown-fields = true",
        f'{SPEC}.properties["vents"].description += "\\nSince $VERSION."',
        f"{SPEC}.properties.vents.default = strenv(VERSION)",
        f'{SPEC}.x-kubernetes-validations += [{{"rule": "self.a.matches(\\"x\\.y\\")"}}]',
        f'{SPEC}.required -= ["vents"]',
        f'{SPEC}.required += "beds"',
        f"del({SPEC}.properties.*.description)",
        f'del({SPEC}.properties | .. | select(has("description")).description)',
        f'({SPEC} | .. | select(has("minLength"))) |= del(.minLength)',
        f'with({SPEC}.properties.vents; .minimum = 0 | del(.maximum)) | .metadata.labels.a = "b"',
        f'{SPEC}.properties.climate *= {{"default": "Alpine", "nullable": true}}',
        f'{SPEC}.properties |= with_entries(select(.key != "vents"))',
        f'{SPEC}.properties.climate.enum |= map(select(. != "Alpine"))',
        f"{SPEC}.properties.beds.items = {SPEC}.properties.watering",
        f"{SPEC} as $spec | .spec.versions[1].schema.openAPIV3Schema.properties.spec = $spec",
        "del(.. | .description?)",
        'del(.. | select(key == "format"))',
        'del(.. | select(tag == "!!map" and .format == "int32") | .format)',
        '(.. | select(tag == "!!str" and key == "description")) |= sub("(\\w+) is", "${1} was")',
        'del(.spec.versions[] | select(.name == "v1beta1"))',
        '(.spec.versions[] | select(.name | test("beta")) | .served) = false',
        ".spec.versions |= reverse",
        ".spec.versions[-1].deprecated = false",
        '.metadata.annotations."helm.sh/resource-policy" = "keep" | sort_keys(..) | ... style=""',
        '. *n load("hack/more.yaml")',
        '(.spec.versions.0 | .. | select(has("maximum")) | del(.maximum)) += {"format": "byte"}',
    ],
)
def test_yq(operator, path, expression):
    operator.write("hack/more.yaml", "spec: {scope: Cluster, conversion: {strategy: None}}\n")
    quoted = expression.replace("$VERSION", "'$VERSION'")
    assert assert_followed(operator, path, f"yq -i '{quoted}' $F")


@pytest.mark.parametrize(
    "program",
    [
        'walk(if type == "object" then del(.format) else . end)',
        'walk(if type == "object" and has("enum") then .enum += ["x"] else . end)',
        'del(.. | objects | select(.type? == "integer") | .maximum)',
        'delpaths([paths(scalars) | select(contains(["watering", "description"]))])',
        ".spec.versions |= map(select(.storage)) | .spec.names.categories = [$name]",
        '(.. | strings) |= gsub("valve"; "tap")',
    ],
)
def test_jq(operator, path, program):
    script = f"yq -o json $F | jq --arg name all '{program}' | yq -P >new; mv new $F"
    assert assert_followed(operator, path, script)


@pytest.mark.parametrize(
    "script",
    [
        "sed -i '/format: int32/d' $F",
        "sed -i.bak -E -e 's/(maximum): [0-9]+/\\1: 99/' -e 's|valve|tap &|g' $F; rm $F.bak",
        "sed -i 's/\\(min[[:alpha:]]\\+\\): 9$/\\1: 1/;s/\\<Bed\\>/Plot (new)/' $F",
        "sed -i '/^ *vents:$/a\\                nullable: true' $F",
        "sed -i '/^  scope:/i\\  preserveUnknownFields: false' $F",
        "sed -i '/^ *enum:/,+3d' $F",
        "sed -i '/name: v1beta1/,/served:/{s/served: true/served: false/}' $F",
        "sed -i '0,/minLength/{//d}' $F",
        "sed -i '/list-map-keys:/{N;d};/list-type/c\\                nullable: true' $F",
        "sed -i '/Ready is/{n;s/boolean/string/}' $F",
        "sed -i ':a;N;$!ba;s/\\n\\n[^\\n]*//g' $F",
        "sed -i '/^$/d' $F",
        "perl -i -pe 's/\\s+format: int32\\n//g; s/Cron/Start/ unless /five/' $F",
        "perl -0pi -e 's{\\s*Changing.*?shocked\\.}{}gs; s/(maximum:) 12/$1 13/' $F",
        "perl -ni -e 'print unless /minLength/' $F",
        "grep -v -e 'maxLength:' -e 'minimum:' $F >new && mv new $F",
        "for f in config/crd/bases/*.yaml; do t=$(mktemp); sed /maximum/d $f >$t; cp $t $f; done",
        "find config/crd -name '*.yaml' -print0 | xargs -0 sed -i /maximum/d",
        'echo "$(sed /maximum/d $F)" >$F',
        f"yq -i 'del({SPEC}.required)' $F; yq -i '{SPEC}.required += [\"vents\", \"beds\"]' $F",
    ],
)
def test_editors_of_text(operator, path, script):
    assert assert_followed(operator, path, script)


@pytest.mark.parametrize("seed", range(25))
def test_random_chains_of_edits_and_copies(operator, path, seed):
    chance = random.Random(seed)
    file, lines = GREENHOUSES, []
    for number in range(4):
        keyword = chance.choice(["format", "maximum", "minLength", "default"])
        field = chance.choice(["vents", "climate", "beds", "watering"])
        editor = chance.choice(
            [
                f"yq 'del({SPEC}.properties.{field} | .. | .{keyword}?)'",
                f"yq '{SPEC}.properties.{field}.{keyword} = {number}'",
                f"sed '/ {keyword}:/d'",
                f"perl -pe 's/( {keyword}:).*/$1 {number}/'",
            ]
        )
        copy = f"crds/{number}/{os.path.basename(GREENHOUSES)}"
        source, target = os.path.dirname(file), os.path.dirname(copy)
        lines.append(f"mkdir -p {target}")
        lines.append(
            chance.choice(
                [
                    f"{editor} {file} >{copy}",
                    f"cat {file} | {editor} | tee {copy} >/dev/null",
                    f"cp {source}/*.yaml {target}; {editor} <{copy} >new; mv new {copy}",
                    f"(cd {target} && {{ echo '#'; {editor} ../../{file}; }} >../../{copy})",
                ]
            )
        )
        file = copy
    assert_followed(operator, path, "\n".join(lines), file)


def test_kustomize(operator, path):
    operator.write(
        "config/crd/kustomization.yaml",
        f"""
        resources: [bases/{os.path.basename(GREENHOUSES)}]
        patches:
        - path: conversion.yaml
        - target: {{kind: CustomResourceDefinition, name: green.*}}
          patch: |
            - {{op: add, path: {POINTER}/required/-, value: beds}}
            - {{op: remove, path: {POINTER}/properties/vents/maximum}}
            - {{op: copy, from: {POINTER}/properties/vents, path: {POINTER}/properties/a~1b}}
        - target: {{name: other}}
          patch: '- {{op: remove, path: /spec/versions/1}}'
        """,
    )
    operator.write(
        "config/crd/conversion.yaml",
        f"""
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {{name: {NAME}}}
        spec: {{conversion: {{strategy: Webhook}}, names: {{listKind: null}}}}
        """,
    )
    operator.write(
        "config/default/kustomization.yaml", "resources: [../crd]\ncomponents: [../old]\n"
    )
    operator.write(
        "config/old/kustomization.yaml",
        f"""
        kind: Component
        apiVersion: kustomize.config.k8s.io/v1alpha1
        patches:
        - target: {{name: {NAME}}}
          patch: '- {{op: replace, path: /spec/versions/1/served, value: false}}'
        """,
    )
    script = "kustomize build config/default >install.yaml"
    assert assert_followed(operator, path, script, "install.yaml")
    assert not assert_followed(operator, path, script)
