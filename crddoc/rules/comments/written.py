"""The API declarations that people write. A generated file's comments are its generator's."""

from functools import cached_property

from crddoc.errors import ReadError
from crddoc.project import Project
from crddoc.readers.go.generated import is_written
from crddoc.readers.go.packages import Package
from crddoc.rules.comments.shipping import Key, Shipped, Shipping


class Written:
    """The packages and declarations whose comments are worth checking."""

    def __init__(self, project: Project, shipping: Shipping) -> None:
        self._project = project
        self._shipping = shipping

    @cached_property
    def packages(self) -> list[Package]:
        """Those with a group, in which some type is not generated."""
        return list(filter(self._has_written_type, self._project.api.packages))

    def _has_written_type(self, package: Package) -> bool:
        try:
            return any(package.tree.memo(is_written, path) for path in package.type_paths)
        except ReadError:
            return False  # the drift rules report it

    @cached_property
    def shipped(self) -> list[Shipped]:
        """Each declaration that reaches a CRD, with its uses in every package."""
        reach = self._shipping.reach
        merged = self._uses_by_declaration()
        files = {path for path, _, _ in merged}.intersection(self._project.go_paths)
        reached_files = filter(reach.has_file, files)
        written = {path for path in reached_files if self._project.tree.memo(is_written, path)}
        return [
            shipped
            for (path, _, _), shipped in merged.items()
            if path in written and reach.has_type(path, shipped.origin.owner.decl.name)
        ]

    def _uses_by_declaration(self) -> dict[Key, Shipped]:
        reach = self._shipping.reach
        reached = (one for one in self._project.api.packages if reach.has_package(one.directory))
        merged: dict[Key, Shipped] = {}
        for package in filter(self._has_written_type, reached):
            for key, shipped in self._shipping.reached_from(package).items():
                earlier = merged.get(key)
                merged[key] = earlier.plus(shipped) if earlier else shipped
        return merged
