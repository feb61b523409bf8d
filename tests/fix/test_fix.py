import json
import random
import signal
import subprocess
import sys

import pytest
import yaml
from helpers.example import (
    GREENHOUSES,
    SHARED,
    SPRINKLERS,
    TYPES,
    as_chart,
    drift,
    load,
    reword,
    spec_of,
)
from helpers.fixing import assert_patch_does_the_same
from helpers.harness import ENVIRONMENT
from helpers.platforms import on_posix
from helpers.random_go import random_comment

VENTS = "\t// Vents is the number of roof vents.\n"


def fixed(operator):
    done = operator.run("fix")
    assert done.returncode == 0, done.stdout + done.stderr
    assert drift(operator, "--ignore=crd-missing")["findings"] == []
    return done


@pytest.mark.parametrize(
    ("comment", "spelled"),
    [
        ("Vents: how many.", "'Vents: how many.'"),
        ("true", '"true"'),
        ("1:20", '"1:20"'),
        ("=", "="),
        ("One.\n\t//\n\t//   Two.", "|-\n                  One.\n\n                    Two."),
        ("Tab\there, größer.", '"Tab\\there, größer."'),
        ("word " * 12 + "end", "word " * 10 + "word\n                  word end"),
    ],
)
def test_only_the_description_changes_and_as_the_generator_spells_it(operator, comment, spelled):
    before = operator.read(GREENHOUSES)
    operator.edit(TYPES, VENTS, f"\t// {comment}\n")
    assert f"fixed {GREENHOUSES}: 1 description" in fixed(operator).stdout
    assert operator.read(GREENHOUSES) == before.replace(
        "Vents is the number of roof vents.", spelled
    )
    assert "Nothing needs fixing" in fixed(operator).stdout


LAYOUTS = {
    "crlf.yaml": lambda text: "\ufeff# größer\r\n" + text.replace("\n", "\r\n"),
    "bundle.yaml": lambda text: f"# 🌱\nkind: Namespace\n{text}---\nkind: Service",
    "pretty.json": lambda text: json.dumps(yaml.safe_load(text), indent=2),
    "compact.json": lambda text: json.dumps(yaml.safe_load(text), separators=(",", ":")),
    "commented.yaml": lambda text: text.replace("format: int32\n", "format: int32 # why\n"),
}


@on_posix
def test_removing_and_restoring_comments_restores_every_layout(operator):
    for path, layout in LAYOUTS.items():
        operator.write(path, layout(operator.read(GREENHOUSES)).encode())
    as_chart(operator, operator.read(GREENHOUSES))
    (operator.root / "crlf.yaml").chmod(0o750)
    operator.commit()
    operator.edit(TYPES, VENTS, "")
    operator.edit(SHARED, "valve", "tap")
    fixed(operator)
    assert "Vents is" not in operator.read("compact.json")
    assert "descriptions-only" in operator.run("diff", "HEAD", ".", "--format=json").stdout
    operator.git("checkout", "api")
    fixed(operator)
    assert operator.git("status", "--porcelain") == ""


@pytest.mark.parametrize("seed", range(6))
def test_any_comment_survives_any_layout(operator, seed):
    rng = random.Random(seed)
    crd = load(operator)
    operator.write("wide.yaml", yaml.safe_dump(crd, indent=rng.choice([3, 4]), width=999).encode())
    operator.write("flow.yaml", yaml.safe_dump(crd, default_flow_style=True).encode())
    operator.write("crd.json", json.dumps(crd, indent=1).encode())
    as_chart(operator, operator.read(GREENHOUSES))
    operator.write("Makefile", "crds:\n\tcontroller-gen crd\n")
    lines = [
        "\n".join(random_comment(rng)) if line.strip()[:4].istitle() and "// " in line else line
        for line in operator.read(TYPES).split("\n")
    ]
    operator.write(TYPES, "\n".join(filter(None, lines)).encode())
    fixed(operator)
    wanted = spec_of(load(operator))
    assert [spec_of(load(operator, path)) for path in ("wide.yaml", "flow.yaml")] == [wanted] * 2
    assert spec_of(json.loads(operator.read("crd.json"))) == wanted


def test_braces_are_escaped_only_in_a_template(operator):
    chart = as_chart(operator, operator.read(GREENHOUSES))
    operator.edit(TYPES, "roof vents", "{{ .roof }} vents")
    fixed(operator)
    assert "number of {{ .roof }} vents" in operator.read(GREENHOUSES)
    assert "number of {{`{{`}} .roof }} vents" in operator.read(chart)


