"""Tells a generated CRD from one that shares only its group, version and kind with the Go.

Either the Go is a client's stub of a third party's CRD, or both were written by hand.
"""

from collections.abc import Mapping

from crddoc.controllergen.nodes import Node
from crddoc.controllergen.release import Release
from crddoc.files.tree import parent
from crddoc.project import Project
from crddoc.readers.crd.model import Crd, Version
from crddoc.readers.yaml import dig
from crddoc.rules.crds import sites
from crddoc.rules.crds.binding import setting_for
from crddoc.rules.crds.frozen import is_in_bases
from crddoc.rules.crds.judge import Judged
from crddoc.rules.crds.model import Agreement, CopyResult, LeftOut, Result
from crddoc.rules.crds.scripts import Scripts
from crddoc.schema.compare import ABSENT
from crddoc.schema.walk import walk

_MANY_CAUSES = 20


def agreement_of(judged: Judged, version: Version, release: Release) -> Agreement:
    own = [mismatch for mismatch in judged.mismatches if not mismatch.site.module]
    extra = [m for m in own if m.aspect == "field" and m.expected is ABSENT]
    if not own:
        return Agreement(judged.compared, judged.compared, 0, 0, judged.compared)
    stale = {m.keys[:-1] for m in own if m.aspect == "description"}
    matching = nodes = 0
    for keys, node in walk(judged.root):
        if isinstance(node, Node) and node.origins and sites.is_own(node.origins[0]):
            nodes += 1
            source = sites.documenting(node, release)
            is_same = dig(version.schema, *keys) and version.schema_keys + keys not in stale
            matching += bool(source and sites.is_own(source) and is_same)
    extra_nodes = sum(mismatch.nodes for mismatch in extra)
    return Agreement(matching, matching + len(stale), len(extra), extra_nodes, nodes)


def may_be_stubbed(project: Project, crd: Crd) -> bool:
    """Not if the configuration binds it, or it lies where the generator writes for this module."""
    return not (is_in_bases(crd) or setting_for(project, crd).package)


def plainly_unrelated(crd: Crd, root: Node) -> Agreement | None:
    """The agreement of a CRD that dwarfs its Go and has none of its text, judged by the bytes.

    Third parties' CRDs are often the largest in a repository, and this spares parsing them.
    """
    source, size = crd.document.source, root.size
    committed = source.count(b" type: ") // source.count(b"openAPIV3Schema")
    if committed < 5 * size:
        return None
    nodes = [node for _, node in walk(root) if isinstance(node, Node)]
    if any(node.doubts.unknown_type or node.doubts.unknown_fields for node in nodes):
        return None
    own = (node for node in nodes if node.origins and all(map(sites.is_own, node.origins)))
    openings = {node["description"][:40].encode() for node in own if "description" in node}
    if any(opening in source for opening in openings):
        return None
    return Agreement(0, len(openings), committed - size, committed - size, size)


def not_generated(
    project: Project, scripts: Scripts, may_skip_stubs: bool, results: Mapping[Crd, Result]
) -> dict[Crd, Result]:
    """A stub may cover one kind whole, so the CRDs of one directory and group count together."""
    families: dict[tuple[str, ...], list[tuple[Crd, CopyResult]]] = {}
    for crd, result in results.items():
        if isinstance(result, CopyResult) and may_skip_stubs and may_be_stubbed(project, crd):
            families.setdefault((parent(crd.file), crd.group), []).append((crd, result))
    skipped: dict[Crd, Result] = {}
    for members in families.values():
        packages = sorted({at for _, result in members for at in result.packages.values()})
        is_stub = Agreement.total(result.agreement for _, result in members).is_stub
        reason = f"foreign: the Go in {', '.join(packages)} is a client's stub of it"
        skipped |= {crd: LeftOut(reason) for crd, at in members if is_stub or at.is_estimate}
        typed = [(crd, result) for crd, result in members if result.is_hand_ordered]
        if _are_by_hand([result for _, result in typed]) and not scripts.runs_generator:
            reason = "written by hand: it is far from the Go, and no script runs controller-gen"
            skipped |= {crd: LeftOut(reason) for crd, _ in typed if crd not in skipped}
    return skipped


def _are_by_hand(results: list[CopyResult]) -> bool:
    """Whether more differs than anyone would have left unregenerated."""
    causes = {mismatch.site for result in results for mismatch in result.mismatches}
    return len(causes) >= _MANY_CAUSES
