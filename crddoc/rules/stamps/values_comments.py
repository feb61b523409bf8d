"""The prose in the comments of a chart's `values.yaml`, in any documentation style."""

import re
from collections.abc import Iterator

from crddoc.files.tree import Tree
from crddoc.readers.go.comments import Located
from crddoc.readers.helm.values import read_values
from crddoc.readers.prose import ProseComment, prose_comment
from crddoc.readers.yaml import comments
from crddoc.regexes import lazy_regex

# What comes before the description: `@param {type} name -`, `@param name [modifiers]`, `-- (type)`.
_ANNOTATION = lazy_regex(
    r"""
    @(?:param|field|typedef|enum|extra)[ \t]++(?:\{\S*+[ \t]++)?\[?(?P<name>[^\s\]=]++)\S*+
        (?:[ \t]++\[[^\]]*+\])?(?:[ \t]++-(?!\S))?[ \t]*+
    | (?:(?P<key>[\w.-]++)[ ])?--(?:[ \t]++\(\w++\))?(?:[ \t]++|$)
    """,
    re.VERBOSE,
)
# Another annotation, or a commented-out setting as against a sentence with a colon.
_NO_PROSE = lazy_regex(r"""@|(?:- ++)?["']?[a-z][\w./-]*+["']?:(?: ++\S++)?(?: ++#.*)?$""")


def read_values_comments(tree: Tree, path: str) -> list[ProseComment]:
    """Raises ReadError if the file is not YAML."""
    values = tree.memo(read_values, path)
    keys = {entry.line: str(entry.keys[-1]) for entry in values.positions.entries()}
    return [
        prose_comment(
            path, label or keys.get(lines[-1][1]) or keys.get(lines[-1][1] + 1, ""), lines
        )
        for label, lines in _descriptions(values.text, keys)
    ]


def _descriptions(source: str, keys: dict[int, str]) -> Iterator[tuple[str, list[Located]]]:
    """The lines of each, and the name that its annotation gives."""
    label, lines = "", list[Located]()
    for line, _, written in comments(source):
        text = written.lstrip("#").strip()
        annotation = _ANNOTATION.match(text)
        if annotation or not _continues(lines, line, keys):
            if lines:
                yield label, lines
            label, lines = "", []
        if annotation:
            label = annotation["name"] or annotation["key"] or ""
            lines.append((text[annotation.end() :], line))
        elif not _NO_PROSE.match(text):
            lines.append((text, line))
    if lines:
        yield label, lines


def _continues(lines: list[Located], line: int, keys: dict[int, str]) -> bool:
    """A comment that trails a key stands alone."""
    return bool(lines) and lines[-1][1] == line - 1 and keys.keys().isdisjoint((line - 1, line))