def test_a_yaml_comment_after_the_description_is_kept(operator):
    operator.edit(GREENHOUSES, "roof vents.", "roof vents. # keep me")
    operator.edit(TYPES, "of roof", "of\n\t// wall")
    fixed(operator)
    assert 'description: "Vents is the number of\\nwall vents." # keep me' in operator.read(
        GREENHOUSES
    )


def test_diff_prints_a_patch_that_git_applies_and_writes_nothing(operator):
    for path in ("crlf.yaml", "bundle.yaml", "compact.json"):
        operator.write(f"a dir/ö {path}", LAYOUTS[path](operator.read(GREENHOUSES)).encode())
    reword(operator)
    operator.edit(SHARED, "\t// Minutes is how long the valve stays open.\n", "")
    assert_patch_does_the_same(operator)
    assert "wall vents" in operator.read("a dir/ö crlf.yaml")


def test_ignored_frozen_and_linked_files_are_left_alone(operator):
    before = operator.read(GREENHOUSES)
    outside = operator.root.parent / "outside.yaml"
    outside.write_text(before)
    (operator.root / "link.yaml").symlink_to(outside)
    operator.write("op-1.0.0.yaml", before.encode())
    operator.write("crddoc.toml", '[[ignore]]\ncrd = "greenhouses.*"\n')
    operator.edit(SHARED, "valve", "tap")
    fixed(operator)
    assert "tap stays" in operator.read(SPRINKLERS)
    assert [operator.read(p) for p in (GREENHOUSES, "link.yaml", "op-1.0.0.yaml")] == [before] * 3


def test_an_example_in_a_comment_does_not_pass_for_the_files_style(operator):
    example = "// Example:\n//  description: " + "word " * 20 + "end\n"
    operator.edit(TYPES, "// Greenhouse is a heated", example + "// Greenhouse is a heated")
    fixed(operator)
    operator.edit(TYPES, "roof vents.", "roof vents," + " and more" * 8 + ".")
    fixed(operator)
    assert "and more and more\n" in operator.read(GREENHOUSES)


def test_an_edit_that_would_reach_further_through_an_alias_is_refused(operator):
    operator.edit(GREENHOUSES, "  vents:\n", "  vents: &vents\n")
    operator.write(GREENHOUSES, (operator.read(GREENHOUSES) + "extra: *vents\n").encode())
    before = operator.read(GREENHOUSES)
    reword(operator)
    done = operator.run("fix")
    assert (done.returncode, operator.read(GREENHOUSES)) == (2, before)
    assert "through an alias" in done.stderr


def test_a_read_only_file_is_left_and_the_others_are_fixed(operator):
    (operator.root / GREENHOUSES).chmod(0o444)
    operator.edit(SHARED, "valve", "tap")
    done = operator.run("fix")
    assert (done.returncode, f"{GREENHOUSES}: left as it is: it is read-only" in done.stderr) == (
        2,
        True,
    )
    assert ("tap" in operator.read(GREENHOUSES), "tap" in operator.read(SPRINKLERS)) == (
        False,
        True,
    )


@on_posix
def test_a_write_that_fails_half_way_loses_nothing(operator):
    import resource

    reword(operator)
    operator.commit()
    done = subprocess.run(
        [sys.executable, "-B", "-m", "crddoc", "fix"],
        cwd=operator.root,
        env=ENVIRONMENT,
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert (done.returncode, b"file too large" in done.stderr) == (2, True)
    assert operator.git("status", "--porcelain") == ""


# Runs `crddoc fix`, and signals it while a temporary file is open.
FIX_AND_BE_STOPPED = """
import os, signal, sys
from crddoc.cli.main import main

os.fsync = lambda descriptor: os.kill(os.getpid(), signal.SIGTERM)
sys.argv = ["crddoc", "fix"]
main()
"""


@on_posix
def test_sigterm_leaves_whole_files_and_no_temporary_one(operator):
    operator.edit(SHARED, "valve", "tap")
    operator.commit()
    command = [sys.executable, "-c", FIX_AND_BE_STOPPED]
    done = subprocess.run(command, cwd=operator.root, env=ENVIRONMENT)
    assert done.returncode == -signal.SIGTERM
    assert operator.git("status", "--porcelain") == f"M {GREENHOUSES}"
    fixed(operator)
