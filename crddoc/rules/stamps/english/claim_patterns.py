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

# The phrases that several rows share.

_NAME = "DETERMINER? (WORD OWNS)? MODIFIER{0,2} NAME? FOCUS"  # "the embedded X", "Amazon S3"
_WHOLE_NAME = f"{_NAME} (?! [PART PARTS]* (?! [PART PARTS DOING]) [PLAIN PLURAL])"  # not "X config"
_ITS_PART = "VERSION? (OWNS [WORD QUOTED SIGN]{1,4} | [PLAIN NAME]? [PART PARTS]{1,2})?"
_ASIDE = """(
    OPEN [^CLOSE]{0,10} CLOSE | COMMA ([ADVERB CONJUNCTION] | as of VERSION) COMMA
    | COMMA which | [and or] NAME
)"""
_ADVERBS = "(ADVERB | by default){0,3}"
_SUBJECT = f"{_NAME} {_ITS_PART} (ADVERB? {_ASIDE})? {_ADVERBS}"

# What stands before the subject of any clause, and of one that asserts something.
_CLAUSE = "([^PREPOSITION DETERMINER MODIFIER] | [as that] | PARTS of)"
_STATEMENT = """(
    [START PAUSE CONJUNCTION EXPLAINING UNSET SET SWITCHED SURPRISE WARNING QUOTED NUMBER default]
    | REPORTING that | PAUSE as | PARTS of | START to PLAIN WORD{1,2}
    | START [if when] [^PAUSE]{2,8} [DONE ACTS DOING]
)"""
_SAME_CLAUSE = "[^PAUSE SUPPOSING EXPLAINING RELATIVE CONJUNCTION]"
# A main clause up to its verb. A condition before it ends at a comma, or has a verb of its own.
_NOT_SUPPOSED = """(
    [START PAUSE EXPLAINING but] | START SUPPOSING [^PAUSE]{1,6} [IS ACTS] (?! .{0,8} [and or])
    | START SUPPOSING [ARTICLE NUMBER] WORD DETERMINER
) [^PAUSE SUPPOSING]*"""
_IF_UNSET = "(SUPPOSING .{0,6} ((?<! NOT) UNSET | NOT ADVERB? SET) | SUPPOSING no | by default)"
_IF_SWITCHED = "([when if] .{0,5} (SWITCHED | SET to [QUOTED WORD NUMBER]) | when SET (?= COMMA))"

