"""Reads Markdown into a flat list of blocks, each with its lines."""

from typing import TYPE_CHECKING, Literal, NamedTuple

from crddoc.files.tree import Tree

if TYPE_CHECKING:
    from markdown_it.token import Token

Kind = Literal["heading", "paragraph", "row", "code", "html"]


class Block(NamedTuple):
    kind: Kind
    text: str  # without markup, but for the backticks of code spans; line breaks are kept
    line: int
    depth: int  # a heading's level; otherwise how many lists it stands in
    opens_item: bool = False


def read_markdown(tree: Tree, path: str) -> list[Block]:
    return parse_markdown(tree.text(path))


def parse_markdown(source: str) -> list[Block]:
    from markdown_it import MarkdownIt

    blocks: list[Block] = []
    depth = 0
    # A lone carriage return would count as a line here and nowhere else.
    tokens = MarkdownIt("commonmark").enable("table").parse(source.replace("\r", " "))
    for index, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else 0
        if token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
        elif token.type == "tr_open":
            blocks.append(Block("row", "", line, depth))
        elif token.type in ("fence", "code_block"):
            blocks.append(Block("code", token.content, line + (token.type == "fence"), depth))
        elif token.type == "html_block":
            blocks.append(Block("html", token.content, line, depth))
        elif token.type == "inline":
            _add_text(blocks, tokens, index, line, depth)
    return blocks


def _add_text(
    blocks: list[Block], tokens: list["Token"], index: int, line: int, depth: int
) -> None:
    """The text at an index is a heading, a paragraph, or one more cell of the last row."""
    opener, text = tokens[index - 1], "".join(map(_plain, tokens[index].children or ()))
    if opener.type == "heading_open":
        blocks.append(Block("heading", text, line, int(opener.tag[1])))
    elif opener.type == "paragraph_open":
        opens_item = index > 1 and tokens[index - 2].type == "list_item_open"
        blocks.append(Block("paragraph", text, line, depth, opens_item))
    else:
        row = blocks[-1]
        blocks[-1] = row._replace(text=f"{row.text}: {text}" if row.text else text)


def _plain(token: "Token") -> str:
    if token.type == "code_inline":
        return f"`{token.content}`"
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    if token.type == "html_inline":
        return " "
    # Two globs in one paragraph read as emphasis, which would swallow their stars.
    return "*" if token.markup == "*" and token.tag == "em" else token.content
