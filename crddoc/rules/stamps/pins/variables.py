"""Versions under a name: `VAULT_VERSION`, `DefaultVaultVersion`, `vault.version`."""

import re
from collections.abc import Collection, Iterable
from functools import cached_property

from crddoc import limits
from crddoc.files.layout import is_in_tests, may_declare_versions
from crddoc.files.tree import Tree, parent
from crddoc.project import Project
from crddoc.readers.go.syntax import string_of
from crddoc.readers.go.toplevel import top_level
from crddoc.readers.prose import key_of
from crddoc.readers.versions import release_numbers
from crddoc.regexes import lazy_regex
from crddoc.rules.stamps.pins.dockerfiles import is_dockerfile, read_dockerfile
from crddoc.rules.stamps.pins.images import ImagePins, software_of
from crddoc.rules.stamps.pins.manifests import (
    YAML_ENDINGS,
    Image,
    Scalar,
    mappings,
    read_images,
    search_images,
    tagged,
)
from crddoc.rules.stamps.pins.pin import Pin, PinningFiles, is_sample

_BUILD_FILES = ("make", "script", "workflow", "taskfile", "mise", "justfile")
# What is left of a variable's key is the key of the software.
_VERSION_VARIABLE = lazy_regex(r"(?:default)?(.+?)(?:default|image)?(?:version|ver|release|tag)")
_ASSIGNMENT = lazy_regex(rb"(?:ver|release|tag|image|img)\w{0,20}+ *+[:?]?[=:]")
_DEFAULT_CONSTANT = lazy_regex(r"[dD]efault")
_TOOL_LIST = ".tool-versions"
_SUBMODULES = ".gitmodules"
# `helm 3.14.0`, `helm = "3.14.0"` or `"aqua:helm/helm" = { version = "3.14.0" }`.
_TOOL = lazy_regex(
    r"""\s*+["']?(?:\S*[:/])?([\w-]++)["']?[\s=\[{]++(?:version\s*+=\s*+)?["']?([\w.+-]++)"""
)

Declarations = list[tuple[str, Scalar]]  # the name and the value of each variable


class VariablePins:
    def __init__(self, project: Project, files: PinningFiles, images: ImagePins) -> None:
        self._project = project
        self._files = files
        self._images = images

    def declared(self, keys: Collection[str]) -> list[Pin]:
        """In Go constants, Dockerfiles and chart values."""
        values = [path for path, found in self._values_files if not found.isdisjoint(keys)]
        read = [*self._declared_everywhere, *self._files.read(_read_values_versions, values)]
        return self._pins(read, keys)

    @cached_property
    def _declared_everywhere(self) -> list[tuple[str, Declarations]]:
        files = self._files
        return [
            *files.read(_read_constants, files.named(may_declare_versions)),
            *files.read(_read_arguments, files.named(is_dockerfile)),
        ]

    @cached_property
    def _values_files(self) -> list[tuple[str, set[str]]]:
        paths = self._files.named(lambda name: name.endswith("values.yaml"))
        return list(self._files.read(_search_version_keys, paths))

    def in_build(self, keys: Collection[str]) -> list[Pin]:
        """In Makefiles, scripts, workflows and the like."""
        paths = [path for path, text in self._assignments if any(key in text for key in keys)]
        return self._pins(self._files.read(_read_build_variables, paths), keys)

    def in_tool_lists(self, keys: Collection[str]) -> list[Pin]:
        """What asdf and mise install."""
        paths = [path for path in self._build_files if path.endswith((".toml", _TOOL_LIST))]
        return self._pins(self._files.read(_read_tools, paths), keys)

    @cached_property
    def _assignments(self) -> list[tuple[str, str]]:
        return list(self._files.read(_search_assignments, self._build_files))

    @cached_property
    def _build_files(self) -> list[str]:
        from crddoc.readers.build.files import files_by_kind

        tree, config = self._project.tree, self._project.config
        by_kind = files_by_kind(tree)
        paths = [path for kind in _BUILD_FILES for path in by_kind.get(kind, ())]
        paths += [path for path in tree.paths() if path.endswith((".env", _TOOL_LIST))]
        return [path for path in paths if not (_is_in_samples(path) or config.excludes(path))]

    def in_submodules(self, keys: Collection[str]) -> list[Pin]:
        """The branch or tag that a git submodule follows."""
        return self._pins(self._files.read(_read_submodules, [_SUBMODULES]), keys)

    def _pins(self, read: Iterable[tuple[str, Declarations]], keys: Collection[str]) -> list[Pin]:
        pins: list[Pin] = []
        images: list[Image] = []
        for path, declarations in read:
            for name, (value, line) in declarations:
                named = _VERSION_VARIABLE.fullmatch(key_of(name))
                image = tagged(value, path, line) if re.search("(?i)ima?ge?", name) else None
                if image and key_of(software_of(image.name)) in keys:
                    images.append(image)
                elif named and named[1] in keys and "$" not in value:
                    pins.append(Pin(named[1], value, path, line))
        return [*pins, *self._images.pins_of(images)]


