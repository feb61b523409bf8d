"""Subtracts the findings that the base already had."""

from collections import Counter

from crddoc.findings import Finding


def new_findings(head: list[Finding], base: list[Finding]) -> list[Finding]:
    """The head's findings that the base lacks, in order. Files may have been renamed."""
    in_file = Counter((f.rule, f.identity, f.file) for f in base)
    anywhere = Counter((f.rule, f.identity) for f in base)
    # Pair within a file first, so that a copy in another file is the one that is new.
    unpaired = []
    for finding in head:
        if in_file[finding.rule, finding.identity, finding.file] > 0:
            in_file[finding.rule, finding.identity, finding.file] -= 1
            anywhere[finding.rule, finding.identity] -= 1
        else:
            unpaired.append(finding)
    new = []
    for finding in unpaired:
        anywhere[finding.rule, finding.identity] -= 1
        if anywhere[finding.rule, finding.identity] < 0:
            new.append(finding)
    return new
