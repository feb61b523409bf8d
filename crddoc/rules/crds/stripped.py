"""Recognises descriptions that a build step may have removed or re-spaced."""

from collections import Counter
from collections.abc import Sequence

from crddoc.controllergen.release import DOUBLE_BLANKS
from crddoc.readers.crd.model import Crd, Version
from crddoc.readers.yaml import Keys
from crddoc.rules.crds.frozen import stated_release
from crddoc.rules.crds.inference import library_text
from crddoc.rules.crds.model import FEW_STRIPPED, MAYBE_STRIPPED, STRIPPED, Mismatch
from crddoc.schema.compare import ABSENT
from crddoc.schema.walk import walk

_FEW = 8


def mark_stripped(mismatches: list[Mismatch], versions: Sequence[Version]) -> list[Mismatch]:
    """Mark absent descriptions in a subtree that has none left, or on every field of one name."""
    absent = [m for m in mismatches if m.aspect == "description" and m.actual is ABSENT]
    if len(absent) < 2:
        return mismatches
    nodes: set[Keys] = set()
    described_below: set[Keys] = set()
    described_names = set()
    for version in versions:
        for keys, node in walk(version.schema or {}, version.schema_keys):
            nodes.add(keys)
            if node.get("description"):
                described_names.add(keys[-1])
                described_below.update(keys[:length] for length in range(len(keys)))

    def groups(mismatch: Mismatch) -> list[object]:
        keys = mismatch.keys[:-1]
        above = (keys[:length] for length in range(len(keys) + 1))
        subtree = next((at for at in above if at in nodes and at not in described_below), None)
        by_name = [] if keys[-1] in described_names else [keys[-1]]
        return [*filter(None, [subtree]), *by_name]

    # One comment that is new in many places is still one comment.
    comments = Counter(group for group, _ in {(g, m.expected) for m in absent for g in groups(m)})
    foreign = {group for m in absent if m.site.module for group in groups(m)}
    bare_roots = {mismatch.keys[:-1] for mismatch in absent}
    excuses = {}
    for mismatch in absent:
        patterns = [group for group in groups(mismatch) if comments[group] > 1]
        if foreign.intersection(patterns):
            excuses[mismatch.keys] = STRIPPED
        elif any(at in bare_roots or isinstance(at, str) or comments[at] > _FEW for at in patterns):
            excuses[mismatch.keys] = MAYBE_STRIPPED
        elif patterns:
            excuses[mismatch.keys] = FEW_STRIPPED
    return [m._replace(excuse=excuses[m.keys]) if m.keys in excuses else m for m in mismatches]


def without_reformatted(
    mismatches: list[Mismatch], crd: Crd, versions: Sequence[Version]
) -> list[Mismatch]:
    """Drop differences in white space, if a formatter has rewritten even the library's text."""
    respaced = {
        mismatch.keys: mismatch.path
        for mismatch in mismatches
        if mismatch.aspect == "description"
        and str(mismatch.expected).split() == str(mismatch.actual).split()
    }
    library = library_text(versions)
    is_unwrapped = len(library) > 100 and "\n" not in library
    if (
        ".apiVersion" in respaced.values()
        or library != library.strip()
        or (is_unwrapped and (stated_release(crd) or (0, 0)) >= DOUBLE_BLANKS)
    ):
        return [mismatch for mismatch in mismatches if mismatch.keys not in respaced]
    return mismatches
