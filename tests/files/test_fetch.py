"""Which modules `go` is asked for, and how. A script stands in for it, so these need no Go."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from helpers.example import TYPES, drift, reasons
from helpers.harness import ENVIRONMENT
from helpers.module_proxy import ModuleProxy
from helpers.platforms import on_posix

PUBLIC, OTHER = "sigs.k8s.io/watering@v1.2.0", "example.com/watering@v1.2.0"
RECORDER = """#!{python}
import json, os, sys, zipfile
modules = sys.argv[sys.argv.index("--") + 1 :]
with open({log!r}, "a") as log:
    print(json.dumps({{"modules": modules, "cwd": os.getcwd(), **os.environ}}), file=log)
for module in modules:
    zipfile.ZipFile({proxy!r} + "/" + module.replace("@", "/@v/") + ".zip").extractall(
        os.environ["GOMODCACHE"]
    )
    print(json.dumps(dict(zip(("Path", "Version"), module.split("@"))), indent=1))
"""

pytestmark = on_posix  # the stand-in for go is a script


class Go:
    def __init__(self, directory):
        self.proxy, self.log = ModuleProxy(directory / "proxy"), directory / "log"
        self.program = directory / "bin/go"
        self.program.parent.mkdir()
        paths = {"log": str(self.log), "proxy": str(self.proxy.root)}
        self.program.write_text(RECORDER.format(python=sys.executable, **paths))
        self.program.chmod(0o755)
        (directory / "bin/git").symlink_to(shutil.which("git"))
        self.env = {
            "PATH": str(self.program.parent),
            "GOMODCACHE": str(directory / "cache"),
            "GOPROXY": self.proxy.root.as_uri(),
        }

    @property
    def runs(self):
        return list(map(json.loads, self.log.read_text().splitlines())) if self.log.exists() else []

    @property
    def asked(self):
        return [run["modules"] for run in self.runs]


@pytest.fixture
def go(tmp_path):
    return Go(tmp_path)


@pytest.mark.parametrize(
    ("module", "arguments", "settings", "is_fetched"),
    [
        (PUBLIC, [], {}, True),
        (OTHER, [], {}, False),
        ("k8s.io.example.com/watering@v1.2.0", [], {}, False),
        (OTHER, ["--fetch=all"], {}, True),
        (OTHER, [], {"GOPRIVATE": "corp.example"}, True),
        (OTHER, ["--fetch=kubernetes"], {"GOPRIVATE": "corp.example"}, False),
        (PUBLIC, ["--fetch=none"], {}, False),
        (PUBLIC, [], {"GOPROXY": "off"}, False),
        ("sigs.k8s.io/watering@latest", [], {}, False),
    ],
)
def test_what_may_be_asked_for(operator, go, module, arguments, settings, is_fetched):
    go.proxy.take_shared_package(operator, module)
    report = drift(operator, *arguments, env=go.env | settings)
    assert go.asked == ([[module]] if is_fetched else [])
    assert report["status"] == int(is_fetched)
    assert (module in reasons(report, "unchecked")) != is_fetched


def test_a_private_fork_of_a_public_module_is_not_named(operator, go):
    source = go.proxy.take_shared_package(operator, PUBLIC)
    go.proxy.add_to(operator, OTHER, {"shared/schedule.go": source})
    replace = "replace sigs.k8s.io/watering => example.com/watering v1.2.0\n"
    operator.write("go.mod", (operator.read("go.mod") + replace).encode())
    assert "`--fetch all`" in reasons(drift(operator, env=go.env), "unchecked")
    assert go.asked == []
    assert drift(operator, "--fetch=all", env=go.env)["status"] == 1
    assert go.asked == [[OTHER]]


def test_a_module_whose_source_go_sum_does_not_list_is_not_asked_for(operator, go):
    go.proxy.take_shared_package(operator, PUBLIC)
    operator.write("go.sum", operator.read("go.sum").splitlines()[1])
    assert "go.sum does not list it" in reasons(drift(operator, env=go.env), "unchecked")
    assert go.asked == []


def test_only_what_a_kind_leads_to_is_fetched_and_together(operator, go):
    go.proxy.take_shared_package(operator, PUBLIC)
    sources = {
        "near": 'import "k8s.io/far"\ntype T struct {\n\tFar far.T `json:"far"`\n}\n',
        "far": "type T string\n",
        "unused": "type T string\n",
    }
    for name, source in sources.items():
        go.proxy.add_to(operator, f"k8s.io/{name}@v1.0.0", {"t.go": f"package {name}\n{source}"})
    operator.edit(TYPES, "import (", 'import (\n\t"k8s.io/near"\n\t"k8s.io/unused"')
    fields = '\tNear near.T `json:"near,omitempty"`\n\tHidden unused.T `json:"-"`\n'
    operator.edit(TYPES, "\t// Ready is", fields + "\t// Ready is")
    spare = '\ntype Spare struct {\n\tUnused unused.T `json:"unused"`\n}\n'
    operator.write(TYPES, (operator.read(TYPES) + spare).encode())
    done = operator.run("check", env=go.env)
    assert go.asked == [["k8s.io/near@v1.0.0", PUBLIC], ["k8s.io/far@v1.0.0"]]
    assert f"crddoc: downloading k8s.io/near@v1.0.0 and {PUBLIC}\n" in done.stderr
    assert operator.run("check", env=go.env).stdout == done.stdout
    assert len(go.asked) == 2


def test_the_base_of_since_gets_its_own_version(operator, go):
    source = go.proxy.take_shared_package(operator, PUBLIC)
    operator.commit()
    go.proxy.add_to(operator, "sigs.k8s.io/watering@v1.3.0", {"shared/schedule.go": source})
    report = drift(operator, "--since=HEAD", env=go.env)
    assert go.asked == [["sigs.k8s.io/watering@v1.3.0"], [PUBLIC]]
    assert (report["findings"], report["summary"]["held_back"] > 0) == ([], True)


@pytest.mark.parametrize("command", [["fix", "--diff"], ["explain", "Sprinkler"]])
def test_the_other_commands_fetch_too(operator, go, command):
    go.proxy.take_shared_package(operator, OTHER)
    operator.run(*command, "--fetch=all", env=go.env)
    assert go.asked == [[OTHER]]


def test_nothing_in_the_repository_steers_go(operator, go):
    go.proxy.take_shared_package(operator, PUBLIC)
    operator.write("bin/go", "#!/bin/sh\ntouch ran\n")
    (operator.root / "bin/go").chmod(0o755)
    path = os.pathsep.join(["bin", str(operator.root / "bin"), go.env["PATH"]])
    drift(operator, env=go.env | {"PATH": path, "GOFLAGS": "-mod=vendor", "GOTOOLCHAIN": "auto"})
    [run] = go.runs
    assert not run["cwd"].startswith(str(operator.root))
    assert (run["GOFLAGS"], run["GOTOOLCHAIN"], run["GOWORK"]) == ("-mod=mod", "local", "off")
    assert "public:off" in run["GOVCS"]


def test_without_go_the_last_lines_are_no_clean_pass(operator, go):
    go.proxy.take_shared_package(operator, PUBLIC)
    go.program.unlink()
    done = operator.run("check", env=go.env)
    assert (done.returncode, done.stderr) == (0, "")
    assert f"{PUBLIC} is absent; it could not be downloaded: Go is not installed" in done.stdout
    assert done.stdout.splitlines()[-2].startswith("Incomplete: ")


def test_the_file_that_goenv_names_is_read(operator, go, tmp_path):
    go.proxy.take_shared_package(operator, OTHER)
    (tmp_path / "settings").write_text(f"GOPRIVATE=corp.example\nGOMODCACHE={tmp_path}/elsewhere\n")
    report = drift(operator, env=go.env | {"GOMODCACHE": "", "GOENV": str(tmp_path / "settings")})
    assert (report["status"], (tmp_path / "elsewhere" / OTHER).is_dir()) == (1, True)


def test_a_module_that_is_half_unpacked_is_not_read(operator, go, tmp_path):
    go.proxy.take_shared_package(operator, PUBLIC)
    assert drift(operator, env=go.env)["status"] == 1
    marker = tmp_path / "cache/cache/download/sigs.k8s.io/watering/@v/v1.2.0.partial"
    marker.parent.mkdir(parents=True)
    marker.touch()
    assert PUBLIC in reasons(drift(operator, "--fetch=none", env=go.env), "unchecked")


@pytest.mark.parametrize(
    ("is_private", "variables", "is_fetched"),
    [
        (False, {}, True),
        (True, {}, False),
        (None, {}, False),
        (False, {"GITHUB_SERVER_URL": "https://github.example.com"}, False),
        (False, {"CRDDOC_FETCH": "kubernetes"}, False),
        (True, {"CRDDOC_FETCH": "all"}, True),
    ],
)
def test_the_action_asks_for_all_only_in_a_public_repository(
    operator, go, tmp_path, is_private, variables, is_fetched
):
    go.proxy.take_shared_package(operator, OTHER)
    (tmp_path / "event").write_text(json.dumps({"repository": {"private": is_private}}))
    event = {"GITHUB_EVENT_NAME": "schedule", "GITHUB_EVENT_PATH": str(tmp_path / "event")}
    env = ENVIRONMENT | go.env | event | variables | {"RUNNER_TEMP": str(tmp_path)}
    done = subprocess.run([sys.executable, "-m", "crddoc.action"], cwd=operator.root, env=env)
    assert (done.returncode, go.asked) == ((1, [[OTHER]]) if is_fetched else (0, []))
