"""`crddoc.toml`, or `[tool.crddoc]` in `pyproject.toml`. Each table is one class below."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import MappingProxyType, NoneType
from typing import Any, Literal, NamedTuple, get_args, get_origin

from crddoc.errors import CrddocError, did_you_mean
from crddoc.files.tree import Tree, ancestors, is_within, join
from crddoc.readers.toml import load_toml


class Ignore(NamedTuple):
    """Silences the findings that match every key given."""

    rule: str = ""
    file: str = ""
    crd: str = ""
    path: str = ""
    reason: str = ""


class CrdSetting(NamedTuple):
    """Overrides what is inferred about the CRD copies that match `name` and `file`."""

    name: str = ""
    file: str = ""
    package: str = ""
    max_desc_len: int | None = None
    controller_gen: str = ""
    embedded_object_meta: bool | None = None
    check: bool | None = None
    rewritten: bool | None = None  # by a program that crddoc cannot read


class StatedRecipe(NamedTuple):
    """Shell commands that make CRD files, for a build that crddoc cannot read. They are not run."""

    run: str
    directory: str = ""


class StatedEdit(NamedTuple):
    """A change that the build makes to the CRD copies that match `crd` and `file`."""

    yq: str
    crd: str = ""
    file: str = ""
    version: str = ""
    path: str = ""
    reason: str = ""


class Accept(NamedTuple):
    """One change that `crddoc diff` should not fail on."""

    crd: str
    kind: str
    path: str = ""
    version: str = ""
    reason: str = ""


class Sanitiser(NamedTuple):
    """A function whose steps are checked although its doc comment does not announce them."""

    function: str
    file: str
    readme: str = ""
    aliases: Mapping[str, Sequence[str]] = MappingProxyType({})


class Component(NamedTuple):
    """Third-party software that comments make claims about."""

    name: str
    aliases: Sequence[str] = ()
    pin_file: str = ""
    pin_pattern: str = ""
    precision: Literal["major", "minor", "patch"] | None = None
    own: bool = False


class Stamps(NamedTuple):
    """How far a pin may move before a stamp is stale."""

    precision: Literal["major", "minor", "patch"] = "minor"


class Charts(NamedTuple):
    """Whether the subcharts in a chart's own `charts` directory are checked."""

    vendored: bool = False


class Settings(NamedTuple):
    """The top-level table."""

    exclude: Sequence[str] = ()
    size_budget: int | None = None  # bytes, for each CRD
    rules: Mapping[str, Literal["error", "warning", "off"]] = MappingProxyType({})
    ignore: Sequence[Ignore] = ()
    crd: Sequence[CrdSetting] = ()
    recipe: Sequence[StatedRecipe] = ()
    edit: Sequence[StatedEdit] = ()
    accept: Sequence[Accept] = ()
    sanitiser: Sequence[Sanitiser] = ()
    component: Sequence[Component] = ()
    stamps: Stamps = Stamps()
    charts: Charts = Charts()


class Config(NamedTuple):
    """The settings, and the file that they came from."""

    settings: Settings = Settings()
    file: str = ""
    text: str = ""

    @property
    def directory(self) -> str:
        return self.file.rpartition("/")[0]

    def resolve(self, relative: str) -> str:
        """A path written in the configuration, as a path from the root of the tree."""
        return join(self.directory, relative)

    def matches(self, patterns: Sequence[str], path: str) -> bool:
        """Whether `.gitignore`-style patterns in the configuration match a path of the tree."""
        if not patterns or not is_within(path, self.directory):
            return False
        return _matcher(tuple(patterns))(path[len(self.directory) :].lstrip("/"))

    def excludes(self, path: str) -> bool:
        return self.matches(self.settings.exclude, path)

    def line_of(self, table: str, index: int) -> int:
        """The line of the nth `[[table]]`, or 1 if it is written inline."""
        lines = _header_lines(self.text, table)
        return lines[index] if index < len(lines) else 1


@cache
def _header_lines(text: str, table: str) -> list[int]:
    header = re.compile(rf"\s*+\[\[\s*(?:tool\.crddoc\.)?{table}\s*\]\]")
    return [number for number, line in enumerate(text.split("\n"), 1) if header.match(line)]


