"""Compares all the CRDs of a project with its Go types, once, for the drift rules and `fix`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from crddoc.analyses import Focus
from crddoc.controllergen.kinds import find_kind
from crddoc.controllergen.nodes import Node
from crddoc.errors import ReadError
from crddoc.files.tree import parent
from crddoc.findings import Outcome, Skip, Tally, Unchecked, skip_unreadable
from crddoc.parallel import parallel_map
from crddoc.project import Project
from crddoc.readers.crd.discover import SUFFIXES, Broken, read_crds
from crddoc.readers.crd.model import GENERATOR_ANNOTATION, Crd
from crddoc.readers.yaml import Keys
from crddoc.rules.crds import binding, sites
from crddoc.rules.crds.copies import Comparer
from crddoc.rules.crds.frozen import is_in_bases, newest
from crddoc.rules.crds.missing import kinds_without_crd
from crddoc.rules.crds.model import Compared, CopyResult, LeftOut, LiveCopy, Result, Site
from crddoc.rules.crds.scripts import Scripts
from crddoc.rules.crds.stubs import not_generated

# In all but the largest APIs, kinds share most types, which each worker would expand again.
_BYTES_SHARING_TYPES = 16_000_000
_FOREIGN = "foreign: no Go package has its group"
_MAYBE_OWN = "no Go package that could be read has its group"
_PARTIAL = "a patch: it names no kind"


class Comparison:
    """The project's own CRDs, compared with their Go."""

    def __init__(
        self, project: Project, scripts: Scripts, comparer: Comparer, focus: Focus
    ) -> None:
        self._project = project
        self._scripts = scripts
        self._comparer = comparer
        self._focus = focus

    @property
    def copies(self) -> list[LiveCopy]:
        return self.whole.copies

    @cached_property
    def whole(self) -> Compared:
        if (findings := self._focus.findings) is None:
            return self.of(lambda crd: True)
        names = {place.subject for finding in findings for place in finding.related}
        # A kind with no CRD is known by its group and its name.
        groups = {finding.identity[0] for finding in findings if finding.rule == "crd-missing"}
        return self.of(lambda crd: crd.name in names or crd.group in groups)

    def of(self, is_wanted: Callable[[Crd], bool]) -> Compared:
        return _compare(self._project, self._scripts, self._comparer, is_wanted)

    def schema(self, copy: LiveCopy, version: str) -> Node | None:
        """What the Go generates for one version of a copy."""
        directory = copy.result.packages.get(version)
        if directory is None:
            return None
        kind = find_kind(self._project.go.package(directory), copy.crd.kind)
        return self._comparer.builder(copy.result.options).kind(kind) if kind else None

    def go_site(self, copy: LiveCopy, version: str, keys: Keys, keyword: str = "") -> Site | None:
        """The Go behind a schema node, or behind one keyword of it."""
        root = self.schema(copy, version)
        return (
            None if root is None else sites.blame(root, keys, keyword, copy.result.options.release)
        )


def _compare(
    project: Project, scripts: Scripts, comparer: Comparer, is_wanted: Callable[[Crd], bool]
) -> Compared:
    crds, broken = discover(project)
    results, lacking = _compare_own(project, comparer, list(filter(is_wanted, crds)))
    results |= not_generated(project, scripts, comparer.may_skip_stubs, results)
    copies = [LiveCopy(crd, at) for crd, at in results.items() if isinstance(at, CopyResult)]
    copies = _without_excused(project, scripts, copies)
    coverage: list[Outcome] = [*project.api.broken, *_unreadable(project, broken, copies)]
    foreign = _MAYBE_OWN if project.api.broken else _FOREIGN
    for crd in crds:
        result = results.get(crd, LeftOut(foreign if crd.kind else _PARTIAL))
        if isinstance(result, LeftOut):
            coverage.append(Skip(crd.file, f"{crd.name}: {result.reason}"))
            if result.is_ambiguous:
                coverage.append(Unchecked(f"{crd.file}: {result.reason}"))
        elif isinstance(result, ReadError):
            coverage.append(result)
    unchecked = sum((copy.result.unchecked for copy in copies), Counter[str]())
    coverage += [Unchecked(reason, nodes) for reason, nodes in unchecked.items()]
    coverage += _without_descriptions(project, scripts, copies)
    coverage.append(Tally("crds", len({copy.crd.name for copy in copies})))
    coverage.append(Tally("compared", sum(copy.result.compared for copy in copies)))
    live = {directory for copy in copies for directory in copy.result.packages.values()}
    # A generator's file with no kind any more shows that the group's kinds are meant to have one.
    orphaned = {crd.group for crd in results if is_in_bases(crd)} - {
        copy.crd.group for copy in copies
    }
    live |= {package.directory for package in project.api.packages if package.group in orphaned}
    return Compared(copies, coverage, [site for site in lacking if parent(site.file) in live])


