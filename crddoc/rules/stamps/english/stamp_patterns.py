"""The ways in which a sentence gives a version. FOCUS is the number.

Both stamp rules go by this one table, in which the first row that matches decides.
"""

from enum import Enum, auto

from crddoc.rules.stamps.english.patterns import Pattern, Table


class Sense(Enum):
    """What a version says of the sentence that it is in."""

    CHECKED = auto()  # someone saw that it held in this release
    CURRENT = auto()  # it holds in this release, which the writer says is the one in use
    AS_OF = auto()  # it holds in this release, or else since this release
    IMPLIED = auto()  # it holds in this release, which may be the one in use or an old one
    LASTING = auto()  # a bound, or a statement about an old release: true whatever is released
    UNRELATED = auto()  # the number is no stamp


CHECKED, CURRENT, AS_OF, IMPLIED, LASTING, UNRELATED = Sense

# "the X", "X version 1.5".
_NAME = "DETERMINER? MODIFIER? (WORD{0,2} [NAME QUOTED] PART? OWNS? | WORD{1,2})?"
_VERSION = f"{_NAME} FILLER{{0,3}} FOCUS"
_NAMED = "DETERMINER? (NAME PART?)? FILLER{0,3} FOCUS"
# "1.3, 1.4 and Y", before 2.0. The table sees a sentence without this.
EARLIER_IN_LIST = f"""
    (VERSION [COMMA and or SIGN]{{1,2}} {_NAME} | NUMBER [COMMA and or SIGN]{{1,2}} NAME?){{1,6}}
    (?= FOCUS)
"""
_PRESENT_TENSE = "([IS HAS WILL DOES CAN DECIDES default] | [NAME it this] ADVERB? ACTS)"

