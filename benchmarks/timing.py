"""Times whole processes in turn, so that whatever else the machine does affects all alike."""

import os
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path


class Job:
    """Commands that together do one piece of work, each with its directory.

    `before` runs ahead of each round, and is not timed. A command may exit with 0, or with 1 for
    a finding.
    """

    def __init__(self, name, commands, environment=None, before=lambda: None):
        self.name, self.commands = name, commands
        self.environment, self.before = environment, before
        self.seconds = []

    def run(self, watch=lambda process: None):
        self.before()
        start = time.perf_counter()
        for directory, command in self.commands:
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            process = subprocess.Popen(command, cwd=directory, env=self.environment, **quiet)
            watch(process)
            if process.wait() not in (0, 1):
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


def kibibytes(pid):
    """Proportional set size, so that pages which forked workers share are counted once."""
    try:
        lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
        children = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children")]
    except OSError:
        return 0
    own = sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
    return own + sum(map(kibibytes, " ".join(children).split()))


def compare(jobs, rounds):
    """A line for each job, with its time as a multiple of the first job's."""
    memory = [job.peak_mebibytes() for job in jobs]  # this run also warms the caches
    for _ in range(rounds):
        for job in jobs:
            job.seconds.append(job.run())
    first = statistics.median(jobs[0].seconds)
    yield f"median of {rounds} rounds on {os.cpu_count()} cores"
    for job, mebibytes in zip(jobs, memory, strict=True):
        median = statistics.median(job.seconds)
        spread = f"({min(job.seconds):.3f} to {max(job.seconds):.3f})"
        yield f"{median:8.3f} s {spread} {median / first:6.2f}x {mebibytes:6.0f} MiB  {job.name}"
