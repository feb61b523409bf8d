"""What a rule declares about itself."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from crddoc.findings import Level, Outcome


class Rule(NamedTuple):
    id: str
    level: Level
    summary: str
    why: str  # a short paragraph for `crddoc rules ID` and SARIF
    # Its annotated parameters say what it needs: see `crddoc.analyses`.
    check: Callable[..., Iterable[Outcome]]
    # Runs only with --since, or when selected or given a level. With --since it must keep to
    # the lines that the change touched, for nothing is subtracted from what it finds.
    follows_changes: bool = False
    # A warning is an error when --since shows that the change caused it. A level in the
    # configuration switches this off.
    new_is_error: bool = False
    repairs: bool = False  # `crddoc fix` applies its edits although it only warns
    runs_first: bool = False  # it adds to work that other rules share, before that is done
