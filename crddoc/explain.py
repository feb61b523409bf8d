"""Looks one field up in the CRDs, and traces it to the Go."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from crddoc.analyses import Analyses, Selection
from crddoc.errors import CrddocError, ReadError, did_you_mean
from crddoc.files.tree import parent, shared_depth
from crddoc.findings import Place
from crddoc.phrasing import shortened
from crddoc.project import Project
from crddoc.readers.crd.model import Crd, Version, versions
from crddoc.readers.yaml import Keys, as_list, dig
from crddoc.rules.crds import sites
from crddoc.rules.crds.comparison import Comparison, Results
from crddoc.rules.crds.inventory import Inventory
from crddoc.rules.crds.model import LiveCopy, Mismatch, Site
from crddoc.schema.compare import ABSENT
from crddoc.schema.keywords import fields_of
from crddoc.schema.server.published import published
from crddoc.schema.walk import ELEMENTS, Schema, schema_path

_LONGEST_HINT = 400
_SERVERS_OWN = "none; the API server supplies this field"


class Question(NamedTuple):
    target: str  # `KIND[.field.path]`
    api_version: str
    is_recursive: bool
    directory: str  # of several copies, the one nearest to this is shown


class Explanation(NamedTuple):
    group: str
    kind: str
    version: str
    field: str  # empty for the kind itself
    node: Schema  # as the API server would publish the committed one
    place: Place
    source: Site | None  # None for a CRD or a field with no Go here
    doubt: str  # why it could not be checked
    stale: list[Place]  # the copies in which the field is not what the Go gives
    expected: str | None  # the comment's text, if that is what differs
    drift: list[Mismatch]  # whatever else differs, in the field and in those that are shown


def explain(project: Project, question: Question) -> Explanation:
    group, _, version_name = question.api_version.rpartition("/")
    analyses = Analyses(project, Selection([]))
    inventory, comparison = analyses.get(Inventory), analyses.get(Comparison)
    crds = [crd for crd in inventory.crds if crd.kind and group in ("", crd.group)]
    _refuse_broken_copies(inventory, crds, question.target)
    named, fields = _resource(crds, question.target)
    live = _live_copies(analyses, named)
    candidates = [copy.crd for copy in live] or named
    candidates.sort(key=lambda crd: -shared_depth(parent(crd.file), question.directory))
    crd, version, keys = _first_having(candidates, version_name, fields)
    return _explanation(comparison, crd, version, keys, live, question.is_recursive)


def _live_copies(analyses: Analyses, named: list[Crd]) -> list[LiveCopy]:
    """Those that follow the Go, compared with it. Raises ReadError."""
    units = [unit for unit in analyses.get(Inventory).units.values() if unit.copies[0] in named]
    results = analyses.get(Results).of(units)
    failures = (result for result in results.values() if isinstance(result, ReadError))
    for failure in (*analyses.project.api.broken, *failures):
        raise failure
    return analyses.get(Comparison).live_among(results)


def _first_having(
    copies: list[Crd], version_name: str, fields: list[str]
) -> tuple[Crd, Version, Keys]:
    """The first copy that has what was asked for, since copies can differ by design."""
    errors = []
    for crd in copies:
        try:
            version = _version(crd, version_name)
            return crd, version, _keys(crd.kind, published(version.schema or {}), fields)
        except CrddocError as error:
            errors.append(error)
    raise errors[0]


def _refuse_broken_copies(inventory: Inventory, crds: list[Crd], target: str) -> None:
    """A kind that no readable CRD has may be in one that cannot be read."""
    name = target.partition(".")[0].lower()
    if not any(name in _names(crd) for crd in crds):
        for error, source in inventory.found.broken:
            if name.encode(errors="replace") in source.lower():
                raise error


def _names(crd: Crd) -> list[str]:
    """All that a user may call a CRD, in lower case."""
    names = dig(crd.document.header, *crd.keys, "spec", "names")
    short = as_list(names.get("shortNames"))
    spellings = [crd.kind, names.get("plural"), names.get("singular"), *short]
    return [str(name).lower() for name in spellings if name]


def _resource(crds: list[Crd], target: str) -> tuple[list[Crd], list[str]]:
    """The copies of the CRD that a target starts with, and the field names after it."""
    first, *rest = _field_names(target) or [""]
    named = [crd for crd in crds if first.lower() in _names(crd)]
    if not named:
        known = {name for crd in crds for name in _names(crd)}
        hint = did_you_mean(first.lower(), known) or _choices(crd.kind for crd in crds)
        raise CrddocError(f"no kind is called {first!r}{hint or ': there is no CRD here'}")
    named, rest = _past_group(named, rest)
    if len(choices := sorted({crd.name for crd in named})) > 1:
        raise CrddocError(f"{first!r} is ambiguous: start with one of {', '.join(choices)}")
    return named, rest


def _choices(names: Iterable[str]) -> str:
    listing = shortened(", ".join(sorted(set(names))), _LONGEST_HINT)
    return listing and f"; choose from {listing}"


def _past_group(named: list[Crd], words: list[str]) -> tuple[list[Crd], list[str]]:
    """A group may follow the name, as in `widgets.example.com.spec`. The longest that fits wins."""
    for group in sorted({crd.group for crd in named}, key=len, reverse=True):
        parts = group.split(".")
        if words[: len(parts)] == parts:
            return [crd for crd in named if crd.group == group], words[len(parts) :]
    return named, words


def _version(crd: Crd, name: str) -> Version:
    listed = [version for version in versions(crd.load()) if version.schema]
    if matching := [version for version in listed if name in ("", version.name)]:
        return max(matching, key=_preference)
    names = ", ".join(version.name for version in listed)
    raise CrddocError(f"{crd.kind} has no version {name!r} with a schema; it has: {names}")


def _preference(version: Version) -> tuple[Any, ...]:
    """The API server's order: served first, then stable, beta and alpha, each by number."""
    match = re.fullmatch(r"v([0-9]{1,9})(?:(alpha|beta)([0-9]{1,9}))?", version.name)
    rank = (match[2] or "stable", int(match[1]), int(match[3] or 0)) if match else ("", 0, 0)
    return bool(version.entry.get("served")), *rank


