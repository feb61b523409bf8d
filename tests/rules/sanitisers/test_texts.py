"""How a doc comment and a README may name a step, and what does not name one.

Each case is a package of its own in one repository, which is checked once.
"""

import textwrap
from typing import NamedTuple

import pytest
from helpers.harness import Repo


class Case(NamedTuple):
    doc: str
    code: str
    findings: list[str]  # a part of each message, in the order of their lines
    readme: str = ""


def clear(*fields):
    return "\n".join(f"pod.{field} = nil" for field in fields)


def drop(*names, collection="Env", name=".Name"):
    cases = ", ".join(f'"{one}"' for one in names)
    return (
        f"pod.{collection} = slices.DeleteFunc(pod.{collection}, func(e T) bool {{\n"
        f"switch e{name} {{\ncase {cases}:\nreturn true\n}}\nreturn false\n}})"
    )


def delete(*keys, collection="Annotations"):
    return "\n".join(f'delete(pod.{collection}, "{key}")' for key in keys)


def prefixed(prefix):
    return (
        f'for k := range pod.Annotations {{\nif strings.HasPrefix(k, "{prefix}") {{\n'
        "delete(pod.Annotations, k)\n}\n}"
    )


def filtered(collection, test="unwanted(e)"):
    predicate = f"func(e T) bool {{ return {test} }}"
    return f"pod.{collection} = slices.DeleteFunc(pod.{collection}, {predicate})"


def flags(*names):
    return drop(*names, collection="Args", name="")


def both(*parts):
    return "\n".join(parts)


PROXIES = drop("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy")
ANCHOR = "- priority is cleared\n"
ANCHORED = "pod.Priority = nil\n"
LISTED = (
    'noisyLabels := []string{"a1", "b1"}\nfor _, k := range noisyLabels {\ndelete(pod.Labels, k)\n}'
)
KINDS = (
    "switch o := any(pod).(type) {\ncase *Pod:\no.Status = nil\ncase *Job:\no.Status = nil\n"
    "o.Selector = nil\n}"
)

