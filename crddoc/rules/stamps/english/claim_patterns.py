"""The ways in which a sentence says how something behaves. FOCUS is its name.

The first row that matches decides.
"""

from enum import IntEnum

from crddoc.rules.stamps.english.lexicon import CLASSES
from crddoc.rules.stamps.english.patterns import Pattern, Table


class Force(IntEnum):
    """How plainly a sentence makes a claim."""

    NONE = 0
    HINT = 1  # a claim only if the comment goes on to give a caveat or a default
    INDIRECT = 2
    DIRECT = 3  # the component is the subject
    DECISIVE = 4  # failing, ignoring, defaulting, not doing


NONE, HINT, INDIRECT, DIRECT, DECISIVE = Force

# Who is spoken of.

_NAME = "DETERMINER? (WORD OWNS)? MODIFIER{0,2} NAME? FOCUS"  # "the embedded X", "Amazon S3"
_WHOLE_NAME = f"{_NAME} (?! [PART PARTS]* (?! [PART PARTS DOING]) [PLAIN PLURAL])"  # not "X config"
_ITS_PART = "VERSION? (OWNS [WORD QUOTED SIGN]{1,4} | [PLAIN NAME]? [PART PARTS]{1,2})?"
_ANYTHING_OF_IT = "OWNS? ((?! [OBJECT OURSELVES DECIDE]) [PLAIN PLURAL NAME]){1,3}"  # not "X pods"
_ADVERBS = "(ADVERB | by default){0,3}"
_ASIDE = """(
    ADVERB? OPEN [^CLOSE]{0,10} CLOSE | COMMA ([ADVERB CONJUNCTION] | as of VERSION) COMMA
    | COMMA which | [and or] NAME | IS [^PAUSE]{1,8} ([and but] | COLON it)
)"""
_SUBJECT = f"{_NAME} {_ITS_PART} {_ASIDE}? {_ADVERBS}"

# What stands before the subject of any clause, and of one that asserts something.

_CLAUSE = "([^PREPOSITION DETERMINER MODIFIER] | [as that] | PARTS of)"
_STATEMENT = """(
    [START PAUSE CONJUNCTION EXPLAINING UNSET SET SWITCHED SURPRISE QUOTED NUMBER SIGN URL default]
    | REPORTING that | PAUSE as | PARTS of | START PREPOSITION [DETERMINER WORD]{0,3} WORD
    | START [if when] [^PAUSE]{2,8} [DONE ACTS DOING]
)"""
# What follows this is decisive enough for the subject to be anything that the component has.
_ANY_SUBJECT = f"({_CLAUSE} {_SUBJECT} | {_STATEMENT} {_NAME} {_ANYTHING_OF_IT} {_ADVERBS})"
# A main clause up to its verb. A condition before it ends at a comma, or has a verb of its own.
_NOT_SUPPOSED = """(
    [START PAUSE EXPLAINING but] | START SUPPOSING [^PAUSE]{1,6} [IS ACTS] (?! .{0,8} [and or])
    | START SUPPOSING [ARTICLE NUMBER] WORD DETERMINER
) [^PAUSE SUPPOSING]*"""
_IF_UNSET = "(SUPPOSING .{0,6} ((?<! NOT) UNSET | NOT ADVERB? SET) | SUPPOSING no | by default)"
_IF_SWITCHED = "([when if] .{0,5} (SWITCHED | SET to [QUOTED WORD NUMBER]) | when SET (?= COMMA))"

# What is said of it.

_SAME_CLAUSE = "[^PAUSE SUPPOSING EXPLAINING RELATIVE CONJUNCTION]"
# A word in "s" is a verb if an object follows, or if the clause has no other verb.
_VERB = f"""(
    [ACTS PLURAL] (ARTICLE | [it its this all any]) | [WILL DOES] {_ADVERBS} PLAIN
    | (CAN PLAIN | DOES) [DETERMINER NUMBER] | (?<= ACTORS) PLAIN [DETERMINER it PLAIN PLURAL]
    | ACTS (?! [of DONE END PAUSE and] | {_SAME_CLAUSE}{{0,8}} [IS WILL CAN SHOULD HAS DECIDES]
        | [in for] DETERMINER? RELATIVE)
)"""
_DECIDES = f"""(
    (?! defaults | LIMIT) DECIDES (?! [of for END IS]) | defaults (it | DETERMINER WORD)? to
    | [WILL CAN DOES] {_ADVERBS} DECIDE | DECIDES [SUPPOSING PARTICLE]
    | (?<= [PARTS CLOSE NAME ACTS]) (?! default | LIMIT) DECIDE | DECIDE [DETERMINER it]
)"""
_DOES_NOT = "([DOES WILL CAN] ADVERB? (NOT | no longer) (?! be) | (no longer | NOT) [ACTS PLURAL])"
_BY = f"""
    PARTICLE? ((PREPOSITION | {_SAME_CLAUSE}{{0,2}} NUMBER) {_SAME_CLAUSE}{{1,4}})?
    {_ADVERBS} by (all? WORD{{1,2}} like)? {_WHOLE_NAME}
"""
_VALUE = """(
    [QUOTED NUMBER VERSION SWITCHED] | (?! SET) PLAIN [PAUSE END] | (?<= OPEN) (?! TRUE) WORD
)"""
_GIVES_VALUE = f"""
    WORD{{0,3}} (for WORD{{1,2}})? ((IS | WILL be) SET)?
    (([OPEN COLON is of] | COMMA? which is | COMMA EXAMPLE) [^SUPPOSING no]{{0,3}} {_VALUE}
    | PAUSE? [QUOTED NUMBER] | OPEN SIGN)
"""

