"""Tells a generated CRD from one that shares only its group, version and kind with the Go.

Either the Go is a client's stub of a third party's CRD, or the CRD was written by hand.
"""

from collections.abc import Iterable, Iterator, Mapping

from crddoc.controllergen.nodes import Node
from crddoc.phrasing import listed
from crddoc.readers.crd.model import Crd
from crddoc.readers.yaml import Keys, dig
from crddoc.rules.crds import sites
from crddoc.rules.crds.comparing.trial import Trial
from crddoc.rules.crds.model import Agreement, CopyResult, LeftOut, Result, Standing, standing_of
from crddoc.schema.walk import walk

_SEVERAL = 3  # other descriptions, or extra fields
_MANY_FIELDS = 10  # more than anyone removes from a type without regenerating
_MANY_CAUSES = 20  # more than anyone leaves unregenerated
_SHARE_BY_CHANCE = 0.1  # of a stub's comments may equal the real ones
_SHARE_LEFT_OUT = 1 / 3  # of its own size, at least, is what a stub leaves out
_DWARFING_RATIO = 5  # nodes of the CRD for each of the Go
_OPENING = 40  # characters of a description, few enough to be on its first line


def agreement_of(trial: Trial) -> Agreement:
    own = [mismatch for mismatch in trial.mismatches if not mismatch.site.module]
    stale = {mismatch.keys[:-1] for mismatch in own if mismatch.rule == "description-drift"}
    extra = [mismatch.extra_nodes for mismatch in own if mismatch.extra_nodes]
    matches = list(_shows_own_comment(trial, stale))
    return Agreement(len(matches), sum(matches), len(stale), len(extra), sum(extra))


def _shows_own_comment(trial: Trial, stale: set[Keys]) -> Iterator[bool]:
    """For each node of the repository's own Go, whether the copy has its comment."""
    for version in trial.committed.versions:
        for keys, node in _own_nodes(trial.generated.schemas.get(version.name)):
            source = sites.documenting(node, trial.options.release)
            is_same = dig(version.schema, *keys) and version.schema_keys + keys not in stale
            yield bool(source and sites.is_own(source) and is_same)


def _own_nodes(root: Node | None) -> list[tuple[Keys, Node]]:
    nodes = ((keys, node) for keys, node in walk(root or {}) if isinstance(node, Node))
    return [(keys, node) for keys, node in nodes if node.origins and sites.is_own(node.origins[0])]


def is_stub(agreement: Agreement) -> bool:
    """Rewording every comment is drift, and so is removing some fields. A stub shows both."""
    nodes, matching, other, extra_fields, extra_nodes = agreement
    if matching > (matching + other) * _SHARE_BY_CHANCE:
        return False
    if other >= _SEVERAL:
        return extra_fields >= _SEVERAL and extra_nodes >= nodes * _SHARE_LEFT_OUT
    # With no text to go by, the fields must be much further apart.
    return extra_fields >= _MANY_FIELDS and extra_nodes >= nodes


def dwarfs_its_go(crd: Crd, root: Node) -> bool:
    """Whether a CRD is far larger than its Go, and full of other text, judged by the bytes.

    Third parties' CRDs are often the largest in a repository, and this spares parsing them.
    """
    source = crd.document.source
    versions = source.count(b"openAPIV3Schema")
    committed_nodes = min(source.count(b" type: "), source.count(b" description: ")) // versions
    if committed_nodes < _DWARFING_RATIO * root.size:
        return False
    nodes = [node for _, node in walk(root) if isinstance(node, Node)]
    if any(node.doubts.unknown for node in nodes):
        return False
    openings = _own_openings(nodes)
    return bool(openings) and not any(opening.encode() in source for opening in openings)


def _own_openings(nodes: list[Node]) -> set[str]:
    """The first words of each description that comes from the repository's own Go."""
    own = (node for node in nodes if node.origins and all(map(sites.is_own, node.origins)))
    return {node["description"][:_OPENING] for node in own if "description" in node}


def made_for_stubs(family: Mapping[Crd, Result]) -> dict[Crd, LeftOut]:
    """The CRDs of a family, which is one group in one directory, if its Go is a stub.

    They are judged together, for a stub may cover one kind whole.
    """
    unvouched = _unvouched(family)
    has_plain_stub = Standing.STUB in map(standing_of, family.values())
    agreement = Agreement.total(one.agreement for one in unvouched.values())
    if not (has_plain_stub or is_stub(agreement)):
        return {}
    packages = {package for one in unvouched.values() for package in one.making.packages.values()}
    return dict.fromkeys(unvouched, left_out_as_stub(packages))


def stand_ins(family: Mapping[Crd, Result]) -> dict[Crd, LeftOut]:
    """Among tests and examples, any CRD that dwarfs its Go, or is hand-written and differs."""
    found = {}
    for crd, result in _unvouched(family).items():
        if result.looks_hand_written and result.mismatches:
            found[crd] = LeftOut(Standing.BY_HAND, "it is a test's or an example's own stand-in")
        elif _is_excerpt(result.agreement):
            found[crd] = left_out_as_stub(set(result.making.packages.values()))
    return found


def _is_excerpt(agreement: Agreement) -> bool:
    """A client may copy the few fields that it needs, with their comments."""
    is_far_larger = agreement.extra_nodes >= _DWARFING_RATIO * agreement.nodes
    return is_far_larger and agreement.extra_fields >= _MANY_FIELDS


def written_by_hand(family: Mapping[Crd, Result]) -> dict[Crd, CopyResult]:
    """Outside tests and examples, the hand-written CRDs of a family that is far from its Go."""
    by_hand = {crd: one for crd, one in _unvouched(family).items() if one.looks_hand_written}
    causes = {mismatch.site for one in by_hand.values() for mismatch in one.mismatches}
    if len(causes) < _MANY_CAUSES:
        return {}
    return {crd: _as_written_by_hand(one) for crd, one in by_hand.items()}


def _as_written_by_hand(result: CopyResult) -> CopyResult:
    """Nothing regenerates it, and it may be a template that a script fills in."""
    making = result.making._replace(is_by_hand=True)
    return result._replace(making=making, objections=(), rejections=())


def _unvouched(family: Mapping[Crd, Result]) -> dict[Crd, CopyResult]:
    """The compared copies of which nothing says that they are generated here."""
    compared = {crd: one for crd, one in family.items() if isinstance(one, CopyResult)}
    return {crd: one for crd, one in compared.items() if one.agreement.nodes}


def left_out_as_stub(directories: Iterable[str]) -> LeftOut:
    packages = listed(sorted(directories))
    return LeftOut(Standing.STUB, f"the Go in {packages} describes a small part of it")
