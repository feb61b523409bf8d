"""Whether a Go kind that has no CRD is meant to have one."""

from collections.abc import Collection

from crddoc.files.layout import api_root, is_in_tests
from crddoc.project import Project
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.crds.earlier import Earlier
from crddoc.rules.crds.kinds.model import ServedKind
from crddoc.rules.crds.kinds.orphans import Orphans
from crddoc.rules.crds.kinds.outputs import Outputs
from crddoc.rules.crds.locations import generator_of
from crddoc.rules.crds.model import GoKind, LiveCopy
from crddoc.rules.crds.recipes.model import GeneratorRun


class Intent:
    def __init__(
        self,
        project: Project,
        comparison: Comparison,
        outputs: Outputs,
        orphans: Orphans,
        earlier: Earlier,
    ) -> None:
        self._project = project
        self._comparison = comparison
        self._outputs = outputs
        self._orphans = orphans
        self._earlier = earlier

    def is_to_serve(self, kind: ServedKind) -> bool:
        """The build decides if it is understood. Otherwise the kinds around this one do."""
        if any(map(self._outputs.would_be_committed, self._outputs.destinations(kind))):
            return True
        neighbours = self._neighbours(kind.directories)
        if any(run.is_schemapatch for run in _runs_of(neighbours)):  # which makes no new file
            if not self._earlier.lacked_kind(kind.group, kind.name):
                return False
        elif self._is_left_out(kind, neighbours):
            return False
        return any(self._stands_among_served(version, neighbours) for version in kind.versions)

    def _is_left_out(self, kind: ServedKind, neighbours: list[LiveCopy]) -> bool:
        """Whether the build deletes a kind's CRD, or is seen to keep only those around it.

        It cannot have been meant to leave out a kind that the change adds.
        """
        outputs = self._outputs
        if outputs.is_removed(kind):
            return True
        is_new = outputs.runs_for(kind) and self._earlier.lacked_kind(kind.group, kind.name)
        return not is_new and any(map(outputs.is_seen_to_be_built, neighbours))

    def run_that_overlooks(self, kind: GoKind) -> GeneratorRun | None:
        """The run that makes the CRDs around a kind which the change adds, and not its own."""
        if not (kind.is_marked and self._earlier.changed_paths):
            return None
        if not self._outputs.is_never_read(kind.directory) or self._is_in_tests(kind):
            return None
        neighbours = self._neighbours([kind.directory])
        if _in_package(kind, neighbours) or not self._earlier.lacked_version(kind):
            return None
        return next(iter(_runs_of(neighbours)), None)

    def _neighbours(self, directories: Collection[str]) -> list[LiveCopy]:
        """The live copies of the kinds in the same package, or else under the same `api/`."""
        firsts = [copies[0] for copies in self._comparison.copies_by_kind.values()]
        in_package = [copy for copy in firsts if set(copy.packages.values()) & set(directories)]
        roots = set(map(self._api_root, directories))
        under_root = (
            copy for copy in firsts if roots & set(map(self._api_root, copy.packages.values()))
        )
        return in_package or list(under_root)

    def _api_root(self, directory: str) -> tuple[str | None, str]:
        return self._project.go.module_directory(directory), api_root(directory) or directory

    def _stands_among_served(self, kind: GoKind, neighbours: list[LiveCopy]) -> bool:
        if kind.is_a_part or self._is_passed_over(kind, neighbours):
            return False
        in_package = _in_package(kind, neighbours)
        needs_marker = not _any_names_the_generator(in_package)  # controller-gen itself needs none
        if needs_marker and not kind.is_marked:
            return False
        if in_package or self._takes_an_orphans_place(kind):
            return True
        if self._is_in_tests(kind) or not neighbours:
            return False
        is_stock = _any_names_the_generator(neighbours)
        return is_stock or self._earlier.lacked_kind(kind.group, kind.name)

    def _is_passed_over(self, kind: GoKind, neighbours: list[LiveCopy]) -> bool:
        """Whether the generator is told to read the packages around a kind, and not its own."""
        directories = (one for copy in neighbours for one in copy.packages.values())
        is_never_read = self._outputs.is_never_read
        return is_never_read(kind.directory) and not all(map(is_never_read, directories))

    def _is_in_tests(self, kind: GoKind) -> bool:
        return is_in_tests(kind.directory, self._project.scope)

    def _takes_an_orphans_place(self, kind: GoKind) -> bool:
        crds = (orphan.copies[0] for orphan in self._orphans.found if orphan.is_certain)
        return any(kind.group == crd.group or kind.name == crd.kind for crd in crds)


def _in_package(kind: GoKind, copies: list[LiveCopy]) -> list[LiveCopy]:
    return [copy for copy in copies if kind.directory in copy.packages.values()]


def _runs_of(copies: list[LiveCopy]) -> list[GeneratorRun]:
    return [copy.result.making.run for copy in copies if copy.result.making.run]


def _any_names_the_generator(copies: list[LiveCopy]) -> bool:
    return any(generator_of(copy.crd) for copy in copies)
