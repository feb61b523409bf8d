"""TOML as plain data."""

import re
from typing import Any

from crddoc import limits
from crddoc.errors import ReadError

# tomllib needs memory that grows with the square of a dotted key's length.
_ENDLESS_KEY = rf"""(?:\.[ \t]*+[\w"'-]++[ \t]*+){{{limits.NESTING}}}"""


def load_toml(text: str, file: str) -> dict[str, Any]:
    import tomllib

    if re.search(_ENDLESS_KEY, text):
        raise ReadError(file, 0, limits.TOO_DEEP)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise ReadError(file, 0, limits.TOO_DEEP) from None
    except ValueError as error:
        raise ReadError(file, 0, f"invalid TOML: {error}") from None
