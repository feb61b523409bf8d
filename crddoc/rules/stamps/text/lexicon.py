"""The general English that the grammar of claims needs."""

from crddoc.readers.prose import vocabulary_of

DETERMINERS = vocabulary_of("the a an this that these those its their each every any all no our")
PREPOSITIONS = vocabulary_of(
    """
    about across against as at by during for from in inside into of on onto over per through to
    under using via with within without
    """
)
# What follows one of these is supposed or asked about, not asserted.
SUBORDINATORS = vocabulary_of(
    "if when whenever whether unless until once before after while where how what why"
)
CONDITIONS = vocabulary_of("if when whenever unless once with without setting")
# "That" after one of these opens a statement, not a relative clause.
REPORTING = vocabulary_of("note noting means mean aware fact mind implies sure is")
OBJECT_STARTS = vocabulary_of("the a an it its this these them all no any each every")
# How a repository's comments speak of the repository.
OWN_SUBJECTS = vocabulary_of("operator controller chart driver we")
CONJUNCTIONS = vocabulary_of("and or but so then yet also thus hence therefore however")
# These introduce an explanation, which is seldom just the meaning of the field.
EXPLAINERS = vocabulary_of("because since meaning otherwise although though whereas else")
PRONOUNS = vocabulary_of("it they we you i one which who there them both either neither none some")
MODALS = vocabulary_of("will would can could may might must does do")
NEGATIONS = vocabulary_of("not never cannot can't won't doesn't don't isn't aren't no")
COPULAS = vocabulary_of("is are be been being was were isn't aren't")
ADVERBS = vocabulary_of("also still always only just then now itself already often first even yet")
FUNCTION_WORDS = (
    DETERMINERS
    | PREPOSITIONS
    | SUBORDINATORS
    | CONJUNCTIONS
    | EXPLAINERS
    | PRONOUNS
    | MODALS
    | NEGATIONS
    | COPULAS
    | ADVERBS
    | vocabulary_of("has have should shall")
)

# A part that acts for the whole, as in "the X webhook rejects".
ROLES = vocabulary_of(
    """
    webhook controller operator server sidecar agent plugin client api cli binary process daemon
    scheduler router proxy parser validation admission library sdk engine runtime broker compactor
    querier ruler init join install upgrade rollback uninstall action command itself ui
    instances servers brokers clients deployments versions enterprise builds workers filter
    authority
    """
)
MODIFIERS = vocabulary_of("the a an underlying current stock vanilla embedded bundled")
MODIFIERS |= vocabulary_of("legacy generated tenant target primary remote deployed some most older")

# Failing and refusing.
_FAILING = """
    fail reject refuse deny forbid disallow prohibit crash panic hang stall abort deadlock complain
    choke
"""
# Ignoring, defaulting, taking precedence and demanding.
_DECIDING = """
    ignore disregard discard drop skip strip truncate prune overwrite override default fall prefer
    prioritize prioritise assume treat interpret require expect need enforce mandate insist honor
    honour respect cap clamp coerce lack lose forget deprecate derive infer
"""
# Any other word that ends in "s" may be a verb after a name, except for these.
_PLURAL_NOUNS = vocabulary_of(
    """
    accounts agents alerts annotations apis args arguments backups brokers buckets certificates
    charts clients clusters commands components configs configurations connections containers crds
    credentials daemons dashboards databases deployments docs endpoints events exporters extensions
    features fields files flags hooks images instances jobs keys labels listeners logs members
    metrics modules names namespaces nodes objects operations options parameters plugins pods
    policies ports properties proxies queries releases replicas resources roles rules secrets
    servers services settings shards tables targets templates tests tokens topics types users values
    variables versions volumes workers
    """
)
# Verbs with which a comment says what a field is, whose subject is the field's name.
DESCRIBING = vocabulary_of(
    """
    defines specifies describes contains holds represents configures indicates references refers
    controls provides declares identifies denotes carries means is has was as its this plus exists
    """
)


def _third_person(verb: str) -> str:
    if verb.endswith("y") and verb[-2] not in "aeou":
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "x")) else "s")


