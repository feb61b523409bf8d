"""A finding in the comments of one declaration."""

from crddoc.controllergen.nodes import Origin
from crddoc.findings import Finding


def finding_on(origin: Origin, offset: int, text: str, message: str, advice: str) -> Finding:
    """`offset` counts lines from the declaration's. `text` tells it from the others there."""
    line = origin.decl.line + offset
    return Finding(origin.owner.file.path, line, message, (origin.label, text), advice=advice)
