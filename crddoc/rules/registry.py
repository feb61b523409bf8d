"""The rules. Each is one file here and one line in the list below."""

from crddoc.errors import CrddocError, did_you_mean
from crddoc.rules.charts import values_doc_drift, values_undefined
from crddoc.rules.comments import comment_leak, comment_wrong, field_undocumented, temporary_note
from crddoc.rules.crds import (
    crd_missing,
    crd_orphaned,
    description_drift,
    field_drift,
    generator_error,
    marker_drift,
)
from crddoc.rules.examples import example_invalid
from crddoc.rules.rule import Rule
from crddoc.rules.sanitisers import sanitisation_list
from crddoc.rules.server import crd_invalid, crd_too_large
from crddoc.rules.stamps import claim_unstamped, stamp_stale

# Rules that share work stand together, for each group may run in a process of its own.
GROUPS = (
    (
        description_drift.RULE,
        field_drift.RULE,
        marker_drift.RULE,
        crd_missing.RULE,
        crd_orphaned.RULE,
        generator_error.RULE,
        crd_invalid.RULE,
        crd_too_large.RULE,
        comment_leak.RULE,
        comment_wrong.RULE,
        field_undocumented.RULE,
        example_invalid.RULE,
    ),
    (sanitisation_list.RULE,),
    (claim_unstamped.RULE, stamp_stale.RULE, temporary_note.RULE),
    (values_doc_drift.RULE, values_undefined.RULE),
)
RULES = {rule.id: rule for group in GROUPS for rule in group}


def rule_named(name: str, where: str = "") -> Rule:
    if name not in RULES:
        hint = did_you_mean(name, RULES) or "; `crddoc rules` lists them"
        raise CrddocError(f"{where and where + ': '}unknown rule {name!r}{hint}")
    return RULES[name]
