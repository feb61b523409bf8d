"""Images and versions in Dockerfiles and Go constants."""

import re
from collections.abc import Iterator

from crddoc.files.tree import Tree
from crddoc.rules.stamps.pins.images import Found, Setting, tagged

_ARGUMENT = re.compile(r"\$\{(\w++)(?::?-([^}$]*+))?\}|\$(\w++)")
_BARE_FROM = re.compile(r"(?i) *+FROM(?: ++--\S++)* ++\\ *+")
_LONGEST_ARGUMENT = 500


def read_dockerfile(tree: Tree, path: str) -> Found:
    found = Found([], [], [])
    arguments: dict[str, tuple[str, int]] = {}
    stages = {"scratch"}
    for number, line in _instructions(tree.source(path).decode(errors="replace")):
        # Copying from an image deploys a part of it.
        if (copied := line.partition(" --from=")[2].partition(" ")[0]) and ":" in copied:
            line = f"FROM {copied}"
        instruction, *words = [word for word in line.split() if not word.startswith("--")] or [""]
        if instruction.upper() not in ("ARG", "ENV", "FROM") or not words:
            continue
        # The line to edit is the one that gives the argument its value.
        used = [arguments.get(m[1] or m[3]) for m in _ARGUMENT.finditer(words[0])]
        origin = next((value[1] for value in reversed(used) if value), number)
        text = _ARGUMENT.sub(
            lambda m: arguments.get(m[1] or m[3], (m[2] or "$",))[0], words[0][:_LONGEST_ARGUMENT]
        )
        if instruction.upper() == "FROM":
            if text.lower() not in stages:
                has_tag = ":" in text.rpartition("/")[2]
                found.images.extend(tagged(text if has_tag else f"{text}:latest", origin))
            stages.update(word.lower() for word in words[2:3])
            continue
        name, _, value = text.partition("=")
        if value := value.strip("\"'")[:_LONGEST_ARGUMENT]:
            arguments[name] = value, origin
            if name.upper().endswith("_VERSION") and "$" not in value:
                found.settings.append(Setting(name[: -len("_VERSION")], value, origin))
    return found


def _instructions(text: str) -> Iterator[tuple[int, str]]:
    """The lines that may name a version. The image of a `FROM \\` stands on the next."""
    is_continued = False
    for number, line in enumerate(text.split("\n"), 1):
        if is_continued or line.lstrip()[:3].upper() in ("ARG", "ENV", "FRO", "COP"):
            line = f"FROM {line}" if is_continued else line
            if not (is_continued := bool(_BARE_FROM.fullmatch(line))):
                yield number, line


_CONSTANT = re.compile(
    r'(?m)^[ \t]*+(?:(?:const|var)[ \t]++)?(\w++)(?:[ \t]++string)?[ \t]*+=[ \t]*+"([^"\s]++)"'
    r"[ \t]*+(?://|$)"
)
_DEFAULT_VERSION = re.compile(r"[dD]efault(\w+)Version|(\w+)DefaultVersion")


def read_constants(tree: Tree, path: str) -> Found:
    """The default images and versions with which an operator deploys its operands."""
    text = tree.source(path).decode(errors="replace")
    found = Found([], [], [])
    number, position = 1, 0
    for match in _CONSTANT.finditer(text):
        number, position = number + text.count("\n", position, match.start()), match.start()
        if "image" in match[1].lower():
            found.images.extend(tagged(match[2], number))
        elif named := _DEFAULT_VERSION.fullmatch(match[1][:100]):
            found.settings.append(Setting(named[1] or named[2], match[2], number))
    return found
