"""The files that the result of a unit depends on, so that a change need only reach its own."""

from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

from crddoc.errors import ReadError
from crddoc.files.tree import parent
from crddoc.readers.build.files import is_build_file
from crddoc.readers.crd.discover import SUFFIXES
from crddoc.rules.crds.inventory import Inventory, Unit
from crddoc.rules.crds.recipes.recipes import Recipes

_MODULE_FILES = ("go.mod", "go.sum", "go.work")


class Inputs:
    """Found without parsing any Go. They may hold too much, and never too little."""

    def __init__(self, inventory: Inventory, recipes: Recipes) -> None:
        self._inventory = inventory
        self._project = inventory.project
        self._recipes = recipes

    def reach(self, paths: Collection[str], unit: Unit) -> bool:
        """Whether a change to these files can change a unit's result."""
        if any(map(self.is_shared_by_all, paths)) or not self.files_of(unit).isdisjoint(paths):
            return True
        go_directories = {parent(path) for path in paths if path.endswith(".go")}
        return bool(go_directories and go_directories & self.go_directories_of(unit))

    def is_shared_by_all(self, path: str) -> bool:
        """The configuration, the build and the list of modules."""
        name = path.rpartition("/")[2]
        if path == self._project.config.file or name in _MODULE_FILES:
            return True
        if name.lower().startswith("kustomization") or path in self._files_with_runs:
            return True
        return is_build_file(path) and not path.endswith((".go", *SUFFIXES))

    @cached_property
    def _files_with_runs(self) -> set[str]:
        lines = (line for run in self._recipes.runs for line in (run.origin, run.pin))
        return {line.file for line in lines if line}

    def files_of(self, unit: Unit) -> set[str]:
        """The unit's copies, and the patches and scripts that edit them."""
        edits = (edit for crd in unit.copies for edit in self._recipes.of(crd).edits)
        return {crd.file for crd in unit.copies} | {edit.origin.file for edit in edits}

    def go_directories_of(self, unit: Unit) -> set[str]:
        """The packages of the unit's group, and those of the repository's own that they import."""
        pending = list(self._inventory.groups.get(unit.group, []))
        for crd in unit.copies:
            if configured := self._inventory.setting_for(crd).package:
                pending.append(self._project.go.package(self._project.config.resolve(configured)))
        found: set[str] = set()
        while pending:
            package = pending.pop()
            if package.directory not in found:
                found.add(package.directory)
                with suppress(ReadError):  # comparing reports it
                    pending += package.own_imports
        return found
