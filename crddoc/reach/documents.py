"""What a change to a YAML or JSON file can reach. A bundle changes document by document."""

from typing import NamedTuple

from crddoc.files.changes import Changes
from crddoc.files.tree import Tree
from crddoc.reach import EVERYTHING, Input, Reach
from crddoc.readers.crd.discover import KIND, documents, read_crds
from crddoc.readers.crd.model import GENERATOR_ANNOTATION, Crd
from crddoc.regexes import lazy_regex

_OBJECT = lazy_regex(rb"""(?m)^(?:apiVersion|\s*+"apiVersion"):""")
# What a patch says, or the settings of kustomize.
_EDITS_OTHERS = (KIND.encode(), b"kustomize.config.k8s.io", b"/spec/versions")


class _Side(NamedTuple):
    crds: list[Crd]
    others: set[bytes]  # the documents that hold no CRD

    @property
    def census(self) -> tuple[list[tuple[str, ...]], bool]:
        """What decides which CRDs there are, and which sets they form."""
        return list(map(_identity, self.crds)), bool(self.crds and self.others)


def reach_of_documents(changes: Changes, path: str, known_sorts: Input) -> Reach:
    """`known_sorts` are those that the file's place has already shown. Raises ReadError."""
    old, new = _side(changes.base_tree, path), _side(changes.work, path)
    if old.census != new.census:
        return EVERYTHING
    reach = Reach()
    for before, now in zip(old.crds, new.crds, strict=True):
        if before.document.source != now.document.source:
            kinds = frozenset([(now.group, now.kind.lower())])
            reach = reach.joined(Reach(Input.CRD, kinds=kinds))
    for source in old.others ^ new.others:
        reach = reach.joined(_of_other(source, known_sorts))
    return reach


def _side(tree: Tree, path: str) -> _Side:
    if not tree.is_file(path):
        return _Side([], set())
    crds, broken = tree.memo(read_crds, path)
    if broken:
        raise broken[0].error
    taken = {crd.document.first_line for crd in crds}
    others = (one for one in documents(path, tree.source(path)) if one.first_line not in taken)
    return _Side(crds, {one.source for one in others if one.source.strip(b"-\n ")})


def _identity(crd: Crd) -> tuple[str, ...]:
    generator = str(crd.annotations.get(GENERATOR_ANNOTATION))
    return crd.name, crd.group, crd.kind, crd.api_version, generator


def _of_other(source: bytes, known_sorts: Input) -> Reach:
    if any(word in source for word in _EDITS_OTHERS):
        return EVERYTHING
    if _OBJECT.search(source):
        return Reach(Input.MANIFEST | Input.VERSIONS)
    return Reach() if known_sorts else EVERYTHING
