"""The partial CRDs that OpenShift's generator merges into what it makes of the Go."""

from functools import cached_property

from crddoc.project import Project
from crddoc.readers.build.commands import BuildLine
from crddoc.readers.build.files import build_text
from crddoc.rules.crds.recipes.model import LaterEdit

_DIRECTORY = "/manual-override-crd-manifests/"


class Overlays:
    def __init__(self, project: Project) -> None:
        self._project = project

    def of(self, crd_name: str, path: str) -> list[LaterEdit]:
        """Those that a copy may have. Feature gates decide, so the copy has to show each."""
        if _DIRECTORY in path:
            return []
        return [
            LaterEdit(BuildLine(file, 1), "overlay", self._project.tree.memo(build_text, file))
            for file in self._files
            if f"{_DIRECTORY}{crd_name}/" in file
        ]

    @cached_property
    def _files(self) -> list[str]:
        return [path for path in self._project.paths if _DIRECTORY in path]
