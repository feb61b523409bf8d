"""Why the API server refuses what stands around the schemas: names, versions, columns."""

import re
from collections.abc import Iterator
from typing import Any

from crddoc.phrasing import quote
from crddoc.readers.yaml import as_list, as_mapping, dig
from crddoc.regexes import lazy_regex
from crddoc.schema.keywords import (
    EMBEDDED,
    JUNCTORS,
    MAP_TYPE,
    OBJECT_META,
    PRESERVE_UNKNOWN,
    list_of,
    record,
    strings,
)
from crddoc.schema.server.paths import absent_field, field_at
from crddoc.schema.server.refusal import Refusal, refusal_for
from crddoc.schema.server.stored import is_omitted
from crddoc.schema.values import value_violations
from crddoc.schema.walk import Schema

COLUMNS = "additionalPrinterColumns"
APPROVAL = "api-approved.kubernetes.io"

_MOST_SELECTABLE_FIELDS = 8
_LONGEST_WARNING = 256  # bytes
_NOT_BESIDE_STATUS = (
    *JUNCTORS,
    "enum",
    "default",
    "minProperties",
    "maxProperties",
    MAP_TYPE,
    EMBEDDED,
)


def _text(pattern: str, longest: int = 1 << 20) -> Schema:
    return {"type": "string", "pattern": pattern, "maxLength": longest}


def _choice(words: str, *others: str) -> Schema:
    return {"enum": [*words.split(), *others]}


_FLAG: Schema = {"type": "boolean"}
_UNREAD: Schema = {"type": "object", PRESERVE_UNKNOWN: True}
_WORD = "[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_LABEL = "[a-z]([-a-z0-9]*[a-z0-9])?"
_NAME = _text(f"^{_LABEL}$", 63)
_NAMES = record(
    "kind plural",
    kind=_text(f"(?i)^{_LABEL}$", 63),
    listKind=_text(f"(?i)^({_LABEL})?$", 63),
    plural=_NAME,
    singular=_text(f"^({_LABEL})?$", 63),
    shortNames=list_of(_NAME),
    categories=list_of(_NAME),
)
_COLUMN = record(
    "name type jsonPath",
    name={"type": "string", "minLength": 1},
    type=_choice("boolean date integer number string"),
    format=_choice("byte date date-time double float int32 int64 password", ""),
    jsonPath=_text(r"^\."),
    priority={"type": "integer"},
    **strings("description"),
)
_SCALE = record(
    "specReplicasPath statusReplicasPath",
    specReplicasPath=_text(r"^\.spec\."),
    statusReplicasPath=_text(r"^\.status\."),
    labelSelectorPath=_text(r"^$|^\.(spec|status)\."),
)
_VERSION = record(
    "name schema",
    name=_NAME,
    served=_FLAG,
    storage=_FLAG,
    deprecated=_FLAG,
    deprecationWarning={"type": "string", "minLength": 1},
    schema=record("openAPIV3Schema", openAPIV3Schema=_UNREAD),
    subresources=record(status=record(), scale=_SCALE),
    additionalPrinterColumns=list_of(_COLUMN),
    selectableFields=list_of(record("jsonPath", jsonPath=_text(r"^\.[^\[]*$"))),
)
_SERVICE = record(
    "name namespace",
    **strings("name namespace"),
    path=_text("^$|^/"),
    port={"type": "integer", "minimum": 1, "maximum": 65535},
)
_CLIENT = record(**strings("caBundle"), url=_text("^https://"), service=_SERVICE)
_WEBHOOK = record(
    "clientConfig conversionReviewVersions",
    clientConfig=_CLIENT | {"oneOf": [{"required": ["url"]}, {"required": ["service"]}]},
    conversionReviewVersions=list_of(_NAME),
)
_SPEC = record(
    "group names scope versions",
    group=_text(rf"^{_WORD}(\.{_WORD})+$", 253),
    names=_NAMES,
    scope=_choice("Cluster Namespaced"),
    versions=list_of(_VERSION),
    conversion=record("strategy", strategy=_choice("None Webhook"), webhook=_WEBHOOK),
    preserveUnknownFields={"enum": [False]},
)
_CRD = record(
    "metadata spec", **strings("apiVersion kind"), metadata=OBJECT_META, spec=_SPEC, status=_UNREAD
)

_SEGMENT = r"[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?"
_KEY = lazy_regex(rf"({_WORD}(\.{_WORD})*/)?{_SEGMENT}", re.ASCII)
_LABEL_VALUE = lazy_regex(f"({_SEGMENT})?", re.ASCII)
_APPROVAL_VALUE = lazy_regex(r"unapproved|\w[-+.\w]*://[^/]")


def definition_refusals(crd: dict[str, Any]) -> Iterator[Refusal]:
    yield from map(refusal_for, value_violations(crd, _CRD))
    metadata, spec = as_mapping(crd.get("metadata")), as_mapping(crd.get("spec"))
    yield from (refusal.below("metadata") for refusal in _metadata(metadata, spec))
    yield from (refusal.below("spec") for refusal in _spec(spec))
    for index, version in enumerate(as_list(spec.get("versions"))):
        for refusal in _version(as_mapping(version)):
            yield refusal.below("spec", "versions", index)


