"""Compares every copy of one CRD with its Go kind. This is the unit of parallel work."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property

from crddoc.analyses import Focus
from crddoc.controllergen.builder import Builder
from crddoc.controllergen.kinds import is_skipped
from crddoc.controllergen.options import Options
from crddoc.controllergen.release import NEWEST, Release, parse_release
from crddoc.errors import CrddocError, ReadError
from crddoc.project import Project
from crddoc.readers.crd.discover import is_chart_template
from crddoc.readers.crd.model import GENERATOR_ANNOTATION, Crd, versions
from crddoc.readers.go.packages import Declared, Package
from crddoc.readers.yaml.indentation import MOST_SEARCHES
from crddoc.rules.crds.attempts import Binding
from crddoc.rules.crds.binding import candidates, nearest, packages_by_group, setting_for
from crddoc.rules.crds.frozen import frozen_copies, is_in_config, stated_release
from crddoc.rules.crds.inference import best_fit, descriptions
from crddoc.rules.crds.model import CopyResult, LeftOut, Result
from crddoc.rules.crds.scripts import Scripts
from crddoc.rules.crds.stripped import mark_stripped, without_reformatted
from crddoc.rules.crds.stubs import may_be_stubbed, plainly_unrelated
from crddoc.rules.crds.versions import (
    is_sorted,
    looks_generated,
    version_mismatches,
    without_split_versions,
)


class Comparer:
    def __init__(self, project: Project, scripts: Scripts, focus: Focus) -> None:
        self._project = project
        self._scripts = scripts
        # A focused run leaves out the rest of a CRD's family, by which a stub is known.
        self.may_skip_stubs = focus.findings is None
        self.builder = cache(Builder)

    @cached_property
    def groups(self) -> dict[str, list[Package]]:
        return packages_by_group(self._project)

    def candidates(self, crd: Crd) -> list[Declared]:
        return candidates(self._project, self.groups.get(crd.group, []), crd)

    def expand(self, crds: Sequence[Crd]) -> None:
        """Build the schemas that comparing these CRDs will most likely need."""
        for crd in crds:
            with suppress(ReadError):  # `compare` meets it again, and reports it
                release = stated_release(crd)
                for kind in self.candidates(crd) if release else ():
                    self.builder(Options(release or NEWEST)).kind(kind)

    def compare(self, copies: Sequence[Crd]) -> list[Result]:
        """A result for each copy of one group and kind."""
        results: dict[Crd, Result] = {}
        kinds: dict[Crd, list[Declared]] = {}
        families: dict[frozenset[str], list[Crd]] = {}
        for crd in copies:
            try:
                kinds[crd] = self.candidates(crd)
            except ReadError as error:
                results[crd] = error
                continue
            if near := nearest(kinds[crd], crd):
                families.setdefault(frozenset(at.package.directory for at in near), []).append(crd)
            else:
                results[crd] = LeftOut(f"foreign: no Go kind {crd.kind} in the group {crd.group}")
        for family in families.values():
            frozen = frozen_copies(self._project, family)
            stated = (stated_release(crd) for crd in family if crd not in frozen)
            likely = next(filter(None, stated), None)
            for crd in family:
                try:
                    if crd in frozen and not setting_for(self._project, crd).package:
                        results[crd] = LeftOut(frozen[crd])
                    else:
                        estimate = self._estimate(crd, kinds[crd], likely)
                        results[crd] = estimate or self._compare(crd, kinds[crd], likely)
                except ReadError as error:
                    results[crd] = error
        return without_split_versions([results[crd] for crd in copies])

    def _estimate(
        self, crd: Crd, kinds: list[Declared], likely: Release | None
    ) -> CopyResult | None:
        """A result with no parse, for a CRD of which the Go is plainly a stub."""
        if len(kinds) > 1 or not (self.may_skip_stubs and may_be_stubbed(self._project, crd)):
            return None
        options, package = Options(likely or NEWEST), kinds[0].package
        if not (agreement := plainly_unrelated(crd, self.builder(options).kind(kinds[0]))):
            return None
        packages = {package.version: package.directory}
        return CopyResult(packages, options, [], 0, Counter(), agreement, is_estimate=True)

    def _compare(self, crd: Crd, kinds: list[Declared], likely: Release | None) -> Result:
        body = crd.load()
        listed = versions(body)
        if not any(version.schema for version in listed):
            return LeftOut("it has no schema, or a Helm action prints it")
        in_version = (
            (at.name, [k for k in kinds if k.package.version == at.name]) for at in listed
        )
        rivals = {name: nearest(found, crd) for name, found in in_version if found}
        if not rivals and not is_in_config(crd):
            names = ", ".join(version.name for version in listed)
            return LeftOut(f"foreign: no Go kind {crd.kind} in the version {names}")
        is_template = is_chart_template(self._project.tree, crd.file) or bool(crd.document.actions)
        results = []
        for choice in range(max(map(len, rivals.values()), default=1)):
            bound = {name: near[min(choice, len(near) - 1)] for name, near in rivals.items()}
            binding = Binding(crd, body, listed, bound, is_template, self.builder)
            results.append(self._fit(binding, nearest(kinds, crd), likely))
        best, *others = sorted(results, key=lambda result: len(result.mismatches))
        if not best.mismatches:
            return best
        if any(len(other.mismatches) == len(best.mismatches) for other in others):
            packages = sorted({at for result in results for at in result.packages.values()})
            advice = "name one under [[crd]] in crddoc.toml"
            return LeftOut(
                f"ambiguous: it fits {' and '.join(packages)} equally; {advice}", is_ambiguous=True
            )
        if GENERATOR_ANNOTATION not in crd.annotations and _is_sketch(best, binding):
            return LeftOut("written by hand: it has no `apiVersion`, and few of the Go's fields")
        if len(best.mismatches) > MOST_SEARCHES or best.agreement.is_stub:
            return best  # probably never reported, so its lines can wait
        lines = crd.lines(body, [mismatch.keys for mismatch in best.mismatches])
        located = [m._replace(line=line) for m, line in zip(best.mismatches, lines, strict=True)]
        return best._replace(mismatches=located)

    def _fit(self, binding: Binding, near: list[Declared], likely: Release | None) -> CopyResult:
        project, crd, listed = self._project, binding.crd, binding.versions
        setting = setting_for(project, crd)
        forced = parse_release(setting.controller_gen)
        if setting.controller_gen and not forced:
            raise CrddocError(f"{project.config.file}: controller-gen must read like v0.16.4")
        served = {name: kind for name, kind in binding.kinds.items() if not is_skipped(kind)}
        result = best_fit(
            binding._replace(kinds=served),
            self._scripts,
            release=forced,
            likely_release=likely,
            max_desc_len=setting.max_desc_len,
        )
        mismatches = without_reformatted(result.mismatches, crd, listed)
        if any(descriptions(listed)):  # the loss of every one has been judged already
            mismatches = mark_stripped(mismatches, listed)
        mismatches += version_mismatches(project, self._scripts, listed, binding.kinds, near)
        packages = {name: kind.package.directory for name, kind in binding.kinds.items()}
        is_hand_ordered = GENERATOR_ANNOTATION not in crd.annotations and not all(
            map(is_sorted, listed)
        )
        return result._replace(
            mismatches=mismatches, packages=packages, is_hand_ordered=is_hand_ordered
        )


def _is_sketch(result: CopyResult, binding: Binding) -> bool:
    """Whether a copy is a stand-in, such as a test's: it leaves objects open, with no comments."""
    has_comments = result.options.max_desc_len != 0 and result.agreement.matching_descriptions
    is_open = b"preserve-unknown-fields" in binding.crd.document.source or result.compared < 5
    lacks_fields = any(mismatch.aspect == "field" for mismatch in result.mismatches)
    is_generated = any(map(looks_generated, binding.versions))
    return lacks_fields and is_open and not (has_comments or is_generated)
