import os
import signal
import subprocess
import sys

import pytest
import yaml
from helpers.example import BASES, GREENHOUSES, SHARED, SPRINKLERS, TYPES, drift, reasons, reword
from helpers.harness import ENVIRONMENT
from helpers.platforms import IS_ROOT, on_posix

from crddoc import limits
from crddoc.errors import ReadError
from crddoc.readers.go.syntax import parse_source

SPRINKLER_TYPES = "api/v1/sprinkler_types.go"


def fails_but_checks_the_rest(operator, path, line, cause):
    operator.edit("api/v1beta1/types.go", "that open", "that shut")
    done = operator.run("check")
    assert done.returncode == 2
    assert f"crddoc: {path}{f':{line}' if line else ''}: " in done.stderr
    assert cause in done.stderr
    assert "that [-open.-] {+shut.+}" in done.stdout


@pytest.mark.parametrize(
    ("old", "new"),
    [("Radius int32 ", "Radius int32 ] "), ("type Sprinkler struct", "typ Sprinkler struct")],
)
def test_go_that_does_not_parse(operator, old, new):
    line = operator.line(SPRINKLER_TYPES, old)
    operator.edit(SPRINKLER_TYPES, old, new)
    fails_but_checks_the_rest(operator, SPRINKLER_TYPES, line, "Go syntax error")


def test_text_on_which_the_go_parser_stalls(monkeypatch):
    monkeypatch.setattr(limits, "PARSE_SECONDS", 0.2)
    with pytest.raises(ReadError, match=r"page\.go: parsing it passed the limit"):
        parse_source(b"package page\n" + b"<!--" * 15_000, "page.go")


def test_broken_yaml(operator):
    operator.edit(SPRINKLERS, "format: int32", "format: int32: 2")
    fails_but_checks_the_rest(
        operator, SPRINKLERS, operator.line(SPRINKLERS, "int32: 2"), "invalid YAML"
    )


def test_a_merge_conflict_above_the_schema(operator):
    operator.edit(SPRINKLERS, "  group:", "<<<<<<< HEAD\n  group:")
    fails_but_checks_the_rest(
        operator, SPRINKLERS, operator.line(SPRINKLERS, "<<<<<<<"), "it has a merge conflict"
    )


@pytest.mark.parametrize("length", [140, 300])
def test_a_truncated_crd(operator, length):
    operator.write(SPRINKLERS, operator.read(SPRINKLERS)[:length].encode())
    fails_but_checks_the_rest(operator, SPRINKLERS, 1, "is it cut short?")


def test_the_generators_nameless_crd_is_not_cut_short(operator):
    header = operator.read(SPRINKLERS).partition("  name:")[0]
    spec = {"group": "", "names": {"kind": "", "plural": ""}, "scope": "", "versions": None}
    operator.write(f"{BASES}/_.yaml", (header + yaml.safe_dump({"spec": spec})).encode())
    report = drift(operator)
    assert report["findings"] == report["skipped"] == []


@pytest.mark.parametrize("path", [SPRINKLER_TYPES, SPRINKLERS])
def test_bytes_that_are_not_utf8(operator, path):
    line = operator.line(path, "in metres")
    operator.write(path, operator.read(path).replace("in metres", "in mètres").encode("latin-1"))
    fails_but_checks_the_rest(operator, path, line, "byte 0xe8 is not UTF-8")


def test_utf16(operator):
    operator.write(SPRINKLERS, operator.read(SPRINKLERS).encode("utf-16"))
    fails_but_checks_the_rest(operator, SPRINKLERS, 1, "not UTF-8")


def test_a_loop_of_links_among_the_crds(operator):
    (operator.root / BASES / "loop.yaml").symlink_to("loop.yaml")
    fails_but_checks_the_rest(operator, f"{BASES}/loop.yaml", 0, "a loop of symbolic links")


@on_posix
@pytest.mark.skipif(IS_ROOT, reason="root can read everything")
def test_a_file_without_read_permission(operator):
    (operator.root / SPRINKLERS).chmod(0)
    fails_but_checks_the_rest(operator, SPRINKLERS, 0, "permission denied")


def test_a_third_partys_broken_files_are_skipped(operator):
    foreign = operator.read(SPRINKLERS).replace("garden.example.com", "other.example.org")
    operator.write("third/crd.yaml", foreign.replace("  group:", "\tgroup:").encode())
    operator.write("third/tool.go", "package tool\nfunc {")
    (operator.root / "third/loop.yaml").symlink_to("loop.yaml")
    (operator.root / "third/out.yaml").symlink_to("/etc/passwd")
    report = drift(operator)
    assert (report["status"], report["failures"]) == (0, [])
    assert [skip["file"] for skip in report["skipped"]] == [
        f"third/{name}.yaml" for name in ("crd", "loop", "out")
    ]
    assert "invalid YAML" in reasons(report, "skipped")


