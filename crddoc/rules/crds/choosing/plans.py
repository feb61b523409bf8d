"""Chooses how a copy is made, from the configuration, the build and the copy, in that order."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from crddoc.config import CrdSetting
from crddoc.controllergen.channels import channel_of
from crddoc.controllergen.gates import enabled_gates
from crddoc.controllergen.options import Options, with_crd_arguments
from crddoc.controllergen.release import NEWEST, Release, parse_release
from crddoc.errors import CrddocError
from crddoc.readers.crd.model import Crd
from crddoc.readers.go.packages import Declared
from crddoc.rules.crds.choosing.binding import Binder, Binding, served_versions
from crddoc.rules.crds.inventory import Inventory
from crddoc.rules.crds.locations import generator_of, is_in_bases, stated_release, writes
from crddoc.rules.crds.recipes.model import GeneratorRun, Recipe
from crddoc.rules.crds.recipes.recipes import Recipes


class Plan(NamedTuple):
    """One way in which a copy may be made."""

    kinds: Binding
    options: Options
    configured: frozenset[str]  # the options that the configuration states
    recipe: Recipe  # the copy's own, or that of another copy from which it may have been taken
    run: GeneratorRun | None = None  # the command whose output is known to reach the copy
    knows_release: bool = False  # a pin or an annotation names it
    has_twin: bool = False  # another package could be the source just as well
    follows_build: bool = True  # the run's pin and options hold, whatever the copy looks like
    is_seen_to_arrive: bool = True  # the build itself takes the run's output to the copy


class _Route(NamedTuple):
    """A run of the generator, and the steps from its output to a copy."""

    run: GeneratorRun | None
    recipe: Recipe
    is_known: bool = False  # the build says that it leads to this copy


class Planner:
    def __init__(self, inventory: Inventory, recipes: Recipes, binder: Binder) -> None:
        self._inventory = inventory
        self._recipes = recipes
        self._binder = binder

    def plans(
        self, crd: Crd, listed: Sequence[str], kinds: list[Declared], siblings: Sequence[Crd]
    ) -> list[Plan]:
        """The likeliest first. `siblings` are the other live copies, the generator's own first."""
        plans = []
        for route in self._routes(crd, listed, kinds, siblings):
            bindings = self._binder.bindings(crd, listed, kinds, route.run)
            plan = self._plan(crd, route, siblings)
            plans += [plan._replace(kinds=one, has_twin=len(bindings) > 1) for one in bindings]
        return sorted(plans, key=lambda plan: served_versions(plan.kinds) != set(listed))

    def _routes(
        self, crd: Crd, listed: Sequence[str], kinds: list[Declared], siblings: Sequence[Crd]
    ) -> list[_Route]:
        own = self._recipes.of(crd)
        if runs := _covering(own.runs, kinds):
            distinct = dict.fromkeys(self._first_alike(run, runs) for run in runs)
            return [_Route(run, own, is_known=True) for run in distinct]
        # A run that reads none of the copy's versions has not made it, if other Go has them.
        present = [kind for kind in kinds if kind.package.version in listed]
        return self._likely_routes(crd, own, present or kinds, siblings)

    def _likely_routes(
        self, crd: Crd, own: Recipe, kinds: list[Declared], siblings: Sequence[Crd]
    ) -> list[_Route]:
        """For a copy that the build is not seen to make."""
        covering = _covering(self._recipes.runs, kinds)
        borrowed = list(self._borrowed_routes(own, kinds, siblings))
        if is_in_bases(crd) and len(covering) == 1 and not borrowed:
            return [_Route(covering[0], own, is_known=True)]
        routes = borrowed or [_Route(run, own) for run in covering]
        directories = [kind.package.directory for kind in kinds]
        is_surely_read = any(run.covers(one) for run in covering for one in directories)
        return routes if is_surely_read else [*routes, _Route(None, own)]

    def _first_alike(self, run: GeneratorRun, runs: Sequence[GeneratorRun]) -> GeneratorRun:
        """Several targets may have the same command. The build's first is the one to advise."""
        alike = [other for other in runs if other._replace(origin=run.origin) == run]
        return min(alike, key=self._recipes.runs.index)

    def _borrowed_routes(
        self, own: Recipe, kinds: list[Declared], siblings: Sequence[Crd]
    ) -> Iterator[_Route]:
        """A copy that the build is not seen to make was taken from one that it does make."""
        seen = set()
        for theirs in map(self._recipes.of, siblings):
            edits = dict.fromkeys([*theirs.edits, *own.edits])  # both may have a stated one
            recipe = own._replace(edits=tuple(edits), doubts=(*own.doubts, *theirs.doubts))
            for run in _covering(theirs.runs, kinds):
                route = (run, *(edit.origin for edit in recipe.edits))
                if route not in seen:
                    seen.add(route)
                    yield _Route(run, recipe)

    def _plan(self, crd: Crd, route: _Route, siblings: Sequence[Crd]) -> Plan:
        run, recipe, is_known = route
        writer = run if is_known or self._awaits_new_pin(crd, run, siblings) else None
        releases = (
            writer.release if writer else None,
            stated_release(crd),
            *map(stated_release, siblings),
            run.release if run else None,
        )
        release = next(filter(None, releases), None)
        options = self.options_of(run, release or NEWEST)
        if writer is None or writer.has_unknown_options:
            options = options._replace(allow_dangerous_types=True)
        options = _with_annotations(options, crd)
        configured = self._configured(self._inventory.setting_for(crd))
        knows_release = bool(release) or "release" in configured
        options = options._replace(**configured)
        stated = frozenset(configured)
        return Plan({}, options, stated, recipe, writer, knows_release, is_seen_to_arrive=is_known)

    def _awaits_new_pin(self, crd: Crd, run: GeneratorRun | None, siblings: Sequence[Crd]) -> bool:
        """Whether the pin has left the generator's file behind, and with it a copy as recent."""
        if not (run and run.release and siblings and run in self._recipes.of(siblings[0]).runs):
            return False
        return stated_release(crd) == stated_release(siblings[0]) != run.release

    def options_of(self, run: GeneratorRun | None, release: Release) -> Options:
        """The options that a run gives. Those that cannot be read are left to be inferred."""
        options = Options(release)
        if run is None:
            return options
        options = options._replace(imported_in=run.imported_in)
        if run.build_tags is not None:
            options = options._replace(build_tags=frozenset(run.build_tags))
        arguments = ",".join(f"{name}={_quoted(value)}" for name, value in run.options)
        try:
            return with_crd_arguments(options, arguments, self._header_text)
        except ValueError:
            return options._replace(allow_dangerous_types=True)

    def _header_text(self, path: str) -> str:
        tree = self._inventory.project.tree
        return tree.text(path) if tree.is_file(path) else ""

    def _configured(self, setting: CrdSetting) -> dict[str, Any]:
        """The options that the configuration states for a copy."""
        release = parse_release(setting.controller_gen)
        if setting.controller_gen and not release:
            file = self._inventory.project.config.file
            raise CrddocError(f"{file}: controller-gen must read like v0.16.4")
        values = {
            "release": release,
            "max_desc_len": setting.max_desc_len,
            "embedded_object_meta": setting.embedded_object_meta,
        }
        return {option: value for option, value in values.items() if value is not None}


