"""Go's module cache, and which missing modules crddoc may ask `go` to put there."""

import os
import re
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from typing import Literal, NamedTuple

from crddoc.errors import ReadError
from crddoc.files.directory import Directory
from crddoc.phrasing import listed
from crddoc.regexes import lazy_regex

Fetch = Literal["kubernetes", "all", "none"]

KUBERNETES_HOSTS = ("k8s.io", "sigs.k8s.io")
RUN_GO = "run `go mod download` to have it checked"

# Anything else in a go.mod could be an option, a pattern or a query to the go command.
_EXACT_MODULE = lazy_regex(r"[a-z0-9](?:[\w~/+-]|\.(?!\.))*@v\d+\.\d+\.\d+[\w.+-]*", re.ASCII)


class Checksums(NamedTuple):
    """What a `go.sum` says of one module."""

    module: str  # as `path@version`
    lines: tuple[str, ...]  # for its source and for its go.mod
    file: str
    line: int

    def mismatch(self) -> ReadError:
        cause = f"checksum mismatch: {self.module} is not the module that this line describes"
        return ReadError(self.file, self.line, cause)


class ModuleCache:
    """Modules are named as `path@version`."""

    def __init__(
        self, fetch: Fetch | None = "none", announce: Callable[[str], None] = lambda text: None
    ) -> None:
        """With `fetch=None`, Go's settings decide."""
        self._fetch = fetch
        self._announce = announce
        self._failures: dict[str, str] = {}
        self._mismatched: set[Checksums] = set()
        self._breakdown = ""  # why no further download is worth trying

    @cached_property
    def _settings(self) -> dict[str, str]:
        """Go's settings: the environment, over the file that `go env -w` writes."""
        settings: dict[str, str] = {}
        with suppress(OSError), open(_settings_file(), encoding="utf-8", errors="replace") as file:
            settings = dict(line.strip().split("=", 1) for line in file if "=" in line)
        return settings | {key: value for key, value in os.environ.items() if value}

    @cached_property
    def tree(self) -> Directory:
        gopath = self._settings.get("GOPATH") or os.path.expanduser("~/go")
        default = os.path.join(gopath.split(os.pathsep)[0], "pkg", "mod")
        return Directory(self._settings.get("GOMODCACHE") or default)

    def directory_of(self, module: str) -> str:
        """The cache spells a capital as `!` and the small letter."""
        return re.sub("[A-Z]", lambda capital: "!" + capital[0].lower(), module)

    def _record(self, module: str, suffix: str) -> str:
        return "cache/download/" + self.directory_of(module).replace("@", "/@v/") + suffix

    def holds(self, module: str) -> bool:
        """Not while some `go` is still unpacking it."""
        is_there = self.tree.is_directory(self.directory_of(module))
        return is_there and not self.tree.is_file(self._record(module, ".partial"))

    def verify(self, checksums: Checksums) -> None:
        """Raises ReadError if the module, in the cache or on offer, is not the one in `go.sum`."""
        if checksums in self._mismatched:
            raise checksums.mismatch()
        record = self._record(checksums.module, ".ziphash")
        if self.tree.is_file(record):
            cached = self.tree.text(record).strip()
            if not any(line.endswith(" " + cached) for line in checksums.lines):
                raise checksums.mismatch()

    def refusal(self, module: str) -> str:
        """Why a missing module will not be downloaded, with the remedy; or nothing."""
        if self._fetch == "none" or not _EXACT_MODULE.fullmatch(module):
            return RUN_GO
        if not self._may_name(module):
            return "run `go mod download`, or pass `--fetch all`, to have it checked"
        if self._settings.get("GOPROXY") == "off":
            return f"{RUN_GO} (GOPROXY is off)"
        failure = self._failures.get(module) or self._breakdown
        return failure and f"it could not be downloaded: {failure}"

    def _may_name(self, module: str) -> bool:
        """A request tells the proxy a module's name. GOPRIVATE keeps private ones from it."""
        if module.partition("/")[0] in KUBERNETES_HOSTS or self._fetch == "all":
            return True
        return self._fetch is None and bool(self._settings.get("GOPRIVATE"))

    def download(self, wanted: Collection[Checksums], repository: str) -> None:
        """Afterwards each module is held, refused, or fails `verify`."""
        from crddoc.files import go

        try:
            program = go.find(outside=repository)
            self._announce(f"downloading {listed(sorted(item.module for item in wanted))}")
            errors = go.download(program, wanted, self.tree.root, self._settings)
        except go.GoError as error:
            self._breakdown = str(error)
            return
        for item in wanted:
            if not self.holds(item.module):
                self._failures[item.module] = errors.get(item.module, "go gave no reason")
            if errors.get(item.module) == go.MISMATCH:
                self._mismatched.add(item)


def _settings_file() -> str:
    if named := os.environ.get("GOENV"):
        return os.devnull if named == "off" else named
    homes = {
        "darwin": os.path.expanduser("~/Library/Application Support"),
        "win32": os.environ.get("APPDATA", ""),
    }
    usual = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return os.path.join(homes.get(sys.platform, usual), "go", "env")
