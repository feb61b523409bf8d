"""The kinds that the repository's code takes from the modules that it requires."""

import re
from collections.abc import Iterator

from crddoc.errors import ReadError
from crddoc.files.tree import Tree, ancestors
from crddoc.project import Project
from crddoc.rules.stamps.pins.imported import PLATFORM_HOSTS
from crddoc.rules.stamps.pins.model import Pin

_EXPORTED = re.compile(rb"[A-Z]\w*+")
_API_IMPORT = re.compile(rb'"([\w.-]++/[\w./-]*?/(v[0-9]++(?:(?:alpha|beta)[0-9]++)?))"\n')


def imported_kinds(project: Project, pins: list[Pin]) -> dict[str, Pin]:
    """The types that the repository's code uses from other people's versioned APIs."""
    modules = {pin.source: pin for pin in pins}
    kinds: dict[str, Pin] = {}
    for path in project.go_paths if modules else ():
        try:
            uses = project.tree.memo(_api_uses, path)
        except ReadError:
            continue
        for package, names in uses:
            if module := next((at for at in ancestors(package) if at in modules), None):
                for name in names:
                    kinds.setdefault(name, modules[module])
    return kinds


def _api_uses(tree: Tree, path: str) -> list[tuple[str, set[str]]]:
    source = tree.source(path)
    return [
        (package, _members(source, alias))
        for alias, package in _api_imports(source.partition(b"\nfunc ")[0].partition(b"\ntype ")[0])
    ]


def _members(source: bytes, alias: bytes) -> set[str]:
    uses = map(_EXPORTED.match, source.split(alias + b".")[1:])
    return {use[0].decode() for use in uses if use}


def _api_imports(header: bytes) -> Iterator[tuple[bytes, str]]:
    for match in _API_IMPORT.finditer(header):
        package = match[1].decode()
        if "/api" in package and not package.startswith(PLATFORM_HOSTS):
            before = (
                header[max(match.start() - 100, 0) : match.start()].rpartition(b"\n")[2].split()
            )
            alias = before[-1] if before and before[-1] != b"import" else match[2]
            yield alias, package
