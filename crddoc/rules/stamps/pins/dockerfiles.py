"""The images and the arguments of a Dockerfile."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from crddoc.files.tree import Tree
from crddoc.regexes import lazy_regex
from crddoc.rules.stamps.pins.manifests import Image, Scalar, tagged

_INSTRUCTION = lazy_regex(
    r"(?im)^[ \t]*+(?:(ARG|ENV|FROM)(?:[ \t]++--\S++)*+(?:[ \t]|\\\n)++|COPY\b.*?--from=(?=\S+:))"
    r"((?:(?<=ENV )\w++[ \t]++)?+\S{1,500})(?:[ \t]++AS[ \t]++(\S++))?"
)
_ARGUMENT = lazy_regex(r"\$\{(\w++)(?::?-([^}$]*+))?\}|\$(\w++)")
_LONGEST_VALUE = 500


class Dockerfile(NamedTuple):
    images: list[Image]  # those that it builds on, or copies from
    arguments: dict[str, Scalar]


def is_dockerfile(name: str) -> bool:
    name = name.lower()
    is_named = "dockerfile" in name or "containerfile" in name
    return is_named and not name.endswith((".md", ".go", "ignore", ".patch"))


def read_dockerfile(tree: Tree, path: str) -> Dockerfile:
    found = Dockerfile([], {})
    stages = {"scratch"}
    for instruction, operand, stage in _instructions(tree.source(path).decode(errors="replace")):
        text, line = _expanded(operand, found.arguments)
        if instruction in ("ARG", "ENV"):
            name, _, value = "=".join(text.split()).partition("=")  # also `ENV NAME value`
            if value := value.strip("\"'")[:_LONGEST_VALUE]:
                found.arguments[name] = Scalar(value, line)
        elif text.lower() not in stages:
            has_tag = ":" in text.rpartition("/")[2]
            found.images.extend(
                filter(None, [tagged(text if has_tag else f"{text}:latest", path, line)])
            )
        stages.add(stage.lower())
    return found


def _instructions(text: str) -> Iterator[tuple[str, Scalar, str]]:
    line, position = 1, 0
    for match in _INSTRUCTION.finditer(text):
        line += text.count("\n", position, match.start(2))
        position = match.start(2)
        yield (match[1] or "COPY").upper(), Scalar(match[2], line), match[3] or ""


def _expanded(operand: Scalar, arguments: dict[str, Scalar]) -> Scalar:
    """With its arguments filled in, on the line that gives the last of them its value."""
    lines = [operand.line]

    def value(match: re.Match[str]) -> str:
        text, line = arguments.get(match[1] or match[3], (match[2] or "$", lines[-1]))
        lines.append(line)
        return text

    return Scalar(_ARGUMENT.sub(value, operand.text), lines[-1])
