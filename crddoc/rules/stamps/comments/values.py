"""The prose in the comments of a chart's `values.yaml`, in any documentation style."""

import re
from collections.abc import Iterator

from crddoc.files.tree import Tree
from crddoc.rules.stamps.comments.model import Comment

# What comes before the description: `@param {type} name -`, `@param name [modifiers]`, `-- (type)`.
_ANNOTATION = re.compile(
    r"""
    @(?:param|field|typedef|enum|extra)[ \t]++(?:\{\S*+[ \t]++)?\[?(?P<name>[^\s\]=]++)\S*+
        (?:[ \t]++\[[^\]]*+\])?(?:[ \t]++-(?!\S))?[ \t]*+
    | (?:(?P<key>[\w.-]++)[ ])?--(?:[ \t]++\(\w++\))?(?:[ \t]++|$)
    """,
    re.VERBOSE,
)
_KEY = re.compile(r"""[ \t]*+(?:-[ ]++)?["']?([\w./-]++)["']?:(?:[ \t]++|$)""")
_BLOCK_SCALAR = re.compile(r"[|>][-+0-9]{0,2}[ \t]*+(?:#|$)")
_TRAILING = re.compile(r"""(?:[^"'#]|"[^"]*+"|'[^']*+'|(?<=\S)#)*+#""")


def read_values_comments(tree: Tree, path: str) -> list[Comment]:
    comments: list[Comment] = []
    label, group = "", list[tuple[str, int]]()
    for number, text, key in _lines(tree.text(path)):
        annotation = _ANNOTATION.match(text) if text else None
        is_prose = text is not None and not text.startswith("@") and not _is_yaml(text)
        if annotation or key or not is_prose:
            comments += _comment(path, label or key, group) if group else ()
            label, group = "", []
        if text and annotation:
            label, group = annotation["name"] or annotation["key"] or "", []
            group.append((text[annotation.end() :], number))
        elif text is not None and is_prose:
            group.append((text, number))
        if key and group:
            comments += _comment(path, key, group)
            label, group = "", []
    return comments + _comment(path, label, group)


def _comment(path: str, label: str, group: list[tuple[str, int]]) -> list[Comment]:
    text = "\n".join(text for text, _ in group)
    return [Comment(path, label, text, tuple(line for _, line in group))] if text.strip() else []


def _is_yaml(text: str) -> bool:
    """Whether a comment's line is a commented-out setting, and not a sentence with a colon."""
    key = _KEY.match(text)
    return bool(key and key[1][0].islower() and " " not in text[key.end() :].partition(" #")[0])


def _lines(source: str) -> Iterator[tuple[int, str | None, str]]:
    """Each line's number, its comment if it has one, and its key."""
    scalar_indent, follows_comment = None, False
    for number, line in enumerate(source.split("\n"), 1):
        code = line.lstrip()
        indent = len(line) - len(code)
        if scalar_indent is not None and (not code or indent > scalar_indent):
            continue  # the text of a block scalar, whose `#` lines are someone else's comments
        scalar_indent = None
        if not (follows_comment or "#" in code or "|" in code or ">" in code):
            continue
        follows_comment = "#" in code
        if code.startswith("#"):
            yield number, code.lstrip("#").strip(), ""
        elif key := _KEY.match(line):
            if _BLOCK_SCALAR.match(line, key.end()):
                scalar_indent = key.start(1)
            trailing = _TRAILING.match(line, key.end()) if "#" in line else None
            yield number, line[trailing.end() :].strip("# \t") if trailing else None, key[1]
        else:
            yield number, None, ""
