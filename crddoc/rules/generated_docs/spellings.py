"""The ways in which generators spell a Go comment. In each list, the newest comes first."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from crddoc.controllergen.release import NEWEST, Release
from crddoc.controllergen.text import description
from crddoc.readers.go.comments import Located, prose, read_doc, split_groups

# gofmt takes a lone line between paragraphs for a heading, unless it reads like a sentence.
_GO_HEADING = (
    r"(?<=\n\n)[A-Z](?:[^\n;:!?+*/=\[\]{}_^&~%#@<\">\\'.]|'s(?=\s)|\.(?=\S))*(?<=[^\W_])(?=\n\n)"
)


class GoComment:
    """The comment above a declaration. Equal comments share one of these."""

    def __init__(self, gap: bytes, opens_block: bool) -> None:
        self.doc = read_doc(gap, opens_block)
        self.prose = [line for line, _ in self.doc.lines]  # without the markers
        self._gap = gap

    @cached_property
    def lines(self) -> list[str]:
        """With the markers."""
        return _texts(split_groups(self._gap.decode()).doc)

    @property
    def detached_lines(self) -> list[str]:
        """The comment that stands one blank line higher, where markers often go."""
        groups = split_groups(self._gap.decode())
        top = groups.doc[0][1] if groups.doc else 0
        above = [group for group in groups.detached if group[-1][1] == top - 2]
        return _texts(above[0]) if above else []

    @property
    def trailing_text(self) -> str:
        """The comment at the end of the line above, which gengo takes for the doc if none is."""
        return "" if self.prose else "\n".join(_texts(split_groups(self._gap.decode()).trailing))

    @property
    def text(self) -> str:
        return "\n".join(self.prose)


def _texts(group: list[Located]) -> list[str]:
    return [text for text, _ in prose(group, keeps_markers=True)]


def without_markers(lines: Iterable[str]) -> list[str]:
    return [line for line in lines if "+" not in line or not line.lstrip().startswith("+")]


# None for a comment whose spelling is not known.
Spelling = Callable[[GoComment], str | None]
_Wording = Callable[[GoComment], str]


def _each(wordings: Sequence[_Wording], *escapes: Callable[[str], str]) -> list[_Wording]:
    def combined(wording: _Wording, escape: Callable[[str], str]) -> _Wording:
        return lambda comment: escape(wording(comment))

    return [combined(wording, escape) for wording in wordings for escape in escapes]


def _replacing(*pairs: tuple[str, str]) -> Callable[[str], str]:
    def replace(text: str) -> str:
        for old, new in pairs:
            text = text.replace(old, new)
        return text

    return replace


# Which lines are kept, and how they are joined.


def _as_described_by(release: Release) -> _Wording:
    return lambda comment: description(comment.doc, release)


def _raw(comment: GoComment) -> str:
    return "\n".join(comment.lines)


def lines_with_markers(comment: GoComment) -> str:
    return "".join(line + "\n" for line in comment.lines)


def formatted_comment(comment: GoComment) -> str:
    return _formatted(comment.prose)


def formatted_comments(comment: GoComment) -> str:
    """A type's comments, which follow a paragraph of the generator's own."""
    text = _formatted([".", "", *comment.detached_lines, *comment.lines])
    return text.removeprefix(".\n").removeprefix("\n")


def _formatted(lines: list[str]) -> str:
    """Without markers and indentation, and as gofmt leaves a doc comment."""
    text = "\n".join(map(str.strip, without_markers(lines))).strip()
    if "\n\n" in text:
        text = re.sub(_GO_HEADING, r"# \g<0>", re.sub(r"\n{3,}", "\n\n", text))
    if "''" in text or "``" in text:
        text = re.sub("(?<!`)``(?!`)", "\u201c", text).replace("''", "\u201d")
    return text and text + "\n"


def unindented_lines(comment: GoComment) -> str:
    return "".join(line.strip() + "\n" for line in without_markers(comment.lines))


def _flowed(lines: Iterable[str]) -> str:
    """Kubernetes' way: the lines of a paragraph are joined, and indented ones stand alone."""
    text = ""
    for line in lines:
        if not line:
            text = text[:-1] + "\n\n"
        elif line.lstrip(" ").startswith(("TODO", "+")):
            continue
        elif line[0] in " \t":
            text = f"{text[:-1]}\n{line}\n"
        else:
            text += line + " "
    return text


