"""What a repository's build files say about how its CRDs are made. They are only read as text."""

import re
from collections.abc import Iterator
from functools import cached_property

from crddoc.files.layout import is_in_tests
from crddoc.files.tree import Tree, parent
from crddoc.project import Project
from crddoc.readers.build.files import build_text, is_script, script_lines
from crddoc.readers.crd.model import Crd
from crddoc.rules.crds.frozen import is_in_bases

_FILTERS = (".jq", ".yq")
_GO_GENERATE, _SCHEMA_KEY = b"//go:generate", b"penAPIV3Schema"
NEEDLES = (_GO_GENERATE, _SCHEMA_KEY)

_TOPICS = ("crd", "controller-gen", "controller_gen", "customresourcedefinition", "openapiv3")
_GENERATOR_NAMES = ("controller-gen", "CONTROLLER_GEN", "controller-tools")
_EDITORS = r"(?i)(?<![a-z])(?:[yj]q|sed|awk|perl|del|delete|pop|remove|strip|prune)(?![a-z])"
_SCHEMA_WORK = r"(?i)crd|properties|openapi|\.\. *\||walk\("
# Keywords that are also everyday words of a script count only when written as a path's step.
_EVERYDAY = ("type", "format", "default", "required", "items", "pattern", "enum", "not", "title")


def _script(tree: Tree, path: str) -> list[str]:
    """A script's commands, or nothing if it has no bearing on CRDs."""
    lowered = (path + build_text(tree, path)).lower()
    if not any(topic in lowered for topic in _TOPICS):
        return []
    lines = script_lines(tree, path)
    if path.endswith(".go"):
        return [line for line in lines if line.startswith(_GO_GENERATE.decode())]
    return lines


def _is_the_build(path: str) -> bool:
    """Sample projects under `testdata` have builds of their own, but tests have none."""
    return "/vendor/" not in "/" + path and not is_in_tests(parent(path).replace("testdata", ""))


class Scripts:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._editors: dict[tuple[str, ...], list[tuple[str, str]]] = {}

    @cached_property
    def _scripts(self) -> dict[str, list[str]]:
        project = self._project
        paths = [path for path in project.tree.paths() if is_script(path) and _is_the_build(path)]
        paths += project.go_files_containing(_GO_GENERATE)
        return {path: project.tree.memo(_script, path) for path in paths}

    def lines(self, needle: str) -> Iterator[tuple[str, str]]:
        """Each command that holds a text, with its file."""
        for path, lines in self._scripts.items():
            yield from ((path, line) for line in lines if needle in line)

    @cached_property
    def _tools(self) -> dict[str, str]:
        """The repository's own programs that write CRD schemas."""
        paths = self._project.go_files_containing(_SCHEMA_KEY)
        texts = {path: self._project.tree.memo(build_text, path) for path in paths}
        return {
            path: text
            for path, text in texts.items()
            if "\npackage main" in "\n" + text and re.search(r"WriteFile|os\.Create|Encode\(", text)
        }

    def tool_naming(self, word: str = "") -> str:
        """One of those programs, which if a word is given has it as a string or sets that field."""
        setter = word.replace("-kubernetes", "").title().replace("-", "") if "-" in word else word
        forms = (f'"{word}"', f".{setter[:1].upper()}{setter[1:]} = ") if word else ("",)
        return next(
            (path for path, text in self._tools.items() if any(f in text for f in forms)), ""
        )

    @cached_property
    def runs_generator(self) -> bool:
        return any(any(self.lines(name)) for name in _GENERATOR_NAMES) or bool(self._tools)

    def may_drop_descriptions(self, crd: Crd) -> bool:
        return any(self.lines("maxDescLen")) or bool(self.editor(crd, "description"))

    def keeps_descriptions(self, crd: Crd) -> bool:
        """Whether the build is in plain sight, and nothing in it drops a copy's descriptions."""
        return is_in_bases(crd) and self.runs_generator and not self.may_drop_descriptions(crd)

    @cached_property
    def max_desc_lens(self) -> list[int]:
        lines = (line for _, line in self.lines("maxDescLen="))
        return sorted({int(n) for line in lines for n in re.findall(r"Len=([0-9]{1,6})", line)})

    def editing(self, crd: Crd, *words: str) -> str:
        """A script that may edit a copy wherever these fields or keywords stand."""
        if words not in self._editors:
            mentions = [
                (r"\." if word in _EVERYDAY else r"(?<![\w-])") + re.escape(word) + r"(?![\w-])"
                for word in words
            ]
            self._editors[words] = [
                (path, line)
                for path, line in self.lines(words[0])
                if (path.endswith(_FILTERS) or _edits_a_schema(line))
                and all(re.search(mention, _without_paths(line)) for mention in mentions)
            ]
        return next((path for path, line in self._editors[words] if may_write(line, crd)), "")

    def inserting(self, field: str, keyword: str) -> str:
        """A script that finds a field's line with a text editor, and writes a keyword's line."""
        writers = {path for path, _ in self.lines(f" {keyword}:")}
        finders = (path for path, line in self.lines(f"{field}:") if re.search(_EDITORS, line))
        return next((path for path in finders if path in writers), "")

    def editor(self, crd: Crd, word: str) -> str:
        """A script or a program that may do so."""
        return self.editing(crd, word) or self.tool_naming(word)

    def leaving_out(self, directory: str, siblings: list[str]) -> str:
        """A script that runs the generator on sibling packages by name, but not on this one."""
        name = directory.rpartition("/")[2]
        others = {at.rpartition("/")[2] for at in siblings if parent(at) == parent(directory)}
        for path, line in self.lines("paths="):
            words = set(re.findall(r"[\w-]+", line.partition("paths=")[2]))
            if words & others and name not in words and "crd" in line.lower():
                return path
        return ""


def may_write(command: str, crd: Crd) -> bool:
    """Whether a command could change a copy, going by the files that it names outright."""
    plurals = re.findall(r"\.[a-z]+_([a-z0-9]+)\.ya?ml\b", command)
    if plurals and crd.name.partition(".")[0] not in plurals:
        return False
    output = re.search(r"[^0-9-]> *([\w./-]+)\s*$", command)
    return not (output and is_in_bases(crd) and not re.search("bases|te?mp", output[1]))


def _edits_a_schema(line: str) -> bool:
    return bool(re.search(_EDITORS, line) and re.search(_SCHEMA_WORK, line))


def _without_paths(line: str) -> str:
    """A command, unless it names its one place: then what it does there is no general edit."""
    return "" if "openAPIV3Schema.properties." in line and ".." not in line else line
