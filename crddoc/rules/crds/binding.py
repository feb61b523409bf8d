"""Which Go package each version of a CRD comes from."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from crddoc.config import CrdSetting
from crddoc.controllergen.kinds import find_kind
from crddoc.errors import CrddocError
from crddoc.files.tree import parent, shared_depth
from crddoc.project import Project
from crddoc.readers.crd.model import Crd
from crddoc.readers.go.packages import Declared, Package

API_VERSION = re.compile(r"v[0-9]+(?:[a-z]+[0-9]*)?")


def packages_by_group(project: Project) -> dict[str, list[Package]]:
    groups: dict[str, list[Package]] = {}
    for package in project.api.packages:
        groups.setdefault(package.group, []).append(package)
    return groups


def setting_for(project: Project, crd: Crd) -> CrdSetting:
    """What the configuration forces for a copy. Later tables win, key by key."""
    merged = CrdSetting()
    for table in project.config.settings.crd:
        if fnmatchcase(crd.name, table.name or "*") and (
            not table.file or project.config.matches([table.file], crd.file)
        ):
            given = {
                key: value for key, value in table._asdict().items() if value not in ("", None)
            }
            merged = merged._replace(**given)
    return merged


def candidates(project: Project, packages: Sequence[Package], crd: Crd) -> list[Declared]:
    """The Go kinds that a CRD could come from, in any version. Raises ReadError."""
    if not (forced := setting_for(project, crd).package):
        kinds = _kinds_in(packages, crd.kind) or _in_other_case(packages, crd.kind)
        _refuse_broken_versions(project, kinds)
        return kinds
    directory = project.config.resolve(forced)
    if not (kinds := _kinds_in([project.go.package(directory)], crd.kind)):
        raise CrddocError(f"{project.config.file}: the package {forced} has no kind {crd.kind}")
    siblings = [p for p in packages if parent(p.directory) == parent(directory)]
    return kinds + _kinds_in([p for p in siblings if p.directory != directory], crd.kind)


def _refuse_broken_versions(project: Project, kinds: Sequence[Declared]) -> None:
    """A version whose package cannot be read would look like one that the Go has dropped."""
    homes = {parent(kind.package.directory) for kind in kinds}
    for error in project.api.broken:
        directory, _, version = parent(error.file).rpartition("/")
        if directory in homes and API_VERSION.fullmatch(version):
            raise error


def _kinds_in(packages: Sequence[Package], kind: str) -> list[Declared]:
    for package in packages:
        # Without this, a declaration that no longer parses would make its CRD look foreign.
        sources = map(package.tree.read, package.paths) if not package.declares(kind) else ()
        if any(f" {kind} struct".encode() in source for source in sources):
            package.find(kind)
    return list(filter(None, (find_kind(package, kind) for package in packages)))


def _in_other_case(packages: Sequence[Package], kind: str) -> list[Declared]:
    """Go's kinds must start with a capital, and a build may undo that in the CRD."""
    return _kinds_in(packages, kind[0].upper() + kind[1:]) if kind[0].islower() else []


def nearest(kinds: Sequence[Declared], crd: Crd) -> list[Declared]:
    """The kinds that share the longest path with a CRD's file."""
    depths = [shared_depth(kind.package.directory, parent(crd.file)) for kind in kinds]
    deepest = max(depths, default=0)
    return [kind for kind, depth in zip(kinds, depths, strict=True) if depth == deepest]