STAMP_PATTERNS = Table(
    Pattern(
        "of something built on it",
        "The Helm chart v3.0.0 uses another key.",
        LASTING,
        "NAME APART FILLER{0,3} FOCUS",
    ),
    Pattern(
        "a range",
        "Tested with Envoy 1.30 or later.",
        LASTING,
        f"COMPARISON {_NAMED} | [VERSION NUMBER] THROUGH NAME? FOCUS "
        "| FOCUS (PLUS | [OPEN COMMA]? [or and] ONWARDS | ONWARDS [PAUSE END] "
        "| THROUGH NAME? VERSION)",
    ),
    Pattern(
        "an example",
        "The image, e.g. envoy:v1.30.",
        UNRELATED,
        f"(EXAMPLE .{{0,2}} | [default defaults] [to is COLON OPEN] (?! NUMBER COMMA)) {_VERSION}",
    ),
    Pattern(
        "not checked",
        "It has not been tested with Envoy 1.30.",
        LASTING,
        f"NOT [BE ADVERB]{{0,2}} CHECKED LINK {_VERSION}",
    ),
    Pattern(
        "at least in",
        "Envoy rejects it, at least in v1.30.",
        CHECKED,
        f"at least ([in on with for] | as of) {_VERSION}",
    ),
    Pattern(
        "checked against",
        "Checked against Envoy v1.30.",
        CHECKED,
        f"CHECKED ([^BOUND HISTORY COMMA END]{{0,5}} LINK PAUSE? | COMMA | up to | through)? "
        f"{_VERSION} | FOCUS OPEN? CHECKED [PAUSE END]",
    ),
    Pattern(
        "known to hold",
        "Valid as of Envoy v1.30.",
        CURRENT,
        f"(START TRUE as [of at] | INABLE to PLAIN LINK) {_NAMED}",
    ),
    Pattern(
        "a bound",
        "It is ignored since Envoy 1.30.",
        LASTING,
        f"(BOUND PREPOSITION? | from) {_VERSION} | FOCUS .* (?= ONWARDS) BOUND that [PAUSE END]",
    ),
    Pattern(
        "history",
        "Deprecated in Envoy 1.30.",
        LASTING,
        f"(?<! ARTICLE) HISTORY | CHANGED PREPOSITION{{0,2}} {_VERSION} | FOCUS CHANGED "
        f"| (?<! [IS ADVERB]) (?= DONE) CHANGED PREPOSITION [^PAUSE]{{1,6}} in {_VERSION}",
    ),
    Pattern(
        "not yet",
        "Envoy 1.30 does not support it yet.",
        CURRENT,
        "PRESENT",
    ),
    Pattern(
        "availability",
        "Available in Envoy 1.30.",
        LASTING,
        "START (?! .* as of) .* AVAILABLE | START [^NOT only]* AVAILABLE [^NOT only no]* END",
    ),
    Pattern(
        "as of",
        "As of Envoy v1.30, the default is ten.",
        AS_OF,
        f"as [of at] {_VERSION}",
    ),
    Pattern(
        "an old release",
        "Envoy 1.12 does not support it.",
        LASTING,
        f"""[OLD FAULT] | ONWARDS [PARTS FILLER]
            | DOES NOT LACKS in {_VERSION}
            | FOCUS (DOES NOT [LACKS have] | CAN NOT | HAS no | LACKS)
            | ([only RELATIVE RUNNING] | [^BE ADVERB] (?! DECIDED) DONE by) NAME FILLER? FOCUS""",
    ),
    Pattern(
        "advice for one release",
        "Set this to false on Envoy 1.30.",
        LASTING,
        f"[START PAUSE CONJUNCTION] INSTRUCTS ([^COMMA]* | .* EXPLAINING {_NAME}) FOCUS "
        "| FOCUS .* so INSTRUCTS "
        "| FOCUS COMMA? ([INSTRUCTS OURSELVES READER] | .{0,3} SHOULD | only [PAUSE END])",
    ),
    Pattern(
        "holds for",
        "This describes Envoy 1.30.",
        IMPLIED,
        f"[^to] TRUE LINK? {_NAMED} | START {_NAME} version COLON FOCUS | OPEN {_NAMED} CLOSE",
    ),
    Pattern(
        "in this release",
        "In Envoy 1.30 it is ignored.",
        IMPLIED,
        f"""FOCUS CLOSE? ADVERB? [ACTS DOES WILL CAN NOT CONDUCT OWNS]
            | (?= .* {_PRESENT_TENSE}) (START [with under at] | .* AT) {_VERSION}""",
    ),
    Pattern(
        "of one release",
        "Mitigates a leak in Envoy 1.30.",
        LASTING,
        f"AT {_VERSION}",
    ),
)

# With one of these, "as of" dates a claim. Without, it often says since when something is there.
FINDING = "(?! [default defaults]) [DECIDE DECIDES DECIDED] | NOT (?! SET)"

# Another sentence may set the release against later or earlier ones.
CONTRAST = """
    ONWARDS [PARTS FILLER] | HISTORY [in since] NAME? VERSION
    | START (CHANGED [to NAME] | (HISTORY | BOUND that) [COMMA it the])
"""

# Whose version it is.
_LINKS = "[FILLER COMPARISON]{0,4}"
_EARLIER = "([VERSION NUMBER] [COMMA and or THROUGH SIGN]{1,2}){0,6}"
_IN_USE = "(FILLER that? OURSELVES PLAIN)?"  # "the X version we ship"
NAMED_BEFORE = f"NAME [PART APART]? OWNS? {_IN_USE} {_LINKS} {_EARLIER} FOCUS"
OWN_BEFORE = f"OURSELVES PART? OWNS? {_LINKS} {_EARLIER} FOCUS"
NAMED_AFTER = "FOCUS FILLER? of ARTICLE? NAME | the FOCUS NAME"
LABELLED = f"(?! [CHECKED TRUE BOUND HISTORY CHANGED FILLER LINK]) [WORD QUOTED] {_LINKS} FOCUS"
# A number with no dot is a version only right after a name.
MAJOR_VERSION = f"NAME [version PARTS COMPARISON]{{0,2}} {_EARLIER} FOCUS (?! SIGN)"
