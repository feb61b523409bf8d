"""Tells the name of a product, with no list, by how a file's comments use it.

A product acts without an article, as in "Millstone rejects it". So does a field, and the other
uses of the word tell the two apart. `prose` is the file's comments, one to a line.
"""

from itertools import pairwise

from crddoc.regexes import lazy_regex

_SUBJECT = lazy_regex(
    r"""(?x)
    (   [A-Z]  # this stands first to make the search fast, so what opens the clause comes after
        (?: (?<=[,.;:(\u2014][ ].) | (?<=\b(?:so|as)[ ].) | (?<=(?:and|but|use|nce|hat|hen)[ ].) )
        [a-z][A-Za-z0-9]*+ (?:[ ][A-Z][a-z]\w*+)?+
    )
    [ ](?:will|does|doesn't|can't|cannot|only|always|never|[a-z]++(?<=[^isu]s|ly))\b
    """
)

# In these, `_` is the name.
_WITHIN_SENTENCE = lazy_regex(r"_(?<=[a-z,] _)\b")
_AS_PRODUCT = lazy_regex(
    r"_'s|\b(?:[Tt]he|[Aa]n?) _ (?:API|server|client|cluster|instance|documentation|docs|process"
    r"|agent|proxy|config|default|service|version|account|image|container|pod)"
)
_AS_ONE_OF_MANY = lazy_regex(
    r"\b_s\b|\b(?:[Aa]n?|[Ee]ach|[Tt]his|[Tt]he) _"
    r"(?:[.,;:)]|'s| (?:is|will|in|to|of|that|with|for|and|or|has|field)\b)"
)
_LINK = lazy_regex(r"://\S++")
_AROUND = 20  # characters


def subjects_in(prose: str) -> set[str]:
    """The words with a capital that open a clause and have a verb."""
    return set(_SUBJECT.findall(prose))


def is_proper(name: str, prose: str) -> bool:
    """Whether a word has its capital more often than not, and more than once."""
    return prose.count(" " + name) > max(prose.count(f" {name.lower()} "), 1)


def is_product(name: str, prose: str) -> bool:
    """Whether it has a server, an API, a site or the like, and is never one of many."""
    between = pairwise(prose.split(name))
    uses = "\n".join(f"{before[-_AROUND:]}_{after[:_AROUND]}" for before, after in between)
    if len(_WITHIN_SENTENCE.findall(uses)) < 2 or _AS_ONE_OF_MANY.search(uses):
        return False
    is_linked = any(name.lower() in link for link in _LINK.findall(prose))
    return is_linked or bool(_AS_PRODUCT.search(uses))
