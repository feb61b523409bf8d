"""What a repository's build files say about how its CRDs are made. They are only read as text."""

import re
from functools import cached_property

from crddoc.errors import ReadError
from crddoc.files.tree import Tree, parent
from crddoc.project import Project

_NAMES = ("makefile", "gnumakefile", "justfile", "taskfile", "earthfile", "magefile")
_SUFFIXES = (".mk", ".sh", ".bash", ".jq", ".yq", ".py")
_TOOL_DIRECTORIES = re.compile(r"(?:^|/)(?:hack|tools?|scripts?|build|generate|codegen|[\w-]*gen)/")
_GO_GENERATE = b"//go:generate"
_GENERATOR_LIBRARY = b'controller-tools/pkg/crd"'
NEEDLES = (_GO_GENERATE, _GENERATOR_LIBRARY)

_ABOUT_CRDS = re.compile(r"crd|controller.gen|CustomResourceDefinition|openAPIV3Schema", re.I)
_EDITS = re.compile(
    r"(?<![a-z])(?:[yj]q|sed|awk|perl|del|delete|pop|remove|strip|prune)(?![a-z])", re.I
)


def _about_crds(tree: Tree, path: str) -> str:
    """A script's text with continued lines joined, or nothing if it has no bearing on CRDs."""
    try:
        source = tree.source(path)
    except ReadError:
        return ""
    text = source.decode(errors="replace")
    return text.replace("\\\n", " ") if _ABOUT_CRDS.search(text) else ""


class Scripts:
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def texts(self) -> dict[str, str]:
        project = self._project
        paths = [
            path
            for path in project.tree.paths()
            if "vendor/" not in path
            and (path.endswith(_SUFFIXES) or path.rpartition("/")[2].lower().startswith(_NAMES))
        ]
        paths += project.go_files_containing(_GO_GENERATE)
        found = {path: project.tree.memo(_about_crds, path) for path in paths}
        return {path: text for path, text in found.items() if text}

    @cached_property
    def tool_texts(self) -> dict[str, str]:
        """Go programs that look like part of the build and handle CRD schemas."""
        project = self._project
        paths = filter(_TOOL_DIRECTORIES.search, project.go_paths)
        found = {path: project.tree.memo(_about_crds, path) for path in paths}
        return {path: text for path, text in found.items() if "openapiv3schema" in text.lower()}

    @cached_property
    def own_generator(self) -> str:
        """A program of the repository's that runs controller-gen's CRD generator as a library."""
        return next(iter(self._project.go_files_containing(_GENERATOR_LIBRARY)), "")

    @cached_property
    def runs_generator(self) -> bool:
        return any(re.search("controller.gen", text, re.I) for text in self.texts.values())

    @cached_property
    def max_desc_lens(self) -> list[int]:
        found = (re.findall(r"maxDescLen=([0-9]{1,6})", text) for text in self.texts.values())
        return sorted({int(limit) for limits in found for limit in limits})

    def editing(self, word: str) -> str:
        """A script or tool that seems to edit CRDs at a field or keyword of this name."""
        mention = re.compile(rf"(?<![\w-]){re.escape(word)}(?![\w-])")
        for path, text in self.texts.items():
            lines = (line for line in text.split("\n") if word in line) if word in text else ()
            if any(mention.search(line) and _is_edit(path, line) for line in lines):
                return path
        named = re.compile(rf'"{re.escape(word)}"|\.{re.escape(word[:1].upper() + word[1:])} = ')
        return next((path for path, text in self.tool_texts.items() if named.search(text)), "")

    def leaving_out(self, directory: str, siblings: list[str]) -> str:
        """A script that runs the generator on sibling packages by name, but not on this one."""
        name = directory.rpartition("/")[2]
        others = {at.rpartition("/")[2] for at in siblings if parent(at) == parent(directory)}
        for path, text in self.texts.items():
            for line in text.split("\n") if "paths=" in text else ():
                words = set(re.findall(r"[\w-]+", line.partition("paths=")[2]))
                if words & others and name not in words and "crd" in line.lower():
                    return path
        return ""


def _is_edit(path: str, line: str) -> bool:
    if line.lstrip().startswith("#"):
        return False
    return path.endswith((".jq", ".yq")) or "properties" in line or bool(_EDITS.search(line))
