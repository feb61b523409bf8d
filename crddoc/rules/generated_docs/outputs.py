"""The files that are judged together: one page, or the generated code of one directory."""

from functools import cache, cached_property
from importlib import import_module
from typing import NamedTuple

from crddoc.files.tree import Tree, parent
from crddoc.rules.generated_docs.binding import FileSection, GeneratedFile
from crddoc.rules.generated_docs.discover import Candidate
from crddoc.rules.generated_docs.shapes.shape import Shape


class _Reader(NamedTuple):
    """Cuts a file into sections, once for both sides of `--since`."""

    shape_name: str

    def __call__(self, tree: Tree, path: str) -> list[FileSection]:
        file = GeneratedFile(path, tree.text(path))
        sections = _shape(self.shape_name).sections(file.source, path)
        return [FileSection(file, section) for section in sections]


class Output:
    def __init__(self, tree: Tree, shape_name: str, place: str) -> None:
        self.key = shape_name, place  # the same on both sides of a change
        self.shape = _shape(shape_name)
        self.paths: list[str] = []
        self.read_file = _Reader(shape_name)
        self._tree = tree

    @cached_property
    def sections(self) -> list[FileSection]:
        """Those that its generator writes. Raises ReadError."""
        found = (each for path in self.paths for each in self._tree.memo(self.read_file, path))
        return [
            each for each in found if self.shape.writes(self._tree, each.file.path, each.section)
        ]


def outputs_of(tree: Tree, candidates: list[Candidate]) -> list[Output]:
    outputs: dict[tuple[str, str], Output] = {}
    for path, name in candidates:
        key = name, parent(path) if _shape(name).is_code else path
        if key not in outputs:
            outputs[key] = Output(tree, *key)
        outputs[key].paths.append(path)
    return list(outputs.values())


@cache
def _shape(name: str) -> Shape:
    module, _, attribute = name.partition(".")
    shape: Shape = getattr(import_module(f"{__package__}.shapes.{module}"), attribute)
    return shape
