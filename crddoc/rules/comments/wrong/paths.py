"""A path such as `.spec.size` that a comment names, and that no schema of the project has."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from crddoc.controllergen.generate import GeneratedCrd
from crddoc.controllergen.nodes import Node
from crddoc.phrasing import lower_first
from crddoc.readers.prose import ProseComment
from crddoc.regexes import lazy_regex
from crddoc.rules.comments.wrong.contradiction import Contradiction
from crddoc.schema.keywords import PRESERVE_UNKNOWN
from crddoc.schema.walk import schema_path, walk

_PATH = lazy_regex(
    r"(?<![\w/.$\])-])(?P<kind>[A-Z]\w+(?=\.))?\.?"
    r"(?P<path>(?:[Ss]pec|[Ss]tatus)(?:\.[A-Za-z]\w*(?:\[[^\]\s]*\])?)+)(?![\w(/-]|\.\w)"
)
_STEP = lazy_regex(r"(?:^|\.)(\w+)")
_ARE = lazy_regex(r"\s+are\b")
# Signs that a path may lead into some other object: a built-in kind, or a name in mid-sentence.
_OTHER_OBJECT = lazy_regex(
    r"(?i:\b(?:pod|container|service|deployment|statefulset|daemonset|job|node|secret|resource"
    r"|object|template|manifest|chart|CR|CRD|example|e\.g|i\.e|path)s?\b)"
    r"|(?<=[a-z,] )[A-Z]+[a-z]\w*"
)
_OF_A_POD = ("hostIP", "podIP", "nodeName", "serviceAccountName")  # the downward API's fields
_EXTENSIONS = ("yaml", "yml", "json", "go", "md")
_LEAST_LIKENESS = 0.8


class _DeadEnd(NamedTuple):
    depth: int  # how many steps exist
    fields: list[str]  # that could have come next


def may_name_a_path(comment: bytes) -> bool:
    """A quick test for `spec.` or `status.`, with or without a capital."""
    return b"pec." in comment or b"tatus." in comment


def may_lack_a_path(prose: ProseComment, crds: Callable[[], Sequence[GeneratedCrd]]) -> bool:
    """Whether it names a path that some CRDs lack. Nearly always, no others are then needed."""
    return any(_furthest(crds(), _steps(path)) for path in _PATH.finditer(prose.text))


def _steps(path: re.Match[str]) -> list[str]:
    return _STEP.findall(re.sub(r"\[[^\]]*\]", "", path["path"]))


def _is_plural(path: re.Match[str], end: _DeadEnd) -> bool:
    """As in "the known .status.conditions.types are", where the field is `type`."""
    is_subject = _ARE.match(path.string, path.end())
    return bool(is_subject) and _steps(path)[end.depth :] in ([f"{one}s"] for one in end.fields)


def missing_paths(
    prose: ProseComment,
    own_crds: Sequence[GeneratedCrd],
    all_crds: Callable[[], Sequence[GeneratedCrd]],
) -> Iterator[Contradiction]:
    """`own_crds` are those of the packages that use the comment's declaration."""
    kinds = {crd.kind for crd in own_crds}
    for match in _PATH.finditer(prose.text):
        steps = _steps(match)
        if match["kind"] not in (None, *kinds) or steps[-1] in (*_EXTENSIONS, *_OF_A_POD):
            continue
        end = _furthest(own_crds, steps)
        if end is None or not end.depth or _is_plural(match, end):
            continue
        meant = _misspelt(steps, end) or _moved(steps, own_crds, match["kind"])
        if not _may_be_foreign(match, bool(meant), prose, kinds) and _furthest(all_crds(), steps):
            advice = f"The nearest is `{meant}`." if meant else "Name the field as users write it."
            yield Contradiction(match.start(), f"names `{match[0]}`, which no schema has", advice)


def _may_be_foreign(
    match: re.Match[str], is_near: bool, prose: ProseComment, kinds: set[str]
) -> bool:
    """A near miss says more than a path that is nowhere, so less counts against it."""
    if is_near and match["kind"]:
        return False
    context = prose.sentence_at(match.start()) if is_near else prose.text
    return any(name not in kinds for name in _OTHER_OBJECT.findall(_PATH.sub("", context)))


def _furthest(crds: Sequence[GeneratedCrd], steps: list[str]) -> _DeadEnd | None:
    """How far the steps lead in the schemas that they fit best. None if one has them all."""
    best = _DeadEnd(0, [])
    for root in (root for crd in crds for root in crd.schemas.values()):
        if (end := _follow(root, steps)) is None:
            return None
        if end.depth >= best.depth:
            best = _DeadEnd(end.depth, end.fields + best.fields * (end.depth == best.depth))
    return best


def _follow(node: Node, steps: list[str]) -> _DeadEnd | None:
    for depth, step in enumerate(steps):
        while "items" in node:
            node = node["items"]
        if _is_open(node):
            return None
        fields = node.get("properties", {})
        if (child := fields.get(step) or _named_loosely(fields, step)) is None:
            return _DeadEnd(depth, list(fields))
        node = child
    return None


def _is_open(node: Node) -> bool:
    """Whether any name may follow: in a map, in metadata, or in what was not read."""
    is_bare_object = node.get("type", "object") == "object" and "properties" not in node
    return bool(is_bare_object or PRESERVE_UNKNOWN in node or node.doubts.unknown_fields)


def _named_loosely(fields: dict[str, Node], step: str) -> Node | None:
    """A comment may use another case, or the name that a field has in Go."""
    lowered = step.lower()
    for name, child in fields.items():
        if name.lower() == lowered or (child.origins and child.origins[0].decl.name == step):
            return child
    return None


def _misspelt(steps: list[str], end: _DeadEnd) -> str:
    """The path up to the field that the wrong step nearly names, or nothing."""
    *right, wrong = map(lower_first, steps[: end.depth + 1])
    beginnings = [name for name in end.fields if len(name) > 3 and wrong.startswith(name)]
    near = beginnings or get_close_matches(wrong, set(end.fields), n=1, cutoff=_LEAST_LIKENESS)
    return ".".join(["", *right, max(near, key=len)]) if near else ""


def _moved(steps: list[str], crds: Sequence[GeneratedCrd], kind: str | None) -> str:
    """The shortest path in the named kind that ends in the same field, or nothing."""
    roots = [root for crd in crds if crd.kind == kind for root in crd.schemas.values()]
    ending = ("properties", lower_first(steps[-1]))
    paths = [schema_path(keys) for root in roots for keys, _ in walk(root) if keys[-2:] == ending]
    return min(paths, key=len, default="")
