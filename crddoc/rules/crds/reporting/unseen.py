"""With `--since`: changes at nodes that could not be checked, because a type's source is absent."""

from collections.abc import Iterator
from typing import Any

from crddoc.controllergen.generate import GeneratedCrd
from crddoc.controllergen.nodes import Node
from crddoc.files.tree import join
from crddoc.findings import Finding, Level, Place
from crddoc.project import Project
from crddoc.readers.crd.model import versions
from crddoc.readers.go.gomod import Target, read_mod_file
from crddoc.readers.go.types import imported_name
from crddoc.readers.yaml import Keys, dig
from crddoc.rules.crds import sites
from crddoc.rules.crds.model import LiveCopy
from crddoc.schema.walk import schema_path, walk


def changed_nodes(
    copy: LiveCopy, now: GeneratedCrd, old: LiveCopy, before: GeneratedCrd
) -> Iterator[Finding]:
    """A finding for each such node whose own Go changed while its YAML did not."""
    crd = copy.crd
    body = crd.load()
    old_schemas = {version.name: version.schema for version in versions(old.crd.load())}
    for version in versions(body):
        root, old_root = now.schemas.get(version.name), before.schemas.get(version.name)
        if root is None or old_root is None:
            continue
        reported = [one.path for one in copy.result.mismatches if one.version == version.name]
        for keys, level in _changed_in_go(root, old_root):
            path = schema_path(keys)
            committed = dig(version.schema, *keys)
            has_same_yaml = committed == dig(old_schemas.get(version.name), *keys)
            if committed and has_same_yaml and path not in reported:
                [line] = crd.lines(body, [(*version.schema_keys, *keys)])
                place = Place(crd.file, line, path, crd.name, version.name)
                yield _changed_node(sites.trail(root, keys), place)._replace(level=level)


def _changed_in_go(root: Node, old_root: Node) -> Iterator[tuple[Keys, Level]]:
    """A type of the same name from another path is an upgrade, as from `module` to `module/v2`."""
    for keys, node in walk(root):
        if not _lacks_source(node) or dig(old_root, *keys) is None:
            continue
        trail, old_trail = sites.trail(root, keys), sites.trail(old_root, keys)
        old = old_trail[-1]
        types, old_types = _imported_types(trail), _imported_types(old_trail)
        has_other_type = {name for _, name in types} != {name for _, name in old_types}
        if has_other_type or (_lacks_source(old) and _own_keywords(node) != _own_keywords(old)):
            yield keys, "error"
        elif types != old_types:
            yield keys, "warning"


def _lacks_source(node: Any) -> bool:
    doubts = node.doubts
    return bool(doubts.unknown) and any(cause.absent for cause in doubts.unresolved)


def _imported_types(trail: list[Node]) -> set[tuple[str, str]]:
    """The types of other modules that the repository's own declarations of a node name."""
    node = trail[-1]
    declarations = (*(node.origins or [sites.declaration(trail)]), *node.inlined)
    found = set()
    for origin in filter(sites.is_own, declarations):
        expr = origin.decl.type.innermost
        path, name = imported_name(origin.owner, expr)
        if expr.qualifier and origin.owner.package.imported(path).module:
            found.add((path, name))
    return found


def _own_keywords(node: dict[str, Any]) -> dict[str, Any]:
    """With no source for its type, all that a node has comes from the repository's own Go."""
    return {**node, "properties": sorted(node.get("properties", ()))}


def _changed_node(trail: list[Node], place: Place) -> Finding:
    doubts = trail[-1].doubts
    site = sites.declaration_site(trail) if doubts.unknown_type else sites.struct_site(trail)
    return Finding(
        site.file,
        site.line,
        f"{site.label} changed and its CRD did not, at a place that could not be checked",
        identity=("unseen", site.label),
        related=(place,),
        advice=_advice(doubts.unknown),
    )


def bumped_modules(project: Project, copy: LiveCopy, now: GeneratedCrd) -> Iterator[Finding]:
    """A warning for each absent module that the change moves to another version."""
    absent = {gap.absent.module: gap.reason for gap in now.gaps if gap.absent}
    homes = {project.go.module_directory(directory) or "" for directory in copy.packages.values()}
    for go_mod in sorted(join(home, "go.mod") for home in homes):
        for label, target in _bumps(project, go_mod):
            if label in absent:
                yield Finding(
                    go_mod,
                    target.line,
                    f"{target.path} is now {target.version}, and no CRD changed with it",
                    identity=("bump", label),
                    related=(sites.place_of_crd(copy.crd),),
                    advice=_advice(absent[label]),
                    level="warning",
                )


def _bumps(project: Project, go_mod: str) -> Iterator[tuple[str, Target]]:
    """The dependencies that the base had at another version."""
    assert project.base is not None
    before = _dependencies(project.base, go_mod)
    old_paths = {target.path for target in before.values()}
    for label, target in _dependencies(project, go_mod).items():
        if label not in before and target.path in old_paths:
            yield label, target


def _dependencies(project: Project, go_mod: str) -> dict[str, Target]:
    """By `path@version`."""
    if not project.tree.is_file(go_mod):
        return {}
    file = project.tree.memo(read_mod_file, go_mod)
    targets = (*file.requires.values(), *file.replaces.values())
    return {f"{target.path}@{target.version}": target for target in targets}


def _advice(reason: str) -> str:
    return f"Regenerate the CRDs. Whether that changes them cannot be told, for {reason}."
