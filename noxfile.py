"""`nox -l` lists the sessions. Only `oracle`, `golden` and `bench` need Go."""

from itertools import takewhile
from pathlib import Path

import nox

HERE = Path(__file__).resolve().parent

nox.options.sessions = ["check", "tests", "lint"]
nox.options.reuse_venv = "yes"


@nox.session
def check(session):
    """Check the example operator, or the directories after `--`; options may follow them."""
    session.install(".")
    paths = list(takewhile(lambda word: not word.startswith("-"), session.posargs))
    options = session.posargs[len(paths) :]
    with session.chdir(session.invoked_from):
        for path in paths or [HERE / "testdata" / "operator"]:
            session.run("crddoc", "check", path, *options)


@nox.session
def tests(session):
    """Run the tests."""
    session.install("-e", ".[test]")
    session.run("pytest", "--numprocesses=auto", *session.posargs)


@nox.session
def lint(session):
    """Check style, types, the direction of imports, and the workflows' safety."""
    session.install("-e", ".[lint]")
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("mypy", "--strict", "crddoc")
    session.run("lint-imports", "--no-cache")
    session.run("zizmor", "--offline", "--quiet", ".github", "action.yml")


@nox.session
def oracle(session):
    """Compare with real releases of controller-gen and the chart generators."""
    session.install("-e", ".[test]")
    session.run("pytest", "tests/oracle", *session.posargs)


@nox.session
def golden(session):
    """Regenerate the CRDs and the references in testdata/ with the real generators."""
    for script in ("helpers.real_controller_gen", "helpers.real_doc_generators"):
        session.run("python", "-m", script, env={"PYTHONPATH": "tests"})


@nox.session
def bench(session):
    """Time crddoc beside its peer on the repository after `--`."""
    session.install(".")
    with session.chdir(session.invoked_from):
        session.run("python", HERE / "benchmarks" / "bench.py", *session.posargs)
