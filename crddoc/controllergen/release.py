"""Releases of controller-gen, as (minor, patch): every one so far is v0."""

import re

Release = tuple[int, int]

# The first release of each era of comment text.
UNTRIMMED: Release = (0, 0)
SPACE_JOINED: Release = (8, 0)
DOUBLE_BLANKS: Release = (14, 0)
TODOS_DROPPED: Release = (16, 0)
ERAS = (TODOS_DROPPED, DOUBLE_BLANKS, SPACE_JOINED, UNTRIMMED)

# One release for each set of behaviours, newest first.
DISTINCT_RELEASES: tuple[Release, ...] = (
    *((23, 0), (22, 0), (21, 0), (20, 0), (19, 0), (18, 0), (17, 3), (17, 0), (16, 4), (16, 0)),
    *((15, 0), (14, 0)),
    *((13, 0), (11, 0), (10, 0), (9, 0), (8, 0)),
    (7, 0),
)
NEWEST = DISTINCT_RELEASES[0]
# Within an era, aliases and marshalers decide which comment shows, and these are the cases.
TEXT_RELEASES: tuple[Release, ...] = (NEWEST, (17, 0), (16, 5), (16, 0))


def parse_release(text: object) -> Release | None:
    """The release that a version annotation names. `(devel)` and pseudo-versions name none."""
    match = re.fullmatch(r"v?0\.([0-9]{1,4})\.([0-9]{1,4})", str(text))
    return (int(match[1]), int(match[2])) if match else None


def era_of(release: Release) -> Release:
    return next(era for era in ERAS if release >= era)
