"""Seeded random API types and comments. The types depend on one seed and the prose on another."""

import random

WORDS = [
    *("the", "a", "of", "bed", "water", "grows", "when", "unless", "quickly", "k8s.io", "e.g."),
    *("it's", "100%", "a_b", "x/y", "Note:", "#tag", "'single'", '"double"', "`code`", "end."),
    *("back\\slash", "<b>&</b>", "{{ .x }}", "größer", "日本語。", "🌱", "really?", "-", "*"),
    *("[x]", "@at", "a: b", " ", "\t", "\xa0"),
]
WHOLE_LINES = [
    *("", "", "", "---", "```", "~~~", "TODO: later", "  indented", "\ttabbed", "- item", "+ plus"),
    *(
        "true",
        "No",
        "null",
        "~",
        "12",
        "1e3",
        "0x1F",
        "1:20",
        "2024-01-02",
        "=",
        "<<",
        "? q",
        "...",
    ),
]
# Markers that fit each kind of type, in every release.
MARKERS = {
    "string": [
        *("V:MinLength=2", "V:MaxLength=20", "V:Pattern=`^a{1,2}$`", "V:Format=uri"),
        *('V:Enum=a;"b c";d', "V:XValidation:rule=\"self != ''\",message=empty"),
    ],
    "integer": [
        "V:Minimum=-1",
        "V:Maximum=99",
        "V:MultipleOf=2",
        "V:Enum=1;2",
        "V:ExclusiveMinimum=true",
    ],
    "array": [
        "V:MinItems=1",
        "V:MaxItems=7",
        "listType=atomic",
        'V:XValidation:rule="size(self) > 0"',
    ],
    "map": ["V:MinProperties=1", "V:MaxProperties=6", "mapType=atomic"],
    "struct": ["V:MinProperties=1", "structType=atomic", 'V:XValidation:rule="true"'],
    "named": ['V:XValidation:rule="self == oldSelf"', "kubebuilder:pruning:PreserveUnknownFields"],
}
FIELD_MARKERS = [
    *(
        "optional",
        "required",
        "V:Optional",
        "V:Required",
        "nullable",
        "k8s:optional",
        "other:tool=1",
    ),
    *(
        "kubebuilder:default=x",
        "kubebuilder:default={a: 1}",
        "kubebuilder:example=5",
        'default="y"',
    ),
]
LEAVES = [("string", "string"), ("int32", "integer"), ("int64", "integer"), ("int", "integer")]
IMPORTED = ["metav1.Time", "metav1.Duration", "metav1.LabelSelector", "metav1.ObjectMeta"]


def random_comment(rng):
    """The lines of a comment, with their slashes."""
    lines = [
        rng.choice(WHOLE_LINES)
        if rng.random() < 0.25
        else " ".join(rng.choices(WORDS, k=rng.choice([1, 3, 8, 30])))
        for _ in range(rng.choice([0, 1, 1, 1, 2, 3, 6]))
    ]
    if lines and rng.random() < 0.1:
        return ("/* " + "\n   ".join(lines) + " */").split("\n")
    return [rng.choice(["// "] * 8 + ["//", "//   "]) + line for line in lines]


class Package:
    def __init__(self, type_seed, prose_seed):
        self.rng = random.Random(type_seed)
        self.prose = random.Random(prose_seed)
        self.declared = []  # name and kind; a type only uses earlier ones
        self.inlinable = []
        self.fields = 0

    def source(self, kinds=3, types=45):
        parts = [
            "// +groupName=random.example.com\npackage v1\n",
            'import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"\n',
            *(self._type(f"T{number}") for number in range(types)),
        ]
        metas = '\tmetav1.TypeMeta `json:",inline"`\n\tmetav1.ObjectMeta `json:"metadata"`\n'
        for number in range(kinds):
            body = metas + self._fields(12)
            parts.append(f"{self._comment([], '')}type Kind{number} struct {{\n{body}}}\n")
        return "\n".join(parts)

    def _comment(self, choices, indent):
        markers = self.rng.sample(choices, self.rng.randint(0, min(3, len(choices))))
        markers = ["// +" + text.replace("V:", "kubebuilder:validation:") for text in markers]
        is_detached = self.rng.random() < 0.15
        lines = random_comment(self.prose)
        lines = [*markers, "", *lines] if is_detached else lines + markers
        return "".join(f"{indent}{line}\n" for line in lines)

    def _expression(self, depth=0):
        roll = self.rng.random()
        if roll < 0.35 and depth < 2:
            prefix, kind = self.rng.choice([("[]", "array"), ("map[string]", "map")])
            return prefix + self._expression(depth + 1)[0], kind
        pointer = "*" * (self.rng.random() < 0.2)
        if roll < 0.7 and self.declared:
            return pointer + self.rng.choice(self.declared[-15:]), "named"
        if roll < 0.77:
            return pointer + self.rng.choice(IMPORTED), "named"
        text, kind = self.rng.choice(LEAVES)
        return pointer + text, kind

    def _type(self, name):
        if self.rng.random() < 0.5:
            expression, kind = f"struct {{\n{self._fields(4)}}}", "struct"
            self.inlinable.append(name)
        else:
            expression, kind = self._expression()
        text = f"{self._comment(MARKERS[kind], '')}type {name} {expression}\n"
        self.declared.append(name)
        return text

    def _fields(self, most):
        lines = []
        for _ in range(self.rng.randint(1, most)):
            self.fields += 1
            expression, kind = self._expression()
            tag = f"f{self.fields}" + self.rng.choice(["", ",omitempty", ",omitempty", ",omitzero"])
            trailing = self.rng.choice(["", "", " // trailing", " // +optional"])
            comment = self._comment(MARKERS[kind] + FIELD_MARKERS, "\t")
            lines.append(f'{comment}\tF{self.fields} {expression} `json:"{tag}"`{trailing}\n')
        if self.inlinable and self.rng.random() < 0.3:
            lines.append(f'\t{self.inlinable.pop()} `json:",inline"`\n')
        return "".join(lines)
