"""Reads the build once, and says for each copy of a CRD how it is made."""

from collections.abc import Iterator
from functools import cached_property
from itertools import filterfalse, islice

from crddoc.files.tree import escapes, parent
from crddoc.project import Project
from crddoc.readers.build.commands import BuildLine, Command
from crddoc.readers.build.reader import BuildReader, Job
from crddoc.readers.build.text import glob_pattern, has_wildcard, is_known
from crddoc.readers.crd.discover import SUFFIXES, read_crds
from crddoc.readers.crd.model import Crd
from crddoc.rules.crds.recipes.flow import (
    FileJob,
    History,
    Whereabouts,
    follow,
    with_unknowns_as_wildcards,
)
from crddoc.rules.crds.recipes.model import GeneratorRun, LaterEdit, Recipe, UnreadStep
from crddoc.rules.crds.recipes.overlays import overlay_edits, overlay_files
from crddoc.rules.crds.recipes.pins import GeneratorPins
from crddoc.rules.crds.recipes.runs import GoModules, generator_run, writes_crds
from crddoc.rules.crds.recipes.stated import stated_edits
from crddoc.rules.crds.recipes.steps import FileStep, generation_steps, steps_of
from crddoc.rules.crds.recipes.subject import crd_subject

GO_GENERATE = b"//go:generate"  # a rule that uses Recipes declares it among its needles


