"""Small APIs, each a package of its own, of which controller-gen rejects about half."""

import random

V = "+kubebuilder:validation:"
IMPORTS = {
    "intstr.": "k8s.io/apimachinery/pkg/util/intstr",
    "resource.": "k8s.io/apimachinery/pkg/api/resource",
    "runtime.": "k8s.io/apimachinery/pkg/runtime",
    "json.": "encoding/json",
    "time.": "time",
    "net.": "net",
    "fs.": "io/fs",
    "url.": "net/url",
    "http.": "net/http",
    "slog.": "log/slog",
}
TEXT = "func (T) MarshalText() ([]byte, error) { return nil, nil }"
JSON = "func (T) MarshalJSON() ([]byte, error) { return nil, nil }"
PAIR = 'struct {\nA *string `json:"a,omitempty"`\nB string `json:"b"`\n}'


def field(go_type, *markers, below="", tag='`json:"f,omitempty"`', name="F", on_kind=()):
    """The source of a package whose one kind has one field. GROUP stands for its group."""
    comment = "".join(f"\t// {line}\n" for line in ("F is in doubt.", *markers))
    head = "".join(f"// {marker}\n" for marker in on_kind)
    imports = "".join(f'\t"{path}"\n' for used, path in IMPORTS.items() if uses(go_type, used))
    return (
        "// +groupName=GROUP\npackage v1\n\n"
        f'import (\n{imports}\tmetav1 "k8s.io/apimachinery/pkg/apis/meta/v1"\n)\n\n'
        f"{head}type Doubt struct {{\n"
        '\tmetav1.TypeMeta `json:",inline"`\n\tmetav1.ObjectMeta `json:"metadata"`\n'
        f"{comment}\t{name} {go_type} {tag}\n}}\n\n{below}\n"
    )


def uses(go_type, qualifier):
    return go_type.lstrip("[]*").startswith(qualifier)


def named(go_type, *markers, below="", on_field=()):
    comment = "".join(f"// {line}\n" for line in ("T is in doubt.", *markers))
    return field("T", *on_field, below=f"{comment}type T {go_type}\n\n{below}")


