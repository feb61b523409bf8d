"""GitHub Actions annotations, within the limits of the runner."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal, NamedTuple

from crddoc.phrasing import location
from crddoc.render.log import without_commands, without_matches
from crddoc.render.style import plural, printable

MOST_PER_LEVEL = 10  # for one step; the runner drops the rest and does not say so
_LONGEST_MESSAGE = 4096
_LONGEST_TITLE = 255

_MESSAGE_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_MESSAGE = str.maketrans(_MESSAGE_ESCAPES)
_PROPERTY = str.maketrans(_MESSAGE_ESCAPES | {":": "%3A", ",": "%2C"})


class Annotation(NamedTuple):
    """Every text may be a stranger's, and the message may have several lines."""

    level: Literal["error", "warning", "notice"]
    message: str
    file: str = ""  # from the root of the repository
    line: int = 0
    end_line: int = 0
    title: str = ""


def render_annotations(annotations: Iterable[Annotation], rest_in: str = "the log") -> str:
    """Commands for the first of each level, and log lines for the rest: pass the worst first."""
    lines, rest = [], []
    # One notice is kept back, to say what was left out.
    room = Counter(error=MOST_PER_LEVEL, warning=MOST_PER_LEVEL, notice=MOST_PER_LEVEL - 1)
    for annotation in annotations:
        room[annotation.level] -= 1
        if room[annotation.level] >= 0:
            lines.append(command(annotation))
        else:
            rest.append(_as_log_line(annotation))
    if rest:
        counts = " and ".join(plural(-n, f"more {level}") for level, n in room.items() if n < 0)
        text = f"GitHub shows {MOST_PER_LEVEL} annotations of a level. See {rest_in} for {counts}."
        lines += [command(Annotation("notice", text, title="crddoc")), *rest]
    return "".join(lines)


def command(annotation: Annotation) -> str:
    """One workflow command, with its line end."""
    level, message, file, line, end_line, title = annotation
    properties = {
        **(_place_properties(file, line, end_line) if file else {}),
        "title": cut(without_commands(printable(title)), _LONGEST_TITLE),
    }
    keys = ",".join(
        f"{key}={str(value).translate(_PROPERTY)}" for key, value in properties.items() if value
    )
    # The runner copies the decoded message to the log, where the viewer obeys escapes and `##[`.
    message = without_commands("\n".join(map(printable, message.split("\n"))))
    return f"::{level}{keys and ' '}{keys}::{cut(message, _LONGEST_MESSAGE).translate(_MESSAGE)}\n"


def _place_properties(file: str, line: int, end_line: int) -> dict[str, str | int]:
    return {
        "file": "\n".join(map(printable, file.split("\n"))),
        "line": line,
        "endLine": end_line if 0 < line < end_line else 0,
    }


def log_line(text: str) -> str:
    """One line, with its line end, that is neither a command nor a problem to a matcher."""
    return without_matches(without_commands(printable(text))) + "\n"


def _as_log_line(annotation: Annotation) -> str:
    level, message, file, line, _, title = annotation
    place = file and location(file, line)
    headline = cut(message.partition("\n")[0], _LONGEST_MESSAGE)
    return log_line(" ".join(filter(None, (level, place, title and f"({title})", headline))))


def cut(text: str, limit: int) -> str:
    """At most `limit` characters as GitHub counts them, in UTF-16 code units."""
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * limit:
        return text
    return units[: 2 * (limit - 1)].decode("utf-16-le", "ignore") + "…"
