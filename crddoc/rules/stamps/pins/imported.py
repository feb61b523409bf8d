"""The repository's own names, and the modules that it requires."""

import re
from typing import NamedTuple

from crddoc.errors import ReadError
from crddoc.files.tree import ancestors, join
from crddoc.project import Project
from crddoc.readers.go.gomod import ModFile, read_mod_file
from crddoc.readers.prose import key_of
from crddoc.rules.stamps.names.known import CLIENT_MODULES, FOLDED_MODULES, GENERIC
from crddoc.rules.stamps.pins.model import Pin, Rank, pinning_paths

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


def mod_files(project: Project) -> dict[str, ModFile]:
    above = [join(directory, "go.mod") for directory in ancestors(project.scope)]
    listed = [path for path in project.shared(pinning_paths) if path.endswith("/go.mod")]
    files = {}
    for path in dict.fromkeys([*filter(project.tree.is_file, above), *listed]):
        try:
            files[path] = project.tree.memo(read_mod_file, path)
        except ReadError:
            continue  # the rules that need the module report it
    return files


def own_homes(project: Project) -> set[Home]:
    modules = [file.module for file in project.shared(mod_files).values() if file.module]
    return {home_of(module)._replace(inner="") for module in modules}


def imported_pins(project: Project) -> list[Pin]:
    own = project.shared(own_homes)
    pins = []
    for path, file in project.shared(mod_files).items():
        for required in file.requires.values():
            if required.indirect or required.path.startswith(PLATFORM_HOSTS):
                continue
            home = home_of(required.path)
            if home._replace(inner="") in own:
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
