"""Judges what stands around the versions: names, scope, conversion and metadata."""

from collections.abc import Iterator
from typing import Any

from crddoc.diff.judges.versions import SPEC_KEYS, version_changes
from crddoc.diff.matching import are, changed_keys, only_in
from crddoc.diff.result import Change, Verdict, edited, no_effect, unrecognised
from crddoc.readers.crd.model import GENERATOR_ANNOTATION, Body
from crddoc.readers.yaml import as_mapping
from crddoc.schema.compare import ABSENT
from crddoc.schema.server.size import LAST_APPLIED

# Written by a cluster or a generator, and never part of what a CRD asks for.
_SERVER_FIELDS = (
    "creationTimestamp",
    "generation",
    "managedFields",
    "resourceVersion",
    "selfLink",
    "uid",
)
_TOOL_ANNOTATIONS = (GENERATOR_ANNOTATION, LAST_APPLIED)
# Labels and annotations by which a tool is told to keep a CRD, and with it all its objects.
GUARDS = {
    "helm.sh/resource-policy": ("keep", "`helm uninstall`"),
    "argocd.argoproj.io/sync-options": ("=false", "Argo CD"),
    "kustomize.toolkit.fluxcd.io/prune": ("disabled", "Flux"),
}


def _at(change: Change, *keys: str) -> Change:
    return change._replace(path=".".join(keys), keys=keys)


def spec_changes(old_crd: Body, new_crd: Body) -> Iterator[Change]:
    """The changes to the `spec` of two stripped CRDs."""
    old_spec, new_spec = as_mapping(old_crd.get("spec")), as_mapping(new_crd.get("spec"))
    for key, old, new in changed_keys(old_spec, new_spec, but=SPEC_KEYS):
        if key == "names" and are(dict, old, new):
            yield from _names(as_mapping(old), as_mapping(new))
        elif key == "preserveUnknownFields" and are(bool, old, new):
            yield _at(_pruning(old, new, old_crd, new_crd), "spec", key)
        else:
            yield _at(_setting(key, old, new), "spec", key)
    yield from version_changes(old_crd, new_crd)


def _setting(key: str, old: Any, new: Any) -> Change:
    if key == "group":
        return edited("group-changed", "breaking", "the group", old, new, "every client fails")
    if key == "scope":
        return edited("scope-changed", "breaking", "the scope", old, new, "clusters refuse it")
    if key != "conversion":
        return unrecognised(key, old, new)
    if all(value in (ABSENT, {"strategy": "None"}) for value in (old, new)):
        return no_effect(key, old, new)
    return edited("conversion-changed", "review", key, old, new)


def _names(before: dict[str, Any], after: dict[str, Any]) -> Iterator[Change]:
    kind = str(before.get("kind"))
    defaults = {"listKind": kind + "List", "singular": kind.lower()}
    for key, old, new in changed_keys(before, after):
        verdict: Verdict
        if key in ("shortNames", "categories") and are(list, old, new):
            verdict = "review" if only_in(old, new) else "compatible"
        else:
            verdict = "breaking" if key in ("kind", "plural", "listKind") else "review"
        if key in defaults and all(value in (ABSENT, defaults[key]) for value in (old, new)):
            change = no_effect(key, old, new)
        else:
            change = edited("names-changed", verdict, key, old, new)
        yield _at(change, "spec", "names", key)


def _pruning(old: Any, new: Any, old_crd: Body, new_crd: Body) -> Change:
    key = "preserveUnknownFields"
    kept, keeps = (
        str(crd.get("apiVersion")).endswith("/v1beta1") if value is ABSENT else value
        for value, crd in ((old, old_crd), (new, new_crd))
    )
    if kept == keeps:
        return no_effect(key, old, new)
    if keeps:
        return edited("unknown-fields-changed", "review", key, old, new, "unknown fields are kept")
    return edited("unknown-fields-changed", "breaking", key, old, new, "unknown fields are dropped")


def metadata_changes(old_crd: Body, new_crd: Body) -> Iterator[Change]:
    """The changes outside `spec`."""
    for key, old, new in changed_keys(old_crd, new_crd, but=("spec", "metadata", "status")):
        yield _at(unrecognised(key, old, new), key)
    was, now = (as_mapping(crd.get("metadata")) for crd in (old_crd, new_crd))
    for key, before, after in changed_keys(was, now, but=_SERVER_FIELDS):
        if key in ("labels", "annotations") and are((dict, type(None)), before, after):
            entries = changed_keys(as_mapping(before), as_mapping(after), but=_TOOL_ANNOTATIONS)
            for name, old, new in entries:
                change = edited("metadata-changed", "compatible", f"{key[:-1]} {name}", old, new)
                change = change.doubted(_lost_guard(name, old, new))
                yield change._replace(path=f"metadata.{key}[{name}]", keys=("metadata", key, name))
        else:
            yield _at(edited("metadata-changed", "review", key, before, after), "metadata", key)


def _lost_guard(name: str, old: Any, new: Any) -> str:
    word, tool = GUARDS.get(name, ("", ""))
    is_lost = tool and str(old).lower().count(word) > str(new).lower().count(word)
    return f"{tool} may now delete the CRD, and every object with it" if is_lost else ""