def test_nothing_to_check_is_a_failure(repo):
    repo.write("main.go", "package main\n")
    done = repo.run("check")
    assert (done.returncode, "nothing was checked" in done.stderr) == (2, True)
    assert "no such directory" in repo.run("check", "absent").stderr


def aliases(levels):
    lines = ["  a0: &a0 [x]"]
    lines += [f"  a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, levels)]
    return "status:\n" + "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    ("suffix", "cause"),
    [
        (aliases(30), "aliases expand past the limit"),
        ("status: " + "[" * 600 + "]" * 600, "nested past the limit"),
        ("status: &self [*self]", "circular alias"),
    ],
    ids=["aliases", "nesting", "cycle"],
)
def test_yaml_past_a_limit_is_refused(operator, suffix, cause):
    operator.write(SPRINKLERS, (operator.read(SPRINKLERS) + suffix).encode())
    done = operator.run("check")
    assert (done.returncode, SPRINKLERS in done.stderr, cause in done.stderr) == (2, True, True)


def test_an_oversized_file_is_refused_unread(operator):
    os.truncate(operator.root / SPRINKLERS, 1 << 32)
    fails_but_checks_the_rest(operator, SPRINKLERS, 0, "larger than the limit of 64 MiB")


def chain(body, length):
    types = (f"type T{n} {body.replace('NEXT', f'T{n + 1}')}\n" for n in range(length))
    return f"package shared\n{''.join(types)}type T{length} string\n"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (chain('struct { A NEXT `json:"a"`; B NEXT `json:"b"` }', 60), "1,000,000 schema nodes"),
        (chain("[]NEXT", 3000), "256 levels"),
        (chain("[]" * 200 + "NEXT", 100), "256 levels"),
        ("package shared\ntype T0 " + "[]" * 5000 + "int\n", "256 levels"),
        ("package shared\ntype T0 T1\ntype T1 T0\n", "in terms of itself"),
    ],
    ids=["doubling", "chain", "both", "brackets", "circular"],
)
def test_types_past_a_limit_are_refused(operator, source, cause):
    operator.write("api/shared/big.go", source.encode())
    operator.edit(SHARED, "Minutes int32", "Minutes T0")
    done = operator.run("check")
    assert (done.returncode, "big.go" in done.stderr, cause in done.stderr) == (2, True, True)


@pytest.mark.parametrize(
    "replacement",
    [
        "properties: 7",
        "properties: [a]",
        "properties: {vents: null}",
        "description: [1]",
        "items: 1",
    ],
)
def test_a_schema_of_the_wrong_shape_is_drift(operator, replacement):
    crd = yaml.safe_load(operator.read(GREENHOUSES))
    spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    spec |= yaml.safe_load(replacement)
    operator.write(GREENHOUSES, yaml.dump(crd).encode())
    assert drift(operator)["status"] == 1
    is_repaired = operator.run("fix").returncode == 0
    assert drift(operator)["status"] == (0 if is_repaired else 1)
    assert operator.run("explain", "gh.spec").returncode == 0


def start(operator, **streams):
    command = [sys.executable, "-m", "crddoc", "check"]
    return subprocess.Popen(command, cwd=operator.root, stderr=subprocess.PIPE, **streams)


@on_posix
def test_a_closed_pipe_ends_the_run_quietly(operator):
    reword(operator)
    reader, writer = os.pipe()
    os.close(reader)
    process = start(operator, stdout=writer, env=ENVIRONMENT)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 141)


@on_posix
def test_an_interrupt_ends_the_run_quietly(operator, tmp_path):
    # A git that announces itself and waits holds the run at a known point.
    os.mkfifo(tmp_path / "started")
    (tmp_path / "git").write_text(f"#!/bin/sh\necho > {tmp_path}/started\nexec sleep 60\n")
    (tmp_path / "git").chmod(0o755)
    process = start(
        operator,
        env=ENVIRONMENT | {"PATH": f"{tmp_path}:{os.environ['PATH']}"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # `pytest &` ignores it
    )
    (tmp_path / "started").read_text()
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_terminal_escapes_in_a_comment_are_spelled_out(operator):
    operator.edit(TYPES, "roof vents", "roof \x1b[2J\u202events")
    output = operator.run("check").stdout
    assert ("\x1b" in output, "\u202e" in output, "\\x1b[2J\\u202e" in output) == (
        False,
        False,
        True,
    )
