"""Tells a comment from what a person or a template has put below it on a page."""

from crddoc.regexes import lazy_regex
from crddoc.rules.generated_docs.habits import letters

_BREAK = lazy_regex(r"\n\s*\n|</p>\s*+|\n(?=#{2,6} )")
# What no comment goes on with: a heading, a rule, a tag, a shortcode, a quotation or a table.
_PAGE_FURNITURE = lazy_regex(r"#{2,6} |={2,} |---|\*\*\*|<(?!p>|[ou]l>|pre>)|\{\{|:::|!!!|> |\|")
_WORD = lazy_regex(r"\w++")
_LEAST_KEPT = 0.75  # of a paragraph's words, for it to count as reworded and not as lost


def only_goes_on(written: str, comment: str) -> bool:
    """Whether a text is the comment, followed by something that is plainly the page's own."""
    starts = [0, *(found.end() for found in _BREAK.finditer(written))]
    own = (start for start in starts if _PAGE_FURNITURE.match(written, start))
    return any(letters(written[:start]) == letters(comment) for start in own)


def loses_a_paragraph(written: str, spelled: str) -> bool:
    """Whether a later paragraph has no counterpart in the new text. Someone may have added it."""
    kept = set(_WORD.findall(spelled))
    later = (set(_WORD.findall(paragraph)) for paragraph in _BREAK.split(written)[1:])
    return any(len(words & kept) < len(words) * _LEAST_KEPT for words in later)
