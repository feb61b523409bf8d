"""Ties the sections of generated files to Go types, and their entries to comments."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from crddoc.readers.go.packages import Declared, Package
from crddoc.rules.generated_docs.api import (
    Documented,
    GoApi,
    Struct,
    TypeUse,
    documented_type,
    type_of,
)
from crddoc.rules.generated_docs.habits import letters
from crddoc.rules.generated_docs.shapes.shape import OWN_TEXT, Entry, Section, Shape

# Generators write these rows themselves, or take them from a dependency.
_STANDARD_FIELDS = ("apiVersion", "api_version", "kind", "metadata")


class GeneratedFile:
    def __init__(self, path: str, source: str) -> None:
        self.path = path
        self.source = source

    @cached_property
    def _line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.source)]

    def line_at(self, offset: int) -> int:
        return bisect_left(self._line_ends, offset) + 1


class FileSection(NamedTuple):
    file: GeneratedFile
    section: Section


class SchemaSpot(NamedTuple):
    """A place in the schema of a type."""

    kind: Declared
    path: tuple[str, ...]

    def below(self, name: str) -> "SchemaSpot":
        return self if name == OWN_TEXT else SchemaSpot(self.kind, (*self.path, name))


class Tie(NamedTuple):
    """An entry, and the declaration whose comment it should hold."""

    file: GeneratedFile
    entry: Entry
    documented: Documented
    holder: SchemaSpot  # of the entry's section


class Gap(NamedTuple):
    """A field that a section lacks, or one that only the section has."""

    file: GeneratedFile
    offset: int
    name: str
    documented: Documented  # the field that is missing, or the type that lacks it
    holder: SchemaSpot


class Binding:
    """What some sections come to, taken as describing one package."""

    def __init__(self, api: GoApi, shape: Shape, package: Package) -> None:
        self._api = api
        self._shape = shape
        self.package = package
        self.ties: list[Tie] = []
        self.missing: list[Gap] = []
        self.left_over: list[Gap] = []
        self.left_over_types: list[FileSection] = []

    def add(self, file: GeneratedFile, section: Section, declared: Declared) -> None:
        use = self._api.at_path(declared, section.path)
        if use is None:
            return  # a dependency's, or below a field that is reported as left over
        entries = list(section.entries())
        members = [entry for entry in entries if entry.name != OWN_TEXT]
        struct = self._api.struct(use)
        unknown = _unknown(struct, members) if struct else []
        is_mostly_unknown = len(members) > 1 and len(unknown) * 2 > len(members)
        is_namesake = is_mostly_unknown and not section.package_hint  # another type of that name
        if is_namesake or (self._shape.is_code and _is_abandoned(declared, entries)):
            return
        spot = SchemaSpot(declared, section.path)
        self.ties += self._ties(file, entries, spot, use, struct)
        if struct:
            owner = documented_type(struct.declared)
            self.left_over += [Gap(file, each.start, each.name, owner, spot) for each in unknown]
            self.missing += self._missing(FileSection(file, section), entries, spot, struct)

    def _ties(
        self,
        file: GeneratedFile,
        entries: list[Entry],
        spot: SchemaSpot,
        use: TypeUse,
        struct: Struct | None,
    ) -> Iterator[Tie]:
        for entry in entries if struct else _unrepeated(entries):
            if entry.text is not None and (found := self._documented(entry, spot, use, struct)):
                yield Tie(file, entry, found, spot)

    def _missing(
        self, where: FileSection, entries: list[Entry], spot: SchemaSpot, struct: Struct
    ) -> Iterator[Gap]:
        members = [entry for entry in entries if entry.name != OWN_TEXT]
        has_table = entries if self._shape.is_code else members  # a page may leave it out
        if self._shape.lists_every_field and has_table:
            for name, field in _unlisted(struct, members):
                yield Gap(where.file, where.section.start, name, field, spot)

    def _documented(
        self, entry: Entry, spot: SchemaSpot, use: TypeUse, struct: Struct | None
    ) -> Documented | None:
        if entry.name == OWN_TEXT:
            return self._api.described_by(use) if spot.path else documented_type(spot.kind)
        if not struct:
            return None if spot.path else self._api.constants(spot.kind).get(entry.name)
        field = self._field(entry, struct)
        if not field or _is_boilerplate(entry):
            return None
        if self._shape.describes_imported_types and _has_imported_type(field):
            return None
        return self._api.described_by(type_of(field)) if self._shape.follows_schema else field

    def _field(self, entry: Entry, struct: Struct) -> Documented | None:
        """Where an inlined struct repeats a name, some generators list both fields."""
        shadowed = struct.shadowed.get(entry.name)
        if shadowed and letters(self._api.comment(shadowed).text) == letters(entry.text or ""):
            return shadowed
        return struct.named(entry.name)


def _is_abandoned(declared: Declared, entries: list[Entry]) -> bool:
    """Generators delete no code. What they wrote for a type that has moved stays as it was."""
    has_moved = bool(declared.decl.type.qualifier)
    return declared.decl.is_alias or (has_moved and not any(entry.text for entry in entries))


def _unrepeated(entries: list[Entry]) -> list[Entry]:
    """Two constants with one value cannot be told apart."""
    counts = Counter(entry.name for entry in entries)
    return [entry for entry in entries if counts[entry.name] == 1]


def _unknown(struct: Struct, entries: list[Entry]) -> list[Entry]:
    if struct.is_open:
        return []
    unknown = (entry for entry in entries if not struct.named(entry.name))
    return [entry for entry in unknown if entry.name not in (*_STANDARD_FIELDS, "-")]


def _is_boilerplate(entry: Entry) -> bool:
    text = entry.text or ""
    return entry.name == "metadata" and ("Refer to " in text or not text.strip())


def _has_imported_type(field: Documented) -> bool:
    expr = type_of(field).expr
    held = expr.element if expr.kind == "pointer" and expr.element else expr
    return bool(held.qualifier)


def _unlisted(struct: Struct, entries: list[Entry]) -> Iterator[tuple[str, Documented]]:
    """The fields that have no entry. Those of an inlined struct may have a section of their own."""
    listed = list(filter(None, (struct.named(entry.name) for entry in entries)))
    shown_types = {struct.declared.decl.name, *(field.owner.decl.name for field in listed)}
    labels = {field.label for field in listed}
    for name, field in struct.fields.items():
        is_expected = field.owner.decl.name in shown_types and name not in _STANDARD_FIELDS
        looks_inlined = name == "inline"  # `json:"inline"`, which some generators take at its word
        if is_expected and not looks_inlined and field.label not in labels:
            yield name, field


def runs_of(sections: Sequence[FileSection]) -> Iterator[list[FileSection]]:
    """The sections of each package. Where nothing names it, a type's return starts the next."""
    runs: dict[str, list[list[FileSection]]] = {}
    seen: set[tuple[str, tuple[str, ...]]] = set()
    for each in sections:
        hint, key = each.section.package_hint, (each.section.type_name, each.section.path)
        if hint not in runs or (not hint and key in seen):
            runs.setdefault(hint, []).append([])
            seen.clear()
        seen.add(key)
        runs[hint][-1].append(each)
    return (run for same_hint in runs.values() for run in same_hint)


