"""A field as `kubectl explain` prints it, then where it comes from and whether it is stale."""

from collections.abc import Iterator

from crddoc.explain import Explanation
from crddoc.phrasing import quote
from crddoc.render.kubectl_explain import explained, wrapped
from crddoc.render.style import printable, relative
from crddoc.rules.crds.model import Mismatch
from crddoc.schema.compare import ABSENT, FIELD


def render_explanation(explanation: Explanation, directory: str, is_recursive: bool) -> str:
    """Files are named from `directory`."""
    lines = [
        f"GROUP:      {explanation.group}",
        f"KIND:       {explanation.kind}",
        f"VERSION:    {explanation.version}",
        "",
        *explained(explanation.field, explanation.node, is_recursive),
        *_source(explanation, directory),
    ]
    return "".join(printable(line) + "\n" for line in lines)


def _source(explanation: Explanation, directory: str) -> Iterator[str]:
    place, source = explanation.place, explanation.source
    yield f"CRD:        {relative(place.file, directory)}:{place.line}"
    if source is None:
        yield f"GO:         {explanation.doubt or 'none found; `crddoc check --verbose` says why'}"
        return
    through = f", which takes it from {source.module}" if source.module else ""
    yield f"GO:         {relative(source.file, directory)}:{source.line} ({source.label}{through})"
    yield from _state(explanation, directory)
    if explanation.expected is not None:
        yield "THE COMMENT GIVES:"
        yield from wrapped(explanation.expected or "<empty>")
    if explanation.drift:
        yield "STALE MARKERS AND FIELDS:"
    for mismatch in explanation.drift:
        site = f"{relative(mismatch.site.file, directory)}:{mismatch.site.line}"
        yield f"    {mismatch.path}: {_difference(mismatch)} ({site})"


def _state(explanation: Explanation, directory: str) -> Iterator[str]:
    if explanation.stale:
        yield "STATE:      stale; `crddoc fix` rewrites it in"
        yield from (f"    {relative(at.file, directory)}:{at.line}" for at in explanation.stale)
    elif explanation.doubt:
        yield f"STATE:      unchecked: {explanation.doubt}"
    elif explanation.drift:
        yield "STATE:      some of its fields are stale"
    else:
        yield "STATE:      up to date"


def _difference(mismatch: Mismatch) -> str:
    if mismatch.keyword == FIELD:
        return f"only the {'CRD' if mismatch.expected is ABSENT else 'Go'} has this field"
    if mismatch.keyword == "description":
        return "the description is not the comment's"
    values = mismatch.actual, mismatch.expected
    committed, generated = ("absent" if value is ABSENT else quote(value) for value in values)
    return f"{mismatch.keyword} is {committed} in the CRD, and {generated} in the Go"
