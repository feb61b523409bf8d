"""`crddoc.toml`, or `[tool.crddoc]` in `pyproject.toml`. Each table is one class below."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from types import MappingProxyType, UnionType
from typing import Any, Literal, NamedTuple, get_args, get_origin

from crddoc import limits
from crddoc.errors import CrddocError, did_you_mean
from crddoc.files.tree import Tree, ancestors, is_within, join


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
    precision: Literal["major", "minor", "patch"] = "minor"


class Charts(NamedTuple):
    vendored: bool = False


class Settings(NamedTuple):
    exclude: Sequence[str] = ()
    rules: Mapping[str, Literal["error", "warning", "off"]] = MappingProxyType({})
    ignore: Sequence[Ignore] = ()
    crd: Sequence[CrdSetting] = ()
    accept: Sequence[Accept] = ()
    sanitiser: Sequence[Sanitiser] = ()
    component: Sequence[Component] = ()
    stamps: Stamps = Stamps()
    charts: Charts = Charts()


class Config(NamedTuple):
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
        for name, table in (("crddoc.toml", ()), ("pyproject.toml", ("tool", "crddoc"))):
            path = join(directory, name)
            if not (tree.is_file(path) or tree.is_link(path)):
                continue
            if table and b"crddoc" not in tree.read(path):
                continue
            if (config := _parse(path, tree.text(path), table)) is not None:
                return config
    return Config()


def _parse(path: str, text: str, table: tuple[str, ...]) -> Config | None:
    import tomllib

    too_deep = CrddocError(f"{path}: nested past the limit of {limits.NESTING} levels")
    # tomllib needs memory that grows with the square of a dotted key's length.
    if re.search(rf"""(?:\.[ \t]*+[\w"'-]++[ \t]*+){{{limits.NESTING}}}""", text):
        raise too_deep
    try:
        data: Any = tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise CrddocError(f"{path}: invalid TOML: {error}") from None
    for key in table:
        if not isinstance(data, dict) or key not in data:
            return None
        data = data[key]
    mistakes: list[str] = []
    settings = _convert(data, Settings, ".".join(table), mistakes)
    if mistakes:
        raise CrddocError("\n".join(f"{path}: {mistake}" for mistake in mistakes))
    return Config(settings, path, text)


_TYPE_NAMES = {str: "a string", int: "a whole number", bool: "true or false"}


def _convert(value: Any, wanted: Any, where: str, mistakes: list[str]) -> Any:
    origin, arguments = get_origin(wanted), get_args(wanted)
    if origin is UnionType or type(None) in arguments:
        return _convert(value, arguments[0], where, mistakes)
    if origin is Literal:
        if value not in arguments:
            mistakes.append(f"{where} must be one of {', '.join(map(repr, arguments))}")
    elif wanted in _TYPE_NAMES:
        if type(value) is not wanted:
            mistakes.append(f"{where} must be {_TYPE_NAMES[wanted]}")
    elif origin is Sequence:
        if isinstance(value, list):
            items = enumerate(value, 1)
            return [_convert(item, arguments[0], f"{where}[{n}]", mistakes) for n, item in items]
        mistakes.append(f"{where} must be a list")
    elif not isinstance(value, dict):
        mistakes.append(f"{where} must be a table")
    elif origin is Mapping:
        return {k: _convert(v, arguments[1], f"{where}.{k}", mistakes) for k, v in value.items()}
    else:
        return _convert_table(value, wanted, where, mistakes)
    return value


def _convert_table(table: dict[str, Any], wanted: Any, where: str, mistakes: list[str]) -> Any:
    fields = {name.replace("_", "-"): name for name in wanted._fields}
    prefix = where and where + "."
    converted = {}
    for key, value in table.items():
        if name := fields.get(key):
            converted[name] = _convert(value, wanted.__annotations__[name], prefix + key, mistakes)
        else:
            mistakes.append(f"unknown key {prefix + key!r}{did_you_mean(key, fields)}")
    for key, name in fields.items():
        if name not in converted and name not in wanted._field_defaults:
            mistakes.append(f"{where} needs the key {key!r}")
            converted[name] = None
    return wanted(**converted)
