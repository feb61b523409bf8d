"""Says what was compared, what was not and why, and what was inferred on the way."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from posixpath import basename, commonpath

from crddoc.errors import ReadError
from crddoc.files.layout import is_in_tests, release_in_path
from crddoc.files.tree import parent
from crddoc.findings import Note, Obstacle, Outcome, Skip, Tally, Unchecked, skip_unreadable
from crddoc.phrasing import listed
from crddoc.reach import Reach
from crddoc.readers.crd.discover import SUFFIXES
from crddoc.readers.crd.model import Crd
from crddoc.regexes import lazy_regex
from crddoc.rules.crds.choosing.binding import API_VERSION
from crddoc.rules.crds.choosing.inferences import INFERENCES
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.crds.inventory import Inventory
from crddoc.rules.crds.kinds.orphans import Orphans
from crddoc.rules.crds.kinds.served import ServedKinds
from crddoc.rules.crds.locations import generator_of, is_in_bases, writes
from crddoc.rules.crds.model import LeftOut, LiveCopy, Result, Standing, standing_of
from crddoc.rules.crds.recipes.recipes import Recipes
from crddoc.rules.crds.reporting.rewrites import Rewrites
from crddoc.rules.crds.reporting.standings import Standings

_NOTHING_COMPARED = "no CRD was compared with its Go"
_IN_RETIRED_API = lazy_regex(rb"""(?m)^apiVersion: *["']?apiextensions\.k8s\.io/v1beta1""")
_MOST_NAMED = 3  # kinds in a message


