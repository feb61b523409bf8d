"""Times whole crddoc processes in turn with a peer. docs/performance.md has the commands.

The peer's caches are warmed by a run that is not counted. crddoc keeps none.
"""

import argparse
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

from crddoc.analyses import Analyses
from crddoc.engine.run import open_project
from crddoc.rules.crds.comparison import Comparison

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from helpers.real_controller_gen import controller_gen

CRDDOC = str(Path(sys.executable).with_name("crddoc"))


class Job:
    """Commands that together do one piece of work, each with its directory."""

    def __init__(self, name, commands, statuses=(0,), environment=None):
        self.name, self.commands, self.statuses = name, commands, statuses
        self.environment = environment
        self.seconds = []

    def run(self, watch=lambda process: None):
        start = time.perf_counter()
        for directory, command in self.commands:
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            process = subprocess.Popen(command, cwd=directory, env=self.environment, **quiet)
            watch(process)
            if process.wait() not in self.statuses:
                sys.exit(f"{shlex.join(map(str, command))} exited with {process.returncode}")
        return time.perf_counter() - start

    def peak_mebibytes(self):
        """Sampled in a run of its own, over a process and its descendants. Linux only."""
        samples = [0]

        def watch(process):
            while process.poll() is None:
                samples.append(kibibytes(process.pid))
                time.sleep(0.005)

        self.run(watch)
        return max(samples) / 1024


class Fix(Job):
    """`crddoc fix`, undone after each run so that the next has the same to do."""

    def __init__(self, path):
        super().__init__("crddoc fix", [(path, [CRDDOC, "fix"])], statuses=(0, 1))
        self.path = path
        self.patch = subprocess.run([CRDDOC, "fix", "--diff"], cwd=path, capture_output=True).stdout
        if not self.patch:
            sys.exit("the added field changes no CRD")

    def run(self, watch=lambda process: None):
        seconds = super().run(watch)
        undo = ["git", "apply", "--reverse", "--whitespace=nowarn"]
        subprocess.run(undo, input=self.patch, cwd=self.path, check=True)
        return seconds


@contextmanager
def added_field(file, struct):
    """Gives a struct one more field for the time being."""
    source, opening = file.read_bytes(), f"type {struct} struct {{\n".encode()
    field = b'\t// Added is new.\n\tAdded *string `json:"added,omitempty"`\n\n'
    file.write_bytes(source.replace(opening, opening + field))
    try:
        yield
    finally:
        file.write_bytes(source)


def kibibytes(pid):
    """Proportional set size, so that pages which forked workers share are counted once."""
    try:
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        children = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:
        return 0
    own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
    return own + sum(map(kibibytes, " ".join(children).split()))


def crddoc(path, *arguments):
    return Job(f"crddoc {shlex.join(arguments)}", [(path, [CRDDOC, *arguments])], statuses=(0, 1))


def generator(path, runs, output):
    """controller-gen at the release that wrote the CRDs: by default, once for each module."""
    project = open_project(str(path))
    results = Analyses(project).get(Comparison).copies
    program, environment = controller_gen("v0.{}.{}".format(*results[0].options.release))
    by_module = {}
    for directory in {at for result in results for at in result.packages.values()}:
        module = Path(project.root, project.go.module_directory(directory) or "")
        by_module.setdefault(module, []).append(f"paths={Path(project.root, directory)}")
    given = [(path / words[0], words[1:]) for words in map(shlex.split, runs)]
    found = [(module, ["crd:allowDangerousTypes=true", *at]) for module, at in by_module.items()]
    commands = [(at, [program, *words, f"output:dir={output}"]) for at, words in given or found]
    # It exits with 1 for errors that it writes the CRDs in spite of; `main` checks that it did.
    return Job(f"controller-gen x{len(commands)}", commands, (0, 1), environment)


def crdify(path, base, head, directory, output):
    """One run for each CRD, on files laid out beforehand."""
    program = shutil.which("crdify") or sys.exit("crdify is not on PATH")
    commands = []
    for file in sorted((path / directory).glob("*.yaml")):
        copies = [Path(output, f"{side}-{file.name}") for side in ("base", "head")]
        for revision, copy in zip((base, head), copies, strict=True):
            show = ["git", "show", f"{revision}:./{directory}/{file.name}"]
            copy.write_bytes(subprocess.check_output(show, cwd=path))
        commands.append((path, [program, *(f"file://{copy}" for copy in copies)]))
    return Job(f"crdify x{len(commands)}", commands, statuses=(0, 1))


def jobs(arguments, output):
    path = arguments.path.resolve()
    if arguments.diff:
        base, head, directory = arguments.diff
        ours = crddoc(path, "diff", base, head, "--path", directory)
        return [ours, crdify(path, base, head, directory, output)]
    if arguments.fix:
        return [Fix(path), generator(path, arguments.run, output)]
    if arguments.against:
        return [
            crddoc(path, "check"),
            *(crddoc(path, *shlex.split(at)) for at in arguments.against),
        ]
    if arguments.startup:
        imports = [sys.executable, "-c", "import tree_sitter, tree_sitter_go, yaml"]
        return [crddoc(path, "check"), Job("python, importing the parsers", [(path, imports)])]
    return [crddoc(path, "check"), generator(path, arguments.run, output)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("path", type=Path)
    add("--rounds", type=int, default=7)
    add("--run", action="append", default=[], metavar="'DIR ARGUMENTS'", help="a generator run")
    add("--diff", nargs=3, metavar=("BASE", "HEAD", "DIR"), help="time diff beside crdify")
    add("--fix", nargs=2, metavar=("FILE", "STRUCT"), help="time fix after one added field")
    add("--startup", action="store_true", help="time check beside Python's start-up")
    add("--against", action="append", metavar="COMMAND", help="time check beside another command")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as output, ExitStack() as stack:
        if arguments.fix:
            stack.enter_context(added_field(arguments.path / arguments.fix[0], arguments.fix[1]))
        all_jobs = jobs(arguments, output)
        for job in all_jobs:
            job.run()
        if all_jobs[-1].name.startswith("controller-gen") and not os.listdir(output):
            sys.exit("controller-gen wrote no CRD")
        for _ in range(arguments.rounds):
            for job in all_jobs:
                job.seconds.append(job.run())
        first = statistics.median(all_jobs[0].seconds)
        print(f"median of {arguments.rounds} rounds on {os.cpu_count()} cores")
        for job in all_jobs:
            median = statistics.median(job.seconds)
            print(
                f"{median:8.3f} s ({min(job.seconds):.3f} to {max(job.seconds):.3f}) "
                f"{median / first:6.2f}x {job.peak_mebibytes():6.0f} MiB  {job.name}"
            )


if __name__ == "__main__":
    main()
