"""Traces a node of the expected schema back to the Go line that is to blame for it."""

import re
from collections.abc import Sequence
from typing import Any

from crddoc.controllergen.generate import GeneratedCrd
from crddoc.controllergen.kinds import crd_markers, entry_of
from crddoc.controllergen.markers import FIELD, ITEMS, TYPE, Marker, markers_of
from crddoc.controllergen.nodes import Node, Origin
from crddoc.controllergen.release import Release
from crddoc.controllergen.text import description
from crddoc.controllergen.validation import rule_of
from crddoc.findings import Place
from crddoc.readers.crd.model import Crd, versions
from crddoc.readers.go.declarations import Field, TypeDecl
from crddoc.readers.go.packages import Declared
from crddoc.readers.yaml import Keys, as_list, dig
from crddoc.rules.crds.model import Site
from crddoc.schema.keywords import RULES
from crddoc.schema.server.install import Whereabouts

# For each key outside the schemas, the keyword of the markers that set it.
_SETTINGS: dict[str | int, str] = {
    **{key: key for key in ("additionalPrinterColumns", "selectableFields", "subresources")},
    **{key: key for key in ("served", "storage", "deprecated", "names", "metadata")},
    "deprecationWarning": "deprecated",
    "scope": "names",
}


def trail(root: Node, keys: Keys) -> list[Node]:
    """The nodes from the root down to some keys, as far as they exist."""
    nodes = [root]
    steps = iter(keys)
    for key in steps:
        child = nodes[-1].get(str(key))
        if key == "properties":
            child = (child or {}).get(next(steps))
        if not isinstance(child, Node):
            break
        nodes.append(child)
    return nodes


def is_own(origin: Origin) -> bool:
    return not origin.owner.package.module


def site(origin: Origin, nodes: Sequence[Node], first: int = 0, last: int = 0) -> Site:
    """The lines at these offsets from a declaration; for a dependency's, the field that uses it."""
    module = origin.owner.package.module
    if module:
        users = (at for node in reversed(nodes) for at in _users(node, module) if is_own(at))
        origin, first, last = next(users), 0, 0
    line = origin.decl.line
    return Site(origin.owner.file.path, line + first, line + last, origin.label, module)


def _users(node: Node, module: str) -> list[Origin]:
    """A node's origins, the likeliest to have brought in a module's text first."""
    pairs = zip(node.inlined, node.inlined[1:], strict=False)
    embedding = [field for field, embedded in pairs if embedded.owner.package.module == module]
    return [*embedding[:1], *reversed(node.origins)]


def declaration(nodes: Sequence[Node]) -> Origin:
    """The nearest field or type that declares a node; `items` may have none of its own."""
    return next(node.origins[0] for node in reversed(nodes) if node.origins)


def struct_site(nodes: Sequence[Node]) -> Site:
    """Where a node's fields are declared."""
    return site((nodes[-1].origins or (declaration(nodes),))[-1], nodes)


def type_sites(nodes: Sequence[Node], with_inlined: bool = True) -> tuple[Site, ...]:
    """The repository's own types that the last node has, or inlines."""
    node = nodes[-1]
    origins = node.origins + node.inlined if with_inlined else node.origins
    return tuple(site(at, nodes) for at in origins if isinstance(at.decl, TypeDecl) and is_own(at))


def documenting(node: Node, release: Release) -> Origin | None:
    """The declaration whose comment a node shows."""
    if "description" not in node:
        return None
    return next((at for at in node.origins if description(at.decl.doc, release)), None)


def comment_site(nodes: Sequence[Node], committed: object, release: Release) -> Site:
    """The comment behind a description, or the declaration that has lost its comment."""
    node = nodes[-1]
    origin = documenting(node, release)
    # A comment opens with its declaration's name, which tells whose comment was deleted.
    opening = re.match(r"\w*", str(committed))[0].lower()  # type: ignore[index]
    if origin is None or not _is_named(origin, opening):
        nearer = node.origins[: node.origins.index(origin)] if origin else node.origins
        origin = next((at for at in nearer if _is_named(at, opening)), origin)
    origin = origin or declaration(nodes)
    lines = origin.decl.doc.lines
    return site(origin, nodes, *((lines[0][1], lines[-1][1]) if lines else ()))


def _is_named(origin: Origin, word: str) -> bool:
    return origin.decl.name.lower() == word


def markers_at(origin: Origin, release: Release) -> list[Marker]:
    return markers_of(origin.decl.doc, FIELD if isinstance(origin.decl, Field) else TYPE, release)


