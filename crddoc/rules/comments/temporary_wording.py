"""Which wordings make a comment a temporary note, and which give it an end.

Each table maps an example to its regular expression, in which a space stands for any white space.
"""

import re
from collections.abc import Iterator
from functools import cache

_MAKESHIFT = (
    "(?:work-?arounds?|work around|hacks?|fix(?:es)?|solutions?|measures?|patch|kludge|band-?aid"
    "|stop-?gap|approach|implementation|mitigation|limitation|restriction|code|logic|exception"
    "|shim|placeholder|check)"
)
_SWITCHED_OFF = "temporarily (?:disabled|skipped|commented|hard-?coded)"
_CLAUSE_END = r"\s*+(?:[.,;:!)-]|\Z)"
_LINE_START = r"(?<![^\n])"

# What follows "now" when it is a point in time.
_AS_A_TIME = {
    "now.Add(d)": r"[.-]\w|[('\u2019]",
    "now + horizon": r"\s*+(?:[+*<>=]|/ \w)| (?:plus|minus)\b",
    "now - 5m": r" - (?:[0-9]|\w++(?:[.,;()]|\Z))",
    "now or later": r" (?:or (?:later|earlier)|itself|to (?:pass|reach|exceed)|in UTC)\b",
}
NOTES = {
    "Ignore errors for now.": rf"for (?:right )?now(?!{'|'.join(_AS_A_TIME.values())})",
    "One is enough for the time being.": "for the time being|in the interim",
    "It stays for the moment.": r"for the moment(?! (?:of|when|that|at|in which|the|it|a)\b)",
    "A temporary and ugly hack.": (
        rf"(?:temporary|temp|interim|short[-\s]term) (?:(?:and )?\w++ )??{_MAKESHIFT}"
        "(?! (?:file|dir|path|folder))"
    ),
    "A stop-gap.": "stop-?gap|band-?aid|quick hack",
    "Retry until we find a better way.": (
        "until (?:further notice|we (?:have|find) (?:a|something) better)"
    ),
    "This is only temporary.": (
        r"(?<!\bif\s)(?<!\bwhether\s)(?<!\bwhen\s)(?<!\bunless\s)"
        rf"(?:this(?: {_MAKESHIFT})?|it|which)(?: is|'s) (?:(?:only|just|all) )?temporary"
        rf"(?={_CLAUSE_END}| (?:and|until|while|so|as|but|because|to|for)\b)"
    ),
    "A workaround until the server is fixed.": "(?:temporary|work-?around) until",
    "TODO: temporarily point at the old table": (
        rf"(?:TODO|FIXME|HACK|XXX)\b[^\n.]{{0,40}}?\btemporar(?:ily|y(?={_CLAUSE_END}))"
    ),
    "TEMPORARY: the old table": rf"{_LINE_START}(?:temporary|temp)(?=\s*+(?:[:!]|\s-|\Z))",
    "Temporarily skipped.": _LINE_START + _SWITCHED_OFF,
    "It is temporarily disabled because it flakes.": (
        rf"{_SWITCHED_OFF}(?=[^.]{{0,80}}?\b(?:until|because|due|pending|as|since)\b)"
    ),
}
# Something of each note, to look for in a file's bytes before parsing it.
_HINT = (
    rb"now(?<=\snow)\b|temp(?:orar|\b)|time\s[\s/*]*+being|moment|interim|short[-\s]term"
    rb"|stop-?gap|band-?aid|quick\s[\s/*]*+hack|further\s[\s/*]*+notice|better|work-?around"
)

_DEADLINE = "until|till|after|before"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_STANDARD = "(?:SHA|UTF|ISO|AES|RSA|RFC|TLS|HTTP|PKCS|FIPS|CRC|CVE)"
_YEAR = r"20[0-9]{2}\b"
ENDS = {
    "#412": r"#[0-9]{1,9}\b",
    "https://example.com/shop/issues/412": (
        r"/(?:issues?|pulls?|merge_requests|browse|bugs?|cl|discussions)/[\w-]*?[0-9]"
        r"|show_bug\.cgi|\b(?:issues?\.\w++\.\w++|b)/[0-9]"
    ),
    "issue 412": r"\b(?i:issue|bug|ticket|PR|KEP|gh)[\s:-]{0,3}[0-9]",
    "SHOP-412": rf"\b(?!{_STANDARD}-)[A-Z][A-Z0-9]{{1,11}}-[0-9]",
    "v2.3": r"\bv[0-9]{1,4}\.[0-9x]",
    "2.3.0": r"(?<![\w.])[0-9]{1,4}\.[0-9]{1,4}\.[0-9x]{1,4}(?!\.?[0-9])",
    "Go 1.30": (
        rf"\b(?:(?i:{_DEADLINE}|in|with|release|version|go|k8s)|(?!HTTP|TLS)[A-Z]\w{{1,30}}+)"
        r"\s{0,3}(?:[<>]=?\s?)?[0-9]{1,4}\.[0-9x]{1,4}\b(?!\s?(?:%|seconds?|times)|\.[0-9])"
    ),
    "TODO(3.0)": r"\b(?:TODO|FIXME|HACK|XXX)[\s:]?[(\[](?:[^)\]\n]{0,30}?[\s,/-])?(?:v[0-9]|[0-9])",
    "remove in v2": (
        rf"\b(?i:{_DEADLINE}|(?:remov|dropp?|delet)\w{{0,3}} (?:\w{{1,9}} )?(?:in|with))"
        r" (?:\w{1,20} ){0,3}v[0-9]"
    ),
    "until release 5": rf"\b(?i:(?:{_DEADLINE}|in) (?:release|version)) [0-9]",
    "2027-03-01": rf"\b20[0-9]{{2}}[-/][01]?[0-9]\b|\b[0-3]?[0-9][./][0-3]?[0-9][./]{_YEAR}",
    "March 2027": (
        rf"\b(?:{_MONTH}(?: [0-9]{{1,2}}(?:st|nd|rd|th)?)?,?|[QH][1-4]|(?i:{_DEADLINE}|in|by|of))"
        rf" {_YEAR}"
    ),
}


def may_hold_note(source: bytes) -> bool:
    return bool(re.search(_HINT, source.lower()))


def endless_notes(text: str, next_line: str = "") -> Iterator[re.Match[str]]:
    """The temporary wordings in a comment that has no version, date or issue."""
    notes = [
        match
        for match in _note().finditer(text)
        if not _is_quoted(match) and not _names_parameter(match, next_line)
    ]
    if notes and not _end().search(text):
        yield from notes


@cache
def _note() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{_any_of(NOTES)})(?![\w-])", re.IGNORECASE)


@cache
def _end() -> re.Pattern[str]:
    return re.compile(_any_of(ENDS))


def _any_of(table: dict[str, str]) -> str:
    return "|".join(table.values()).replace(" ", r"\s++")


def _is_quoted(match: re.Match[str]) -> bool:
    before = match.string[match.start() - 1 : match.start()]
    return before in ('"', "`", "'") and match.string.startswith(before, match.end())


def _names_parameter(match: re.Match[str], next_line: str) -> bool:
    """Whether "for now" ends the first sentence about a function that takes `now`."""
    if not (match[0].endswith("now") and re.match(r"func\b.*[(, ]now[ ,]", next_line)):
        return False
    return bool(re.compile(r"\w[^.,;:]*+").fullmatch(match.string, 0, match.start()))
