"""The other direction: bullets that claim a step which the code does not have."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from crddoc.rules.sanitisers.steps import KEYED, Rebuild, Trace
from crddoc.rules.sanitisers.text.coverage import Coverage
from crddoc.rules.sanitisers.text.fields import METADATA
from crddoc.rules.sanitisers.text.grammar import (
    EDITS,
    REMOVES,
    SANITISES,
    any_word,
    is_sentence,
    verb_mood,
)
from crddoc.rules.sanitisers.text.wording import Span
from crddoc.rules.sanitisers.text.words import (
    nouns_for,
    squashed,
    stem,
    stems_in,
    telling_stems,
    words_in,
)

# A bullet that starts so describes the function, not a change to its input.
_OTHER_DEED = any_word(
    r"(?:return|log|record|emit|report|panic|fail|error|validate|check|verifie|sort|copie|clone|"
    r"deep-?copie|count|warn|call|convert|marshal|unwrap|skip|ignore|handle)s?"
    r"(?!\s+(?:is|are)\b)|(?:an?\s+)?(?:error|nil|warning)"
)
_OBJECT = re.compile(r"\w+\s+(?:the|an?|all|any|each|every|its|it)\b")
_THE_FUNCTION = any_word(r"^(?:it|this\s+(?:function|method)|also|for|in\s+addition|additionally)")
_KEEPS_ONLY = any_word(r"(?:keeps?\s+)?only")
# How a value is rewritten, which says nothing of where it is.
_OF_TEXT = any_word(
    r"(?:white)?spaces?|characters?|bytes?|length|html|(?:lower|upper)-?cased?|strings?|text|"
    r"(?:trim|truncat|normali[sz]|escap|clamp)\w*"
)
_ABSENT = any_word("no|without")


class Unbacked(NamedTuple):
    statement: int
    # Code that may be behind it after all, and that cannot be read.
    doubt: str = ""


def claims(doc: Coverage) -> list[int]:
    """The bullets that say something is changed."""
    statements = doc.wording.statements
    anchored = {statements[index].parent for index in _backed(doc)}
    return [
        index
        for index, one in enumerate(statements)
        if one.is_claim
        and (one.parent in anchored or _is_own_list(doc, one.parent))
        and _claims(doc, index)
    ]


def _backed(doc: Coverage) -> set[int]:
    return {one.span.statement for mentions in doc.covering.values() for one in mentions}


def _is_own_list(doc: Coverage, lead_in: int | None) -> bool:
    """Whether a list is about this function, when none of its bullets shows that."""
    if lead_in is None:
        return True
    statement = doc.wording.statements[lead_in]
    is_own = (
        lead_in == 0 or SANITISES.search(statement.text) or _THE_FUNCTION.search(statement.text)
    )
    return bool(is_own) and not statement.is_item


def _claims(doc: Coverage, index: int) -> bool:
    statement, clauses = doc.wording.statements[index], doc.wording.clauses[index]
    stated = [statement.text[c.start : c.end] for c in clauses if c.mood == "edit"]
    if clauses and clauses[0].mood == "keep":
        return bool(_KEEPS_ONLY.match(statement.text))
    if not stated or _OTHER_DEED.match(statement.text):
        return False
    if any(verb_mood(text) == "edit" for text in stated) or _ABSENT.match(statement.text):
        return True
    if is_sentence(stated[0]) or _OBJECT.match(statement.text):
        return False
    # A bare name takes its verb from the lead-in.
    lead_in = "" if statement.parent is None else doc.wording.statements[statement.parent].text
    has_verb = EDITS.search(lead_in) or _ABSENT.search(lead_in)
    return bool(has_verb or subjects(doc, index) or len(stated[0].split()) == 1)


def subjects(doc: Coverage, index: int) -> list[Span]:
    """The identifiers that a bullet says are changed."""
    return [span for span in doc.wording.identifiers[index] if doc.wording.mood(span) == "edit"]


def unbacked(doc: Coverage, trace: Trace) -> Iterator[Unbacked]:
    backed = _backed(doc)
    for edit, mentions in doc.mentions.items():
        for span in (one.span for one in mentions if doc.wording.mood(one.span) == "edit"):
            is_named = not span.is_plain or not subjects(doc, span.statement)
            if is_named and (edit.is_incidental or not span.is_plain):
                backed.add(span.statement)
    # A bullet with no identifier may be a loose account of a step that is reported as unlisted.
    loose = {word for edit in doc.missing for word in telling_stems(edit.name.text)}
    loose |= {noun for edit in doc.missing for noun in nouns_for(edit.holder)} - {
        "spec",
        "container",
    }
    loose |= (
        {"empty"} if any(e.is_incidental and e.action == "drop" for e in trace.edits) else set()
    )
    helped = {
        word for name in trace.unseen for word in telling_stems(name) if not EDITS.match(word)
    }
    helped |= {stem(edit.name.text) for edit in doc.missing if edit.action == "filter"}
    has_rewrites = any(edit.action == "set" for edit in trace.required)
    constants = [edit.name.text for edit in doc.missing if edit.name.form == "symbol"]
    for index in claims(doc):
        text = doc.wording.statements[index].text
        stems = set(stems_in(text))
        if index in backed or stems & helped or (stems & loose and not subjects(doc, index)):
            continue
        if has_rewrites and _OF_TEXT.search(text) and not subjects(doc, index):
            continue
        if any(_is_left_out(doc, index, rebuild) for rebuild in trace.rebuilds):
            continue
        doubts = trace.unseen + constants * bool(subjects(doc, index))
        yield Unbacked(index, ", ".join(doubts[:3]))


def _is_left_out(doc: Coverage, index: int, rebuild: Rebuild) -> bool:
    """Whether a bullet may tell of what a rebuilt value does not copy."""
    wording = doc.wording

    def names(field: str) -> bool:
        spans = wording.phrases.get(squashed(words_in(field)), []) + wording.folded.get(field, [])
        return any(span.statement == index and wording.mood(span) == "edit" for span in spans)

    if rebuild.holder in KEYED:
        return names(rebuild.holder)
    fields = {"object": "status spec data", "objectmeta": METADATA}.get(rebuild.holder)
    if fields:
        return any(names(field) for field in fields.split() if field.lower() not in rebuild.copied)
    identifiers = [wording.quote(span).rpartition(".")[2].lower() for span in subjects(doc, index)]
    is_removal = REMOVES.search(wording.statements[index].text)
    return not (is_removal and identifiers and rebuild.copied.issuperset(identifiers))
