"""Comments rendered from Markdown to HTML, as two Go libraries do it.

No Python library has their quirks, and a general one would be too slow for a whole reference. So
this knows what comments commonly hold, and gives up on the rest.
"""

import re
from collections.abc import Iterator
from functools import cache, partial
from html import escape
from string import punctuation
from typing import NamedTuple

from crddoc.regexes import lazy_regex
from crddoc.rules.generated_docs.spellings import GoComment, Spelling, without_markers

_BULLET = lazy_regex(r"( {0,3})([-*]|\d{1,2}\.) ++(?=\S)")
_OTHER_BLOCK = lazy_regex(r"[ \t]*+(?:[#>|<]|```|~~~|[-=*_: ]++$|: |\d++\) |\[.*\]: )")
# In these, each alternative starts with a plain character, which makes a search ten times as fast.
_INLINE = lazy_regex(
    r"`(?P<ticks>`*+)(?P<code>.+?)(?<!`)`(?P=ticks)(?!`)"
    r"|\[(?P<label>[\w ./-]++)\]\((?P<target>[\w:/.#?=&%~+-]++)\)"
    r"|\*(?<![^\s(]\*)\*(?P<strong>\w[\w :,.-]*+)(?<! )\*\*(?!\w)"
    r"|http(?<![A-Za-z]http)(?P<url>s?://\w[^\s<]*+)",
    re.DOTALL,
)
# Emphasis, tags, entities, escapes and links in any other form.
_OTHER_INLINE = lazy_regex(
    r"\*|`|\\|~~|<[^\s=]|&#?\w++;|_(?<!\w_)|\]\s?[(\[]|:(?<=\w:)//|:(?<=mailto:)"
)
_TYPOGRAPHY = lazy_regex(r"&quot;|''|'|---?|\.\.\.|\. \. \.|\((?:[cCrR]|[tT][mM])\)")
_FRACTION = lazy_regex(r"([1-9](?<![A-Za-z0-9/].)\d*+)/(\d++)(?![A-Za-z0-9/])")
_ENTITIES = {"--": "ndash", "---": "mdash", "...": "hellip", ". . .": "hellip"}
_ENTITIES |= {"(c)": "copy", "(r)": "reg", "(tm)": "trade"}
_CONTRACTION = lazy_regex(r"(?:[stmd]|re|ll|ve)(?![A-Za-z0-9])", re.IGNORECASE)


class _UnknownError(Exception):
    """The comment holds something whose rendering is not known."""


class _Dialect(NamedTuple):
    has_typography: bool  # curly quotes and dashes
    links_addresses: bool
    lists_need_blank_line: bool


_BLACKFRIDAY = _Dialect(has_typography=True, links_addresses=True, lists_need_blank_line=True)
_GOLDMARK = _Dialect(has_typography=False, links_addresses=False, lists_need_blank_line=False)


@cache
def _rendered(dialect: _Dialect, comment: GoComment) -> str | None:
    lines = without_markers(comment.prose) if comment.doc.has_block else comment.prose
    try:
        return "\n".join(_Renderer(dialect).blocks(lines))
    except _UnknownError:
        return None