NAMED = {
    "Go field": ("- ManagedFields", clear("ManagedFields")),
    "JSON path": (
        "- spec.containers[].securityContext",
        clear("Spec.Containers[0].SecurityContext"),
    ),
    "snake case": ("- `node_name` is cleared", clear("Spec.NodeName")),
    "split words": ("- the DNS policy is reset", clear("Spec.DNSPolicy")),
    "hyphens and plurals": ("- drops pod anti-affinities", clear("Spec.Affinity.PodAntiAffinity")),
    "short forms": (
        "- no owner refs, service account or grace period",
        clear("OwnerReferences", "ServiceAccountName", "TerminationGracePeriodSeconds"),
    ),
    "shared end": (
        "- liveness, readiness and startup probes are removed",
        clear("LivenessProbe", "ReadinessProbe", "StartupProbe"),
    ),
    "shared beginning": (
        "- host network, PID and IPC off",
        clear("HostNetwork", "HostPID", "HostIPC"),
    ),
    "run of fields": (
        "- hostPID/hostIPC/hostNetwork off",
        clear("HostNetwork", "HostPID", "HostIPC"),
    ),
    "run of words": ("- no liveness/readiness probes", clear("LivenessProbe", "ReadinessProbe")),
    "run with a shared beginning": ("- drops DB_HOST/PORT", drop("DB_HOST", "DB_PORT")),
    "run with a shared end": ("- drops HTTP/HTTPS_PROXY", drop("HTTP_PROXY", "HTTPS_PROXY")),
    "run of flags": ("- drops --tls-cert/--tls-key", flags("--tls-cert", "--tls-key")),
    "braces": ("- drops {HTTP,NO}_PROXY", drop("HTTP_PROXY", "NO_PROXY")),
    "braces that end in a comma": ("- drops {HTTP_PROXY,}", drop("HTTP_PROXY")),
    "optional letter": ("- drops HTTP(S)_PROXY", drop("HTTP_PROXY", "HTTPS_PROXY")),
    "optional letter in brackets": ("- drops HTTP[S]_PROXY", drop("HTTP_PROXY", "HTTPS_PROXY")),
    "British spelling": ("- drops the finalisers", clear("Finalizers")),
    "glob": ("- `OTEL_*_URL` is dropped", drop("OTEL_LOGS_URL", "OTEL_TRACES_URL")),
    "glob of fields": ("- status.* is cleared", clear("Status.Phase", "Status.Reason")),
    "glob for a prefix": ("- example.com/* is dropped", prefixed("example.com/")),
    "bare prefix": ('- keys that start with "example.com/" are dropped', prefixed("example.com/")),
    "both cases": ("- HTTP_PROXY/HTTPS_PROXY go, in upper- and lower-case spellings", PROXIES),
    "lower-case twins": (
        "- HTTP_PROXY and HTTPS_PROXY (and their lowercase forms) are dropped",
        PROXIES,
    ),
    "either case": ("- *_PROXY is dropped in either case", PROXIES),
    "code that ignores case": (
        "- Debug is dropped",
        filtered("Env", 'strings.EqualFold(e.Name, "dEBUG")'),
    ),
    "shortened key": ("- the last-applied annotation", delete("example.com/last-applied-state")),
    "key in a path": ('- metadata.annotations["example.com/a"]', delete("example.com/a")),
    "flag with a value": ("- --log-level=<level> is removed", flags("--log-level")),
    "constant": ("- ownerKey is dropped", 'const ownerKey = "a.b/c"\ndelete(pod.Labels, ownerKey)'),
    "value of a foreign constant": (
        "- kubernetes.io/hostname is dropped",
        "delete(pod.Labels, corev1.LabelHostname)",
    ),
    "name of the list": (
        "- the labels in noisyLabels are dropped",
        LISTED,
    ),
    "parent field": (
        "- the security context is reset",
        clear("SecurityContext.A1", "SecurityContext.B1"),
    ),
    "names in parentheses": (
        "- scheduling hints (nodeName, tolerations)",
        clear("NodeName", "Tolerations"),
    ),
    "names after a colon": ("- server-set fields: UID, generation", clear("UID", "Generation")),
    "names after a clause": (
        ANCHOR + "- variables that point at localhost, A_URL and B_URL, are dropped",
        ANCHORED + drop("A_URL", "B_URL"),
    ),
    "sub-bullets": ("- from metadata:\n  - UID\n  - generation", clear("UID", "Generation")),
    "numbers and wrapped lines": (
        "1. drops the node\nname\n2) drops UID",
        clear("NodeName", "UID"),
    ),
    "sentence after the list": (ANCHOR + "\nIt also clears the UID.", ANCHORED + clear("UID")),
    "filter as a keep": ("- only mounted volumes are kept", filtered("Volumes")),
    "filter by what it reads": (
        "- anything with a secretRef is dropped",
        filtered("Env", "isSet(e.SecretRef)"),
    ),
    "filter beside a name": (
        "- A_URL and any env that is too long are dropped",
        both(drop("A_URL"), filtered("Env")),
    ),
    "trait": ("- hostPath volumes are removed", filtered("Volumes", "e.HostPath != nil")),
    "allow list": (
        "- labels are dropped, except app and tier",
        filtered("Labels", 'e != "app" && e != "tier"'),
    ),
    "addition": (
        "- a scratch volume is added",
        'pod.Volumes = append(pod.Volumes, Volume{Name: "tmp"})',
    ),
    "field of the new value": (
        "- runAsNonRoot is forced on",
        "pod.SecurityContext = &SecurityContext{RunAsNonRoot: yes}",
    ),
    "possessive": ("- drops the backup's name", delete("example.com/backup-name")),
    "name with its value": (
        "- hostNetwork:false, dnsPolicy=Default",
        clear("HostNetwork", "DNSPolicy"),
    ),
    "sub-bullets that explain": ("- status is cleared:\n  - podIP\n  - hostIP", clear("Status")),
    "a list of someone else's deeds": (
        ANCHOR + "\nThe webhook later adds:\n- nodeName\n- a sidecar is injected",
        ANCHORED,
    ),
    "kept in a remark": (ANCHOR + "- nodeName: preserved\n- hostPID (left as is)", ANCHORED),
    "words in another order": (
        "- no probes (liveness, startup)",
        clear("LivenessProbe", "StartupProbe"),
    ),
    "variable with its value": ("- PATH is reset", 'pod.Env = append(pod.Env, "PATH=/bin")'),
    "how a value is rewritten": (
        "- the hostname is cleaned\n- control characters are removed",
        "pod.Hostname = text.Printable(pod.Hostname)",
    ),
    "word among identifiers": (
        "- metadata (selfLink, generation and\n  resourceVersion) is cleared",
        clear("SelfLink", "Generation", "ResourceVersion"),
    ),
    "both depths": (
        "- labels are cleared\n- spec.template.metadata.labels too",
        clear("Labels", "Spec.Template.ObjectMeta.Labels"),
    ),
    "every depth": ("- labels are cleared at every level", clear("Labels", "Spec.Template.Labels")),
    "proper noun": (
        ANCHOR + "- OpenShift annotations (openshift.io/*) are dropped",
        ANCHORED + prefixed("openshift.io/"),
    ),
    "every kind": ("- status is cleared\n- a Job's selector is dropped", KINDS),
    "exception to what is kept": (
        "- keeps all labels except tier",
        delete("tier", collection="Labels"),
    ),
    "contrast": ("- drops UID, but nodeName and hostPID are kept", clear("UID")),
    "places in a row": ("- UID is dropped from ReplicaSets and StatefulSets", clear("UID")),
    "key that is mentioned in parts": (
        "- the grace period is reset",
        clear("TerminationGracePeriodSeconds"),
    ),
    "bullets that claim no step": (
        ANCHOR + "- the input is never modified\n- returns nil if nothing was dropped\n"
        "- nodeSelector and affinity are kept\n- Validates the result",
        ANCHORED,
    ),
    "bullet about the fresh result": (
        ANCHOR + "- replicas is set to 1\n- status and UID are dropped",
        ANCHORED
        + "return &Set{ObjectMeta: ObjectMeta{Name: pod.Name}, Replicas: 1, Spec: pod.Spec}",
    ),
    "bullet about tidying": (
        ANCHOR + "- empty maps are removed",
        ANCHORED + "if len(pod.Labels) == 0 {\npod.Labels = nil\n}",
    ),
}