def discover(project: Project) -> tuple[list[Crd], list[Broken]]:
    crds: list[Crd] = []
    linked: list[Crd] = []
    broken = []
    for path in project.paths:
        if path.endswith(SUFFIXES):
            found = project.tree.memo(read_crds, path)
            broken += found.broken
            if found.crds:
                (linked if project.tree.is_link(path) else crds).extend(found.crds)
    # The target of a link is usually found under its own name, and then counts once.
    for link in linked:
        if not any(
            (at.document.source, at.keys) == (link.document.source, link.keys) for at in crds
        ):
            crds.append(link)
    return crds, broken


def _compare_own(
    project: Project, comparer: Comparer, crds: list[Crd]
) -> tuple[dict[Crd, Result], list[Site]]:
    groups = comparer.groups
    by_kind: dict[tuple[str, str], list[Crd]] = {}
    for crd in sorted(crds, key=lambda crd: (crd.group, crd.kind)):
        is_own = crd.group in groups or binding.setting_for(project, crd).package
        if is_own and crd.kind:
            by_kind.setdefault((crd.group, crd.kind), []).append(crd)
    kinds: dict[str, list[str]] = {}
    for group, kind in by_kind:
        kinds.setdefault(group, []).append(kind)

    def work(key: tuple[str, str]) -> tuple[list[Result], list[Site]]:
        results = comparer.compare(by_kind[key])
        group, kind = key
        if kind != kinds[group][-1]:
            return results, []
        is_stock = any(GENERATOR_ANNOTATION in crd.annotations for crd in by_kind[key])
        return results, kinds_without_crd(groups.get(group, []), kinds[group], is_stock)

    weights = [max(len(crd.document.source) for crd in copies) for copies in by_kind.values()]
    if len(by_kind) > 1 and sum(weights) < _BYTES_SHARING_TYPES:
        comparer.expand([newest(copies) for copies in by_kind.values()])
    done = parallel_map(work, list(by_kind), weights, project.progress)
    found = {
        crd: result
        for copies, (results, _) in zip(by_kind.values(), done, strict=True)
        for crd, result in zip(copies, results, strict=True)
    }
    return {crd: found[crd] for crd in crds if crd in found}, [s for _, at in done for s in at]


def _without_excused(project: Project, scripts: Scripts, copies: list[LiveCopy]) -> list[LiveCopy]:
    """The copies with excused mismatches counted as unchecked."""
    stale = [index for index, copy in enumerate(copies) if copy.result.mismatches]
    if not stale:
        return copies
    from crddoc.rules.crds.excuses import Excuses

    excuses = Excuses(project, scripts)
    settled = list(copies)
    for index in stale:
        crd, result = copies[index]
        kept, unchecked, doubted = [], Counter(result.unchecked), set()
        for mismatch in result.mismatches:
            if not (reason := excuses.excuse(crd, mismatch)):
                kept.append(mismatch)
            elif mismatch.aspect == "field" or not mismatch.path:
                unchecked[reason] += max(mismatch.nodes, 1)
            elif (mismatch.version, mismatch.path) not in doubted:
                doubted.add((mismatch.version, mismatch.path))
                unchecked[reason] += 1
        compared = result.compared - len(doubted)
        settled[index] = LiveCopy(
            crd, result._replace(mismatches=kept, unchecked=unchecked, compared=compared)
        )
    return settled


def _without_descriptions(
    project: Project, scripts: Scripts, copies: Sequence[LiveCopy]
) -> list[Unchecked]:
    """Copies that have none, where nothing says that this is meant."""
    bare = [
        crd
        for crd, result in copies
        if result.options.max_desc_len == 0
        and binding.setting_for(project, crd).max_desc_len is None
        and not scripts.may_drop_descriptions(crd)
    ]
    if not bare:
        return []
    others = f" and {len(bare) - 1} more" if bare[1:] else ""
    advice = "if that is meant, set max-desc-len = 0 under [[crd]]"
    return [
        Unchecked(
            f"no descriptions in {bare[0].file}{others}, so no comment was compared; {advice}"
        )
    ]


def _unreadable(
    project: Project, broken: Sequence[Broken], copies: Sequence[LiveCopy]
) -> Iterator[Outcome]:
    """A failure for each broken file that may be the repository's own, and a skip for the rest."""
    groups = binding.packages_by_group(project)
    homes = {
        parent(copy.crd.file) for copy in copies if GENERATOR_ANNOTATION in copy.crd.annotations
    }
    for error, source in broken:
        words = {word.strip("\"',") for word in source.decode(errors="replace").split()}
        is_own = (
            any(group in words or group in error.file for group in groups)
            if source
            else parent(error.file) in homes or any(group in error.file for group in groups)
        )
        yield error if is_own else skip_unreadable(error)
    api_directories = {package.directory for package in project.api.packages}
    for error in project.unreadable_go_files:
        directory = parent(error.file)
        is_api = directory in api_directories or binding.API_VERSION.fullmatch(
            directory.rpartition("/")[2]
        )
        yield error if is_api else skip_unreadable(error)
    for path in project.tree.not_checked_out():
        if path.endswith(SUFFIXES) and (
            parent(path) in homes or any(group in path for group in groups)
        ):
            yield Skip(path, "it is outside the sparse checkout", unreadable=True)


def compare_crds(comparison: Comparison) -> Comparison:
    return comparison
