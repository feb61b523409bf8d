"""`python -m crddoc.action`, which action.yml runs."""

import sys

from crddoc.cli.main import guarded


def _run() -> int:
    from crddoc.action.run import run  # here, so that a broken installation is reported too

    return run()


sys.exit(guarded(_run))