def _forms(verbs: str) -> tuple[frozenset[str], frozenset[str]]:
    base = vocabulary_of(verbs)
    return base, frozenset(map(_third_person, base))


FAIL, FAILS = _forms(_FAILING)
DECIDE, DECIDES = _forms(_DECIDING)
FINITE = FAILS | DECIDES | MODALS
FINITE |= vocabulary_of("is has cannot can't won't doesn't don't isn't")
# After a plural, as in "older X versions reject".
PLURAL_VERBS = vocabulary_of("require reject ignore refuse fail expect drop")
DEFAULTS = vocabulary_of("default defaults")
_IRREGULAR_PARTICIPLES = vocabulary_of("understood read known chosen set kept taken account sent")
_IRREGULAR_PARTICIPLES |= vocabulary_of("written run done made held seen overridden overwritten")
# After a name these are as often plural nouns: "Helm defaults".
ALSO_NOUNS = vocabulary_of("defaults overrides caps crashes")
REFUSED = vocabulary_of(
    """
    ignored rejected refused denied forbidden disallowed prohibited dropped discarded skipped
    stripped truncated pruned overwritten overridden defaulted unsupported deprecated capped
    enforced imposed treated interpreted
    """
)
INABLE = vocabulary_of("unable limited known strict case-sensitive case-insensitive incompatible")
FAULTS = vocabulary_of("bug bugs limitation limitations quirk regression restriction")
FAILURES = FAIL | FAILS | vocabulary_of("failing crashing hanging crash-loop crashloop no-op")
TROUBLE = FAILURES | FAULTS | REFUSED | NEGATIONS
TROUBLE |= vocabulary_of("because due workaround avoid avoids broken breaks stuck issue problem")
CAUSING = vocabulary_of("make makes making cause causes causing leave leaves lead leads")
PREVENTING = vocabulary_of("prevent prevents stop stops keep keeps")
INSTRUCTING = CAUSING | vocabulary_of("tell tells instruct instructs ask asks force forces")

# The field is left alone, so whatever the component then does is its default.
UNSET = vocabulary_of(
    "unset empty omitted unspecified absent missing nil null undefined blank zero"
)
SET = vocabulary_of("set specified defined provided configured given present true false enabled")
SET |= vocabulary_of("disabled selected used")
# The writer expects the reader to be surprised.
SURPRISES = vocabulary_of(
    """
    only still silently always never automatically unless even regardless currently internally
    implicitly unconditionally actually anyway practice note warning caution beware
    """
)
WARNINGS = vocabulary_of("note warning caution beware important nb")
PRECEDENCE = vocabulary_of("override overrides overwrite overwrites precedence priority wins")
PASSING = vocabulary_of("silently currently yet today")
CAVEATS = vocabulary_of("unless however except caveat not never")
MATCHING = vocabulary_of("match matches matching mirror mirrors mirroring same line consistent")
MATCHING |= vocabulary_of("aligned aligns follows following equal equals like")
# These limit a statement, and so take it beyond what a switch is for.
LIMITS = vocabulary_of("until before after without except but rather otherwise first")
_NOUN_ENDINGS = ("ss", "us", "is", "ions", "ings", "ities")
_NO_VERBS = _PLURAL_NOUNS | DESCRIBING | FUNCTION_WORDS | ROLES


def is_adverb(word: str) -> bool:
    return word in ADVERBS or (word.endswith("ly") and word not in ("apply", "rely", "reply"))


def is_participle(word: str) -> bool:
    return word.endswith("ed") or word in _IRREGULAR_PARTICIPLES


def may_be_verb(word: str) -> bool:
    """Whether a word has the form of a verb after "it", whatever it means."""
    is_inflected = word.endswith("s") and not word.endswith(_NOUN_ENDINGS)
    return (
        is_inflected
        and word.replace("-", "").isalpha()
        and word.islower()
        and word not in _NO_VERBS
    )


def is_present_verb(word: str) -> bool:
    """Whether a word after a name makes the name the subject of what it does today."""
    return may_be_verb(word) or word in MODALS or word in NEGATIONS or word in SURPRISES
