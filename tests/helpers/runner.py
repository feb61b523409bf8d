"""As much of a GitHub Actions runner as the tests need: it reads logs and runs action.yml."""

import json
import re
import subprocess
from typing import NamedTuple
from urllib.parse import unquote

import yaml
from markdown_it import MarkdownIt

from helpers.harness import ENVIRONMENT, PROJECT

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())

_COMMAND = re.compile(r"\s*::(\S*?)(?: (.*?))?::(.*)")
_GO_PROBLEM = re.compile(r".+\.go:(\d+:\d+:)? ")


class Command(NamedTuple):
    name: str
    properties: dict
    message: str

    @property
    def place(self):
        return self.properties["file"], int(self.properties["line"])


def commands(log):
    """Everything in a log that acts on a runner, with actions/setup-go's matcher installed."""
    found, resume = [], None
    for line in re.split(r"\r\n?|\n", log):
        match = _COMMAND.fullmatch(line)
        if resume:
            resume = None if line == f"::{resume}::" else resume
        elif match and match[1] == "stop-commands":
            resume = match[3]
        elif match:
            pairs = (pair.split("=", 1) for pair in (match[2] or "").split(",") if pair)
            found.append(Command(match[1], {k: unquote(v) for k, v in pairs}, unquote(match[3])))
        elif "##[" in line or line.lstrip().startswith("::"):
            found.append(Command("forged", {}, line))
        elif _GO_PROBLEM.match(re.sub(r"\x1b\[[0-9;]*m", "", line)):
            found.append(Command("matched", {}, line))
    assert resume is None, "commands were left switched off"
    return found


def read_markdown(text):
    """What a reader sees, and the kinds of markup that produced it."""
    shown, markup = "", set()
    for block in MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text):
        for token in block.children or [block]:
            if token.type.startswith("html"):
                markup.update(re.findall(r"<([^/][^\s>]*)", token.content))
            elif token.type in ("text", "code_inline", "fence"):
                shown += token.content
            if token.nesting >= 0 and token.tag:
                markup.add(token.tag)
        shown += "\n" * (block.type == "inline")
    return shown.replace("\u2060", ""), markup


class Step(NamedTuple):
    status: int
    log: str
    outputs: dict
    summary: str

    @property
    def commands(self):
        return commands(self.log)

    @property
    def places(self):
        return [command.place for command in self.commands if "file" in command.properties]


def run_action(workspace, files, event, payload, inputs, env):
    """Execute the steps of action.yml. `files` is a directory for the runner's own."""
    assert inputs.keys() <= ACTION["inputs"].keys()
    context = {"github.token": "job-token"}

    def expand(text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context.get(match[1], ""), text)

    for name, spec in ACTION["inputs"].items():
        context[f"inputs.{name}"] = inputs.get(name, expand(spec["default"]))
    (files / "event.json").write_text(json.dumps(payload))
    (files / "summary").write_text("")
    variables = ENVIRONMENT | {
        "GITHUB_ACTIONS": "true",
        "GITHUB_ACTION_PATH": str(PROJECT),
        "GITHUB_WORKSPACE": str(workspace),
        "GITHUB_EVENT_NAME": event,
        "GITHUB_EVENT_PATH": str(files / "event.json"),
        "GITHUB_OUTPUT": str(files / "output"),
        "GITHUB_STEP_SUMMARY": str(files / "summary"),
    }
    log, status = "", 0
    for step in ACTION["runs"]["steps"]:
        assert step["shell"] == "bash"
        (files / "output").write_text("")
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", expand(step["run"])],
            cwd=workspace,
            env=variables | env | {k: expand(v) for k, v in step.get("env", {}).items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        log, status = log + done.stdout.decode(), done.returncode
        for line in (files / "output").read_text().splitlines():
            name, value = line.split("=", 1)
            context[f"steps.{step['id']}.outputs.{name}"] = value
        if status:
            break
    assert "Traceback" not in log, log
    outputs = {name: expand(spec["value"]) for name, spec in ACTION["outputs"].items()}
    return Step(status, log, outputs, (files / "summary").read_text())
