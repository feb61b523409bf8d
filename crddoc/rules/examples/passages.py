"""Finds the YAML documents that may hold custom resources, in files of their own and on pages."""

from collections.abc import Container, Iterator
from itertools import product
from textwrap import dedent
from typing import NamedTuple

from crddoc.project import Project
from crddoc.readers.crd.discover import SUFFIXES, is_chart_template, read_crds
from crddoc.readers.markdown.code import code_blocks
from crddoc.readers.yaml import split_documents
from crddoc.regexes import lazy_regex
from crddoc.rules.examples import intent

_FILES = SUFFIXES + intent.PAGES
# The API server refuses a CRD whose group has no dot.
_GROUP = lazy_regex(rb"""apiVersion["']?: *["']?([a-z0-9-]*+\.[a-z0-9.-]++)/""")
_KIND = lazy_regex(rb"""kind["']?: *["']?(\w+)""")
_HERE_DOCUMENT = lazy_regex(r"""(?ms)<<-? *["']?(\w+)["']?[^\n]*\n(.*?)^\s*\1\b""")
_PROMPT = lazy_regex(r"(?m)^\$ .*")


class Passage(NamedTuple):
    """A YAML document that names a group and a kind, and so may hold an example of it."""

    file: str
    text: str
    first_line: int
    kind: tuple[str, str]


def passages_in(
    project: Project, path: str, kinds: Container[tuple[str, str]] | None = None
) -> Iterator[Passage]:
    """Those of some kinds, or of any. Raises ReadError."""
    if not _may_hold_examples(project, path):
        return
    source = project.tree.source(path)
    if not _mentioned(source, kinds) or is_chart_template(project.tree, path):
        return
    text = source.decode(errors="replace")
    for stream, line in _streams_of_page(text) if path.endswith(intent.PAGES) else [(text, 1)]:
        for document, offset in split_documents(stream.encode()):
            for kind in _mentioned(document, kinds):
                yield Passage(path, document.decode(), line + offset - 1, kind)


def _may_hold_examples(project: Project, path: str) -> bool:
    if not path.endswith(_FILES) or intent.is_set_aside(path, project.scope):
        return False
    # The largest files are CRDs, and whoever compares those reports the ones that are broken.
    if path.endswith(SUFFIXES) and any(project.tree.memo(read_crds, path)):
        return False
    return not project.tree.is_link(path)  # its target is found under its own name


def _mentioned(source: bytes, kinds: Container[tuple[str, str]] | None) -> list[tuple[str, str]]:
    groups = set(map(bytes.decode, _GROUP.findall(source)))
    names = set(map(bytes.decode, _KIND.findall(source))) if groups else ()
    return [kind for kind in product(groups, names) if kinds is None or kind in kinds]


def _streams_of_page(text: str) -> Iterator[tuple[str, int]]:
    """The YAML that a page shows, each with its first line."""
    if intent.is_draft(text):
        return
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
