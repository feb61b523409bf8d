"""The components that a repository's comments may speak of, and where a sentence names one."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, compress, count, takewhile
from operator import add
from typing import NamedTuple

from crddoc.project import Project
from crddoc.readers.prose import key_of
from crddoc.regexes import lazy_regex
from crddoc.rules.stamps import known
from crddoc.rules.stamps.english.lexicon import CLASSES, PASSING
from crddoc.rules.stamps.english.words import Word
from crddoc.rules.stamps.known import GENERIC, OWN, Component, Nature
from crddoc.rules.stamps.pins.charts import ChartPins
from crddoc.rules.stamps.pins.images import ImagePins
from crddoc.rules.stamps.pins.modules import ModulePins

_LONGEST_NAME = 4  # in words
# "X operator" is other software than X, with versions of its own.
_OFFSHOOTS = ("operator", "controller", "exporter", "csi", "cni")
_OFFSHOOT = lazy_regex(f"(.+?)(?:ingress)?({'|'.join(_OFFSHOOTS)})")
_OPERAND = lazy_regex(
    r"cluster-api-provider-(.+)|(.+?)(?:-(?:k8s|kubernetes|platform|cluster|on-k8s|operator))++"
)
# `x-provider-y` is X itself, built for Y. Only Cluster API is installed apart from its providers.
_PLUGIN = lazy_regex(r"(?!cluster-api)(.+?)-(?:provider|extension)-.+")
_DETERMINERS = frozenset(CLASSES["DETERMINER"].split())
_KIND_KEYS = frozenset(map(str.lower, known.KINDS))
_PLATFORM_KEYS = frozenset(map(str.encode, known.KUBERNETES.keys))
_PASSING_OR_VERSION = lazy_regex(rf"{PASSING}|[0-9]\.[0-9]".encode(), re.IGNORECASE)
_TO_WORDS = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()


class NameSpan(NamedTuple):
    """The words of a sentence that name a component."""

    start: int
    end: int
    component: Component


class Components:
    def __init__(
        self, project: Project, modules: ModulePins, images: ImagePins, charts: ChartPins
    ) -> None:
        self._project = project
        self._modules = modules
        self._images = images
        self._charts = charts
        self._may_be_name = cache(self._may_be_name_alone)

    @cached_property
    def _well_known(self) -> dict[str, Component]:
        return {key: found for found in known.well_known() for key in found.keys}

    @cached_property
    def _own_keys(self) -> set[str]:
        """What the repository is called, going by its modules."""
        keys = set()
        for home in self._modules.own_homes:
            owner, name = key_of(home.owner).removeprefix("project"), key_of(home.name)
            keys |= {name, owner + name, owner if name in ("api", "apis") else ""}
            if plugin := _PLUGIN.fullmatch(home.name):
                keys.add(key_of(plugin[1]))
            # An owner's name may have a suffix that its products' names lack.
            keys.update(key + name for key in self._well_known if owner.startswith(key))
        aliases = [self._well_known[key].keys for key in keys if key in self._well_known]
        return keys.union(*aliases) - GENERIC - {""}

    def _operands(self) -> Iterator[str]:
        """X, for a repository such as `x-operator` or `x/operator`."""
        for owner, name, _ in self._modules.own_homes:
            if match := _OPERAND.fullmatch(name):
                yield match[1] or match[2]
            elif name == "operator":
                yield owner

    def _learned(self) -> Iterator[Component]:
        """What the repository operates, requires and deploys."""
        names = {*self._operands(), *self._modules.names, *self._images.names, *self._charts.names}
        for name in sorted(names):
            stem, _, part = name.rpartition("-")
            is_own_part = not self._own_keys.isdisjoint(accumulate(stem.lower().split("-")))
            if len(name) > 2 and key_of(name) not in GENERIC and not is_own_part:
                # `x-controller` is all there is to X.
                yield known.component(f"{name}|{stem}" if _is_whole(stem, part) else name)

    def _configured(self) -> Iterator[tuple[str, Component]]:
        for table in self._project.config.settings.component:
            usual = self._well_known.get(key_of(table.name), Component("", ()))
            keys = (*filter(None, map(key_of, (table.name, *table.aliases))), *usual.keys)
            nature = Nature.SOFTWARE if table.pin_file else usual.nature
            found = OWN if table.own else Component(table.name, keys, nature, usual.family)
            yield from ((key, found) for key in keys)

    @cached_property
    def _certain(self) -> dict[str, Component]:
        """The names that mean a component however they are written."""
        return self._well_known | dict.fromkeys(self._own_keys, OWN) | dict(self._configured())

    @cached_property
    def _by_key(self) -> dict[str, Component]:
        return {key: found for found in self._learned() for key in found.keys} | self._certain

    @cached_property
    def _openings(self) -> set[str]:
        """Every way in which a key of several words may start."""
        return {key[:end] for key in self._by_key for end in range(3, len(key) + 1)}

    @cached_property
    def _telling(self) -> tuple[set[bytes], set[bytes]]:
        """The keys of the third parties but Kubernetes, and the longer of their openings."""
        quiet = (Nature.OWN, Nature.PLATFORM)
        keys = {key for key, found in self._by_key.items() if found.nature not in quiet}
        keys |= {*_KIND_KEYS, *known.UPSTREAM.keys}
        openings = {key[:end] for key in keys for end in range(6, len(key))}
        return set(map(str.encode, keys)), set(map(str.encode, keys | openings))

    def may_be_named_in(self, text: bytes) -> bool:
        """A quick test: whether a word is a third party's name, or two words start one."""
        keys, openings = self._telling
        words = text.translate(_TO_WORDS).split()
        if not (keys.isdisjoint(words) and openings.isdisjoint(map(add, words, words[1:]))):
            return True
        # Most comments that name Kubernetes have neither a passing claim nor a version.
        return not _PLATFORM_KEYS.isdisjoint(words) and bool(_PASSING_OR_VERSION.search(text))

    def names_in(self, words: Sequence[Word]) -> Iterator[NameSpan]:
        """The longest names, from left to right. One may be the repository's own."""
        keys = [word.key for word in words]
        openings = self._openings
        is_opening = map(openings.__contains__, map(add, keys, keys[1:]))
        starts = {*compress(count(), is_opening), *compress(count(), map(self._may_be_name, keys))}
        end = 0
        for start in sorted(starts):
            if start >= end and (span := self._at(words, keys, start) or self._kind(words, start)):
                end = span.end
                yield span

    def _may_be_name_alone(self, key: str) -> bool:
        return key in self._by_key or key in _KIND_KEYS or bool(self.named(key))

    def _at(self, words: Sequence[Word], keys: list[str], start: int) -> NameSpan | None:
        spellings = list(accumulate(takewhile(bool, keys[start : start + _LONGEST_NAME])))
        for end in range(start + len(spellings), start, -1):
            found = self.named(spellings[end - start - 1])
            if found and self._is_meant(words, start, end):
                return NameSpan(start, end, found)
        return None

    def _kind(self, words: Sequence[Word], start: int) -> NameSpan | None:
        """A controller that is named by a kind of its own."""
        word = words[start]
        if word.written not in known.KINDS or start == 0 or word.is_quoted or self._declares(word):
            return None
        return NameSpan(start, start + 1, self._by_key[known.KINDS[word.written]])

    def named(self, key: str) -> Component | None:
        if key in self._by_key:
            return self._by_key[key]
        offshoot = _OFFSHOOT.fullmatch(key) if key.endswith(_OFFSHOOTS) else None
        kin = self._certain.get(offshoot[1]) if offshoot else None
        if not offshoot or not kin:
            return None
        # In a repository called x-operator, "the X controller" is the repository.
        if kin is OWN or any(offshoot[1] in own for own in self._own_keys):
            return OWN
        return Component(f"{kin.name.lower()}-{offshoot[2]}", (key,), kin.nature, kin.keys[0])

    def _is_meant(self, words: Sequence[Word], start: int, end: int) -> bool:
        """Whether words that spell a name are more than ordinary words, or a field's name."""
        word = words[start]
        if end - start > 1:
            return self._is_meant_apart(word, words[end - 1])
        if not word.written.isalnum():
            return True
        if word.is_quoted and not any(following.is_quoted for following in words[end : end + 1]):
            return False
        if word.lower in self._certain:
            return word.written not in known.COMMON_NOUNS
        if word.written.islower():
            return start == 0 or words[start - 1].lower not in _DETERMINERS
        return not self._declares(word)

    def _is_meant_apart(self, first: Word, last: Word) -> bool:
        """Whether several words are a name, unlike "the liveness probe" and "external DNS"."""
        if not first.written.islower() or last.key in _OFFSHOOTS:
            return True
        return first.key + last.key in self._certain and first.key not in known.COMMON_NOUNS

    def _declares(self, word: Word) -> bool:
        return any(package.declares(word.written) for package in self._project.api.packages)


def _is_whole(stem: str, part: str) -> bool:
    return part in ("controller", "manager") and len(stem) > 2 and stem not in GENERIC
