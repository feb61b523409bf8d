"""Sets the code of one sanitiser beside its doc comment and its README."""

from collections.abc import Sequence
from functools import cached_property

from crddoc.files.tree import parent
from crddoc.project import Project
from crddoc.rules.sanitisers.code.statements import trace_function
from crddoc.rules.sanitisers.code.symbols import Symbol, Symbols
from crddoc.rules.sanitisers.discover import Listed
from crddoc.rules.sanitisers.readme import Readme, nearby_readmes
from crddoc.rules.sanitisers.steps import Step
from crddoc.rules.sanitisers.text.doclist import Paragraph, paragraphs, step_lists
from crddoc.rules.sanitisers.text.mentions import Mention, mentions
from crddoc.rules.sanitisers.text.phrases import phrases_of
from crddoc.rules.sanitisers.unbacked import without_code

Covering = dict[Step, list[Mention]]


class Review:
    """Raises ReadError if a file that it needs cannot be read."""

    def __init__(
        self, project: Project, sanitiser: Listed, readmes: Sequence[str], is_alone: bool
    ) -> None:
        """`readmes` are those that may be its own. `is_alone`: its package has no other."""
        self.sanitiser = sanitiser
        self.label = sanitiser.function.label
        symbols = Symbols(project.go.package(parent(sanitiser.file)), sanitiser.file)
        self.trace = trace_function(Symbol(sanitiser.file, sanitiser.function), symbols)
        self.steps = self.trace.steps
        self._parts = paragraphs(sanitiser.doc)
        self.phrases = phrases_of(self._parts, sanitiser.is_declared)
        self.in_doc, self.said_to_be_kept = self.doc_mentions(self.steps)
        self.unbacked, self.in_plain_english = without_code(self.phrases, self.in_doc, self.trace)
        self.readme = None if self.obstacle else self._readme(project, readmes, is_alone)
        self.in_readme = self.readme.covering(self.steps, self.in_doc) if self.readme else {}

    @property
    def line(self) -> int:
        """The line of its list, or else of its doc comment, or else of the function."""
        lines = [part.bullets[0].line for part in step_lists(self._parts)]
        lines += [part.line for part in self._parts]
        return lines[0] if lines else self.sanitiser.function.line

    def doc_mentions(self, steps: Sequence[Step]) -> tuple[Covering, Covering]:
        """The steps that the doc comment lists, and those whose subject it says is kept."""
        listed: Covering = {}
        kept: Covering = {}
        for step, found in mentions(self.phrases, steps, self.sanitiser.aliases).items():
            covering, denying = _for_and_against(step, found)
            if covering and not _is_outweighed(covering, denying):
                listed[step] = covering
            elif denying:
                kept[step] = denying
        return listed, kept

    @cached_property
    def obstacle(self) -> str:
        """Why it cannot be checked by name, if so."""
        if self.in_doc or (self.unbacked and (self.steps or self.trace.inputs)):
            return ""
        if other_list := _list_of_no_steps(self._parts):
            return other_list
        if self.steps:
            is_bare_declaration = self.sanitiser.is_declared and not self.in_plain_english
            return "" if is_bare_declaration else "its list gives categories"
        if self.trace.copied_fields:
            return "it builds a new value, and never names what it leaves out"
        return "its code drops or changes nothing that has a name"

    def _readme(self, project: Project, readmes: Sequence[str], is_alone: bool) -> Readme | None:
        tree, sanitiser = project.tree, self.sanitiser
        if sanitiser.readme in readmes:
            return Readme(tree, sanitiser.readme, sanitiser)
        candidates = list(nearby_readmes(tree, sanitiser, readmes))
        for readme in candidates:
            names_function = sanitiser.function.name in readme.passage
            if names_function or readme.in_passage(self.steps, self.in_doc):
                return readme
        # One that tells of none of the steps may well be about some other function or package.
        for readme in candidates if is_alone else ():
            neighbours = tree.files_in(parent(readme.path))
            if sanitiser.file in neighbours or not any(one.endswith(".go") for one in neighbours):
                return readme
        return None


def _for_and_against(step: Step, found: list[Mention]) -> tuple[list[Mention], list[Mention]]:
    """The mentions that list a step, and those that deny it."""
    # "Keeps only A" is listed by saying that A is kept.
    agreeing = ("changed", "kept") if step.action == "keep" else ("changed",)
    covering = [one for one in found if one.phrase.stance in agreeing]
    return covering, [one for one in found if one.phrase.stance == "kept" and one not in covering]


def _is_outweighed(covering: list[Mention], denying: list[Mention]) -> bool:
    """A name that is kept outweighs a glob or a group that takes it in."""
    is_only_implied = all(one.how in ("glob", "group") for one in covering)
    return is_only_implied and any(one.how == "name" for one in denying)


def _list_of_no_steps(parts: Sequence[Paragraph]) -> str:
    """What a doc comment lists in place of steps, or nothing."""
    roles = {part.role for part in parts if part.bullets}
    if "steps" in roles:
        return ""
    if "kept" in roles:
        return "its list gives what is kept, not what is dropped"
    return "its list gives conditions" if "conditions" in roles else ""
