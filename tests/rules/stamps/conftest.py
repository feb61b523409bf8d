import pytest
from helpers.claimkit import deployment, judge_of, operator
from helpers.harness import Repo


@pytest.fixture(scope="session")
def factory(tmp_path_factory):
    repo = operator(Repo(tmp_path_factory.mktemp("claims")), "Mode is the mode.")
    repo.write(
        "deploy/more.yaml", deployment("registry.example/gears/gearbox-api-controller:v3.1.0")
    )
    repo.write("deploy/own.yaml", deployment("ghcr.io/acme/widget-operator/cog-agent:v0.3.0"))
    repo.write("deploy/hook.yaml", deployment("quay.io/other/widget-operator-webhook:v0.3.0"))
    repo.write("deploy/cam.yaml", deployment("registry.example/gears/camshaft:2.2.0"))
    repo.write("deploy/scale.yaml", deployment("registry.example/gears/pool-resizer:2.2.0"))
    crd = "spec:\n  group: lathe.example\n  names:\n    kind: TurnedPart\n  openAPIV3Schema: {}\n"
    repo.write("deploy/lathe.yaml", f"{crd}---\n{deployment('gears/lathe-controller:v1.0.0')}")
    repo.write("charts/all/Chart.yaml", "name: all\ndependencies:\n- name: torque\n")
    repo.write(
        "internal/run.go",
        """
        package internal

        import gearsv2 "github.com/gears/sprocket-controller/api/v2"

        var drive gearsv2.ChainDrive
        """,
    )
    return repo


@pytest.fixture(scope="session")
def judge(factory):
    return judge_of(factory)


@pytest.fixture
def unsieved_judge(factory):
    fresh = judge_of(factory)
    fresh._test_of_all_names = None
    return fresh