class _Renderer:
    def __init__(self, dialect: _Dialect) -> None:
        self._dialect = dialect
        self._open_quotes = {"s": False, "d": False}

    def blocks(self, lines: list[str]) -> Iterator[str]:
        follows_list = False
        for block in self._split(lines):
            is_list = _BULLET.match(block[0]) is not None
            is_indented = block[0].startswith((" ", "\t")) and not is_list
            if is_indented or (is_list and follows_list) or any(map(_OTHER_BLOCK.match, block)):
                raise _UnknownError
            yield self._list(block) if is_list else f"<p>{self._lines(block)}</p>"
            follows_list = is_list

    def _split(self, lines: list[str]) -> list[list[str]]:
        blocks: list[list[str]] = [[]]
        for line in lines:
            if not line or self._interrupts(blocks[-1], line):
                blocks.append([])
            if line:
                blocks[-1].append(line)
        return [block for block in blocks if block]

    def _interrupts(self, block: list[str], line: str) -> bool:
        """Whether a line starts a list right below a paragraph."""
        if self._dialect.lists_need_blank_line or not block or _BULLET.match(block[0]):
            return False
        bullet = _BULLET.match(line)
        return bullet is not None and bullet[2] in ("-", "*", "1.")

    def _list(self, block: list[str]) -> str:
        items: list[list[str]] = []
        marks = set()
        for line in block:
            if bullet := _BULLET.match(line.expandtabs(1).lstrip()):
                marks.add((len(line) - len(line.lstrip()), bullet[2][-1]))
                items.append([line.lstrip()[bullet.end() :]])
            else:
                items[-1].append(line)
        first_mark = block[0].split()[0]
        if len(marks) > 1 or first_mark not in ("-", "*", "1."):
            raise _UnknownError
        tag = "ol" if first_mark == "1." else "ul"
        return "\n".join([f"<{tag}>", *(f"<li>{self._lines(i)}</li>" for i in items), f"</{tag}>"])

    def _lines(self, lines: list[str]) -> str:
        text = "\n".join(map(str.strip, lines))
        pieces, position = [], 0
        for found in _INLINE.finditer(text):
            if found["url"] and not self._dialect.links_addresses:
                continue
            html, end = self._markup(found)
            pieces += [self._text(text[position : found.start()]), html]
            position = end
        return "".join([*pieces, self._text(text[position:])])

    def _markup(self, found: re.Match[str]) -> tuple[str, int]:
        """The HTML for some markup, and where that markup ends."""
        if found["code"]:
            return f"<code>{self._code(found['code'])}</code>", found.end()
        if found["strong"]:
            return f"<strong>{self._text(found['strong'])}</strong>", found.end()
        if found["label"]:
            link = f'<a href="{_escaped(found["target"])}">{self._text(found["label"])}</a>'
            return link, found.end()
        address = found[0][:-1] if found[0][-1] in ".," else found[0]
        if address[-1] in "\"')]};`":  # whether it is part of the address depends on much
            raise _UnknownError
        link = f'<a href="{_escaped(address)}">{self._typeset(_escaped(address))}</a>'
        return link, found.start() + len(address)

    def _code(self, code: str) -> str:
        if code != code.strip() or ("\n" in code and not self._dialect.has_typography):
            raise _UnknownError
        return _escaped(code)

    def _text(self, text: str) -> str:
        unlinked = text if self._dialect.links_addresses else text.replace("://", "")
        if _OTHER_INLINE.search(unlinked):
            raise _UnknownError
        return self._typeset(_escaped(text))

    def _typeset(self, html: str) -> str:
        if not self._dialect.has_typography:
            return html
        html = _TYPOGRAPHY.sub(self._glyph, html)
        return _FRACTION.sub(r"<sup>\1</sup>&frasl;<sub>\2</sub>", html) if "/" in html else html

    def _glyph(self, found: re.Match[str]) -> str:
        if entity := _ENTITIES.get(found[0].lower()):
            return f"&{entity};"
        if found[0] == "'" and _CONTRACTION.match(found.string, found.end()):
            return "&rsquo;"
        kind = "s" if found[0] == "'" else "d"
        before = _character_class(found.string[found.start() - 1 : found.start()])
        after = _character_class(found.string[found.end() : found.end() + 1])
        is_undecided = before == after != "word"
        opens = not self._open_quotes[kind] if is_undecided else (before, after) in _OPENING
        self._open_quotes[kind] = opens
        return f"&{'l' if opens else 'r'}{kind}quo;"


# What stands before and after a quotation mark that opens.
_OPENING = {
    ("space", "edge"),
    ("space", "punctuation"),
    ("space", "word"),
    ("edge", "word"),
    ("punctuation", "word"),
}


def _character_class(character: str) -> str:
    if not character:
        return "edge"
    if character in " \t\n":
        return "space"
    return "punctuation" if character in punctuation else "word"


def _escaped(text: str) -> str:
    return escape(text, quote=False).replace('"', "&quot;")


def _unrendered(comment: GoComment) -> str:
    """With Markdown switched off."""
    lines = map(str.strip, without_markers(comment.lines))
    return "\n".join(lines).replace("\n\n", "<br/><br/>").strip()


RENDERED: list[Spelling] = [
    partial(_rendered, _BLACKFRIDAY),
    partial(_rendered, _GOLDMARK),
    _unrendered,
]
