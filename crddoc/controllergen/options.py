from typing import NamedTuple

from crddoc.controllergen.channels import TIDIED
from crddoc.controllergen.release import Release


class Options(NamedTuple):
    """Everything about a run of the generator that shows in its output."""

    release: Release
    max_desc_len: int = -1
    # Go's `gotypesalias` was on in a release that normally has it off, so aliases keep their docs.
    alias_docs: bool = False
    squeezed: bool = False  # a build step deleted the blank lines of the YAML
    channel: str = ""
    tags: str = TIDIED
    reads_gates: bool = False  # it may be OpenShift's fork, which names no release
    gates: frozenset[str] | None = None  # None: gated fields may or may not be there