def marker_site(
    nodes: Sequence[Node], keyword: str, committed: Any, release: Release
) -> Site | None:
    """The marker that gives a node a keyword, if there is one that the CRD does not reflect."""
    node = nodes[-1]
    holders = [(origin, False) for origin in node.origins + node.inlined]
    if len(nodes) > 1 and nodes[-2].get("items") is node:
        holders += [(origin, True) for origin in nodes[-2].origins]
    for origin, for_items in holders:
        markers = markers_at(origin, release)
        markers = [marker for marker in markers if marker.name.startswith(ITEMS) == for_items]
        if marker := unreflected(markers, keyword, committed, release):
            return site(origin, nodes, marker.offset, marker.offset)
    return None


def unreflected(
    markers: Sequence[Marker], keyword: str, committed: Any, release: Release
) -> Marker | None:
    """Of the markers for a keyword, the one to blame. Where each adds to a list, a missing one."""
    markers = [marker for marker in markers if marker.spec.keyword == keyword and not marker.error]
    entries = as_list(committed)
    if keyword == RULES:
        return next((marker for marker in markers if rule_of(marker, release) not in entries), None)
    if keyword in ("additionalPrinterColumns", "selectableFields"):
        return next((marker for marker in markers if entry_of(marker) not in entries), None)
    return markers[-1] if markers else None


def blame(root: Node, keys: Keys, keyword: str, release: Release) -> Site:
    """The comment or marker that gives a node a keyword, or else the node's declaration."""
    nodes = trail(root, keys)
    if keyword == "description":
        return comment_site(nodes, nodes[-1].get(keyword), release)
    marker = marker_site(nodes, keyword, None, release) if keyword else None
    return marker or declaration_site(nodes)


def behind(generated: GeneratedCrd, where: Whereabouts) -> Site:
    """The marker, comment or declaration behind any place in a CRD."""
    release = generated.options.release
    root = generated.schemas.get(where.version)
    if root is None or where.node is None:
        return _behind_setting(generated, where)
    nodes = trail(root, where.node)
    keyword = str(where.rest[0] or "") if where.rest else ""
    if dig(root, *where.node) is None:
        return _through_absent_module(struct_site(nodes), nodes[-1])
    if keyword == "description":
        comment = blame(root, where.node, keyword, release)
        return comment if keyword in nodes[-1] else _through_absent_module(comment, nodes[-1])
    others = _other_items(nodes[-1], where.rest)
    marker = marker_site(nodes, keyword, others, release) if keyword else None
    return marker or declaration_site(nodes)


def _through_absent_module(user: Site, node: Node) -> Site:
    """A node's site, which names the module of its type if that is not on disk."""
    causes = node.doubts.unresolved if node.doubts.unknown_type else ()
    module = next((cause.absent.module for cause in causes if cause.absent), "")
    return user._replace(module=user.module or module)


def _behind_setting(generated: GeneratedCrd, where: Whereabouts) -> Site:
    release = generated.options.release
    keyword = next((_SETTINGS[key] for key in where.rest if key in _SETTINGS), "")
    entries = (one.entry for one in versions(generated.body) if one.name == where.version)
    others = _other_items(next(entries, {}), where.rest)
    own = generated.versions.get(where.version)
    kinds = [own] if own else generated.kinds
    for kind in reversed(kinds if keyword else ()):  # of several versions' markers, the last wins
        if marker := unreflected(crd_markers(kind, release), keyword, others, release):
            return kind_site(kind, marker)
    return kind_site(kinds[0])


def _other_items(holder: dict[str, Any], keys: Keys) -> list[Any]:
    """Where keys lead to an item of a list, such as one rule or column, the items beside it."""
    items = as_list(dig(holder, *keys[:1]))
    return [item for index, item in enumerate(items) if keys[1:2] not in ((), (index,))]


def place_of_crd(crd: Crd) -> Place:
    """The line that names a CRD."""
    [line] = crd.lines(dig(crd.document.header, *crd.keys), [("metadata", "name")])
    return Place(crd.file, line, ".", crd.name)


def declaration_site(nodes: Sequence[Node]) -> Site:
    return site(declaration(nodes), nodes)


def kind_site(kind: Declared, marker: Marker | None = None) -> Site:
    line = kind.decl.line + (marker.offset if marker else 0)
    return Site(kind.file.path, line, line, kind.decl.name)


def setting_site(kind: Declared, keyword: str, committed: Any, release: Release) -> Site:
    """The marker that gives the CRD a setting outside the schema, or else the kind."""
    return kind_site(kind, unreflected(crd_markers(kind, release), keyword, committed, release))
