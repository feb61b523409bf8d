"""The repository's own Go modules, and the versions of those that it requires."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from crddoc.files.tree import ancestors, join
from crddoc.project import Project
from crddoc.readers.go.gomod import ModFile, Target, read_mod_file
from crddoc.readers.prose import key_of
from crddoc.regexes import lazy_regex
from crddoc.rules.stamps.known import GENERIC, KUBERNETES, NUMBERED_APART
from crddoc.rules.stamps.pins.pin import Pin, PinningFiles

_FORGES = ("github.com", "gitlab.com", "bitbucket.org", "codeberg.org")
# Kubernetes' libraries and Go's, which comments do not speak of as other people's software.
_PLATFORM_HOSTS = ("k8s.io/", "golang.org/", "google.golang.org/")
# Kubernetes 1.34.2 publishes each of these as v0.34.2.
_KUBERNETES_MODULES = ("k8s.io/api", "k8s.io/apimachinery", "k8s.io/client-go")
_MAJOR_SUFFIX = lazy_regex(r"[/.]v[0-9]+$")
# Prometheus publishes release 3.13.2 as module v0.313.2, and 2.54.1 as v0.54.1.
_PROMETHEUS_VERSION = lazy_regex(r"v0\.([3-9](?=[0-9]{2}\.))?([0-9]{2})(\.[0-9]+)")


class Home(NamedTuple):
    """Where a module lives."""

    owner: str
    name: str
    inner: str = ""  # the path of the module within that repository


def home_of(module: str) -> Home:
    host, *parts = _MAJOR_SUFFIX.sub("", module).split("/")
    if host in _FORGES and len(parts) > 1:
        return Home(parts[0], parts[1], "/".join(parts[2:]))
    domain = host.rpartition(".")[0].rpartition(".")[2] or host
    if not parts or parts[0] in ("api", "apis"):
        return Home(domain, domain, "/".join(parts))
    if domain == "example" and len(parts) > 1 and parts[1] not in GENERIC:
        return Home(parts[0], parts[1], "/".join(parts[2:]))
    return Home(domain, parts[0], "/".join(parts[1:]))


class ModulePins:
    def __init__(self, project: Project, files: PinningFiles) -> None:
        self._project = project
        self._files = files

    @cached_property
    def _mod_files(self) -> dict[str, ModFile]:
        above = [join(directory, "go.mod") for directory in ancestors(self._project.scope)]
        listed = self._files.named(lambda name: name == "go.mod")
        return dict(self._files.read(read_mod_file, [*above, *listed]))

    @cached_property
    def own_homes(self) -> set[Home]:
        modules = [file.module for file in self._mod_files.values() if file.module]
        return {home_of(module)._replace(inner="") for module in modules}

    @property
    def names(self) -> list[str]:
        return [pin.name for pin in self._pins]

    def of(self, keys: Collection[str]) -> list[Pin]:
        if KUBERNETES.keys[0] in keys:
            return list(self._kubernetes_pins())
        pins = [pin for pin in self._pins if pin.version and key_of(pin.name) in keys]
        return [pin for pin in pins if not pin.is_indirect] or pins

    @cached_property
    def _pins(self) -> list[Pin]:
        pins = []
        for path, file in self._mod_files.items():
            for required in file.requires.values():
                home = home_of(required.path)
                is_own = home._replace(inner="") in self.own_homes
                if not (is_own or required.indirect or required.path.startswith(_PLATFORM_HOSTS)):
                    pins.append(_pin(home, _in_use(file, required), path))
        return pins

    def _kubernetes_pins(self) -> Iterator[Pin]:
        for path, file in self._mod_files.items():
            required = next(filter(None, map(file.requires.get, _KUBERNETES_MODULES)), None)
            if required:
                used = _in_use(file, required)
                version = re.sub(r"^v0\.", "v1.", used.version or used.path)
                yield Pin(KUBERNETES.name, version, path, used.line)


def _in_use(file: ModFile, required: Target) -> Target:
    return file.replacement(required.path, required.version) or required


def _pin(home: Home, used: Target, file: str) -> Pin:
    name = home.owner if home.name in GENERIC else home.name
    version = (used.version or used.path).removesuffix("+incompatible")
    if _is_client(home, name):
        version = ""
    elif name == "prometheus" and (folded := _PROMETHEUS_VERSION.fullmatch(version)):
        version = f"v{folded[1] or 2}.{int(folded[2])}{folded[3]}"
    return Pin(name, version, file, used.line, is_indirect=bool(home.inner))


def _is_client(home: Home, name: str) -> bool:
    """Whether a module is a library that is named after the software, and numbered on its own."""
    is_library = home.name in GENERIC and home.name not in ("api", "apis")
    is_sdk = home.owner.startswith("go-") or home.inner.startswith(("client", "sdk"))
    return is_library or is_sdk or key_of(name) in NUMBERED_APART
