"""A kind that should have a CRD."""

from typing import NamedTuple

from crddoc.rules.crds.model import GoKind, LiveCopy, Site


class KindKey(NamedTuple):
    """A repository may hold several projects, each a Go module, with the same kinds."""

    group: str
    lower_name: str
    module: str | None  # its directory


class ServedKind(NamedTuple):
    versions: list[GoKind]
    crd_name: str
    copies: list[LiveCopy]  # the generator's own file first; none if it has no CRD at all

    @property
    def group(self) -> str:
        return self.versions[0].group

    @property
    def name(self) -> str:
        return self.versions[0].name

    @property
    def site(self) -> Site:
        """Where a finding about the whole kind sits."""
        return self.versions[-1].site

    @property
    def directories(self) -> list[str]:
        return [version.directory for version in self.versions]