def _openapi(comment: GoComment) -> str:
    lines = comment.lines
    return _flowed(lines[: lines.index("---")] if "---" in lines else lines).strip()


def _old_openapi(comment: GoComment) -> str:
    return _openapi(comment).replace('\\"', '"')


def swagger_doc(comment: GoComment) -> str:
    lines = (_raw(comment) + "\n").partition("---")[0].split("\n")
    return _flowed(lines).rstrip("\n").replace('\\"', '"')


# How characters are escaped.

_PIPES = ("|", "\\|")
_BRACES = ("{", "\\{"), ("}", "\\}")
_BREAKS = ("\n", "<br />")
_SINGLE_BREAKS = _BREAKS, ("<br /><br />", "<br />")
_AS_IN_GO = ('"', '\\"'), ("\n", "\\n"), ("\t", "\\t")
_GO_ESCAPES = dict(zip('\a\b\f\n\r\t\v\\"', 'abfnrtv\\"', strict=True))
_escape_pipes = _replacing(_PIPES)
_on_one_line = _replacing(_PIPES, ("\n", " "))
_escape_mustache = _replacing(
    *(("&", "&amp;"), ("'", "&#39;"), ('"', "&quot;"), ("<", "&lt;"), (">", "&gt;")),
    *(("`", "&#x60;"), ("=", "&#x3D;")),
)
_escape_python = _replacing(("\n", " "), ("\t", " "), ("\\", "\\\\"), ('"', '\\"'))


def _with_hard_breaks(text: str) -> str:
    lines = map(str.strip, _escape_pipes(text).split("\n"))
    return "\n".join(line and line + " +" for line in lines)


def go_escaped(text: str) -> str:
    """The inside of a Go string literal, as `strconv.Quote` writes it."""
    return "".join(map(_go_character, text))


def _go_character(character: str) -> str:
    if character in _GO_ESCAPES:
        return "\\" + _GO_ESCAPES[character]
    if character.isprintable():
        return character
    code = ord(character)
    if code < 0x80:
        return f"\\x{code:02x}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"


def in_python_model(comment: GoComment) -> str:
    return _escape_python(_openapi(comment))


def in_python_page(comment: GoComment) -> str:
    return _escape_mustache(in_python_model(comment))


# The lists that the shapes choose from.

AS_IN_CRD = [_as_described_by(release) for release in (NEWEST, Release(14), Release(13))]
AS_IN_OPENAPI = [_openapi, _old_openapi]
_DOCGEN = _each(
    [swagger_doc],
    _replacing(*_AS_IN_GO, _PIPES),
    _replacing(*_AS_IN_GO),
    _replacing(('"', '\\"'), ("\n", " "), ("\t", " "), _PIPES),
)
AS_PARAGRAPHS = _each([*AS_IN_CRD, _raw, *_DOCGEN], str.strip)
_CELL_ESCAPES = (
    _replacing(_PIPES, *_BRACES, *_SINGLE_BREAKS),
    _replacing(_PIPES, *_SINGLE_BREAKS),
    _replacing(_PIPES, _BREAKS),
    _escape_pipes,
    _on_one_line,
    _replacing(_PIPES, ("\n\n", "<br /><br />"), ("\n", " ")),
)
_WITH_NOTES = _each([lambda comment: comment.text], _on_one_line)
IN_PIPE_TABLE = [*_each(AS_IN_CRD, *_CELL_ESCAPES), *_DOCGEN, *_WITH_NOTES]
CONSTANTS_IN_PIPE_TABLE = _each([lines_with_markers], *_CELL_ESCAPES)
IN_ASCIIDOC_TABLE = _each(_each(AS_IN_CRD, _with_hard_breaks, _escape_pipes), str.strip)
IN_HTML_PARAGRAPH = _each(
    _each(AS_IN_CRD[:1], *_CELL_ESCAPES), lambda text: text and f"<p>{text}</p>"
)
