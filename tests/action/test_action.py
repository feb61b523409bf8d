"""Executes the steps of action.yml in checkouts of a local bare remote."""

import base64
import json
import os
import re
import subprocess
import sys
import threading
import venv
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import metadata

import pytest
import yaml
from helpers.harness import ENVIRONMENT, PROJECT, Repo
from helpers.platforms import on_posix
from helpers.runner import ACTION, read_markdown, run_action
from helpers.widgets import CRD, GO, write_widgets, write_with_old_drift
from packaging.requirements import Requirement

pytestmark = on_posix

NO_COMMIT = "0" * 40
MERGE = "refs/pull/1/merge"


def pack_wheels(names, directory, packed):
    """Turn installed packages back into wheels, so that pip needs no index."""
    for distribution in map(metadata.distribution, names):
        if distribution.name in packed:
            continue
        packed.add(distribution.name)
        tag = re.search(r"Tag: (.*)", distribution.read_text("WHEEL"))[1]
        tag = "py3-none-any" if tag.endswith("none-any") else tag
        name = f"{distribution.name.replace('-', '_')}-{distribution.version}-{tag}.whl"
        with zipfile.ZipFile(directory / name, "w") as wheel:
            for file in distribution.files:
                if file.parts[0] != ".." and file.suffix != ".pyc":
                    wheel.write(file.locate(), str(file))
        pack_wheels(needs(distribution.name), directory, packed)


def needs(name):
    requirements = map(Requirement, metadata.requires(name) or ())
    return [r.name for r in requirements if not r.marker or r.marker.evaluate({"extra": ""})]


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    """The variables of one job, so that crddoc is really installed, and only once."""
    wheels = tmp_path_factory.mktemp("wheels")
    pack_wheels(["hatchling", *needs("crddoc")], wheels, set())
    return {
        "RUNNER_TEMP": str(tmp_path_factory.mktemp("runner")),
        "PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"],
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(wheels),
        "PIP_USER": "1",  # would fail in a virtual environment
    }


class Hosted:
    """An author's repository, the bare remote it is pushed to, and runs of the Action."""

    def __init__(self, directory, job):
        self.directory, self.job = directory, job
        self.author = Repo(directory / "author")
        self.remote = directory / "remote.git"
        self.author.git("init", "--quiet", "--bare", self.remote)
        for key in ("allowAnySHA1InWant", "allowFilter"):
            self.author.git("-C", self.remote, "config", f"uploadpack.{key}", "true")
        self.workspace = directory / "workspace"

    def check_out(self, ref, *options, path="."):
        """As actions/checkout does it: one commit and no branches, unless options say more."""
        self.author.git("push", "--quiet", "--mirror", self.remote)
        self.clone = Repo(self.workspace / path)
        self.clone.git("remote", "add", "origin", self.remote.as_uri())
        commit = self.author.git("rev-parse", ref)
        self.clone.git("fetch", "--quiet", "--no-tags", *options or ["--depth=1"], "origin", commit)
        self.clone.git("checkout", "--quiet", "--detach", commit)

    def run(self, event, payload, env=None, **inputs):
        inputs = {name.replace("_", "-"): value for name, value in inputs.items()}
        env = self.job | (env or {})
        return run_action(self.workspace, self.directory, event, payload, inputs, env)

    def open_pull_request(self, change, at=""):
        """A fork's branch with one change, while someone else's drift lands on main."""
        author = self.author
        write_with_old_drift(author, at)
        self.fork_point = author.commit("Start")
        author.git("switch", "--quiet", "--detach")
        change(author)
        self.head = author.commit("The change")
        author.git("switch", "--quiet", "main")
        author.edit(at + GO, "Widget is a thing", "Widget is a gadget")
        self.main = author.commit("Someone else's drift")
        author.git("switch", "--quiet", "--detach")
        author.git("merge", "--quiet", "--no-edit", self.head)
        author.git("update-ref", MERGE, "HEAD")
        self.merge = author.git("rev-parse", "HEAD")

    def run_pull_request(self, event="pull_request", env=None, **inputs):
        base = {"ref": "main", "sha": self.fork_point}
        payload = {"pull_request": {"base": base, "head": {"sha": self.head}}}
        return self.run(event, payload, {"GITHUB_SHA": self.merge} | (env or {}), **inputs)

    def assert_only_the_rewording_is_blamed(self, step, base, held_back="2"):
        assert step.status == 1, step.log
        assert step.places == [(GO, self.clone.line(GO, "the hue"))]
        assert len(step.commands) == 1
        assert step.outputs == {
            "verdict": "identical",
            "errors": "1",
            "warnings": "0",
            "held-back": held_back,
            "base": base,
        }
        assert "<del>paint.</del> <ins>hue.</ins>" in step.summary
        assert "varnish" not in step.summary
        assert "## CRD diff: identical" in step.summary


