"""Which files `kustomize build` prints, and which patches it applies to CRDs on the way."""

import json
import re
from collections.abc import Iterator
from typing import Any

from crddoc.errors import ReadError
from crddoc.files.tree import Tree, join, parent
from crddoc.readers.build.commands import BuildLine
from crddoc.readers.build.files import build_text
from crddoc.readers.build.reading import Reading
from crddoc.readers.crd.discover import KIND, SUFFIXES
from crddoc.readers.yaml import as_list, dig, load
from crddoc.rules.crds.recipes.model import LaterEdit

KUSTOMIZATION_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_PATCH_LISTS = ("patchesStrategicMerge", "patches", "patchesJson6902")  # in kustomize's order

Built = list[tuple[str, tuple[LaterEdit, ...]]]  # each file with its patches


def built_from(reading: Reading, directory: str) -> Built:
    return _built(reading, directory, [], above=())


def _built(reading: Reading, directory: str, built: Built, above: tuple[str, ...]) -> Built:
    """Add one kustomization. A component's patches also apply to what was built before it.

    `above` holds the directories that led here, so that a loop ends.
    """
    reading.spend()
    candidates = (join(directory, name) for name in KUSTOMIZATION_NAMES)
    file = next(filter(reading.is_file, candidates), "")
    if not file or directory in above:
        return built
    data = reading.tree.memo(read_kustomization, file)
    built = list(built)
    for path in _paths(data, directory, "bases", "resources"):
        is_file = path.endswith(SUFFIXES)
        built += [(path, ())] if is_file else _built(reading, path, [], (*above, directory))
    for path in _paths(data, directory, "components"):
        built = _built(reading, path, built, (*above, directory))
    patches = tuple(_patches(reading, data, file))
    return [(path, earlier + patches) for path, earlier in built]


def read_kustomization(tree: Tree, path: str) -> Any:
    try:
        return load(build_text(tree, path), path)
    except ReadError:
        return None  # then it is no evidence


def _entries(data: Any, *keys: str) -> list[Any]:
    return [entry for key in keys for entry in as_list(dig(data, key))]


def _paths(data: Any, directory: str, *keys: str) -> list[str]:
    return [join(directory, str(entry)) for entry in _entries(data, *keys)]


def _patches(reading: Reading, data: Any, file: str) -> Iterator[LaterEdit]:
    edits = (_patch(reading, entry, file) for entry in _entries(data, *_PATCH_LISTS))
    yield from filter(None, edits)
    if annotations := dig(data, "commonAnnotations"):
        patch = json.dumps({"metadata": {"annotations": annotations}})
        yield LaterEdit(BuildLine(file, 1), "kustomize", patch, crd=".*")


def _patch(reading: Reading, entry: Any, file: str) -> LaterEdit | None:
    """An entry holds its patch, or names a file. None if it is for other objects than CRDs."""
    written = str(dig(entry, "path") or dig(entry, "patch") or entry)
    path = join(parent(file), written)
    is_inline = "\n" in written or not reading.is_file(path)
    text = written if is_inline else build_text(reading.tree, path)
    target = dig(entry, "target")
    if not _may_patch_crds(target, text):
        return None
    names = str(dig(target, "name") or ".*") if target else ""
    return LaterEdit(BuildLine(file if is_inline else path, 1), "kustomize", text, crd=names)


def _may_patch_crds(target: Any, text: str) -> bool:
    """A patch with no target says itself what it is for."""
    if not target:
        return KIND in text
    kind = str(dig(target, "kind") or KIND)
    return KIND in kind or bool(re.search(r"[*.]", kind))