CASES = [
    # Tags and types.
    field("string", tag=""),
    field("string", tag='`yaml:"f"`'),
    field("string", tag="", name="hidden"),
    field("string", below="type Unused struct { Untagged float64 }"),
    field("float32"),
    field("map[string][]*float64"),
    field("float64", V + "Schemaless"),
    field("complex64"),
    field("interface{}"),
    field("map[string]interface{}"),
    field("chan int"),
    field("[](*string)"),
    field("Undeclared"),
    field("func()"),
    field("map[int]string"),
    field("map[T]string", below="type T string"),
    field("map[T]string", below="type T int32"),
    field("map[T]string", below="type T = string"),
    field("map[T]string", below=f"type T int32\n{TEXT}"),
    field("G[string]", below='type G[X any] struct { V X `json:"v"` }'),
    field("metav1.Duration", name="", tag='`json:",inline"`'),
    field("metav1.Time").replace('metav1 "', '. "').replace("metav1.", ""),
    # The standard library.
    *map(field, ("time.Duration", "time.Month", "time.Weekday", "json.Number", "json.RawMessage")),
    *map(field, ("net.IP", "net.IPMask", "net.HardwareAddr", "url.Values", "http.Header")),
    *map(field, ("fs.FileMode", "slog.Level")),
    # Markers that do not fit.
    field("int32", V + "MaxLength=3"),
    field("string", V + "Minimum=3"),
    field("string", V + "MinItems=3"),
    field("[]string", V + "Pattern=a"),
    field("[]byte", V + "MaxLength=3"),
    field("int32", V + "Maximum=1.5"),
    field("int64", V + "Maximum=9223372036854775807", V + "Minimum=-9223372036854775808"),
    field("intstr.IntOrString", V + "Pattern=a"),
    field("intstr.IntOrString", V + "XIntOrString", V + "Pattern=a"),
    field("intstr.IntOrString", V + "XIntOrString", V + "MaxLength=3"),
    field("resource.Quantity", V + "Type=string"),
    field("metav1.Duration", V + "Pattern=a"),
    field("metav1.Duration", V + "Type=string", V + "Pattern=a"),
    field("metav1.Time", V + "Type=object"),
    field("runtime.RawExtension", "+mapType=atomic"),
    field("runtime.RawExtension", "+structType=atomic"),
    field("string", V + "items:MaxLength=3"),
    field("[]int32", V + "items:MaxLength=3"),
    field("[]T", V + "items:MaxLength=3", below="type T string"),
    field("[]string", "+listType=bag"),
    field("[]string", "+listType=set", "+listMapKey=a"),
    field("[]string", "+k8s:listType=set"),
    field("[]string", "+k8s:maxItems=3 # few"),
    field("map[string]string", "+mapType=whole"),
    field("string", "+k8s:enum"),
    field("string", "+kubebuilder:title=5"),
    field("string", '+kubebuilder:externalDocs:url="nowhere"'),
    field("string", '+kubebuilder:externalDocs:url="https://example.com"'),
    field("string", V + 'XValidation:rule="true",reason=Because'),
    field("string", V + 'XValidation:rule="true",reason=FieldValueInvalid,fieldPath=".a"'),
    field("string", V + 'XValidation:rule="true",messageExpression="\'a\'"'),
    field("string", V + 'XValidation:rule="true",optionalOldSelf=false'),
    field("string", V + 'XValidation:rule="",message='),
    field("string", V + 'XValidation:rule="true",'),
    field("string", V + 'XValidation:rule="true" ,message=a'),
    field("string", V + 'XValidation:message="a"'),
    field("string", V + "Enum=a; b ;c d ;e-f "),
    field("[]string", "+kubebuilder:default={ a, b }"),
    field("string", V + r'Pattern="\u00e9\xc3\xa9\101\xe9"'),
    field("string", "+optional=true"),
    field("string", "+default=plain"),
    field("string", below=f"type Unused struct {{\n// {V}MaxLength=many\nA string\n}}"),
    # Named types.
    named("string", on_field=[V + "MaxLength=3"]),
    named("string", on_field=["+k8s:required"]),
    named("int32", on_field=[V + "Type=string"]),
    named("int32", V + "Type=string", on_field=[V + "MaxLength=3"]),
    named("[]string", on_field=[V + "MaxItems=3"]),
    named("[]string", on_field=[V + "items:MaxLength=3"]),
    named("[]string", on_field=["+kubebuilder:default={}"]),
    named("[]byte"),
    named("[2]string", on_field=[V + "MaxItems=3"]),
    named("map[string]string", on_field=[V + "MaxProperties=3"]),
    named("*string", V + "MaxLength=3", on_field=[V + "MinLength=1"]),
    named("string", V + "MaxLength=3", below=JSON),
    named("string", V + "Enum=a", below=JSON),
    named("int32", V + "Type=integer", below=TEXT),
    named("int32", V + "Minimum=1", below=TEXT),
    named("[]string", below=TEXT),
    named("string", "+k8s:enum"),
    named("string", "+k8s:enum", below=f'const A, B T = "b", "a<"\n{JSON}'),
    named(PAIR, V + "ExactlyOneOf=a;b"),
    named(PAIR, V + "AtMostOneOf=a;c"),
    named(PAIR, V + "AtLeastOneOf=a;c.d"),
    # The kind.
    field("string", on_kind=["+kubebuilder:unservedversion"]),
    field("string", on_kind=["+kubebuilder:printcolumn:name=A,type=string"]),
    field("string", on_kind=['+kubebuilder:printcolumn:name="",type=date,JSONPath=.a,priority=0']),
    field("string", on_kind=["+kubebuilder:printcolumn:name=A,type=date,JSONPath=.a[?(@.b==':')]"]),
    field("string", on_kind=["+kubebuilder:resource:shortName=,scope=Cluster"]),
    field("string", on_kind=["+kubebuilder:resource:scope=Cluster,shortName="]),
    field("string", on_kind=["+kubebuilder:resource:shortNames=d"]),
    field("string", on_kind=["+kubebuilder:resource:path=a,shortName=b", "+kubebuilder:resource"]),
    field("string", on_kind=['+kubebuilder:deprecatedversion:warning=""']),
    field("string", on_kind=["+kubebuilder:subresource:status=true"]),
]

_ATOMS = [
    *("a", "b c", "y", "true", "false", "truest", "null", "1", "-2", "007", "1.5", ".5", "1e3"),
    *("1e-7", "1234567.5", "5m", "1.2.3", "10Gi", "a:b", "a/b", "'a'", '"a,b"', '""', "`a\\b`"),
    *('"\\d"', "{}", "-", "*", "1e21", "12345678901234567890", "a=b"),
]
_MARKERS = [
    *("+kubebuilder:default=", "+kubebuilder:default=", "+kubebuilder:example=", V + "Enum="),
    *(V + "Pattern=", V + "MaxLength=", "+default="),
]


def _value(rng, depth=0):
    items = (_value(rng, depth + 1) for _ in range(rng.randint(1, 3)))
    match rng.choice(["atom"] * (2 + 6 * depth) + ["braces", "semicolons", "map"]):
        case "braces":
            return "{" + rng.choice([",", ", "]).join(items) + "}"
        case "semicolons":
            return ";".join(items)
        case "map":
            return "{" + ", ".join(f"k{index}: {item}" for index, item in enumerate(items)) + "}"
    return rng.choice(_ATOMS)


def random_cases(seed, count):
    """Markers with values that are hard to read."""
    rng = random.Random(seed)
    return [field("string", rng.choice(_MARKERS) + _value(rng)) for _ in range(count)]
