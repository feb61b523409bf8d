"""A kind that should have a CRD."""

from typing import NamedTuple

from crddoc.rules.crds.model import GoKind, LiveCopy

KindKey = tuple[str, str, str | None]  # group, name, and the directory of its Go module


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
    def directories(self) -> list[str]:
        return [version.directory for version in self.versions]
