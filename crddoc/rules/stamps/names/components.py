"""Decides which phrases name a third party, reading no more of the repository than it must."""

import re
from collections.abc import Iterable

from crddoc.errors import ReadError
from crddoc.project import Project
from crddoc.readers.prose import key_of
from crddoc.rules.stamps.names import known
from crddoc.rules.stamps.names.known import GENERIC, MANAGERS, OWN, UPSTREAM, Component
from crddoc.rules.stamps.names.learned import Learned
from crddoc.rules.stamps.pins.deployed import Deployment
from crddoc.rules.stamps.pins.imported import Home, Modules
from crddoc.rules.stamps.text.lexicon import DETERMINERS, MODIFIERS, ROLES
from crddoc.rules.stamps.text.tokens import Tokens

_KIND = re.compile(r"[A-Z]++[a-z0-9]++[A-Z]\w*+")
_OFFSHOOTS = (*MANAGERS, "csi", "cni", "exporter", "agent", "proxy", "server", "webhook")
_BACKENDS = ("server", "servers", "proxy", "client", "api", "router", "broker", "instances")


class Components:
    def __init__(self, project: Project, modules: Modules, deployment: Deployment) -> None:
        self._project = project
        self._fixed = {key: found for found in known.well_known() for key in found.keys}
        self._own = _own_keys(modules.own_homes, self._fixed)
        self._fixed |= dict.fromkeys(self._own, OWN)
        self._learned = Learned(project, modules, deployment, self._own)
        self._configured: set[str] = set()
        for table in project.config.settings.component:
            keys = tuple(filter(None, map(key_of, (table.name, *table.aliases))))
            usual = self._fixed.get(key_of(table.name), OWN)
            nature = "software" if table.pin_file or usual is OWN else usual.nature
            found = Component(table.name, (*keys, *usual.keys), nature, usual.family)
            self._fixed |= dict.fromkeys(found.keys, OWN if table.own else found)
            self._configured.update(keys)

    def every_key(self) -> set[str]:
        """The keys of all third parties, for which the whole repository is read."""
        return {*self._fixed, *self._learned.keys} - self._own | self._configured

    def named(self, keys: Iterable[str]) -> Component | None:
        """The component that the first of some keys to name one does. It may be OWN."""
        return next(filter(None, (self._fixed.get(k) or self._learned.get(k) for k in keys)), None)

    def third_party(self, names: Iterable[str]) -> Component | None:
        found = self.named(map(key_of, names))
        return None if found is OWN else found

    def is_own_role(self, word: str) -> bool:
        """Whether "the operator", say, means the repository itself."""
        return word == "controller" or any(own.endswith(word) for own in self._own)

    def in_phrase(self, tokens: Tokens, start: int, end: int) -> Component | None:
        """The third party that a phrase is, or is an acting part of."""
        if "".join(tokens.between(start, end + 1)) in self._own:
            return None
        if tokens[start] == "upstream" and (found := self.in_phrase(tokens, start + 1, end)):
            return found
        if tokens.between(end - 2, end) == ["service", "account"]:
            end -= 2
        for stop in range(end, start, -1):
            if found := self._exactly(tokens, start, stop):
                # In a repository called x-operator, "the X controller" is the repository.
                is_manager = stop < end and tokens[end - 1] in MANAGERS
                if found is OWN or (is_manager and self._manages(found)):
                    return None
                return None if found == UPSTREAM and _is_backend(tokens, start, end) else found
            # One noun may say which part it is, as in "the X route operator".
            is_qualifier = stop == end - 1 and tokens[stop] in ("operator", "webhook", "authority")
            is_owned = "'s" in tokens.between(start, stop)
            if not (tokens[stop - 1] in ROLES or is_qualifier or is_owned):
                break
        return None

    def _manages(self, component: Component) -> bool:
        return any(key in own for own in self._own for key in component.keys)

    def _exactly(self, tokens: Tokens, start: int, end: int) -> Component | None:
        written = "".join(tokens.written[start:end])
        is_word = end - start == 1 and written.isalnum()
        key = written.lower().replace("-", "").replace("'", "")
        if key in self._configured:
            return self._fixed[key]
        if written.startswith("pg_") and end - start == 1:
            return self._fixed[known.POSTGRESQL.keys[0]]
        # Alone in quotes, a name is that of a field, a value or a container.
        is_literal = is_word and start in tokens.quoted and start + 1 not in tokens.quoted
        if is_literal or not key.isalnum() or key in GENERIC:
            return None
        if key in self._fixed:
            return None if written in known.COMMON_NOUNS else self._fixed[key]
        if written.islower() and "-" not in written:
            is_bare = is_word and tokens[start - 1] not in DETERMINERS
            if not (is_bare or tokens[end - 1] in MANAGERS):
                return None
        found = self._learned.get(key)
        if found and is_word and _KIND.fullmatch(written) and self._declares(written):
            return None
        return found or self._offshoot(written)

    def _offshoot(self, name: str) -> Component | None:
        """`x-csi` or `x-exporter`, where X is well known."""
        head, _, tail = name.partition("-")
        kin = self._fixed.get(head) if tail in _OFFSHOOTS else None
        if kin is None or kin is OWN or self._manages(kin):
            return None
        return Component(name, (key_of(name),), family=kin.keys[0])

    def behind_kind(self, tokens: Tokens, start: int, end: int) -> Component | None:
        """What serves someone else's kind: "the HelmRelease hangs", "the HR webhook rejects"."""
        if tokens[start - 1] not in DETERMINERS and tokens[start - 1] not in MODIFIERS:
            return None
        stop = end
        while stop > start and tokens[stop - 1] in ("admission", "webhook", "controller"):
            stop -= 1
        kind = tokens.written[stop - 1] if 0 < stop - start <= 2 else ""
        is_initials = stop < end and len(kind) > 1 and kind.isupper()
        if not (is_initials or _KIND.fullmatch(kind)) or self._declares(kind):
            return None
        return self.third_party([self._learned.owner_of_kind(kind)])

    def _declares(self, kind: str) -> bool:
        try:
            return any(package.find(kind, thorough=False) for package in self._project.api.packages)
        except ReadError:
            return True  # a file that seems to declare it is broken, and is reported as such


def _own_keys(homes: set[Home], well_known: Iterable[str]) -> set[str]:
    own = set()
    for home in homes:
        owner, name = key_of(home.owner), key_of(home.name)
        own |= {name, owner + name}
        # An owner's name may have a suffix that its products' names lack.
        own.update(key + name for key in well_known if owner.startswith(key))
        if name in ("api", "apis"):
            own.add(owner)
    return own - {""}


def _is_backend(tokens: Tokens, start: int, end: int) -> bool:
    """To a proxy, "the upstream" is the server behind it."""
    if end - start > 1:
        return tokens[end - 1] in _BACKENDS
    return tokens[start - 1] in DETERMINERS and not any(
        word.startswith(("default", "bug", "limitation")) for word in tokens.between(end, end + 2)
    )
