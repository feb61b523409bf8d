"""Sets the code of each sanitiser beside its doc comment and its README."""

from collections import Counter
from typing import NamedTuple

from crddoc.errors import ReadError
from crddoc.files.tree import parent
from crddoc.project import Project
from crddoc.rules.sanitisers.code.state import TooComplexError
from crddoc.rules.sanitisers.code.trace import trace_function
from crddoc.rules.sanitisers.discover import Listed, Sanitisers
from crddoc.rules.sanitisers.mirror import Mirrors
from crddoc.rules.sanitisers.readme import Readme, candidates
from crddoc.rules.sanitisers.steps import Trace
from crddoc.rules.sanitisers.text.coverage import Coverage
from crddoc.rules.sanitisers.text.doclist import Paragraph, paragraphs, step_lists
from crddoc.rules.sanitisers.text.fields import names_a_field
from crddoc.rules.sanitisers.text.grammar import any_word
from crddoc.rules.sanitisers.text.statements import doc_statements
from crddoc.rules.sanitisers.text.wording import Wording
from crddoc.rules.sanitisers.unbacked import claims, subjects, unbacked

_THE_REST = any_word(r"all\s+other|(?:every|any)thing\s+else|the\s+rest|every\s+other")


class Review(NamedTuple):
    sanitiser: Listed
    trace: Trace
    doc: Coverage
    line: int  # of the list
    obstacle: str  # why it cannot be checked by name, if so
    readme: Readme | None = None


class Reviews(NamedTuple):
    done: list[Review]
    too_complex: list[Listed]
    broken: list[tuple[Listed, ReadError]]


def reviews(project: Project, all_found: Sanitisers, mirrors: Mirrors) -> Reviews:
    found = Reviews([], [], [])
    sanitisers = all_found.listed
    mirrored = [mirror.sanitiser for mirror in mirrors.blocks]
    neighbours = Counter(parent(one.file) for one in sanitisers)
    for sanitiser in sanitisers:
        try:
            review = _review(project, sanitiser)
            if not review.obstacle and sanitiser not in mirrored:
                is_alone = neighbours[parent(sanitiser.file)] == 1
                review = review._replace(
                    readme=_readme(project, review, is_alone, all_found.readme_paths)
                )
            found.done.append(review)
        except TooComplexError:
            found.too_complex.append(sanitiser)
        except ReadError as error:
            found.broken.append((sanitiser, error))
    return found


def _review(project: Project, sanitiser: Listed) -> Review:
    trace = trace_function(project, sanitiser.function)
    parts = paragraphs(sanitiser.doc)
    doc = Coverage(Wording(doc_statements(parts)), trace.edits, sanitiser.aliases)
    lists = step_lists(parts)
    line = lists[0].bullets[0].line if lists else parts[0].line if parts else sanitiser.line
    return Review(sanitiser, trace, doc, line, _obstacle(parts, doc, trace, sanitiser.is_declared))


def _obstacle(parts: list[Paragraph], doc: Coverage, trace: Trace, is_declared: bool) -> str:
    statements = doc.wording.statements
    roles = {part.role for part in parts if part.bullets} - {"unrelated"}
    covering = [statements[one.span.statement] for found in doc.covering.values() for one in found]
    bullets = claims(doc)
    named = [index for index in bullets if subjects(doc, index)]
    worded = [index for index in bullets if names_a_field(doc.wording, index, trace.fields)]
    if any(one.is_item and one.mood == "edit" for one in covering):
        # One name among many categories is chance, not a list of names.
        vague = {one.statement for one in unbacked(doc, trace)}.difference(named, worded)
        if is_declared or len(vague) < max(3, len(bullets) / 2):
            return ""
        return "its list gives categories"
    has_names = named or (worded and 2 * len(worded) >= len(bullets))
    if has_names and (trace.required or trace.is_whole) and not trace.rebuilds:
        return ""
    if "steps" not in roles:
        has_rest = any(_THE_REST.search(one.text) for one in statements)
        if any(edit.action == "keep" for edit in doc.covering):
            return ""
        if is_declared and trace.required and (not roles or (covering and not has_rest)):
            return ""
        if "kept" in roles:
            return "its list gives what is kept, not what is dropped"
        if "conditions" in roles:
            return "its list gives conditions"
    if any(not edit.is_incidental or edit.action == "drop" for edit in trace.edits):
        return "its list gives categories"
    if trace.rebuilds:
        return "it builds a new value, and never names what it leaves out"
    return "its code drops or changes nothing that has a name"


def _readme(project: Project, review: Review, is_alone: bool, readmes: list[str]) -> Readme | None:
    sanitiser = review.sanitiser
    if sanitiser.readme:
        return Readme(project, sanitiser.readme, sanitiser, review.doc)
    fallback = None
    for path in candidates(project, sanitiser, readmes):
        readme = Readme(project, path, sanitiser, review.doc)
        name = sanitiser.function.name
        if readme.about.covering or name in readme.about.wording.spellings:
            return readme
        # One that tells of none of the steps may well be about some other function.
        others = (
            project.tree.files_in(parent(path)) if parent(path) != parent(sanitiser.file) else []
        )
        if is_alone and not any(other.endswith(".go") for other in others):
            fallback = fallback or readme
    return fallback
