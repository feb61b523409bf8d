"""Functions that make, split and test strings."""

import re

from crddoc.rules.sanitisers.code.chance import MAYBE
from crddoc.rules.sanitisers.code.library.calls import Call, Table, Tools
from crddoc.rules.sanitisers.code.library.regexps import globs_of
from crddoc.rules.sanitisers.code.values import (
    Made,
    Ref,
    Several,
    Text,
    Value,
    literal,
)

_AFFIXES = {"HasPrefix": "{}*", "HasSuffix": "*{}", "Contains": "*{}*", "CutPrefix": "{}*"}
_LONGEST_TEXT = 1000

KNOWN = Table()


def joined(parts: list[Value]) -> Text | None:
    """A string put together from parts."""
    texts = [part for part in parts if isinstance(part, Text)]
    if not texts:
        return None
    pattern = "".join(part.pattern if isinstance(part, Text) else "*" for part in parts)
    main = max(texts, key=lambda text: sum(map(str.isalpha, text.name.text)))
    text = main.reading(re.sub(r"\*+", "*", pattern)[:_LONGEST_TEXT])
    return text._replace(depth=min(text.depth for text in texts))


@KNOWN.add("To(?:Upper|Lower)")
def _folded(using: Tools, call: Call) -> Value:
    value = call.at(0)
    if isinstance(value, Text):
        change = str.upper if call.name == "ToUpper" else str.lower
        return value.reading(change(value.pattern))
    return value._replace(any_case=True, is_key=True) if isinstance(value, Ref) else None


@KNOWN.add("Sprintf")
def _format(using: Tools, call: Call) -> Value:
    if not isinstance(layout := call.at(0), Text):
        return None
    pieces = re.split(r"%[^a-zA-Z%]{0,8}[a-zA-Z]", layout.pattern)
    parts: list[Value] = [layout.reading(pieces[0])]
    for index, piece in enumerate(pieces[1:], 1):
        parts += [call.at(index), literal(piece, layout.depth)]
    return joined(parts)


@KNOWN.add("Split|SplitN|Cut|Fields")
def _split(using: Tools, call: Call) -> Value:
    whole, separator = call.at(0), call.at(1)
    if isinstance(whole, Text) and call.name in ("Split", "Fields"):
        made = Made()
        parts = whole.pattern.split(
            separator.pattern or None if isinstance(separator, Text) else None
        )
        made.elements = [whole.reading(part) for part in parts]
        return made
    part = whole._replace(is_key=True) if isinstance(whole, Ref) else None
    return Several([part, None, MAYBE]) if call.name == "Cut" else part


@KNOWN.add("(?:Must)?Compile")
def _compile(using: Tools, call: Call) -> Value:
    made = Made()
    if isinstance(source := call.at(0), Text) and len(source.pattern) <= _LONGEST_TEXT:
        name = source.name._replace(any_case=source.pattern.startswith("(?i)"), constant="")
        globs = globs_of(source.pattern.removeprefix("(?i)"))
        made.elements = [Text(name._replace(text=glob), source.depth) for glob in globs]
    return made


@KNOWN.add(r"HasPrefix|HasSuffix|CutPrefix|Contains(?:String)?|Has|Match(?:String)?|EqualFold")
def _test(using: Tools, call: Call) -> Value:
    subject, other = call.at(0), call.at(1)
    if isinstance(subject, Text) and call.name in ("EqualFold", "Match"):
        subject, other = other, subject
    if isinstance(subject, Made) and not subject.source:
        return using.access.contains(subject, other)
    if not isinstance(other, Text):
        return using.state.undecided(subject, other)
    text = other.reading(_AFFIXES.get(call.name, "{}").format(other.pattern))
    text = text._replace(name=text.name._replace(any_case=call.name == "EqualFold"))
    found = using.state.is_one_of(subject, [text])
    return Several([None, found]) if call.name == "CutPrefix" else found