UNNAMED = {
    "other case": (
        "- HTTP_PROXY and HTTPS_PROXY are dropped",
        PROXIES,
        "drops http_proxy and https_proxy",
    ),
    "glob in the other case": ("- *_PROXY is dropped", PROXIES, "drops http_proxy and https_proxy"),
    "case rule of another bullet": (
        "- HTTP_PROXY and HTTPS_PROXY are dropped\n- A_URL is dropped in either case",
        both(PROXIES, drop("A_URL", "a_url")),
        "drops http_proxy and https_proxy",
    ),
    "one case only": (
        "- upper-case HTTP_PROXY and HTTPS_PROXY are dropped",
        PROXIES,
        "drops http_proxy and",
    ),
    "group word": (
        ANCHOR + "- proxy env is dropped",
        ANCHORED + PROXIES,
        "drops HTTP_PROXY, HTTPS_PROXY,",
    ),
    "glob for keys": (
        ANCHOR + "- HOST_* is dropped",
        both(ANCHORED, drop("HOST_A"), clear("HostPID")),
        "clears HostPID",
    ),
    "longer name": ("- NO_PROXY is dropped", drop("NO_PROXY", "PROXY"), "drops PROXY from"),
    "longer flag": ("- --log-level is dropped", flags("--log-level", "--log"), "drops --log from"),
    "longer words": (
        "- init containers are dropped",
        clear("InitContainers", "Containers"),
        "clears Containers",
    ),
    "longer field": (
        "- podAntiAffinity",
        clear("PodAntiAffinity", "PodAffinity"),
        "clears PodAffinity",
    ),
    "plural twin": ("- clusterIP", clear("ClusterIP", "ClusterIPs"), "clears ClusterIPs"),
    "other section": (
        "- status.replicas",
        clear("Status.Replicas", "Spec.Replicas"),
        "clears Replicas",
    ),
    "other domain": ("- a.io/owner", delete("a.io/owner", "b.io/owner"), "drops b.io/owner"),
    "one key of a prefix": (
        "- example.com/a1 is dropped",
        both(delete("example.com/a1"), prefixed("example.com/")),
        "drops example.com/*",
    ),
    "sub-bullet of a keep bullet": (
        ANCHOR + "- these are kept:\n  - hostPID",
        ANCHORED + clear("HostPID"),
        "says is kept",
    ),
    "sibling": ("- status fields (phase)", clear("Status.Phase", "Status.Reason"), "clears Reason"),
    "list that is partly spelled out": (
        "- the labels in noisyLabels (a1) are dropped",
        LISTED,
        "drops b1 from",
    ),
    "reason": (
        "- nodeName is cleared, since the tolerations pick the node",
        clear("NodeName", "Tolerations"),
        "clears Tolerations",
    ),
    "remark": (
        "- nodeName is cleared (the liveness probe would fail)",
        clear("NodeName", "LivenessProbe"),
        "clears LivenessProbe",
    ),
    "place": (
        "- drops args from the container",
        both(clear("Args"), filtered("Containers")),
        "filters Containers",
    ),
    "collection of a named key": (
        "- the a.io/owner annotation is dropped",
        both(delete("a.io/owner"), clear("Annotations")),
        "clears Annotations",
    ),
    "keep list": (
        ANCHOR + "\nIt preserves:\n- tolerations",
        ANCHORED + clear("Tolerations"),
        "says is kept",
    ),
    "keep clause": (
        "- nodeName is cleared, but tolerations and affinity are kept",
        clear("NodeName", "Tolerations"),
        "clears Tolerations, which its doc comment says is kept",
    ),
    "negation": (ANCHOR + "- UID is not cleared", ANCHORED + clear("UID"), "says is kept"),
    "exception": ("- drops A_* except A_KEEP", drop("A_ONE", "A_KEEP"), "drops A_KEEP"),
    "conditions": (
        ANCHOR + "\nIt gives up in these cases:\n- tolerations are missing",
        ANCHORED + clear("Tolerations"),
        "clears Tolerations",
    ),
    "other kind": (
        "- status is cleared on Pods\n- selector is dropped",
        KINDS,
        "clears Status for Job",
    ),
    "allowed key": (
        "- keeps only the app label",
        filtered("Labels", 'e != "app" && e != "tier"'),
        "keeps only tier",
    ),
    "one of several names": (
        "- clears UID, SelfLink and Generation",
        clear("UID", "Generation"),
        'lists "SelfLink"',
    ),
    "one of a run": ("- drops A_URL/B_URL", drop("A_URL"), 'lists "B_URL"'),
    "reason in a keep list": (
        ANCHOR + "\nKept on purpose:\n- ownerReferences, as dropping ownerReferences orphans it",
        ANCHORED + clear("OwnerReferences"),
        "says is kept",
    ),
    "kept name under a glob": (
        "- status.* is cleared\n- status.phase is kept",
        clear("Status.Reason", "Status.Phase"),
        "clears Phase, which its doc comment says is kept",
    ),
    "key at another depth": (
        "- `id` is dropped",
        'delete(pod, "id")\ndelete(pod["owner"].(map[string]any), "id")',
        "drops id from owner",
    ),
    "field at another depth": (
        "- the template's labels are cleared",
        clear("Labels", "Spec.Template.Labels"),
        "clears Labels, which",
    ),
    "bullet in words": (
        ANCHOR + "- tolerations are dropped",
        ANCHORED,
        'lists "tolerations"',
    ),
    "bullet that keeps only": (
        ANCHOR + "- only the first volume is kept",
        ANCHORED,
        'lists "volume"',
    ),
    "bullet with a bare name": (ANCHOR + "- hostNetwork", ANCHORED, 'lists "hostNetwork"'),
    "bullet with a key": (
        "- the a.io/owner annotation is dropped\n- the a.io/gone annotation is dropped",
        delete("a.io/owner"),
        'lists "a.io/gone"',
    ),
    "bullet whose place has code": (
        "- only the first container is kept\n- A_URL is dropped from the container",
        filtered("Containers"),
        'lists "A_URL"',
    ),
    "bullet whose reason has code": (
        "- nodeName is cleared\n- hostPID is turned off, because nodeName would leak",
        clear("NodeName"),
        'lists "hostPID"',
    ),
    "bullet beside a fresh result": (
        ANCHOR + "- tolerations are dropped",
        ANCHORED + "return &Set{ObjectMeta: ObjectMeta{Name: pod.Name}, Spec: pod.Spec}",
        'lists "tolerations"',
    ),
}

