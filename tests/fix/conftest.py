import pytest

MAKEFILE = """\
CONTROLLER_GEN = go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.21.0

manifests:
\t$(CONTROLLER_GEN) crd paths=./... output:crd:dir=config/crd/bases
"""
# The little of apimachinery that the example operator reads.
META = """
    package v1

    type TypeMeta struct {
        // Kind names the type.
        Kind string `json:"kind,omitempty"`
        // APIVersion names the schema.
        APIVersion string `json:"apiVersion,omitempty"`
    }

    type ObjectMeta struct{}

    type ListMeta struct{}

    type Time struct{}
"""


@pytest.fixture
def built(operator):
    """The example operator with a build and every type's source, in sync and committed."""
    operator.write("Makefile", MAKEFILE.encode())
    operator.write("vendor/modules.txt", "# k8s.io/apimachinery v0.29.15\n")
    operator.write("vendor/k8s.io/apimachinery/pkg/apis/meta/v1/types.go", META)
    done = operator.run("fix")
    assert done.returncode == 0, done.stdout + done.stderr
    operator.commit()
    return operator
