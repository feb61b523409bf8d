"""What a finding says should be so. Rules state edits; only `fix` turns them into bytes.

An edit holds the reading that it was worked out from, and is never applied to any other.
Its `place` is the related place that it repairs: ignoring that place drops the edit.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from crddoc.findings import Place
    from crddoc.readers.yaml import Keys


class Excerpt(NamedTuple):
    """One YAML or JSON document of a file, as `Tree.source` gave it."""

    file: str
    source: bytes
    first_line: int = 1
    # controller-gen writes this very file, and nothing changes it afterwards.
    is_generated: bool = False


class SetValue(NamedTuple):
    """Give these keys a value. Keys and indices are those of the document as it was read.

    The value may be a whole subtree or list: only the bytes that differ are rewritten.
    """

    document: Excerpt
    keys: "Keys"
    value: Any
    place: "Place | None" = None

    def __hash__(self) -> int:
        return hash((self.document, self.keys))


class InsertItem(NamedTuple):
    """Add an item to a list. The last key is the index that it goes before, or the length."""

    document: Excerpt
    keys: "Keys"
    value: Any
    place: "Place | None" = None

    def __hash__(self) -> int:
        return hash((self.document, self.keys))


class RemoveValue(NamedTuple):
    """Take a key out of a mapping, or an item out of a list."""

    document: Excerpt
    keys: "Keys"
    place: "Place | None" = None


class ReplaceText(NamedTuple):
    """Replace the characters from `start` up to `end`."""

    file: str
    source: str  # the whole file, as `Tree.text` gave it
    start: int
    end: int
    text: str
    what: str  # for the summary, such as "the values table"
    place: "Place | None" = None


class CreateCrd(NamedTuple):
    """Write a new file as controller-gen would."""

    file: str
    body: dict[str, Any]
    header: str = ""  # the text of the generator's `headerFile`
    place: "Place | None" = None

    def __hash__(self) -> int:
        return hash(self.file)


class CopyCrd(NamedTuple):
    """Add a CRD beside a sibling, in its bundle or its directory, and in the sibling's style."""

    sibling: Excerpt
    sibling_keys: "Keys"  # not empty for an item of a List
    body: dict[str, Any]
    # The sibling's metadata as its Go gives it. What the committed one adds or omits carries over.
    sibling_metadata: dict[str, Any]
    place: "Place | None" = None

    def __hash__(self) -> int:
        return hash((self.sibling, self.body["metadata"]["name"]))


class DeleteCrd(NamedTuple):
    """Take a CRD out of its file, and delete a file that is left empty. Needs `--prune`.

    The other edits of the same finding, such as a kustomization's entry, wait for `--prune` too.
    """

    document: Excerpt
    keys: "Keys" = ()  # not empty for an item of a List
    place: "Place | None" = None


DataEdit = SetValue | InsertItem | RemoveValue
Edit = DataEdit | ReplaceText | CreateCrd | CopyCrd | DeleteCrd
