"""Finds the CRD documents that differ between two sides, by their bytes alone."""

import codecs
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from operator import attrgetter
from typing import NamedTuple

from crddoc.diff.links import Listing
from crddoc.diff.matching import take_pairs
from crddoc.diff.sides import Side, Sides
from crddoc.errors import MissingFileError, ReadError
from crddoc.files.revision import Revision
from crddoc.files.tree import ancestors, decode, join, parent
from crddoc.parallel import in_background
from crddoc.readers.crd.discover import (
    KIND,
    SUFFIXES,
    declares_crd,
    documents,
    is_chart_template,
    mentions_crd,
)
from crddoc.readers.crd.model import Document
from crddoc.readers.helm.charts import is_chart
from crddoc.readers.yaml import load_all
from crddoc.regexes import lazy_regex

SCHEMA_KEY = b"openAPIV3Schema"

_DOTTED_NAME = lazy_regex(rb"""name["']?\s*+:\s*+["']?([\w-]++\.[\w.-]++)""")
_LFS_POINTER = b"version https://git-lfs"
_FIRST_BATCH, _LARGEST_BATCH = 16, 1024
_MOST_NAMES_SEARCHED = 10
_content = attrgetter("content")


class SideDocument(NamedTuple):
    """A document that may hold CRDs."""

    side: Side
    key: str
    document: Document
    is_template: bool = False
    outer_actions: tuple[str, ...] = ()  # those of earlier documents that still bear on it
    inputs: str = ""  # stands for the values, helpers and files that its actions read

    @property
    def content(self) -> tuple[bytes, tuple[str, ...], str]:
        """Equal for two documents that render alike."""
        return self.document.source.removeprefix(b"---\n"), self.outer_actions, self.inputs


class SideError(NamedTuple):
    """A file of one side that cannot be read."""

    side: Side
    error: ReadError


class ChangedDocuments:
    """The documents that only the base has, those that only the head has, and the rest."""

    def __init__(self, sides: Sides) -> None:
        self._sides = sides
        listings = Listing(sides.base, sides), Listing(sides.head, sides)
        self._paths = listings[0].paths, listings[1].paths
        self.base: list[SideDocument] = []
        self.head: list[SideDocument] = []
        self.moved: list[tuple[SideDocument, SideDocument]] = []
        self.failures = [SideError(of.side, error) for of in listings for error in of.errors]
        self._kept: list[SideDocument] = []  # the unchanged documents of changed files
        manifests = [key for key in self._paths[0] | self._paths[1] if _is_manifest(key)]
        suspects = self._suspects(manifests)
        self._unchanged = sorted(set(manifests) - set(suspects))
        self._sort_out(suspects)
        self._set_aside_moved()

    def _suspects(self, manifests: list[str]) -> list[str]:
        """The keys of the files that may differ."""
        changed = self._sides.changed
        if changed is None:
            return sorted(filter(self._sides.selects, manifests))
        old, new = self._paths
        paths = old | new
        touched = {*changed, *self._links_to(changed, [paths[key] for key in manifests])}
        charts = _charts_with_changed_inputs(self._sides.head, changed)

        def may_differ(key: str) -> bool:
            path = paths[key]
            renders_otherwise = bool(charts) and not charts.isdisjoint(ancestors(path))
            return path in touched or old.get(key) != new.get(key) or renders_otherwise

        return sorted(filter(self._sides.selects, filter(may_differ, manifests)))

    def _links_to(self, changed: Collection[str], paths: list[str]) -> set[str]:
        """Links to a changed file that would not be compared under its own name."""
        side = self._with_every_blob()
        assert isinstance(side.tree, Revision)
        links = list(filter(side.tree.is_link, paths))
        side.prefetch(links)
        found = set()
        for link in links:
            try:
                target = side.tree.target(link)
            except ReadError:
                continue
            key = side.key_of(target)
            is_compared = key is not None and _is_manifest(key) and self._sides.selects(key)
            if target in changed and not is_compared:
                found.add(link)
        return found

    def _with_every_blob(self) -> Side:
        """A side to read unchanged files from. A sparse work tree would lack some."""
        return self._sides.head if self._sides.head.commit else self._sides.base

    def _sort_out(self, keys: list[str]) -> None:
        base, head = self._sides.base, self._sides.head
        wait_for_base = in_background(lambda: self._prefetch(base, keys))
        self._prefetch(head, keys)
        wait_for_base()
        for key in keys:
            old, new = self._sources(base, key), self._sources(head, key)
            if bool(old) != bool(new) and not (old or new)[0].is_template:
                self._check_readable(head if old else base, key)
            self._kept += [kept for _, kept in take_pairs(old, new, _content)]
            self.base += old
            self.head += new

    def _prefetch(self, side: Side, keys: Iterable[str]) -> None:
        paths = self._paths_of(side)
        side.prefetch(paths[key] for key in keys if key in paths)

    def _sources(self, side: Side, key: str) -> list[SideDocument]:
        path = self._paths_of(side).get(key)
        try:
            return _read(side, key, path) if path else []
        except MissingFileError:
            return []
        except ReadError as error:
            changed = self._sides.changed
            if changed is None or error.file in changed or side.tree.is_link(path or ""):
                self.failures.append(SideError(side, error))
            return []

    def _check_readable(self, side: Side, key: str) -> None:
        """A file that holds a CRD on the other side only may be damaged, not rewritten."""
        path = self._path(side, key)
        try:
            if not is_chart_template(side.tree, path):
                load_all(side.tree.text(path), path)
        except MissingFileError:
            pass
        except ReadError as error:
            self.failures.append(SideError(side, error))

    def _set_aside_moved(self) -> None:
        """Documents that went unchanged from a deleted file to a new one."""
        gone = [old for old in self.base if not self._has_file(self._sides.head, old.key)]
        come = [new for new in self.head if not self._has_file(self._sides.base, new.key)]
        self.moved = take_pairs(gone, come, _content)
        moved = {id(source) for pair in self.moved for source in pair}
        self.base = [source for source in self.base if id(source) not in moved]
        self.head = [source for source in self.head if id(source) not in moved]

    def _paths_of(self, side: Side) -> dict[str, str]:
        return self._paths[1] if side is self._sides.head else self._paths[0]

    def _path(self, side: Side, key: str) -> str:
        return self._paths_of(side).get(key) or join(side.scope, key)

    def _has_file(self, side: Side, key: str) -> bool:
        return side.tree.is_file(self._path(side, key))

    def unchanged(self, names: Collection[str] = ()) -> Iterator[SideDocument]:
        """The CRD documents that are the same on both sides, read only as far as asked for.

        With `names`, files that hold none of them may be left out.
        """
        yield from filter(looks_complete, self._kept)
        side = self._with_every_blob()
        for key, path in self._unchanged_files(side):
            with suppress(ReadError):  # whatever it holds, it did not change
                if _may_hold(side.tree.read(path), names):
                    yield from filter(looks_complete, _read(side, key, path))

    def _unchanged_files(self, side: Side) -> Iterator[tuple[str, str]]:
        """The likeliest come first, so that asking whether there is any CRD reads little."""
        keys = [key for key in self._unchanged if self._has_file(side, key)]
        keys.sort(key=lambda key: "crd" not in key.lower())
        start, size = 0, _FIRST_BATCH
        while start < len(keys):
            batch = filter(self._sides.selects, keys[start : start + size])
            paths = {key: self._path(side, key) for key in batch}
            side.prefetch(paths.values())
            yield from paths.items()
            start, size = start + size, min(size * 4, _LARGEST_BATCH)


