"""The variables of one shell."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from crddoc.readers.build.text import ROOT, is_known, unset

Environment = Callable[[str], str | None]

# Parts the items of an array or of `$@`, and one word from the next in an expanded text.
BREAK = "\0"

_ALWAYS_SET = {
    **dict.fromkeys(["GITHUB_WORKSPACE", "CI_PROJECT_DIR", "MISE_PROJECT_ROOT"], ROOT),
    "OSTYPE": "linux-gnu",
}


class ShellVariables:
    def __init__(self, environment: Environment) -> None:
        self.arguments: Sequence[str] | None = None  # None if nothing calls the script
        self._environment = environment
        self._values: dict[str, str] = {}
        self._exported: set[str] = set()
        self._hidden: dict[str, str | None] = {}  # what the innermost scope puts back as it ends

    def copy(self) -> "ShellVariables":
        """Those of a subshell."""
        other = ShellVariables(self._environment)
        other.arguments = self.arguments
        other._values, other._exported = dict(self._values), set(self._exported)
        return other

    def get(self, name: str) -> str | None:
        if name in self._values:
            return self._values[name]
        if name in ("@", "*", "#") or name.isdecimal():
            return None if self.arguments is None else _argument(name, self.arguments)
        return _ALWAYS_SET.get(name) or self._environment(name)

    def assign(self, name: str, value: str) -> None:
        self._values[name] = value

    def export(self, name: str) -> None:
        self._exported.add(name)

    def make_local(self, name: str) -> None:
        self._hidden.setdefault(name, self._values.get(name))

    def exported(self, name: str) -> str | None:
        """The environment of a program that this shell starts."""
        is_inherited = self._environment(name) is not None
        return self.get(name) if is_inherited or name in self._exported else None

    @property
    def exports(self) -> dict[str, str]:
        """The variables that this shell itself adds to the environment."""
        return {name: value for name, value in self._values.items() if name in self._exported}

    @contextmanager
    def scope(self, exports: Mapping[str, str]) -> Iterator[None]:
        """For the length of one command or function, with some variables set and exported."""
        outer, self._hidden = self._hidden, {}
        for name, value in exports.items():
            self.make_local(name)
            self.assign(name, value)
            self.export(name)
        yield
        for name, hidden in self._hidden.items():
            self._values.pop(name, None)
            self._values.update({} if hidden is None else {name: hidden})
        self._hidden = outer

    @contextmanager
    def perhaps(self, varies: bool = False) -> Iterator[None]:
        """A branch that may not be taken adds to variables, but does not replace their values.

        `varies`: a loop takes one branch for this file and another for that, so they are unknown.
        """
        before = dict(self._values)
        yield
        for name in self._values.keys() - before.keys() if varies else ():
            self.assign(name, unset(name))
        for name, value in before.items():
            is_settled = varies or is_known(value)
            if is_settled and not self._values.get(name, "").startswith(value):
                self.assign(name, value)


def _argument(name: str, arguments: Sequence[str]) -> str:
    numbered = {str(number): word for number, word in enumerate(arguments, 1)}
    every = BREAK.join(arguments)
    return {"#": str(len(arguments)), "@": every, "*": every, **numbered}.get(name, "")
