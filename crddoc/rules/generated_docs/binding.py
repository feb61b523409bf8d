"""Ties the sections of generated files to Go types, and their entries to comments."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crddoc.readers.go.packages import Declared, Package
from crddoc.rules.generated_docs.api import (
    Documented,
    GoApi,
    Struct,
    documented_type,
    type_of,
)
from crddoc.rules.generated_docs.habits import Quotation, letters
from crddoc.rules.generated_docs.shapes.shape import OWN_TEXT, Entry, Section, Shape

# Generators write these rows themselves, or take them from a dependency.
_STANDARD_FIELDS = ("apiVersion", "api_version", "kind", "metadata")
_NEVER_MISSING = {*_STANDARD_FIELDS, "inline"}  # some take `json:"inline"` at its word


class GeneratedFile:
    def __init__(self, path: str, source: str) -> None:
        self.path = path
        self.source = source
        self._offset, self._line = 0, 1

    def line_at(self, offset: int) -> int:
        """It counts from the place that was last asked for, which is usually near."""
        self._line += self.source.count("\n", self._offset, offset)
        self._line -= self.source.count("\n", offset, self._offset)
        self._offset = offset
        return self._line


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

    @property
    def quotation(self) -> Quotation:
        return Quotation(self.entry.text or "", self.documented.comment)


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
        if (self._shape.is_code or self._shape.follows_schema) and _is_elsewhere(declared, entries):
            return
        spot = SchemaSpot(declared, section.path)
        own = self._api.described_by(use) if spot.path else documented_type(declared)
        if struct := self._api.struct(use):
            self._add_struct(FileSection(file, section), entries, spot, struct, own)
            return
        has_constants = not spot.path and any(entry.name != OWN_TEXT for entry in entries)
        known = {**(self._api.constants(declared) if has_constants else {}), OWN_TEXT: own}
        for entry in _unrepeated(entries):
            if entry.text is not None and (found := known.get(entry.name)):
                self.ties.append(Tie(file, entry, found, spot))

    def _add_struct(
        self,
        where: FileSection,
        entries: list[Entry],
        spot: SchemaSpot,
        struct: Struct,
        own: Documented | None,
    ) -> None:
        file, section = where
        members = [entry for entry in entries if entry.name != OWN_TEXT]
        names = {entry.name for entry in members}
        unknown = _unknown(struct, members) if names - struct.fields.keys() else []
        is_mostly_unknown = len(members) > 1 and len(unknown) * 2 > len(members)
        if is_mostly_unknown and not section.package_hint:
            return  # it describes another type of that name
        for entry in entries:
            found = own if entry.name == OWN_TEXT else self._source_of(entry, struct)
            if found and entry.text is not None:
                self.ties.append(Tie(file, entry, found, spot))
        for entry in unknown:
            owner = documented_type(struct.declared)
            self.left_over.append(Gap(file, entry.start, entry.name, owner, spot))
        has_table = entries if self._shape.is_code else members  # a page may leave it out
        if self._shape.lists_every_field and has_table:
            for name, field in _unlisted(struct, names):
                self.missing.append(Gap(file, section.start, name, field, spot))

    def _source_of(self, entry: Entry, struct: Struct) -> Documented | None:
        """The declaration whose comment a field's entry should hold."""
        field = struct.named(entry.name)
        if entry.name in struct.shadowed:  # some generators list both fields of one name
            shadowed = struct.shadowed[entry.name]
            if letters(shadowed.comment.text) == letters(entry.text or ""):
                field = shadowed
        if not field or (entry.name == "metadata" and _is_boilerplate(entry.text or "")):
            return None
        if self._shape.describes_imported_types and _has_imported_type(field):
            return None
        is_inherited = self._shape.follows_schema and not field.decl.doc.lines
        return self._api.described_by(type_of(field)) if is_inherited else field


