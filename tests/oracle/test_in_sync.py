"""`check` fails exactly when running the real build again would change a file, or fail."""

import os
import random
import re
import shutil
import subprocess
from typing import NamedTuple

import pytest
from helpers.example import BASES, DRIFT
from helpers.forgotten import EDITS, add_namesake
from helpers.harness import Repo
from helpers.real_controller_gen import controller_gen, lay_fixture

SEEDS = range(int(os.environ.get("ORACLE_SEEDS", "1")))
RELEASE, OTHER_RELEASE = "v0.21.0", "v0.20.1"
CHART = "apiVersion: v2\nname: garden\nversion: 0.1.0\n"


class Layout(NamedTuple):
    command: str  # runs the build
    outputs: list[str]  # globs of all that the build writes
    files: dict[str, str]  # the first is the build, if the repository has one
    directory: str = "."  # of the project, within its repository
    is_saved_on_windows: bool = False


def generating(output, options=""):
    return f"controller-gen-{RELEASE} crd{options} paths=./... output:crd:dir={output}"


def as_makefile(*commands):
    return {"Makefile": "manifests:\n" + "".join(f"\t{command}\n" for command in commands)}


KUBEBUILDER = f"""\
CONTROLLER_TOOLS_VERSION ?= {RELEASE}
CONTROLLER_GEN ?= controller-gen
manifests:
\t$(CONTROLLER_GEN) crd paths="./..." output:crd:artifacts:config={BASES}
"""
TEMPLATES = "charts/garden-0.1.0/templates"
IN_WORKFLOW = generating("deploy/crds", ":maxDescLen=30")
TWEAK = r"""
import pathlib, re
for path in pathlib.Path("crds").iterdir():
    text = re.sub(r"(description: Vents .*)", r"\1 Since v2.", path.read_text())
    path.write_text(re.sub(r"( +)maximum: .*\n", r"\g<0>\1nullable: true\n", text))
"""
LAYOUTS = {
    "kubebuilder": Layout("make", [f"{BASES}/*"], {"Makefile": KUBEBUILDER}),
    "subdirectory": Layout("make", [f"{BASES}/*"], {"Makefile": KUBEBUILDER}, "operator"),
    "windows": Layout("make", [f"{BASES}/*"], {"Makefile": KUBEBUILDER}, is_saved_on_windows=True),
    "chart-only": Layout(
        "make",
        ["chart/crds/*"],
        as_makefile(generating("chart/crds", ":maxDescLen=0")) | {"chart/Chart.yaml": CHART},
    ),
    "chart-copy": Layout(
        "make",
        [f"{BASES}/*", f"{TEMPLATES}/*"],
        as_makefile(
            generating(BASES),
            f"mkdir -p {TEMPLATES} && cp {BASES}/*.yaml {TEMPLATES}/",
            f"sed -i -e '1i {{{{- if .Values.crds }}}}' -e '$$a {{{{- end }}}}' {TEMPLATES}/*.yaml",
        )
        | {"charts/garden-0.1.0/Chart.yaml": CHART},
    ),
    "bundle-only": Layout(
        "bash -e hack/crds.sh",
        ["install.yaml"],
        {"hack/crds.sh": f'T=$(mktemp -d)\n{generating("$T")}\ncat "$T"/*.yaml > install.yaml\n'},
    ),
    "edited": Layout(
        "make",
        ["crds/*"],
        as_makefile(generating("crds"), "perl -ni -e 'print unless /format: int/' crds/*.yaml"),
    ),
    "own-program": Layout(
        "make",
        ["crds/*"],
        as_makefile(generating("crds"), "python3 hack/tweak.py")
        | {"hack/tweak.py": TWEAK, "crddoc.toml": "[[crd]]\nrewritten = true\n"},
    ),
    "go-generate": Layout(
        "go generate ./gen.go",
        ["package/crds/*"],
        {"gen.go": f"package garden\n\n//go:generate {generating('package/crds')}\n"},
    ),
    "workflow": Layout(
        "sed -n 's/.*run: //p' .github/workflows/crds.yml | bash -e",
        ["deploy/crds/*"],
        {".github/workflows/crds.yml": f"jobs:\n  crds:\n    steps:\n    - run: {IN_WORKFLOW}\n"},
    ),
    "no-build": Layout(generating(BASES), [f"{BASES}/*"], {}),
    "no-build-chart": Layout(generating("chart/crds"), ["chart/crds/*"], {}),
}
# Of the build's own file.
BUILD_EDITS = {
    "pin": (RELEASE, OTHER_RELEASE),
    "option": (r" crd\S* paths", " crd:maxDescLen=20 paths"),
    "idle-option": (" crd paths", " crd:crdVersions=v1 paths"),
    "narrower-paths": (r"\./\.\.\.", "./api/v1"),
}


@pytest.fixture(scope="module")
def modules():
    done = subprocess.run(["go", "env", "GOMODCACHE"], capture_output=True, text=True, check=True)
    return {"GOMODCACHE": done.stdout.strip()}


