"""Installs the real generators, once, in a cache outside the project."""

import os
import re
import subprocess
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "crddoc-tools"


def go_install(package, version, environment=os.environ):
    """The path of a program built by `go install package@version`."""
    name = re.sub(r"/v[0-9]+$", "", package).rpartition("/")[2]
    directory = CACHE / f"{name}-{version}"
    if not (directory / name).exists():
        environment = environment | {"GOBIN": str(directory)}
        subprocess.run(["go", "install", f"{package}@{version}"], env=environment, check=True)
    return directory / name
