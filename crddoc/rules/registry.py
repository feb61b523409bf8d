"""The rules. Each is one file in its family's folder, and one line in the list below.

A rule's code is imported on first use, so that a run pays only for the rules it needs.
"""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import NamedTuple

from crddoc.errors import CrddocError, did_you_mean
from crddoc.reach import ANY_INPUT, Input, Reach
from crddoc.rules.charts import VALUES_GEN_BANNER
from crddoc.rules.generated_docs import GO_SIGNS
from crddoc.rules.rule import Rule
from crddoc.rules.sanitisers import NEEDLES as SANITISER_NEEDLES


class Listing(NamedTuple):
    """What is known of a rule without importing it."""

    id: str
    family: str
    # With --since it runs if the change touches one of these, or a Go file with one of its needles.
    reads: Input = ANY_INPUT
    # Byte strings to look for in every Go file, in the one search that all rules share.
    needles: tuple[bytes, ...] = ()
    only_with: str = ""  # a file without which a project has no work for it

    def is_in(self, reach: Reach) -> bool:
        return reach.has_input(self.reads) or not reach.needles.isdisjoint(self.needles)


_KINDS = Input.API | Input.CRD
_CHART_OUTPUTS = Input.CHART | Input.MANIFEST | Input.PAGE
_REFERENCES = _KINDS | Input.PAGE | Input.MANIFEST | Input.CHART
_COMMENTS = Input.API | Input.CHART | Input.VERSIONS

# Rules that share work stand together, for each group may run in a process of its own.
GROUPS = (
    (
        Listing("description-drift", "crds", _KINDS),
        Listing("field-drift", "crds", _KINDS),
        Listing("marker-drift", "crds", _KINDS),
        Listing("crd-missing", "crds", _KINDS),
        Listing("crd-orphaned", "crds", _KINDS),
        Listing("generator-error", "crds", _KINDS),
        Listing("crd-invalid", "server", _KINDS),
        Listing("crd-too-large", "server", _KINDS),
        Listing("comment-leak", "comments", Input.API),
        Listing("comment-wrong", "comments", Input.API),
        Listing("field-undocumented", "comments", Input.API),
        Listing("example-invalid", "examples", Input.CRD | Input.MANIFEST),
    ),
    (Listing("generated-doc-drift", "generated_docs", _REFERENCES, tuple(GO_SIGNS)),),
    (Listing("sanitisation-list", "sanitisers", Input.CODE | Input.PAGE, SANITISER_NEEDLES),),
    (
        Listing("claim-unstamped", "stamps", _COMMENTS),
        Listing("stamp-stale", "stamps", _COMMENTS, SANITISER_NEEDLES),
        Listing("temporary-note", "comments", Input.GO),
    ),
    (
        Listing(
            "values-doc-drift",
            "charts",
            _CHART_OUTPUTS,
            (VALUES_GEN_BANNER,),
            only_with="Chart.yaml",
        ),
        Listing("values-undefined", "charts", Input.CHART, only_with="Chart.yaml"),
    ),
)
LISTINGS = {listing.id: listing for group in GROUPS for listing in group}


class _Rules(Mapping[str, Rule]):
    def __getitem__(self, rule_id: str) -> Rule:
        module = f"crddoc.rules.{LISTINGS[rule_id].family}.{rule_id.replace('-', '_')}"
        rule: Rule = import_module(module).RULE
        return rule

    def __iter__(self) -> Iterator[str]:
        return iter(LISTINGS)

    def __len__(self) -> int:
        return len(LISTINGS)


RULES = _Rules()


def refuse_unknown(name: str, where: str = "") -> None:
    if name not in LISTINGS:
        hint = did_you_mean(name, LISTINGS) or "; `crddoc rules` lists them"
        raise CrddocError(f"{where and where + ': '}unknown rule {name!r}{hint}")
