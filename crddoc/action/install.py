"""Installs the Action's own copy of crddoc in a private virtual environment.

This runs as a script on whatever Python the job has, so it keeps to the standard library and
to the syntax of 3.6.
"""

import glob
import hashlib
import os
import shutil
import subprocess
import sys

_IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 11))"
# From release 23 on, pip can install for another Python.
_HAS_RECENT_PIP = """
import importlib.util, sys
has_pip = importlib.util.find_spec("pip")
sys.exit(not has_pip or int(importlib.import_module("pip").__version__.split(".")[0]) < 23)
"""
_VENV_PYTHON = os.path.join(*(("Scripts", "python.exe") if os.name == "nt" else ("bin", "python")))
# A job's index and proxy settings apply. These concern its own packages.
_JOB_SETTINGS = ("PIP_USER", "PIP_TARGET", "PIP_PREFIX", "PIP_REQUIRE_HASHES", "PIP_CONSTRAINT")


def _run(*command: str) -> bool:
    environment = {
        name: value
        for name, value in os.environ.items()
        if name not in _JOB_SETTINGS and not name.startswith("PYTHON")
    }
    try:
        return subprocess.call(command, cwd=os.environ["RUNNER_TEMP"], env=environment) == 0
    except OSError:
        return False


def _interpreters() -> "list[str]":
    """The job's Python, then the others on its path and in the runner's tool cache."""
    named = [shutil.which(f"python3.{minor}") for minor in range(11, 20)]
    cache = os.path.join(os.environ.get("RUNNER_TOOL_CACHE", os.devnull), "Python", "3.*", "*")
    cached = glob.glob(os.path.join(cache, "bin", "python3"))
    cached += glob.glob(os.path.join(cache, "python.exe"))
    return [sys.executable, *filter(None, named), *sorted(cached)]


def _create(venv: str, python: str) -> "list[str] | None":
    """Make the environment with one Python, if it can, and give the command that runs its pip.

    That Python's own pip is used if it will do, for installing another takes seconds.
    """
    if not _run(python, "-I", "-c", _IS_RECENT):
        return None
    inside = os.path.join(venv, _VENV_PYTHON)
    create = (python, "-I", "-m", "venv", "--clear", venv)
    if _run(python, "-I", "-c", _HAS_RECENT_PIP) and _run(*create, "--without-pip"):
        return [python, "-I", "-m", "pip", "--python", inside]
    return [inside, "-I", "-m", "pip"] if _run(*create) else None


def _install(source: str, venv: str) -> str:
    """What went wrong, or nothing."""
    pip = next(filter(None, (_create(venv, python) for python in _interpreters())), None)
    if pip is None:
        return "crddoc needs Python 3.11 or later, with venv: add an actions/setup-python step"
    # One run imports few of the modules, and compiles those itself.
    options = ("--quiet", "--no-input", "--no-compile", "--disable-pip-version-check")
    if not _run(*pip, "install", *options, source):
        return "pip could not install crddoc and its dependencies; the log has its reasons"
    return ""


def main() -> int:
    source = os.path.realpath(os.environ["GITHUB_ACTION_PATH"])
    name = "crddoc-" + hashlib.sha256(os.fsencode(source)).hexdigest()[:12]
    venv = os.path.join(os.environ["RUNNER_TEMP"], name)
    installed = os.path.join(venv, "installed")  # a job may use the Action more than once
    if not os.path.exists(installed):
        problem = _install(source, venv)
        if problem:
            print(f"::error title=crddoc::{problem}")
            return 2
        open(installed, "w").close()
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as outputs:
        outputs.write(f"python={os.path.join(venv, _VENV_PYTHON)}\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
