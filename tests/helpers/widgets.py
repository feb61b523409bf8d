"""A one-kind operator with as many string fields as a test wants."""

import json

GO = "api/v1/widget_types.go"
CRD = "config/crd/widgets.yaml"

COMMENTS = {
    "Colour": "Colour is the paint.",
    "Finish": "Finish is the coat.",
    "Shape": "Shape is the outline.",
}


def go_source(comments):
    fields = "\n".join(
        "".join(f"\t// {line}\n" for line in comment.split("\n"))
        + f'\t{name} string `json:"{name.lower()},omitempty"`\n'
        for name, comment in comments.items()
    )
    return f"""\
// +groupName=example.com
package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// WidgetSpec is what is wanted.
type WidgetSpec struct {{
{fields}}}

// Widget is a thing.
// +kubebuilder:object:root=true
type Widget struct {{
\tmetav1.TypeMeta   `json:",inline"`
\tmetav1.ObjectMeta `json:"metadata,omitempty"`

\tSpec WidgetSpec `json:"spec,omitempty"`
}}
"""


def crd_source(descriptions):
    def scalar(text):
        if "\n" not in text:
            return json.dumps(text)
        return "|-" + "".join(f"\n{' ' * 18}{line}" for line in text.split("\n"))

    fields = "".join(
        f"{' ' * 14}{name.lower()}:\n{' ' * 16}description: {scalar(text)}\n"
        f"{' ' * 16}type: string\n"
        for name, text in descriptions.items()
    )
    return f"""\
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.18.0
  name: widgets.example.com
spec:
  group: example.com
  names:
    kind: Widget
    listKind: WidgetList
    plural: widgets
    singular: widget
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        description: Widget is a thing.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: WidgetSpec is what is wanted.
            properties:
{fields}            type: object
        type: object
    served: true
    storage: true
"""


def write_widgets(repo, comments=COMMENTS, descriptions=None, at=""):
    """With no `descriptions`, the CRD is up to date."""
    repo.write(at + "go.mod", "module example.com/widgets\n")
    repo.write(at + GO, go_source(comments).encode())
    repo.write(at + CRD, crd_source(descriptions or comments).encode())


def write_with_old_drift(repo, at=""):
    """The CRD's description of Finish is stale."""
    write_widgets(repo, COMMENTS, COMMENTS | {"Finish": "Finish is the varnish."}, at)
