"""Looks one field up in the CRDs, and traces its description to the Go."""

import re
from typing import Any, NamedTuple

from crddoc.analyses import Analyses
from crddoc.errors import CrddocError, ReadError, did_you_mean
from crddoc.findings import Place
from crddoc.project import Project
from crddoc.readers.crd.model import Crd, Version, versions
from crddoc.readers.yaml import Keys, dig
from crddoc.rules.crds import sites
from crddoc.rules.crds.comparison import Comparison, Results
from crddoc.rules.crds.inventory import Inventory
from crddoc.rules.crds.model import LiveCopy, Site
from crddoc.schema.compare import ABSENT
from crddoc.schema.walk import ELEMENTS, Schema, schema_path


class Explanation(NamedTuple):
    group: str
    kind: str
    version: str
    field: str  # empty for the kind itself
    node: Schema  # as committed
    place: Place
    source: Site | None  # None for a CRD or a field with no Go here
    stale: list[Place]  # the copies whose text is not the comment's
    expected: str  # what those should say
    doubt: str  # why it could not be checked


def explain(project: Project, target: str, api_version: str) -> Explanation:
    group, _, version_name = api_version.rpartition("/")
    analyses = Analyses(project)
    inventory, comparison = analyses.get(Inventory), analyses.get(Comparison)
    crds = [crd for crd in inventory.crds if crd.kind and group in ("", crd.group)]
    named, fields = _resource(crds, target)
    units = [unit for unit in inventory.units.values() if unit.copies[0] in named]
    results = analyses.get(Results).of(units)
    failures = (result for result in results.values() if isinstance(result, ReadError))
    for failure in (*project.api.broken, *failures):
        raise failure
    live = comparison.live_among(results)
    candidates = [copy.crd for copy in live] or named
    # Copies can differ by design, so show the first that has what was asked for.
    errors = []
    for crd in candidates:
        try:
            version = _version(crd, version_name)
            keys = _keys(crd, version, fields)
        except CrddocError as error:
            errors.append(error)
        else:
            return _explanation(comparison, crd, version, keys, live)
    raise errors[0]


def _names(crd: Crd) -> list[str]:
    names = dig(crd.document.header, *crd.keys, "spec", "names")
    short = names.get("shortNames")
    spellings = [crd.kind, names.get("plural"), names.get("singular")]
    return [
        str(name).lower() for name in spellings + (short if isinstance(short, list) else []) if name
    ]


def _resource(crds: list[Crd], target: str) -> tuple[list[Crd], list[str]]:
    """The copies of the CRD that a target starts with, and the field names after it."""
    first, *rest = re.sub(r"\[\]|\{\}", "", target).strip(".").split(".")
    named = [crd for crd in crds if first.lower() in _names(crd)]
    if not named:
        known = {name for crd in crds for name in _names(crd)}
        hint = did_you_mean(first.lower(), known) if crds else ": this directory holds no CRD"
        raise CrddocError(f"no kind is called {first!r}{hint}")
    for crd in sorted(named, key=lambda crd: -len(crd.group)):
        if rest[: crd.group.count(".") + 1] == crd.group.split("."):
            named = [other for other in named if other.group == crd.group]
            rest = rest[crd.group.count(".") + 1 :]
            break
    if len(choices := sorted({crd.name for crd in named})) > 1:
        raise CrddocError(f"{first!r} is ambiguous: start with one of {', '.join(choices)}")
    return named, rest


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


def element_keys(node: Any) -> Keys:
    """The steps from a list or map to the values that it holds in the end."""
    keyword = next((key for key in ELEMENTS if isinstance(dig(node, key), dict)), None)
    return (keyword, *element_keys(node[keyword])) if keyword else ()


def _keys(crd: Crd, version: Version, fields: list[str]) -> Keys:
    keys: Keys = ()
    for field in fields:
        where = crd.kind + schema_path(keys).rstrip(".")
        keys += element_keys(dig(version.schema, *keys))
        properties = dig(version.schema, *keys, "properties")
        names = (
            [n for n in properties if isinstance(properties[n], dict)]
            if isinstance(properties, dict)
            else []
        )
        name = (
            field if field in names else next((n for n in names if n.lower() == field.lower()), "")
        )
        if not name:
            raise CrddocError(f"{where} has no field {field!r}{did_you_mean(field, names)}")
        keys += ("properties", name)
    return keys


def _explanation(
    comparison: Comparison, crd: Crd, version: Version, keys: Keys, live: list[LiveCopy]
) -> Explanation:
    node, path = dig(version.schema, *keys), schema_path(keys)
    [line] = crd.lines(crd.load(), [(*version.schema_keys, *keys, "description")])
    place = Place(crd.file, line, path)
    stale = [
        (copy.crd, mismatch)
        for copy in live
        for mismatch in copy.result.mismatches
        if mismatch.spot == (version.name, path, "description")
    ]
    source, doubt = None, ""
    shown = next((copy for copy in live if copy.crd is crd), None)
    if shown and (root := comparison.schema(shown, version.name)):
        nodes = sites.trail(root, keys)
        doubts = nodes[-1].doubts
        if dig(nodes[0], *keys) is None:
            doubt = doubts.unknown_type or doubts.unknown_fields
        else:
            source = sites.comment_site(nodes, node.get("description"), shown.options.release)
            if nodes[-1].get("description") != node.get("description"):
                doubt = doubts.unknown_type or doubts.keywords.get(
                    "description", "a build step edits it"
                )
    expected = stale[0][1].expected if stale else ABSENT
    return Explanation(
        crd.group,
        crd.kind,
        version.name,
        str(keys[-1]) if keys else "",
        node,
        place,
        source,
        [Place(at.file, mismatch.line or at.line(mismatch.keys)) for at, mismatch in stale],
        "" if expected is ABSENT else str(expected),
        doubt,
    )
