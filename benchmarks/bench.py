"""Times crddoc beside its peers on one repository. docs/performance.md has the figures.

Rows that need a change edit the work tree, which must be clean, and restore it afterwards.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from timing import Job, compare

from crddoc.analyses import Analyses
from crddoc.engine.run import open_project
from crddoc.rules.crds.comparison import Comparison

PROJECT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(PROJECT / "tests"))
from helpers.real_controller_gen import PACKAGE, controller_gen  # noqa: E402

CRDDOC = Path(sys.executable).with_name("crddoc")
SUBJECTS = tomllib.loads((PROJECT / "benchmarks" / "subjects.toml").read_text())
ADDED_FIELD = '\t// Added is new.\n\tAdded *string `json:"added,omitempty"`\n\n'


class Subject:
    """A repository, and the jobs that can be timed in it."""

    def __init__(self, path, scratch):
        self.path, self.scratch = path, scratch
        self.output = scratch / "written"

    def fact(self, key):
        facts = SUBJECTS.get(self.path.name, {})
        return facts.get(key) or sys.exit(f"subjects.toml has no `{key}` for {self.path.name}")

    def git(self, *arguments):
        return subprocess.check_output(["git", *arguments], cwd=self.path)

    def crddoc(self, *arguments, **options):
        return Job(
            f"crddoc {shlex.join(arguments)}", [(self.path, [CRDDOC, *arguments])], **options
        )

    def parsers(self):
        command = [sys.executable, "-c", "import tree_sitter, tree_sitter_go, yaml"]
        return Job("python, importing the parsers", [(self.path, command)])

    @cached_property
    def _project(self):
        return open_project(str(self.path))

    @cached_property
    def _copies(self):
        return Analyses(self._project).get(Comparison).copies

    @property
    def release(self):
        """The one that wrote the CRDs."""
        return str(self._copies[0].options.release)

    def generator_commands(self, program):
        output = f"output:dir={self.output}"
        return [(self.path / at, [program, *words, output]) for at, *words in self._runs()]

    def _runs(self):
        if runs := SUBJECTS.get(self.path.name, {}).get("runs"):
            return map(shlex.split, runs)
        project, by_module = self._project, {}
        for directory in sorted({at for copy in self._copies for at in copy.packages.values()}):
            module = Path(project.root, project.go.module_directory(directory) or "")
            by_module.setdefault(module, []).append(f"paths={Path(project.root, directory)}")
        return [(at, "crd:allowDangerousTypes=true", *paths) for at, paths in by_module.items()]

    def generator(self):
        program, environment = controller_gen(self.release)
        commands = self.generator_commands(program)
        return Job(f"controller-gen {self.release} x{len(commands)}", commands, environment)

    def edit_struct(self, pattern, replacement):
        """Replace the first match after the struct's opening line."""
        file, name = self.fact("struct")
        head, opening, rest = (self.path / file).read_text().partition(f"type {name} struct {{\n")
        (self.path / file).write_text(head + opening + re.sub(pattern, replacement, rest, count=1))

    def edit_comment(self):
        self.edit_struct(r"// (?=\w)", "// Reworded: ")

    def restore(self):
        self.git("checkout", "--quiet", "--", ".")

    @contextmanager
    def borrowed(self):
        if self.git("status", "--porcelain", "--untracked-files=no"):
            sys.exit(f"{self.path} has changes that are not committed")
        try:
            yield
        finally:
            self.restore()

    def require(self, status, *arguments):
        """A job that ends early would look fast."""
        done = subprocess.run([CRDDOC, *arguments], cwd=self.path, capture_output=True, text=True)
        if done.returncode != status:
            sys.exit(f"crddoc {arguments[0]} exited with {done.returncode}\n{done.stderr}")


# Each row yields its jobs, crddoc's first, and tidies up when it is resumed.


def check(subject):
    """a whole check, beside controller-gen"""
    yield [subject.crddoc("check"), subject.generator()]


def since(subject):
    """--since after one edited comment, beside a whole check and controller-gen"""
    generator = subject.generator()
    with subject.borrowed():
        subject.edit_comment()
        subject.require(1, "check", "--since", "HEAD")
        yield [subject.crddoc("check", "--since", "HEAD"), subject.crddoc("check"), generator]


