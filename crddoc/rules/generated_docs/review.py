"""Goes through a project's generated files, and gathers what is stale in them."""

from collections.abc import Iterator
from importlib import import_module

from crddoc.errors import ReadError
from crddoc.files.tree import parent
from crddoc.findings import Outcome, Skip, Tally, skip_unreadable
from crddoc.project import Project
from crddoc.reach import Input, Reach
from crddoc.rules.generated_docs.api import GoApi
from crddoc.rules.generated_docs.binding import FileSection, GeneratedFile
from crddoc.rules.generated_docs.compare import DocComparison
from crddoc.rules.generated_docs.crds import FreshCrds
from crddoc.rules.generated_docs.discover import Candidate, GeneratedFiles
from crddoc.rules.generated_docs.generators import Generators
from crddoc.rules.generated_docs.shapes.shape import Shape
from crddoc.rules.stale import StalePart


class DocReview:
    def __init__(
        self,
        project: Project,
        files: GeneratedFiles,
        api: GoApi,
        generators: Generators,
        crds: FreshCrds,
        reach: Reach,
    ) -> None:
        self._project = project
        self._files = files
        self._api = api
        self._generators = generators
        self._crds = crds
        self._reach = reach
        self._compared: dict[str, Shape] = {}
        self._passed_over: set[str] = set()  # beyond the reach of the change
        self._look_alikes: set[str] = set()
        self.stale: list[StalePart] = []
        self.guessed: set[str] = set()  # files that only their content shows to be generated
        self.remarks = list(self._compare_files())

    def _compare_files(self) -> Iterator[Outcome]:
        for shape, paths in _outputs(self._files.live):
            try:
                yield from self._compare(shape, paths)
            except ReadError as error:
                yield skip_unreadable(error) if error.file in paths else error
        if self._compared:
            yield Tally("generated_files", len(self._compared), second_to="crds")

    def _compare(self, shape: Shape, paths: list[str]) -> Iterator[Skip]:
        files = [GeneratedFile(path, self._project.tree.text(path)) for path in paths]
        sections = [
            FileSection(file, section)
            for file in files
            for section in shape.sections(file.source, file.path)
            if shape.writes(self._project.tree, file.path, section)
        ]
        if sections and not self._is_reached(shape, paths, sections):
            self._passed_over.update(paths)
            return
        comparison = DocComparison(self._api, self._generators, self._crds, shape, sections)
        if reason := comparison.reason_to_skip:
            yield from (Skip(path, reason) for path in paths)
            self._look_alikes.update(paths if comparison.has_ties else ())
        else:
            self.stale += comparison.stale_parts()
            self._compared |= dict.fromkeys(paths, shape)

    def _is_reached(self, shape: Shape, paths: list[str], sections: list[FileSection]) -> bool:
        """Whether a change can bear on some files: it touched them, or what they are made from."""
        reach = self._reach
        if any(map(reach.has_file, paths)) or (shape.follows_schema and reach.has_input(Input.CRD)):
            return True
        hints = {each.section.package_hint for each in sections}
        packages = {package for hint in hints for package in self._api.packages_like(hint)}
        return any(reach.has_directory(package.directory) for package in packages)

    def old_texts(self) -> list[StalePart]:
        """Under `--since`, what is stale in the files that no shape could read."""
        from crddoc.rules.generated_docs.old_text import OldTexts

        search = OldTexts(self._project, self._api, self._generators, self._look_alikes).search
        found = list(search(self._is_unread))
        self.guessed = {part.place.file for part, is_certain in found if not is_certain}
        return [part for part, _ in found]

    def _is_unread(self, path: str) -> bool:
        is_read = path in self._compared or path in self._passed_over
        return not is_read and not self._files.why_frozen(path)

    def target_for(self, file: str) -> str:
        shape = self._compared.get(file)
        return self._generators.target_for(file, shape.tools if shape else ())


def _outputs(candidates: list[Candidate]) -> Iterator[tuple[Shape, list[str]]]:
    """The files that are judged together: one page, or the generated code of one directory."""
    groups: dict[tuple[str, str], list[str]] = {}
    for path, name in candidates:
        groups.setdefault((name, parent(path) if _shape(name).is_code else path), []).append(path)
    return ((_shape(name), paths) for (name, _), paths in groups.items())


def _shape(name: str) -> Shape:
    module, _, attribute = name.partition(".")
    shape: Shape = getattr(import_module(f"{__package__}.shapes.{module}"), attribute)
    return shape
