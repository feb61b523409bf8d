"""Reads `go.mod` and `go.work`, which share one syntax, and `go.sum`."""

import re
from typing import NamedTuple

from crddoc.files.module_cache import Checksums
from crddoc.files.tree import Tree
from crddoc.regexes import lazy_regex

_TOKEN = lazy_regex(r'//.*|"[^"]*"|`[^`]*`|[()]|=>|(?:[^\s()/=]|/(?!/)|=(?!>))++')


class Target(NamedTuple):
    """A module at a version; with no version, a directory."""

    path: str
    version: str
    line: int
    indirect: bool = False


class ModFile(NamedTuple):
    module: str
    requires: dict[str, Target]
    replaces: dict[tuple[str, str], Target]  # by module and version; "" is any version
    uses: list[str]

    def replacement(self, module: str, version: str) -> Target | None:
        return self.replaces.get((module, version)) or self.replaces.get((module, ""))


def read_mod_file(tree: Tree, path: str) -> ModFile:
    return parse_mod_file(tree.text(path))


def parse_mod_file(text: str) -> ModFile:
    found = ModFile("", {}, {}, [])
    block: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        words = [word.strip('"`') for word in _TOKEN.findall(line) if not word.startswith("//")]
        if words[-1:] == ["("]:
            block = words[:1]
        elif words == [")"]:
            block = []
        else:
            match block + words:
                case ["module", module]:
                    found = found._replace(module=module)
                case ["use", directory]:
                    found.uses.append(directory)
                case ["require", module, version]:
                    found.requires[module] = Target(module, version, number, "// indirect" in line)
                case ["replace", module, "=>", path, *version]:
                    found.replaces[module, ""] = Target(path, "".join(version), number)
                case ["replace", module, old, "=>", path, *version]:
                    found.replaces[module, old] = Target(path, "".join(version), number)
    return found


def checksums_in(tree: Tree, path: str, module: str) -> Checksums | None:
    """What a `go.sum` says of `path@version`, if it has the hash of that module's source."""
    text = "\n" + tree.memo(Tree.text, path)
    name = re.escape(module.replace("@", " "))
    if not (source := re.search(rf"\n{name} h1:", text)):
        return None
    lines = re.findall(rf"\n({name}(?:/go\.mod)? h1:\S+)", text)
    return Checksums(module, tuple(lines), path, text.count("\n", 0, source.end()))
