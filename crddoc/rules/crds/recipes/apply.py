"""Applies a recipe's later edits to the expected CRD, as far as the file bears them out."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from crddoc.errors import CrddocError, ReadError
from crddoc.readers.crd.discover import KIND
from crddoc.readers.crd.model import Document
from crddoc.readers.yaml import Keys, dig
from crddoc.rules.crds.recipes.changes import EditedPlace, carry_over, is_borne_out
from crddoc.rules.crds.recipes.model import LaterEdit, UnreadableEditError
from crddoc.rules.crds.recipes.unedited import UneditedSchemas

_TEXT_EDITORS = ("sed", "sed -E", "perl")
# What a filter or a patch raises when the data has another shape than it takes for granted.
_MISFITS = (
    TypeError,
    ValueError,
    KeyError,
    AttributeError,
    RecursionError,
    TimeoutError,
    ReadError,
)


class Edited(NamedTuple):
    expected: dict[str, Any]
    applied: list[tuple[LaterEdit, list[Keys]]]  # each with the places that it changed
    refuted: list[LaterEdit]  # the file shows that these were not made
    unread: list[tuple[LaterEdit, str]]  # each with the reason


def apply_edits(
    edits: Sequence[LaterEdit], expected: dict[str, Any], committed: dict[str, Any] | None
) -> Edited:
    """The expected CRD is not changed, and the nodes of the result still know their Go.

    A later edit may undo an earlier one, so all are applied before any is judged. With no
    committed file, nothing speaks against any.
    """
    # A stated edit needs no evidence, so it is made wherever it applies.
    if not any(edit.is_stated for edit in edits):
        unedited = UneditedSchemas(committed, takes_fields=not any(map(_spans_lines, edits)))
        edited = _applied(edits, expected, committed, unedited)
        # An edit of a schema must be borne out in the parts that were taken out, too.
        if not any(_edits_text_of_schema(*pair) for pair in edited.applied):
            return edited
    return _applied(edits, expected, committed, UneditedSchemas(None, takes_fields=False))


def _edits_text_of_schema(edit: LaterEdit, places: list[Keys]) -> bool:
    return edit.language in _TEXT_EDITORS and any(keys[3:4] == ("schema",) for keys in places)


def _applied(
    edits: Sequence[LaterEdit],
    expected: dict[str, Any],
    committed: dict[str, Any] | None,
    unedited: UneditedSchemas,
) -> Edited:
    refuted: list[LaterEdit] = []
    while True:
        editing = _Editing(expected, committed, unedited)
        for edit in edits:
            if edit not in refuted:
                editing.apply(edit)
        belied = [
            edit
            for edit, places in editing.applied
            if not (edit.is_stated or is_borne_out(places, editing.crd))
        ]
        if not belied:
            applied = [(edit, [place.keys for place in places]) for edit, places in editing.applied]
            return Edited(editing.crd, applied, refuted, editing.unread)
        refuted += belied


def _spans_lines(edit: LaterEdit) -> bool:
    """Whether what an editor does to one line may depend on another."""
    if edit.language not in ("sed", "sed -E"):
        return edit.language == "perl"
    from crddoc.rules.crds.recipes.edits.sed import goes_line_by_line

    return not goes_line_by_line(edit.script, is_extended=edit.language == "sed -E")


class _Editing:
    def __init__(
        self, expected: dict[str, Any], committed: dict[str, Any] | None, unedited: UneditedSchemas
    ) -> None:
        self.crd = expected
        self.applied: list[tuple[LaterEdit, list[EditedPlace]]] = []
        self.unread: list[tuple[LaterEdit, str]] = []
        self._committed = committed
        self._unedited = unedited
        self._text = ""  # the file, while one text editor follows another

    def apply(self, edit: LaterEdit) -> None:
        try:
            self._take(edit, self._result(edit))
        except UnreadableEditError as error:
            self._give_up(edit, str(error))
        except _MISFITS:
            self._give_up(edit, "it does not fit the CRD")

    def _take(self, edit: LaterEdit, result: Any) -> None:
        """A result that is no CRD is a part of the file, or something that was looked up in it."""
        if dig(result, "kind") == KIND and isinstance(dig(result, "spec", "versions"), list):
            self.crd, places = carry_over(self.crd, result, self._committed)
            self.applied += [(edit, places)] if places else []
        elif edit.is_stated:
            raise UnreadableEditError("its result is no CRD")

    def _give_up(self, edit: LaterEdit, reason: str) -> None:
        if edit.is_stated:
            raise CrddocError(f"{edit.origin}: the edit cannot be applied: {reason}")
        self.unread.append((edit, reason))

    def _result(self, edit: LaterEdit) -> Any:
        if edit.language in _TEXT_EDITORS:
            from crddoc.controllergen.goyaml import file_text

            before = self._text or file_text(self._unedited.taken_from(self.crd))
            self._text = _edited_text(edit.language, edit.script, before)
            if self._text == before:
                return self.crd
            return self._unedited.restored_to(_read_back(self._text))
        self._text = ""
        if edit.language in ("yq", "jq"):
            from crddoc.rules.crds.recipes.edits.jq import filtered

            return filtered(edit.script, self.crd, is_yq=edit.language == "yq")
        from crddoc.rules.crds.recipes.edits.patches import patched

        return patched(edit, self.crd)


@lru_cache(maxsize=8)  # the copies of a kind tend to go through the same edits
def _edited_text(language: str, script: str, text: str) -> str:
    if language == "perl":
        from crddoc.rules.crds.recipes.edits.perl import perl_edited

        return perl_edited(script, text)
    from crddoc.rules.crds.recipes.edits.sed import sed_edited

    return sed_edited(script, text, is_extended=language == "sed -E")


def _read_back(text: str) -> Any:
    """An edit may leave broken YAML for the next one to mend."""
    try:
        return Document("", text.encode(), 1).parse().data
    except ReadError:
        return None
