"""Image references, whichever kind of file they stand in."""

import re
from collections.abc import Iterator
from typing import NamedTuple

REFERENCE = re.compile(
    r"(?:oci://|docker://)?((?:[\w.-]++:[0-9]++/)?[A-Za-z0-9][\w./-]*+)"
    r"(?::(\w[\w.+-]*+))?(@sha256:\w++)?"
)
DIGEST = "a digest"


class Image(NamedTuple):
    name: str  # with its registry, if that is written; "" for a tag that only overrides another
    tag: str  # "" where a chart leaves it to `appVersion`
    line: int
    replaces: str = ""  # the image that a kustomization swaps for this one
    keys: tuple[str, ...] = ()  # where it stands in a chart's values


class Setting(NamedTuple):
    """A constant or build argument such as `DefaultVaultVersion` or `VAULT_VERSION`."""

    name: str
    version: str
    line: int


class Found(NamedTuple):
    images: list[Image]
    settings: list[Setting]
    kinds: list[tuple[str, str]]  # the group and kind of each CRD that stands beside the images


def tagged(text: str, line: int, needs_registry: bool = False) -> Iterator[Image]:
    """The image that a text is, if it has a tag or a digest."""
    if (match := REFERENCE.fullmatch(text)) and (match[2] or match[3]):
        host, slash, _ = match[1].partition("/")
        if not needs_registry or (slash and "." in host):
            yield Image(match[1], match[2] or DIGEST, line)