README_DOC = (
    "- hostNetwork off\n- the corporate env (HTTP_PROXY, NO_PROXY) is dropped\n"
    "- --metrics-addr is dropped\n- tolerations are dropped"
)
README_CODE = both(
    clear("HostNetwork"),
    drop("HTTP_PROXY", "NO_PROXY"),
    flags("--metrics-addr"),
    clear("Tolerations"),
)
MOST = "The pod is sanitised: no host networking, no proxy env, no metrics endpoint"
READMES = {
    "paraphrases": (MOST + " and no tolerations.", []),
    "label from the doc comment": (MOST.replace("proxy", "corporate") + ", no tolerations.", []),
    "example": (
        "Sanitising drops env such as HTTP_PROXY, hostNetwork, --metrics-addr and tolerations.",
        [],
    ),
    "list after the paragraph": (MOST + ". Also:\n\n- tolerations", []),
    "paragraph that follows on": (MOST + ".\n\nIt drops each toleration too.", []),
    "section": (
        "# Sanitization\n\nBelow.\n\n## Pod\n\n| What | Why |\n|-|-|\n| Host network | ports |\n"
        "| `*_PROXY`, *metrics* | egress |\n| Tolerations | taints |",
        [],
    ),
    "exact name elsewhere": (MOST + ".\n\n# Values\n\nSee `tolerations`.", []),
    "ordinary word elsewhere": (
        MOST + ".\n\n# Values\n\nTolerations go here.",
        ["clears Tolerations"],
    ),
    "paraphrase elsewhere": (
        "Sanitised: no tolerations, proxy env or metrics.\n\n# More\n\nHost networking is off.",
        ["clears HostNetwork"],
    ),
    "name of one of a group": (MOST.replace("proxy", "HTTP proxy") + ", no tolerations.", []),
    "kept": (MOST + "; tolerations are preserved.", ["clears Tolerations"]),
    "keep list": (MOST + ". It keeps:\n\n- tolerations", ["clears Tolerations"]),
    "comment": (MOST + ".\n\n<!-- tolerations -->", ["clears Tolerations"]),
    "next item of a list": (f"1. {MOST}.\n2. Tolerations matter.", ["clears Tolerations"]),
    "punctuation elsewhere": (
        MOST + ".\n\n# Ports\n\nSee `:80`, `--` or `/`.",
        ["clears Tolerations"],
    ),
    "no word of sanitising": ("It copies pods.", []),
}