def reword(repo, at=""):
    repo.edit(at + GO, "the paint", "the hue")


def add_a_bound(repo):
    repo.edit(GO, "\tColour", "\t// +kubebuilder:validation:MaxLength=9\n\tColour")
    repo.edit(CRD, 'paint."\n', f'paint."\n{" " * 16}maxLength: 9\n')


@pytest.fixture
def hosted(tmp_path, job):
    return Hosted(tmp_path, job)


@pytest.fixture
def reworded(hosted):
    hosted.open_pull_request(reword)
    return hosted


def assert_could_not_run(step, complaint):
    assert (step.status, step.outputs["verdict"], step.outputs["errors"]) == (2, "unknown", "")
    (error,) = step.commands
    assert (error.name, complaint in error.message) == ("error", True), step.log
    assert complaint in step.summary


def test_pull_request(reworded):
    reworded.check_out(MERGE)
    for module in ("crddoc", "yaml", "pip", "venv", "glob"):
        reworded.clone.write(f"{module}.py", "raise SystemExit('the workspace was imported')\n")
    before = reworded.clone.git("status", "--porcelain", "--ignored")
    step = reworded.run_pull_request(env={"PYTHONPATH": str(reworded.workspace)})
    reworded.assert_only_the_rewording_is_blamed(step, reworded.main)
    assert reworded.clone.git("status", "--porcelain", "--ignored") == before
    assert reworded.clone.git("for-each-ref") == ""


@pytest.mark.parametrize("has_pip", [True, False])
def test_pip_is_installed_only_if_the_job_has_none(reworded, tmp_path, has_pip):
    venv.create(tmp_path / "python", symlinks=True, with_pip=has_pip)
    (tmp_path / "runner").mkdir()
    path = f"{tmp_path / 'python/bin'}{os.pathsep}{os.environ['PATH']}"
    reworded.check_out(MERGE)
    step = reworded.run_pull_request(env={"PATH": path, "RUNNER_TEMP": str(tmp_path / "runner")})
    reworded.assert_only_the_rewording_is_blamed(step, reworded.main)
    assert any((tmp_path / "runner").glob("crddoc-*/bin/pip")) != has_pip


def test_merge_group(reworded):
    reworded.check_out(MERGE)
    payload = {"merge_group": {"base_sha": reworded.main, "head_sha": reworded.merge}}
    step = reworded.run("merge_group", payload)
    reworded.assert_only_the_rewording_is_blamed(step, reworded.main)


def test_push(reworded):
    reworded.check_out(MERGE)
    step = reworded.run("push", {"before": reworded.main, "after": reworded.merge})
    reworded.assert_only_the_rewording_is_blamed(step, reworded.main)


def test_a_force_push_is_compared_with_what_the_branch_had(reworded):
    reworded.check_out(reworded.head)
    step = reworded.run("push", {"before": reworded.main, "forced": True})
    reworded.assert_only_the_rewording_is_blamed(step, reworded.main, held_back="1")


@pytest.mark.parametrize(("event", "payload"), [("push", {"before": NO_COMMIT}), ("schedule", {})])
def test_with_no_base_everything_is_checked(reworded, event, payload):
    reworded.check_out(MERGE)
    step = reworded.run(event, payload)
    assert (step.status, len(step.places)) == (1, 3)
    assert (step.outputs["verdict"], step.outputs["base"]) == ("no-base", "")
    assert "no base to compare with" in step.summary


def test_a_checkout_of_the_authors_commit_uses_the_merge_base(reworded):
    reworded.check_out(reworded.head)
    step = reworded.run_pull_request()
    reworded.assert_only_the_rewording_is_blamed(step, reworded.fork_point, held_back="1")


def test_an_authors_own_merge_is_not_taken_for_githubs(reworded):
    author = reworded.author
    author.git("switch", "--quiet", "--create", "topic", reworded.head)
    author.git("merge", "--quiet", "--no-edit", "main")
    reworded.head = author.git("rev-parse", "HEAD")
    reworded.check_out("topic")
    reworded.assert_only_the_rewording_is_blamed(reworded.run_pull_request(), reworded.main)


def test_a_rerun_after_merging_still_sees_the_change(reworded):
    reworded.author.git("branch", "--force", "main", MERGE)
    reworded.check_out(reworded.head)
    step = reworded.run_pull_request()
    reworded.assert_only_the_rewording_is_blamed(step, reworded.fork_point, held_back="1")


