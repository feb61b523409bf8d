"""Runs `go mod download` where nothing in the repository can steer it or be changed by it."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from crddoc.errors import CrddocError
from crddoc.files.git import LOCATING_VARIABLES
from crddoc.phrasing import shortened
from crddoc.regexes import lazy_regex

if TYPE_CHECKING:
    from crddoc.files.module_cache import Checksums

MISMATCH = "checksum mismatch"

_SECONDS_TO_ANSWER = 10
_SECONDS_TO_FINISH = 300
_SECONDS_BETWEEN_LOOKS = 0.2
_LONGEST_CAUSE = 200
# With -x, go logs `# get URL` for a request, and `# get URL: STATUS` for its answer.
_REQUEST = lazy_regex(r"(?m)^# get (\S+)$")
_ANSWER = lazy_regex(r"(?m)^# get (\S+): ")


class GoError(CrddocError):
    """No module can be downloaded."""


def find(outside: str) -> str:
    """The go command, unless it is the repository's own, as in a `bin/` on the PATH."""
    for directory in filter(os.path.isabs, os.get_exec_path()):
        program = shutil.which(os.path.join(directory, "go"))
        if program and not Path(directory).resolve().is_relative_to(outside):
            return program
    raise GoError("Go is not installed")


def download(
    program: str, wanted: Collection["Checksums"], cache: str, settings: Mapping[str, str]
) -> dict[str, str]:
    """Download some modules side by side, and return the cause of each failure.

    go works in an empty module that has only these checksums. It holds each download to them, and
    so has no need to tell a checksum database the module's name.
    """
    modules = sorted({item.module for item in wanted})
    command = [program, "mod", "download", "-json", "-x", "--", *modules]
    try:
        with tempfile.TemporaryDirectory(prefix="crddoc-", ignore_cleanup_errors=True) as name:
            scratch = Path(name)
            (scratch / "go.mod").write_text("module crddoc.invalid/download\n")
            lines = [f"{line}\n" for item in wanted for line in item.lines]
            (scratch / "go.sum").write_bytes("".join(lines).encode())
            output, log = _run(command, scratch, _environment(cache, settings))
    except OSError as error:
        raise GoError(f"cannot run go: {error.strerror}") from None
    return _causes(modules, output, log)


def _environment(cache: str, settings: Mapping[str, str]) -> dict[str, str]:
    # The other flags are meant for the user's own module, as `-mod=vendor` is.
    kept_flags = [flag for flag in settings.get("GOFLAGS", "").split() if "modcacherw" in flag]
    environment = os.environ | {
        "GOMODCACHE": cache,
        "GOFLAGS": " ".join(["-mod=mod", *kept_flags]),
        "GO111MODULE": "on",
        "GOTOOLCHAIN": "local",
        "GOWORK": "off",
        "GIT_TERMINAL_PROMPT": "0",
    }
    if not (settings.get("GOVCS") or settings.get("GOPROXY") == "direct"):
        # Or a module that the proxy lacks would start git against a host that go.mod chose.
        environment["GOVCS"] = "private:all,public:off"
    # A git hook sets these for the repository, and go's own git would obey them.
    for name in (*LOCATING_VARIABLES, "GIT_INDEX_FILE"):
        environment.pop(name, None)
    return environment


def _run(command: list[str], scratch: Path, environment: dict[str, str]) -> tuple[str, str]:
    """The output and the log. They go to files, which can be read while go is at work."""
    output, log = scratch / "output", scratch / "log"
    with output.open("wb") as stdout, log.open("wb") as stderr:
        process = subprocess.Popen(
            command,
            cwd=scratch,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
        )
    try:
        _wait(process, log)
    finally:
        process.kill()
        process.wait()
    return output.read_text("utf-8", "replace"), log.read_text("utf-8", "replace")


def _wait(process: subprocess.Popen[bytes], log: Path) -> None:
    """go itself would wait for ever on a server that accepts a request and says nothing."""
    started = last_heard = time.monotonic()
    heard = ""
    while not _has_ended(process):
        now, text = time.monotonic(), log.read_text("utf-8", "replace")
        if text != heard:
            last_heard, heard = now, text
        unanswered = set(_REQUEST.findall(text)) - set(_ANSWER.findall(text))
        if unanswered and now - last_heard > _SECONDS_TO_ANSWER:
            raise GoError(f"no answer from {min(unanswered)} in {_SECONDS_TO_ANSWER} seconds")
        if now - started > _SECONDS_TO_FINISH:
            raise GoError(f"go did not finish in {_SECONDS_TO_FINISH} seconds")


def _has_ended(process: subprocess.Popen[bytes]) -> bool:
    try:
        process.wait(_SECONDS_BETWEEN_LOOKS)
    except subprocess.TimeoutExpired:
        return False
    return True


def _causes(modules: list[str], output: str, log: str) -> dict[str, str]:
    """go prints a JSON object for each module, or else gives up on all of them in its log."""
    try:
        records = json.loads("[" + re.sub(r"(?m)^\}\n\{", "},{", output) + "]")
    except ValueError:
        records = []
    if records:
        failed = [record for record in records if "Error" in record]
        return {f"{one['Path']}@{one['Version']}": _brief(one["Error"]) for one in failed}
    return _causes_in_log(modules, log)


def _causes_in_log(modules: list[str], log: str) -> dict[str, str]:
    """Raises GoError, unless go stopped at a wrong checksum."""
    if mismatch := re.search(rf"verifying (\S+?)(?:/go\.mod)?: {MISMATCH}", log):
        return dict.fromkeys(modules, f"go stopped at {mismatch[1]}") | {mismatch[1]: MISMATCH}
    complaints = [line for line in log.splitlines() if line.strip() and line[0] != "#"]
    raise GoError(_brief(complaints[0]) if complaints else "go gave no reason")


def _brief(error: str) -> str:
    """The first line, without the module's name, which the reader has just been told."""
    if MISMATCH in error:
        return MISMATCH
    first_line = error.partition("\n")[0]
    return shortened(re.sub(r"^(?:go: )?(?:\S+@v\S+: )*", "", first_line), _LONGEST_CAUSE)
