"""Unusual paths, checkouts, permissions and streams."""

import json
import os
import shutil
import signal
import subprocess
import sys

import pytest
from helpers.example import BASES, GREENHOUSES, SHARED, SPRINKLERS, TYPES, drift, reasons, reword
from helpers.harness import ENVIRONMENT, crddoc

from crddoc.files.changes import Changes
from crddoc.files.directory import WorkTree

COMMAND = [sys.executable, "-m", "crddoc"]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def in_shell(repo, redirections, *arguments):
    command = ["sh", "-c", f'exec "$@" {redirections}', "sh", *COMMAND, *arguments]
    done = subprocess.run(command, cwd=repo.root, env=ENVIRONMENT, capture_output=True, text=True)
    assert "Traceback" not in done.stderr
    return done


def unprivileged(repo, *arguments):
    """Root may read anything, so it runs the command without that capability."""
    drop = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    if drop and not shutil.which("setpriv"):
        pytest.skip("needs setpriv, or a user other than root")
    command = [*drop, *COMMAND, *arguments]
    return subprocess.run(command, cwd=repo.root, env=ENVIRONMENT, capture_output=True, text=True)


@on_linux
def test_names_with_spaces_accents_and_bytes_that_are_not_utf8(operator):
    name = os.fsdecode('a "b" é'.encode() + b"\xff")
    operator.root = operator.root.rename(operator.root.with_name(name))
    (operator.root / "config").rename(operator.root / name)
    types = f"api/v1/{name}_types.go"
    (operator.root / TYPES).rename(operator.root / types)
    operator.commit()
    operator.edit(types, "roof vents", "wall vents")
    [finding] = operator.check("--since=HEAD")["findings"]
    assert (finding["file"], finding["related"][0]["file"].split("/")[0]) == (types, name)
    for format in ("text", "github", "markdown", "sarif"):
        done = operator.run("check", "--format", format)
        assert (done.returncode, "Vents" in done.stdout) == (1, True)
    assert operator.run("fix").returncode == 0
    done = operator.run("diff", "HEAD", "--format=json")
    assert json.loads(done.stdout)["verdict"] == "descriptions-only"


def test_a_sparse_checkout_without_one_version_is_no_drift(operator):
    operator.commit()
    operator.git("sparse-checkout", "set", "api/v1", "config")
    report = drift(operator)
    assert (report["findings"], report["status"]) == ([], 0)
    assert "v1beta1 is outside the sparse checkout" in reasons(report, "unchecked")
    assert "api/shared is not in this checkout" in reasons(report, "unchecked")


def test_each_file_of_a_moved_directory_is_traced_to_its_own_past(repo):
    shared = "".join(f"// Licence, line {n}.\n" for n in range(9))
    for n in range(30):
        repo.write(f"old/{n}.go", f"{shared}package p\nvar v{n} int\n")
    base = repo.commit()
    shutil.rmtree(repo.root / "old")
    for n in range(30):
        repo.write(f"new/{29 - n}.go", f"{shared}package p\nvar v{n} int\nvar added int\n")
    changes = Changes(WorkTree(str(repo.root)), base)
    assert [changes.old_path(f"new/{29 - n}.go") for n in range(30)] == [
        f"old/{n}.go" for n in range(30)
    ]
    assert changes.touched_lines("new/0.go") == {12}


def test_a_treeless_clone_says_how_to_get_the_base(operator, tmp_path):
    operator.git("config", "uploadpack.allowFilter", "true")
    operator.commit()
    reword(operator)
    operator.commit()
    operator.git("clone", "--quiet", "--filter=tree:0", operator.root.as_uri(), tmp_path / "clone")
    done = crddoc("diff", "HEAD^", cwd=tmp_path / "clone")
    assert (done.returncode, "git fetch --refetch" in done.stderr) == (2, True)


@pytest.mark.parametrize("directory", [BASES, "api/v1beta1"])
def test_an_unreadable_directory_is_not_taken_for_a_deleted_one(operator, directory):
    operator.write("copy.yaml", operator.read(GREENHOUSES).encode())
    operator.commit()
    (operator.root / directory).chmod(0)
    done = unprivileged(operator, "check")
    (operator.root / directory).chmod(0o755)
    assert (done.returncode, directory in done.stderr) == (2, True)
    assert "permission denied" in done.stderr


@pytest.mark.parametrize("pin", [".git/config", "link", "linked/config", "../secret", "outside"])
def test_neither_gits_own_files_nor_those_outside_are_printed(operator, pin):
    operator.git("config", "http.extraHeader", "token hunter2")
    (operator.root.parent / "secret").write_text("token hunter2\n")
    for name, target in {"link": ".git/config", "linked": ".git", "outside": "../secret"}.items():
        (operator.root / name).symlink_to(target)
    operator.edit(TYPES, "roof vents.", "roof vents. Checked against louvre v1.0.0.")
    component = f'[[component]]\nname = "louvre"\npin-file = "{pin}"\npin-pattern = "token (.*)"\n'
    operator.write("crddoc.toml", component)
    done = operator.run("check", "--verbose")
    assert (done.returncode, "leads out of the repository" in done.stderr) == (2, True)
    assert "hunter2" not in done.stdout + done.stderr


@pytest.mark.parametrize("linked", ["charts", "charts/pod-copy/README.md"])
def test_fix_writes_no_readme_outside_the_repository(repo, linked):
    repo.copy("sanitisers/copier")
    readme = repo.root / "charts/pod-copy/README.md"
    stale = "<!-- crddoc:sanitiser ForDebugging -->\nhunter2\n<!-- crddoc:end -->\n"
    readme.write_text(stale)
    assert "hunter2" in repo.run("fix", "--diff").stdout
    (repo.root / linked).symlink_to((repo.root / linked).rename(repo.root.parent / "outside"))
    for arguments in (["check", "--verbose"], ["fix", "--diff"], ["fix"]):
        done = repo.run(*arguments)
        assert "hunter2" not in done.stdout + done.stderr
    assert readme.read_text() == stale


@on_linux
@pytest.mark.parametrize(
    ("redirections", "arguments", "status", "complaint"),
    [
        (">/dev/full", ["check"], 2, "No space left"),
        ("2>/dev/full", ["check", "nowhere"], 2, ""),
        (">&-", ["check"], 0, ""),
        ("2>&- <&-", ["check"], 0, ""),
    ],
)
def test_full_and_closed_streams(operator, redirections, arguments, status, complaint):
    done = in_shell(operator, redirections, *arguments)
    assert (done.returncode, complaint in done.stderr) == (status, True)


@on_linux
def test_fix_finishes_although_it_cannot_say_so(operator):
    operator.edit(SHARED, "valve", "tap")
    assert in_shell(operator, ">/dev/full", "fix").returncode == 2
    assert all("tap stays" in operator.read(path) for path in (GREENHOUSES, SPRINKLERS))


_INTERRUPTED_WORK = """
import os, time
from crddoc import parallel
from crddoc.cli.main import guarded

def work(item):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(60)

parallel._cores = lambda: 2
os._exit(guarded(lambda: parallel.side_by_side(work, [1, 2])))
"""


@on_linux
@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_an_interrupt_leaves_no_worker_behind(send):
    process = subprocess.Popen(
        [sys.executable, "-c", _INTERRUPTED_WORK],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    working = [int(process.stdout.readline()) for _ in range(2)]
    send(process.pid, signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)
    assert [pid for pid in working if os.path.exists(f"/proc/{pid}")] == []
