"""The components that a repository's comments may speak of, and where a sentence names one."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import add
from typing import NamedTuple

from crddoc.project import Project
from crddoc.readers.prose import key_of
from crddoc.rules.stamps import known
from crddoc.rules.stamps.english.lexicon import CLASSES
from crddoc.rules.stamps.english.words import Word
from crddoc.rules.stamps.known import GENERIC, OWN, Component, Nature
from crddoc.rules.stamps.pins.charts import ChartPins
from crddoc.rules.stamps.pins.images import ImagePins
from crddoc.rules.stamps.pins.modules import ModulePins

_LONGEST_NAME = 4  # in words
# "X operator" is other software than X, with versions of its own.
_OFFSHOOTS = ("operator", "controller", "exporter", "csi", "cni")
_OFFSHOOT = re.compile(f"(.+?)(?:ingress)?({'|'.join(_OFFSHOOTS)})")
_OPERAND = re.compile(r"(?:cluster-api-provider-(.+)|(.+?)(?:-k8s|-kubernetes)?-operator)")
_DETERMINERS = frozenset(CLASSES["DETERMINER"].split())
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

    @cached_property
    def _well_known(self) -> dict[str, Component]:
        return {key: found for found in known.well_known() for key in found.keys}

    @cached_property
    def _own_keys(self) -> set[str]:
        """What the repository is called, going by its modules."""
        keys = set()
        for home in self._modules.own_homes:
            owner, name = key_of(home.owner), key_of(home.name)
            keys |= {name, owner + name, owner if name in ("api", "apis") else ""}
            # An owner's name may have a suffix that its products' names lack.
            keys.update(key + name for key in self._well_known if owner.startswith(key))
        return keys - GENERIC - {""}

    def _learned(self) -> Iterator[Component]:
        """What the repository operates, requires and deploys."""
        operands = (_OPERAND.fullmatch(home.name) for home in self._modules.own_homes)
        names = [match[1] or match[2] for match in operands if match]
        names += [*self._modules.names, *self._images.names, *self._charts.names]
        for name in sorted(set(names)):
            stem, _, part = name.rpartition("-")
            is_own_part = part in GENERIC and key_of(stem) in self._own_keys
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
        """Every way in which a key starts."""
        keys = (*self._by_key, *map(str.lower, known.KINDS))
        return {key[:end] for key in keys for end in range(1, len(key) + 1)}

    @cached_property
    def _telling(self) -> tuple[set[bytes], set[bytes]]:
        """The keys of the third parties, and the longer of their openings."""
        keys = {key for key, found in self._by_key.items() if found.nature is not Nature.OWN}
        keys |= {*map(str.lower, known.KINDS), *known.UPSTREAM.keys}
        openings = {key[:end] for key in keys for end in range(6, len(key))}
        return set(map(str.encode, keys)), set(map(str.encode, keys | openings))

    def may_be_named_in(self, text: bytes) -> bool:
        """A quick test: whether a word is a third party's name, or two words start one."""
        keys, openings = self._telling
        words = text.translate(_TO_WORDS).split()
        return not (keys.isdisjoint(words) and openings.isdisjoint(map(add, words, words[1:])))

    def names_in(self, words: Sequence[Word]) -> Iterator[NameSpan]:
        """The longest names, from left to right. One may be the repository's own."""
        keys = [_key(word.lower) for word in words]
        end = 0
        for start, key in enumerate(keys):
            may_start = key in self._openings or key.endswith(_OFFSHOOTS)
            if start >= end and may_start and (span := self._at(words, keys, start)):
                end = span.end
                yield span

    def _at(self, words: Sequence[Word], keys: list[str], start: int) -> NameSpan | None:
        for end in range(min(start + _LONGEST_NAME, len(words)), start, -1):
            found = self.named("".join(keys[start:end])) if keys[end - 1] else None
            if found and "" not in keys[start:end] and self._is_meant(words, start, end):
                return NameSpan(start, end, found)
        kind = self._by_key.get(known.KINDS.get(words[start].written, ""))
        if kind and start and not words[start].is_quoted and not self._declares(words[start]):
            return NameSpan(start, start + 1, kind)
        return None

    def named(self, key: str) -> Component | None:
        if key in self._by_key:
            return self._by_key[key]
        offshoot = _OFFSHOOT.fullmatch(key)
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
        if end - start > 1 or not word.written.isalnum():
            return True
        if word.is_quoted and not any(following.is_quoted for following in words[end : end + 1]):
            return False
        if word.lower in self._certain:
            return word.written not in known.COMMON_NOUNS
        if word.written.islower():
            return start == 0 or words[start - 1].lower not in _DETERMINERS
        return not self._declares(word)

    def _declares(self, word: Word) -> bool:
        return any(package.declares(word.written) for package in self._project.api.packages)


def _is_whole(stem: str, part: str) -> bool:
    return part in ("controller", "manager") and len(stem) > 2 and stem not in GENERIC


def _key(word: str) -> str:
    """A word's share of a key. An image's name counts without its registry; a path's does not."""
    if word.count("/") > 1 and "." in word.partition("/")[0] and "://" not in word:
        word = word.rpartition("/")[2]
    return "" if "/" in word or "." in word else key_of(word)
