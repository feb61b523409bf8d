"""Releases of controller-gen, and the one table of how they differ."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from crddoc.readers.versions import exact_numbers


class _Numbers(NamedTuple):
    minor: int
    patch: int = 0


class Since(cached_property[bool]):
    """A behaviour that began with some release: `release.name`, or in a table `Release.name`."""

    def __init__(self, minor: int, patch: int = 0) -> None:
        super().__init__(self.__call__)
        self.turning_points = [(minor, patch)]

    def __call__(self, release: _Numbers) -> bool:
        return release >= self.turning_points[0]


class Until(Since):
    """A behaviour that ended with some release."""

    def __call__(self, release: _Numbers) -> bool:
        return release < self.turning_points[0]


class Only(Since):
    """A behaviour that the next patch release took back."""

    def __init__(self, minor: int, patch: int = 0) -> None:
        super().__init__(minor, patch)
        self.turning_points.append((minor, patch + 1))

    def __call__(self, release: _Numbers) -> bool:
        return release == self.turning_points[0]


class Release(_Numbers):
    """A release's minor and patch number, for every one so far is v0, and what it does."""

    # From a comment to a description.
    trims_comment_lines = Since(8)
    keeps_line_breaks = Since(14)
    drops_todo_lines = Since(16)
    marks_cut_descriptions = Since(17)

    # The markers that it knows.
    knows_cel_rules = Since(9)
    knows_topology_on_types = Since(9, 1)
    knows_crd_metadata = Since(11)
    knows_examples = Since(11, 3)
    knows_items_markers = Since(15)
    knows_message_expressions = Since(15)
    knows_rule_reasons = Since(16)
    knows_kubernetes_markers = Since(16)  # `+required` and `+default`
    knows_selectable_fields = Since(16, 4)
    knows_optional_old_self = Since(17, 3)
    knows_titles = Since(18)
    knows_one_of = Since(19)
    knows_at_least_one_of = Since(20)
    knows_titles_on_types = Since(20)
    knows_k8s_presence = Since(20)
    knows_external_docs = Since(21)
    knows_k8s_enum = Since(21)
    knows_k8s_immutable = Since(21)
    knows_k8s_list_markers = Since(22)
    knows_k8s_bounds = Since(23)

    # The values of markers.
    reads_fractions = Since(9)
    reads_colons_without_quotes = Since(22)
    reads_almost_numbers_as_text = Since(22)  # `5m`, `1.2.3`

    # What markers do.
    makes_items_of_sets_atomic = Only(11)
    writes_empty_defaults = Since(14)
    sorts_markers_stably = Since(20)
    required_marker_always_counts = Since(16)
    limits_length_of_int_or_string = Since(17, 2)
    applies_pointer_markers_twice = Until(20)
    fits_markers_to_named_scalars = Since(20)
    orders_one_of_rules = Since(20)
    counts_one_of_by_sum = Since(22)
    drops_repeated_list_keys = Since(22)
    fits_markers_to_named_collections = Since(23)
    k8s_required_forbids_empty = Since(23)

    # Merging a field's markers with those of its type.
    field_map_type_wins = Since(9, 2)
    field_pruning_wins = Since(10)
    joins_cel_rules = Since(16)
    type_enum_wins = Since(21)
    merges_equal_property_counts = Since(22)
    field_list_type_wins = Since(23)

    # Go types.
    raw_extension_keeps_unknown_fields = Since(10)
    protocol_defaults_to_tcp = Until(16, 1)
    may_be_built_to_see_aliases = Since(16)
    documents_aliases_of_builtins = Since(16, 5)
    sees_aliases = Since(17)
    text_marshalers_are_strings = Since(17)
    skips_local_aliases = Since(17, 1)
    omitzero_makes_optional = Since(22)
    takes_text_marshalers_as_keys = Since(22)

    # The file.
    starts_with_blank_line = Until(8)
    writes_empty_status = Until(9)
    writes_creation_timestamp = Until(11, 4)

    # Plurals, which follow the release of gobuffalo/flect.
    turns_oot_into_eet = Until(9)
    knows_plural_of_medium = Since(11)
    has_latin_plurals = Since(12)

    @property
    def is_newer_than_model(self) -> bool:
        """Such a release is taken to do what the newest one here does."""
        return self.minor > NEWEST.minor

    def __str__(self) -> str:
        return f"v0.{self.minor}.{self.patch}"


Behaviour = Callable[[Release], bool]
ALWAYS, NEVER = Since(0), Until(0)

_OLDEST = Release(7)
_BEHAVIOURS = [row for row in vars(Release).values() if isinstance(row, Since)]
_CHANGES = {Release(*point) for row in _BEHAVIOURS for point in row.turning_points}

# One release for each set of behaviours, newest first.
DISTINCT_RELEASES = tuple(sorted({_OLDEST, *_CHANGES}, reverse=True))
NEWEST = DISTINCT_RELEASES[0]

# The first release that joins the lines of a comment with spaces, and so ships all of them.
SPACE_JOINED = Release(*Release.trims_comment_lines.turning_points[0])


def landmarks_of(releases: list[Release]) -> list[Release]:
    """Of releases in order, a few that between them show each behaviour on and off."""
    passing = [row for row in _BEHAVIOURS if isinstance(row, Only)]
    odd_ones = [release for release in releases if any(row(release) for row in passing)]
    return [releases[0], *odd_ones, releases[-1]]


def parse_release(text: object) -> Release | None:
    """The release that a version annotation names. `(devel)` and pseudo-versions name none."""
    match exact_numbers(str(text)):
        case (0, minor, patch):
            return Release(minor, patch)
    return None
