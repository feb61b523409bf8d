"""A repository with something for every rule, and seeded edits such as pull requests make."""

import re

from helpers.example import GREENHOUSES, SHARED, SPRINKLERS, TYPES

SPRINKLER_TYPES = "api/v1/sprinkler_types.go"
CONTROLLER = "controller/valve.go"
SAMPLE = "examples/greenhouse.yaml"
PAGE = "docs/guide.md"
BUNDLE = "dist/install.yaml"
VALUES = "chart/values.yaml"
TEMPLATE = "chart/templates/pod.yaml"

_GREENHOUSE = "apiVersion: garden.example.com/v1\nkind: Greenhouse\nspec:\n  vents: 12\n"
_SPRINKLER = "apiVersion: garden.example.com/v1\nkind: Sprinkler\nspec:\n  radius: 3\n"
_POD = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - image: redis:7.0.1\n"
_KIND = """
// +kubebuilder:object:root=true

// Shed holds tools.
type Shed struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
}
"""


def furnish(operator):
    operator.write(CONTROLLER, "package controller\n\n// Open opens a valve.\nfunc Open() {}\n")
    operator.write(SAMPLE, _GREENHOUSE)
    operator.write(PAGE, f"# Guide\n\n```yaml\n{_SPRINKLER}```\n")
    crds = operator.read(GREENHOUSES) + operator.read(SPRINKLERS)
    operator.write(BUNDLE, f"{crds}---\n{_POD}".encode())
    operator.write("chart/Chart.yaml", "name: greenhouse\nversion: 1.0.0\n")
    operator.write(VALUES, "# -- How many run.\nreplicas: 1\n")
    operator.write(TEMPLATE, "apiVersion: v1\nkind: Pod\ncount: {{ .Values.replicas }}\n")
    return operator


def _somewhere(paths, pattern, *replacements):
    """An edit of one of the places where a pattern matches."""

    def edit(repo, chance):
        texts = {path: repo.read(path) for path in paths}
        places = [(path, at) for path in paths for at in re.finditer(f"(?m){pattern}", texts[path])]
        if places:
            path, at = chance.choice(places)
            new = at.expand(chance.choice(replacements).replace("#", str(chance.randrange(99))))
            repo.write(path, (texts[path][: at.start()] + new + texts[path][at.end() :]).encode())

    return edit


def regenerate(repo, chance):
    repo.run("fix")


_GO = (TYPES, SPRINKLER_TYPES, SHARED)
_CRDS = (GREENHOUSES, SPRINKLERS, BUNDLE)
_COMMENT = r"^\t?// [A-Z].*"
_FIELD = r"^\t[A-Z]\w+ [^m].*`json.*\n"

EDITS = [
    _somewhere(_GO, _COMMENT, r"\g<0> Really."),
    _somewhere(_GO, _COMMENT, r"\g<0> FIXME: explain.", r"\g<0> It is so for now."),
    _somewhere(_GO, _COMMENT, r"\g<0> See `.spec.vents`.", r"\g<0> See `.spec.ventz`."),
    _somewhere(_GO, _COMMENT, r"\g<0> Checked against Redis 7.0.1.", r"\g<0> Redis rejects it."),
    _somewhere(_GO, _COMMENT + r"\n", "", r"\g<0>//crddoc:ignore description-drift meant\n"),
    _somewhere(_GO, _FIELD, "", r"\t// +kubebuilder:validaton:Required\n\g<0>"),
    _somewhere(_GO, _FIELD, r'\g<0>\tExtra# string `json:"extra#"`\n', r"\g<0>\tBare# string\n"),
    _somewhere([SPRINKLER_TYPES], _FIELD, r'\g<0>\n\t// Bed#.\n\tBed# Bed `json:"bed#"`\n'),
    _somewhere(_GO, r"(Maximum|Length)=\d+", r"\1=3", r"\1=many"),
    _somewhere(_GO, r'json:"(vents|radius|cron)', r'json:"\1Count'),
    _somewhere(_GO, r"\Z", "\n// +kubebuilder:validation:MaxLength=x\ntype Unused# string\n"),
    _somewhere([TYPES], r"\Z", _KIND, '\nconst Arid# Climate = "Arid"\n'),
    _somewhere([SPRINKLER_TYPES], r"\bSprinkler struct", "Hose struct"),
    _somewhere([CONTROLLER], r"valve\.", "valve, for now.", "tap."),
    _somewhere(_CRDS, r"description: [A-Z]", r"\g<0>n"),
    _somewhere(_CRDS, r"(maximum|maxLength): \d+", r"\1: 2"),
    _somewhere(_CRDS, r"^    name: v1$", "    name: v2"),
    _somewhere([BUNDLE], r"redis:7\.0", "redis:7.2", "redis:8.0"),
    _somewhere([SAMPLE, PAGE], r"(vents|radius): \d+", r"\1: many", r"\1z: 3"),
    _somewhere([VALUES, TEMPLATE], "replicas", "copies"),
    regenerate,
    regenerate,
]