def _covering(runs: Sequence[GeneratorRun], kinds: Sequence[Declared]) -> list[GeneratorRun]:
    """The runs that read the kind's Go, or may."""
    directories = [kind.package.directory for kind in kinds]
    return [run for run in runs if any(run.covers(one) is not False for one in directories)]


def _quoted(value: str) -> str:
    return f"`{value}`" if "/" in value else value


def _with_annotations(options: Options, crd: Crd) -> Options:
    """Two forks of the generator say in annotations what they were asked for."""
    is_stock = stated_release(crd) is not None
    return options._replace(
        tool_version="" if is_stock else generator_of(crd),
        channel=channel_of(crd.annotations),
        reads_gates=not is_stock,
        gates=enabled_gates(crd.annotations),
    )


def as_the_copy_looks(plan: Plan, crd: Crd) -> Plan:
    """The plan without what the build says of the release and the options."""
    release = stated_release(crd) or plan.options.release
    defaults: dict[str, Any] = {
        "release": release,
        "max_desc_len": -1,
        "embedded_object_meta": False,
    }
    unstated = {name: value for name, value in defaults.items() if name not in plan.configured}
    return plan._replace(options=plan.options._replace(**unstated), follows_build=False)


def is_source(plan: Plan, crd: Crd) -> bool:
    """Whether the generator writes this very file."""
    return is_in_bases(crd) or (plan.run is not None and writes(plan.run, crd.file))
