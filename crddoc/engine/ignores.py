"""Applies `[[ignore]]` tables and directives, and reports the ones that match nothing."""

from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase

from crddoc.config import Config, Ignore
from crddoc.engine.directives import NEEDLE, Directive, read_directives
from crddoc.errors import CrddocError, ReadError, did_you_mean
from crddoc.findings import Finding, Place
from crddoc.project import Project
from crddoc.rules.registry import RULES, rule_named

UNUSED_IGNORE = "unused-ignore"


def validate_ignores(config: Config) -> None:
    for index, ignore in enumerate(config.settings.ignore):
        where = f"{config.file}:{config.line_of('ignore', index)}"
        if not (ignore.rule or ignore.file or ignore.crd or ignore.path):
            raise CrddocError(f"{where}: an ignore needs a rule, file, crd or path")
        if ignore.rule:
            rule_named(ignore.rule, where)


class Ignores:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._config = project.config
        self._used_tables: set[Ignore] = set()
        self._used_directives: set[tuple[str, int, str]] = set()
        self._directives: dict[str, list[Directive]] = {}
        for path in project.go_files_containing(NEEDLE):
            try:
                self._directives[path] = project.tree.memo(read_directives, path)
            except ReadError:
                continue  # whichever rule needs the file reports it

    def apply(self, finding: Finding) -> Finding | None:
        """The finding without its ignored places, or None if nothing is left of it."""
        for directive in self._directives.get(finding.file, ()):
            if finding.line in directive.covers and finding.rule in directive.rules:
                self._used_directives.add((finding.file, directive.line, finding.rule))
                return None
        if not self._config.settings.ignore:
            return finding
        # Each CRD place is a fault of its own; other related places only give context.
        faults = [place for place in finding.related if place.crd]
        if not faults:
            places = (Place(finding.file, finding.line), *finding.related)
            return None if any(self._is_ignored(finding, at) for at in places) else finding
        ignored = {place for place in faults if self._is_ignored(finding, place)}
        if ignored.issuperset(faults):
            return None
        return finding._replace(
            related=tuple(place for place in finding.related if place not in ignored),
            edits=tuple(edit for edit in finding.edits if edit.place not in ignored),
        )

    def _is_ignored(self, finding: Finding, place: Place) -> bool:
        matching = [
            ignore
            for ignore in self._config.settings.ignore
            if ignore.rule in ("", finding.rule)
            and (not ignore.crd or fnmatchcase(place.crd, ignore.crd))
            and (not ignore.path or _is_at_or_below(place.path, ignore.path))
            and (
                not ignore.file
                or any(self._config.matches([ignore.file], at) for at in (finding.file, place.file))
            )
        ]
        self._used_tables.update(matching)
        return bool(matching)

    def unused(self, ran: Collection[str]) -> Iterator[Finding]:
        """Ignores that silenced nothing, although all that they could apply to was checked."""
        judged = {name for name in ran if not RULES[name].follows_changes}
        ran_all = all(rule.id in judged or rule.follows_changes for rule in RULES.values())
        if self._config.directory == self._project.scope:
            for index, ignore in enumerate(self._config.settings.ignore):
                is_judged = ignore.rule in judged if ignore.rule else ran_all
                if is_judged and ignore not in self._used_tables:
                    keys = [
                        f"{k} = {v!r}" for k, v in ignore._asdict().items() if v and k != "reason"
                    ]
                    message = f"the ignore with {', '.join(keys)} matches nothing"
                    yield _unused(self._config.file, self._config.line_of("ignore", index), message)
        for path, directives in self._directives.items():
            for line, rule in ((d.line, rule) for d in directives for rule in d.rules):
                if rule not in RULES:
                    message = f"//crddoc:ignore names no rule: {rule!r}{did_you_mean(rule, RULES)}"
                    yield _unused(path, line, message)
                elif rule in judged and (path, line, rule) not in self._used_directives:
                    yield _unused(path, line, f"//crddoc:ignore {rule} matches nothing")


def _is_at_or_below(path: str, ignored: str) -> bool:
    ignored = "." + ignored.removeprefix(".")
    return path == ignored or path.startswith((ignored + ".", ignored + "[", ignored + "{"))


def _unused(file: str, line: int, message: str) -> Finding:
    advice = "Delete it, or correct what it names."
    return Finding(
        file, line, message, (message,), advice=advice, rule=UNUSED_IGNORE, level="warning"
    )
