"""Runs the real command line in real git repositories."""

import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
TESTDATA = PROJECT / "testdata"

# No test may depend on this machine's git settings, Go modules or CI variables.
ENVIRONMENT = {
    **{
        k: v for k, v in os.environ.items() if not k.startswith(("GIT", "GO", "FORCE_", "NO_COLOR"))
    },
    "PYTHONDONTWRITEBYTECODE": "",  # compiling anew would double the time of every run
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Test",
    "GIT_AUTHOR_EMAIL": "test@example.com",
    "GIT_COMMITTER_NAME": "Test",
    "GIT_COMMITTER_EMAIL": "test@example.com",
    "GOMODCACHE": str(TESTDATA / "no-modules"),
    "GOENV": "off",
    "GOPROXY": "off",
}


def crddoc(*arguments, cwd, env=None):
    done = subprocess.run(
        [sys.executable, "-m", "crddoc", *map(str, arguments)],
        cwd=cwd,
        env=ENVIRONMENT | (env or {}),
        capture_output=True,
        encoding="utf-8",
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


class Repo:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *arguments, env=None):
        done = subprocess.run(
            ["git", *map(str, arguments)],
            cwd=self.root,
            env=ENVIRONMENT | (env or {}),
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self, message="Change", env=None):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message, env=env)
        return self.git("rev-parse", "HEAD")

    def copy(self, fixture, to="."):
        """Copy a directory of testdata/ into the repository."""
        shutil.copytree(TESTDATA / fixture, self.root / to, dirs_exist_ok=True)
        return self

    def write(self, path, content):
        """Write bytes as they are, or text with its common indentation removed."""
        if isinstance(content, str):
            content = textwrap.dedent(content).lstrip("\n").encode()
        if os.name == "nt" and re.search(r'[\x00-\x1f<>:"|?*]', str(path)):
            pytest.skip("Windows allows no such file name")
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(content)

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def edit(self, path, old, new, count=1):
        text = self.read(path)
        assert old in text, f"{old!r} is not in {path}"
        self.write(path, text.replace(old, new, count).encode())

    def line(self, path, text):
        """The number of the first line that holds a text."""
        content = self.read(path)
        return content.count("\n", 0, content.index(text)) + 1

    def run(self, *arguments, env=None):
        return crddoc(*arguments, cwd=self.root, env=env)

    def check(self, *arguments, env=None):
        """The JSON report of `crddoc check`, with the exit status under "status"."""
        done = self.run("check", "--format=json", *arguments, env=env)
        assert done.stdout, done.stderr
        return json.loads(done.stdout) | {"status": done.returncode}

    def findings(self, rule, *arguments):
        return self.check("--select", rule, *arguments)["findings"]
