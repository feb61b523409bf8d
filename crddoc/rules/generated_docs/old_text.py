"""Under `--since`, finds generated files of any format that hold an edited comment's old text."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from crddoc.controllergen.text import shipped_lines
from crddoc.errors import ReadError
from crddoc.files.tree import Tree, parent
from crddoc.findings import Place
from crddoc.project import Project
from crddoc.readers.crd.discover import KIND, SUFFIXES
from crddoc.readers.go.packages import Package
from crddoc.readers.go.walk import declared_in, serialised_members
from crddoc.regexes import lazy_regex
from crddoc.rules.generated_docs.api import Documented
from crddoc.rules.generated_docs.compare import DESCRIPTION, Sources
from crddoc.rules.generated_docs.habits import letters
from crddoc.rules.generated_docs.outputs import Output
from crddoc.rules.stale import StalePart

_FEWEST_WORDS = 4  # a shorter text may stand anywhere by chance
_NEIGHBOURS = 12  # other comments that are looked for, to tell whether a file repeats them all
_FEWEST_NEIGHBOURS = 3  # that it must repeat
_TELLING_WORDS = 4  # the longest of a text, which are searched for before the text itself
# A file says that it is generated within so many bytes of its start, or of its end.
_HEAD = 1500
_TAIL = 300

_WORD = lazy_regex(r"[^\W_]++")
_GAP = r"(?:</?[A-Za-z][^<>]{0,200}+>|&#?\w++;|\\u00[0-9a-f]{2}|\\++[nt]|[\W_])*+"
_BANNER = lazy_regex(
    r"do not (?:edit|modify)|@generated|(?:auto-?|automatically |code |file (?:is |was )?)generated"
    r"|^\W*+generated (?:by|with|from|using)\b",
    re.IGNORECASE | re.MULTILINE,
)
_NOT_TEXT = (".png", ".jpg", ".jpeg", ".gif", ".pdf", ".gz", ".tgz", ".zip", ".woff2", ".sum")


class _Rewording(NamedTuple):
    documented: Documented  # after the change
    old: str
    new: str


class _Phrase:
    """A comment's words, with anything between them that a format may put there."""

    def __init__(self, text: str) -> None:
        self.words = _WORD.findall(re.sub(r"<[^<>\s]*+>", " ", text))
        longest_first = sorted(self.words, key=len, reverse=True)
        self._longest = [word.encode() for word in longest_first[:_TELLING_WORDS]]

    def may_be_in(self, content: bytes) -> bool:
        return all(word in content for word in self._longest)

    def spans_in(self, text: str) -> list[tuple[int, int]]:
        return [match.span() for match in re.finditer(_GAP.join(self.words), text)]


