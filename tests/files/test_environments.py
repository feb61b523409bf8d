"""Unusual paths, checkouts, permissions and streams."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest
from helpers.example import BASES, GREENHOUSES, SHARED, SPRINKLERS, TYPES, drift, reasons, reword
from helpers.harness import ENVIRONMENT, crddoc
from helpers.platforms import on_linux, on_posix

from crddoc.files.changes import Changes
from crddoc.files.directory import WorkTree

COMMAND = [sys.executable, "-m", "crddoc"]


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


@on_posix
@pytest.mark.parametrize("directory", [BASES, "api/v1beta1"])
def test_an_unreadable_directory_is_not_taken_for_a_deleted_one(operator, directory):
    operator.write("copy.yaml", operator.read(GREENHOUSES).encode())
    operator.commit()
    (operator.root / directory).chmod(0)
    done = unprivileged(operator, "check")
    (operator.root / directory).chmod(0o755)
    assert (done.returncode, directory in done.stderr) == (2, True)
    assert "permission denied" in done.stderr


@on_posix
@pytest.mark.parametrize(("is_checkout", "status"), [(True, 0), (False, 2)])
def test_a_directory_that_cannot_be_listed_is_named_unless_excluded(operator, is_checkout, status):
    if not is_checkout:
        shutil.rmtree(operator.root / ".git")
    (operator.root / "data").mkdir(mode=0)
    named = unprivileged(operator, "check")
    compared = unprivileged(operator, "diff", operator.root, operator.root)
    operator.write("crddoc.toml", 'exclude = ["data/"]')
    excluded = unprivileged(operator, "check")
    (operator.root / "data").rmdir()
    assert named.returncode == status
    assert re.search("data: (unreadable: )?permission denied", named.stdout + named.stderr)
    assert (compared.returncode, "data: permission denied" in compared.stderr) == (2, True)
    assert (excluded.returncode, "data" in excluded.stdout + excluded.stderr) == (0, False)


@pytest.mark.parametrize("command", ["check", "fix"])
def test_a_checkout_that_git_refuses_is_not_walked_instead(operator, command):
    done = operator.run(command, env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"})
    assert done.returncode == 2
    assert f"git config --global --add safe.directory {operator.root}" in done.stderr


@on_posix
def test_without_git_the_check_says_so_and_keeps_out_of_submodules(operator, tmp_path):
    operator.write("third/.git", "gitdir: ../.git/modules/third")
    operator.write("third/crd.yaml", operator.read(GREENHOUSES).replace("roof", "wall").encode())
    report = drift(operator, env={"PATH": str(tmp_path)})
    assert (report["findings"], report["status"]) == ([], 0)
    assert "git is not installed" in reasons(report, "unchecked")


def test_a_file_that_does_not_exist_yet_can_be_known_to_be_ignored(repo):
    repo.write(".gitignore", "/build/\n*.gen.yaml\n")
    repo.write("config/.gitignore", "!kept.gen.yaml\n")
    repo.write("build/.gitignore", "!a.yaml\n")
    paths = ["build/a.yaml", "config/a.gen.yaml", "config/kept.gen.yaml", "config/build/a.yaml"]
    assert list(filter(WorkTree(str(repo.root)).would_ignore, paths)) == paths[:2]


def test_go_that_was_saved_as_utf16_is_refused(operator):
    operator.write("api/v1/new_types.go", "package v1\n".encode("utf-16"))
    done = operator.run("check")
    assert (done.returncode, "api/v1/new_types.go: it is UTF-16" in done.stderr) == (2, True)


def after(prelude, repo):
    """A check, in a process that has first run some Python."""
    code = f"{prelude}\nfrom crddoc.cli.main import main\nmain()"
    command = [sys.executable, "-c", code, "check"]
    return subprocess.run(command, cwd=repo.root, env=ENVIRONMENT, capture_output=True, text=True)


def test_a_pyyaml_without_libyaml_is_named(operator):
    done = after("import sys; sys.modules['yaml._yaml'] = None", operator)
    assert (done.returncode, done.stderr.count("\n"), "libyaml" in done.stderr) == (2, 1, True)


_REFUSALS = {
    "every fork": "os.fork = refuse",
    "the second fork": "forks = [os.fork]; os.fork = lambda: forks.pop()() if forks else refuse()",
    "threads": "threading.Thread.start = lambda self: refuse(RuntimeError)",
    "exit statuses": "signal.signal(signal.SIGCHLD, signal.SIG_IGN)",
}
_REFUSING = """
import os, signal, threading
from crddoc import parallel
parallel._cores = lambda: 2
def refuse(error=BlockingIOError):
    raise error
"""


@on_linux
@pytest.mark.parametrize("refusal", _REFUSALS.values(), ids=_REFUSALS)
def test_the_result_is_the_same_where_processes_are_scarce(operator, refusal):
    reword(operator)
    for number in range(300):  # enough for the rules to be shared out
        operator.write(f"notes/{number}.txt", "")
    done = after(_REFUSING + refusal, operator)
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout == operator.run("check").stdout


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


@on_linux
def test_a_worker_ends_when_its_parent_is_killed():
    process = subprocess.Popen([sys.executable, "-c", _INTERRUPTED_WORK], stdout=subprocess.PIPE)
    assert len({process.stdout.readline() for _ in range(2)}) == 2
    process.kill()
    assert process.communicate(timeout=30)[0] == b""  # the pipe closes only once both are gone


_TWO_PROCESSES = """
import os
from crddoc import parallel
from crddoc.cli.main import guarded
from crddoc.errors import CrddocError, ReadError

parent = os.getpid()
started, starting = os.pipe()

def work(item):
    if os.getpid() == parent:
        return os.read(started, 1)  # so that the worker gets the other item
    os.write(starting, b".")
    {in_worker}

parallel._cores = lambda: 2
os._exit(guarded(lambda: len(parallel.side_by_side(work, [1, 2])) - 2))
"""


@on_linux
@pytest.mark.parametrize(
    ("in_worker", "status", "complaint"),
    [
        ("return 'x' * 1_000_000", 0, ""),
        ("raise CrddocError('no such kind')", 2, "no such kind"),
        ("raise ReadError('a.go', 3, 'unreadable')", 2, "a.go:3: unreadable"),
        ("raise MemoryError", 2, "out of memory"),
        ("os.kill(os.getpid(), 9)", 2, "a worker process died"),
    ],
)
def test_what_becomes_of_a_worker_reaches_its_parent(in_worker, status, complaint):
    command = [sys.executable, "-c", _TWO_PROCESSES.format(in_worker=in_worker)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, complaint in done.stderr) == (status, True)
    assert done.stderr.count("\n") == bool(complaint)
