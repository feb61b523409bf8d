"""The listing of `crddoc stamps`, for people and for programs. docs/stamps.md describes both."""

import json
import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import Any

from crddoc.render.style import Colour, Style, plural, relative
from crddoc.rules.stamps.listing import ListedComponent, ListedSentence, StampListing

_COLOURS: dict[str, Colour | None] = {
    "stale": "red",
    "unstamped": "yellow",
    "unverifiable": "yellow",
    "unpinned": "yellow",
    "fresh": "green",
    "lasting": None,
}
_STATE_WIDTH = max(map(len, _COLOURS))
_LONGEST_QUOTE = 100
_PINS_SHOWN = 3


def render_stamps_text(listing: StampListing, style: Style) -> str:
    lines = []
    for component in listing.components:
        lines.append(
            f"{style(component.name, bold=True)}  {style(_pins(component, listing.scope))}"
        )
        lines += _sentences(component, listing.scope, style)
        lines.append("")
    summary = _summary(listing)
    states = ", ".join(f"{summary[state]} {state}" for state in _COLOURS if summary[state])
    totals = f"{plural(summary['claims'], 'claim')} and {plural(summary['stamps'], 'stamp')}"
    return "\n".join([*lines, f"{totals}: {states}" if states else totals, ""])


def _pins(component: ListedComponent, scope: str) -> str:
    places = [f"{pin.version} at {relative(pin.file, scope)}:{pin.line}" for pin in component.pins]
    more = f" and {len(places) - _PINS_SHOWN} more" if len(places) > _PINS_SHOWN else ""
    return f"pinned: {', '.join(places[:_PINS_SHOWN])}{more}" if places else "not pinned"


def _sentences(component: ListedComponent, scope: str, style: Style) -> Iterator[str]:
    claims = [(sentence, "claim") for sentence in component.claims]
    stamps = [(sentence, f"stamp {sentence.version}") for sentence in component.stamps]
    for sentence, kind in sorted([*claims, *stamps], key=lambda pair: pair[0][:2]):
        state = style(sentence.state.ljust(_STATE_WIDTH), _COLOURS[sentence.state])
        place = f"{relative(sentence.file, scope)}:{sentence.line}"
        quote = textwrap.shorten(sentence.text, _LONGEST_QUOTE, placeholder=" …")
        yield f"  {state}  " + style(f'{place}  {sentence.label}  {kind}  "{quote}"')


def render_stamps_json(listing: StampListing) -> str:
    def entry(sentence: ListedSentence) -> dict[str, Any]:
        return sentence._asdict() | {"file": relative(sentence.file, listing.scope)}

    components = [
        {
            "name": component.name,
            "pins": [
                {
                    "version": pin.version,
                    "file": relative(pin.file, listing.scope),
                    "line": pin.line,
                }
                for pin in component.pins
            ],
            "claims": list(map(entry, component.claims)),
            "stamps": list(map(entry, component.stamps)),
        }
        for component in listing.components
    ]
    return json.dumps({"components": components, "summary": _summary(listing)}, indent=2) + "\n"


def _summary(listing: StampListing) -> dict[str, int]:
    """Each stamp counts under its state, and each claim that has none as unstamped."""
    claims = [claim for component in listing.components for claim in component.claims]
    stamps = [stamp for component in listing.components for stamp in component.stamps]
    states = Counter(stamp.state for stamp in stamps)
    states["unstamped"] = sum(claim.state == "unstamped" for claim in claims)
    return {"claims": len(claims), "stamps": len(stamps)} | {key: states[key] for key in _COLOURS}