# A word in "s" is a verb if an object follows, or if the clause has no other verb.
_VERB = f"""(
    [ACTS PLURAL] (ARTICLE | [it its this all any]) | [WILL DOES] {_ADVERBS} PLAIN
    | (CAN PLAIN | DOES) DETERMINER | (?<= ACTORS) PLAIN [DETERMINER it PLAIN PLURAL]
    | ACTS (?! [of DONE END PAUSE] | {_SAME_CLAUSE}{{0,8}} [IS WILL CAN SHOULD HAS DECIDES]
        | [in for] DETERMINER? RELATIVE)
)"""
_DECIDES = f"""(
    (?! defaults | LIMIT) DECIDES (?! of | END) | defaults (it | DETERMINER WORD)? to
    | [WILL CAN DOES] {_ADVERBS} DECIDE | DECIDES [SUPPOSING PARTICLE]
    | (?<= [PARTS CLOSE NAME]) (?! default | LIMIT) DECIDE | DECIDE [DETERMINER it]
)"""
_BY = f"""
    (PARTICLE | PREPOSITION {_SAME_CLAUSE}{{1,3}})? {_ADVERBS} by (all? WORD{{1,2}} like)?
    {_WHOLE_NAME}
"""
_VALUE = (
    "([QUOTED NUMBER VERSION SWITCHED] | (?! SET) PLAIN [PAUSE END] | (?<= OPEN) WORD{1,2} CLOSE)"
)
_GIVES_VALUE = f"""
    WORD{{0,3}} ((IS | WILL be) SET)?
    (([OPEN COLON is of] | COMMA? which is | COMMA EXAMPLE) [^SUPPOSING no]{{0,3}} {_VALUE}
    | COMMA? [QUOTED NUMBER] | OPEN SIGN)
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
        f"""((?! REPORTING) [WORD QUOTED] that | PREPOSITION ARTICLE WORD PLAIN? (?<! MODIFIER))
            {_NAME}
            {_ITS_PART} WILL? [DECIDE DECIDES] ([to when] | PAUSE? END)""",
    ),
    Pattern(
        "a feature",
        "Kafka supports encrypted topics.",
        NONE,
        f"(?<! LIMIT) FOCUS {_ITS_PART} OFFERS (?! .* [only LIMIT NUMBER NOT but])",
    ),
    Pattern(
        "where it runs",
        "Kafka will run in this namespace.",
        NONE,
        f"FOCUS {_ITS_PART} WILL? RUNS [in on]",
    ),
    Pattern(
        "a choice that is not given",
        "If unset, Redis decides the effective value.",
        NONE,
        "FOCUS WILL? ADVERB? CHOOSES (?! .* [QUOTED NUMBER PREPOSITION SUPPOSING])",
    ),
    Pattern(
        "a default that is not given",
        "If unset, Redis uses its default value.",
        NONE,
        f"""{_SUBJECT} WILL? .? ADOPTS to? [its ARTICLE] own? [default defaults]
            (?! {_GIVES_VALUE} | WORD? COMMA DOING)""",
    ),
    # The component, or a part of it, is the subject.
    Pattern(
        "refuses or ignores",
        "Envoy rejects a weight of zero.",
        DECISIVE,
        f"""{_CLAUSE} {_SUBJECT} (
                {_DECIDES} | (ACTS | WILL PLAIN) (ARTICLE? LIMIT | PARTICLE to | at most))
            | PARTS of FOCUS DECIDE | {_STATEMENT} {_NAME} PLAIN FAILS""",
    ),
    Pattern(
        "does not",
        "Envoy does not reload the file.",
        DECISIVE,
        f"""{_CLAUSE} {_SUBJECT} (IS [^PAUSE]{{1,6}} [and but])?
            ([DOES WILL CAN] ADVERB? NOT (?! be) | (no longer | NOT) [ACTS PLURAL])""",
    ),
    Pattern(
        "only does",
        "Envoy can only match one.",
        DECISIVE,
        f"{_CLAUSE} {_SUBJECT} ([WILL CAN] only PLAIN | only ACTS | ACTS [DETERMINER it]? only)",
    ),
    Pattern(
        "does unasked",
        "It means that Envoy will automatically add a header.",
        DECISIVE,
        f"{_CLAUSE} {_NAME} {_ITS_PART} (UNASKED ACTS | WILL UNASKED (?! be) PLAIN)",
    ),
    Pattern(
        "is unable, or has a limit",
        "Kafka has a limit of 60 KiB.",
        DECISIVE,
        f"""{_CLAUSE} {_SUBJECT} (
                IS ADVERB? (INABLE | NOT ADVERB? ABLE) | must (have | be RESTART)
                | HAS (no | MODIFIER LACKS | ARTICLE? WORD{{0,2}} [LIMIT FAULT default]))
            | LIMIT WORD? that? {_NAME} ACTS | FOCUS LIMIT .{{1,4}} to NUMBER""",
    ),
    Pattern(
        "does by default",
        "If omitted, Redis keeps ten databases.",
        DECISIVE,
        f"""{_IF_UNSET} (.{{0,8}} {_STATEMENT})? {_SUBJECT} {_VERB}
            | {_STATEMENT} {_SUBJECT} ({_VERB} | IS) .* by default""",
    ),
    Pattern(
        "is made to fail",
        "A negative value makes Redis crash.",
        DECISIVE,
        f"""CAUSES {_SUBJECT} to? DECIDE | PREVENTS {_SUBJECT} from RUNNING
            | RESULTS in {_SUBJECT} DOING
            | (CAUSES ARTICLE? [DECIDE LIMIT] in | BREAKS) {_NAME} [PAUSE END]""",
    ),
    Pattern(
        "is the reason",
        "Open the port, because Kafka is a cluster of peers.",
        DECISIVE,
        f"""EXPLAINING {_NAME} PLAIN? [PART PARTS PLURAL]? (IS | HAS | PLAIN [DETERMINER it])
            | because {_SUBJECT} {_VERB}""",
    ),
    Pattern(
        "needs something",
        "This requires Vault to have a licence.",
        DECISIVE,
        f"(?= DECIDES) BOUND {_NAME} (EDITION | to have)",
    ),
    # It has a default or a fault.
    Pattern(
        "its default",
        "Redis's default is 300s.",
        DECISIVE,
        f"""FOCUS OWNS? [own MODIFIER PART]? (default | defaults (?! to)) {_GIVES_VALUE}
            | default WORD{{0,2}} ([of in from] | DONE [by in]) {_NAME} {_GIVES_VALUE}
            | FOCUS (default QUOTED | OWNS NUMBER)
            | [default defaults] to the FOCUS WORD{{0,3}} (QUOTED | OPEN [QUOTED NUMBER])""",
    ),
    Pattern(
        "its setting applies",
        "If unset, Vault's own address is used.",
        DECISIVE,
        f"""{_IF_UNSET} COMMA? {_NAME} OWNS (?! .{{0,2}} [default defaults])
            WORD{{1,3}} (IS | WILL be) SET""",
    ),
    Pattern(
        "the same default",
        "It is ten, to match the Redis defaults.",
        DECISIVE,
        f"""(MATCHING .{{0,2}} | [QUOTED NUMBER SWITCHED] WORD? [OPEN COMMA] (which is)?) (
                {_NAME} OWNS? WORD? [default defaults]
                | ARTICLE? default WORD? [of in for] {_NAME})
            | [default defaults] .{{1,6}} MATCHING [as with] in? FOCUS [PAUSE END]""",
    ),
    Pattern(
        "its fault",
        "This avoids a bug in Redis.",
        DECISIVE,
        f"""FOCUS OWNS? PART? FAULT | FAULT [in of with] {_NAME} | FAILURE from {_NAME}
            | (DUE to | because of) {_NAME} OWNS? WORD{{0,3}} [LIMIT FAULT]""",
    ),
    # The passive.
    Pattern(
        "is refused or ignored by",
        "The value is ignored by Kafka.",
        DECISIVE,
        f"""{_NOT_SUPPOSED} (IS | [WILL HAS] ADVERB? BE | (?<= [START PAUSE])) {_ADVERBS}
            [DECIDED BROKEN INABLE] ({_BY} | {_ADVERBS} in {_WHOLE_NAME})
            | [DECIDED HISTORY] in MODIFIER PARTS of FOCUS
            | IS a? BROKEN [in on with for] {_NAME}""",
    ),
    Pattern(
        "is not supported by",
        "This is not yet supported by Kafka.",
        DECISIVE,
        f"""{_NOT_SUPPOSED} (
                (?<! SHOULD) (NOT | no longer) [ADVERB BE OPEN CLOSE]{{0,4}}
                    ((?! CHOSEN) DONE {_BY} | OFFERED {_ADVERBS} [in on with for] {_NAME})
                | (no | NOT .{{0,2}}) EFFECT [in on with] (WORD from)? {_NAME}
                | (only OFFERED | OFFERED only) [in by at on] (WORD{{1,2}} version of)? {_NAME}
                | only .{{1,8}} IS OFFERED by {_NAME})""",
    ),
    Pattern(
        "is not supported there",
        "For Kafka, a wildcard is not supported.",
        DECISIVE,
        f"""[START PAUSE] [for in with on] WORD? {_NAME} [PART PARTS]? (?! .* OURSELVES)
            COMMA? [^PAUSE it]{{1,6}} IS (ADVERB? NOT ADVERB? OFFERED | SURPRISE (?! SET) DONE)""",
    ),
    Pattern(
        "is its rule",
        "As per Kafka, the name must be short.",
        DECISIVE,
        f"[START PAUSE] (as PREPOSITION | TRUE to) {_NAME} COMMA .* [SHOULD CAN LIMIT]",
    ),
    Pattern(
        "is filled in by",
        "If omitted, it is generated by Kafka.",
        DECISIVE,
        f"""{_IF_UNSET} .* BE ADVERB? (?! [SET CHOSEN]) DONE {_BY}
            | BE ADVERB? (?! [SET CHOSEN]) DONE {_BY} {_ITS_PART} {_IF_UNSET}
            | defaults to a WORD DONE by {_NAME}""",
    ),
    Pattern(
        "is done by",
        "Idle topics are compacted by Kafka.",
        INDIRECT,
        f"""({_NOT_SUPPOSED} | it) (IS | WILL ADVERB? be) {_ADVERBS} PLAIN?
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
        "holds there",
        "With Vault, the lease is empty for root tokens.",
        INDIRECT,
        f"""[START PAUSE that] ([in with on under] | for (?= .{{2,5}} [LIMIT default]))
            {_NAME} VERSION? [PART PARTS]? (COMMA | (?= ARTICLE))
            (?! .{{0,2}} OURSELVES | .* by this) [DETERMINER PLURAL] [^PAUSE SHOULD]{{0,5}}
            [IS WILL ACTS HAS DOES]""",
    ),
    Pattern(
        "never happens there",
        "It is never refreshed in Kafka.",
        INDIRECT,
        f"""START [^OURSELVES SHOULD SUPPOSING]* IS ADVERB? NOT DONE [in during] {_NAME}
            {_ITS_PART} [PAUSE END]""",
    ),
    Pattern(
        "sets a rule",
        "Loki label names must not contain a dot.",
        INDIRECT,
        f"""{_STATEMENT} FOCUS PLAIN? [PLURAL ACTS]
            (must (?! be SET) | CAN [NOT only] | IS ADVERB? (NOT DONE | [DECIDED INABLE]))""",
    ),
    Pattern(
        "a warning",
        "Note: this exposes the password in the Kafka UI.",
        INDIRECT,
        f"""START WARNING [COLON that] [^OURSELVES SHOULD SUPPOSING]* [ACTS WILL NOT]
            [^OURSELVES SHOULD SUPPOSING PAUSE]* [in by] {_NAME}""",
    ),
    Pattern(
        "its conduct",
        "Zero restores Kafka's default behaviour.",
        INDIRECT,
        "FOCUS OWNS? (default CONDUCT | CONDUCT [to of is]) | [to of] how FOCUS ACTS",
    ),
    Pattern(
        "is told to",
        "It tells Kafka to compact the topic.",
        HINT,
        f"""([TELLS CAUSES] | to PLAIN for) {_SUBJECT} to (?! RESTART) PLAIN
            | CAUSES {_NAME} PLAIN [DETERMINER it]""",
    ),
)

# What turns a hint into a claim, in the same sentence or one soon after it.
DETAIL = f"(?= START [^OURSELVES]* END) .*? (?= {_NOT_SUPPOSED} (CAVEAT | defaults to NUMBER))"
# Beside a link to an issue, this makes a claim.
TROUBLE = "[DECIDE DECIDES DECIDED FAULT BROKEN NOT because OLD]"

# These name nobody. They are claims about the one piece of software that the comment names.
UNATTRIBUTED = "(?! .* OURSELVES) START .*? (silently [DECIDED DECIDES] | IS CUT [at to])"

# Other words than its name may stand for a component. To a proxy, "the upstream" is a server.
UPSTREAM = """
    [START PAUSE CONJUNCTION EXPLAINING] FOCUS ADVERB? (ACTS [DETERMINER it] | [DECIDES DOES WILL])
    | FOCUS OWNS? [default defaults FAULT]
"""
STAND_IN = "[START PAUSE CONJUNCTION EXPLAINING] the FOCUS ADVERB? [ACTS PLAIN DOES WILL CAN]"
STAND_INS = frozenset(CLASSES["STAND_IN"].split())
