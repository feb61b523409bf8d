"""Compares one copy of a CRD with its kinds, under one set of the generator's options."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from crddoc.controllergen.builder import Builder
from crddoc.controllergen.kinds import crd_markers
from crddoc.controllergen.options import Options
from crddoc.readers.crd.model import GENERATOR_ANNOTATION, Crd, Version
from crddoc.readers.go.packages import Declared
from crddoc.rules.crds import settings
from crddoc.rules.crds.judge import judge
from crddoc.rules.crds.model import UNMARKED, Agreement, CopyResult, Mismatch
from crddoc.rules.crds.stubs import agreement_of


class Binding(NamedTuple):
    crd: Crd
    body: dict[str, Any]
    versions: list[Version]
    kinds: Mapping[str, Declared]  # by version
    is_template: bool
    builder: Callable[[Options], Builder]

    def attempt(self, options: Options) -> CopyResult:
        mismatches: list[Mismatch] = []
        unchecked: Counter[str] = Counter()
        agreements = []
        compared = 0
        builder = self.builder(options)
        for version in self.versions:
            if not (kind := self.kinds.get(version.name)):
                continue
            root = builder.kind(kind)
            if version.schema is None:
                unchecked["a version has no schema"] += root.size
                continue
            judged = judge(root, version, options.release, self.is_template)
            is_only = len(self.kinds) == 1
            mismatches += judged.mismatches
            mismatches += settings.version_mismatches(kind, version, is_only, options)
            unchecked += judged.unchecked
            compared += judged.compared
            agreements.append(agreement_of(judged, version, options.release))
        if self.kinds:
            mismatches += settings.name_mismatches(self.kinds, self.body, options)
            if GENERATOR_ANNOTATION in self.crd.annotations and not self.is_template:
                mismatches += settings.metadata_mismatches(self.kinds, self.body, options)
            if not any(map(crd_markers, self.kinds.values())):
                mismatches = [m if m.path else m._replace(excuse=UNMARKED) for m in mismatches]
        return CopyResult({}, options, mismatches, compared, unchecked, Agreement.total(agreements))
