"""The partial CRDs that OpenShift's generator merges into what it makes of the Go."""

from collections.abc import Iterator

from crddoc.files.tree import Tree
from crddoc.readers.build.commands import BuildLine
from crddoc.readers.build.files import build_text
from crddoc.rules.crds.recipes.model import LaterEdit

_DIRECTORY = "/manual-override-crd-manifests/"


def overlay_files(paths: list[str]) -> dict[str, list[str]]:
    """By the name of their CRD, which their directory has."""
    found: dict[str, list[str]] = {}
    for path in paths:
        if _DIRECTORY in path:
            found.setdefault(path.partition(_DIRECTORY)[2].partition("/")[0], []).append(path)
    return found


def overlay_edits(tree: Tree, files: list[str], copy: str) -> Iterator[LaterEdit]:
    """Feature gates decide which a copy has, so the copy has to show it."""
    for file in files if _DIRECTORY not in copy else ():
        yield LaterEdit(BuildLine(file, 1), "overlay", tree.memo(build_text, file))
