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
from crddoc.rules.sanitisers.text.doclist import paragraphs, phrases_of, step_lists
from crddoc.rules.sanitisers.text.mentions import Mention, mentions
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
        """Of its list."""
        lines = [part.bullets[0].line for part in step_lists(self._parts)]
        return next(
            iter(lines or [part.line for part in self._parts]), self.sanitiser.function.line
        )

    def doc_mentions(self, steps: Sequence[Step]) -> tuple[Covering, Covering]:
        """The steps that the doc comment lists, and those whose subject it says is kept."""
        listed: Covering = {}
        kept: Covering = {}
        for step, found in mentions(self.phrases, steps, self.sanitiser.aliases).items():
            # "Keeps only A" is listed by saying that A is kept.
            agreeing = ("changed", "kept") if step.action == "keep" else ("changed",)
            covering = [one for one in found if one.phrase.stance in agreeing]
            denying = [one for one in found if one.phrase.stance == "kept" and one not in covering]
            # A name that is kept outweighs a glob or a group that takes it in.
            is_only_implied = all(one.how in ("glob", "group") for one in covering)
            is_denied_by_name = any(one.how == "name" for one in denying)
            if covering and not (is_only_implied and is_denied_by_name):
                listed[step] = covering
            elif denying:
                kept[step] = denying
        return listed, kept

    @cached_property
    def obstacle(self) -> str:
        """Why it cannot be checked by name, if so."""
        roles = {part.role for part in self._parts if part.bullets}
        has_list_of_others = bool(roles & {"kept", "conditions"}) and "steps" not in roles
        is_bare_declaration = self.sanitiser.is_declared and not has_list_of_others
        says_nothing = is_bare_declaration and not self.in_plain_english and bool(self.steps)
        has_names = bool(self.unbacked) and bool(self.steps or self.trace.inputs)
        if self.in_doc or has_names or says_nothing:
            return ""
        reasons = [
            (
                has_list_of_others and "kept" in roles,
                "its list gives what is kept, not what is dropped",
            ),
            (has_list_of_others, "its list gives conditions"),
            (self.steps, "its list gives categories"),
            (self.trace.copied_fields, "it builds a new value, and never names what it leaves out"),
            (True, "its code drops or changes nothing that has a name"),
        ]
        return next(reason for applies, reason in reasons if applies)

    def _readme(self, project: Project, readmes: Sequence[str], is_alone: bool) -> Readme | None:
        tree, sanitiser = project.tree, self.sanitiser
        if sanitiser.readme in readmes:
            return Readme(tree, sanitiser.readme, sanitiser)
        candidates = list(nearby_readmes(tree, sanitiser, readmes))
        for readme in candidates:
            if sanitiser.function.name in readme.passage or readme.in_passage(
                self.steps, self.in_doc
            ):
                return readme
        # One that tells of none of the steps may well be about some other function or package.
        for readme in candidates if is_alone else ():
            neighbours = tree.files_in(parent(readme.path))
            if sanitiser.file in neighbours or not any(one.endswith(".go") for one in neighbours):
                return readme
        return None