def _may_hold(source: bytes, names: Collection[str]) -> bool:
    is_worth_searching = 0 < len(names) <= _MOST_NAMES_SEARCHED
    if not is_worth_searching:
        return True
    return KIND.encode() in source and any(name.encode() in source for name in names)


def looks_complete(source: SideDocument) -> bool:
    """Whether a document is more than a patch, as far as its bytes tell."""
    content = source.document.source
    has_spec = SCHEMA_KEY in content or b"scope" in content or source.is_template
    return has_spec and declares_crd(source.document)


def names_in(source: SideDocument) -> set[str]:
    """The names of the CRDs in a document, and perhaps a few other dotted words."""
    return {name.decode() for name in _DOTTED_NAME.findall(source.document.source)}


def _is_manifest(key: str) -> bool:
    return key.endswith((*SUFFIXES, ".tpl")) or not key  # a file named outright may have any name


def _charts_with_changed_inputs(side: Side, changed: Collection[str]) -> set[str]:
    """The `templates` directories whose files may render otherwise although they are the same."""
    directories = {
        directory
        for path in changed
        if "/templates/" not in "/" + path or path.rpartition("/")[2].startswith("_")
        for directory in ancestors(parent(path))
    }
    return {join(d, "templates") for d in directories if is_chart(side.tree, d)}


def _read(side: Side, key: str, path: str) -> list[SideDocument]:
    source = side.tree.source(path)
    _refuse_disguised(source, path)
    if KIND.encode() not in source:
        return []
    found = [SideDocument(side, key, document) for document in documents(path, source)]
    if _is_template(side, path, source):
        found = _as_templates(found, side, path)
    return [candidate for candidate in found if _may_be_crd(candidate.document)]


def _refuse_disguised(source: bytes, path: str) -> None:
    """A search of these bytes would pass over a CRD in silence."""
    if source.startswith(_LFS_POINTER):
        raise ReadError(path, 0, "it is a Git LFS pointer; compare two checked-out directories")
    is_utf16 = source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if is_utf16 and KIND in source.decode("utf-16", "ignore"):
        decode(source, path)  # raises, with the remedy


def _is_template(side: Side, path: str, source: bytes) -> bool:
    """Outside a chart too, for no plain YAML starts a line with an action."""
    if is_chart_template(side.tree, path):
        return b"{{" in source
    return source.startswith(b"{{") or b"\n{{" in source


def _as_templates(found: list[SideDocument], side: Side, path: str) -> list[SideDocument]:
    from crddoc.readers.helm.inputs import document_contexts

    contexts = document_contexts(side.tree, path, (plain.document.source for plain in found))
    return [
        plain._replace(is_template=True, outer_actions=outer, inputs=inputs)
        for plain, (outer, inputs) in zip(found, contexts, strict=True)
    ]


def _may_be_crd(document: Document) -> bool:
    return mentions_crd(document) and (declares_crd(document) or SCHEMA_KEY in document.source)
