"""Judges whether the head can still be installed: what the server refuses, and size."""

from collections.abc import Iterator

from crddoc.diff.result import Change
from crddoc.readers.crd.model import Body
from crddoc.schema.server.install import holds_when_rendered, refusals, whereabouts
from crddoc.schema.server.refusal import Refusal
from crddoc.schema.server.size import SizeLimit


def refusal_changes(old: Body | None, new: Body, is_template: bool = False) -> list[Change]:
    """The reasons to refuse the head that did not hold of the base."""
    certain = [one for one in refusals(new, old=old) if holds_when_rendered(one) or not is_template]
    found = _by_place(new, certain)
    known = _by_place(old, refusals(old)) if old and found else {}
    return [change for place, change in found.items() if place not in known]


def _by_place(crd: Body, reasons: list[Refusal]) -> dict[object, Change]:
    found: dict[object, Change] = {}
    for refusal in reasons:
        if not refusal.is_warning:
            version, path, _, rest = whereabouts(crd, refusal.keys)
            message = f"the API server refuses the CRD: {refusal.message}"
            change = Change("crd-invalid", "breaking", message)
            found[version, path, rest] = change._replace(
                version=version, path=path, keys=refusal.keys
            )
    return found


def size_changes(old: int | None, new: int, limits: list[SizeLimit]) -> Iterator[Change]:
    growth = f"the CRD grew from {old:,} to {new:,} bytes" if old else f"the CRD has {new:,} bytes"
    for limit in limits:
        if (old or 0) <= limit.size < new:
            message = f"{growth}, {limit.standing(new)}"
            yield Change("crd-too-large", "review", message, old, new, path="spec", keys=("spec",))
