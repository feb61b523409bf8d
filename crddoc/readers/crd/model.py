"""A committed CRD. Its schema is parsed only when asked for."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from crddoc.errors import ReadError
from crddoc.files.tree import decode
from crddoc.readers.helm.masking import PLACEHOLDER, MaskedAction, mask_actions
from crddoc.readers.yaml import Keys, Positions, as_mapping, dig, load_json, load_manifests
from crddoc.readers.yaml.data import existing_keys
from crddoc.readers.yaml.indentation import search_lines
from crddoc.readers.yaml.json_text import looks_like_json
from crddoc.readers.yaml.positions import positions_if_yaml
from crddoc.readers.yaml.repeats import load_sharing_repeats
from crddoc.regexes import lazy_regex
from crddoc.schema.walk import Schema

Body = dict[str, Any]  # a whole CRD as plain data, or a mapping outside its schemas

GENERATOR_ANNOTATION = "controller-gen.kubebuilder.io/version"

_SECOND_OBJECT = b"\nkind:"  # appended with no `---`
_VERSIONS = lazy_regex(rb"\n {1,8}versions:[ ]*\n")
_JSON_VERSIONS = lazy_regex(rb'\n[ \t]{1,8}"versions": \[\n')


class Parsed(NamedTuple):
    data: Any
    masked: str = ""  # the text that was parsed, where Helm actions had to be taken out
    actions: tuple[MaskedAction, ...] = ()


class Document:
    """One YAML or JSON document of a file."""

    def __init__(self, file: str, source: bytes, first_line: int) -> None:
        self.has_own_file = True  # no other object stands beside it
        self.file = file
        self.source = source
        self.first_line = first_line
        self.is_json = looks_like_json(source)

    @property
    def text(self) -> str:
        return decode(self.source, self.file, self.first_line)

    @cached_property
    def _split(self) -> tuple[dict[str, Any], int] | None:
        """What stands above `spec.versions`, and where that key starts, in the usual layout."""
        match = (_JSON_VERSIONS if self.is_json else _VERSIONS).search(self.source)
        if match is None or self.source.rfind(_SECOND_OBJECT) > match.start():
            return None
        try:
            text = decode(self.source[: match.end()], self.file) + ("]}}" if self.is_json else "")
            head = self.load_masked(*mask_actions(text)) if "{{" in text else self._load(text)
        except ReadError:
            return None
        return (head, match.start()) if _is_whole_header(head) else None

    @property
    def header(self) -> Any:
        """The document, perhaps without its versions and what follows them."""
        return self._split[0] if self._split else self.parse().data

    def parse(self) -> Parsed:
        if self._split and not self.is_json and b"{{" not in self.source[: self._split[1]]:
            head, cut = self._split
            tail = _load_versions(self.source[cut:])
            if tail and _overlap(head, tail) == {"spec", "versions"}:
                return Parsed(head | tail | {"spec": head["spec"] | tail["spec"]})
        return self._whole

    @cached_property
    def actions(self) -> tuple[MaskedAction, ...]:
        """The Helm actions that had to be taken out."""
        return self.parse().actions if self.source.rfind(b"{{") >= 0 else ()

    @cached_property
    def _whole(self) -> Parsed:
        text = self.text
        try:
            return Parsed(self._load(text))
        except ReadError:
            if "{{" not in text:
                raise
        masked, actions = mask_actions(text, self.first_line)
        return Parsed(self.load_masked(masked, actions), masked, tuple(actions))

    def load_masked(self, masked: str, actions: Sequence[MaskedAction]) -> Any:
        """The data of this document's text once some Helm actions are taken out of it."""
        if actions and (data := load_sharing_repeats(masked)):
            return data
        has_branches = any(action.role == "open" for action in actions)  # each may set one key
        found = load_manifests(masked, self.file, self.first_line, may_repeat_keys=has_branches)
        return dig(found, 0)

    def _load(self, text: str) -> Any:
        if self.is_json or self.file.endswith(".json"):
            try:
                return load_json(text, self.file, self.first_line, may_repeat_keys=False)
            except ReadError:
                if self.file.endswith(".json"):
                    raise  # under another name it may be YAML in flow style
        return self.load_masked(text, ())

    @cached_property
    def positions(self) -> Positions:
        masked = self.parse().masked if self.actions else ""
        return positions_if_yaml(masked or self.text, self.first_line)


