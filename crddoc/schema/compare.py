"""The one schema comparison: expected against committed, or base against head."""

from collections.abc import Callable, Iterator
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

_Pair = tuple[Keys, Any, Any]  # a step down, and what each side has there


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
    return bool(old == new) and _same_booleans(old, new, set())


def _same_booleans(old: Any, new: Any, seen: set[tuple[int, int]]) -> bool:
    """Of two values that Python takes for equal. `seen` has the blocks of fields met so far."""
    if not isinstance(old, (dict, list)):
        return isinstance(old, bool) == isinstance(new, bool)
    # This runs for every node of a schema, and most values are texts, which need no call.
    for key, value in old.items() if isinstance(old, dict) else enumerate(old):
        if type(value) is str or value is (other := new[key]):
            continue
        if key == "properties":
            if (id(value), id(other)) in seen:
                continue
            seen.add((id(value), id(other)))
        if not _same_booleans(value, other, seen):
            return False
    return True


def made_of(model: Any, data: Any) -> Any:
    """Some data, with the model's own objects in place of the parts that are the same.

    Python does not look into an object to compare it with itself. So whatever compares the two
    from then on pays only for the parts that differ.
    """
    if same_value(model, data):
        return model
    if isinstance(model, dict) and isinstance(data, dict):
        return {key: made_of(model.get(key), value) for key, value in data.items()}
    if isinstance(model, list) and isinstance(data, list):
        return [*map(made_of, model, data), *data[len(model) :]]
    return data


def differences(
    old: Schema, new: Schema, same_subtree: Callable[[Any, Any], bool] = same_value
) -> list[Difference]:
    """Every difference, parents first. The order of `required` is not one.

    Subtrees that `same_subtree` accepts are not entered.
    """
    return [] if same_subtree(old, new) else list(_differences(old, new, (), same_subtree))


def _differences(
    old: Schema, new: Schema, keys: Keys, same_subtree: Callable[[Any, Any], bool]
) -> Iterator[Difference]:
    nested: list[_Pair] = []
    for keyword in old | new:
        before, after = old.get(keyword, ABSENT), new.get(keyword, ABSENT)
        if pairs := _nodes_under(keyword, before, after):
            nested += pairs
        elif not (same_value(before, after) or _same_required(keyword, before, after)):
            yield Difference(keys, keyword, before, after, old, new)
    for step, before, after in nested:
        if isinstance(before, dict) and isinstance(after, dict):
            if not same_subtree(before, after):
                yield from _differences(before, after, keys + step, same_subtree)
        elif not same_value(before, after):
            yield Difference(keys + step, FIELD, before, after, old, new)


def _nodes_under(keyword: str, old: Any, new: Any) -> list[_Pair]:
    """Nothing where a keyword is to be compared as one value."""
    if keyword == "properties":
        old, new = ({} if side is ABSENT else side for side in (old, new))
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return []
    if keyword == "properties":
        names = sorted(old | new)
        return [((keyword, name), old.get(name, ABSENT), new.get(name, ABSENT)) for name in names]
    return [((keyword,), old, new)] if keyword in ELEMENTS else []


def _same_required(keyword: str, old: Any, new: Any) -> bool:
    return (
        keyword == "required"
        and isinstance(old, list)
        and isinstance(new, list)
        and sorted(map(repr, old)) == sorted(map(repr, new))
    )
