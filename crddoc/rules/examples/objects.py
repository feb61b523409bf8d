"""Finds the objects of some API groups in YAML, JSON and Markdown files."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from textwrap import dedent
from typing import Any, NamedTuple

from crddoc.analyses import Focus
from crddoc.controllergen.generate import GroupKind
from crddoc.errors import MissingFileError, ReadError
from crddoc.findings import Skip, skip_unreadable
from crddoc.project import Project
from crddoc.reach import Input, Reach
from crddoc.readers.crd.discover import SUFFIXES, is_chart_template, read_crds
from crddoc.readers.markdown.code import code_blocks
from crddoc.readers.yaml import Keys, Positions, as_list, comments, dig, load, split_documents
from crddoc.regexes import lazy_regex
from crddoc.rules.crds.inventory import Inventory
from crddoc.rules.examples import intent

_GROUP = lazy_regex(rb"""apiVersion["']?: *["']?([a-z0-9.-]+)/""")
_KIND = lazy_regex(rb"""kind["']?: *["']?(\w+)""")
_HERE_DOCUMENT = lazy_regex(r"""(?ms)<<-? *["']?(\w+)["']?[^\n]*\n(.*?)^\s*\1\b""")
_PROMPT = lazy_regex(r"(?m)^\$ .*")
# A line that stands for lines left out: `...`, `- ...`, `[...]`, `<snip>` and the like.
_ELISION = lazy_regex(r"(?m)^([ \t]*+(?:- +)?)(?:[\[(]? ?(?:\.{3}|…).*|<[^>\n]*>[ \t]*)$")
_COMMENTED_ELISION = lazy_regex(r"(?m)^[ \t]*# *[\[(]?(?:\.{3}|…)")


class _Text:
    """A document's text, which is gone through once for all the items of a List."""

    def __init__(self, text: str, first_line: int) -> None:
        self._text = text
        self._first_line = first_line

    @cached_property
    def positions(self) -> Positions:
        return Positions(self._text, self._first_line)

    @cached_property
    def is_disowned(self) -> bool:
        return any(intent.is_disowned(comment.text) for comment in comments(self._text))


class Example(NamedTuple):
    """One custom resource."""

    file: str
    body: dict[str, Any]
    document: _Text
    keys: Keys  # not empty for an item of a List
    is_abridged: bool  # lines were left out, so a field may not stand under its true parent

    @property
    def group(self) -> str:
        return str(self.body["apiVersion"]).partition("/")[0]

    @property
    def version(self) -> str:
        return str(self.body["apiVersion"]).partition("/")[2]

    @property
    def kind(self) -> str:
        return str(self.body["kind"])

    def lines(self, places: list[Keys]) -> list[int]:
        return [self.document.positions.line(self.keys + keys) for keys in places]

    def is_disowned(self) -> bool:
        """Whether its own comments say that it is wrong or old."""
        return self.document.is_disowned


class Passage(NamedTuple):
    """A YAML document that names a group and a kind, and so may hold an example of it."""

    file: str
    text: str
    first_line: int


class Examples:
    def __init__(self, project: Project, inventory: Inventory, reach: Reach, focus: Focus) -> None:
        self._project = project
        self._inventory = inventory
        self._reach = reach
        self._focus = focus

    def find(self) -> tuple[dict[GroupKind, list[Passage]], list[Skip]]:
        """The passages for the project's own kinds, and the files that could not be searched."""
        project, reach = self._project, self._reach
        own = self._wanted_kinds()
        changed = {kind for kind in own if reach.has_input(Input.CRD) and reach.has_kind(*kind)}
        passages, skipped = defaultdict(list), []
        for path in project.paths:
            kinds = own if reach.has_file(path) else changed
            if not (kinds and path.endswith(SUFFIXES + intent.PAGES)):
                continue
            try:
                for kind, passage in _passages_in(project, path, kinds):
                    passages[kind].append(passage)
            except MissingFileError:
                continue
            except ReadError as error:
                skipped.append(skip_unreadable(error))
        return passages, skipped

    def _wanted_kinds(self) -> set[GroupKind]:
        units, findings = self._inventory.units, self._focus.findings
        if findings is None:
            return set(units)
        names = {place.subject for finding in findings for place in finding.faults}
        return {key for key in units if any(crd.name in names for crd in units[key].copies)}


def examples_of(kind: GroupKind, passages: list[Passage]) -> list[Example]:
    """What cannot be read as YAML is taken for a sketch or a template, and passed over."""
    objects = (example for passage in passages for example in _objects(*passage))
    return [example for example in objects if (example.group, example.kind) == kind]


def _passages_in(
    project: Project, path: str, kinds: set[GroupKind]
) -> Iterator[tuple[GroupKind, Passage]]:
    tree = project.tree
    if intent.is_set_aside(path, project.scope):
        return
    # The largest files are CRDs, and whoever compares those reports the ones that are broken.
    if path.endswith(SUFFIXES) and any(tree.memo(read_crds, path)):
        return
    if tree.is_link(path):  # its target is found under its own name
        return
    source = tree.source(path)
    if not _mentioned(source, kinds) or is_chart_template(tree, path):
        return
    text = source.decode(errors="replace")
    for stream, line in _streams_of_page(text) if path.endswith(intent.PAGES) else [(text, 1)]:
        for document, offset in split_documents(stream.encode()):
            for kind in _mentioned(document, kinds):
                yield kind, Passage(path, document.decode(), line + offset - 1)


def _mentioned(source: bytes, kinds: set[GroupKind]) -> set[GroupKind]:
    groups = set(map(bytes.decode, _GROUP.findall(source)))
    names = set(map(bytes.decode, _KIND.findall(source))) if groups else ()
    return kinds.intersection(product(groups, names))


def _streams_of_page(text: str) -> Iterator[tuple[str, int]]:
    """The YAML that a page shows, each with its first line."""
    for block in code_blocks(text):
        if "apiVersion" not in block.text or block.language in ("diff", "patch"):
            continue
        if intent.is_counterexample(block):
            continue
        fed = [found for found in _HERE_DOCUMENT.finditer(block.text) if "apiVersion" in found[2]]
        for found in fed:
            yield dedent(found[2]), block.line + block.text.count("\n", 0, found.start(2))
        if not fed:
            yield _PROMPT.sub("", block.text), block.line


def _objects(path: str, text: str, line: int) -> Iterator[Example]:
    is_abridged = bool(_ELISION.search(text) or _COMMENTED_ELISION.search(text))
    text = _ELISION.sub(r"\1", text)
    try:
        data = load(text, path, line)
    except ReadError:
        return
    candidates: list[tuple[Keys, Any]] = [((), data)]
    if dig(data, "kind") == "List":
        items = enumerate(as_list(data.get("items")))
        candidates = [(("items", index), item) for index, item in items]
    document = _Text(text, line)
    for keys, body in candidates:
        if _is_resource(body):
            yield Example(path, body, document, keys, is_abridged)


def _is_resource(body: Any) -> bool:
    """A reference to a resource has its `apiVersion` and `kind` too, with a `name` beside them."""
    if not (dig(body, "apiVersion") and dig(body, "kind")):
        return False
    return "metadata" in body or "spec" in body
