"""Keeps output from acting on a CI runner that reads it, whoever wrote the text it quotes."""

import re

# A comparison by culture, as .NET makes by default, passes over invisible characters.
_GAP = r"[^\n -~]*+"
_OLD_COMMAND = rf"(#{_GAP}#{_GAP})\["  # counts anywhere in a line
_COMMAND = rf"(?m)^([^\n!-~]*+)(?=:{_GAP}:)"  # counts after any indentation
_COLOUR = r"(?:\x1b\[[\d;]*+m)*+"
# What the matcher of actions/setup-go takes for a compiler's error, once colour is removed.
_GO_PROBLEM = rf"(\.go{_COLOUR}:(?:\d++:\d++:)?{_COLOUR}) "


def without_commands(text: str) -> str:
    """The text with a backslash wherever the runner would see a workflow command."""
    return re.sub(_COMMAND, r"\1\\", re.sub(_OLD_COMMAND, r"\1\\[", text))


def without_matches(text: str) -> str:
    """The text with a no-break space wherever Go's problem matcher would make an annotation."""
    return re.sub(_GO_PROBLEM, "\\1\xa0", text)


def inert_json(document: str) -> str:
    """The same JSON value, spelled so that it holds no command and no problem."""
    return re.sub(_GO_PROBLEM, r"\1\\u0020", document.replace("##[", "##\\u005b"))


def fenced(text: str) -> str:
    """Whole lines that must stay exact, with commands switched off if they hold any."""
    lines = text.replace("\r", "\n")  # the runner ends a line there too
    if without_commands(lines) == lines:
        return text
    import secrets

    token = secrets.token_hex(16)
    return f"::stop-commands::{token}\n{text}::{token}::\n"