def _is_elsewhere(declared: Declared, entries: list[Entry]) -> bool:
    """Whether a type only stands for another. Generators delete no code when a type moves."""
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


def _is_boilerplate(text: str) -> bool:
    return "Refer to " in text or not text.strip()


def _has_imported_type(field: Documented) -> bool:
    expr = type_of(field).expr
    held = expr.element if expr.kind == "pointer" and expr.element else expr
    return bool(held.qualifier)


def _unlisted(struct: Struct, names: set[str]) -> Iterator[tuple[str, Documented]]:
    """The fields that have no entry. Those of an inlined struct may have a section of their own."""
    absent = [name for name in struct.fields if name not in names and name not in _NEVER_MISSING]
    if not absent:
        return
    listed = list(filter(None, map(struct.named, names)))
    shown_types = {id(struct.declared.decl), *(id(field.owner.decl) for field in listed)}
    labels = {field.label for field in listed}
    for name in absent:
        field = struct.fields[name]
        if id(field.owner.decl) in shown_types and field.label not in labels:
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


def homes_of(api: GoApi, run: list[FileSection]) -> list[list[Package]]:
    """The packages of each group and version that has half of the types, and so may be the one."""
    groups: dict[tuple[str, str], list[Package]] = {}  # a group may be spread over packages
    for package in api.packages_like(run[0].section.package_hint):
        groups.setdefault((package.group or package.directory, package.version), []).append(package)
    names = {each.section.type_name for each in run}

    def has_half(packages: list[Package]) -> bool:
        declared = [name for name in names if any(_declares(one, name) for one in packages)]
        return len(declared) * 2 >= len(names)

    return list(filter(has_half, groups.values()))


def _declares(package: Package, name: str) -> bool:
    return package.declares(name) or _find(package, name) is not None


def bind(api: GoApi, shape: Shape, sections: list[FileSection], home: list[Package]) -> Binding:
    binding = Binding(api, shape, home[0])
    for file, whole in sections:
        name = whole.type_name
        found = _namesakes(home, name) or _namesakes(api.imported_by(home), name)
        for section in whole.split():
            if found:
                binding.add(file, section, _likeliest(api, section, found))
            elif _is_gone(section, shape) and not _namesakes(api.packages, name):
                binding.left_over_types.append(FileSection(file, section))
    return binding


def _namesakes(packages: list[Package], name: str) -> list[Declared]:
    return [found for package in packages if (found := _find(package, name))]


def _likeliest(api: GoApi, section: Section, namesakes: list[Declared]) -> Declared:
    """The type that differs least from the section."""
    if len(namesakes) == 1:
        return namesakes[0]
    texts = {entry.name: entry.text for entry in section.entries()}

    def distance(declared: Declared) -> tuple[int, bool]:
        use = api.at_path(declared, section.path)
        struct = use and api.struct(use)
        comment = documented_type(declared).comment.text
        is_reworded = letters(comment) != letters(texts.get(OWN_TEXT) or "")
        return len(texts.keys() ^ (struct.fields if struct else ())), is_reworded

    return min(namesakes, key=distance)


def _find(package: Package, name: str) -> Declared | None:
    if not name.islower():
        return package.find(name, thorough=False)
    wanted = singulars(name)
    types = (decl for path in package.type_paths for decl in package.file(path).types)
    return next((package.find(each) for each in types if each.lower() in wanted), None)


def singulars(name: str) -> tuple[str, ...]:
    """A type's name in lower case. A file's name gives it so, and usually in the plural."""
    return (name, name[:-1], name[:-2], name[:-3] + "y") if name.islower() else (name.lower(),)


def _is_gone(section: Section, shape: Shape) -> bool:
    """Whether a section that has no type surely had one."""
    is_whole_type = shape.lists_every_field and bool(section.package_hint) and not section.path
    has_fields = any(entry.name != OWN_TEXT for entry in section.entries())
    return shape.has_only_own_types and is_whole_type and has_fields
