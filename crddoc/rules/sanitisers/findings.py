"""Puts a review into words: findings, what could not be checked, and the notes of --verbose."""

from collections.abc import Iterator, Sequence

from crddoc.findings import Finding, Note, Outcome, Place, Skip, Unchecked
from crddoc.phrasing import listed
from crddoc.rules.sanitisers.removed import StillNamed, still_named
from crddoc.rules.sanitisers.review import Review
from crddoc.rules.sanitisers.steps import Action, Step, by_line
from crddoc.rules.sanitisers.text.mentions import Mention
from crddoc.rules.sanitisers.unbacked import Unbacked

DOC, README = "doc comment", "README"

# How a sentence says what a step does to a field.
_OF_FIELDS: dict[Action, str] = {
    "drop": "clears",
    "set": "sets",
    "add": "adds to",
    "filter": "filters",
}
# The same for a key, with the word before what holds the key.
_OF_KEYS: dict[Action, tuple[str, str]] = {
    "drop": ("drops", "from"),
    "set": ("sets", "in"),
    "add": ("adds", "to"),
    "keep": ("keeps only", "in"),
    "filter": ("filters", "in"),
}


def outcomes_of(review: Review, old: Review | None) -> Iterator[Outcome]:
    """`old` is the same function before the change."""
    yield from _unchecked(review)
    removed = list(still_named(review, old)) if old and not old.obstacle else []
    yield from (_removed(review, one) for one in removed)
    if review.obstacle:
        yield from (_gap(review, old, steps) for steps in by_line(review.said_to_be_kept))
        return
    if not review.trace.unread:
        told = [mention.phrase for one in removed for mention in one.in_doc]
        yield from (_unbacked(review, one) for one in review.unbacked if one.phrase not in told)
    for steps in by_line(review.steps):
        if _unlisted(review, steps) or _unmentioned(review, steps):
            yield _gap(review, old, steps)
        yield _note(review, steps)


def _unchecked(review: Review) -> Iterator[Skip | Unchecked]:
    """`--strict` fails on these only for a function that someone asked to have checked."""
    if review.trace.unread:
        site, what = review.trace.unread[0]
        message = f"{review.label} cannot be checked in full: at {site.file}:{site.line} {what}"
    elif review.obstacle:
        message = f"{review.label} cannot be checked by name: {review.obstacle}"
    else:
        return
    file = review.sanitiser.file
    yield Unchecked(f"{file}: {message}") if review.sanitiser.is_declared else Skip(file, message)


def _unlisted(review: Review, steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if step not in review.in_doc]


def _unmentioned(review: Review, steps: Sequence[Step]) -> list[Step]:
    is_checked = review.readme is not None
    return [step for step in steps if is_checked and step not in review.in_readme]


def _gap(review: Review, old: Review | None, steps: list[Step]) -> Finding:
    """The steps of one line that the doc comment or the README lacks."""
    unlisted, unmentioned = _unlisted(review, steps), _unmentioned(review, steps)
    lacking = [step for step in steps if step in unlisted or step in unmentioned]
    kept = [mention for step in unlisted for mention in review.said_to_be_kept.get(step, ())]
    gaps = {text: missing for text, missing in ((DOC, unlisted), (README, unmentioned)) if missing}
    advice = f"Add this to the {' and the '.join(gaps)}: `- {_deeds(review, lacking)}`"
    certainties = [_is_certainly_unlisted(review, old, step) for step in unlisted]
    certainties += [_is_certainly_unmentioned(review, old, step) for step in unmentioned]
    return Finding(
        *steps[0].site,
        f"{review.label} {_deeds(review, lacking)}, {_verdict(unlisted, unmentioned, bool(kept))}",
        identity=_gap_identity(gaps, old),
        related=_texts_of(review, kept),
        advice="Take it off the list of what is kept, or stop changing it." if kept else advice,
        level="error" if any(certainties) else "warning",
    )


def _texts_of(review: Review, kept: list[Mention]) -> tuple[Place, ...]:
    """The doc comment, at its list or where it says that the thing is kept; and the README."""
    doc = Place(review.sanitiser.file, kept[0].phrase.line if kept else review.line, DOC)
    readme = review.readme
    return (doc, Place(readme.path, readme.line, README)) if readme else (doc,)


def _verdict(unlisted: list[Step], unmentioned: list[Step], is_kept: bool) -> str:
    if is_kept:
        return "which its doc comment says is kept"
    if not unmentioned:
        return "which its doc comment does not list"
    if not unlisted:
        return "which its README does not mention"
    if unlisted == unmentioned:
        return "which neither its doc comment nor its README mentions"
    return f"but its doc comment lacks {_names(unlisted)} and its README {_names(unmentioned)}"


def _is_certainly_unlisted(review: Review, old: Review | None, step: Step) -> bool:
    """Whether a gap stands however the plain English in the doc comment is read."""
    if kept := review.said_to_be_kept.get(step):
        return any(mention.token for mention in kept)
    english = {phrase.text for phrase in review.in_plain_english} | _broader_words(review, step)
    if old and _is_new(step, old):
        english -= {phrase.text for phrase in old.phrases}  # old words mean no new step
    return not english and not _may_be_misread(review, step)


