"""The repository's own names, and the modules that it requires."""

import re
from functools import cached_property
from typing import NamedTuple

from crddoc.errors import ReadError
from crddoc.files.tree import ancestors, join
from crddoc.project import Project
from crddoc.readers.go.gomod import ModFile, read_mod_file
from crddoc.readers.prose import key_of
from crddoc.rules.stamps.names.known import CLIENT_MODULES, FOLDED_MODULES, GENERIC
from crddoc.rules.stamps.pins.model import Pin, PinningFiles, Rank

_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")
# Kubernetes' libraries and Go's, which comments do not speak of as other people's software.
PLATFORM_HOSTS = ("k8s.io/", "golang.org/", "google.golang.org/")
_MAJOR_SUFFIX = re.compile(r"[/.]v[0-9]+$")
_FOLDED = r"v0\.([3-9](?=[0-9]{2}\.))?([0-9]{2})(\.[0-9]+)"


class Home(NamedTuple):
    """Where a module lives."""

    owner: str
    name: str
    inner: str  # the path of the module within that repository


def home_of(module: str) -> Home:
    host, *parts = _MAJOR_SUFFIX.sub("", module).split("/")
    if host in _FORGES and len(parts) > 1:
        return Home(parts[0], parts[1], "/".join(parts[2:]))
    owner = host.rpartition(".")[0].rpartition(".")[2] or host
    if not parts or parts[0] in ("api", "apis"):
        return Home(owner, owner, "/".join(parts))
    if host.startswith("example.") and len(parts) > 1 and parts[1] not in GENERIC:
        return Home(parts[0], parts[1], "/".join(parts[2:]))
    return Home(owner, parts[0], "/".join(parts[1:]))


class Modules:
    """The repository's own Go modules, and those that it requires."""

    def __init__(self, project: Project, files: PinningFiles) -> None:
        self._project = project
        self._files = files

    @cached_property
    def _mod_files(self) -> dict[str, ModFile]:
        tree = self._project.tree
        above = [join(directory, "go.mod") for directory in ancestors(self._project.scope)]
        listed = [path for path in self._files.paths if path.endswith("/go.mod")]
        files = {}
        for path in dict.fromkeys([*filter(tree.is_file, above), *listed]):
            try:
                files[path] = tree.memo(read_mod_file, path)
            except ReadError:
                continue  # the rules that need the module report it
        return files

    @cached_property
    def own_homes(self) -> set[Home]:
        modules = [file.module for file in self._mod_files.values() if file.module]
        return {home_of(module)._replace(inner="") for module in modules}

    @cached_property
    def pins(self) -> list[Pin]:
        pins = []
        for path, file in self._mod_files.items():
            for required in file.requires.values():
                if required.indirect or required.path.startswith(PLATFORM_HOSTS):
                    continue
                home = home_of(required.path)
                if home._replace(inner="") in self.own_homes:
                    continue
                used = file.replacement(required.path, required.version) or required
                name = home.owner if home.name in GENERIC else home.name
                version = _release_of(home, name, used.version or used.path)
                pins.append(Pin(name, version, path, used.line, Rank.IMPORTED, required.path))
        return pins


def _release_of(home: Home, name: str, version: str) -> str:
    """The release that a module's version stands for; "" if it has a numbering of its own."""
    is_api = home.inner.removeprefix("pkg/") in ("", "api", "apis") or home.inner.startswith(
        "apis/"
    )
    is_whole = is_api and (home.name not in GENERIC or home.name in ("api", "apis"))
    if not is_whole or home.owner.startswith("go-") or key_of(name) in CLIENT_MODULES:
        return ""
    if name in FOLDED_MODULES and (folded := re.fullmatch(_FOLDED, version)):
        return f"v{folded[1] or 2}.{int(folded[2])}{folded[3]}"
    return version.removesuffix("+incompatible")
