"""Tells which parts of a build are worth reading. Searching is far quicker than expanding."""

from collections.abc import Callable, Iterable


class Subject:
    """What a caller wants to know about.

    Text is `hinted` at if it holds one of the words, in any case and with `_` for `-`. It is
    `wanted` if, once expanded, it also passes the caller's closer test.
    """

    def __init__(self, words: Iterable[str], test: Callable[[str], bool] = bool) -> None:
        self._words = set(map(_folded, words))
        self._test = test
        self._script_names: set[str] = set()

    def add_script(self, path: str) -> None:
        """Want whatever calls a script too, since a caller knows the script's arguments."""
        self._script_names.add(path.rpartition("/")[2])

    def is_hinted(self, text: str) -> bool:
        return self._has_word(text) or self._names_script(text)

    def is_wanted(self, text: str) -> bool:
        return self.is_about(text) or self._names_script(text)

    def is_about(self, text: str) -> bool:
        return self._has_word(text) and self._test(text)

    def _has_word(self, text: str) -> bool:
        return any(map(_folded(text).__contains__, self._words))

    def _names_script(self, text: str) -> bool:
        return any(map(text.__contains__, self._script_names))


def _folded(text: str) -> str:
    return text.lower().replace("_", "-")
