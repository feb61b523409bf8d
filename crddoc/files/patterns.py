"""Path patterns as `.gitignore` spells them."""

import re
import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def compile_patterns(patterns: Iterable[str]) -> "GitIgnoreSpec":
    """Raises ValueError if a pattern is invalid."""
    from pathspec import GitIgnoreSpec

    # A row of stars means what two do, and would make the matcher take exponential time.
    shortened = (re.sub(r"\*{3,}", "**", pattern) for pattern in patterns)
    try:
        with warnings.catch_warnings(action="ignore"):  # `re` warns of `[[`, which git allows
            return GitIgnoreSpec.from_lines(shortened)
    except re.error as error:
        raise ValueError(str(error)) from None


def is_valid_pattern(pattern: str) -> bool:
    try:
        compile_patterns([pattern])
    except ValueError:
        return False
    return True
