"""What a component's pins say of a stamp."""

from typing import Literal, NamedTuple

from crddoc.readers.versions import Numbers, release_numbers
from crddoc.rules.stamps.english.stamp_patterns import Sense
from crddoc.rules.stamps.pins.pin import Pin
from crddoc.rules.stamps.pins.resolve import Pinned, Pins
from crddoc.rules.stamps.stamps import Stamp

State = Literal["fresh", "stale", "lasting", "unpinned", "unverifiable"]

_PINS_NAMED = 6
# Nobody who writes "X 9.4 ignores it" beside a pin of 17 takes 9.4 for the release in use.
_MAJORS_TO_BE_OLD = 2


class StampVerdict(NamedTuple):
    state: State
    reason: str = ""  # why it is unpinned or unverifiable


def verdict_on(stamp: Stamp, pins: Pins, scope: str) -> StampVerdict:
    """Raises ReadError if the configuration names a pin that is not there."""
    if not stamp.can_go_stale:
        return StampVerdict("lasting")
    pinned = pins.of(stamp.component)
    if not pinned.pins:
        return StampVerdict("unpinned", "the repository pins no version of it")
    if doubt := _doubt(stamp, pinned):
        return StampVerdict("unverifiable", f"{doubt} ({_places(pinned.pins, scope)})")
    stamped, release = release_numbers(stamp.version)[: pinned.depth], _held_to(stamp, pinned)
    if stamp.sense is Sense.IMPLIED and release[0] - stamped[0] >= _MAJORS_TO_BE_OLD:
        return StampVerdict("lasting")
    return StampVerdict("stale" if release[: len(stamped)] > stamped else "fresh")


def _held_to(stamp: Stamp, pinned: Pinned) -> Numbers:
    """The pinned release. Pins that conflict still settle it if even the oldest has moved on."""
    stamped, oldest = release_numbers(stamp.version)[: pinned.depth], min(pinned.releases)
    return pinned.release or (oldest if oldest[: len(stamped)] > stamped else ())


def _doubt(stamp: Stamp, pinned: Pinned) -> str:
    stamped, release = release_numbers(stamp.version)[: pinned.depth], _held_to(stamp, pinned)
    if len(pinned.releases - {()}) > 1 and not release:
        return "its pins conflict"
    if len(release) < len(stamped) and release == stamped[: len(release)]:
        return "its pin floats"
    may_be_another_series = any(pin.is_indirect for pin in pinned.pins) or not stamp.is_named
    if may_be_another_series and release[0] != stamped[0]:
        return "the stamp and the pin may number different things"
    return ""


def _places(pins: list[Pin], scope: str) -> str:
    # One place for each version first, so that a long list still shows the disagreement.
    firsts = {pin.version: pin for pin in reversed(pins)}
    pins = list(dict.fromkeys([*reversed(firsts.values()), *pins]))
    places = [f"{pin.version} at {place_in(scope, pin.file, pin.line)}" for pin in pins]
    more = f" and {len(pins) - _PINS_NAMED} more" if len(pins) > _PINS_NAMED else ""
    return ", ".join(places[:_PINS_NAMED]) + more


def place_in(scope: str, file: str, line: int) -> str:
    return f"{file.removeprefix(scope + '/')}:{line}"
