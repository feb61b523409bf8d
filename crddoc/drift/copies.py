"""Compares every copy of one CRD with its Go kind. This is the unit of parallel work."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, partial
from typing import Any

from crddoc.crds.discover import is_chart_template
from crddoc.crds.lines import MOST_SEARCHES, lines_of
from crddoc.crds.model import GENERATOR_ANNOTATION, Crd, Version, versions
from crddoc.drift import binding, settings, sites
from crddoc.drift.frozen import frozen_copies, is_generator_output
from crddoc.drift.inference import best_fit, stated_release
from crddoc.drift.judge import Judged, judge
from crddoc.drift.model import UNMARKED, Agreement, CopyResult, Mismatch, Result, Skipped
from crddoc.drift.scripts import Scripts
from crddoc.drift.stripped import mark_stripped, without_reformatted
from crddoc.errors import CrddocError, ReadError
from crddoc.generator.builder import Builder
from crddoc.generator.kinds import crd_markers, is_skipped
from crddoc.generator.options import Options
from crddoc.generator.release import Release, parse_release
from crddoc.golang.packages import Declared
from crddoc.project import Project
from crddoc.schema.compare import ABSENT, FIELD
from crddoc.schema.walk import count_nodes, walk
from crddoc.yamldata import dig


class Comparer:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._scripts = project.shared(Scripts)
        self.builder = cache(Builder)

    def compare(self, copies: Sequence[Crd]) -> list[Result]:
        """A result for each copy of one group and kind."""
        results: dict[Crd, Result] = {}
        candidates: dict[Crd, list[Declared]] = {}
        families: dict[frozenset[str], list[Crd]] = {}
        for crd in copies:
            try:
                candidates[crd] = binding.candidates(self._project, crd)
            except ReadError as error:
                results[crd] = error
                continue
            if near := binding.nearest(candidates[crd], crd):
                families.setdefault(frozenset(at.package.directory for at in near), []).append(crd)
            else:
                results[crd] = Skipped(f"foreign: no Go kind {crd.kind} in the group {crd.group}")
        for family in families.values():
            frozen = frozen_copies(family)
            stated = (stated_release(crd) for crd in family if crd not in frozen)
            likely = next(filter(None, stated), None)
            for crd in family:
                try:
                    if crd in frozen and not binding.setting_for(self._project, crd).package:
                        results[crd] = Skipped(frozen[crd])
                    else:
                        results[crd] = self._bind(crd, candidates[crd], likely)
                except ReadError as error:
                    results[crd] = error
        return _without_split_versions([results[crd] for crd in copies])

    def _bind(self, crd: Crd, kinds: list[Declared], likely: Release | None) -> Result:
        body = crd.load()
        listed = versions(body)
        if not any(version.schema for version in listed):
            return Skipped("it has no schema, or a Helm action prints it")
        rivals = {
            version.name: near
            for version in listed
            if (
                near := binding.nearest(
                    [k for k in kinds if k.package.version == version.name], crd
                )
            )
        }
        if not rivals:
            names = ", ".join(version.name for version in listed)
            if not is_generator_output(crd):
                return Skipped(f"foreign: no Go kind {crd.kind} in the version {names}")
        results = []
        for choice in range(max(map(len, rivals.values()), default=1)):
            bound = {name: near[min(choice, len(near) - 1)] for name, near in rivals.items()}
            results.append(self._fit(crd, body, listed, bound, kinds, likely))
        best, *others = sorted(results, key=lambda result: len(result.mismatches))
        if best.mismatches and any(len(at.mismatches) == len(best.mismatches) for at in others):
            packages = sorted({at for result in results for at in result.packages.values()})
            advice = "name one under [[crd]] in crddoc.toml"
            return Skipped(f"ambiguous: it fits {' and '.join(packages)} equally; {advice}")
        # The generator always writes `apiVersion`, and whoever writes a CRD by hand rarely does.
        is_bare = not any(dig(version.schema, "properties", "apiVersion") for version in listed)
        has_no_comments = best.agreement.matching_descriptions * 2 <= best.agreement.descriptions
        if is_bare and has_no_comments and GENERATOR_ANNOTATION not in crd.annotations:
            return Skipped("written by hand: it has neither `apiVersion` nor the comments' text")
        if not best.mismatches or len(best.mismatches) > MOST_SEARCHES or best.agreement.is_stub:
            return best
        lines = lines_of(crd, body, [mismatch.keys for mismatch in best.mismatches])
        located = [m._replace(line=line) for m, line in zip(best.mismatches, lines, strict=True)]
        return best._replace(mismatches=located)

    def _fit(
        self,
        crd: Crd,
        body: dict[str, Any],
        listed: list[Version],
        bound: dict[str, Declared],
        kinds: list[Declared],
        likely: Release | None,
    ) -> CopyResult:
        setting = binding.setting_for(self._project, crd)
        forced = parse_release(setting.controller_gen)
        if setting.controller_gen and not forced:
            raise CrddocError(f"{self._project.config.file}: controller-gen must read like v0.16.4")
        kept = {name: kind for name, kind in bound.items() if not is_skipped(kind)}
        is_template = is_chart_template(self._project.tree, crd.file) or bool(
            b"{{" in crd.document.source and crd.document.parse().actions
        )
        result = best_fit(
            partial(self._attempt, crd, body, listed, kept, is_template),
            crd,
            listed,
            self._scripts,
            release=forced,
            likely_release=likely,
            max_desc_len=setting.max_desc_len,
        )
        mismatches = without_reformatted(result.mismatches, crd, listed)
        if not result.agreement.is_stub:
            mismatches = mark_stripped(mismatches, listed)
        mismatches += self._version_mismatches(crd, listed, bound, kinds)
        packages = {name: kind.package.directory for name, kind in bound.items()}
        return result._replace(mismatches=mismatches, packages=packages)

    def _attempt(
        self,
        crd: Crd,
        body: dict[str, Any],
        listed: list[Version],
        bound: Mapping[str, Declared],
        is_template: bool,
        options: Options,
    ) -> CopyResult:
        mismatches: list[Mismatch] = []
        unchecked: Counter[str] = Counter()
        agreements = []
        compared = 0
        for version in listed:
            if not (kind := bound.get(version.name)):
                continue
            root = self.builder(options).kind(kind)
            if version.schema is None:
                unchecked["a version has no schema"] += root.size
                continue
            judged = judge(root, version, options.release, is_template)
            mismatches += judged.mismatches
            mismatches += settings.version_mismatches(kind, version, len(listed) == 1, options)
            unchecked += judged.unchecked
            compared += judged.compared
            agreements.append(_agreement(judged, version, options.release))
        if bound:
            mismatches += settings.name_mismatches(bound, body, options)
            if GENERATOR_ANNOTATION in crd.annotations and not is_template:
                mismatches += settings.metadata_mismatches(bound, body, options)
            if not any(map(crd_markers, bound.values())):
                mismatches = [m if m.path else m._replace(excuse=UNMARKED) for m in mismatches]
        agreement = Agreement.total(agreements)
        return CopyResult({}, options, mismatches, compared, unchecked, agreement)

    def _home(self, kind: Declared) -> tuple[str | None, bool]:
        """Versions are generated together within a module, but not with its internal ones."""
        directory = kind.package.directory
        return self._project.go.module_directory(directory), "internal" in directory.split("/")

    def _version_mismatches(
        self, crd: Crd, listed: list[Version], bound: dict[str, Declared], kinds: list[Declared]
    ) -> list[Mismatch]:
        """The versions that only the CRD, or only the Go, has."""
        found = []
        near = binding.nearest(kinds, crd)
        for version in listed:
            kind = bound.get(version.name)
            # A version that the generator never wrote was put there by hand, on purpose.
            if is_skipped(kind) if kind else dig(version.schema, "properties", "apiVersion"):
                site = settings.kind_site(kind or near[0])
                nodes = count_nodes(version.schema)
                found.append(
                    Mismatch(
                        "field", site, version.name, "", version.keys, FIELD, ABSENT, True, nodes
                    )
                )
        homes = {self._home(kind) for kind in bound.values() or near}
        for kind in near:
            name, directory = kind.package.version, kind.package.directory
            if (
                binding.API_VERSION.fullmatch(name)
                and all(version.name != name for version in listed)
                and self._home(kind) in homes
                and not is_skipped(kind)
                and not self._scripts.leaving_out(directory, [at.package.directory for at in near])
            ):
                site, keys = settings.kind_site(kind), ("spec", "versions")
                found.append(Mismatch("field", site, name, "", keys, FIELD, True, ABSENT, 0))
        return found


def _without_split_versions(results: list[Result]) -> list[Result]:
    """A version is not missing where the project generates a separate CRD for each."""
    held = [set(result.packages) for result in results if isinstance(result, CopyResult)]

    def is_elsewhere(mismatch: Mismatch, result: CopyResult) -> bool:
        return mismatch.keys == ("spec", "versions") and any(
            mismatch.version in versions and versions.isdisjoint(result.packages)
            for versions in held
        )

    return [
        result._replace(mismatches=[m for m in result.mismatches if not is_elsewhere(m, result)])
        if isinstance(result, CopyResult)
        else result
        for result in results
    ]


def _agreement(judged: Judged, version: Version, release: Release) -> Agreement:
    own = [mismatch for mismatch in judged.mismatches if not mismatch.site.module]
    extra = [m for m in own if m.aspect == "field" and m.expected is ABSENT]
    if not own:
        return Agreement(judged.compared, judged.compared, 0, 0, judged.compared)
    stale = {m.keys[:-1] for m in own if m.aspect == "description"}
    matching = nodes = 0
    for keys, node in walk(judged.root):
        if (origins := getattr(node, "origins", ())) and sites.is_own(origins[0]):
            nodes += 1
            source = sites.documenting(node, release)  # type: ignore[arg-type]
            is_committed = dig(version.schema, *keys) is not None
            matching += bool(
                source
                and sites.is_own(source)
                and is_committed
                and version.schema_keys + keys not in stale
            )
    return Agreement(
        matching, matching + len(stale), len(extra), sum(m.nodes for m in extra), nodes
    )