def since_fixed(subject):
    """the same once the CRDs have followed the comment"""
    generator = subject.generator()
    with subject.borrowed():
        subject.edit_comment()
        subject.crddoc("fix").run()
        subject.require(0, "check", "--since", "HEAD")
        yield [subject.crddoc("check", "--since", "HEAD"), subject.crddoc("check"), generator]


def since_other(subject):
    """--since after a change outside the API; the first job is Python importing the parsers"""
    with subject.borrowed():
        with (subject.path / subject.fact("other")).open("a") as file:
            file.write("\nvar added = 1\n")
        yield [subject.parsers(), subject.crddoc("check", "--since", "HEAD")]


def fix(subject):
    """fix after one added field, beside controller-gen"""

    def add_field():
        subject.restore()
        subject.edit_struct("", ADDED_FIELD)

    generator = subject.generator()
    with subject.borrowed():
        add_field()
        subject.require(1, "check", "--since", "HEAD")
        yield [subject.crddoc("fix", before=add_field), generator]


def cold(subject):
    """install and check, beside `go install` and controller-gen, all with empty caches"""
    home = subject.scratch / "cold"
    environment = os.environ | {
        "GOMODCACHE": str(home / "modules"),
        "GOCACHE": str(home / "build"),
        "GOBIN": str(home / "bin"),
        "GOFLAGS": "-modcacherw",
        "PIP_NO_CACHE_DIR": "1",
    }
    # As the Action installs it.
    venv = home / "venv"
    pip = [sys.executable, "-m", "pip", "--python", venv / "bin/python"]
    ours = [
        (PROJECT, [sys.executable, "-m", "venv", "--without-pip", venv]),
        (PROJECT, [*pip, "install", "--quiet", "--no-compile", "."]),
        (subject.path, [venv / "bin/crddoc", "check", "--fetch", "all"]),
    ]
    install = (subject.scratch, ["go", "install", f"{PACKAGE}@{subject.release}"])
    theirs = [install, *subject.generator_commands(home / "bin/controller-gen")]

    def empty():
        shutil.rmtree(home, ignore_errors=True)

    yield [
        Job("pip install, crddoc check", ours, environment, before=empty),
        Job("go install, controller-gen", theirs, environment, before=empty),
    ]


def diff(subject):
    """diff, beside one run of crdify for each CRD, on files laid out beforehand"""
    program = shutil.which("crdify") or sys.exit("crdify is not on PATH")
    revisions, directory = (subject.fact("base"), "HEAD"), subject.fact("crds")
    commands = []
    for file in sorted((subject.path / directory).glob("*.yaml")):
        copies = [subject.scratch / f"{revision}-{file.name}" for revision in revisions]
        for revision, copy in zip(revisions, copies, strict=True):
            copy.write_bytes(subject.git("show", f"{revision}:./{directory}/{file.name}"))
        commands.append((subject.path, [program, *(f"file://{copy}" for copy in copies)]))
    ours = subject.crddoc("diff", *revisions, "--path", directory)
    yield [ours, Job(f"crdify x{len(commands)}", commands)]


def startup(subject):
    """a whole check; the first job is Python importing the parsers"""
    yield [subject.parsers(), subject.crddoc("check")]


_ROWS = (check, since, since_fixed, since_other, fix, cold, diff, startup)
ROWS = {row.__name__.replace("_", "-"): row for row in _ROWS}


def parse_arguments():
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:12} {row.__doc__}" for name, row in ROWS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("path", type=Path)
    parser.add_argument("rows", nargs="+", choices=ROWS, metavar="ROW")
    parser.add_argument("--rounds", type=int, default=7)
    return parser.parse_args()


def main():
    arguments = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        subject = Subject(arguments.path.resolve(), Path(scratch))
        for name in arguments.rows:
            with contextmanager(ROWS[name])(subject) as jobs:
                print(f"{subject.path.name}, {name}: ", end="")
                print(*compare(jobs, arguments.rounds), sep="\n", flush=True)
            # controller-gen exits with 1 for a failure, and also for errors that it gets past.
            if "controller-gen" in jobs[-1].name and not any(subject.output.glob("*.yaml")):
                sys.exit("controller-gen wrote no CRD")


if __name__ == "__main__":
    main()
