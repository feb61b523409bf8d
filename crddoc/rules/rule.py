"""What is known of a rule before its code is imported."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import NamedTuple, Protocol, cast

from crddoc.findings import Level, Outcome
from crddoc.reach import ANY_INPUT, Input, Reach


class RuleCode(Protocol):
    """What a rule's file defines."""

    SUMMARY: str
    WHY: str  # a short paragraph for `crddoc rules ID` and SARIF
    # Its annotated parameters say what it needs: see `crddoc.analyses`.
    check: Callable[..., Iterable[Outcome]]


class Rule(NamedTuple):
    id: str
    family: str
    level: Level
    # With --since it runs if the change touches one of these, or a Go file with one of its needles.
    reads: Input = ANY_INPUT
    # Byte strings to look for in every Go file, in the one search that all rules share.
    needles: tuple[bytes, ...] = ()
    only_with: str = ""  # a file without which a project has no work for it
    # Runs only with --since, or when selected or given a level. With --since it must keep to
    # the lines that the change touched, for nothing is subtracted from what it finds.
    follows_changes: bool = False
    # A warning is an error when --since shows that the change caused it. A level in the
    # configuration switches this off.
    new_is_error: bool = False
    repairs: bool = False  # `crddoc fix` applies its edits although it only warns
    runs_first: bool = False  # it adds to work that other rules share, before that is done

    @property
    def code(self) -> RuleCode:
        """Imported on first use, so that a process pays only for the rules that it runs."""
        name = f"crddoc.rules.{self.family}.{self.id.replace('-', '_')}"
        return cast(RuleCode, import_module(name))

    def is_in(self, reach: Reach) -> bool:
        return reach.has_input(self.reads) or not reach.needles.isdisjoint(self.needles)
