"""What a repair does to the users of a CRD, as `crddoc diff` would judge it."""

from collections.abc import Iterator
from typing import Any

from crddoc.diff.changes import changes_between
from crddoc.diff.result import CrdDiff
from crddoc.readers.crd.discover import KIND
from crddoc.readers.crd.model import Body
from crddoc.readers.yaml import as_list, dig


def diff_of(file: str, old: Body | None, new: Body | None) -> CrdDiff:
    name = str(dig(new or old, "metadata", "name"))
    return CrdDiff(name, [file], [file], None, None, changes_between(name, old, new))


def changed_crds(old: Any, new: Any) -> Iterator[tuple[Body | None, Body | None]]:
    """Each CRD that differs between two states of a document, before and after."""
    before, after = _crds_by_name(old), _crds_by_name(new)
    if len(before) == len(after) == 1:  # it may have been renamed
        after = dict(zip(before, after.values(), strict=True))
    for name in before | after:
        if before.get(name) is not after.get(name):
            yield before.get(name), after.get(name)


def _crds_by_name(document: Any) -> dict[str, Body]:
    objects = [document, *as_list(dig(document, "items"))]
    return {
        str(dig(each, "metadata", "name")): each for each in objects if dig(each, "kind") == KIND
    }