CLAIM_PATTERNS = Table(
    # Sentences that look like claims and are none.
    Pattern(
        "a condition",
        "It is set when Kafka rejects the topic.",
        NONE,
        f"""((?<! [to of]) SUPPOSING that? | SUPPOSING [^PAUSE]+ [and or] | as . as)
            {_NAME} (?! OWNS? default)""",
    ),
    Pattern(
        "a purpose",
        "It has a limit so Kafka cannot starve its neighbours.",
        NONE,
        f"([WORD QUOTED] so | so that) {_NAME}",
    ),
    Pattern(
        "a definition",
        "It is the role that Kafka assumes to read the bucket.",
        NONE,
        f"""((?! REPORTING) [WORD QUOTED] that | [PREPOSITION is] ARTICLE WORD PLAIN?)
            (?<! MODIFIER) {_NAME} {_ITS_PART} [WILL CAN]? [DECIDE DECIDES]
            ([to when that] | PAUSE? END)""",
    ),
    Pattern(
        "what it is there for",
        "Kafka supports encrypted topics.",
        NONE,
        f"""(?<! LIMIT) FOCUS {_ITS_PART} WILL?
            (SERVES (?! [as with]) | ADOPTS this | TELLS (ARTICLE WORD)? [to DOING READER]
                | [DECIDE DECIDES] ARTICLE WORD? role)
            (?! .* ([SURPRISE LIMIT NUMBER QUOTED NOT default so] | CONJUNCTION .* DECIDES))""",
    ),
    Pattern(
        "a default that is not given",
        "If unset, Redis uses its default value.",
        NONE,
        f"""FOCUS {_ITS_PART} WILL? .? ADOPTS to? [its ARTICLE] own? [default defaults]
                (?! {_GIVES_VALUE} | WORD{{0,2}} COMMA DOING)
            | FOCUS OWNS? defaults ADOPTS""",
    ),
    # The component, or a part of it, is the subject.
    Pattern(
        "refuses or ignores",
        "Envoy rejects a weight of zero.",
        DECISIVE,
        f"""{_CLAUSE} {_SUBJECT} {_DECIDES} | PARTS of FOCUS DECIDE
            | {_STATEMENT} {_NAME} {_ANYTHING_OF_IT} {_ADVERBS} (?! defaults) {_DECIDES}""",
    ),
    Pattern(
        "does not",
        "Envoy does not reload the file.",
        DECISIVE,
        f"{_ANY_SUBJECT} {_DOES_NOT}",
    ),
    Pattern(
        "is one of several that do",
        "Some stores (MinIO, for one) require it.",
        DECISIVE,
        f"""[PARTS PLURAL ACTS]
            (OPEN .{{0,4}} FOCUS [^CLOSE]{{0,8}} CLOSE | EXAMPLE as? FOCUS that?)
            (?= DECIDE [^PAUSE] | {_DOES_NOT})""",
    ),
    Pattern(
        "only does, or does unasked",
        "Envoy can only match one.",
        DECISIVE,
        f"""{_ANY_SUBJECT} (
                [WILL CAN] [only UNASKED] (?! be) PLAIN | [only UNASKED] ACTS
                | ACTS [DETERMINER it]? only)""",
    ),
    Pattern(
        "is unable, or has a limit",
        "Kafka has a limit of 60 KiB.",
        DECISIVE,
        f"""{_CLAUSE} {_SUBJECT} (
                IS ADVERB? (INABLE | NOT ADVERB? ABLE) | WILL NOT be ABLE
                | must (have .{{1,5}} PERMISSION | be RESTART)
                | HAS (no | MODIFIER LACKS | [ARTICLE its]? WORD{{0,2}} [LIMIT FAULT default])
                | (ACTS | WILL PLAIN) (ARTICLE? LIMIT | PARTICLE to | at most))""",
    ),
    Pattern(
        "does by default",
        "If omitted, Redis keeps ten databases.",
        DECISIVE,
        f"""{_IF_UNSET} (.{{0,8}} {_STATEMENT})? {_SUBJECT} {_VERB}
            | {_STATEMENT} ({_SUBJECT} IS | {_NAME} ({_ANYTHING_OF_IT})? {_ADVERBS} {_VERB})
                [^PAUSE]* by default
            | FOCUS {_ANYTHING_OF_IT} by default ACTS""",
    ),
    Pattern(
        "is the reason",
        "Open the port, because Kafka is a cluster of peers.",
        DECISIVE,
        f"""EXPLAINING {_NAME} PLAIN? [PART PARTS PLURAL]? (IS | HAS | PLAIN [DETERMINER it])
            | because {_NAME} ({_ITS_PART} | {_ANYTHING_OF_IT}) {_ADVERBS} ({_VERB} | CAN NOT)""",
    ),
    # It is made to do something.
    Pattern(
        "is told to",
        "Compact tells Kafka to drop old values.",
        HINT,
        f"""START (?! UNSET) WORD WILL? CAUSES {_NAME} (?! to be) | during FOCUS PART
            | (TELLS | to PLAIN for) {_SUBJECT} to PLAIN""",
    ),
    Pattern(
        "is made to fail",
        "A negative value makes Redis crash.",
        DECISIVE,
        f"""CAUSES {_SUBJECT} to? DECIDE | PREVENTS {_SUBJECT} from RUNNING
            | [NUMBER UNSET] WILL? CAUSES {_SUBJECT} to? (?! be) PLAIN
            | RESULTS in {_SUBJECT} DOING | CAUSES ARTICLE? FAILURE [in from] {_NAME}
            | ([WILL CAN] BREAKS | (?= ACTS) BREAKS) {_NAME}""",
    ),
    # It has a default, a limit or a fault.
    Pattern(
        "its default",
        "Redis's default is 300s.",
        DECISIVE,
        f"""(FOCUS OWNS? [own MODIFIER PART]? (default | defaults (?! to))
                | default WORD{{0,2}} ([of in from] | DONE [by in]) {_NAME}
                | default FOCUS value | [for in] FOCUS COMMA? the default) {_GIVES_VALUE}
            | FOCUS OWNS (NUMBER | default CONDUCT) | default FOCUS CONDUCT
            | [default defaults] to the FOCUS WORD{{0,3}} (QUOTED | OPEN [QUOTED NUMBER])""",
    ),
    Pattern(
        "the same default",
        "It is ten, to match the Redis defaults.",
        DECISIVE,
        f"""(MATCHING .{{0,2}} | OPEN | [QUOTED NUMBER] WORD? COMMA | [this which] is) (
                {_NAME} OWNS? WORD? [default defaults]
                | ARTICLE default WORD? [of in for] {_NAME})
            | [default defaults] .{{1,6}} MATCHING [as with] in? FOCUS [PAUSE END]""",
    ),
    Pattern(
        "its limit or fault",
        "This avoids a bug in Redis.",
        DECISIVE,
        f"""FOCUS OWNS? PART? (FAULT | LIMIT .{{1,4}} NUMBER) | [FAULT issue] [in of with] {_NAME}
            | LIMIT WORD? that? {_NAME} ACTS | [to of] how FOCUS ACTS
            | DUE [to of]? ({_NAME} OWNS? WORD{{0,3}} [LIMIT FAULT CONDUCT]
                | ARTICLE LIMIT .{{1,2}} FOCUS)
            | [START PAUSE] (as DUE | TRUE to) {_NAME} COMMA .* [SHOULD CAN LIMIT]""",
    ),
    # The passive.
    Pattern(
        "is refused or ignored by",
        "The value is ignored by Kafka.",
        DECISIVE,
        f"""{_NOT_SUPPOSED} (IS | [WILL HAS] ADVERB? BE | (?<= [START PAUSE])) {_ADVERBS}
                (?! ARRANGED) [DECIDED BROKEN INABLE]
                ({_BY} | (?<! BOUND) {_ADVERBS} in {_WHOLE_NAME})
            | NUMBER WORD? as DECIDED {_BY} | [DECIDED HISTORY] in MODIFIER PARTS of FOCUS
            | IS a? BROKEN [in on with for] {_NAME}""",
    ),
    Pattern(
        "is not supported by",
        "This is not yet supported by Kafka.",
        DECISIVE,
        f"""{_NOT_SUPPOSED} (
                (?<! [SHOULD PLURAL ACTS]) NOT [ADVERB BE OPEN CLOSE]{{0,4}} (?! CHOSEN) DONE {_BY}
                | (NOT | no longer) [ADVERB BE OPEN CLOSE]{{0,4}} OFFERED {_ADVERBS}
                    ([in on with for] {_NAME} (?! [NAME OURSELVES])
                    | (by | to PLAIN (WORD? PREPOSITION)?) {_WHOLE_NAME})
                | (no | NOT .{{0,2}}) EFFECT [in on with] (WORD from)? {_NAME}
                | (only OFFERED | OFFERED only) [in by at on] (WORD{{1,2}} version of)? {_NAME}
                | only .{{1,8}} IS OFFERED by {_NAME})""",
    ),
    Pattern(
        "is filled in by",
        "If omitted, it is generated by Kafka.",
        DECISIVE,
        f"""{_IF_UNSET} .* BE ADVERB? (?! [SET CHOSEN]) DONE {_BY}
            | BE ADVERB? (?! [SET CHOSEN]) DONE ({_BY} {_ITS_PART} {_IF_UNSET}
                | by default [in on] {_WHOLE_NAME})
            | defaults to a WORD DONE by {_NAME}""",
    ),
    Pattern(
        "is done by",
        "Idle topics are compacted by Kafka.",
        INDIRECT,
        f"""(?! .* which) ({_NOT_SUPPOSED} | it) (IS | WILL ADVERB? be) {_ADVERBS} PLAIN?
            (?! [ARRANGED CHOSEN]) DONE {_BY}""",
    ),
    # Any other behaviour.
    Pattern(
        "what a switch does",
        "When true, Kafka will listen on every address.",
        HINT,
        f"{_IF_SWITCHED} (OPEN . CLOSE)? COMMA? {_SUBJECT} {_VERB} (?! .* by DOING)",
    ),
    Pattern(
        "does",
        "Kafka shuffles partitions at start-up.",
        DIRECT,
        f"{_STATEMENT} {_SUBJECT} {_VERB}",
    ),
    Pattern(
        "does not hold there",
        "It is never refreshed in Kafka.",
        DIRECT,
        f"""START [^OURSELVES SHOULD SUPPOSING]* [IS CAN] ADVERB? NOT be? DONE
                [in during] {_WHOLE_NAME}
            | [START PAUSE] [for in with on] WORD? {_NAME} [PART PARTS]? (?! .* OURSELVES) COMMA?
                [^PAUSE it]{{1,6}} IS (ADVERB? NOT ADVERB? OFFERED | SURPRISE (?! SET) DONE)""",
    ),
    Pattern(
        "holds there",
        "With Vault, the lease is empty for root tokens.",
        INDIRECT,
        f"""[START PAUSE that] [in with under] {_NAME} VERSION? [PART PARTS]? (COMMA | (?= ARTICLE))
            (?! .{{0,2}} OURSELVES | .* by this) PLAIN? [DETERMINER PLURAL]
            [^PAUSE SHOULD]{{0,5}} [IS WILL ACTS HAS DOES]""",
    ),
    Pattern(
        "a warning",
        "Note: this exposes the password in the Kafka UI.",
        INDIRECT,
        f"""START WARNING [COLON that] [^OURSELVES SHOULD SUPPOSING]* [ACTS WILL NOT]
            [^OURSELVES SHOULD SUPPOSING PAUSE]* [in by] {_NAME}""",
    ),
)

# What turns a hint into a claim, in the same sentence or one soon after it.
DETAIL = f"(?= START [^OURSELVES]* END) .*? (?= {_NOT_SUPPOSED} (CAVEAT | defaults to NUMBER))"
# Beside a link to an issue, this makes a claim.
TROUBLE = "[DECIDE DECIDES DECIDED FAULT BROKEN because OLD] | [IS DOES CAN WILL] NOT"

# These name nobody. They are claims about the one piece of software that the comment names.
UNATTRIBUTED = "(?! .* OURSELVES) START .*? (silently [DECIDED DECIDES] | IS CUT [at to])"

# Other words than its name may stand for a component. To a proxy, "the upstream" is a server.
UPSTREAM = """
    [START PAUSE CONJUNCTION EXPLAINING] FOCUS ADVERB? (ACTS [DETERMINER it] | [DECIDES DOES WILL])
    | FOCUS OWNS? [default defaults FAULT] | default [of in] FOCUS
"""
STAND_IN = "[START PAUSE CONJUNCTION EXPLAINING] the FOCUS ADVERB? [ACTS PLAIN DOES WILL CAN]"
STAND_INS = frozenset(CLASSES["STAND_IN"].split())
