"""Makes a new CRD look like one that is already there: its metadata, wrapping and file name."""

import re
from collections.abc import Iterable
from typing import Any

from crddoc.edits import CopyCrd
from crddoc.fix.documents import Respeller
from crddoc.fix.notation import UnsafeChangeError
from crddoc.fix.splice import spliced
from crddoc.readers.crd.model import Body, Document
from crddoc.readers.helm.masking import MaskedAction
from crddoc.readers.yaml import as_mapping, dig
from crddoc.regexes import lazy_regex

_WORD_START = lazy_regex(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def body_like(sibling: Body, edit: CopyCrd) -> Body:
    """The new CRD, with what the build or a person added to the sibling or took from it."""
    names = Renaming(sibling, edit.body)
    metadata = _carried(
        as_mapping(sibling.get("metadata")), edit.sibling_metadata, edit.body["metadata"], names
    )
    # A conversion webhook is written for one kind.
    settings = {key: value for key, value in sibling["spec"].items() if key != "conversion"}
    body = sibling | {"metadata": metadata, "spec": settings | edit.body["spec"]}
    if dig(sibling, "status", "acceptedNames", "kind"):  # a cluster's word on the sibling
        del body["status"]
    return body


def _carried(committed: Body, generated: Body, new: Body, names: "Renaming") -> Body:
    """`new`, changed in the way that `generated` became `committed`."""
    result = {key: value for key, value in new.items() if key in committed or key not in generated}
    for key, value in committed.items():
        if isinstance(value, dict):
            before, after = as_mapping(generated.get(key)), as_mapping(new.get(key))
            result[key] = _carried(value, before, after, names)
        elif key not in generated:
            result[key] = names.in_value(value)
    return {key: value for key, value in result.items() if value != {}}


def text_like(sibling: Document, body: Body, respeller: Respeller) -> str:
    """The sibling's document, holding another CRD. Raises UnsafeChangeError."""
    names = Renaming(sibling.parse().data, body)
    # Emptied first, so that no comment or action from inside the sibling's schema is left.
    emptied = body | {"spec": body["spec"] | {"versions": []}}
    document = sibling
    for data in (emptied, body):
        splices = respeller.splices(document, data, keeps_actions=False)
        document = Document(sibling.file, spliced(document.text, splices).encode(), 1)
    if _open_blocks(document.actions) != _open_blocks(sibling.actions):
        raise UnsafeChangeError("a Helm block reaches into its sibling's schema")
    for action in document.actions:
        if action.role == "open" and names.is_named_in(action.text):
            raise UnsafeChangeError(f"its sibling has a switch of its own, {action.text}")
    return re.sub(r"(?m)^#.*", lambda comment: names.in_text(comment[0]), document.text)


def _open_blocks(actions: tuple[MaskedAction, ...]) -> int:
    roles = [action.role for action in actions]
    return roles.count("open") - roles.count("end")


class Renaming:
    """Replaces the ways of spelling one CRD's names by another's."""

    def __init__(self, old: Body, new: Body) -> None:
        self._old_name, self._new_name = (str(dig(crd, "metadata", "name")) for crd in (old, new))
        # Where a kind's spellings coincide, the earlier one is meant.
        pairs = zip(_kind_spellings(old), _kind_spellings(new), strict=True)
        self._kinds = dict(reversed(list(pairs)))
        self._all = {_group(old): _group(new)} | self._kinds

    def in_text(self, text: str) -> str:
        return _words(self._all).sub(lambda word: self._all[word[0]], text)

    def is_kind_in(self, text: str) -> bool:
        return any(word in self._kinds for word in _words(self._all).findall(text))

    def in_value(self, value: Any) -> Any:
        """Only the full name is sure to mean the CRD: an operator is often named after a kind."""
        return value.replace(self._old_name, self._new_name) if isinstance(value, str) else value

    def is_named_in(self, action: str) -> bool:
        """Whether the last word of a Helm condition, as in `.Values.crds.widgets`, is the kind."""
        switches = re.findall(r"\.(\w+)(?![\w.])|\.crds?\.(\w+)", action, re.IGNORECASE)
        words = " ".join(word for found in switches for word in found).lower()
        return any(kind.lower() in words for kind in self._kinds)


def _words(words: Iterable[str]) -> re.Pattern[str]:
    longest_first = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.compile(f"(?<![A-Za-z0-9])(?:{longest_first})(?![a-z0-9])")


def _group(crd: Body) -> str:
    return str(dig(crd, "metadata", "name")).partition(".")[2]


def _kind_spellings(crd: Body) -> list[str]:
    kind = str(dig(crd, "spec", "names", "kind"))
    plural = str(dig(crd, "metadata", "name")).partition(".")[0]
    words = _WORD_START.sub(" ", kind).lower().split()
    # The plural, cut where the kind's words end.
    stem = "".join(words[:-1])
    plural_words = [*words[:-1], plural.removeprefix(stem)] if plural.startswith(stem) else [plural]
    joined = [mark.join(parts) for mark in "-_" for parts in (plural_words, words)]
    return [plural, kind.lower(), *joined, kind]