@pytest.mark.parametrize("base", ["main", "origin/main", "v1", "HEAD^"])
def test_a_named_base_is_fetched(reworded, base):
    reworded.author.git("tag", "--annotate", "--message=One", "v1", "main")
    reworded.check_out(MERGE)
    step = reworded.run("workflow_dispatch", {}, base=base)
    reworded.assert_only_the_rewording_is_blamed(step, reworded.main)


def test_a_base_that_is_there_is_not_fetched_and_one_that_is_lost_is_an_error(reworded):
    reworded.check_out(MERGE, "--depth=2")
    reworded.clone.git("remote", "remove", "origin")
    reworded.assert_only_the_rewording_is_blamed(reworded.run_pull_request(), reworded.main)
    step = reworded.run("push", {"before": reworded.fork_point}, fail_on="never")
    assert_could_not_run(step, "fetch-depth: 0")


def test_a_full_clone_stays_full(reworded):
    reworded.check_out(reworded.head, "--quiet")
    assert reworded.run("push", {"before": reworded.main}).status == 1
    assert reworded.clone.git("rev-parse", "--is-shallow-repository") == "false"


def test_a_partial_clone_gets_the_old_files(reworded):
    reworded.check_out(MERGE, "--depth=1", "--filter=blob:none")
    reworded.assert_only_the_rewording_is_blamed(reworded.run_pull_request(), reworded.main)


def test_a_checkout_that_another_user_owns(reworded):
    reworded.check_out(MERGE)
    step = reworded.run(
        "push", {"before": NO_COMMIT}, {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}, base="HEAD"
    )
    assert (step.status, step.outputs["verdict"]) == (0, "identical"), step.log


@pytest.fixture
def private_server(hosted):
    """The remote over HTTP on the loopback, for those who bring the job's token."""
    wanted = ["Basic " + base64.b64encode(b"x-access-token:job-token").decode()]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.headers.get_all("Authorization") != wanted:
                return self.send_error(403)
            kind = "advertisement" if self.command == "GET" else "result"
            options = ["--stateless-rpc", *["--advertise-refs"] * (self.command == "GET")]
            answer = subprocess.check_output(
                ["git", "upload-pack", *options, hosted.remote],
                input=self.rfile.read(int(self.headers.get("Content-Length", 0))),
                env=ENVIRONMENT | {"GIT_PROTOCOL": "version=2"},
            )
            self.send_response(200)
            self.send_header("Content-Type", f"application/x-git-upload-pack-{kind}")
            self.end_headers()
            return self.wfile.write(answer)

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}", wanted[0]
        server.shutdown()


@pytest.mark.parametrize("persisted", [False, True])
def test_a_private_repository(reworded, private_server, persisted):
    url, authorization = private_server
    reworded.check_out(MERGE)
    reworded.clone.git("remote", "set-url", "origin", f"{url}/remote.git")
    env = {"GITHUB_SERVER_URL": url, "no_proxy": "127.0.0.1"}
    if persisted:
        reworded.clone.git("config", f"http.{url}/.extraheader", f"AUTHORIZATION: {authorization}")
    else:
        # The token is for GitHub's server, and for no other that `origin` may name.
        step = reworded.run_pull_request(env=env | {"GITHUB_SERVER_URL": f"{url}/elsewhere"})
        assert_could_not_run(step, "cannot fetch the base")
    configuration = reworded.clone.read(".git/config")
    step = reworded.run_pull_request(env=env)
    reworded.assert_only_the_rewording_is_blamed(step, reworded.main)
    assert reworded.clone.read(".git/config") == configuration


def test_a_subdirectory_of_a_checkout_with_its_own_path(hosted):
    hosted.open_pull_request(lambda repo: reword(repo, "operator/"), "operator/")
    hosted.check_out(MERGE, path="source")
    step = hosted.run_pull_request(path="source/operator", sarif_file="out/crddoc.sarif")
    assert [file for file, _ in step.places] == ["operator/" + GO]
    (result,) = json.loads((hosted.workspace / "out/crddoc.sarif").read_text())["runs"][0][
        "results"
    ]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "operator/" + GO
    assert_could_not_run(hosted.run_pull_request(), "run actions/checkout first")


def test_all_findings_with_the_new_one_first_and_the_old_where_they_were(hosted):
    hosted.open_pull_request(lambda repo: repo.edit(CRD, "the outline", "the form"))
    hosted.check_out(MERGE)
    step = hosted.run_pull_request(findings="all", fail_on="never")
    assert (step.status, step.outputs["errors"], step.outputs["held-back"]) == (0, "3", "0")
    assert [file for file, _ in step.places] == [CRD, GO, GO]


def test_a_warning_fails_only_when_asked(hosted):
    hosted.open_pull_request(lambda repo: repo.write("crddoc.toml", '[[ignore]]\npath = ".x"\n'))
    hosted.check_out(MERGE)
    step = hosted.run_pull_request()
    assert (step.status, step.outputs["warnings"], step.commands[0].name) == (0, "1", "warning")
    assert hosted.run_pull_request(fail_on="warning").status == 1