class Recipes:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._modules = GoModules(project.tree)
        self._whereabouts: dict[str, Whereabouts] = {}

    @property
    def runs(self) -> list[GeneratorRun]:
        """Every command that has controller-gen write CRDs, each once."""
        return list(dict.fromkeys(self._runs.values()))

    @property
    def stopped_at(self) -> str:
        """The build file that expanded past the limit, after which no more was read."""
        return self._reader.stopped_at if self._file_jobs is not None else ""

    def of(self, crd: Crd) -> Recipe:
        """How a committed copy is made. Where the build does not say, the recipe is empty."""
        return self.of_file(crd.file, crd.name)

    def of_file(self, path: str, crd_name: str) -> Recipe:
        """How a CRD gets into a file, which need not hold it yet."""
        files = self._followed(generated_name(crd_name)).files
        history = exact = files.get(path, History(files=(path,)))
        for glob in filter(has_wildcard, files):
            if glob_pattern(glob).fullmatch(path):
                history = history.joined(files[glob])
        edits = [
            *overlay_edits(self._project.tree, self._overlays.get(crd_name, []), path),
            *(change for change in history.changes if isinstance(change, LaterEdit)),
            *stated_edits(self._project.config, crd_name, history.files),
        ]
        doubts = (change for change in history.changes if isinstance(change, UnreadStep))
        return Recipe(exact.runs, tuple(edits), tuple(doubts), exact.files)

    def destinations(self, run: GeneratorRun, file_name: str) -> list[str]:
        """The files of the tree in which a run's `<group>_<plural>.yaml` is sure to end up.

        There are none if the build deletes it. Files that are only build products are left out.
        """
        files, removed = self._followed(file_name)
        reached = [
            path
            for path, history in files.items()
            if run in history.certain_runs and _is_in_tree(path)
        ]
        # A bundle is kept if it is committed, and a file of one CRD if others like it are.
        stem = file_name.removesuffix(".yaml")
        kept = [
            path
            for path in reached
            if path in self._crd_files or (stem in path and parent(path) in self._crd_directories)
        ]
        if kept:
            return [path for path in kept if path not in removed]
        own_files = (path for path in reached if stem in path and path not in removed)
        return list(islice(filterfalse(self._project.tree.would_ignore, own_files), 1))

    def _followed(self, file_name: str) -> Whereabouts:
        if file_name not in self._whereabouts:
            committed = self._copies.get(file_name, ())
            self._whereabouts[file_name] = follow(self._file_jobs, file_name, committed)
        return self._whereabouts[file_name]

    # What is committed

    @cached_property
    def _copies(self) -> dict[str, list[str]]:
        """The files that hold each CRD of the project's groups, by the generator's name for it."""
        project = self._project
        groups = {package.group for package in project.api.packages}
        copies: dict[str, list[str]] = {}
        for path in project.paths:
            for crd in project.tree.memo(read_crds, path).crds if path.endswith(SUFFIXES) else ():
                if crd.group in groups:
                    copies.setdefault(generated_name(crd.name), []).append(path)
        return copies

    @cached_property
    def _crd_files(self) -> set[str]:
        return {path for paths in self._copies.values() for path in paths}

    @cached_property
    def _crd_directories(self) -> set[str]:
        return set(map(parent, self._crd_files))

    @cached_property
    def _overlays(self) -> dict[str, list[str]]:
        return overlay_files(self._project.paths)

    # What the build does

    @cached_property
    def _reader(self) -> BuildReader:
        project = self._project
        subject = crd_subject(self._crd_files)
        return BuildReader(project.tree, subject, project.go_files_containing(GO_GENERATE))

    @cached_property
    def _stated_jobs(self) -> list[Job]:
        config = self._project.config
        return [
            self._reader.job_of(
                stated.run,
                BuildLine(config.file, config.line_of("recipe", index)),
                config.resolve(stated.directory),
            )
            for index, stated in enumerate(config.settings.recipe)
        ]

    @cached_property
    def _jobs(self) -> list[Job]:
        """A line that several targets reach keeps the name of the first, so that it counts once."""
        entries: dict[tuple[str, int], BuildLine] = {}
        return [
            [each._replace(origin=entries.setdefault(each.origin[:2], each.origin)) for each in job]
            for job in [*self._stated_jobs, *self._reader.jobs]
        ]

    @cached_property
    def _runs(self) -> dict[Command, GeneratorRun]:
        """A stated run takes the place of those that were found to write to the same directory."""
        pins = GeneratorPins(self._reader, self._modules)
        runs: dict[Command, GeneratorRun] = {}
        stated_outputs = set()
        for number, job in enumerate(self._jobs):
            for command in filter(writes_crds, job):
                run = generator_run(command, self._modules)
                if number < len(self._stated_jobs):
                    stated_outputs.add(run.output)
                elif run.output in stated_outputs:
                    continue
                pin = pins.of(command, job)
                runs[command] = run._replace(version=pin.version, pin=pin.origin) if pin else run
        return runs

    @cached_property
    def _file_jobs(self) -> list[FileJob]:
        """Those that generate come first, since the others build on them."""
        jobs = [FileJob(list(self._steps(job)), _is_clean_up(job)) for job in self._jobs]
        jobs = [job for job in jobs if any(step.source or step.run for step in job.steps)]
        return sorted(jobs, key=lambda job: not any(step.run for step in job.steps))

    def _steps(self, job: Job) -> Iterator[FileStep]:
        for command in job:
            if command in self._runs:
                yield from generation_steps(self._runs[command], command)
                continue
            for step in steps_of(command, self._reader.reading):
                if not self._is_belied(step):
                    yield step._replace(
                        source=with_unknowns_as_wildcards(step.source)
                        if step.action != "remove"
                        else step.source,
                        target=with_unknowns_as_wildcards(step.target),
                    )

    def _is_belied(self, step: FileStep) -> bool:
        """A removal that would take committed files too is undone or has conditions."""
        if step.action != "remove" or not has_wildcard(step.source):
            return False
        return any(map(glob_pattern(step.source).fullmatch, self._crd_files))


def generated_name(crd_name: str) -> str:
    """The name that the generator gives a CRD's file."""
    plural, _, group = crd_name.partition(".")
    return f"{group}_{plural}.yaml"


def _is_in_tree(path: str) -> bool:
    return is_known(path) and not escapes(path) and not has_wildcard(path)


def _is_clean_up(job: Job) -> bool:
    return any("clean" in command.origin.entry for command in job[:1])
