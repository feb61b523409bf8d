"""Applies `[[ignore]]` tables and directives, and reports the ones that match nothing."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import product

from crddoc.config import Config, Ignore
from crddoc.engine.directives import NEEDLE, Directive, read_directives
from crddoc.errors import CrddocError, ReadError, did_you_mean
from crddoc.findings import Finding, Place
from crddoc.project import Project
from crddoc.regexes import lazy_regex
from crddoc.rules.registry import RULES, refuse_unknown
from crddoc.rules.rule import Rule

UNUSED_IGNORE = "unused-ignore"

# A baseline may have thousands of tables, so each is filed under the plain parts of its conditions:
# its schema path, its CRD, and one name from its file's path. A part that it lacks is empty.
_Key = tuple[str, str, str]
_LITERAL = lazy_regex(r"\w[\w.-]*")
_STEP = lazy_regex(r"[.\[{]")


def validate_ignores(config: Config) -> None:
    for index, ignore in enumerate(config.settings.ignore):
        where = f"{config.file}:{config.line_of('ignore', index)}"
        if not _conditions(ignore):
            raise CrddocError(f"{where}: an ignore needs a rule, file, crd or path")
        if ignore.rule:
            refuse_unknown(ignore.rule, where)


def has_ignores(project: Project) -> bool:
    return bool(project.config.settings.ignore or project.go_files_containing(NEEDLE))


class Ignores:
    """All the ignores of a project. It remembers which of them have silenced something."""

    def __init__(self, project: Project) -> None:
        self._directives = _Directives(project)
        self._tables = _Tables(project)

    def apply(self, finding: Finding) -> Finding | None:
        """The finding without its ignored places, or None if nothing is left of it."""
        return None if self._directives.silence(finding) else self._tables.apply(finding)

    def unused(self, ran: Sequence[Rule], is_narrowed: bool) -> Iterator[Finding]:
        """Ignores that silenced nothing, although all that they could apply to was checked."""
        judged = {rule.id for rule in ran if not rule.follows_changes}
        others = (rule for rule in RULES.values() if rule.id not in judged)
        ran_all = is_narrowed or all(rule.follows_changes for rule in others)
        yield from self._tables.unused(judged, ran_all)
        yield from self._directives.unused(judged)


class _Directives:
    """The `//crddoc:ignore` comments of a project."""

    def __init__(self, project: Project) -> None:
        self._by_file: dict[str, list[Directive]] = {}
        self._covering: dict[tuple[str, int, str], Directive] = {}  # by file, line and rule
        self._used: set[tuple[str, int, str]] = set()
        for path in project.go_files_containing(NEEDLE):
            try:
                self._by_file[path] = project.tree.memo(read_directives, path)
            except ReadError:
                continue  # whichever rule needs the file reports it
            for directive in self._by_file[path]:
                for line, rule in product(directive.covers, directive.rules):
                    self._covering.setdefault((path, line, rule), directive)

    def silence(self, finding: Finding) -> bool:
        if directive := self._covering.get((finding.file, finding.line, finding.rule)):
            self._used.add((finding.file, directive.line, finding.rule))
        return directive is not None

    def unused(self, judged: Collection[str]) -> Iterator[Finding]:
        named = (
            (path, directive.line, rule)
            for path, directives in self._by_file.items()
            for directive in directives
            for rule in directive.rules
        )
        for path, line, rule in named:
            if rule not in RULES:
                message = f"//crddoc:ignore names no rule: {rule!r}{did_you_mean(rule, RULES)}"
                yield _unused(path, line, message)
            elif rule in judged and (path, line, rule) not in self._used:
                yield _unused(path, line, f"//crddoc:ignore {rule} matches nothing")


class _Tables:
    """The `[[ignore]]` tables of a project's configuration."""

    def __init__(self, project: Project) -> None:
        self._config = project.config
        self._scope = project.scope
        self._used: set[Ignore] = set()
        self._index: dict[_Key, list[Ignore]] = defaultdict(list)
        for ignore in self._config.settings.ignore:
            self._index[_key_of(ignore)].append(ignore)

    def apply(self, finding: Finding) -> Finding | None:
        if not self._config.settings.ignore:
            return finding
        if finding.faults:
            return self._without_ignored_faults(finding)
        places = (Place(finding.file, finding.line), *finding.related)
        return None if any(self._silence(finding, place) for place in places) else finding

    def _without_ignored_faults(self, finding: Finding) -> Finding | None:
        ignored = {place for place in finding.faults if self._silence(finding, place)}
        if ignored.issuperset(finding.faults):
            return None
        return finding._replace(
            related=tuple(place for place in finding.related if place not in ignored),
            edits=tuple(edit for edit in finding.edits if edit.place not in ignored),
        )

    def _silence(self, finding: Finding, place: Place) -> bool:
        tables = (one for key in _keys_for(finding, place) for one in self._index.get(key, ()))
        matching = [ignore for ignore in tables if self._matches(ignore, finding, place)]
        self._used.update(matching)
        return bool(matching)

    def _matches(self, ignore: Ignore, finding: Finding, place: Place) -> bool:
        if ignore.rule not in ("", finding.rule):
            return False
        if ignore.crd and not fnmatchcase(place.subject, ignore.crd):
            return False
        files = (finding.file, place.file)
        return not ignore.file or any(self._config.matches([ignore.file], file) for file in files)

    def unused(self, judged: Collection[str], ran_all: bool) -> Iterator[Finding]:
        config = self._config
        if config.directory != self._scope:
            return  # they may be meant for the rest of the repository
        for index, ignore in enumerate(config.settings.ignore):
            is_judged = ignore.rule in judged if ignore.rule else ran_all
            if is_judged and ignore not in self._used:
                message = f"the ignore with {', '.join(_conditions(ignore))} matches nothing"
                yield _unused(config.file, config.line_of("ignore", index), message)


def _conditions(ignore: Ignore) -> list[str]:
    keys = ignore._replace(reason="")._asdict()
    return [f"{key} = {value!r}" for key, value in keys.items() if value]


def _key_of(ignore: Ignore) -> _Key:
    path = ignore.path and "." + ignore.path.removeprefix(".")
    names = filter(_is_literal, reversed(ignore.file.split("/")))
    return path, ignore.crd if _is_literal(ignore.crd) else "", next(names, "")


def _is_literal(pattern: str) -> bool:
    return bool(_LITERAL.fullmatch(pattern))


def _keys_for(finding: Finding, place: Place) -> Iterator[_Key]:
    """The keys of the tables that may match. One with a `path` also covers what is below it."""
    above = (place.path[: step.start()] for step in _STEP.finditer(place.path))
    names = {*finding.file.split("/"), *place.file.split("/")}
    return product({"", place.path, *above}, {"", place.subject}, {"", *names})


def _unused(file: str, line: int, message: str) -> Finding:
    advice = "Delete it, or correct what it names."
    return Finding(
        file, line, message, (message,), advice=advice, rule=UNUSED_IGNORE, level="warning"
    )
