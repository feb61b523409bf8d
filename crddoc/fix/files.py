"""Works out what the edits that concern one file make of it."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from crddoc.controllergen.goyaml import file_text
from crddoc.edits import (
    CopyCrd,
    CreateCrd,
    DataEdit,
    DeleteCrd,
    Edit,
    Excerpt,
    InsertItem,
    RemoveValue,
    ReplaceText,
    SetValue,
)
from crddoc.errors import ReadError
from crddoc.files.tree import Tree, join, parent
from crddoc.fix import bundles
from crddoc.fix.data import edited, noun_of
from crddoc.fix.documents import Respeller
from crddoc.fix.notation import UnsafeChangeError
from crddoc.fix.saved import (
    CHANGED_MEANWHILE,
    IN_THE_WAY,
    OLD_LINE_ENDS,
    Rewrite,
    SavedFile,
    new_file,
    refusal,
)
from crddoc.fix.siblings import Renaming, body_like, text_like
from crddoc.fix.splice import Splice, in_order, spliced
from crddoc.fix.verdicts import changed_crds
from crddoc.readers.crd.discover import is_chart_template
from crddoc.readers.crd.model import Body, Document
from crddoc.readers.yaml import dig
from crddoc.schema.compare import same_value


class Applied(NamedTuple):
    """What the edits of one file would do."""

    rewrites: list[Rewrite]  # the file's own, and those of new files beside it
    crds: list[tuple[Body | None, Body | None]]  # before and after
    omissions: list[str]  # each says which new CRD could not be added, and why


def file_of(edit: Edit) -> str:
    if isinstance(edit, ReplaceText | CreateCrd):
        return edit.file
    return edit.sibling.file if isinstance(edit, CopyCrd) else edit.document.file


def apply_edits(tree: Tree, file: str, edits: Sequence[Edit]) -> Applied:
    """Raises ReadError if the file cannot take them all."""
    for edit in edits:
        if isinstance(edit, CreateCrd):
            return _generated(tree, edit, edits)
    return _Editor(tree, file, edits).apply()


def _generated(tree: Tree, edit: CreateCrd, edits: Sequence[Edit]) -> Applied:
    """The generator's file for a new kind. It may take the place of an empty or orphaned one."""
    text = file_text(edit.body, edit.header)
    written = Document(edit.file, text.removeprefix(edit.header).encode(), 1)
    if not same_value(written.parse().data, edit.body):
        raise ReadError(edit.file, 0, "not written: it would not read back as the CRD")
    if not tree.is_file(edit.file):
        return Applied([new_file(edit.file, text)], [(None, edit.body)], [])
    saved = SavedFile(tree, edit.file)
    orphans = [other.document for other in edits if isinstance(other, DeleteCrd)]
    if not _is_emptied(saved, bundles.regrouped(saved, orphans, {})):
        raise refusal(edit.file, IN_THE_WAY)
    old = _document(orphans[0]).parse().data if orphans else None
    rewrite = saved.rewrite([Splice(0, len(saved.text), text)])._replace(counted=("CRD",))
    return Applied([rewrite], [(old, edit.body)], [])


def _is_emptied(saved: SavedFile, splices: list[Splice]) -> bool:
    return not bundles.has_content(spliced(saved.text, in_order(splices)))


def _document(excerpt: Excerpt) -> Document:
    return Document(excerpt.file, excerpt.source, excerpt.first_line)


