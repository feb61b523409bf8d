"""Markers that are one slip away from a real one, which the generator ignores in silence."""

import re
from functools import lru_cache

from crddoc.controllergen.markers import ITEMS, MARKERS, parse_marker

_PREFIX = "kubebuilder"
_OTHER_GENERATORS = (
    "object",
    "rbac",
    "webhook",
    "webhookconfiguration",
    "scaffold",
    "docs-gen",
    "ac",
)
_NAME = re.compile(r"\s*([A-Za-z][\w:]{3,80})")


@lru_cache(maxsize=4096)
def intended_marker(text: str) -> str:
    """The marker that the text after a `+` was meant to be, or nothing."""
    if parse_marker(text) or not (match := _NAME.match(text)):
        return ""
    name, rest = match[1].rstrip(":"), text[match.end() :]
    first, *segments = filter(None, name.lower().split(":"))
    if not segments:
        # A bullet or a sentence may also start with `+`, and other tools have bare markers too.
        is_marker_like = not rest.strip(" .") or rest.startswith("=")
        bare = (known for known in MARKERS if ":" not in known and is_marker_like)
        return next((known for known in bare if _is_near(first, known.lower())), "")
    if not _is_near(first, _PREFIX) or (first == _PREFIX and segments[0] in _OTHER_GENERATORS):
        return ""
    # The name may run on into an argument's name or value, or be cut short by an early `=`.
    lengths = range(len(segments), 0, -1)
    written = [":".join([_PREFIX, *segments[:length]]) for length in lengths]
    written.append(f"{written[0]}:{rest[1:].partition('=')[0].lower()}")
    for is_match in (str.__eq__, _is_near):
        for attempt in written:
            if found := [known for known in MARKERS if is_match(attempt, known.lower())]:
                return found[0]
    # The right last word, under the wrong prefix.
    by_last_word = (
        known
        for known in MARKERS
        if known.lower().rpartition(":")[2] == segments[-1]
        and known.startswith(ITEMS) == ("items" in segments)
        and not known.startswith("k8s:")
    )
    return min(by_last_word, key=lambda known: _PREFIX not in known, default="")


def _is_near(first: str, second: str) -> bool:
    """Whether two words are equal but for one letter added, dropped, changed or swapped."""
    if abs(len(first) - len(second)) > 1:
        return False
    pairs = enumerate(zip(first, second, strict=False))
    at = next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))
    a, b = first[at:], second[at:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
