"""Applies JSON patches and merge patches, as kustomize and `kubectl patch` do.

An operation whose place is missing is passed over, for it may lie in a type whose source is absent.
"""

from functools import reduce
from typing import Any

from crddoc.readers.crd.discover import KIND
from crddoc.readers.yaml import Keys, dig, load_all
from crddoc.rules.crds.recipes.edits.data import merged, with_value, without
from crddoc.rules.crds.recipes.edits.patterns import TextPattern
from crddoc.rules.crds.recipes.model import LaterEdit, UnreadableEditError
from crddoc.schema.keywords import RULES


def patched(edit: LaterEdit, crd: dict[str, Any]) -> Any:
    name = str(dig(crd, "metadata", "name"))
    if edit.crd and not TextPattern(f"^(?:{edit.crd})$").is_in(name):
        return crd
    result = crd
    for patch in filter(None, load_all(edit.script, edit.origin.file)):
        result = _with_patch(result, patch, edit, name)
    return _without_new_metadata(result, crd) if edit.language == "kustomize" else result


def _with_patch(crd: Any, patch: Any, edit: LaterEdit, name: str) -> Any:
    if isinstance(patch, list):
        return reduce(_operated, patch, crd)
    if not isinstance(patch, dict):
        raise UnreadableEditError("the patch is not known")
    if not (edit.crd or _is_for(patch, name)):
        return crd
    merge = _overlaid if edit.language == "overlay" else merged
    return with_value(merge(crd, patch), ("metadata", "name"), name)


def _without_new_metadata(crd: Any, before: dict[str, Any]) -> Any:
    """kustomize goes on to fill these in, from `vars` and `replacements`. No Go is behind them."""
    places = [
        ("metadata", section, key)
        for section in ("labels", "annotations")
        for key in dig(crd, "metadata", section) or ()
    ]
    return without(crd, (keys for keys in places if dig(before, *keys) is None))


def _is_for(patch: dict[str, Any], name: str) -> bool:
    return patch.get("kind", KIND) == KIND and dig(patch, "metadata", "name") in (None, name)


def _operated(crd: Any, operation: dict[str, Any]) -> Any:
    verb, keys = operation["op"], _keys(crd, operation["path"])
    holder = dig(crd, *keys[:-1])
    if verb == "test" or not keys or not isinstance(holder, dict | list):
        return crd
    if verb == "remove":
        return without(crd, [keys])
    value = operation.get("value")
    if verb in ("copy", "move"):
        source = _keys(crd, operation["from"])
        value = dig(crd, *source)
        crd = without(crd, [source] if verb == "move" else [])
    if verb != "replace" and isinstance(index := keys[-1], int):
        return with_value(crd, keys[:-1], [*holder[:index], value, *holder[index:]])
    return with_value(crd, keys, value)


def _keys(data: Any, pointer: str) -> Keys:
    keys: list[str | int] = []
    for step in pointer.split("/")[1:]:
        key = step.replace("~1", "/").replace("~0", "~")
        keys.append(_index(data, key) if isinstance(data, list) else key)
        data = dig(data, keys[-1])
    return tuple(keys)


def _index(items: list[Any], step: str) -> int:
    """A number, `-` for the end, or yaml-patch's `name=v1`."""
    if step.isdecimal():
        return int(step)
    key, _, value = step.partition("=")
    return next((n for n, item in enumerate(items) if dig(item, key) == value), len(items))


def _overlaid(data: Any, patch: Any) -> Any:
    """Like a merge patch, but versions merge by name, and rules and required fields add up."""
    if not (isinstance(data, dict) and isinstance(patch, dict)):
        return patch
    # An overlay's annotations only say which feature gate it is for.
    changes = {key: value for key, value in patch.items() if key != "annotations"}
    return data | {key: _overlaid_at(key, data.get(key), value) for key, value in changes.items()}


def _overlaid_at(key: str, old: Any, new: Any) -> Any:
    if key == "versions" and isinstance(old, list):
        by_name = {version["name"]: version for version in new}
        return [_overlaid(version, by_name.get(version["name"], {})) for version in old]
    if key in (RULES, "required") and isinstance(old, list):
        return [*old, *(item for item in new if item not in old)]
    return _overlaid(old, new)
