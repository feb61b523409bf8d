"""The part of a build that makes CRD files: the generator's runs, and the steps after them."""

from collections.abc import Collection, Iterator
from itertools import takewhile

from crddoc.errors import CrddocError
from crddoc.files.tree import escapes, join, parent
from crddoc.project import Project
from crddoc.readers.build.commands import BuildLine, Command, is_a_check
from crddoc.readers.build.reader import BuildReader, Job
from crddoc.readers.build.reading import TooElaborateError
from crddoc.readers.build.text import glob_pattern, has_wildcard
from crddoc.rules.crds.recipes.flow import FileJob, FileStep
from crddoc.rules.crds.recipes.model import GeneratorRun, UnreadStep
from crddoc.rules.crds.recipes.pins import GeneratorPins
from crddoc.rules.crds.recipes.programs import own_program, paths_named_by
from crddoc.rules.crds.recipes.runs import GeneratorCall, GoModules
from crddoc.rules.crds.recipes.steps import generation_steps, steps_of
from crddoc.rules.crds.recipes.subject import crd_subject


class CrdBuild:
    def __init__(self, project: Project, crd_files: Collection[str], go_files: list[str]) -> None:
        """`crd_files` are the committed ones, and `go_files` those with `//go:generate` lines."""
        self.runs: dict[Command, GeneratorRun] = {}
        self.file_jobs: list[FileJob] = []
        self._config = project.config
        self._crd_files = crd_files
        self._reader = BuildReader(project.tree, crd_subject(crd_files), go_files)
        self._modules = GoModules(project.tree)
        self._pins = GeneratorPins(self._reader, self._modules)
        self._origins: dict[tuple[str, int], BuildLine] = {}
        self._read()

    @property
    def stopped_at(self) -> str:
        return self._reader.reading.stopped_at

    def _read(self) -> None:
        """A stated run takes the place of those that are found to write to the same directory."""
        for index in range(len(self._config.settings.recipe)):
            self._add_stated(index)
        stated_outputs = {run.output for run in self.runs.values()}
        for command in sorted(self._reader.commands, key=lambda one: is_a_check(one.origin.entry)):
            self._named_once(command)
        for job in self._reader.jobs:
            self._add(job, stated_outputs)
        # The jobs that generate go first, since the others build on them.
        self.file_jobs.sort(key=lambda job: not job.generates)

    def _add_stated(self, index: int) -> None:
        config = self._config
        stated = config.settings.recipe[index]
        start = BuildLine(config.file, config.line_of("recipe", index))
        job = self._reader.job_of(stated.run, start, config.resolve(stated.directory))
        self._add(job, taken_outputs=())
        if len(self.file_jobs) == index:
            raise CrddocError(f"{start}: the recipe has no command that crddoc sees write a file")

    def _add(self, job: Job, taken_outputs: Collection[str]) -> None:
        try:
            steps = [
                step
                for command in job
                for step in self._steps(self._named_once(command), job, taken_outputs)
                if not self._is_belied(step)
            ]
        except (TooElaborateError, RecursionError):
            self._reader.reading.stopped_at = job[0].origin.file
            return
        if any(step.run or _reaches_the_tree(step) for step in steps):
            self.file_jobs.append(FileJob(steps, job[0].origin.entry))

    def _named_once(self, command: Command) -> Command:
        """A line that several targets reach keeps the name of the first, so that it counts once."""
        file, line, _ = command.origin
        return command._replace(origin=self._origins.setdefault((file, line), command.origin))

    def _steps(self, command: Command, job: Job, taken_outputs: Collection[str]) -> list[FileStep]:
        call = GeneratorCall(command)
        if not call.writes_crds:
            return list(map(self._through_links, steps_of(command, self._reader.reading)))
        run = call.run(self._modules)
        run = run._replace(output=self._reader.reading.through_links(run.output))
        if run.output in taken_outputs:
            return []
        if pin := self._pins.of(command, job):
            run = run._replace(version=pin.version, pin=pin.origin)
        self.runs[command] = run
        earlier = tuple(self._changing_go(run, _before(command, job)))
        return [step._replace(changes=earlier) for step in generation_steps(run, command)]

    def _changing_go(self, run: GeneratorRun, commands: Job) -> Iterator[UnreadStep]:
        """The repository's own programs that are given Go which a run goes on to read."""
        reading = self._reader.reading
        for command in commands:
            if program := own_program(command, reading):
                paths = paths_named_by(command)
                packages = [parent(path) if path.endswith(".go") else path for path in paths]
                with_go = (one for one in packages if reading.glob(join(one, "*.go")))
                if any(run.covers(package) is not False for package in with_go):
                    yield UnreadStep(command.origin, program)

    def _through_links(self, step: FileStep) -> FileStep:
        real = self._reader.reading.through_links
        return step._replace(source=real(step.source), target=real(step.target))

    def _is_belied(self, step: FileStep) -> bool:
        """A removal that would take committed files too is undone later, or has conditions."""
        if step.action != "remove" or not has_wildcard(step.source):
            return False
        return any(map(glob_pattern(step.source).fullmatch, self._crd_files))


def _before(command: Command, job: Job) -> Job:
    return list(takewhile(lambda other: other.words != command.words, job))


def _reaches_the_tree(step: FileStep) -> bool:
    return bool(step.source) and not escapes(step.target or step.source)
