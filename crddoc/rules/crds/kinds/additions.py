"""The edits that give a kind its missing CRD, in the generator's directory and in each set."""

from collections.abc import Mapping
from typing import Any

from crddoc.controllergen.generate import GeneratedCrd
from crddoc.controllergen.options import Options
from crddoc.controllergen.release import NEWEST, Release
from crddoc.edits import CopyCrd, CreateCrd, Edit, InsertItem
from crddoc.errors import ReadError
from crddoc.files.tree import join, parent
from crddoc.findings import Place
from crddoc.project import Project
from crddoc.rules.crds.choosing.plans import Planner
from crddoc.rules.crds.comparer import Comparer
from crddoc.rules.crds.comparing.repairs import plain
from crddoc.rules.crds.kinds.absences import file_beside
from crddoc.rules.crds.kinds.model import ServedKind
from crddoc.rules.crds.kinds.outputs import Outputs
from crddoc.rules.crds.kinds.sets import CrdSet, Kustomizations
from crddoc.rules.crds.locations import writes
from crddoc.rules.crds.model import LiveCopy
from crddoc.rules.crds.recipes.apply import apply_edits
from crddoc.rules.crds.recipes.model import GeneratorRun
from crddoc.rules.crds.recipes.recipes import Recipes, generated_name
from crddoc.rules.crds.reporting.causes import excerpt_of

_FEWEST_SORTED = 3  # fewer entries may be in order by chance


class Additions:
    def __init__(
        self,
        project: Project,
        recipes: Recipes,
        planner: Planner,
        comparer: Comparer,
        outputs: Outputs,
        kustomizations: Kustomizations,
    ) -> None:
        self._project = project
        self._recipes = recipes
        self._planner = planner
        self._comparer = comparer
        self._outputs = outputs
        self._kustomizations = kustomizations

    def edits(self, kind: ServedKind, sets: Mapping[Place, CrdSet]) -> tuple[Edit, ...]:
        """Add a kind to some sets and to the output. No edits if one cannot be worked out."""
        edits = [self._joining(kind, crd_set, place) for place, crd_set in sets.items()]
        for path, run in self._outputs.destinations(kind).items():
            is_in_a_set = any(
                one.form != "kustomization" and one.holds_path(path) for one in sets.values()
            )
            if writes(run, path) and not is_in_a_set and not self._project.tree.is_file(path):
                edits.append(self.first_file(kind, path, run))
        return () if None in edits else tuple(filter(None, edits))

    def first_file(self, kind: ServedKind, path: str, run: GeneratorRun) -> Edit | None:
        """Create the generator's own file, in a directory that holds no CRD to go by."""
        releases = (copy.options.release for copy in kind.copies)
        body = self.body_from(run, kind, path, next(releases, None))
        return CreateCrd(path, body, self._planner.options_of(run, NEWEST).header) if body else None

    def body_from(
        self, run: GeneratorRun, kind: ServedKind, path: str, release: Release | None
    ) -> dict[str, Any] | None:
        """The CRD as a run makes it for a file. The release counts where the build pins none."""
        options = self._planner.options_of(run, run.release or release or NEWEST)
        return self._body(kind, path, options, run)

    def _joining(self, kind: ServedKind, crd_set: CrdSet, place: Place) -> Edit | None:
        if crd_set.form == "kustomization":
            return self._entry(crd_set, file_beside(crd_set, kind, self._outputs), place)
        sibling = min(crd_set.members, key=lambda copy: _peculiarity(copy, kind))
        path = join(parent(sibling.crd.file), generated_name(kind.crd_name))
        is_named_by_generator = sibling.crd.file.endswith(generated_name(sibling.crd.name))
        if crd_set.form == "bundle" and not is_named_by_generator:
            path = sibling.crd.file
        body = self._body(kind, path, sibling.options, sibling.result.making.run)
        if body is None:
            return None
        if is_named_by_generator and _is_as_generated(sibling):
            return CreateCrd(path, body, sibling.options.header, place)
        metadata = self._comparer.regenerate(sibling).body["metadata"]
        return CopyCrd(excerpt_of(sibling.crd), sibling.crd.keys, body, metadata, place)

    def _entry(self, kustomization: CrdSet, path: str, place: Place) -> Edit:
        file = kustomization.path
        listed = self._kustomizations.resources[file]
        files = {copy.crd.file for copy in kustomization.members}
        crds = [index for index, one in enumerate(listed) if one in files]
        is_sorted = len(crds) >= _FEWEST_SORTED and listed == sorted(listed)
        index = sum(one < path for one in listed) if is_sorted else crds[-1] + 1
        entry = self._kustomizations.spelled(file, path)
        return InsertItem(self._kustomizations.excerpt(file), ("resources", index), entry, place)

    def _body(
        self, kind: ServedKind, path: str, options: Options, run: GeneratorRun | None
    ) -> dict[str, Any] | None:
        generated = self._generated(kind, options, run)
        if generated is None or not generated.is_complete:
            is_own_file = run and writes(run, path)
            return None if is_own_file else _body_of_a_copy(kind, options)
        recipe = self._recipes.of_file(path, kind.crd_name)
        inherited = kind.copies[0].result.making.applied if kind.copies and not recipe.runs else ()
        edited = apply_edits((*inherited, *recipe.edits), generated.body, None)
        body: dict[str, Any] = plain(edited.expected)
        return None if edited.unread else body

    def _generated(
        self, kind: ServedKind, options: Options, run: GeneratorRun | None
    ) -> GeneratedCrd | None:
        covered = [one for one in kind.directories if run and run.covers(one)]
        directories = covered or kind.directories
        if kind.copies and not covered:
            directories = list(kind.copies[0].packages.values())
        try:
            output = self._comparer.generator.generate(options, directories)
            return output.crd(kind.group, kind.name)
        except ReadError:
            return None


def _is_as_generated(copy: LiveCopy) -> bool:
    """Whether a file is byte for byte the generator's, with no licence added or layout changed."""
    document = copy.crd.document
    has_other_header = document.first_line > 1 and not copy.options.header
    has_own_layout = b"\n  versions:\n  - " in document.source
    return copy.result.making.is_untouched and has_own_layout and not has_other_header


def _peculiarity(copy: LiveCopy, kind: ServedKind) -> tuple[int, ...]:
    """Sorts first the sibling that is the best pattern for a new CRD."""
    document = copy.crd.document
    return (
        copy.crd.group != kind.group,
        b" conversion:" in document.source,
        len(copy.result.making.applied),
        len(document.actions),
    )


def _body_of_a_copy(kind: ServedKind, options: Options) -> dict[str, Any] | None:
    """A copy that agrees with the Go as far as could be told has what the model lacks."""
    same = (one for one in kind.copies if one.options == options)
    return next((one.crd.load() for one in same if not one.result.mismatches), None)
