"""Finds a project's CRDs, and groups the copies of each kind. It reads no schema."""

from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from posixpath import commonpath
from typing import NamedTuple

from crddoc.config import Config, CrdSetting
from crddoc.files.layout import is_archived, is_in_tests
from crddoc.files.tree import parent
from crddoc.project import Project
from crddoc.readers.crd.discover import SUFFIXES, CrdFile, read_crds
from crddoc.readers.crd.model import Crd
from crddoc.readers.go.packages import Package
from crddoc.rules.crds.locations import is_aside


class Unit(NamedTuple):
    """The unit of work: the copies of one kind, in a group that the project has Go for."""

    group: str
    kind: str
    copies: tuple[Crd, ...]

    @property
    def names(self) -> set[str]:
        """Its copies have several, after a change of the plural."""
        return {crd.name for crd in self.copies}


class Inventory:
    def __init__(self, project: Project) -> None:
        self.project = project

    @cached_property
    def found(self) -> CrdFile:
        """Every CRD, and every document that looks like one and cannot be read."""
        tree = self.project.tree
        found = CrdFile([], [])
        linked: list[Crd] = []
        for path in self.project.paths:
            if not path.endswith(SUFFIXES):
                continue
            crds, broken = tree.memo(read_crds, path)
            found.broken.extend(broken)
            if crds:
                (linked if tree.is_link(path) else found.crds).extend(crds)
        # The target of a link is usually found under its own name, and then counts once.
        for link in linked:
            if not any(_is_same_text(link, crd) for crd in found.crds):
                found.crds.append(link)
        return found

    @property
    def crds(self) -> list[Crd]:
        return self.found.crds

    @cached_property
    def groups(self) -> dict[str, list[Package]]:
        """The Go packages of each API group."""
        groups: dict[str, list[Package]] = {}
        for package in self.project.api.packages:
            groups.setdefault(package.group, []).append(package)
        return groups

    @cached_property
    def units(self) -> dict[tuple[str, str], Unit]:
        """By group and kind, in that order, so that neighbours tend to share their Go."""
        copies = defaultdict(list)
        for crd in self.crds:
            has_go = crd.group in self.groups or self.setting_for(crd).package
            if has_go and crd.kind:
                copies[crd.group, crd.kind].append(crd)
        return {key: Unit(*key, tuple(copies[key])) for key in sorted(copies)}

    def directories_of(self, group: str) -> list[str]:
        """Those of a group's Go packages."""
        return [package.directory for package in self.groups.get(group, [])]

    def units_in(self, groups: Sequence[str]) -> list[Unit]:
        wanted = set(groups)
        return [unit for unit in self.units.values() if unit.group in wanted]

    def is_aside(self, crd: Crd) -> bool:
        """Whether a copy lies among tests, documents or examples, from which nobody installs.

        A directory such as `examples/` does not count if it holds the copy's Go too.
        """
        scope = self.project.scope
        shared = (commonpath([one, crd.file]) for one in self.directories_of(crd.group))
        home = max([scope, *shared], key=len)
        return is_in_tests(parent(crd.file), scope) or is_aside(crd.file, home)

    def is_shipped(self, crd: Crd) -> bool:
        """Whether a copy lies neither aside nor among the files of past releases."""
        return not (self.is_aside(crd) or is_archived(crd.file))

    def setting_for(self, crd: Crd) -> CrdSetting:
        """What the configuration says about a copy. Later tables win, key by key."""
        config = self.project.config
        merged = CrdSetting()
        for table in config.settings.crd:
            names_it = fnmatchcase(crd.name, table.name or "*")
            names_its_file = not table.file or config.matches([table.file], crd.file)
            if names_it and names_its_file:
                entries = table._asdict().items()
                stated = {key: value for key, value in entries if value not in ("", None)}
                merged = merged._replace(**stated)
        return merged

    @cached_property
    def everywhere(self) -> "Inventory":
        """The whole repository's, with what lies outside the checked directory or is excluded."""
        project = self.project
        if not (project.scope or project.config.settings.exclude):
            return self
        return Inventory(Project(project.tree, project.root, "", Config()))


def _is_same_text(first: Crd, second: Crd) -> bool:
    return (first.document.source, first.keys) == (second.document.source, second.keys)
