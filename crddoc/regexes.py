"""Regular expressions that are compiled when they are first used.

A run uses few of the hundreds that modules define, and compiling them all would be a sixth of a
small check.
"""

import re
from typing import Any, AnyStr, cast


def lazy_regex(pattern: AnyStr, flags: int = 0) -> "re.Pattern[AnyStr]":
    """For a module's constants, in place of `re.compile`. Call its methods, and not `re`'s."""
    return cast("re.Pattern[AnyStr]", _Uncompiled(pattern, flags))


class _Uncompiled:
    def __init__(self, pattern: str | bytes, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        """Python asks only for what the object lacks, so each method costs this once."""
        found = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, found)
        return found
