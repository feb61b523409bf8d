"""Version numbers, as comments, image tags, Go modules and controller-gen write them."""

import re
from functools import lru_cache

from crddoc.regexes import lazy_regex

Numbers = tuple[int, ...]

# How many numbers of a version count, by the name that the configuration uses.
PRECISIONS = {"major": 1, "minor": 2, "patch": 3}

_VERSION = lazy_regex(
    r"""
    (?:(?:[a-z]++-)++(?=v?[0-9]++\.))?      # a flavour, as in distroless-v1.30.0
    (?P<plain>
        [vV]?(?P<numbers>[0-9]{1,4}(?:\.[0-9]{1,6}){0,3})
        (?:\.[xXyz*]){0,2}                   # 1.19.x
    )
    (?:[-+_].*|(?<=\.[0-9])rc[0-9]+)?       # a flavour, a build or a pre-release
    """,
    re.VERBOSE,
)
_PLAIN_VERSION = lazy_regex(r"v?[0-9]{1,4}\.[0-9]{1,4}\.[0-9]{1,4}")
_PSEUDO_VERSION = lazy_regex(r"[-.][0-9]{14}-[0-9a-f]{12}")


def release_numbers(version: str) -> Numbers:
    """(1, 19) for `v1.19.x`. Nothing for `latest`, a digest or a Go pseudo-version."""
    match = _VERSION.fullmatch(version)
    if not match or _PSEUDO_VERSION.search(version):
        return ()
    return tuple(map(int, match["numbers"].split(".")))[:3]


def without_flavour(version: str) -> str:
    """`18.6` for `18.6-system-trixie`. What is no release stays as it is."""
    match = _VERSION.fullmatch(version)
    return match["plain"] if match and release_numbers(version) else version


@lru_cache(maxsize=256)
def exact_numbers(version: str) -> Numbers:
    """(0, 16, 5) for `v0.16.5`. Nothing unless it is three numbers and no more."""
    return release_numbers(version) if _PLAIN_VERSION.fullmatch(version) else ()


def version_order(version: str) -> tuple[Numbers, bool, list[tuple[bool, int, str]]]:
    """A sort key in the order of semantic versioning: rc.9, rc.10, then the release."""
    release, _, prerelease = version.partition("+")[0].partition("-")
    numbers = tuple(map(int, re.findall(r"[0-9]{1,18}", release)))
    return numbers, not prerelease, [_identifier_order(part) for part in prerelease.split(".")]


def _identifier_order(identifier: str) -> tuple[bool, int, str]:
    """Numbers sort before words, and among themselves by size: a longer one is greater."""
    if identifier.isdecimal():
        return False, len(identifier), identifier
    return True, 0, identifier
