import shutil

import pytest
from helpers.fixing import run_fix
from helpers.harness import Repo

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


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("built")).copy("operator")
    repo.write("Makefile", MAKEFILE.encode())
    repo.write("vendor/modules.txt", "# k8s.io/apimachinery v0.29.15\n")
    repo.write("vendor/k8s.io/apimachinery/pkg/apis/meta/v1/types.go", META)
    run_fix(repo)
    repo.commit()
    return repo.root


@pytest.fixture
def built(built_once, repo):
    """The example operator with a build and every type's source, in sync and committed."""
    shutil.copytree(built_once, repo.root, dirs_exist_ok=True)
    return repo
