"""The repository's own Go types, as the generators see them. No dependency is ever read."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from crddoc import limits
from crddoc.files.layout import is_among_apis
from crddoc.files.tree import Tree, join, parent
from crddoc.project import Project
from crddoc.readers.go.declarations import Field, TypeDecl, TypeExpr
from crddoc.readers.go.gomod import read_mod_file
from crddoc.readers.go.packages import Declared, Package
from crddoc.readers.go.struct_lines import hollow_out
from crddoc.readers.go.syntax import parse_without_code, string_of
from crddoc.readers.go.toplevel import Declaration, top_level_of
from crddoc.readers.go.types import imported_name
from crddoc.readers.go.walk import members, types_of
from crddoc.regexes import lazy_regex
from crddoc.rules.generated_docs.shapes.shape import ITEMS
from crddoc.rules.generated_docs.spellings import GoComment
from crddoc.rules.stale import Original

_PROTOBUF_NAME = lazy_regex(r'protobuf:"[^"]*\bname=(\w++)')
_LONGEST_NAME = 100  # of a constant's type, in bytes
_shared_comment = cache(GoComment)  # so that both sides of --since spell a comment once


class Documented(NamedTuple):
    """A type, a field or a constant."""

    owner: Declared  # the type itself, or the one that it belongs to
    decl: TypeDecl | Field | Declaration
    file: str

    @property
    def label(self) -> str:
        is_field = isinstance(self.decl, Field)
        return f"{self.owner.decl.name}.{self.decl.label}" if is_field else self.decl.label

    @property
    def comment(self) -> GoComment:
        return _shared_comment(self.decl.gap, self.decl.opens_block)

    @property
    def original(self) -> Original:
        """Its comment, or the declaration if it has none."""
        offsets = [offset for _, offset in self.decl.doc.lines] or [0]
        line = self.decl.line
        return Original(self.file, line + offsets[0], self.label, line + offsets[-1])


class Struct:
    """The fields of a struct, with those of the structs that it inlines."""

    def __init__(self, declared: Declared) -> None:
        self.declared = declared
        self.fields: dict[str, Documented] = {}  # by JSON name
        self.shadowed: dict[str, Documented] = {}  # inlined, under a name that is taken
        self.others: dict[str, Documented] = {}  # by other names that generators use, in lower case
        self.is_open = False  # it inlines a dependency's type, so it may have any other field

    def named(self, name: str) -> Documented | None:
        found = self.fields.get(name) or self.others.get(name.lower())
        if found or "_" not in name:
            return found
        folded = name.removeprefix("var_").replace("_", "")  # as a Python SDK spells it
        return next((one for key, one in self.fields.items() if key.lower() == folded), None)

    def inline(self, other: "Struct") -> None:
        self.shadowed |= {name: other.fields[name] for name in other.fields.keys() & self.fields}
        self.fields = other.fields | self.fields
        self.others = other.others | self.others
        self.is_open |= other.is_open


class TypeUse(NamedTuple):
    """A type expression, and the declaration in which its names are looked up."""

    context: Declared
    expr: TypeExpr
    field: Documented | None = None  # whose type it is


class GoApi:
    """Looks up packages, types, fields and constants. Raises ReadError at unreadable Go."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._structs: dict[int, Struct] = {}
        self._uses: dict[tuple[int, tuple[str, ...]], TypeUse | None] = {}

    # Packages

    @cached_property
    def packages(self) -> list[Package]:
        """Those with a group, and the others that lie among the APIs."""
        project = self._project
        directories = dict.fromkeys(map(parent, project.go_paths))
        among_apis = map(project.go.package, filter(is_among_apis, directories))
        return list(dict.fromkeys([*among_apis, *project.api.packages]))

    @cached_property
    def _words_of_packages(self) -> dict[Package, set[str]]:
        words = {each: words_of(self.import_path(each), each.directory) for each in self.packages}
        for each in self._project.api.packages:
            words[each] |= words_of(each.group, each.version)
        return words

    def packages_like(self, hint: str) -> list[Package]:
        wanted = words_of(hint)
        return [package for package, words in self._words_of_packages.items() if wanted <= words]

    def import_path(self, package: Package) -> str:
        home = self._project.go.module_directory(package.directory)
        if home is None:
            return package.directory
        return join(self._module_at(home), package.directory.removeprefix(home).lstrip("/"))

    def _module_at(self, directory: str) -> str:
        return self._project.tree.memo(read_mod_file, join(directory, "go.mod")).module

    @cached_property
    def _module_directories(self) -> dict[str, str]:
        """By the module's path, the longest first."""
        homes = {self._project.go.module_directory(package.directory) for package in self.packages}
        modules = {self._module_at(home): home for home in homes if home is not None}
        return dict(sorted(modules.items(), reverse=True))

    def _own_package(self, import_path: str) -> Package | None:
        for module, home in self._module_directories.items():
            if f"{import_path}/".startswith(f"{module}/"):
                return self._project.go.package(join(home, "." + import_path.removeprefix(module)))
        return None

    def imported_by(self, packages: list[Package]) -> list[Package]:
        """The repository's own packages from which some types are taken."""
        files = (package.file(path) for package in packages for path in package.type_paths)
        paths = dict.fromkeys(path for file in files for _, path in file.imports)
        return list(filter(None, map(self._own_package, paths)))

    # Types

    def _named(self, use: TypeUse) -> Declared | None:
        package: Package | None = use.context.package
        if use.expr.qualifier:
            package = self._own_package(imported_name(use.context, use.expr)[0])
        return package.find(use.expr.name, thorough=False) if package else None

    def _steps(self, use: TypeUse) -> Iterator[TypeUse]:
        """A type, and what it is defined from or holds, as far as that is the repository's own."""
        for _ in range(limits.NESTING):
            yield use
            if use.expr.element:
                use = TypeUse(use.context, use.expr.element)
            elif use.expr.kind == "name" and (declared := self._named(use)):
                use = TypeUse(declared, declared.decl.type)
            else:
                return

    def at_path(self, declared: Declared, path: tuple[str, ...]) -> TypeUse | None:
        if not path:
            return TypeUse(declared, declared.decl.type)
        key = id(declared.decl), path
        if key not in self._uses:
            holder = self.at_path(declared, path[:-1])
            self._uses[key] = holder and self._below(holder, path[-1])
        return self._uses[key]

    def _below(self, use: TypeUse, step: str) -> TypeUse | None:
        if step != ITEMS:
            struct = self.struct(use)
            return type_of(struct.fields[step]) if struct and step in struct.fields else None
        for context, expr, _ in self._steps(use):
            if expr.element and expr.kind != "pointer":
                return TypeUse(context, expr.element)
        return None

    def described_by(self, use: TypeUse) -> Documented | None:
        """The comment that a CRD shows: the field's, or else its type's. None if not known."""
        if use.field and use.field.decl.doc.lines:
            return use.field
        for step in self._steps(use):
            if step.expr is step.context.decl.type and step.context.decl.doc.lines:
                return documented_type(step.context)
            if step.expr.kind not in ("name", "pointer"):
                return use.field
        return None if step.expr.qualifier else use.field

    def struct(self, use: TypeUse) -> Struct | None:
        """The struct that a type is, or holds."""
        *_, (context, expr, _) = self._steps(use)
        if expr.kind != "struct":
            return None
        if id(expr) not in self._structs:
            struct = self._structs[id(expr)] = Struct(context)  # first, for it may inline itself
            for field in sorted(expr.fields, key=_is_inlined):
                self._add_field(struct, field)
        return self._structs[id(expr)]

    def _add_field(self, struct: Struct, field: Field) -> None:
        documented = Documented(struct.declared, field, struct.declared.file.path)
        name = field.json_name
        if name in ("", "-"):
            struct.others[field.label.lower()] = documented
        else:
            struct.fields[name] = documented
        if "protobuf" in field.tag and (protobuf := _PROTOBUF_NAME.search(field.tag)):
            struct.others[protobuf[1].lower()] = documented
        if _is_inlined(field):
            if inlined := self.struct(type_of(documented)):
                struct.inline(inlined)
            elif field.label != "TypeMeta":
                struct.is_open = True
        elif not field.name and (embedded := self.struct(type_of(documented))):
            # operator-sdk inlines an embedded struct even if it has a JSON name.
            lowered = {key.lower(): one for key, one in embedded.fields.items()}
            struct.others = lowered | struct.others

    def aliases_of(self, declared: Declared) -> Iterator[Documented]:
        """Those in its own package, and those that keep its name in another."""
        name = declared.decl.name
        elsewhere = (package.find(name, thorough=False) for package in self.packages)
        for each in [*types_of(declared.package), *filter(None, elsewhere)]:
            if each.decl.is_alias and each.decl.type.name == name:
                yield documented_type(each)

    def namesakes_of(self, documented: Documented) -> Iterator[Documented]:
        """The same type or field in the other versions of its group."""
        home, _, decl = documented.owner
        for package in self._project.api.packages:
            is_other_version = package is not home and package.group == home.group
            if is_other_version and (other := package.find(decl.name, thorough=False)):
                same = (each for each in members(other.decl) if each.label == documented.decl.label)
                yield from (Documented(other, member, other.file.path) for member in same)

    def full_type_name(self, field: Documented) -> str:
        """The import path and the name of a field's type, or of its elements."""
        use = type_of(field)
        context, expr = use.context, use.expr.innermost
        if expr.qualifier:
            path, _ = imported_name(context, expr)
        else:
            path = self.import_path(context.package)
        return f"{path}.{expr.name}"

    def constants(self, declared: Declared) -> dict[str, Documented]:
        """The string constants of a type, by their values."""
        package, name = declared.package, declared.decl.name
        memo = package.tree.memo
        paths = [path for path in package.paths if name in memo(_constant_types, path)]
        return {
            value: Documented(declared, constant, path)
            for path in paths
            for value, constant in memo(_constants, path).get(name, {}).items()
        }


