"""Which wordings make a comment a temporary note, and which give it an end."""

import re
from collections.abc import Iterator

_MAKESHIFTS = (
    "work-?arounds?|work around|hacks?|fix(?:es)?|solutions?|measures?|patch|kludge|band-?aid"
    "|stop-?gap|approach|implementation|mitigation|limitation|restriction|code|logic|exception"
    "|shim|placeholder|check"
)
_NOTE = re.compile(
    rf"""\b(?:
        for\s++(?:right\s++)?now(?![.(\w-]\w|\(|\s++[-+*/]\s++[0-9])
        | for\s++the\s++(?:time\s++being|moment(?!\s++(?:of|when|that|at|in\s++which|the|it|a)\b))
        | (?:temporary|temp|interim|short[-\s]term)\s++(?:(?:and\s++)?\w++\s++)??(?:{_MAKESHIFTS})
            (?!\s++(?:file|dir|director|path|folder))
        | stop-?gap | band-?aid | quick\s++hack | in\s++the\s++interim
        | until\s++(?:further\s++notice|we\s++(?:have|find)\s++(?:a|something)\s++better)
        | (?<!\bif\s)(?<!\bwhether\s)(?<!\bwhen\s)(?<!\bunless\s)
            (?:this(?:\s++(?:{_MAKESHIFTS}))?|it|which)(?:\s++is|'s)\s++(?:(?:only|just|all)\s++)?temporary
            (?=\s*+(?:[.,;:!)-]|\Z|(?:and|until|while|so|as|but|because|to|for)\b))
        | (?:temporary|work-?around)\s++until
        | (?:TODO|FIXME|HACK|XXX)\b[^\n.]{{0,40}}?\btemporar(?:ily|y(?=\s*+(?:[.,;:!)-]|\Z)))
        | (?<![^\n])(?:temporary|temp)(?=\s*+(?:[:!]|\s-|\Z))
        | temporarily\s++(?:disabled|skipped|commented|hard-?coded)(?=[^.]{{0,80}}?
            (?:\b(?:until|because|due|pending|as|since)\b))
        | (?<![^\n])temporarily\s++(?:disabled|skipped|commented|hard-?coded)
    )(?![\w-])""",
    re.IGNORECASE | re.VERBOSE,
)
# Something in the wording above, to look for in a file's bytes before parsing it.
_HINT = re.compile(
    rb"now(?<=\snow)\b|temp(?:orar|\b)|time\s[\s/*]*+being|moment|interim|short[-\s]term"
    rb"|stop-?gap|band-?aid|quick\s[\s/*]*+hack|further\s[\s/*]*+notice|better"
    rb"|work-?around"
)
_MONTHS = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"
_END = re.compile(
    rf"""
    \#[0-9]{{1,9}}\b | /(?:issues?|pulls?|merge_requests|browse|bugs?|cl|discussions)/[\w-]*?[0-9]
    | show_bug\.cgi | \b(?:issues?\.\w++\.\w++|b)/[0-9]
    | \b(?i:issue|bug|ticket|PR|KEP|gh)[\s:-]{{0,3}}[0-9]
    | \b(?!(?:SHA|UTF|ISO|AES|RSA|RFC|TLS|HTTP|PKCS|FIPS|CRC|CVE)-)[A-Z][A-Z0-9]{{1,11}}-[0-9]
    | \bv[0-9]{{1,4}}\.[0-9x] | (?<![\w.])[0-9]{{1,4}}\.[0-9]{{1,4}}\.[0-9x]{{1,4}}(?!\.?[0-9])
    | \b(?:(?i:until|till|in|after|before|with|release|version|go|k8s)|(?!HTTP|TLS)[A-Z]\w{{1,30}}+)
        \s{{0,3}}(?:[<>]=?\s?)?[0-9]{{1,4}}\.[0-9x]{{1,4}}\b(?!\s?(?:%|seconds?|times)|\.[0-9])
    | \b(?i:until|till|after|before|(?:remov|dropp?|delet)\w{{0,3}}\s(?:\w{{1,9}}\s)?(?:in|with))
        \s(?:\w{{1,20}}\s){{0,3}}v[0-9]
    | \b(?i:(?:until|till|in|after|before)\s(?:release|version))\s[0-9]
    | \b20[0-9]{{2}}[-/][01]?[0-9]\b | \b[0-3]?[0-9][./][0-3]?[0-9][./]20[0-9]{{2}}\b
    | \b(?:(?:{_MONTHS})[a-z]{{0,6}}\.?(?:\s[0-9]{{1,2}}(?:st|nd|rd|th)?)?,?|[QH][1-4]
        |(?i:until|in|by|of|after|before))\s20[0-9]{{2}}\b
    """,
    re.VERBOSE,
)


def may_hold_note(source: bytes) -> bool:
    return bool(_HINT.search(source.lower()))


def endless_notes(text: str) -> Iterator[re.Match[str]]:
    """The temporary wordings in a comment that has no version, date or issue."""
    notes = [match for match in _NOTE.finditer(text) if not _is_quoted(text, match)]
    if notes and not _END.search(text):
        yield from notes


def _is_quoted(text: str, match: re.Match[str]) -> bool:
    before, after = text[match.start() - 1 : match.start()], text[match.end() : match.end() + 1]
    return before == after and before in ('"', "`", "'")
