"""The files that are judged together: one page, or the generated code of one directory."""

from collections.abc import Callable
from functools import cache, cached_property
from importlib import import_module

from crddoc.files.tree import Tree, parent
from crddoc.rules.generated_docs.binding import FileSection, GeneratedFile
from crddoc.rules.generated_docs.discover import Candidate
from crddoc.rules.generated_docs.shapes.shape import Shape


class Output:
    def __init__(self, tree: Tree, shape_name: str, place: str) -> None:
        self.key = shape_name, place  # the same on both sides of a change
        self.shape = _shape(shape_name)
        self.paths: list[str] = []
        self._tree = tree

    @cached_property
    def sections(self) -> list[FileSection]:
        """Those that its generator writes. Raises ReadError."""
        tree, writes = self._tree, self.shape.writes
        found = (each for path in self.paths for each in self.sections_of(tree, path))
        return [each for each in found if writes(tree, each.file.path, each.section)]

    def sections_of(self, tree: Tree, path: str) -> list[FileSection]:
        return tree.memo(_reader(self.key[0]), path)


def outputs_of(tree: Tree, candidates: list[Candidate]) -> list[Output]:
    outputs: dict[tuple[str, str], Output] = {}
    for path, name in candidates:
        key = name, parent(path) if _shape(name).is_code else path
        if key not in outputs:
            outputs[key] = Output(tree, *key)
        outputs[key].paths.append(path)
    return list(outputs.values())


@cache
def _reader(shape_name: str) -> Callable[[Tree, str], list[FileSection]]:
    """One for each shape, so that both sides of `--since` share what it has read."""

    def read(tree: Tree, path: str) -> list[FileSection]:
        file = GeneratedFile(path, tree.text(path))
        return [FileSection(file, each) for each in _shape(shape_name).sections(file.source, path)]

    return read


@cache
def _shape(name: str) -> Shape:
    module, _, attribute = name.partition(".")
    shape: Shape = getattr(import_module(f"{__package__}.shapes.{module}"), attribute)
    return shape