def _element_keys(node: Any) -> Keys:
    """The steps from a list or map to the values that it holds in the end."""
    keyword = next((key for key in ELEMENTS if isinstance(dig(node, key), dict)), None)
    return (keyword, *_element_keys(node[keyword])) if keyword else ()


def _keys(kind: str, root: Schema, fields: list[str]) -> Keys:
    keys: Keys = ()
    for field in fields:
        where = kind + schema_path(keys).rstrip(".")
        keys += _element_keys(dig(root, *keys))
        properties = fields_of(dig(root, *keys))
        names = [name for name, node in properties.items() if isinstance(node, dict)]
        matching = [name for name in names if name.lower() == field.lower()]
        if not matching:
            hint = did_you_mean(field, names) or _choices(names)
            raise CrddocError(f"{where} has no field {field!r}{hint}")
        keys += ("properties", field if field in matching else matching[0])
    return keys


def _explanation(
    comparison: Comparison,
    crd: Crd,
    version: Version,
    keys: Keys,
    live: list[LiveCopy],
    is_recursive: bool,
) -> Explanation:
    path = schema_path(keys)
    [line] = crd.lines(crd.load(), [(*version.schema_keys, *keys, "description")])
    shown = next((copy for copy in live if copy.crd is crd), None)
    source, doubt = _source(comparison, shown, version, keys) if shown else (None, "")
    found = list(_mismatches_shown(live, version.name, path, is_recursive))
    drift = {mismatch.spot: mismatch for _, mismatch in found}
    wording = drift.pop((version.name, path, "description"), None)
    return Explanation(
        crd.group,
        crd.kind,
        version.name,
        field=str(keys[-1]) if keys else "",
        node=dig(published(version.schema or {}), *keys),
        place=Place(crd.file, line, path),
        source=source,
        doubt=doubt,
        stale=_stale_copies(found, path),
        expected=_text(wording.expected) if wording else None,
        drift=list(drift.values()),
    )


def _mismatches_shown(
    live: list[LiveCopy], version: str, path: str, is_recursive: bool
) -> Iterator[tuple[Crd, Mismatch]]:
    for copy in live:
        for mismatch in copy.result.mismatches:
            if mismatch.version == version and _is_shown(mismatch.path, path, is_recursive):
                yield copy.crd, mismatch


def _stale_copies(found: list[tuple[Crd, Mismatch]], path: str) -> list[Place]:
    """In each copy, the first line that is wrong in the field itself."""
    first = {crd: mismatch for crd, mismatch in reversed(found) if mismatch.path == path}
    return sorted(Place(crd.file, one.line or crd.line(one.keys)) for crd, one in first.items())


def _text(description: object) -> str:
    return "" if description is ABSENT else str(description)


def _is_shown(path: str, asked_for: str, is_recursive: bool) -> bool:
    """Whether a path is that of the field itself, or of one that is listed under it."""
    if not path:
        return False
    steps, above = _field_names(path), _field_names(asked_for)
    is_within = steps[: len(above)] == above
    return is_within and (is_recursive or len(steps) <= len(above) + 1)


def _field_names(path: str) -> list[str]:
    return list(filter(None, re.sub(r"\[\]|\{\}", "", path).split(".")))


def _source(
    comparison: Comparison, copy: LiveCopy, version: Version, keys: Keys
) -> tuple[Site | None, str]:
    """The comment behind a field, and why the field could not be checked."""
    root, node = comparison.schema(copy, version.name), dig(version.schema, *keys)
    if node is None:
        return None, _SERVERS_OWN
    if root is None or dig(root, *keys) is None:
        return None, ""
    nodes = sites.trail(root, keys)
    site = sites.comment_site(nodes, node.get("description"), copy.options.release)
    if nodes[-1].get("description") == node.get("description"):
        return site, ""
    doubts = nodes[-1].doubts
    return site, doubts.unknown_type or doubts.keywords.get("description", "a build step edits it")
