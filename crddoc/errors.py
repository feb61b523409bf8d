"""Failures that are reported in one line, with no traceback."""

from collections.abc import Iterable


class CrddocError(Exception):
    """crddoc cannot do its job. The message gives the cause and, where known, the remedy."""


class ReadError(CrddocError):
    """One file cannot be read or understood. `line` is 0 when no line is to blame."""

    def __init__(self, file: str, line: int, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file = file
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{place}: {self.cause}"


class MissingFileError(ReadError):
    """The file is not there: deleted, never written, or outside a sparse checkout."""


def did_you_mean(word: str, choices: Iterable[str], least_likeness: float = 0.6) -> str:
    """A sentence ending that offers the nearest choice, or nothing."""
    import difflib

    near = difflib.get_close_matches(word, list(choices), n=1, cutoff=least_likeness)
    return f"; did you mean {near[0]!r}?" if near else ""
