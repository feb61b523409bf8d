"""Decides which phrases name a third party, reading no more of the repository than it must."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from crddoc.claims import known
from crddoc.claims.known import GENERIC, OWN, UPSTREAM, Component
from crddoc.claims.lexicon import DETERMINERS, ROLES
from crddoc.claims.pins.deployed import deployment
from crddoc.claims.pins.imported import home_of, imported_kinds, imported_pins, own_homes
from crddoc.claims.prose import Tokens, key_of
from crddoc.project import Project

_KIND = re.compile(r"[A-Z]++[a-z0-9]++[A-Z]\w*+")
# `x-controller` is all there is to X, but `x-operator` has an operand with versions of its own.
_WHOLE_SUFFIXES = ("controller", "manager")
_MANAGERS = ("operator", "controller")
_OFFSHOOTS = (*_MANAGERS, "csi", "cni", "exporter", "agent", "proxy", "server", "webhook")


def _learned_as(name: str, family: str) -> Component:
    keys = tuple(key_of(name + suffix) for suffix in ("", *_WHOLE_SUFFIXES))
    return Component(name, keys, family=family)


def _is_backend(tokens: Tokens, start: int, end: int) -> bool:
    """To a proxy, "the upstream" is the server behind it."""
    if end - start > 1:
        return tokens[end - 1] in ("server", "proxy", "client", "api", "router", "broker")
    return tokens[start - 1] in DETERMINERS and not any(
        word.startswith(("default", "bug", "limitation")) for word in tokens.between(end, end + 2)
    )


class Components:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._fixed = {key: found for found in known.well_known() for key in found.keys}
        self._own = set()
        for home in project.shared(own_homes):
            self._own |= {key_of(home.name), key_of(home.owner + home.name)}
            # An owner's name may have a suffix that its products' names lack.
            owners = [key for key in self._fixed if key_of(home.owner).startswith(key)]
            self._own.update(key + key_of(home.name) for key in owners)
            if home.name in ("api", "apis"):
                self._own.add(key_of(home.owner))
        self._fixed |= dict.fromkeys(self._own, OWN)
        self._configured: set[str] = set()
        for table in project.config.settings.component:
            keys = tuple(filter(None, map(key_of, (table.name, *table.aliases))))
            usual = self._fixed.get(key_of(table.name), OWN)
            usual = Component(table.name, ()) if usual is OWN else usual
            nature = "software" if table.pin_file else usual.nature
            found = Component(table.name, (*keys, *usual.keys), nature, usual.family)
            self._fixed |= dict.fromkeys(found.keys, OWN if table.own else found)
            self._configured.update(keys)

    def named(self, keys: Iterable[str]) -> Component | None:
        """The component that the first of some keys to name one does."""
        return next(filter(None, (self._fixed.get(k) or self._learned(k) for k in keys)), None)

    def in_phrase(self, tokens: Tokens, start: int, end: int) -> Component | None:
        """The third party that a phrase is, or is an acting part of."""
        if key_of("".join(tokens.between(start, end + 1))) in self._own:
            return None
        if tokens[start] == "upstream" and (found := self.in_phrase(tokens, start + 1, end)):
            return found
        for stop in range(end, start, -1):
            if found := self._exactly(tokens, start, stop):
                # In a repository called x-operator, "the X controller" is the repository.
                is_manager = stop < end and tokens[end - 1] in _MANAGERS
                if found is OWN or (is_manager and self._manages(found)):
                    return None
                return None if found == UPSTREAM and _is_backend(tokens, start, end) else found
            if tokens[stop - 1] not in ROLES and "'s" not in tokens.between(start, stop):
                break
        return None

    def _manages(self, component: Component) -> bool:
        return any(key in own for own in self._own for key in component.keys)

    def _exactly(self, tokens: Tokens, start: int, end: int) -> Component | None:
        written = "".join(tokens.written[start:end])
        is_word = end - start == 1 and written.isalnum()
        if written.startswith("pg_"):
            return self._fixed[known.POSTGRESQL.keys[0]]
        key = written.lower().replace("-", "").replace("'", "")
        if key in self._configured:
            return self._fixed[key]
        if not key.isalnum() or key in GENERIC:
            return None
        # Alone in quotes, a name is that of a field, a value or a container.
        if is_word and start in tokens.quoted and start + 1 not in tokens.quoted:
            return None
        if key in self._fixed:
            return None if written in known.CAPITALISED else self._fixed[key]
        if written.islower() and "-" not in written:
            is_bare = is_word and tokens[start - 1] not in DETERMINERS
            if not (is_bare or tokens[end - 1] in _MANAGERS):
                return None
        found = self._learned(key)
        if found and is_word and _KIND.fullmatch(written) and self._declares(written):
            return None
        return found or self._relative(written)

    def _relative(self, name: str) -> Component | None:
        """`x-csi` or `x-exporter`, where X is well known."""
        head, _, tail = name.partition("-")
        kin = self._fixed.get(head) if tail in _OFFSHOOTS else None
        if kin is None or kin is OWN or self._manages(kin):
            return None
        return Component(name, (key_of(name),), family=kin.keys[0])

    def referred_to(
        self, tokens: Tokens, start: int, end: int, names: list[str]
    ) -> Component | None:
        """ "The autoscaler", where one of some names is `cluster-autoscaler`."""
        if end - start != 1 or tokens[start - 1] != "the":
            return None
        # In an operator's own repository these words mean the repository.
        if tokens[start] == "controller" or any(own.endswith(tokens[start]) for own in self._own):
            return None
        found = self.named(key_of(name) for name in names if name.endswith("-" + tokens[start]))
        return None if found is OWN else found

    def _learned(self, key: str) -> Component | None:
        if key in GENERIC or len(key) < 3:
            return None
        return self._imported.get(key) or self._deployed.get(key) or self._abbreviations.get(key)

    @cached_property
    def _imported(self) -> dict[str, Component]:
        pins = self._project.shared(imported_pins)
        return self._index((pin.name, home_of(pin.source).owner) for pin in pins)

    @cached_property
    def _deployed(self) -> dict[str, Component]:
        found = self._project.shared(deployment)
        owners = {pin.name: pin.source.split("/")[-2] for pin in found.pins if "/" in pin.source}
        return self._index((name, owners.get(name, "")) for name in found.names.values())

    def _index(self, names: Iterable[tuple[str, str]]) -> dict[str, Component]:
        exact: dict[str, Component] = {}
        stems: dict[str, Component] = {}
        for name, owner in names:
            key = key_of(name)
            stem, _, suffix = name.rpartition("-")
            family = self._fixed.get(key_of(owner), OWN).keys[:1]
            found = exact.setdefault(key, _learned_as(name, "".join(family)))
            if suffix == "operator":  # also known by its owner, and by its operand
                for alias in (owner, stem.rpartition("-")[2]):
                    if alias and alias not in GENERIC and alias != "kubernetes":
                        stems.setdefault(key_of(alias) + suffix, found)
            if suffix in (*_WHOLE_SUFFIXES, "operator") and stem:
                stems.setdefault(key_of(stem), _learned_as(stem, found.family))
        return {k: found for k, found in (stems | exact).items() if found.keys[0] not in self._own}

    @cached_property
    def _abbreviations(self) -> dict[str, Component]:
        """`GAPI` for gearbox-api: an initial, perhaps one more letter, and a short last word."""
        found: dict[str, Component] = {}
        learned = [*self._imported.values(), *self._deployed.values()]
        for component in sorted(learned, key=lambda component: len(component.name)):
            head, _, last = component.name.rpartition("-")
            if head and last in ("api", "db", "pg"):
                for letter in ("", *head[1:]):
                    found.setdefault(key_of(head[0] + letter + last), component)
        return found

    def behind_kind(self, tokens: Tokens, start: int, end: int) -> Component | None:
        """The controller of an imported API's kind, as in "the HelmRelease hangs"."""
        kind = tokens.written[end - 1] if end > start else ""
        has_article = not DETERMINERS.isdisjoint(tokens.between(start - 1, start))
        if end - start > 2 or not has_article or not _KIND.fullmatch(kind) or self._declares(kind):
            return None
        return self.named(map(key_of, self._kind_owners(kind)))

    def _kind_owners(self, kind: str) -> Iterator[str]:
        if pin := self._project.shared(imported_kinds).get(kind):
            yield pin.name
        # Types that are only spoken of: the kinds of x-controller start with X.
        for pin in self._project.shared(imported_pins):
            stem, _, suffix = pin.name.rpartition("-")
            is_api = "api" in home_of(pin.source).inner
            if is_api and suffix in _MANAGERS and stem and kind.lower().startswith(key_of(stem)):
                yield pin.name

    def _declares(self, kind: str) -> bool:
        return any(package.find(kind, thorough=False) for package in self._project.api.packages)
