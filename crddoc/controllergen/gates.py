"""OpenShift's feature gates, which leave fields and validations out of some copies of a CRD."""

from collections.abc import Mapping
from typing import Any

from crddoc.readers.go.comments import Doc
from crddoc.schema.keywords import RULES

_GATE_ANNOTATION = "feature-gate.release.openshift.io/"
_FIELD_MARKERS = ("openshift:enable:FeatureGate", "openshift:enable:FeatureSets")
_AWARE_KEYWORDS = {"Enum": "enum", "MaxItems": "maxItems", "XValidation": RULES}


def enabled_gates(annotations: Mapping[str, Any]) -> frozenset[str] | None:
    """The gates that a copy was generated for, if it says."""
    names = [key for key in annotations if key.startswith(_GATE_ANNOTATION)]
    return frozenset(key.removeprefix(_GATE_ANNOTATION) for key in names) if names else None


def gates_of(doc: Doc) -> frozenset[str]:
    """The gates of which a field needs one."""
    return frozenset(
        gate.strip('"')
        for text, _ in doc.markers
        if text.startswith(_FIELD_MARKERS)
        for gate in text.partition("=")[2].split(";")
    )


def gated_keywords(doc: Doc) -> dict[str, str]:
    """The keywords whose value a gate decides, each with that as the reason."""
    return {
        keyword: f"{keyword} depends on feature gates"
        for text, _ in doc.markers
        if text.startswith("openshift:validation:Feature")
        for name, keyword in _AWARE_KEYWORDS.items()
        if f"Aware{name}:" in text
    }
