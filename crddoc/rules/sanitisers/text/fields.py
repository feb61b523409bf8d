"""Tells a field in plain words, such as "the node name", from a category, such as "noise"."""

from collections.abc import Iterable
from functools import cache

from crddoc.rules.sanitisers.text.grammar import EDITS, any_word
from crddoc.rules.sanitisers.text.wording import Wording
from crddoc.rules.sanitisers.text.words import spelled_out, squashed, words_in

METADATA = (
    "annotations creationTimestamp deletionGracePeriodSeconds deletionTimestamp finalizers "
    "generateName generation labels managedFields metadata name namespace ownerReferences "
    "resourceVersion selfLink uid"
)
# Of pods, containers, workloads and services, whose types are in another module.
_WELL_KNOWN = (
    "activeDeadlineSeconds affinity args automountServiceAccountToken clusterIP command dnsConfig "
    "dnsPolicy env envFrom envVars ephemeralContainers hostAliases hostIPC hostNetwork hostPID "
    "hostPort hostname image imagePullPolicy imagePullSecrets initContainers lifecycle "
    "livenessProbe nodeAffinity nodeName nodePort nodeSelector podAffinity podAntiAffinity ports "
    "priority priorityClassName readinessGates readinessProbe replicas resources restartPolicy "
    "runtimeClassName schedulerName schedulingGates securityContext selector serviceAccountName "
    "startupProbe status strategy subdomain terminationGracePeriodSeconds tolerations "
    "topologySpreadConstraints volumeMounts volumes"
)
_FILLERS = frozenset(
    "a all also always an any are every field get gets is it its no s the their without".split()  # noqa: SIM905
)
_PREPOSITION = any_word("to|from|on|in|of|with|by|for")


def names_a_field(wording: Wording, index: int, own_fields: Iterable[str]) -> bool:
    """Whether a field is all that some clause of a bullet says is changed."""
    known = _well_known().union(*map(spelled_out, own_fields))
    for clause in wording.clauses[index]:
        text = wording.statements[index].text[clause.start : clause.end]
        text = _PREPOSITION.split(EDITS.sub("", text))[0]
        words = [word for word in words_in(text) if word.lower() not in _FILLERS]
        if clause.mood == "edit" and squashed(words) in known:
            return True
    return False


@cache
def _well_known() -> set[str]:
    return {form for name in f"{METADATA} {_WELL_KNOWN}".split() for form in spelled_out(name)}
