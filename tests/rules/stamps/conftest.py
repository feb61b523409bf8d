import pytest
from helpers.claimkit import deployment, operator, reader_of
from helpers.harness import Repo


@pytest.fixture(scope="session")
def factory(tmp_path_factory):
    repo = operator(Repo(tmp_path_factory.mktemp("claims")), "Mode is the mode.")
    repo.write("deploy/own.yaml", deployment("ghcr.io/acme/widget-operator/cog-agent:v0.3.0"))
    repo.write("deploy/hook.yaml", deployment("quay.io/other/widget-operator-webhook:v0.3.0"))
    repo.write("deploy/cam.yaml", deployment("registry.example/gears/camshaft:2.2.0"))
    repo.write("deploy/scale.yaml", deployment("registry.example/gears/pool-resizer:2.2.0"))
    repo.write("charts/all/Chart.yaml", "name: all\ndependencies:\n- name: torque\n")
    return repo


@pytest.fixture(scope="session")
def read(factory):
    return reader_of(factory)