# The code does little or nothing of what these list, and yet they are no lists of categories.
ASTRAY = {
    "one field": ("- tolerations are dropped", ['lists "tolerations"', "clears HostNetwork"]),
    "fields in words": (
        "- drops the node name from the pod\n- the DNS policy is reset to its default",
        ['lists "node name"', 'lists "DNS policy"', "clears HostNetwork"],
    ),
    "many fields beside a true one": (
        "- hostNetwork off\n- no affinity\n- no tolerations\n- no init containers",
        ['lists "affinity"', 'lists "tolerations"', 'lists "init containers"'],
    ),
}

CASES = {
    **{
        f"astray: {n}": Case(doc, clear("HostNetwork"), found) for n, (doc, found) in ASTRAY.items()
    },
    "a label is only for the names in its parentheses": Case(
        "- host networking off (it would clash), DNS policy reset",
        clear("HostNetwork", "DNSPolicy"),
        ["clears DNSPolicy, which its README"],
        "The pod is sanitised: no host networking.",
    ),
    **{f"names: {name}": Case(doc, code, []) for name, (doc, code) in NAMED.items()},
    **{f"fails: {name}": Case(doc, code, [found]) for name, (doc, code, found) in UNNAMED.items()},
    **{
        f"README: {name}": Case(README_DOC, README_CODE, found, readme)
        for name, (readme, found) in READMES.items()
    },
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("texts"))
    for index, case in enumerate(CASES.values()):
        doc = textwrap.indent(f"Copy sanitises a pod:\n{case.doc}", "// ", lambda line: True)
        source = (
            f"package p{index}\n\n{doc}\nfunc Copy(pod *Pod) any {{\n{case.code}\nreturn pod\n}}\n"
        )
        repo.write(f"p{index}/copy.go", source.encode())
        if case.readme:
            repo.write(f"p{index}/README.md", case.readme.encode())
    return repo.check("--select", "sanitisation-list")


@pytest.mark.parametrize("name", CASES)
def test_case(report, name):
    directory = f"p{list(CASES).index(name)}/"
    found = [one["message"] for one in report["findings"] if one["file"].startswith(directory)]
    assert [one for one in report["skipped"] if one["file"].startswith(directory)] == []
    assert len(found) == len(CASES[name].findings), found
    for message, part in zip(found, CASES[name].findings, strict=True):
        assert part in message
