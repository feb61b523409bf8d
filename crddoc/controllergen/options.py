"""How the generator is run."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from crddoc.controllergen.arguments import parse_arguments
from crddoc.controllergen.channels import TIDIED
from crddoc.controllergen.release import NEWEST, Release
from crddoc.readers.go.constraints import DEFAULT_TAGS

DANGEROUS_TYPES = "allow_dangerous_types"  # the option that lets floats pass


class Options(NamedTuple):
    """Everything about a run of the generator that shows in its output."""

    release: Release
    max_desc_len: int = -1
    allow_dangerous_types: bool = False
    ignore_unexported_fields: bool = False
    embedded_object_meta: bool = False
    preserve_unknown_fields: bool | None = None
    omit_tool_version: bool = False
    header: str = ""
    tool_version: str = ""  # what the binary calls itself, if not its release: `(devel)`
    build_tags: frozenset[str] = DEFAULT_TAGS
    imported_in: str | None = None  # where it runs, if its `paths=` are import paths
    # Go's `gotypesalias` was on in a release that normally has it off, so aliases keep their docs.
    alias_docs: bool = False
    # Gateway API's generator: its channel, and what it does with its tags in the text.
    channel: str = ""
    tag_handling: str = TIDIED
    reads_gates: bool = False  # it may be OpenShift's fork, which names no release
    gates: frozenset[str] | None = None  # None: gated fields may or may not be there


# The arguments of `crd:`, each with its kind of value and the option that it sets.
_ARGUMENTS = {
    "maxDescLen": ("int", "max_desc_len"),
    "allowDangerousTypes": ("bool", DANGEROUS_TYPES),
    "ignoreUnexportedFields": ("bool", "ignore_unexported_fields"),
    "generateEmbeddedObjectMeta": ("bool", "embedded_object_meta"),
    "deprecatedV1beta1CompatibilityPreserveUnknownFields": ("bool", "preserve_unknown_fields"),
    "omitToolVersion": ("bool", "omit_tool_version"),
    "headerFile": ("string", ""),
    "year": ("string", ""),
    "crdVersions": ("strings", ""),
    "trivialVersions": ("bool", ""),  # these two concerned only v1beta1 CRDs
    "preserveUnknownFields": ("bool", ""),
}


def with_crd_arguments(options: Options, text: str, read: Callable[[str], str]) -> Options:
    """Add what follows `crd:` on a command line. `read` gives the text of the header's file.

    Raises ValueError for arguments that the generator would refuse.
    """
    given = _parsed(text)
    changes = {option: value for name, value in given.items() if (option := _ARGUMENTS[name][1])}
    if given.get("headerFile"):
        year = given.get("year", "")
        changes["header"] = read(given["headerFile"]).replace(" YEAR", f" {year}")
    return options._replace(**changes)


@cache
def _parsed(text: str) -> dict[str, Any]:
    signature = {f"{name}?": kind for name, (kind, _) in _ARGUMENTS.items()}
    return dict(parse_arguments(text, signature, NEWEST))
