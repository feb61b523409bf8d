"""Compares what the kind's markers say about the CRD around the schema."""

from collections.abc import Iterator, Mapping
from typing import Any

from crddoc.controllergen import kinds
from crddoc.controllergen.channels import STANDARD
from crddoc.controllergen.markers import Marker
from crddoc.controllergen.options import Options
from crddoc.readers.crd.model import Version
from crddoc.readers.go.packages import Declared
from crddoc.readers.helm.masking import PLACEHOLDER
from crddoc.readers.yaml import Keys, dig
from crddoc.rules.crds import sites
from crddoc.rules.crds.model import Mismatch, Site
from crddoc.schema.compare import ABSENT, differences

_VERSION_KEYS = (
    *("served", "storage", "deprecated", "deprecationWarning"),
    *("additionalPrinterColumns", "selectableFields", "subresources"),
)
_NAME_KEYS = ("plural", "singular", "listKind", "shortNames", "categories")


def kind_site(declared: Declared, marker: Marker | None = None) -> Site:
    line = declared.decl.line + (marker.offset if marker else 0)
    return Site(declared.file.path, line, line, declared.decl.name)


def _stated(holder: Any, keys: tuple[str, ...]) -> dict[str, Any]:
    """The keys that say something: tools that rewrite a CRD add and drop empty ones."""
    return {key: value for key in keys if (value := dig(holder, key))}


def is_templated(value: object) -> bool:
    return ascii(PLACEHOLDER)[1:-1] in ascii(value) or "{{" in str(value)


def version_mismatches(
    declared: Declared, version: Version, is_only: bool, options: Options
) -> Iterator[Mismatch]:
    markers = kinds.crd_markers(declared, options.release)
    expected = kinds.version_settings(markers, is_only)
    if options.channel == STANDARD and "alpha" in version.name:
        expected["served"] = version.entry.get("served")  # that generator may stop serving it
    unreadable = {marker.spec.keyword for marker in markers if marker.error}
    found = differences(_stated(expected, _VERSION_KEYS), _stated(version.entry, _VERSION_KEYS))
    for _, keyword, ours, theirs, *_ in found:
        if keyword in unreadable or is_templated(theirs):
            continue
        if keyword in ("served", "storage", "deprecated"):
            ours, theirs = ours is not ABSENT and ours, theirs is not ABSENT and theirs
        marked = "deprecated" if keyword == "deprecationWarning" else keyword
        site = kind_site(declared, sites.unreflected(markers, marked, theirs, options.release))
        keys = (*version.keys, keyword)
        yield Mismatch("marker", site, version.name, "", keys, keyword, ours, theirs, 0)


def name_mismatches(
    bound: Mapping[str, Declared], body: dict[str, Any], options: Options
) -> list[Mismatch]:
    """Names and scope. Where versions' markers disagree, Go's map order picks any of them."""
    marked = [
        declared
        for declared in bound.values()
        if any(marker.spec.keyword == "names" for marker in kinds.crd_markers(declared))
    ]
    options_by_version = [_names(at, body, options) for at in marked or list(bound.values())[-1:]]
    shared = set.intersection(*({m.keyword for m in found} for found in options_by_version))
    return [mismatch for mismatch in options_by_version[-1] if mismatch.keyword in shared]


def _names(declared: Declared, body: dict[str, Any], options: Options) -> list[Mismatch]:
    markers = kinds.crd_markers(declared, options.release)
    if any(marker.error and marker.spec.keyword == "names" for marker in markers):
        return []
    kind = str(dig(body, "spec", "names", "kind"))
    expected = kinds.names_and_scope(kind, markers)
    # The API server fills in the singular and the list kind.
    actual = kinds.names_and_scope(kind, []) | _stated(dig(body, "spec", "names"), _NAME_KEYS)
    actual["scope"] = dig(body, "spec", "scope")
    if "plural" not in expected and "plural" in actual:
        # English plurals are not modelled, but each keeps the word's start and adds little.
        plural, stem = str(actual["plural"]), kind.lower()[: max(1, len(kind) - 4)]
        is_plausible = plural.startswith(stem) and len(plural) <= len(kind) + 3
        expected["plural"] = actual["plural"] if is_plausible else f"the plural of {kind.lower()}"
    if expected.get("plural") == actual.get("plural"):
        expected["name"] = f"{actual.get('plural')}.{dig(body, 'spec', 'group')}"
        actual["name"] = dig(body, "metadata", "name")
    site = kind_site(declared, sites.unreflected(markers, "names", None, options.release))
    return [
        Mismatch("marker", site, "", "", _name_keys(keyword), keyword, ours, theirs, 0)
        for _, keyword, ours, theirs, *_ in differences(expected, actual)
        if not (is_templated(theirs) or is_templated(ours))
    ]


def _name_keys(keyword: str) -> Keys:
    holder = {"scope": ("spec",), "name": ("metadata",)}.get(keyword, ("spec", "names"))
    return (*holder, keyword)


def metadata_mismatches(
    bound: Mapping[str, Declared], body: dict[str, Any], options: Options
) -> Iterator[Mismatch]:
    """Labels and annotations that markers set. A CRD may well have others."""
    wanted: dict[Keys, list[tuple[Site, str]]] = {}
    for declared in bound.values():
        for marker, section, key, value in kinds.metadata_of(
            kinds.crd_markers(declared, options.release)
        ):
            wanted.setdefault(("metadata", section, key), []).append(
                (kind_site(declared, marker), value)
            )
    for keys, candidates in wanted.items():
        actual = dig(body, *keys)
        if all(actual != value for _, value in candidates) and not is_templated(actual):
            site, value = candidates[-1]
            keyword = f"{keys[1]}[{keys[2]}]"
            yield Mismatch("marker", site, "", "", keys, keyword, value, actual or ABSENT, 0)