def pinned_by(tree: Tree, path: str) -> list[object]:
    """All that a file says of names and versions, without their lines. Raises ReadError."""
    name = path.rpartition("/")[2]
    if is_dockerfile(name) or name.endswith((".env", _TOOL_LIST, _SUBMODULES)):
        return [tree.source(path)]
    declared = tree.memo(_read_constants, path) if may_declare_versions(path) else []
    if name.endswith("values.yaml") and tree.memo(_search_version_keys, path):
        declared = tree.memo(_read_values_versions, path)
    images = tree.memo(read_images, path) if name.endswith(YAML_ENDINGS) else []
    return [
        *((variable, value.text) for variable, value in declared),
        *(image._replace(line=0) for image in images),
        *(tree.memo(search_images, path) if name.endswith(YAML_ENDINGS) else ()),
    ]


def _is_in_samples(path: str) -> bool:
    return is_in_tests(parent(path)) or any(map(is_sample, parent(path).split("/")))


def _read_constants(tree: Tree, path: str) -> Declarations:
    """The default images and versions with which an operator deploys its operands."""
    if not re.search(rb"(?:mage|Version)\w*+(?: string)? *+= *+\"", tree.source(path)):
        return []
    top = top_level(tree, path)
    return [
        (name, Scalar(string_of(top.syntax, value, path), declaration.line))
        for declaration in top.declarations
        for name, value in declaration.values.items()
        if value.type.endswith("string_literal")
        if "image" in name.lower() or _DEFAULT_CONSTANT.search(name)
    ]


def _read_arguments(tree: Tree, path: str) -> Declarations:
    arguments = tree.memo(read_dockerfile, path).arguments
    return [(name, value) for name, value in arguments.items() if name.upper().endswith("_VERSION")]


def _search_version_keys(tree: Tree, path: str) -> set[str]:
    """The keys that seem to have a `version` below them, found without parsing the file."""
    source = tree.source(path)
    if b" version:" not in source:
        return set()
    return {key_of(key.decode()) for key in re.findall(rb"([\w-]++): *+\n", source)}


def _read_values_versions(tree: Tree, path: str) -> Declarations:
    return [
        (f"{keys[-1]}.version", scalars["version"])
        for keys, scalars in mappings(tree.text(path), path).items()
        if keys and "version" in scalars and len(release_numbers(scalars["version"].text)) > 1
    ]


def _search_assignments(tree: Tree, path: str) -> str:
    """The lines that may set a version, as one key."""
    source = tree.source(path)
    is_unread_script = path.endswith(".sh") and len(source) > limits.SCRIPT_CHARACTERS
    lines = [] if is_unread_script else source.lower().split(b"\n")
    assignments = filter(_ASSIGNMENT.search, lines)
    return key_of(b" ".join(assignments).decode(errors="replace"))


def _read_build_variables(tree: Tree, path: str) -> Declarations:
    from crddoc.readers.build.variables import read_variables

    return [(name, Scalar(value, line)) for name, value, line in read_variables(tree, path)]


def _read_tools(tree: Tree, path: str) -> Declarations:
    tools, is_in_list = [], path.endswith(_TOOL_LIST)
    for number, line in enumerate(tree.text(path).split("\n"), 1):
        if line.startswith("["):
            is_in_list = line.startswith("[tools]")
        elif is_in_list and (tool := _TOOL.match(line.partition("#")[0])):
            tools.append((f"{tool[1]}.version", Scalar(tool[2], number)))
    return tools


def _read_submodules(tree: Tree, path: str) -> Declarations:
    branches, first_line = [], 1
    for section in tree.text(path).split("[submodule"):
        url = re.search(r"url\s*=.*/([\w.-]+)", section)
        branch = re.search(r"branch\s*=\s*(\S+)", section)
        if url and branch:
            line = first_line + section.count("\n", 0, branch.start())
            branches.append((url[1].removesuffix(".git") + ".version", Scalar(branch[1], line)))
        first_line += section.count("\n")
    return branches