def _is_whole_header(head: Any) -> bool:
    """Whether all that identifies a CRD stands above `spec.versions`."""
    needed = [
        ("apiVersion",),
        ("kind",),
        ("metadata", "name"),
        ("spec", "group"),
        ("spec", "names", "kind"),
    ]
    return all(dig(head, *keys) for keys in needed) and list(head["spec"])[-1] == "versions"


def _overlap(head: dict[str, Any], tail: dict[str, Any]) -> set[str]:
    """The keys that both parts of a document have, at its top or in its `spec`."""
    return {*(head.keys() & tail.keys()), *(head["spec"].keys() & tail["spec"].keys())}


# Copies of one CRD usually differ only above `versions`, so they share one parse of the rest.
@lru_cache(maxsize=32)
def _load_versions(source: bytes) -> dict[str, Any] | None:
    """None where only a parse of the whole document gives the right line, or undoes Helm."""
    with suppress(ReadError):
        tail: dict[str, Any] = load_sharing_repeats("spec:" + decode(source, ""))
        if isinstance(dig(tail, "spec"), dict):
            return tail
    return None


class Version(NamedTuple):
    """One version of a loaded CRD. Keys count from the top of the CRD."""

    name: str
    entry: dict[str, Any]  # its item in `spec.versions`
    keys: Keys
    schema: Schema | None
    schema_keys: Keys


class Crd:
    """One copy of a CRD. Keys count from its own top, wherever it lies in its document."""

    def __init__(self, document: Document, header: dict[str, Any], keys: Keys = ()) -> None:
        self.document = document
        self.file = document.file
        self.keys = keys  # not empty for an item of a List
        self.api_version = str(header.get("apiVersion"))
        self.name = str(dig(header, "metadata", "name") or "")
        self.group = str(dig(header, "spec", "group") or "")
        if "{{" in self.group or PLACEHOLDER in self.group:  # Helm prints it
            self.group = self.name.partition(".")[2]
        self.kind = str(dig(header, "spec", "names", "kind") or "")
        self.annotations = as_mapping(dig(header, "metadata", "annotations"))

    def load(self) -> Body:
        """The whole CRD. It may be shared with other copies, so never change it."""
        body: Body = dig(self.document.parse().data, *self.keys)
        return body

    def line(self, keys: Keys = ()) -> int:
        return self.document.positions.line(self.keys + keys)

    def lines(self, body: object, places: Iterable[Keys]) -> list[int]:
        """The line of each place, or of the last of its keys that the loaded `body` has."""
        document = self.document
        existing = [existing_keys(body, keys) for keys in places]
        found = {} if self.keys else search_lines(document.source, document.is_json, existing)
        return [
            document.first_line + found[keys] if keys in found else self.line(keys)
            for keys in existing
        ]


def versions(body: Body) -> list[Version]:
    """The versions of a loaded CRD. One from before v1 may give them all one schema."""
    entries = dig(body, "spec", "versions")
    if not isinstance(entries, list):
        only = dig(body, "spec", "version")
        entries = [{"name": only}] if only else []
    found = []
    for index, entry in enumerate(entries):
        if not isinstance(entry, dict):
            continue
        keys: Keys = ("spec", "versions", index)
        holder: Keys = (*keys, "schema") if "schema" in entry else ("spec", "validation")
        schema_keys = (*holder, "openAPIV3Schema")
        schema = dig(body, *schema_keys)
        schema = schema if isinstance(schema, dict) else None
        found.append(Version(str(entry.get("name")), entry, keys, schema, schema_keys))
    return found
