"""Says for each copy of a CRD how it is made."""

import math
from functools import cached_property
from itertools import filterfalse, islice
from typing import TYPE_CHECKING

from crddoc.files.tree import join, parent
from crddoc.project import GO_GENERATE, Project
from crddoc.readers.build.commands import is_a_check
from crddoc.readers.crd.discover import SUFFIXES, read_crds
from crddoc.readers.crd.model import Crd
from crddoc.rules.crds.locations import writes
from crddoc.rules.crds.recipes.flow import History, Journey, follow, is_in_tree
from crddoc.rules.crds.recipes.model import GeneratorRun, LaterEdit, Recipe, UnreadStep
from crddoc.rules.crds.recipes.overlays import Overlays

if TYPE_CHECKING:
    from crddoc.rules.crds.recipes.crd_build import CrdBuild


class Recipes:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._overlays = Overlays(project)
        self._journeys: dict[str, Journey] = {}

    @cached_property
    def runs(self) -> list[GeneratorRun]:
        """Every command that has controller-gen write CRDs, each once."""
        return list(dict.fromkeys(self._build.runs.values()))

    @property
    def stopped_at(self) -> str:
        """A build file that expanded past a limit, and was not read to its end."""
        return self._build.stopped_at

    def generator_writes(self, path: str) -> bool:
        """Whether a file lies in the output directory of any run."""
        return any(writes(run, path) for run in self.runs)

    def may_be_brought_in(self, path: str) -> bool:
        """Whether a job that generates nothing copies files from elsewhere into its directory."""
        jobs = (job for job in self._build.file_jobs if not job.generates)
        copies = (step for job in jobs for step in job.steps if step.action == "write")
        from_outside = (step for step in copies if not is_in_tree(parent(step.source)))
        return any(parent(step.target) == parent(path) for step in from_outside)

    def of(self, crd: Crd) -> Recipe:
        """How a committed copy is made. Where the build does not say, the recipe is empty."""
        return self.of_file(crd.file, crd.name)

    def of_file(self, path: str, crd_name: str) -> Recipe:
        """How a CRD gets into a file, which need not hold it yet."""
        history = self._history(path, crd_name)
        edits = [
            *self._overlays.of(crd_name, path),
            *(change for change in history.changes if isinstance(change, LaterEdit)),
            *self._stated_edits(crd_name, history.files),
        ]
        doubts = [change for change in history.changes if isinstance(change, UnreadStep)]
        entries = sorted(filter(None, history.entries), key=is_a_check)
        return Recipe(history.runs, tuple(edits), tuple(doubts), tuple(entries))

    def distance_from_generator(self, crd: Crd) -> float:
        """How many other committed files a copy is made by way of. Infinite if none is known."""
        if self.generator_writes(crd.file):
            return 0
        history = self._history(crd.file, crd.name)
        on_the_way = self._crd_files.intersection(history.files) - {crd.file}
        return len(on_the_way) if history.runs else math.inf

    def is_copied_at_once(self, source: str, crd: Crd) -> bool:
        """Whether the job that makes a file goes on to make this copy from it."""
        return self._is_made_from(source, crd) and self._shares_job(source, crd)

    def is_copied_later(self, source: str, crd: Crd) -> bool:
        """Whether this copy is made from a file, by a job of its own."""
        return self._is_made_from(source, crd) and not self._shares_job(source, crd)

    def _is_made_from(self, source: str, crd: Crd) -> bool:
        return source in self._history(crd.file, crd.name).files

    def _shares_job(self, source: str, crd: Crd) -> bool:
        """Whether every job that makes a file makes this copy too."""
        jobs = set(self._history(source, crd.name).entries)
        return bool(jobs) and jobs.issubset(self._history(crd.file, crd.name).entries)

    def _history(self, path: str, crd_name: str) -> History:
        return self._followed(generated_name(crd_name)).history_of(path)

    def destinations(self, run: GeneratorRun, file_name: str) -> list[str]:
        """The files of the tree in which a run's `<group>_<plural>.yaml` is sure to end up.

        There are none if the build deletes it. Files that are only build products are left out.
        """
        journey = self._followed(file_name)
        reached = journey.reached_by(run)
        kept = [path for path in reached if self._is_like_committed_files(path, file_name)]
        if kept:
            return [path for path in kept if path not in journey.removed]
        # With no CRD committed yet, the first file that git would take is the one to have.
        own_files = [path for path in reached if _is_named_after(path, file_name)]
        lasting = [path for path in own_files if path not in journey.removed]
        return list(islice(filterfalse(self._project.tree.would_ignore, lasting), 1))

    def own_file(self, run: GeneratorRun, file_name: str) -> str:
        """The file that a run itself writes, unless the build removes it again."""
        journey = self._followed(file_name)
        path = join(run.output, file_name)
        is_gone = path in journey.removed or path in journey.swept
        return path if path in journey.reached_by(run) and not is_gone else ""

    def removes(self, run: GeneratorRun, file_name: str) -> bool:
        """Whether the build deletes what a run writes, and has made no copy of it."""
        journey = self._followed(file_name)
        reached = {path for path, history in journey.files.items() if run in history.runs}
        return bool(reached) and reached <= journey.removed

    def _is_like_committed_files(self, path: str, file_name: str) -> bool:
        """Whether a file is a committed bundle, or one CRD's among those of others."""
        has_siblings = _is_named_after(path, file_name) and parent(path) in self._crd_directories
        return has_siblings or path in self._crd_files

    def _stated_edits(self, crd_name: str, files: tuple[str, ...]) -> list[LaterEdit]:
        if not self._project.config.settings.edit:
            return []
        from crddoc.rules.crds.recipes.stated import stated_edits

        return list(stated_edits(self._project.config, crd_name, files))

    def _followed(self, file_name: str) -> Journey:
        if file_name not in self._journeys:
            committed = self._copies.get(file_name, ())
            self._journeys[file_name] = follow(self._build.file_jobs, file_name, committed)
        return self._journeys[file_name]

    @cached_property
    def _build(self) -> "CrdBuild":
        from crddoc.rules.crds.recipes.crd_build import CrdBuild

        go_files = self._project.go_files_containing(GO_GENERATE)
        return CrdBuild(self._project, self._crd_files, go_files)

    @cached_property
    def _copies(self) -> dict[str, list[str]]:
        """The files that hold each CRD of the project's groups, by the generator's name for it."""
        project = self._project
        groups = {package.group for package in project.api.packages}
        paths = (path for path in project.paths if path.endswith(SUFFIXES))
        crds = (crd for path in paths for crd in project.tree.memo(read_crds, path).crds)
        copies: dict[str, list[str]] = {}
        for crd in crds:
            if crd.group in groups:
                copies.setdefault(generated_name(crd.name), []).append(crd.file)
        return copies

    @cached_property
    def _crd_files(self) -> set[str]:
        return {path for paths in self._copies.values() for path in paths}

    @cached_property
    def _crd_directories(self) -> set[str]:
        return set(map(parent, self._crd_files))


def generated_name(crd_name: str) -> str:
    """The name that the generator gives a CRD's file."""
    plural, _, group = crd_name.partition(".")
    return f"{group}_{plural}.yaml"


def _is_named_after(path: str, file_name: str) -> bool:
    group, _, plural = file_name.removesuffix(".yaml").partition("_")
    return f"{group}_{plural}" in path or f"{plural}.{group}" in path
