"""The Action's inputs, which action.yml passes as CRDDOC_* variables."""

import os
from typing import NamedTuple, cast, get_args

from crddoc.errors import CrddocError
from crddoc.files.module_cache import Fetch

PUBLIC_SERVER = "https://github.com"


class Inputs(NamedTuple):
    path: str
    base: str
    findings: str
    fail_on: str
    fail_on_schema: str
    select: list[str]
    ignore: list[str]
    fetch: Fetch | None
    sarif_file: str
    token: str


def read_inputs() -> Inputs:
    return Inputs(
        path=_path("path") or ".",
        base=_text("base"),
        findings=_choice("findings", "new", "all"),
        fail_on=_choice("fail-on", "error", "warning", "never"),
        fail_on_schema=_choice("fail-on-schema", "never", "breaking", "schema"),
        select=_text("select").replace(",", " ").split(),
        ignore=_text("ignore").replace(",", " ").split(),
        fetch=_fetch(),
        sarif_file=_path("sarif-file"),
        token=_text("token"),
    )


def server_url() -> str:
    """The GitHub that the job runs for: the public one, or an enterprise's own."""
    return os.environ.get("GITHUB_SERVER_URL", PUBLIC_SERVER).rstrip("/")


def _text(name: str) -> str:
    return os.environ.get("CRDDOC_" + name.upper().replace("-", "_"), "").strip()


def _choice(name: str, default: str, *others: str) -> str:
    value = _text(name) or default
    if value not in (default, *others):
        choices = ", ".join((default, *others))
        raise CrddocError(f"the input {name} is {value!r}, and must be one of {choices}")
    return value


def _fetch() -> Fetch | None:
    choice = _choice("fetch", "auto", *get_args(Fetch))
    return None if choice == "auto" else cast(Fetch, choice)


def _path(name: str) -> str:
    """A pull request could replace any part of the path with a link to somewhere else."""
    path = _text(name)
    workspace = os.path.realpath(os.environ.get("GITHUB_WORKSPACE", "."))
    written = os.path.abspath(path)
    if path and written.startswith(workspace + os.sep) and os.path.realpath(path) != written:
        raise CrddocError(f"the input {name}, {path!r}, leads through a symbolic link")
    return path