@cache
def _matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    from crddoc.files.patterns import compile_patterns

    try:
        return compile_patterns(item.removeprefix("./") for item in patterns).match_file
    except ValueError as error:
        raise CrddocError(f"invalid path pattern in the configuration: {error}") from None


def load_config(tree: Tree, scope: str = "") -> Config:
    """The nearest configuration at or above a directory. All its mistakes are raised together."""
    for directory in ancestors(scope):
        own_file = join(directory, "crddoc.toml")
        if _exists(tree, own_file):
            return _read_config(own_file, tree.text(own_file), table="")
        pyproject = join(directory, "pyproject.toml")
        if _has_crddoc_table(tree, pyproject):
            return _read_config(pyproject, tree.text(pyproject), table="tool.crddoc")
    return Config()


def _exists(tree: Tree, path: str) -> bool:
    """A broken link counts, so that it is reported and not passed over."""
    return tree.is_file(path) or tree.is_link(path)


def _has_crddoc_table(tree: Tree, pyproject: str) -> bool:
    if not _exists(tree, pyproject) or b"crddoc" not in tree.read(pyproject):
        return False
    tools = load_toml(tree.text(pyproject), pyproject).get("tool")
    return isinstance(tools, dict) and "crddoc" in tools


def _read_config(path: str, text: str, table: str) -> Config:
    data = load_toml(text, path)
    converter = _Converter()
    settings = converter.convert(data["tool"]["crddoc"] if table else data, Settings, table)
    if converter.mistakes:
        raise CrddocError("\n".join(f"{path}: {mistake}" for mistake in converter.mistakes))
    return Config(settings, path, text)


# What TOML must hold for each annotation above, and how to say so. Any other class is a table.
_TOML_TYPES: dict[Any, tuple[type[Any], str]] = {
    str: (str, "a string"),
    int: (int, "a whole number"),
    bool: (bool, "true or false"),
    Sequence: (list, "a list"),
}
_TABLE = (dict, "a table")


class _Converter:
    """Turns TOML data into the classes above by their annotations, and gathers the mistakes."""

    def __init__(self) -> None:
        self.mistakes: list[str] = []

    def convert(self, value: Any, wanted: Any, where: str) -> Any:
        origin, arguments = get_origin(wanted), get_args(wanted)
        if NoneType in arguments:  # TOML has no null, so None is only ever a default
            return self.convert(value, arguments[0], where)
        if origin is Literal:
            return self._choice(value, arguments, where)
        toml_type, in_words = _TOML_TYPES.get(origin or wanted, _TABLE)
        if type(value) is not toml_type:
            self.mistakes.append(f"{where} must be {in_words}")
            return value
        if origin is Sequence:
            return self._list(value, arguments[0], where)
        if origin is Mapping:
            return self._mapping(value, arguments[1], where)
        return self._table(value, wanted, where) if toml_type is dict else value

    def _choice(self, value: Any, choices: tuple[str, ...], where: str) -> Any:
        if value not in choices:
            self.mistakes.append(f"{where} must be one of {', '.join(map(repr, choices))}")
        return value

    def _list(self, items: list[Any], wanted: Any, where: str) -> list[Any]:
        numbered = enumerate(items, 1)
        return [self.convert(item, wanted, f"{where}[{number}]") for number, item in numbered]

    def _mapping(self, table: dict[str, Any], wanted: Any, where: str) -> dict[str, Any]:
        return {key: self.convert(value, wanted, f"{where}.{key}") for key, value in table.items()}

    def _table(self, table: dict[str, Any], wanted: Any, where: str) -> Any:
        field_names = {name.replace("_", "-"): name for name in wanted._fields}
        fields = dict(wanted._field_defaults)
        for key, value in table.items():
            place = f"{where}.{key}".removeprefix(".")
            if name := field_names.get(key):
                fields[name] = self.convert(value, wanted.__annotations__[name], place)
            else:
                self.mistakes.append(f"unknown key {place!r}{did_you_mean(key, field_names)}")
        missing = [key for key, name in field_names.items() if name not in fields]
        self.mistakes += [f"{where} needs the key {key!r}" for key in missing]
        return None if missing else wanted(**fields)
