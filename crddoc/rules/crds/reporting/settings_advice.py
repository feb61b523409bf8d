"""Advice that ends in lines to paste into the project's configuration."""

import json
from typing import NamedTuple

from crddoc.project import Project


class Setting(NamedTuple):
    """One table of the configuration, such as a `[[crd]]`."""

    table: str
    entries: dict[str, str | bool]


def say_so(project: Project, condition: str, *settings: Setting, effect: str = "") -> str:
    """ "If it is ..., say so in crddoc.toml:", and the lines."""
    file = project.config.file or "crddoc.toml"
    prefix = "tool.crddoc." if file.endswith("pyproject.toml") else ""
    lines = [f"If {condition}, say so in {file}{effect and '. '}{effect}:"]
    for table, entries in settings:
        lines.append(f"[[{prefix}{table}]]")
        lines += (f"{key} = {_toml_value(value)}" for key, value in entries.items())
    return "\n".join(lines)


def file_pattern(project: Project, path: str) -> str:
    """How the configuration names one file."""
    directory = project.config.directory if project.config.file else project.scope
    return "/" + path.removeprefix(directory and directory + "/")


def _toml_value(value: str | bool) -> str:
    """A string is in single quotes where that spares backslashes."""
    if isinstance(value, str) and '"' in value and "'" not in value and value.isprintable():
        return f"'{value}'"
    return json.dumps(value, ensure_ascii=False)
