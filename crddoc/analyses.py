"""Gives a rule what its signature asks for, and builds each such thing once.

An analysis is a class that holds work which several rules need. It asks for other analyses in the
same way, by the annotations of its `__init__`, and keeps its costly parts in cached properties:

    class Charts:
        def __init__(self, project: Project) -> None: ...

    def check(project: Project, charts: Charts) -> Iterator[Outcome]: ...
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cache, cached_property
from typing import Any, Generic, TypeVar, get_args, get_origin, get_type_hints

from crddoc.findings import Finding
from crddoc.project import Project
from crddoc.reach import EVERYTHING, Reach

T = TypeVar("T")


class Focus:
    """The findings that a run is looking for. Work that cannot lead to one may be left out.

    `--since` checks the base only to learn which of the head's findings it already had.
    """

    def __init__(self, findings: Sequence[Finding] | None) -> None:
        self.findings = findings  # None where every finding is wanted

    def concerns(self, subjects: Iterable[str]) -> bool:
        """Whether a wanted finding may have a fault in one of these, such as the name of a CRD."""
        return self.findings is None or not self._subjects.isdisjoint(subjects)

    @cached_property
    def _subjects(self) -> set[str]:
        return {place.subject for finding in self.findings or () for place in finding.faults}


EVERY_FINDING = Focus(None)


class Selection:
    """The rules that this run reports: `rule_id in selection`."""

    def __init__(self, ids: Collection[str] | None = None, folded: Collection[str] = ()) -> None:
        self._ids = ids  # None for all
        self.folded = folded  # those of whose findings only the `foremost` will be shown

    def __contains__(self, rule_id: str) -> bool:
        return self._ids is None or rule_id in self._ids


class Before(Generic[T]):
    """`Before[X]` asks for the X of the project before the change."""

    def __init__(self, analyses: "Analyses", wanted: type[T]) -> None:
        self._analyses = analyses
        self._wanted = wanted

    def get(self) -> T | None:
        """None without `--since`, and while the base itself is being checked."""
        base = self._analyses.base
        return base.get(self._wanted) if base else None


class After(Generic[T]):
    """`After[X]` asks for the X of the project after the change, even from the base."""

    def __init__(self, analyses: "Analyses", wanted: type[T]) -> None:
        self._analyses = analyses
        self._wanted = wanted

    def get(self) -> T:
        return self._analyses.head.get(self._wanted)


class Analyses:
    """The analyses of one project."""

    def __init__(
        self,
        project: Project,
        selection: Selection | None = None,
        reach: Reach = EVERYTHING,
        head: "Analyses | None" = None,
    ) -> None:
        self.reach = reach
        self.selection = selection or Selection()
        self.project = project
        self.head = head or self
        self._built: dict[Hashable, Any] = {}

    @cached_property
    def base(self) -> "Analyses | None":
        base = self.project.base
        return Analyses(base, self.selection, self.reach, head=self) if base else None

    def within(self, reach: Reach) -> "Analyses":
        """The same project under another reach. What does not depend on the reach is shared."""
        other = Analyses(self.project, self.selection, reach)
        other._built = self._built
        return other

    def get(self, wanted: type[T]) -> T:
        found: T = self._provide(wanted, EVERY_FINDING)
        return found

    def call(self, function: Callable[..., T], focus: Focus = EVERY_FINDING) -> T:
        return function(**self._arguments(function, focus))

    def _arguments(self, function: Callable[..., Any], focus: Focus) -> dict[str, Any]:
        return {name: self._provide(wanted, focus) for name, wanted in _needs(function).items()}

    def _provide(self, wanted: Any, focus: Focus) -> Any:
        given = {Project: self.project, Selection: self.selection, Reach: self.reach, Focus: focus}
        given[Analyses] = self  # for a rule that imports an analysis only once it needs it
        if wanted in given:
            return given[wanted]
        if other_side := get_origin(wanted):  # Before or After
            return self._built.setdefault((wanted, self), other_side(self, *get_args(wanted)))
        arguments = self._arguments(wanted.__init__, focus)
        # The arguments are part of the key, so only what depends on the focus is built for each.
        key = (wanted, *arguments.values())
        if key not in self._built:
            self._built[key] = wanted(**arguments)
        return self._built[key]


@cache
def _needs(function: Callable[..., Any]) -> dict[str, Any]:
    """The type of each parameter."""
    return {name: hint for name, hint in get_type_hints(function).items() if name != "return"}