def _broader_words(review: Review, step: Step) -> set[str]:
    """Phrases that may take a step in: what is said of "containers" may hold for InitContainers."""
    return {
        mention.phrase.text
        for other, mentions in review.in_doc.items()
        if other.path == step.path and step.name.text.endswith(other.name.text)
        for mention in mentions
        if not (mention.token and mention.token.is_identifier)
    }


def _is_certainly_unmentioned(review: Review, old: Review | None, step: Step) -> bool:
    if review.sanitiser.readme:
        return True
    if not (old and old.readme and review.readme):
        return False
    return _is_new(step, old) and review.readme.passage == old.readme.passage


def _is_new(step: Step, old: Review) -> bool:
    return all(step.identity != earlier.identity for earlier in old.steps)


def _may_be_misread(review: Review, step: Step) -> bool:
    """A name with no code may be the value of a constant that is out of reach."""
    return step.name.form == "symbol" and any(one.is_identifier for one in review.unbacked)


def _gap_identity(gaps: dict[str, list[Step]], old: Review | None) -> tuple[str, ...]:
    """Closing part of a gap does not make the rest of it new."""

    def identity(gaps: dict[str, list[Step]]) -> tuple[str, ...]:
        return tuple(sorted(f"{text} {step.identity}" for text in gaps for step in gaps[text]))

    own = identity(gaps)
    before = [
        identity({DOC: _unlisted(old, steps), README: _unmentioned(old, steps)})
        for steps in (by_line(old.steps) if old else ())
        if old
    ]
    return min((one for one in before if set(own) <= set(one)), key=len, default=own)


def _unbacked(review: Review, claim: Unbacked) -> Finding:
    sanitiser = review.sanitiser
    is_misread = any(_may_be_misread(review, step) for step in _unlisted(review, review.steps))
    return Finding(
        sanitiser.file,
        claim.phrase.line,
        f'the doc comment of {review.label} lists "{claim.name}", which its code does not change',
        identity=("unbacked", claim.name),
        related=(Place(sanitiser.file, sanitiser.function.line, "function"),),
        advice="Take it off the list, or name the field or key as the code does.",
        level="error" if claim.is_identifier and not is_misread else "warning",
    )


def _removed(review: Review, removed: StillNamed) -> Finding:
    sanitiser, readme = review.sanitiser, review.readme.path if review.readme else ""
    places = [Place(sanitiser.file, one.phrase.line, DOC) for one in removed.in_doc[:1]]
    places += [Place(readme, one.phrase.line, README) for one in removed.in_readme[:1]]
    texts = " and ".join(place.path for place in places)
    return Finding(
        places[0].file,
        places[0].line,
        f"{review.label} no longer {_deeds(review, removed.steps)}, "
        f"but its {texts} still {'say' if places[1:] else 'says'} so",
        identity=("removed", *(step.name.text for step in removed.steps)),
        related=(*places[1:], Place(sanitiser.file, sanitiser.function.line, "function")),
        advice=f"Take the step out of the {texts}, or put the code back.",
    )


def _note(review: Review, steps: list[Step]) -> Note:
    parts = [f"{review.label} {_deeds(review, steps)}"]
    parts.append(f"{DOC}: {_quotes([review.in_doc.get(step, []) for step in steps])}")
    if review.readme:
        parts.append(f"{README}: {_quotes([review.in_readme.get(step, []) for step in steps])}")
    return Note(*steps[0].site, "; ".join(parts))


def _quotes(found: Sequence[list[Mention]]) -> str:
    quotes = list(dict.fromkeys(_quote(mentions[0]) for mentions in found if mentions))
    if not all(found):
        quotes.append("nothing for the rest" if quotes else "nothing")
    return ", ".join(quotes)


def _quote(mention: Mention) -> str:
    words = mention.token.text if mention.token else " ".join(mention.phrase.text.split())
    return f'"{words}"' if mention.how == "name" else f'"{words}" ({mention.how})'


def _deeds(review: Review, steps: Sequence[Step]) -> str:
    """Such as "drops A and B from Env"."""
    groups: dict[tuple[str, str], list[Step]] = {}
    for step in steps:
        groups.setdefault(_words_around(review, step), []).append(step)
    deeds = " and ".join(
        f"{verb} {_names(group)}{where}" for (verb, where), group in groups.items()
    )
    kinds = sorted({step.kind for step in steps} - {""})
    has_other_kinds = any(step.kind not in ("", *kinds) for step in review.steps)
    return f"{deeds} for {listed(kinds)}" if kinds and has_other_kinds else deeds


def _words_around(review: Review, step: Step) -> tuple[str, str]:
    verb, preposition = _OF_KEYS[step.action]
    if step.name.form != "field":
        return verb, step.holder and f" {preposition} {step.holder}"
    is_elsewhere_too = any(
        other.name == step.name and other.fields != step.fields for other in review.steps
    )
    where = f" in {'.'.join(step.fields)}" if is_elsewhere_too and step.fields else ""
    return _OF_FIELDS[step.action], where


def _names(steps: Sequence[Step]) -> str:
    return listed(step.name.text for step in steps)
