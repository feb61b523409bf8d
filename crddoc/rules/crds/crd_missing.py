from collections.abc import Iterator

from crddoc.findings import Finding, Outcome
from crddoc.project import Project
from crddoc.readers.crd.discover import SUFFIXES, read_crds
from crddoc.rules.crds.comparison import Comparison
from crddoc.rules.crds.findings import REGENERATE
from crddoc.rules.crds.scripts import Scripts
from crddoc.rules.rule import Rule


def check(project: Project, scripts: Scripts, comparison: Comparison) -> Iterator[Outcome]:
    yield from comparison.whole.coverage
    # The versions of a kind share one CRD, so the last of them stands for all.
    kinds = {
        (project.go.package(site.file.rpartition("/")[0]).group, site.label): site
        for site in comparison.whole.kinds_without_crd
    }
    for (group, kind), site in kinds.items():
        if not _is_accounted_for(project, scripts, group, kind):
            message = f"the kind {kind} has no CRD, although others in its package do"
            advice = f"{REGENERATE}, and commit the new file."
            yield Finding(site.file, site.line, message, (group, kind), advice=advice)


def _is_accounted_for(project: Project, scripts: Scripts, group: str, kind: str) -> bool:
    """Whether the CRD is in a file that was not compared, or a script deletes it."""
    tree = project.tree
    for path in tree.paths():
        if path.endswith(SUFFIXES):
            crds, broken = tree.memo(read_crds, path)
            if any((crd.group, crd.kind) == (group, kind) for crd in crds) or any(
                kind.encode() in source or _names(path, kind) for _, source in broken
            ):
                return True
    removals = [line for _, line in scripts.lines("rm ")]
    return any(_names(text, kind) for text in (*removals, *tree.not_checked_out()) if ".y" in text)


def _names(text: str, kind: str) -> bool:
    """Whether a text holds the name of the kind's file, whatever its plural ends in."""
    return f"_{kind.lower()[:-1]}" in text


RULE = Rule(
    id="crd-missing",
    level="warning",
    summary="A kind with no CRD, in a package whose other kinds have one",
    why=(
        "A new kind's CRD is a new file, and `git diff --exit-code` after regenerating does not "
        "notice a file that was never added. Without the CRD, no cluster serves the kind."
    ),
    check=check,
)