class Operator(Repo):
    """The example operator in one layout, with the real generator at hand."""

    def __init__(self, root, layout):
        self.root, self.layout = root / layout.directory, layout

    @property
    def build_file(self):
        return next(iter(self.layout.files))

    def outputs(self):
        return {path for glob in self.layout.outputs for path in self.root.glob(glob)}

    def snapshot(self):
        return {path: path.read_text("utf-8-sig") for path in self.outputs()}

    def build(self, tools):
        """From nothing, so that a file which is no longer written goes. Whether it succeeds."""
        is_repinned = self.layout.files and OTHER_RELEASE in self.read(self.build_file)
        release = OTHER_RELEASE if is_repinned else RELEASE
        program, environment = controller_gen(release)
        shutil.rmtree(tools, ignore_errors=True)
        tools.mkdir()
        for name in ("controller-gen", f"controller-gen-{release}"):
            (tools / name).symlink_to(program)
        for path in self.outputs():
            path.unlink()
        environment["PATH"] = f"{tools}{os.pathsep}{environment['PATH']}"
        command = ["bash", "-c", self.layout.command]
        done = subprocess.run(command, cwd=self.root, env=environment, capture_output=True)
        return done.returncode == 0

    def save_on_windows(self):
        for path in [*self.outputs(), *self.root.rglob("*.go")]:
            path.write_text(path.read_text("utf-8-sig"), "utf-8-sig", newline="\r\n")

    def verdict(self, modules, *arguments):
        report = self.check("--select", DRIFT, *arguments, env=modules)
        return report["status"], [finding["message"] for finding in report["findings"]]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Gives a committed repository of a layout, which is built only once."""
    roots = {}

    def lay(name):
        layout, directory = LAYOUTS[name], tmp_path_factory.mktemp(name)
        repo = Repo(directory / "repo")
        operator = Operator(repo.root, layout)
        lay_fixture("operator", RELEASE, operator.root)
        shutil.rmtree(operator.root / "config")
        for path, text in layout.files.items():
            operator.write(path, text.encode())
        assert operator.build(directory / "tools")
        repo.commit()
        return repo.root

    def copy_of(name, root):
        roots[name] = roots.get(name) or lay(name)
        return Operator(shutil.copytree(roots[name], root), LAYOUTS[name])

    return copy_of


def assert_verdicts_follow_the_build(operator, modules, tools):
    if operator.layout.is_saved_on_windows:
        operator.save_on_windows()
    verdicts = [operator.verdict(modules), operator.verdict(modules, "--since=HEAD")]
    before = operator.snapshot()
    is_built = operator.build(tools)
    is_in_sync = is_built and operator.snapshot() == before
    assert [status for status, _ in verdicts] == [int(not is_in_sync)] * 2, verdicts
    if is_built and not is_in_sync:
        assert operator.verdict(modules) == operator.verdict(modules, "--since=HEAD") == (0, [])


def layout_for(edit, seed, names):
    """Each seed takes the next layout, so enough seeds try every pair."""
    order = random.Random(edit).sample(names, len(names))
    return order[seed % len(order)]


@pytest.mark.parametrize(
    ("edit", "layout"),
    [(edit, layout_for(edit, seed, list(LAYOUTS))) for seed in SEEDS for edit in EDITS],
)
def test_an_edit_of_the_go(built, modules, tmp_path, edit, layout):
    operator = built(layout, tmp_path / "repo")
    EDITS[edit](operator)
    assert_verdicts_follow_the_build(operator, modules, tmp_path / "tools")


WITH_BUILDS = [name for name, layout in LAYOUTS.items() if layout.files]


@pytest.mark.parametrize("layout", [layout_for("namesake", seed, WITH_BUILDS) for seed in SEEDS])
def test_a_plain_type_with_the_name_of_a_kind(built, modules, tmp_path, layout):
    operator = built(layout, tmp_path / "repo")
    add_namesake(operator)
    assert_verdicts_follow_the_build(operator, modules, tmp_path / "tools")


@pytest.mark.parametrize(
    ("edit", "layout"),
    [(edit, layout_for(edit, seed, WITH_BUILDS)) for seed in SEEDS for edit in BUILD_EDITS],
)
def test_an_edit_of_the_build(built, modules, tmp_path, edit, layout):
    operator = built(layout, tmp_path / "repo")
    text = re.sub(*BUILD_EDITS[edit], operator.read(operator.build_file))
    operator.write(operator.build_file, text.encode())
    assert_verdicts_follow_the_build(operator, modules, tmp_path / "tools")


# An edit of a rewritten file cannot be told from its program's work.
UNREWRITTEN = [name for name in LAYOUTS if name != "own-program"]
# Of the last file that the build writes, which is the copy if there is one.
YAML_EDITS = {
    "plural": ("sprinklers", "sprinklerz"),
    "true-for-1": ("minimum: 1\n", "minimum: true\n"),
    "keyword": ("( +)maximum: 12\n", r"\g<0>\1multipleOf: 2\n"),
    "kind-dropped": (r"(?s)---\n((?!---\n).)*kind: Sprinkler\n.*?storage: true\n", ""),
}


@pytest.mark.parametrize(
    ("edit", "layout"),
    [(edit, layout_for(edit, seed, UNREWRITTEN)) for seed in SEEDS for edit in YAML_EDITS],
)
def test_an_edit_of_the_yaml(built, modules, tmp_path, edit, layout):
    operator = built(layout, tmp_path / "repo")
    for path in operator.root.glob(operator.layout.outputs[-1]):
        path.write_text(re.sub(*YAML_EDITS[edit], path.read_text()))
    assert_verdicts_follow_the_build(operator, modules, tmp_path / "tools")
