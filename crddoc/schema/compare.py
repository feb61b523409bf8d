"""The one schema comparison: expected against committed, or base against head."""

from collections.abc import Callable
from typing import Any, Final, NamedTuple

from crddoc.readers.yaml import Keys
from crddoc.schema.walk import ELEMENTS, Schema, schema_path


class _Absent:
    def __repr__(self) -> str:
        return "ABSENT"

    def __reduce__(self) -> str:
        return "ABSENT"


ABSENT: Final = _Absent()  # not None, which `default: null` holds
FIELD: Final = ""  # the keyword of a property that only one side has


class Difference(NamedTuple):
    """One keyword that differs at one node, or one property on one side only."""

    keys: Keys  # from the schema's root to the node; for FIELD, to the property
    keyword: str
    old: Any
    new: Any
    old_node: Schema  # for FIELD, the object that holds or lacks the property
    new_node: Schema

    @property
    def path(self) -> str:
        return schema_path(self.keys)


def same_value(old: Any, new: Any) -> bool:
    """Equality as JSON has it. Python's own takes `True` for `1`."""
    return bool(old == new) and _same_booleans(old, new)


def _same_booleans(old: Any, new: Any) -> bool:
    if old is new:
        return True
    if not isinstance(old, (dict, list)):
        return isinstance(old, bool) == isinstance(new, bool)
    # This runs for every node of a schema, and most values are texts, which need no call.
    for key, value in old.items() if isinstance(old, dict) else enumerate(old):
        if type(value) is not str and not _same_booleans(value, new[key]):
            return False
    return True


def differences(
    old: Schema, new: Schema, same_subtree: Callable[[Any, Any], bool] = same_value
) -> list[Difference]:
    """Every difference, parents first. The order of `required` is not one.

    Subtrees that `same_subtree` accepts are not entered.
    """
    found: list[Difference] = []

    def compare(old: Schema, new: Schema, keys: Keys) -> None:
        nested = []
        for keyword in old | new:
            before, after = old.get(keyword, ABSENT), new.get(keyword, ABSENT)
            if keyword == "properties" and _are_properties(before) and _are_properties(after):
                before, after = old.get(keyword, {}), new.get(keyword, {})
                if before or after:
                    nested += [
                        ((keyword, name), before.get(name, ABSENT), after.get(name, ABSENT))
                        for name in sorted(before | after)
                    ]
                    continue
                before, after = old.get(keyword, ABSENT), new.get(keyword, ABSENT)
            if keyword in ELEMENTS and isinstance(before, dict) and isinstance(after, dict):
                nested.append(((keyword,), before, after))  # type: ignore[arg-type]
            elif not (same_value(before, after) or _same_required(keyword, before, after)):
                found.append(Difference(keys, keyword, before, after, old, new))
        for step, before, after in nested:
            if not (isinstance(before, dict) and isinstance(after, dict)):
                if not same_value(before, after):
                    found.append(Difference(keys + step, FIELD, before, after, old, new))
            elif not same_subtree(before, after):
                compare(before, after, keys + step)

    if not same_subtree(old, new):
        compare(old, new, ())
    return found


def _are_properties(value: Any) -> bool:
    return value is ABSENT or isinstance(value, dict)


def _same_required(keyword: str, old: Any, new: Any) -> bool:
    return (
        keyword == "required"
        and isinstance(old, list)
        and isinstance(new, list)
        and sorted(map(repr, old)) == sorted(map(repr, new))
    )
