"""The files that are judged together: one page, or the generated code of one directory."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from importlib import import_module

from crddoc.files.tree import Tree, parent
from crddoc.rules.generated_docs.binding import FileSection, GeneratedFile
from crddoc.rules.generated_docs.compare import DocComparison, Sources
from crddoc.rules.generated_docs.discover import Candidate
from crddoc.rules.generated_docs.shapes.shape import Shape


class Output:
    """Methods raise ReadError."""

    def __init__(self, tree: Tree, sources: Sources, shape_name: str, place: str) -> None:
        self.tree = tree
        self.key = shape_name, place  # the same on both sides of a change
        self.shape = _shape(shape_name)
        self.paths: list[str] = []
        self._sources = sources

    @cached_property
    def sections(self) -> list[FileSection]:
        """Those that its generator writes."""
        tree, writes = self.tree, self.shape.writes
        found = (each for path in self.paths for each in self.sections_of(tree, path))
        return [each for each in found if writes(tree, each.file.path, each.section)]

    def sections_of(self, tree: Tree, path: str) -> list[FileSection]:
        return tree.memo(_reader(self.key[0]), path)

    @cached_property
    def whole(self) -> DocComparison:
        return self.excerpt(self.sections)

    def excerpt(self, chosen: Iterable[FileSection]) -> DocComparison:
        return DocComparison(self._sources, self.shape, self.sections, set(chosen))


def outputs_of(tree: Tree, sources: Sources, candidates: list[Candidate]) -> list[Output]:
    outputs: dict[tuple[str, str], Output] = {}
    for path, name in candidates:
        key = name, parent(path) if _shape(name).is_code else path
        if key not in outputs:
            outputs[key] = Output(tree, sources, *key)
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
