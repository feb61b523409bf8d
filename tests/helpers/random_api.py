"""Seeded random APIs as a whole: groups, versions, kinds with their markers, and options."""

import random
import re

from helpers.random_go import Package, random_comment

NOUNS = [
    *("Policy", "Gateway", "Index", "Status", "Alias", "Redis", "DNS", "Dns", "Person", "Leaf"),
    *("Quota", "Medium", "Data", "Ingress", "Repo", "Boot", "Proxy", "Mesh", "Criterion", "Hive"),
    *("Analysis", "Postgres", "Schema", "Matrix", "IP", "Prometheus", "Queue", "S3", "Chassis"),
    *("Foreman", "Config", "Lease", "Vertex", "Studio", "Wolf", "Quiz", "Options", "Datum"),
]
PREFIXES = ["", "", "Cluster", "HTTP", "XY", "Sub_", "V2"]
# Strings that YAML could take for something else, or that go-yaml orders in its own way.
ODD_STRINGS = [
    *("y", "No", "~", "", "1e3", "0o17", "1_000", "1:20", "2024-02-30", "2024-02-29", ".inf", "="),
    *("2001-1-2T3:4:5Z", "<<", "- a", "a: b", "a #b", " a", "@", "\\t", "é", "-", "0x", "+.5", "!"),
]
ODD_KEYS = ["x9", "x10", "x09", "X", "a_b", "a-b", "aB", "ab", "y", "1", "10", "$ref", "é", "a.b"]
BOUNDS = ["0.5", "-1e-7", "1e6", "1234567.25", "9223372036854775807", "1e21", "-1e19", "0.0001"]
VERSIONS = ["v1", "v2", "v10", "v1alpha1", "v1beta1"]
OPTIONS = [
    *("generateEmbeddedObjectMeta=true", "maxDescLen=0", "maxDescLen=25", "maxDescLen=140"),
    *("crdVersions=v1", "generateEmbeddedObjectMeta=false"),
]
METAS = '\tmetav1.TypeMeta `json:",inline"`\n\tmetav1.ObjectMeta `json:"metadata,omitempty"`\n'
HEADER = "# Copyright YEAR the gardeners.\n\n"


def random_api(seed, release):
    """The files of a module, by path, and the text after `crd:`."""
    rng = random.Random(seed)
    files = {"random/v1/types.go": Package(seed, seed).source(), "header.txt": HEADER}
    names = {rng.choice(PREFIXES) + noun for noun in rng.sample(NOUNS, 12)}
    versions = rng.sample(VERSIONS, 3)
    kinds = {name: rng.sample(versions, rng.randint(1, 3)) for name in sorted(names)}
    for version in versions:
        declared = [
            _kind(rng, name, version, kinds[name]) for name in kinds if version in kinds[name]
        ]
        files[f"kinds/{version}/types.go"] = _file("kinds", version, declared)
    files["values/v1/types.go"] = _file("values", "v1", [_values(rng, release)])
    if release >= (9, 1):  # the first to take the kinds in a fixed order
        files["cycles/v1/types.go"] = _file("cycles", "v1", [_cycles(rng)])
    return files, _options(rng, release)


def _options(rng, release):
    available = {
        (9, 0): "ignoreUnexportedFields=true",
        (12, 0): 'headerFile="header.txt",year=2031',
        (15, 0): "deprecatedV1beta1CompatibilityPreserveUnknownFields=false",
        (23, 0): "omitToolVersion=true",
    }
    extras = [text for since, text in available.items() if release >= since and rng.random() < 0.5]
    return ",".join(["allowDangerousTypes=true", rng.choice(OPTIONS), *extras])


def _file(group, version, declarations):
    head = f"// +groupName={group}.example.com\npackage {version}\n\n"
    head += 'import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"\n\n'
    return head + "\n".join(declarations)


def _quoted(rng):
    return f'"{rng.choice(ODD_STRINGS)}"'


def _kind(rng, name, version, versions):
    choices = [
        "subresource:status",
        "subresource:scale:specpath=.spec.a,statuspath=.status.a",
        f'printcolumn:name={_quoted(rng)},type=string,JSONPath=".a[?(@.b==\\"c\\")]",priority=1',
        f"printcolumn:name=Age,type=date,JSONPath=.metadata.name,description={_quoted(rng)}",
        "deprecatedversion",
        f'deprecatedversion:warning="{"It is going away, and " * 6}soon."',
        "selectablefield:JSONPath=.a",
    ]
    if version == versions[0]:  # the generator takes versions in any order, so only one has these
        choices += [
            f"resource:shortName=a;{_quoted(rng)},categories=all,scope=Cluster",
            f"resource:path={re.sub('[^a-z]', '', name.lower())}things,singular=thing",
            f'metadata:labels={{"x10=y","x9=1"}},annotations="a/b={rng.choice(ODD_STRINGS)}"',
        ]
    markers = rng.sample(choices, rng.randint(0, 4))
    if version == versions[0]:
        markers.append("storageversion")
    elif rng.random() < 0.4:
        markers = [rng.choice(["unservedversion", "skipversion"])]
    lines = [*random_comment(rng), *(f"// +kubebuilder:{marker}" for marker in markers)]
    comment = "".join(line + "\n" for line in lines)
    return f'{comment}type {name} struct {{\n{METAS}\tA string `json:"a"`\n}}\n'


def _values(rng, release):
    """Odd keys, strings and numbers, at several depths so that lines fold in several places."""
    fields = ['\thidden string `json:"hidden"`\n']
    for index, key in enumerate(rng.sample(ODD_KEYS, 10)):
        words = " ".join(rng.choices(ODD_STRINGS, k=40))
        marker, go_type = rng.choice(
            [
                (f"validation:Enum={_quoted(rng)};{_quoted(rng)};{_quoted(rng)}", "string"),
                (f'default={{"{key}": {_quoted(rng)}, b: {{"{words}"}}}}', "map[string]string"),
                (f'validation:Pattern="{words}"', "string"),
                (f"validation:Maximum={rng.choice(BOUNDS)}", "float64")
                if release >= (9, 0)
                else ("validation:Maximum=9223372036854775807", "int64"),
            ]
        )
        fields.append(f'\t// +kubebuilder:{marker}\n\tF{index} {go_type} `json:"{key}"`\n')
    deep = "[]" * rng.randint(20, 40)
    return (
        f"type Odd struct {{\n{''.join(fields)}}}\n\n"
        f'type Value struct {{\n{METAS}\tOdd `json:"odd"`\n\tDeep {deep}Odd `json:"deep"`\n}}\n'
    )


def _cycles(rng):
    """Cycles of types, each entered at one place by a kind: the first kind decides the cut."""
    ring = ["A", "B", "C"]
    types = [
        f"// {name} leads on.\ntype {name} struct {{\n\t// Next is next.\n"
        f'\tNext {rng.choice(["*", "[]", "map[string]"])}{following} `json:"next"`\n}}\n'
        for name, following in zip(ring, ring[1:] + ring[:1], strict=True)
    ]
    types += [
        f'type {name} struct {{\n{METAS}\tSpec {rng.choice(ring)} `json:"spec"`\n}}\n'
        for name in rng.sample(["Loop", "Loop2", "LoopBack", "Knot"], 3)
    ]
    types.append(f'type Nest struct {{\n{METAS}\tInner []Nest `json:"inner"`\n}}\n')
    return "\n".join(types)
