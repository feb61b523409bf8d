"""What rules yield and renderers show. Files are paths from the root of the tree."""

from typing import Literal, NamedTuple

from crddoc.edits import Edit
from crddoc.errors import ReadError

Level = Literal["error", "warning"]

_WARNINGS_SHOWN = 3


class Place(NamedTuple):
    """Somewhere else that a finding concerns."""

    file: str
    line: int
    path: str = ""  # a schema path, or a few words on what stands there
    # The name of the object that is wrong there. Such a place is a fault of its own, which can be
    # ignored alone. A place with no subject only gives context.
    subject: str = ""
    version: str = ""


class Anchor(NamedTuple):
    """The lines that an annotation sits on."""

    file: str
    line: int
    end_line: int
    touched: bool = False  # by the change that is being checked


class Finding(NamedTuple):
    """Something that a reviewer would ask to have fixed."""

    file: str
    line: int
    message: str
    # What makes it the same finding in another revision: its texts, never a file or a line.
    identity: tuple[str, ...]
    related: tuple[Place, ...] = ()
    advice: str = ""  # may have several lines
    # The committed text and the text that should replace it, for a word-level difference.
    texts: tuple[str, str] | None = None
    end_line: int = 0  # the last line of a finding that spans several
    edits: tuple[Edit, ...] = ()  # what `crddoc fix` applies
    # The engine lowers this to the rule's level, so a "warning" here never becomes an error.
    level: Level = "error"
    urgency: int = 0  # where only some of a rule's warnings are shown, the most urgent are
    # The engine fills in the rest.
    rule: str = ""
    source_line: str = ""
    anchor: Anchor | None = None  # only for the formats that annotate

    @property
    def faults(self) -> list[Place]:
        """The related places that are wrong themselves."""
        return [place for place in self.related if place.subject]

    @property
    def shown_at(self) -> Anchor:
        return self.anchor or Anchor(self.file, self.line, max(self.line, self.end_line))


def reading_order(finding: Finding) -> tuple[str, int, str, str]:
    return finding.file, finding.line, finding.rule, finding.message


def foremost(warnings: list[Finding]) -> list[Finding]:
    """Those of one rule that folded text shows. One more is as well shown as counted."""
    if len(warnings) <= _WARNINGS_SHOWN + 1:
        return warnings
    return sorted(warnings, key=lambda one: (-one.urgency, reading_order(one)))[:_WARNINGS_SHOWN]


class Skip(NamedTuple):
    """A file, or a part of one, that was left out. `--strict` fails on an unreadable one."""

    file: str
    reason: str
    unreadable: bool = False
    is_notable: bool = False  # shown without `--verbose`, as an unreadable one is


class Unchecked(NamedTuple):
    """Things that should have been checked and could not be. `--strict` fails on them."""

    reason: str
    nodes: int = 0  # schema nodes, where that is what they are


class Obstacle(NamedTuple):
    """Why the run cannot pass, where no one file is to blame. The exit status is 2."""

    reason: str


class Unsettled(NamedTuple):
    """The change has turned out to reach further than it seemed, so everything is checked."""

    file: str


class Tally(NamedTuple):
    """How many things were checked. The name is the unit, and a key of the JSON summary."""

    name: str
    number: int
    # For things that almost any repository has: the tally that matters more. If a rule reports
    # that one, these do not count as proof that the run checked something.
    second_to: str = ""


class Note(NamedTuple):
    """A line of explanation for `--verbose`."""

    file: str
    line: int
    text: str


# A ReadError that a rule yields makes the run fail once everything else has been checked.
Outcome = Finding | Skip | Unchecked | Obstacle | Unsettled | Tally | Note | ReadError


def skip_unreadable(error: ReadError) -> Skip:
    """A broken file that nothing of the repository's own depends on."""
    where = f"line {error.line}: " if error.line else ""
    return Skip(error.file, f"unreadable: {where}{error.cause}", unreadable=True)


class Report(NamedTuple):
    """Everything that one check found."""

    scope: str  # the checked directory; "" is the root of the tree
    findings: list[Finding]
    skipped: list[Skip]
    unchecked: list[Unchecked]
    tallies: dict[str, Tally]
    notes: list[Note]
    failures: list[ReadError]
    obstacles: tuple[Obstacle, ...] = ()
    ignored: int = 0
    older: tuple[Finding, ...] = ()  # what --since holds back
    is_narrowed: bool = False  # to what the change can reach
    is_unsettled: bool = False

    @property
    def held_back(self) -> int:
        return len(self.older)

    @property
    def unchecked_nodes(self) -> int:
        return sum(item.nodes for item in self.unchecked)

    def number_of(self, name: str) -> int:
        return self.tallies[name].number if name in self.tallies else 0

    @property
    def checked_nothing(self) -> bool:
        if self.findings or self.held_back or self.ignored or self.is_narrowed:
            return False
        telling = [tally for tally in self.tallies.values() if tally.second_to not in self.tallies]
        return not any(tally.number for tally in telling)

    @property
    def has_errors(self) -> bool:
        return any(finding.level == "error" for finding in self.findings)

    def exit_status(self, strict: bool) -> int:
        if self.failures or self.obstacles or self.checked_nothing:
            return 2
        if strict:
            unreadable = any(skip.unreadable for skip in self.skipped)
            return int(bool(self.findings or self.unchecked or unreadable))
        return int(self.has_errors)
