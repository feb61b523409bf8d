"""A small operator that imports and deploys other people's software."""

from crddoc.analyses import Analyses
from crddoc.engine.run import open_project
from crddoc.readers.prose import prose_comment
from crddoc.rules.stamps.assertions import assertions_of
from crddoc.rules.stamps.components import Components
from crddoc.rules.stamps.names import names_with

TYPES = "api/v1/widget_types.go"
MANIFEST = "deploy/sprocket.yaml"
FIRST_LINE = 7  # of the comment in TYPES

GO_MOD = """\
module github.com/acme/widget-operator

require (
	github.com/gears/sprocket-controller/api v1.5.1
	github.com/gears/flywheel v0.9.0
	github.com/gears/pulley v2.0.0+incompatible // indirect
	k8s.io/api v0.33.0
)
"""


def types_file(comment, field="Mode"):
    lines = "".join(f"\t// {line}".rstrip() + "\n" for line in comment.split("\n"))
    return (
        "// +groupName=example.com\npackage v1\n\n"
        "// WidgetSpec is a widget's settings.\ntype WidgetSpec struct {\n"
        f'\tName string `json:"name"`\n{lines}\t{field} string `json:"mode"`\n}}\n'
    ).encode()


def deployment(image):
    return f"kind: Deployment\nspec:\n  containers:\n  - name: main\n    image: {image}\n"


def operator(repo, comment, image="registry.example/gears/sprocket-controller:v1.5.0"):
    repo.write("go.mod", GO_MOD)
    repo.write(TYPES, types_file(comment))
    if image:
        repo.write(MANIFEST, deployment(image))
    return repo


def reader_of(repo):
    """A function from a comment's text to what it asserts, with the repository's components."""
    names = names_with(Analyses(open_project(str(repo.root))).get(Components))

    def read(text, label="Mode"):
        lines = [(line, number) for number, line in enumerate(text.split("\n"), 1)]
        return assertions_of(prose_comment(TYPES, label, lines), names)

    read.names = names
    return read