class OldTexts:
    def __init__(self, project: Project, sources: Sources, outputs: dict[str, Output]) -> None:
        assert project.changes and project.base
        self._project = project
        self._base = project.base
        self._changes = project.changes
        self._api = sources.api
        self._generators = sources.generators
        self._outputs = outputs  # by path

    def search(self, paths: Iterable[str]) -> Iterator[tuple[StalePart, bool]]:
        """Each stale place, and whether its file is surely generated."""
        rewordings = list(filter(self._is_distinctive, self._rewordings()))
        phrases = [(rewording, _Phrase(rewording.old)) for rewording in rewordings]
        for path in self._worth_searching(paths) if phrases else ():
            with suppress(ReadError):  # what cannot be read as text holds no comment
                content = self._project.tree.read(path)
                likely = [rewording for rewording, phrase in phrases if phrase.may_be_in(content)]
                if likely and not _is_crd(path, content):
                    yield from self._search_file(path, likely)

    def _worth_searching(self, paths: Iterable[str]) -> list[str]:
        """Without what controller-gen names as a CRD, which may be most of a repository."""
        crd_names = tuple({f"{package.group}_" for package in self._project.api.packages})
        return [
            path
            for path in paths
            if not path.endswith(_NOT_TEXT)
            and not (path.endswith(".yaml") and _is_named_as_crd(path, crd_names))
        ]

    # What was edited

    def _rewordings(self) -> Iterator[_Rewording]:
        packages = {package.directory: package for package in self._api.packages}
        for path in sorted(self._changes.paths):
            package = packages.get(parent(path))
            if package and path in package.type_paths and not _has_banner(package.tree, path):
                with suppress(ReadError):  # the other rules report Go that cannot be read
                    yield from self._rewordings_in(package, path)

    def _rewordings_in(self, package: Package, path: str) -> Iterator[_Rewording]:
        if not (old_path := self._changes.old_path(path)):
            return
        old_package = self._base.go.package(parent(old_path))
        before = {each.label: each for each in _documented_in(old_package, old_path)}
        for each in _documented_in(package, path):
            earlier = before.get(each.label)
            if earlier is None or earlier.decl.gap == each.decl.gap:
                continue
            old, new = _text(earlier), _text(each)
            if old.split() != new.split() and len(_WORD.findall(old)) >= _FEWEST_WORDS:
                yield _Rewording(each, old, new)

    def _is_distinctive(self, rewording: _Rewording) -> bool:
        """Whether no other comment still has the old words, and so explains a copy of them."""
        phrase, old = _Phrase(rewording.old), letters(rewording.old)
        for package in self._api.packages:
            for path in package.type_paths:
                if not phrase.may_be_in(package.tree.read(path)):
                    continue
                documented = _documented_in(package, path)
                others = (_text(each) for each in documented if phrase.may_be_in(each.decl.gap))
                if any(text != rewording.new and old in letters(text) for text in others):
                    return False
        return True

    # Where it still stands

    def _search_file(
        self, path: str, rewordings: list[_Rewording]
    ) -> Iterator[tuple[StalePart, bool]]:
        tree = self._project.tree
        text = tree.text(path)
        for rewording in rewordings:
            if not (starts := self._stale_offsets(path, text, rewording)):
                continue
            read = self._outputs[path].whole if path in self._outputs else None
            if read and not read.reason_to_skip:
                return  # its own comparison was left out as beyond the reach
            is_certain = _has_banner(tree, path) or self._generators.redirects_to(path)
            # It may be hand-written, but it has a generator's layout and describes the types.
            is_likely = is_certain or (read and read.ties)
            if is_likely or _repeats_neighbours(path, text, starts[0], rewording):
                for start in starts:
                    yield _part(path, text.count("\n", 0, start) + 1, rewording), is_certain

    def _stale_offsets(self, path: str, text: str, rewording: _Rewording) -> list[int]:
        old, new = _Phrase(rewording.old), _Phrase(rewording.new)
        spans = old.spans_in(text)
        if old.words == new.words:  # only punctuation changed, so any edit of the file will do
            return [] if path in self._changes.paths else [start for start, _ in spans]
        fresh = new.spans_in(text) if len(new.words) > len(old.words) else []
        return [start for start, end in spans if not any(a <= start and end <= b for a, b in fresh)]


def _documented_in(package: Package, path: str) -> Iterator[Documented]:
    for declared in declared_in(package, path):
        for member in serialised_members(declared.decl):
            yield Documented(declared, member, path)


def _text(documented: Documented) -> str:
    """As far as every generator keeps it."""
    return "\n".join(line for line, _ in shipped_lines(documented.decl.doc))


def _has_banner(tree: Tree, path: str) -> bool:
    content = tree.read(path)
    edges = content[:_HEAD] + b"\n" + (b"" if path.endswith(".go") else content[-_TAIL:])
    return _BANNER.search(edges.decode(errors="replace")) is not None


def _is_named_as_crd(path: str, prefixes: tuple[str, ...]) -> bool:
    directory, _, name = path.rpartition("/")
    return name.startswith(prefixes) and "crd" in directory


def _is_crd(path: str, content: bytes) -> bool:
    """The drift rules compare those."""
    return path.endswith(SUFFIXES) and KIND.encode() in content and b"openAPIV3Schema" in content


def _repeats_neighbours(path: str, text: str, offset: int, rewording: _Rewording) -> bool:
    """Whether a file has most comments of the same type, as no one would copy them by hand."""
    is_pasted_go = "//" in text[text.rfind("\n", 0, offset) + 1 : offset]
    if is_pasted_go or path.endswith(".go"):
        return False
    edited = rewording.documented
    others = [each for each in _documented_in(edited.owner.package, edited.file) if each != edited]
    others.sort(
        key=lambda each: (each.owner != edited.owner, abs(each.decl.line - edited.decl.line))
    )
    phrases = [_Phrase(_text(each)) for each in others]
    nearest = [phrase for phrase in phrases if len(phrase.words) >= _FEWEST_WORDS][:_NEIGHBOURS]
    found = sum(bool(phrase.spans_in(text)) for phrase in nearest)
    return found >= _FEWEST_NEIGHBOURS and found * 2 > len(nearest)


def _part(path: str, line: int, rewording: _Rewording) -> StalePart:
    original = rewording.documented.original
    place = Place(path, line, original.label, subject=rewording.documented.owner.decl.name)
    return StalePart(original, DESCRIPTION, place, (rewording.old, rewording.new))
