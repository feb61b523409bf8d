"""Puts a review into words: findings, what could not be checked, and the notes of --verbose."""

from collections.abc import Iterable, Iterator
from itertools import chain

from crddoc.findings import Finding, Note, Outcome, Skip, Unchecked
from crddoc.phrasing import listed
from crddoc.rules.sanitisers.review import Gaps, Review, Text
from crddoc.rules.sanitisers.steps import Action, Step, by_line
from crddoc.rules.sanitisers.text.mentions import Mention
from crddoc.rules.sanitisers.text.phrases import Phrase

# What a step does to a field; what it does to a key; and the word before what holds the key.
_VERBS: dict[Action, tuple[str, str, str]] = {
    "drop": ("clears", "drops", "from"),
    "set": ("sets", "sets", "in"),
    "add": ("adds to", "adds", "to"),
    "keep": ("keeps only", "keeps only", "in"),
    "filter": ("filters", "filters", "in"),
}
_VERDICTS = {
    "doc comment": "which its doc comment does not list",
    "README": "which its README does not mention",
    "doc comment and the README": "which neither its doc comment nor its README mentions",
}


def outcomes_of(review: Review, old: Review) -> Iterator[Outcome]:
    """`old` is the same function before the change. With no change, it is `review` itself."""
    doc, unread = review.doc, review.trace.unread
    removed = dict(review.still_named(old))
    for steps in by_line(mention.step for mention in removed):
        yield _removed(review, steps, removed)
    if unread:
        yield _unchecked(review, f"in full: {unread[0]}")
    elif doc.obstacle:
        yield _unchecked(review, f"by name: {doc.obstacle}")
    else:
        yield from _unbacked(review, {mention.phrase for mention in removed})
    checked = filter(doc.saying_kept, review.steps) if doc.obstacle else review.steps
    for steps in by_line(checked):
        if any(review.gaps(steps).values()):
            yield _gap(review, old, steps)
        yield _note(review, steps)


def _unchecked(review: Review, reason: str) -> Skip | Unchecked:
    """`--strict` fails on it only for a function that someone asked to have checked."""
    file, message = review.sanitiser.file, f"{review.label} cannot be checked {reason}"
    return Unchecked(f"{file}: {message}") if review.sanitiser.is_declared else Skip(file, message)


def _gap(review: Review, old: Review, steps: list[Step]) -> Finding:
    """The steps of one line that the doc comment or the README lacks."""
    gaps = review.gaps(steps)
    texts = " and the ".join(text.place.path for text in gaps if gaps[text])
    deeds = _deeds(review, sorted(chain(*gaps.values()), key=steps.index))
    verdict, advice = _verdict(texts, gaps), f"Add this to the {texts}: `- {deeds}`"
    related = [text.place for text in gaps]
    if kept := review.doc.saying_kept(*gaps[review.doc]):
        verdict = "which its doc comment says is kept"
        advice = "Take it off the list of what is kept, or stop changing it."
        related[0] = related[0]._replace(line=kept[0].phrase.line)
    is_certain = any(review.is_certain(text, step, old) for text in gaps for step in gaps[text])
    return Finding(
        *steps[0].site,
        f"{review.label} {deeds}, {verdict}",
        identity=_earliest_identity(gaps, old),
        related=tuple(related),
        advice=advice,
        level="error" if is_certain else "warning",
    )


def _verdict(texts: str, gaps: Gaps) -> str:
    lacking = [_names(steps) for steps in gaps.values() if steps]
    if len(set(lacking)) == 1:
        return _VERDICTS[texts]
    return f"but its doc comment lacks {lacking[0]} and its README {lacking[1]}"


def _earliest_identity(gaps: Gaps, old: Review) -> tuple[str, ...]:
    """That of an old gap which holds this one: closing part of a gap does not make the rest new."""
    own = _identity(gaps)
    before = (_identity(old.gaps(steps)) for steps in by_line(old.steps))
    return min(filter(set(own).issubset, before), key=len, default=own)


def _identity(gaps: Gaps) -> tuple[str, ...]:
    return tuple(sorted(f"{text.place.path} {one.identity}" for text in gaps for one in gaps[text]))


def _unbacked(review: Review, removed: set[Phrase]) -> Iterator[Finding]:
    doc, label = review.doc, review.label
    for (phrase, name), is_identifier in doc.unbacked.items():
        # The name may be meant for a step that its phrase covers, or that no phrase does.
        others = {mention.step for mention in doc.found if mention.phrase is not phrase}
        is_in_doubt = any(map(doc.may_misname, set(review.steps) - others))
        if phrase not in removed:
            yield Finding(
                doc.place.file,
                phrase.line,
                f'the doc comment of {label} lists "{name}", which its code does not change',
                identity=("unbacked", name),
                related=(review.place,),
                advice="Take it off the list, or name the field or key as the code does.",
                level="error" if is_identifier and not is_in_doubt else "warning",
            )


def _removed(review: Review, steps: list[Step], named: dict[Mention, Text]) -> Finding:
    lines = {text: one.phrase.line for one, text in named.items() if one.step in steps}
    first, *others = (text.place._replace(line=line) for text, line in lines.items())
    texts = " and ".join(text.place.path for text in lines)
    return Finding(
        first.file,
        first.line,
        f"{review.label} no longer {_deeds(review, steps)}, "
        f"but its {texts} still {'say' if others else 'says'} so",
        identity=("removed", *(step.name.text for step in steps)),
        related=(*others, review.place),
        advice=f"Take the step out of the {texts}, or put the code back.",
    )


def _note(review: Review, steps: list[Step]) -> Note:
    parts = [f"{review.label} {_deeds(review, steps)}"]
    for text, found in review.found.items():
        quotes = {mention.step: _quote(mention) for mention in reversed(found)}
        shown = dict.fromkeys(quotes.get(step, "nothing") for step in steps)
        parts.append(f"{text.place.path}: {', '.join(shown)}")
    return Note(*steps[0].site, "; ".join(parts))


def _quote(mention: Mention) -> str:
    words = mention.token.text or " ".join(mention.phrase.text.split())
    return f'"{words}"' if mention.how == "name" else f'"{words}" ({mention.how})'


def _deeds(review: Review, steps: Iterable[Step]) -> str:
    """Such as "drops A and B from Env"."""
    groups: dict[tuple[str, str], list[Step]] = {}
    for step in steps:
        of_field, of_key, _ = _VERBS[step.action]
        verb = of_field if step.name.form == "field" else of_key
        where = _place(step, review.steps) + _kind(step, review.steps)
        groups.setdefault((verb, where), []).append(step)
    return " and ".join(f"{verb} {_names(group)}{where}" for (verb, where), group in groups.items())


def _place(step: Step, steps: list[Step]) -> str:
    """What holds a key. A field's path is given only if the same field changes elsewhere too."""
    if step.name.form != "field":
        preposition = _VERBS[step.action][-1]
        return f" {preposition} {step.holder}" if step.holder else ""
    places = {other.place for other in steps if other.name == step.name}
    return f" in {'.'.join(step.place)}" if step.place and len(places) > 1 else ""


def _kind(step: Step, steps: list[Step]) -> str:
    kinds = {other.kind for other in steps} - {""}
    return f" for {step.kind}" if step.kind and len(kinds) > 1 else ""


def _names(steps: Iterable[Step]) -> str:
    return listed(step.name.text for step in steps)
