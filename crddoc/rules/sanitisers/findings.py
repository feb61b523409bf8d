"""Puts a review into words: findings, what could not be checked, and the notes of --verbose."""

from collections.abc import Iterable, Iterator
from itertools import chain

from crddoc.findings import Finding, Note, Outcome, Skip, Unchecked
from crddoc.phrasing import listed
from crddoc.rules.sanitisers.review import Review, Text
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
    if unread or doc.obstacle:
        reason = f"in full: {unread[0]}" if unread else f"by name: {doc.obstacle}"
        skip = Skip(review.sanitiser.file, f"{review.label} cannot be checked {reason}")
        # `--strict` fails on it only for a function that someone asked to have checked.
        yield Unchecked(f"{skip.file}: {skip.reason}") if review.sanitiser.is_declared else skip
    else:
        yield from _unbacked(review, {mention.phrase for mention in removed})
    checked = filter(doc.saying_kept, review.steps) if doc.obstacle else review.steps
    for steps in by_line(checked):
        if any(review.gaps(steps).values()):
            yield _gap(review, old, steps)
        yield _note(review, steps)


def _gap(review: Review, old: Review, steps: list[Step]) -> Finding:
    """The steps of one line that the doc comment or the README lacks."""
    lacking = review.gaps(steps)
    texts = " and the ".join(text.place.path for text in filter(lacking.get, lacking))
    deeds = _deeds(review, sorted(chain(*lacking.values()), key=steps.index))
    verdict = _VERDICTS[texts]
    advice = f"Add this to the {texts}: `- {deeds}`"
    related = [text.place for text in review.found]
    unlisted, *unmentioned = lacking.values()
    if kept := review.doc.saying_kept(*unlisted):
        verdict = "which its doc comment says is kept"
        advice = "Take it off the list of what is kept, or stop changing it."
        related[0] = related[0]._replace(line=kept[0].phrase.line)
    elif " and " in texts and [unlisted] != unmentioned:
        in_doc, in_readme = map(_names, lacking.values())
        verdict = f"but its doc comment lacks {in_doc} and its README {in_readme}"
    is_certain = any(review.is_certain(text, one, old) for text in lacking for one in lacking[text])
    # Closing part of a gap does not make the rest of it new.
    own, before = _identity(lacking), map(_identity, map(old.gaps, by_line(old.steps)))
    return Finding(
        *steps[0].site,
        f"{review.label} {deeds}, {verdict}",
        identity=min(filter(set(own).issubset, before), key=len, default=own),
        related=tuple(related),
        advice=advice,
        level="error" if is_certain else "warning",
    )


def _identity(gaps: dict[Text, list[Step]]) -> tuple[str, ...]:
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
        groups.setdefault(_words_around(step, review.steps), []).append(step)
    return " and ".join(f"{verb} {_names(group)}{where}" for (verb, where), group in groups.items())


def _words_around(step: Step, steps: list[Step]) -> tuple[str, str]:
    """Its verb, and what tells it from the other steps."""
    of_field, of_key, preposition = _VERBS[step.action]
    has_other_kinds = step.kind and {one.kind for one in steps} - {"", step.kind}
    kind = f" for {step.kind}" if has_other_kinds else ""
    if step.name.form != "field":
        return of_key, (step.holder and f" {preposition} {step.holder}") + kind
    is_elsewhere_too = any(one.name == step.name and one.place != step.place for one in steps)
    where = f" in {'.'.join(step.place)}" if step.place and is_elsewhere_too else ""
    return of_field, where + kind


def _names(steps: Iterable[Step]) -> str:
    return listed(step.name.text for step in steps)
