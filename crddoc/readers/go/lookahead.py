"""Downloads a package's module when a type in it is needed.

Modules are best downloaded together, so the first need looks ahead for the others.
"""

from collections.abc import Iterator
from contextlib import suppress

from crddoc.errors import ReadError
from crddoc.files.module_cache import Checksums
from crddoc.readers.go.modules import Absent
from crddoc.readers.go.packages import Declared, Loader, Package
from crddoc.readers.go.walk import serialised_members, types_of

# An API this large has shown what it imports. What is missed is downloaded when it is needed.
_MOST_TYPES = 3000
# controller-gen has this type's schema built in, and APIs seldom use another from its module.
_NEVER_READ = ("k8s.io/apiextensions-apiserver/", "JSON")


def imported_or_downloaded(package: Package, import_path: str) -> Package | Absent:
    while isinstance(found := package.imported(import_path), Absent) and found.download:
        wanted = {found.download}
        with suppress(ReadError):  # whoever needs the file reports it
            wanted.update(_downloads_for_kinds(package.loader))
        package.loader.build.download(wanted)
    return found


def _downloads_for_kinds(loader: Loader) -> Iterator[Checksums]:
    """The missing modules that hold a type which some kind leads to."""
    seen: set[tuple[Package, str]] = set()
    for kind in _kinds(loader):
        pending = [kind]
        while pending:
            declared = pending.pop()
            if (key := (declared.package, declared.decl.name)) in seen:
                continue
            seen.add(key)
            for used in _types_used(declared):
                if isinstance(used, Declared):
                    pending.append(used)
                elif used and used.download:
                    yield used.download
        if len(seen) > _MOST_TYPES:
            return


def _kinds(loader: Loader) -> Iterator[Declared]:
    for package in loader.packages():
        if package.group and not package.module:
            yield from (one for one in types_of(package) if one.decl.has_object_meta)


def _types_used(declared: Declared) -> Iterator[Declared | Absent | None]:
    home = declared.package
    for member in serialised_members(declared.decl):
        expr = member.type.innermost
        if not expr.qualifier:
            yield home.find(expr.name, thorough=False)
        elif path := home.import_path_of(declared.file, expr.qualifier):
            if path.startswith(_NEVER_READ[0]) and expr.name == _NEVER_READ[1]:
                continue
            other = home.imported(path)
            yield other if isinstance(other, Absent) else other.find(expr.name)
