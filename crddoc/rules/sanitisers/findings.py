"""Puts reviews into words: findings, skips and the notes of --verbose."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from crddoc import phrasing
from crddoc.analyses import Before
from crddoc.files.tree import parent
from crddoc.findings import Finding, Note, Outcome, Place, Skip, Tally, Unchecked, skip_unreadable
from crddoc.project import Project
from crddoc.rules.sanitisers.discover import Sanitisers
from crddoc.rules.sanitisers.mirror import Mirrors
from crddoc.rules.sanitisers.removed import Leftover, earlier, leftovers
from crddoc.rules.sanitisers.review import Review, reviews
from crddoc.rules.sanitisers.steps import Edit, by_step
from crddoc.rules.sanitisers.text.naming import Mention
from crddoc.rules.sanitisers.text.wording import Wording
from crddoc.rules.sanitisers.unbacked import unbacked

_DOC, _README = "doc comment", "README"
_LONGEST_QUOTE = 70


def outcomes(
    project: Project,
    sanitisers: Sanitisers,
    mirrors: Mirrors,
    old_sanitisers: Before[Sanitisers],
    old_mirrors: Before[Mirrors],
) -> Iterator[Outcome]:
    @cache
    def old_reviews() -> list[Review]:
        base, listed, mirrored = project.base, old_sanitisers.get(), old_mirrors.get()
        return reviews(base, listed, mirrored).done if base and listed and mirrored else []

    found = reviews(project, sanitisers, mirrors)
    for sanitiser, error in found.broken:
        yield error if sanitiser.is_declared else skip_unreadable(error)
    for sanitiser in found.too_complex:
        yield Unchecked(f"{sanitiser.function.label} in {sanitiser.file} is too complex to follow")
    told: set[tuple[object, ...]] = set()
    for review in found.done:
        old = _before(project, review, old_reviews)
        for outcome in _judged(review, old):
            # A helper with a list of its own shares steps, and a README, with its caller.
            key = (outcome[:2], outcome.identity) if isinstance(outcome, Finding) else ()
            if not key or key not in told or any(part.startswith(_DOC) for part in key[1]):
                yield outcome
            told.add(key)
    yield Tally("sanitisers", sum(not review.obstacle for review in found.done))


def _before(
    project: Project, review: Review, old_reviews: Callable[[], list[Review]]
) -> Review | None:
    if project.changes is None:
        return None
    paths = project.changes.paths
    directory, readme = parent(review.sanitiser.file), review.readme and review.readme.path
    if readme in paths or any(parent(path) == directory for path in paths):
        return earlier(review, old_reviews())
    return None


def _judged(review: Review, old: Review | None) -> Iterator[Outcome]:
    label = review.sanitiser.function.label
    left = list(leftovers(review, old)) if old and not old.obstacle else []
    yield from (_leftover(review, one) for one in left)
    if review.obstacle:
        yield Skip(review.sanitiser.file, f"{label} cannot be checked by name: {review.obstacle}")
        contradicted = [edit for edit in review.doc.missing if review.doc.says_kept(edit)]
        yield from (_gap(review, step, step, []) for step in by_step(contradicted))
        return
    has_doubt = False
    for claim in unbacked(review.doc, review.trace):
        statement = review.doc.wording.statements[claim.statement]
        if claim.doubt:
            has_doubt = True
            where = f"{review.sanitiser.file}:{statement.line}"
            yield Unchecked(
                f"the bullet at {where} may rest on {claim.doubt}, from another package"
            )
        elif claim.statement not in (one.statement for one in left):
            yield _unbacked(review, statement.text, statement.line)
    old_gaps = [gap.identity for gap in _gaps(old, has_doubt)] if old else []
    for gap in _gaps(review, has_doubt):
        # Closing part of a gap does not make the rest of it new.
        wider = (identity for identity in old_gaps if set(gap.identity) <= set(identity))
        yield gap if gap.identity in old_gaps else gap._replace(identity=next(wider, gap.identity))
    yield from (_note(review, step) for step in by_step(review.doc.required))


def _gaps(review: Review, has_doubt: bool) -> Iterator[Finding]:
    """`has_doubt`: some bullet may give the value of a constant that cannot be read."""
    readme = review.readme
    for step in by_step(review.doc.required):
        known = [edit for edit in step if not (has_doubt and edit.name.form == "symbol")]
        unlisted = [edit for edit in known if edit not in review.doc.covering]
        unmentioned = [edit for edit in known if readme and not readme.mention(edit)]
        if unlisted or unmentioned:
            yield _gap(review, step, unlisted, unmentioned)


def _gap(
    review: Review, step: list[Edit], unlisted: list[Edit], unmentioned: list[Edit]
) -> Finding:
    label, doc = review.sanitiser.function.label, review.doc
    lacking = [edit for edit in step if edit in unlisted or edit in unmentioned]
    kept = next(filter(None, map(doc.says_kept, unlisted)), None)
    if unlisted == unmentioned:
        verdict = "which neither its doc comment nor its README mentions"
    elif not unlisted:
        verdict = "which its README does not mention"
    elif not unmentioned:
        verdict = "which its doc comment " + ("says is kept" if kept else "does not list")
    else:
        verdict = (
            f"but its doc comment lacks {_names(unlisted)} and its README {_names(unmentioned)}"
        )
    related = [Place(review.sanitiser.file, doc.wording.line(kept) if kept else review.line, _DOC)]
    related += [Place(review.readme.path, review.readme.line, _README)] if review.readme else []
    gaps = [(_DOC, unlisted), (_README, unmentioned)]
    return Finding(
        *step[0].site,
        f"{label} {_deeds(review, lacking)}, {verdict}",
        identity=tuple(sorted(" ".join((text, *e.key)) for text, edits in gaps for e in edits)),
        related=tuple(related),
        advice=f"Record the step in the {' and the '.join(text for text, edits in gaps if edits)}, "
        "so that nobody undoes it by mistake.",
    )


def _unbacked(review: Review, text: str, line: int) -> Finding:
    sanitiser, words = review.sanitiser, " ".join(text.split()).rstrip(";,.")
    quote = phrasing.shortened(words, _LONGEST_QUOTE)
    return Finding(
        sanitiser.file,
        line,
        f'no code in {sanitiser.function.label} does what its doc comment lists: "{quote}"',
        identity=("unbacked", words),
        related=(Place(sanitiser.file, sanitiser.line, "function"),),
        advice="Delete the bullet, or name the field or key as the code does.",
        end_line=line + text.count("\n"),
    )


def _leftover(review: Review, leftover: Leftover) -> Finding:
    sanitiser, readme = review.sanitiser, review.readme.path if review.readme else ""
    named = (
        Place(sanitiser.file, leftover.doc_line, _DOC),
        Place(readme, leftover.readme_line, _README),
    )
    places = [place for place in named if place.line]
    texts = " and ".join(place.path for place in places)
    return Finding(
        places[0].file,
        places[0].line,
        f"{sanitiser.function.label} no longer {_deeds(review, leftover.edits)}, "
        f"but its {texts} still {'say' if places[1:] else 'says'} so",
        identity=("removed", *(edit.name.text for edit in leftover.edits)),
        related=(*places[1:], Place(sanitiser.file, sanitiser.line, "function")),
        advice=f"Take the step out of the {texts}, or put the code back.",
    )


def _note(review: Review, step: list[Edit]) -> Note:
    doc, readme = review.doc, review.readme
    listed = [(doc.wording, doc.covering[e][0]) if e in doc.covering else None for e in step]
    parts = [
        f"{review.sanitiser.function.label} {_deeds(review, step)}",
        f"{_DOC}: {_quotes(listed)}",
    ]
    if readme:
        parts.append(f"{_README}: {_quotes([readme.mention(edit) for edit in step])}")
    return Note(*step[0].site, "; ".join(parts))


def _quotes(found: Sequence[tuple[Wording, Mention] | None]) -> str:
    quotes = [
        f'"{wording.quote(one.span)}"' + f" ({one.how})" * (one.how != "name")
        for wording, one in filter(None, found)
    ]
    rest = ["nothing for the rest" if quotes else "nothing"] * (None in found)
    return ", ".join([*dict.fromkeys(quotes), *rest])


def _deeds(review: Review, edits: list[Edit]) -> str:
    """Such as "drops A and B from Env"."""
    groups: dict[tuple[str, str], list[Edit]] = {}
    for edit in edits:
        groups.setdefault(_phrasing(edit), []).append(edit)
    deeds = " and ".join(
        f"{verb} {_names(group)}{where}" for (verb, where), group in groups.items()
    )
    has_kinds = len({edit.kind for edit in review.doc.required} - {""}) > 1
    kinds = sorted({edit.kind for edit in edits} - {""})
    return deeds + (f" for {phrasing.listed(kinds)}" if has_kinds and kinds else "")


def _phrasing(edit: Edit) -> tuple[str, str]:
    """The words before and after an item's name."""
    holder = edit.holder
    if edit.name.form == "field" and edit.action != "keep":
        verbs = {"drop": "clears", "set": "sets", "add": "adds to", "filter": "filters"}
        return verbs[edit.action], ""
    if edit.name.form == "trait":
        verb = {"keep": "keeps only", "set": "replaces"}.get(edit.action, "drops")
        return f"{verb} the {holder} that have", ""
    verb, preposition = {
        "drop": ("drops", "from"),
        "add": ("adds", "to"),
        "keep": ("keeps only", "in"),
    }.get(edit.action, ("sets", "in"))
    return verb, holder and f" {preposition} {holder}"


def _names(edits: list[Edit]) -> str:
    return phrasing.listed(edit.name.text for edit in edits)
