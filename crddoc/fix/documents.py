"""Rewrites the descriptions of one document, and proves that nothing else changed."""

from collections.abc import Mapping
from typing import Any

import yaml

from crddoc.errors import ReadError
from crddoc.fix.scalars import for_helm, habits_of
from crddoc.fix.splice import Edit, Splicer, apply_edits
from crddoc.readers.crd.model import Document
from crddoc.readers.yaml import Keys, dig

# The new text of each description, by its keys from the top of the document. None removes it.
Wanted = Mapping[Keys, str | None]


def rewrite(document: Document, wanted: Wanted, is_chart_template: bool) -> list[Edit]:
    """Edits of the document's text, in order. Raises ReadError if they would not be safe."""
    text, parsed = document.text, document.parse()
    habits = habits_of(text, is_chart_template or bool(parsed.actions))
    splicer = Splicer(text, parsed.masked or text, habits)
    found = set()
    for keys, description in wanted.items():
        trail = document.positions.trail(keys[:-1])
        if len(trail) < len(keys) - 1 or not isinstance(trail[-1][1], yaml.MappingNode):
            raise _refusal(document, keys)
        if isinstance(dig(parsed.data, *keys), dict | list):
            cause = "left as it is: this description is a list or a mapping, not text"
            raise ReadError(document.file, document.positions.line(keys), cause)
        found.add(splicer.edit(trail[-1][0], trail[-1][1], description))
    edits = sorted(found)
    expected = _with_values(
        parsed.data, {keys: new and for_helm(new, habits) for keys, new in wanted.items()}
    )
    try:
        result = Document(document.file, apply_edits(text, edits).encode(), 1).parse()
    except ReadError:
        result = None
    actions = [action.text for action in parsed.actions]
    if not result or result.data != expected or [at.text for at in result.actions] != actions:
        raise _refusal(document, next(iter(wanted)))
    return edits


def _refusal(document: Document, keys: Keys) -> ReadError:
    cause = "left as it is: more than descriptions would change (through an alias, a merge or Helm)"
    return ReadError(document.file, document.positions.line(keys), cause)


def _with_values(data: Any, values: Mapping[Keys, Any]) -> Any:
    """A copy of some data with values set or removed, sharing all that is untouched."""
    below: dict[str | int, dict[Keys, Any]] = {}
    changed = data.copy()
    for (key, *rest), value in values.items():
        if rest:
            below.setdefault(key, {})[tuple(rest)] = value
        elif value is None:
            changed.pop(key, None)
        else:
            changed[key] = value
    for key, nested in below.items():
        changed[key] = _with_values(data[key], nested)
    return changed