def _metadata(metadata: dict[str, Any], spec: dict[str, Any]) -> Iterator[Refusal]:
    group, plural = spec.get("group"), dig(spec, "names", "plural")
    if group and plural and metadata.get("name") != f"{plural}.{group}":
        yield Refusal(("name",), f"metadata.name must be {plural}.{group}")
    labels, annotations = (as_mapping(metadata.get(key)) for key in ("labels", "annotations"))
    for key, value in labels.items():
        if not (_KEY.fullmatch(key) and _LABEL_VALUE.fullmatch(str(value))):
            yield Refusal(("labels", key), f"{quote(f'{key}={value}')} is not a valid label")
    for key in annotations:
        if not _KEY.fullmatch(key.lower()):
            yield Refusal(("annotations", key), f"{quote(key)} is not a valid annotation key")
    yield from _approval(str(group), annotations)


def _approval(group: str, annotations: dict[str, Any]) -> Iterator[Refusal]:
    """The groups of Kubernetes itself need its approval."""
    is_protected = f".{group}".endswith((".k8s.io", ".kubernetes.io"))
    if is_protected and not _APPROVAL_VALUE.match(str(annotations.get(APPROVAL))):
        needed = f'the annotation {APPROVAL}, with a URL or a reason that starts with "unapproved"'
        yield Refusal(("annotations", APPROVAL), f"the group {group} needs {needed}")


def _spec(spec: dict[str, Any]) -> Iterator[Refusal]:
    kind = dig(spec, "names", "kind")
    if kind and kind == dig(spec, "names", "listKind"):
        yield Refusal(("names", "listKind"), "kind and listKind must differ")
    versions = as_list(spec.get("versions"))
    names = [str(dig(version, "name")) for version in versions]
    if len(set(names)) < len(names):
        yield Refusal(("versions",), "two versions have the same name")
    stored = sum(dig(version, "storage") is True for version in versions)
    if stored != 1:
        yield Refusal(("versions",), f"exactly one version must be stored, and {stored} are")
    yield from _selectable_in_some(versions)
    if fault := _conversion_fault(as_mapping(spec.get("conversion"))):
        yield Refusal(("conversion",), fault)


def _selectable_in_some(versions: list[Any]) -> Iterator[Refusal]:
    """The server moves a schema that all versions share out of them, and then misses it there."""
    fields = [as_list(dig(version, "selectableFields")) for version in versions]
    if all(own == fields[0] for own in fields):
        return
    if all(dig(version, "schema") == dig(versions[0], "schema") for version in versions):
        index = next(index for index, own in enumerate(fields) if own)
        message = "versions that all have one schema must have the same selectable fields"
        yield Refusal(("versions", index, "selectableFields", 0), message)


def _conversion_fault(conversion: dict[str, Any]) -> str:
    webhook = conversion.get("webhook")
    if conversion.get("strategy") != "Webhook":
        return "a conversion webhook needs the strategy Webhook" if webhook else ""
    if not webhook:
        return "the conversion strategy is Webhook, but there is no webhook"
    reviews = as_list(dig(webhook, "conversionReviewVersions"))
    is_understood = "v1" in reviews or "v1beta1" in reviews
    return "" if is_understood else "conversionReviewVersions must hold v1 or v1beta1"


def _version(version: dict[str, Any]) -> Iterator[Refusal]:
    if fault := _warning_fault(version.get("deprecationWarning"), version.get("deprecated")):
        yield Refusal(("deprecationWarning",), f"deprecationWarning {fault}")
    root = dig(version, "schema", "openAPIV3Schema")
    if not isinstance(root, dict):
        return
    if dig(version, "subresources", "status") is not None:
        yield from _root_beside_status(root)
    yield from _selectable_fields(as_list(version.get("selectableFields")), root)
    for index, column in enumerate(as_list(version.get(COLUMNS))):
        if absent := absent_field(str(dig(column, "jsonPath")), root):
            message = (
                f"the column {dig(column, 'name')} is always empty: the schema has no {absent}"
            )
            yield Refusal((COLUMNS, index, "jsonPath"), message, is_warning=True)


def _warning_fault(warning: Any, is_deprecated: Any) -> str:
    if not isinstance(warning, str):
        return ""
    if is_deprecated is not True:
        return "is set on a version that is not deprecated"
    if not warning.isprintable():
        return "has a line break, or another character that cannot be printed"
    return f"is over {_LONGEST_WARNING} bytes" if len(warning.encode()) > _LONGEST_WARNING else ""


def _root_beside_status(root: Schema) -> Iterator[Refusal]:
    for keyword in _NOT_BESIDE_STATUS:
        if not is_omitted(keyword, root.get(keyword)):
            message = f"the root cannot have {keyword} where there is a status subresource"
            yield Refusal(("schema", "openAPIV3Schema", keyword), message)


def _selectable_fields(entries: list[Any], root: Schema) -> Iterator[Refusal]:
    paths = [str(dig(entry, "jsonPath")) for entry in entries]
    for index, path in enumerate(paths):
        if fault := "is listed twice" if path in paths[:index] else _selectable_fault(path, root):
            yield Refusal(("selectableFields", index), f"the selectable field {path} {fault}")
    if len(set(paths)) > _MOST_SELECTABLE_FIELDS:
        message = f"at most {_MOST_SELECTABLE_FIELDS} fields can be selectable"
        yield Refusal(("selectableFields",), message)


def _selectable_fault(path: str, root: Schema) -> str:
    if f"{path}.".startswith(".metadata."):
        return "lies in metadata"
    field = field_at(path, root)
    if field is None:
        return "is not in the schema"
    is_scalar = field.get("type") in ("string", "integer", "boolean")
    return "" if is_scalar else "is not a string, an integer or a boolean"
