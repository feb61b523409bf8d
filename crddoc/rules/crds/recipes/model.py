"""What a recipe is made of. It is plain data, so workers can return it."""

from typing import Literal, NamedTuple

from crddoc.controllergen.release import Release, parse_release
from crddoc.files.tree import is_within
from crddoc.readers.build.commands import BuildLine


class PackagePattern(NamedTuple):
    """One of the generator's `paths=`, as a directory of the tree."""

    directory: str
    is_recursive: bool
    left_out: tuple[str, ...] = ()  # modules below it, which `./...` does not enter

    def covers(self, directory: str) -> bool:
        if not self.is_recursive or not is_within(directory, self.directory):
            return directory == self.directory
        below = directory.removeprefix(self.directory).strip("/").split("/")
        if any(name == "testdata" or name.startswith(("_", ".")) for name in below):
            return False
        return not any(is_within(directory, module) for module in self.left_out)


class GeneratorRun(NamedTuple):
    """One command that has controller-gen write CRDs."""

    origin: BuildLine
    output: str  # a directory, which may be outside the tree; "" for standard output
    packages: tuple[PackagePattern, ...]
    options: tuple[tuple[str, str], ...] = ()  # those after `crd:`; headerFile is a tree's path
    build_tags: tuple[str, ...] | None = None
    imported_in: str | None = None  # its directory, if it names packages by import path alone
    version: str = ""  # as pinned; "" if there is no pin, or pins disagree
    pin: BuildLine | None = None
    is_schemapatch: bool = False
    may_fail: bool = False  # the build goes on with what it wrote in spite of errors
    has_unknown_options: bool = False
    has_unknown_packages: bool = False
    reads_other_modules: bool = False  # it may well write CRDs whose Go is not in the tree

    @property
    def release(self) -> Release | None:
        return parse_release(self.version)

    def covers(self, directory: str) -> bool | None:
        """Whether the run reads a Go package. None if its `paths=` are not all known."""
        if any(pattern.covers(directory) for pattern in self.packages):
            return True
        return None if self.has_unknown_packages else False


Language = Literal["yq", "jq", "sed", "sed -E", "perl", "patch", "kustomize", "overlay"]


class LaterEdit(NamedTuple):
    """A change that the build makes to a CRD after the generator has written it."""

    origin: BuildLine
    language: Language
    script: str
    crd: str = ""  # a regular expression for the names that it is meant for, if not for all
    is_stated: bool = False  # by the configuration, so the file need not bear it out

    @property
    def summary(self) -> str:
        is_patch = self.language in ("patch", "kustomize", "overlay")
        what = "a patch" if is_patch else self.language.split()[0]
        return f"{'the edit' if self.is_stated else what} at {self.origin}"


class UnreadStep(NamedTuple):
    """A step that may change a CRD file in a way that crddoc cannot tell. It clears no error."""

    origin: BuildLine
    program: str  # its name, or its path if it is the repository's own


class Recipe(NamedTuple):
    """How one committed copy of a CRD is made."""

    runs: tuple[GeneratorRun, ...] = ()  # those whose output reaches it, the last to write first
    edits: tuple[LaterEdit, ...] = ()
    doubts: tuple[UnreadStep, ...] = ()
    entries: tuple[str, ...] = ()  # what a person can type to make this very file, the best first


class UnreadableEditError(Exception):
    """An edit uses something that crddoc does not follow, or its place is not known."""
