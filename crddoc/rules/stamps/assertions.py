"""What one comment asserts of third parties: its claims, and the stamps that date them."""

from functools import cache
from typing import NamedTuple

from crddoc.readers.prose import ProseComment
from crddoc.rules.stamps.claims import Claim, claims_in
from crddoc.rules.stamps.known import UPSTREAM, Component
from crddoc.rules.stamps.names import Names
from crddoc.rules.stamps.stamps import Stamp, stamps_in
from crddoc.rules.stamps.tagging import Passage


class Assertions(NamedTuple):
    comment: ProseComment
    claims: list[Claim]  # the one most worth checking comes first
    stamps: list[Stamp]

    def stamp_for(self, component: Component) -> Stamp | None:
        """A stamp covers its component and that component's parts, and any covers "upstream"."""
        for stamp in sorted(self.stamps, key=lambda stamp: not stamp.can_go_stale):
            if component == UPSTREAM or component.is_or_is_part_of(stamp.component):
                return stamp
        return None

    @property
    def unstamped(self) -> list[Claim]:
        stamped = set(filter(self.stamp_for, {claim.component for claim in self.claims}))
        return [claim for claim in self.claims if claim.component not in stamped]


def assertions_of(comment: ProseComment, names: Names) -> Assertions:
    is_go = comment.file.endswith(".go")
    return Assertions(comment, *_asserted_by(comment.text, comment.label, is_go, names))


@cache  # the versions of an API repeat one another's comments
def _asserted_by(
    text: str, label: str, is_go: bool, names: Names
) -> tuple[list[Claim], list[Stamp]]:
    passage = Passage(text, names)
    claims = claims_in(passage, label, is_go)
    return claims, stamps_in(passage, claims)


def stamps_of(comment: ProseComment, names: Names) -> Assertions:
    """For a comment that may be stamped, although nothing asks it to be."""
    return assertions_of(comment, names)._replace(claims=[])
