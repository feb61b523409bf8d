"""Lists the commands of a repository's build that have to do with some subject."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from crddoc.files.layout import is_in_tests
from crddoc.files.tree import Tree, ancestors, join, parent
from crddoc.readers.build.calls import Calls
from crddoc.readers.build.commands import BuildLine, Command
from crddoc.readers.build.files import (
    MAKEFILE_NAMES,
    build_text,
    files_by_kind,
    kind_of,
    script_text,
)
from crddoc.readers.build.make import Make, MakeCall
from crddoc.readers.build.reading import Reading, TooElaborateError
from crddoc.readers.build.subject import Subject
from crddoc.readers.build.text import absolute
from crddoc.readers.build.trace import Trace

Job = list[Command]  # those of one make target, task or script, and of the scripts that it starts


class BuildReader:
    """Reads the make targets, tasks and scripts that have to do with a subject.

    `go_files` are the Go files with `//go:generate` lines.
    """

    def __init__(self, tree: Tree, subject: Subject, go_files: Sequence[str] = ()) -> None:
        self.reading = Reading(tree, subject)
        self.makes: list[Make] = []  # those that `jobs` has read
        self._tree = tree
        self._subject = subject
        self._go_files = go_files
        self._calls = Calls(self.reading)

    @property
    def commands(self) -> list[Command]:
        return [command for job in self.jobs for command in job]

    @cached_property
    def files(self) -> dict[str, list[str]]:
        """Every build file, by kind."""
        return files_by_kind(self._tree)

    @cached_property
    def jobs(self) -> list[Job]:
        jobs: list[Job] = []
        for path in self._wanted_files():
            try:
                jobs.extend(job for job in self._jobs_of(path) if job)
            except (TooElaborateError, RecursionError):
                self.reading.stopped_at = path
                break
        return jobs

    def job_of(self, text: str, start: BuildLine, directory: str) -> Job:
        """The commands of a script that is in no build file."""
        trace = Trace(self.reading)
        try:
            self._calls.shell(trace, directory).run(text, start)
        except (TooElaborateError, RecursionError):
            self.reading.stopped_at = start.file
        return trace.commands

    def _wanted_files(self) -> list[str]:
        """The files to read. Scripts come last, since their callers know their arguments."""
        files = dict(self.files)
        scripts = list(filter(self._is_wanted_script, files.pop("script", [])))
        for path in scripts:
            self._subject.add_script(path)
        makefiles = sorted(files.pop("make", []), key=lambda path: (path.count("/"), path))
        self._calls.go_files = list(filter(self._is_wanted, self._go_files))
        others = (path for paths in files.values() for path in paths)
        return [
            *(path for path in makefiles if self._subject.is_hinted(self._text(path))),
            *self._calls.go_files,
            *filter(self._is_wanted, others),
            *scripts,
        ]

    def _is_wanted(self, path: str) -> bool:
        return self._subject.is_wanted(self._text(path))

    def _is_wanted_script(self, path: str) -> bool:
        """A test's script changes files only for the test, so it counts only if it is called."""
        is_of_a_test = is_in_tests(path.removesuffix(".sh"))
        return not is_of_a_test and self._subject.is_about(self._text(path))

    def _text(self, path: str) -> str:
        return self._tree.memo(script_text if kind_of(path) == "script" else build_text, path)

    def _jobs_of(self, path: str) -> Iterator[Job]:
        kind = kind_of(path)
        if kind == "make":
            return self._make_jobs(path)
        return self._script_jobs(path) if kind == "script" else self._task_jobs(path)

    def _make_jobs(self, path: str) -> Iterator[Job]:
        if any(path in make.files for make in self.makes):
            return
        make = self._make_with(path)
        self.makes.append(make)
        setters = (name for name, target in make.targets.items() if target.assignments)
        for name in dict.fromkeys([*make.hinted, *setters]):
            trace = Trace(self.reading)
            self._calls.run_target(make, name, trace, _make_entry(make, name))
            yield trace.commands

    def _make_with(self, path: str) -> Make:
        """The Makefile that a file is part of."""
        directory, _, name = path.rpartition("/")
        if name in MAKEFILE_NAMES:
            return self._calls.make(MakeCall((path,), directory))
        makefiles = list(filter(None, map(self._calls.makefile_in, ancestors(directory))))
        for makefile in makefiles:
            make = self._calls.make(MakeCall((makefile,), parent(makefile)))
            if path in make.files:
                return make
        # A part that nothing includes is given to `make -f`, often with those beside it.
        beside = [each for each in self.files["make"] if parent(each) == directory]
        parts = tuple(each for each in beside if each not in makefiles)
        return self._calls.make(MakeCall(parts, parent(makefiles[0]) if makefiles else directory))

    def _task_jobs(self, path: str) -> Iterator[Job]:
        from crddoc.readers.build.tasks import read_tasks

        for task in self._tree.memo(read_tasks, path):
            if self._subject.is_wanted(task.text):
                trace = Trace(self.reading)
                self._calls.run_task(task, path, trace)
                yield trace.commands

    def _script_jobs(self, path: str) -> Iterator[Job]:
        if path in self._calls.scripts:
            return
        trace = Trace(self.reading)
        shell = self._calls.shell(trace, self._project_of(path)).started(absolute(path), None)
        shell.run(self._text(path), BuildLine(path, 1, path))
        shell.run_uncalled()
        yield trace.commands

    def _project_of(self, script: str) -> str:
        """Where a script that nothing calls is run from: the nearest Go module above `hack/`."""
        modules = ancestors(parent(parent(script)))
        return next((each for each in modules if self.reading.is_file(join(each, "go.mod"))), "")


def _make_entry(make: Make, target: str) -> str:
    directory = f" -C {make.directory}" if make.directory else ""
    name = make.alias_of(target).removeprefix(absolute(make.directory) + "/")
    return f"make{directory} {name}"