def _is_inlined(field: Field) -> bool:
    return (not field.name or "inline" in field.tag) and not field.json_name


def _constant_types(tree: Tree, path: str) -> set[str]:
    """A search for the types of a file's constants, to spare most files a parse."""
    lines = tree.source(path).split(b' = "')[:-1]
    return {
        line[-_LONGEST_NAME:].rstrip().rpartition(b" ")[2].decode(errors="replace")
        for line in lines
    }


def _constants(tree: Tree, path: str) -> dict[str, dict[str, Declaration]]:
    without_structs = hollow_out(tree.source(path)).source
    top = top_level_of(parse_without_code(without_structs, path), path, ["const"])
    found: dict[str, dict[str, Declaration]] = {}
    for constant in top.declarations:
        for value in constant.values.values():
            if value.type.endswith("string_literal"):
                type_name = top.syntax.text_of(constant.node, "type")
                found.setdefault(type_name, {})[string_of(top.syntax, value, path)] = constant
    return found


def documented_type(declared: Declared) -> Documented:
    return Documented(declared, declared.decl, declared.file.path)


def type_of(field: Documented) -> TypeUse:
    assert isinstance(field.decl, Field)
    return TypeUse(field.owner, field.decl.type, field)


def words_of(*texts: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]++", " ".join(texts).lower()))
