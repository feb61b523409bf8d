"""A schema's `pattern`, in the dialect of Go: RE2, which has no lookahead and never backtracks."""

from functools import cache, lru_cache
from typing import Any

_MEMORY = 128 << 20  # the size of program at which Go gives up


def pattern_error(pattern: str) -> str:
    """Why Go cannot compile a pattern, or nothing."""
    compiled = _compile(pattern)
    return compiled if isinstance(compiled, str) else ""


@lru_cache(maxsize=4096)
def pattern_rejects(pattern: str, text: str) -> bool:
    """False for a pattern that does not compile: that is the CRD's fault, not the text's."""
    compiled = _compile(pattern)
    return not isinstance(compiled, str) and compiled.search(_utf8(text)) is None


@cache
def _compile(pattern: str) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    options.max_mem = _MEMORY
    try:
        return re2.compile(_utf8(pattern), options)
    except re2.error as error:
        return error.args[0].decode(errors="replace")


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")