class Coverage:
    def __init__(
        self,
        inventory: Inventory,
        recipes: Recipes,
        comparison: Comparison,
        orphans: Orphans,
        served: ServedKinds,
        standings: Standings,
        rewrites: Rewrites,
        reach: Reach,
    ) -> None:
        self._standings = standings
        self._rewrites = rewrites
        self._reach = reach
        self._inventory = inventory
        self._project = inventory.project
        self._recipes = recipes
        self._comparison = comparison
        self._orphans = orphans
        self._served = served

    @cached_property
    def outcomes(self) -> list[Outcome]:
        copies = self._comparison.copies
        compared, unchecked = self._counted_nodes()
        return [
            *self._project.api.broken,
            *self._unreadable(),
            *self._left_out(),
            *self._unfinished_build(),
            *(Unchecked(reason, nodes) for reason, nodes in unchecked.items()),
            *self._notes_on_build(),
            *self._notes_on_inferences(),
            *(map(Obstacle, self._why_nothing_is_compared()) if not copies else ()),
            *self._standings.changed(),
            Tally("crds", len({copy.crd.name for copy in copies})),
            Tally("compared", compared),
        ]

    def _counted_nodes(self) -> tuple[int, Counter[str]]:
        """How many were compared, and how many were not for each reason."""
        compared = 0
        unchecked: Counter[str] = Counter()
        for _, result in self._comparison.copies:
            compared += result.shared_nodes - len(result.doubted)
            unchecked.update(result.unchecked)
        excused = {
            (one.copy.crd, one.mismatch.node): one for one in self._rewrites.verdicts.unchecked
        }
        for copy, mismatch in excused.values():
            is_new = mismatch.node not in copy.result.doubted
            unchecked[_why_excused(copy)] += is_new
            compared -= is_new and mismatch.is_at_shared_node
        return compared, unchecked

    def _left_out(self) -> Iterator[Outcome]:
        orphans = {crd for orphan in self._orphans.found for crd in orphan.copies}
        for crd in self._inventory.crds:
            if not self._reach.has_kind(crd.group, crd.kind):
                continue
            result = self._comparison.results.get(crd) or self._outside_the_units(crd)
            if isinstance(result, ReadError):
                yield result
            elif isinstance(result, LeftOut) and crd not in orphans:
                yield Skip(crd.file, f"{crd.name}: {result.reason}")

    def _unfinished_build(self) -> Iterator[Skip]:
        if self._comparison.copies and (file := self._recipes.stopped_at):
            reason = "it expands past the limit, so not all of the build was read"
            yield Skip(file, reason, is_notable=not self._recipes.runs)

    def _outside_the_units(self, crd: Crd) -> Result:
        if not crd.kind:
            return LeftOut(Standing.INCOMPLETE, "it names no kind")
        readable = " that could be read" if self._project.api.broken else ""
        return LeftOut(Standing.NO_GO, f"no Go package{readable} has its group")

    def _unreadable(self) -> Iterator[Outcome]:
        """A failure for each broken file that may be the project's own, and a skip for others."""
        project = self._project
        for error, source in self._inventory.found.broken:
            yield error if self._may_be_own(error.file, source) else skip_unreadable(error)
        api_directories = {package.directory for package in project.api.packages}
        for error in project.unreadable_go_files:
            directory = parent(error.file)
            is_api = directory in api_directories or API_VERSION.fullmatch(basename(directory))
            yield error if is_api else skip_unreadable(error)
        for path in project.tree.not_checked_out():
            if path.endswith(SUFFIXES) and self._may_be_own(path, b""):
                yield Skip(path, "it is outside the sparse checkout", unreadable=True)

    def _may_be_own(self, path: str, source: bytes) -> bool:
        is_upgraded_from = is_in_tests(parent(path)) and release_in_path(path) is not None
        if is_upgraded_from or _IN_RETIRED_API.search(source):
            return False  # it would be frozen
        groups = self._inventory.groups
        if any(group in path for group in groups):
            return True
        if not source:
            return parent(path) in self._generated_directories
        return any(word.strip("\"',") in groups for word in source.decode(errors="replace").split())

    @cached_property
    def _generated_directories(self) -> set[str]:
        return {parent(crd.file) for crd, _ in self._comparison.copies if generator_of(crd)}

    def _notes_on_build(self) -> Iterator[Note]:
        """For --verbose: each run and edit that was used, and for how many copies."""
        by_line: Counter[tuple[str, int, str]] = Counter()
        for _, result in self._comparison.copies:
            if run := result.making.run:
                what = f"controller-gen {run.version or '(no pin found)'} makes"
                by_line[run.origin.file, run.origin.line, what] += 1
            for origin in {edit.origin for edit in result.making.applied}:
                by_line[origin.file, origin.line, "this edit was applied to"] += 1
        for (file, line, what), count in sorted(by_line.items()):
            yield Note(file, line, f"{what} {_copies(count)}")

    def _notes_on_inferences(self) -> Iterator[Note]:
        by_inference = defaultdict(list)
        for crd, result in self._comparison.copies:
            for name, conclusion in result.inferred.items():
                by_inference[name, conclusion].append(crd)
        evidence = {inference.name: inference.evidence for inference in INFERENCES}
        for (name, conclusion), crds in by_inference.items():
            what = f"`{name}` ({conclusion})" if conclusion else f"`{name}`"
            text = f"inferred {what} for {_copies(len(crds))}: {evidence[name]}"
            yield Note(crds[0].file, crds[0].document.first_line, text)

    def _why_nothing_is_compared(self) -> Iterator[str]:
        """Nothing, if the project has no API of its own, or if findings say what is wrong."""
        if not self._reach.is_everything:
            return
        results = self._comparison.results.values()
        is_switched_off = Standing.CONFIGURED in map(standing_of, results)
        if is_switched_off or any(isinstance(one, ReadError) for one in results):
            return
        if directory := self._directory_with_both():
            cause = "this directory does not hold both the CRDs and the Go types"
            yield f"{_NOTHING_COMPARED}: {cause}; run in {directory}"
            return
        if self._served.by_key or any(orphan.is_certain for orphan in self._orphans.found):
            return
        yield from self._unmatched()

    def _unmatched(self) -> Iterator[str]:
        """The kinds, or else the own CRDs, for which the other side was not found."""
        # A generator of other things may wrap its types in a kind, as cozyvalues-gen does.
        is_generated = self._project.go.is_generated
        kinds = [one.name for one in self._served.declared if not is_generated(one.site.file)]
        own_crds = [crd.file for crd in self._inventory.crds if self._looks_own(crd)]
        hint = "`crddoc check --verbose` lists what was skipped"
        if kinds:
            names = listed([*kinds[:_MOST_NAMED], "others"] if kinds[_MOST_NAMED:] else kinds)
            off = "if no CRD is committed, switch the rules for CRDs off in crddoc.toml"
            yield f"{_NOTHING_COMPARED}, although the Go declares {names}; {hint}; {off}"
        elif own_crds:
            yield f"{_NOTHING_COMPARED}: no Go kind was found for {own_crds[0]}; {hint}"

    def _looks_own(self, crd: Crd) -> bool:
        runs = (run for run in self._recipes.runs if not run.reads_other_modules)
        is_output = is_in_bases(crd) or any(writes(run, crd.file) for run in runs)
        return is_output or (bool(generator_of(crd)) and crd.group in self._inventory.groups)

    def _directory_with_both(self) -> str:
        """Where the checked directory has only the CRDs or only their Go: one that has both."""
        inside, everywhere = self._inventory, self._inventory.everywhere
        if not self._project.scope:
            return ""
        groups = {*inside.groups, *(crd.group for crd in inside.crds)}
        units = everywhere.units_in(list(groups))
        paths = [parent(crd.file) for unit in units for crd in unit.copies]
        paths += [one.directory for unit in units for one in everywhere.groups[unit.group]]
        common = commonpath([self._project.scope, *paths])
        if common == self._project.scope:
            return ""
        return common or "the repository's root"


def _why_excused(copy: LiveCopy) -> str:
    how = "written by hand" if copy.result.making.is_by_hand else "rewritten by a program"
    return f"they differ from the Go in CRDs that are {how}, so only changes of the Go are checked"


def _copies(count: int) -> str:
    return "1 copy" if count == 1 else f"{count} copies"
