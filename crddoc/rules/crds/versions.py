"""Versions that only the CRD, or only the Go, has."""

from collections.abc import Iterator, Mapping, Sequence

from crddoc.controllergen.kinds import is_skipped
from crddoc.project import Project
from crddoc.readers.crd.model import Version
from crddoc.readers.go.packages import Declared
from crddoc.readers.yaml import dig
from crddoc.rules.crds.binding import API_VERSION
from crddoc.rules.crds.model import UNSERVED, CopyResult, Mismatch, Result
from crddoc.rules.crds.scripts import Scripts
from crddoc.rules.crds.settings import kind_site
from crddoc.schema.compare import ABSENT, FIELD
from crddoc.schema.walk import count_nodes

_VERSIONS = ("spec", "versions")


def looks_generated(version: Version) -> bool:
    """The generator always writes `apiVersion`, and whoever writes a schema by hand rarely does."""
    return dig(version.schema, "properties", "apiVersion") is not None


def is_sorted(version: Version) -> bool:
    """Whether the top of a schema has its keys in order, as every generator leaves them."""
    nodes = (version.schema, dig(version.schema, "properties", "spec"))
    return all(list(node) == sorted(node) for node in nodes if isinstance(node, dict))


def version_mismatches(
    project: Project,
    scripts: Scripts,
    listed: Sequence[Version],
    bound: Mapping[str, Declared],
    near: Sequence[Declared],
) -> Iterator[Mismatch]:
    """`near` holds the kinds closest to the CRD, in any version."""
    for version in listed:
        kind = bound.get(version.name)
        was_added_by_hand = not looks_generated(version) and any(map(looks_generated, listed))
        if is_skipped(kind) if kind else not was_added_by_hand:
            site, nodes = kind_site(kind or near[0]), count_nodes(version.schema)
            found = Mismatch("field", site, version.name, "", version.keys, FIELD, ABSENT, True)
            is_retired = not (kind or version.entry.get("served"))
            yield found._replace(nodes=nodes, excuse=UNSERVED if is_retired else "")
    homes = {_home(project, kind) for kind in bound.values() or near}
    directories = [kind.package.directory for kind in near]
    for kind in near:
        name = kind.package.version
        if (
            API_VERSION.fullmatch(name)
            and all(version.name != name for version in listed)
            and _home(project, kind) in homes
            and not is_skipped(kind)
            and not scripts.leaving_out(kind.package.directory, directories)
        ):
            yield Mismatch("field", kind_site(kind), name, "", _VERSIONS, FIELD, True, ABSENT, 0)


def _home(project: Project, kind: Declared) -> tuple[str | None, bool]:
    """Versions are generated together within a module, but not with its internal ones."""
    directory = kind.package.directory
    return project.go.module_directory(directory), "internal" in directory.split("/")


def without_split_versions(results: list[Result]) -> list[Result]:
    """A version is not missing where the project generates a separate CRD for each."""
    held = [set(result.packages) for result in results if isinstance(result, CopyResult)]

    def is_elsewhere(mismatch: Mismatch, result: CopyResult) -> bool:
        return mismatch.keys == _VERSIONS and any(
            mismatch.version in names and names.isdisjoint(result.packages) for names in held
        )

    return [
        result._replace(mismatches=[m for m in result.mismatches if not is_elsewhere(m, result)])
        if isinstance(result, CopyResult)
        else result
        for result in results
    ]
