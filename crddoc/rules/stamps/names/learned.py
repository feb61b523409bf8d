"""The components that a repository's own files name. Each source is read when first needed."""

from collections.abc import Collection, Iterable
from functools import cached_property

from crddoc.project import Project
from crddoc.readers.prose import key_of
from crddoc.rules.stamps.names.known import GENERIC, MANAGERS, Component
from crddoc.rules.stamps.pins.deployed import Deployment
from crddoc.rules.stamps.pins.imported import Modules, home_of
from crddoc.rules.stamps.pins.kinds import imported_kinds
from crddoc.rules.stamps.pins.model import Pin

# `x-controller` is all there is to X, but `x-operator` has an operand with versions of its own.
_WHOLE_SUFFIXES = ("controller", "manager")
_ABBREVIATED_ENDINGS = ("api", "db", "pg")


class Learned:
    def __init__(
        self, project: Project, modules: Modules, deployment: Deployment, own: Collection[str]
    ) -> None:
        self._modules = modules
        self._deployment = deployment
        self._project = project
        self._own = own

    def get(self, key: str) -> Component | None:
        if key in GENERIC or len(key) < 3:
            return None
        return self._imported.get(key) or self._deployed.get(key) or self._abbreviations.get(key)

    @property
    def keys(self) -> list[str]:
        """Every key that `get` knows."""
        return [*self._imported, *self._deployed, *self._abbreviations]

    @cached_property
    def _imported_kinds(self) -> dict[str, Pin]:
        return imported_kinds(self._project, self._modules.pins)

    @cached_property
    def _imported(self) -> dict[str, Component]:
        pins = self._modules.pins
        return self._index((pin.name, home_of(pin.source).owner) for pin in pins)

    @cached_property
    def _deployed(self) -> dict[str, Component]:
        found = self._deployment.found
        owners = {pin.name: pin.source.split("/")[-2] for pin in found.pins if "/" in pin.source}
        return self._index((name, owners.get(name, "")) for name in found.names.values())

    def _index(self, names: Iterable[tuple[str, str]]) -> dict[str, Component]:
        """Components by key, from the name and owner of each module, image or chart."""
        exact: dict[str, Component] = {}
        shortened: dict[str, Component] = {}
        for name, owner in names:
            stem, _, suffix = name.rpartition("-")
            found = exact.setdefault(key_of(name), _component(name, owner))
            if stem and suffix in (*_WHOLE_SUFFIXES, "operator"):
                shortened.setdefault(key_of(stem), _component(stem, owner))
            if suffix == "operator":  # also known by its owner, and by its operand
                for alias in {owner, stem.rpartition("-")[2]} - GENERIC - {"", "kubernetes"}:
                    shortened.setdefault(key_of(alias) + suffix, found)
        index = shortened | exact
        return {key: found for key, found in index.items() if not self._is_own(found.name)}

    def _is_own(self, name: str) -> bool:
        """The repository itself, or a part such as `NAME-webhook`."""
        stem, _, part = name.rpartition("-")
        return key_of(name) in self._own or (part in GENERIC and key_of(stem) in self._own)

    @cached_property
    def _abbreviations(self) -> dict[str, Component]:
        """`GAPI` for gearbox-api: an initial, perhaps one more letter, and a short last word."""
        found: dict[str, Component] = {}
        learned = [*self._imported.values(), *self._deployed.values()]
        for component in sorted(learned, key=lambda component: len(component.name)):
            head, _, last = component.name.rpartition("-")
            if head and last in _ABBREVIATED_ENDINGS:
                for letter in ("", *head[1:]):
                    found.setdefault(key_of(head[0] + letter + last), component)
        return found

    def owner_of_kind(self, kind: str) -> str:
        """The name of whatever serves a kind that the repository imports or installs."""
        if kind.isupper():
            return self._by_initials.get(kind, "")
        if pin := self._imported_kinds.get(kind):
            return pin.name
        # A kind that is only spoken of: those of x-controller start with X.
        for pin in self._modules.pins:
            stem, _, suffix = pin.name.rpartition("-")
            is_api = suffix in MANAGERS and "api" in home_of(pin.source).inner
            if is_api and stem and kind.lower().startswith(key_of(stem)):
                return pin.name
        return self._deployment.found.kinds.get(kind, "")

    @cached_property
    def _by_initials(self) -> dict[str, str]:
        kinds = self._deployment.found.kinds
        return {"".join(filter(str.isupper, kind)): owner for kind, owner in kinds.items()}


def _component(name: str, owner: str) -> Component:
    keys = tuple(key_of(name + suffix) for suffix in ("", *_WHOLE_SUFFIXES))
    return Component(name, keys, family=key_of(owner))
