"""The rules. Each is one file in its family's folder, and one entry in the list below."""

from crddoc.errors import CrddocError, did_you_mean
from crddoc.reach import Input
from crddoc.rules.charts import VALUES_GEN_BANNER
from crddoc.rules.generated_docs import GO_SIGNS
from crddoc.rules.rule import Rule
from crddoc.rules.sanitisers import NEEDLES as SANITISER_NEEDLES

_KINDS = Input.API | Input.CRD
_SCHEMAS = Input.STRUCTURE | Input.CRD
_OBJECTS = Input.CRD | Input.MANIFEST
_CHART_OUTPUTS = Input.CHART | Input.MANIFEST | Input.PAGE
_REFERENCES = _KINDS | Input.PAGE | Input.MANIFEST | Input.CHART
_COMMENTS = Input.API | Input.CHART | Input.VERSIONS
_CODE_OR_PAGE = Input.CODE | Input.PAGE

# Rules that share work stand together, for each group may run in a process of its own.
GROUPS = (
    (
        Rule("description-drift", "crds", "error", _KINDS, repairs=True),
        Rule("field-drift", "crds", "error", _KINDS, repairs=True),
        Rule("marker-drift", "crds", "error", _KINDS, repairs=True),
        Rule("crd-missing", "crds", "error", _SCHEMAS),
        Rule("crd-orphaned", "crds", "error", _SCHEMAS),
        Rule("generator-error", "crds", "error", _SCHEMAS),
        Rule("crd-invalid", "server", "error", _SCHEMAS),
        Rule("crd-too-large", "server", "warning", _SCHEMAS),
        Rule("comment-leak", "comments", "warning", Input.API),
        Rule("comment-wrong", "comments", "warning", Input.API),
        Rule("field-undocumented", "comments", "warning", Input.API, follows_changes=True),
        Rule(
            "example-invalid", "examples", "warning", _OBJECTS, new_is_error=True, runs_first=True
        ),
    ),
    (
        Rule(
            "generated-doc-drift",
            "generated_docs",
            "warning",
            _REFERENCES,
            tuple(GO_SIGNS),
            new_is_error=True,
            repairs=True,
        ),
    ),
    (Rule("sanitisation-list", "sanitisers", "error", _CODE_OR_PAGE, SANITISER_NEEDLES),),
    (
        Rule("claim-unstamped", "stamps", "warning", _COMMENTS),
        Rule("stamp-stale", "stamps", "error", _COMMENTS, SANITISER_NEEDLES),
        Rule("temporary-note", "comments", "warning", Input.GO, follows_changes=True),
    ),
    (
        Rule(
            "values-doc-drift",
            "charts",
            "error",
            _CHART_OUTPUTS,
            (VALUES_GEN_BANNER,),
            only_with="Chart.yaml",
            repairs=True,
        ),
        Rule("values-undefined", "charts", "warning", Input.CHART, only_with="Chart.yaml"),
    ),
)
RULES = {rule.id: rule for group in GROUPS for rule in group}


def refuse_unknown(name: str, where: str = "") -> None:
    if name not in RULES:
        hint = did_you_mean(name, RULES) or "; `crddoc rules` lists them"
        raise CrddocError(f"{where and where + ': '}unknown rule {name!r}{hint}")
