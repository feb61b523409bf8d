"""The parts of a schema that could not be worked out."""

from collections.abc import Iterator
from typing import NamedTuple

from crddoc.controllergen.nodes import NO_DOUBTS, Doubts, Node, Origin, children
from crddoc.readers.go.modules import Absent


class Gap(NamedTuple):
    """Something unknown, at the nearest Go of the repository's own."""

    reason: str
    file: str
    line: int
    absent: Absent | None = None  # the module that would fill it


def gaps_in(root: Node) -> list[Gap]:
    gaps: dict[Gap, None] = {}
    seen: set[tuple[int, int]] = set()

    def visit(node: Node, user: Origin) -> None:
        own = [origin for origin in node.origins if not origin.owner.package.module]
        user = own[-1] if own else user
        if (id(node), id(user)) in seen:
            return
        seen.add((id(node), id(user)))
        if node.doubts is not NO_DOUBTS:
            for reason, absent in _reasons(node.doubts):
                gaps[Gap(reason, user.owner.file.path, user.decl.line, absent)] = None
        for child in children(node):
            visit(child, user)

    visit(root, root.origins[0])
    return list(gaps)


def _reasons(doubts: Doubts) -> Iterator[tuple[str, Absent | None]]:
    causes = {cause.reason: cause.absent for cause in doubts.unresolved}
    stated = [doubts.unknown_type, doubts.unknown_fields, *doubts.keywords.values()]
    if doubts.may_be_absent:
        stated.append("a feature gate decides whether the field is there")
    for reason in filter(None, [*causes, *stated]):
        yield reason, causes.get(reason)
