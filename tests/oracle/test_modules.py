"""The real `go` downloads modules from a proxy of our own."""

import socket

import pytest
from helpers.example import drift, reasons
from helpers.module_proxy import ModuleProxy, go_hash

MODULE = "sigs.k8s.io/watering@v1.2.0"


@pytest.fixture
def proxy(tmp_path):
    return ModuleProxy(tmp_path / "proxy")


@pytest.fixture
def env(proxy, tmp_path):
    return {
        "GOPROXY": proxy.root.as_uri(),
        "GOMODCACHE": str(tmp_path / "cache"),
        "GOFLAGS": "-modcacherw -mod=vendor",
        # Nothing listens here, so a run that asks a checksum database fails.
        "GOSUMDB": f"sum.golang.org {(tmp_path / 'nowhere').as_uri()}",
    }


@pytest.mark.parametrize("go", ["1.21", "1.999"], ids=["usual", "newer than go"])
def test_a_module_is_downloaded_and_the_repository_is_left_alone(operator, proxy, env, go):
    proxy.take_shared_package(operator, MODULE, go=go)
    operator.edit("go.mod", "go 1.21", "go 1.999\n\ntoolchain go1.999.0")
    operator.write("go.work", "go 1.999\nuse .\n")
    operator.commit()
    report = drift(operator, env=env)
    assert MODULE in report["findings"][0]["message"]
    assert operator.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("line", [0, 1], ids=["source", "go.mod"])
def test_another_hash_stops_the_check_every_time(operator, proxy, env, line):
    proxy.take_shared_package(operator, MODULE)
    right = operator.read("go.sum").splitlines()[line].split()[2]
    operator.edit("go.sum", right, go_hash({"other": "text"}))
    for _ in range(2):
        done = operator.run("check", env=env)
        assert (done.returncode, "tap" in done.stdout) == (2, False)
        assert f"go.sum:1: checksum mismatch: {MODULE}" in done.stderr


def test_a_module_that_is_already_cached_is_held_to_go_sum(operator, proxy, env):
    proxy.take_shared_package(operator, MODULE)
    assert drift(operator, env=env)["status"] == 1
    operator.edit("go.sum", operator.read("go.sum").split()[2], go_hash({"other": "text"}))
    assert drift(operator, "--fetch=none", env=env)["status"] == 2


def test_a_module_that_the_proxy_lacks_leaves_the_others_checked(operator, proxy, env):
    proxy.take_shared_package(operator, MODULE)
    line = f"k8s.io/apimachinery v0.29.15 {go_hash({'other': 'text'})}\n"
    operator.write("go.sum", (operator.read("go.sum") + line).encode())
    report = drift(operator, env=env)
    assert MODULE in report["findings"][0]["message"]
    assert "could not be downloaded: reading file://" in reasons(report, "unchecked")


@pytest.mark.parametrize(("listens", "cause"), [(False, "refused"), (True, "no answer from")])
def test_a_proxy_that_is_down_or_silent_is_given_up(operator, proxy, env, listens, cause):
    proxy.take_shared_package(operator, MODULE)
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listens:
            server.listen()
        report = drift(
            operator, env=env | {"GOPROXY": f"http://127.0.0.1:{server.getsockname()[1]}"}
        )
    assert (report["status"], cause in reasons(report, "unchecked")) == (0, True), report