class _Editor:
    """Gathers the splices that the edits of one existing file come to."""

    def __init__(self, tree: Tree, file: str, edits: Sequence[Edit]) -> None:
        self._tree = tree
        self._saved = SavedFile(tree, file)
        self._edits = edits
        self._splices: list[Splice] = []
        self._counted: list[str] = []  # a noun for each thing that the splices change
        self._data_edits: dict[Excerpt, list[DataEdit]] = {}
        self._joining: dict[str, str] = {}  # the text of each CRD that joins this bundle
        self._leaving: list[Excerpt] = []
        self._result = Applied([], [], [])

    def apply(self) -> Applied:
        for edit in self._edits:
            self._take(edit)
        for excerpt, edits in self._data_edits.items():
            self._change_data(excerpt, edits)
        self._splices += bundles.regrouped(self._saved, self._leaving, self._joining)
        if self._splices:
            self._result.rewrites.append(self._rewrite())
        return self._result

    def _take(self, edit: Edit) -> None:
        match edit:
            case ReplaceText():
                self._replace(edit)
            case CopyCrd():
                self._copy(edit)
            case DeleteCrd():
                self._delete(edit)
            case SetValue() | InsertItem() | RemoveValue():
                self._later(edit)

    def _later(self, edit: DataEdit) -> None:
        """A document is rewritten once, when all its edits are known."""
        document = edit.document._replace(is_generated=False)
        self._data_edits.setdefault(document, []).append(edit)

    def _replace(self, edit: ReplaceText) -> None:
        if edit.source != self._saved.text:
            has_old_line_ends = edit.source == self._saved.text.replace("\r", "\n")
            raise refusal(edit.file, OLD_LINE_ENDS if has_old_line_ends else CHANGED_MEANWHILE)
        self._splices.append(Splice(edit.start, edit.end, edit.text))

    def _change_data(self, excerpt: Excerpt, edits: list[DataEdit]) -> None:
        offset, document = self._saved.offset_of(excerpt), _document(excerpt)
        old = document.parse().data
        new = edited(old, edits)
        respeller = self._respeller(document)
        is_generated = all(edit.document.is_generated for edit in edits)
        try:
            splices = (respeller.regenerated if is_generated else respeller.splices)(document, new)
        except UnsafeChangeError as error:
            line = document.positions.line(edits[0].keys)
            raise refusal(excerpt.file, str(error), line) from None
        splices = [splice.moved(offset) for splice in splices]
        self._result.crds.extend(changed_crds(old, new))
        is_renamed = dig(old, "metadata", "name") != dig(new, "metadata", "name")
        own_file = self._own_file(document, Renaming(old, new)) if is_renamed else ""
        if own_file:  # the generator would leave the old one too
            self._add_file(own_file, splices)
        else:
            self._splices += splices
            self._counted += map(noun_of, edits)

    def _copy(self, edit: CopyCrd) -> None:
        start, document = self._saved.offset_of(edit.sibling), _document(edit.sibling)
        data = document.parse().data
        body = body_like(dig(data, *edit.sibling_keys), edit)
        name = body["metadata"]["name"]
        try:
            if edit.sibling_keys:
                index = bundles.index_among(data["items"], name)
                self._later(InsertItem(edit.sibling, ("items", index), body))
            else:
                self._add_document(document, start, body)
        except UnsafeChangeError as error:
            self._result.omissions.append(f"{name} was not added beside {document.file}: {error}")
        else:
            self._result.crds.append((None, edit.body))

    def _add_document(self, sibling: Document, start: int, body: Body) -> None:
        """In a file of its own, or else in the sibling's."""
        text = text_like(sibling, body, self._respeller(sibling))
        if own_file := self._own_file(sibling, Renaming(sibling.parse().data, body)):
            self._add_file(own_file, [Splice(start, start + len(sibling.text), text)])
        elif sibling.is_json and (self._joining or not self._is_leaving(sibling)):
            raise UnsafeChangeError("that file is not named after its CRD, and JSON has no bundles")
        else:
            self._joining[body["metadata"]["name"]] = text[slice(*bundles.own_span(text))]
            self._counted.append("CRD")

    def _is_leaving(self, document: Document) -> bool:
        deletions = (edit for edit in self._edits if isinstance(edit, DeleteCrd))
        return any(edit.document.source == document.source for edit in deletions)

    def _add_file(self, file: str, splices: list[Splice]) -> None:
        """A changed copy of this one."""
        text = spliced(self._saved.text, splices)
        self._result.rewrites.append(self._saved.sibling(file, text))

    def _own_file(self, sibling: Document, names: Renaming) -> str:
        """A name for a new file, if the sibling has a file to itself that is named after it."""
        if bundles.has_content(self._saved.text.replace(sibling.text, "", 1)):
            return ""
        directory, name = parent(sibling.file), sibling.file.rpartition("/")[2]
        renamed = join(directory, names.in_text(name))
        return renamed if names.is_kind_in(name) and renamed != sibling.file else ""

    def _delete(self, edit: DeleteCrd) -> None:
        if edit.keys:
            self._later(RemoveValue(edit.document, edit.keys))
            return
        self._leaving.append(edit.document)
        self._counted.append("CRD")
        self._result.crds.append((_document(edit.document).parse().data, None))

    def _respeller(self, document: Document) -> Respeller:
        return Respeller(document, self._saved.text, self._is_template)

    @cached_property
    def _is_template(self) -> bool:
        return is_chart_template(self._tree, self._saved.file)

    def _rewrite(self) -> Rewrite:
        if self._leaving and _is_emptied(self._saved, self._splices):
            return self._saved.deletion()
        named = tuple(edit.what for edit in self._edits if isinstance(edit, ReplaceText))
        rewrite = self._saved.rewrite(self._splices)
        return rewrite._replace(counted=tuple(self._counted), named=named)