def bindings(api: GoApi, shape: Shape, run: list[FileSection]) -> Iterator[Binding]:
    """One for each package that has at least half of the types, and so may be the one."""
    candidates = api.packages_like(run[0].section.package_hint)
    names = {each.section.type_name for each in run}
    groups: dict[tuple[str, str], list[Package]] = {}  # a group may be spread over packages
    for package in candidates:
        groups.setdefault((package.group or package.directory, package.version), []).append(package)
    for packages in groups.values():
        declared = {name: _namesakes(packages, name) for name in names}
        if sum(map(bool, declared.values())) * 2 < len(names):
            continue
        binding = Binding(api, shape, packages[0])
        for file, section in run:
            name = section.type_name
            if found := declared[name] or _namesakes(api.imported_by(packages), name):
                binding.add(file, section, _likeliest(api, section, found))
            elif _is_gone(section, shape) and not _namesakes(api.packages, name):
                binding.left_over_types.append(FileSection(file, section))
        yield binding


def _namesakes(packages: list[Package], name: str) -> list[Declared]:
    return list(filter(None, (_find(package, name) for package in packages)))


def _likeliest(api: GoApi, section: Section, namesakes: list[Declared]) -> Declared:
    """The type that differs least from the section."""
    if len(namesakes) == 1:
        return namesakes[0]
    texts = {entry.name: entry.text for entry in section.entries()}

    def distance(declared: Declared) -> tuple[int, bool]:
        use = api.at_path(declared, section.path)
        struct = use and api.struct(use)
        comment = api.comment(documented_type(declared)).text
        is_reworded = letters(comment) != letters(texts.get(OWN_TEXT) or "")
        return len(texts.keys() ^ (struct.fields if struct else ())), is_reworded

    return min(namesakes, key=distance)


def _find(package: Package, name: str) -> Declared | None:
    if not name.islower():
        return package.find(name, thorough=False)
    # A file's name gives the kind in lower case, and usually in the plural.
    singulars = (name, name[:-1], name[:-2], name[:-3] + "y")
    types = (decl for path in package.type_paths for decl in package.file(path).types)
    return next((package.find(each) for each in types if each.lower() in singulars), None)


def _is_gone(section: Section, shape: Shape) -> bool:
    """Whether a section that has no type surely had one."""
    is_whole_type = shape.lists_every_field and bool(section.package_hint) and not section.path
    has_fields = any(entry.name != OWN_TEXT for entry in section.entries())
    return shape.has_only_own_types and is_whole_type and has_fields