def test_a_schema_change_is_reported_and_fails_only_when_asked(hosted):
    hosted.open_pull_request(add_a_bound)
    hosted.check_out(MERGE)
    step = hosted.run_pull_request()
    assert (step.status, step.outputs["verdict"], step.commands) == (0, "breaking", [])
    assert ".spec.colour" in step.summary
    step = hosted.run_pull_request(fail_on_schema="breaking")
    assert (step.status, step.places) == (1, [(GO, hosted.clone.line(GO, "MaxLength"))])


def test_a_repository_with_charts_and_no_crds(hosted):
    template = "chart/templates/settings.yaml"
    hosted.author.write("chart/Chart.yaml", "apiVersion: v2\nname: shed\nversion: 1.0.0\n")
    hosted.author.write("chart/values.yaml", "size: 1\ncolour: red\n")
    hosted.author.write(template, "old: {{ .Values.absent }}\ncolour: {{ .Values.colour }}\n")
    before = hosted.author.commit()
    hosted.author.edit("chart/values.yaml", "colour: red\n", "")
    hosted.check_out(hosted.author.commit())
    step = hosted.run("push", {"before": before}, fail_on_schema="schema")
    assert (step.status, step.places) == (0, [(template, 2)]), step.log
    assert (step.outputs["verdict"], step.outputs["held-back"]) == ("identical", "1")


def test_mending_a_broken_crd_passes_with_no_verdict(hosted):
    write_widgets(hosted.author)
    hosted.author.edit(CRD, "  scope:", " [ scope:")
    before = hosted.author.commit()
    write_widgets(hosted.author)
    hosted.check_out(hosted.author.commit())
    step = hosted.run("push", {"before": before})
    assert (step.status, step.outputs["verdict"]) == (0, "unknown")
    assert [command.name for command in step.commands] == ["warning"]
    assert hosted.run("push", {"before": before}, fail_on_schema="schema").status == 2


def test_the_summary_holds_what_cannot_be_annotated(hosted):
    old = {f"Field{n:02}": "Old." for n in range(25)}
    write_widgets(hosted.author, old)
    before = hosted.author.commit()
    write_widgets(hosted.author, dict.fromkeys(old, "::error::<b>New</b> ##[group]x.go: y"), old)
    hosted.check_out(hosted.author.commit())
    step = hosted.run("push", {"before": before})
    assert [command.name for command in step.commands] == ["error"] * 10 + ["notice"]
    assert "the job summary for 15 more errors" in step.commands[-1].message
    shown, markup = read_markdown(step.summary)
    assert all(name in shown for name in old)
    assert "b" not in markup


@pytest.mark.parametrize(
    ("inputs", "complaint"),
    [
        ({"base": "--upload-pack=x"}, "starts with a dash"),
        ({"base": "main:refs/heads/x"}, "is not the name of a branch"),
        ({"base": "a';$(touch${IFS}x)`\""}, "cannot fetch the base"),
        ({"fail_on": "errors\n::notice::x"}, "must be one of error, warning, never"),
        ({"select": "description-drfit"}, "did you mean"),
        ({"sarif_file": "link"}, "leads through a symbolic link"),
        ({"path": "nowhere"}, "no such directory"),
    ],
)
def test_bad_inputs(reworded, inputs, complaint):
    reworded.check_out(MERGE)
    os.symlink("../target", reworded.workspace / "link")
    assert_could_not_run(reworded.run_pull_request(**inputs), complaint)
    assert reworded.clone.git("status", "--porcelain") == "?? link"
    assert reworded.clone.git("for-each-ref") == ""


def test_bad_events(reworded):
    reworded.check_out("main")
    assert_could_not_run(reworded.run("merge_group", {}), "no merge_group.base_sha")
    assert_could_not_run(reworded.run("push", {"before": "--all"}), "not a commit")
    step = reworded.run_pull_request("pull_request_target", {"GITHUB_SHA": reworded.main})
    assert_could_not_run(step, "run on pull_request")


def test_no_expression_is_pasted_into_a_script():
    assert not any("${{" in step["run"] for step in ACTION["runs"]["steps"])


def test_the_manual_lists_every_input_output_and_hook():
    manual = (PROJECT / "docs/ci.md").read_text()
    hooks = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    for name in (*ACTION["inputs"], *ACTION["outputs"], *(hook["id"] for hook in hooks)):
        assert f"| `{name}` |" in manual


def test_the_hooks_run_whatever_a_commit_touches():
    hooks = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    assert all(hook["always_run"] and not hook["pass_filenames"] for hook in hooks)
