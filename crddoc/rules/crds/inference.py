"""Works out how the generator was run for one copy of a CRD, from the copy itself."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from crddoc.controllergen.channels import TAG_HANDLINGS, channel_of
from crddoc.controllergen.gates import enabled_gates
from crddoc.controllergen.options import Options
from crddoc.controllergen.release import (
    DISTINCT_RELEASES,
    DOUBLE_BLANKS,
    ERAS,
    TEXT_RELEASES,
    Release,
    era_of,
)
from crddoc.controllergen.text import truncate
from crddoc.readers.crd.model import Version
from crddoc.readers.yaml import dig
from crddoc.rules.crds.attempts import Binding
from crddoc.rules.crds.frozen import stated_release
from crddoc.rules.crds.model import CopyResult
from crddoc.rules.crds.scripts import Scripts
from crddoc.schema.walk import walk

Attempt = Callable[[Options], CopyResult]

# Fewer texts than this could be cut short or re-wrapped by an edit of the comments.
_MANY = 3


def library_text(versions: Sequence[Version]) -> str:
    """The description of `apiVersion`: nobody edits it, so its shape is the generator's."""
    texts = (dig(version.schema, "properties", "apiVersion", "description") for version in versions)
    return next((text for text in texts if isinstance(text, str)), "")


def descriptions(versions: Sequence[Version]) -> Iterable[str]:
    nodes = (node for version in versions for _, node in walk(version.schema or {}))
    return (text for node in nodes if isinstance(text := node.get("description"), str) and text)


def best_fit(
    binding: Binding,
    scripts: Scripts,
    *,
    release: Release | None,
    likely_release: Release | None,
    max_desc_len: int | None,
) -> CopyResult:
    """The comparison under the options that explain the copy best.

    `release` and `max_desc_len` are what the configuration forces, and `likely_release` is what
    other copies say.
    """
    attempt, crd, versions = binding.attempt, binding.crd, binding.versions
    stated = release or stated_release(crd)
    eras = [era_of(release)] if release else _possible_eras(library_text(versions))
    is_known = stated is not None and era_of(stated) in eras
    first = next(r for r in (stated, likely_release, *DISTINCT_RELEASES) if r and era_of(r) in eras)
    if max_desc_len is None and not (library_text(versions) or any(descriptions(versions))):
        max_desc_len = -1 if scripts.keeps_descriptions(crd) else 0
    options = Options(
        first,
        -1 if max_desc_len is None else max_desc_len,
        channel=channel_of(crd.annotations),
        reads_gates=stated_release(crd) is None,
        gates=enabled_gates(crd.annotations),
    )

    def in_era(options: Options) -> CopyResult:
        result = attempt(options)
        if max_desc_len is None and (limit := _cut_length(result, versions, scripts)) is not None:
            result = attempt(options._replace(max_desc_len=limit))
        if _may_be_squeezed(result, scripts):
            result = _fewest([result, attempt(result.options._replace(squeezed=True))])
        if result.mismatches and options.channel:
            variants = [result.options._replace(tags=handling) for handling in TAG_HANDLINGS]
            result = _in_every(attempt, _fewest(list(map(attempt, variants))), variants)
        if result.mismatches and binding.builder(result.options).hid_an_alias:
            return _fewest([result, attempt(result.options._replace(alias_docs=True))])
        return result

    best = in_era(options)
    # An annotation can be wrong, but only much evidence outweighs it.
    needed = _MANY if is_known else 1
    if sum(_hints_at_an_era(*texts) for texts in _stale_texts(best)) >= needed:
        others = [_newest_in(era) for era in eras if era != era_of(first)]
        rival = _fewest([best, *(in_era(options._replace(release=other)) for other in others)])
        if len(_stale_texts(best)) - len(_stale_texts(rival)) >= needed:
            best, is_known = rival, False
    if is_known:
        return best
    # Text and fields differ between far fewer releases than markers do.
    has_markers = any(mismatch.aspect == "marker" for mismatch in best.mismatches)
    releases = DISTINCT_RELEASES if has_markers else () if likely_release else TEXT_RELEASES
    of_era = [other for other in releases if era_of(other) == era_of(best.options.release)]
    return _in_every(attempt, best, [best.options._replace(release=other) for other in of_era])


def _hints_at_an_era(expected: str, actual: str) -> bool:
    """Eras differ in white space, which also moves a cut, and in the lines that they drop."""
    short, long = sorted(
        ("".join(text.split()).rstrip(".") for text in (expected, actual)), key=len
    )
    return long.startswith(short[:-1]) or "TODO" in long or "---" in long


def _possible_eras(library: str) -> list[Release]:
    # That comment wraps before its hundredth character.
    is_wrapped = "\n" in library.strip()
    if len(library) <= 100 and not is_wrapped:
        return list(ERAS)
    return [era for era in ERAS if (era >= DOUBLE_BLANKS) == is_wrapped]


def _newest_in(era: Release) -> Release:
    return next(release for release in DISTINCT_RELEASES if era_of(release) == era)


def _stale_texts(result: CopyResult) -> set[tuple[Any, Any]]:
    stale = (m for m in result.mismatches if m.aspect == "description")
    return {(str(mismatch.expected), str(mismatch.actual)) for mismatch in stale}


def _fewest(results: list[CopyResult]) -> CopyResult:
    return min(results, key=lambda result: (len(_stale_texts(result)), len(result.mismatches)))


def _in_every(attempt: Attempt, best: CopyResult, variants: Iterable[Options]) -> CopyResult:
    """Keep the mismatches that no other way of running the generator would explain."""
    mismatches = best.mismatches
    for options in variants:
        if mismatches and options != best.options:
            theirs = {(mismatch.keys, mismatch.path) for mismatch in attempt(options).mismatches}
            mismatches = [m for m in mismatches if (m.keys, m.path) in theirs]
    return best._replace(mismatches=mismatches)


def _may_be_squeezed(result: CopyResult, scripts: Scripts) -> bool:
    """Whether blank lines may be gone from a copy, rather than new in the comments."""
    lost = [
        mismatch
        for mismatch in result.mismatches
        if mismatch.aspect == "description"
        and "\n\n" in str(mismatch.expected)
        and str(mismatch.expected).split() == str(mismatch.actual).split()
    ]
    return bool(lost) and (any(m.site.module for m in lost) or any(scripts.lines("$/d")))


def _cut_length(result: CopyResult, versions: Sequence[Version], scripts: Scripts) -> int | None:
    """The `maxDescLen` that a copy was generated with, if it shows one."""
    cut = {
        (full, short)
        for full, short in _stale_texts(result)
        if full.startswith(short.removesuffix("...").rstrip("\ufffd"))
    }
    if not cut:
        return None
    # No description is longer than the limit, but for the dots and U+FFFD that mark a cut.
    kept = (text.removesuffix("...").replace("\ufffd", "?") for text in descriptions(versions))
    least = max(len(text.encode()) for text in kept)
    release = result.options.release

    def explained(limit: int) -> int:
        return sum(truncate(full, limit, release) == short for full, short in cut)

    named = [limit for limit in scripts.max_desc_lens if limit >= least and explained(limit)]
    if named:
        return max(named, key=explained)
    limit = max(range(least, least + 4), key=explained)
    library = library_text(versions)
    # A cut at a sentence's end looks just like a sentence added since, so something else must show.
    if not library and all(
        short.endswith((".", "!", "?")) and not short.endswith("...") for _, short in cut
    ):
        return None
    needed = 1 if library and not library.rstrip().endswith("#resources") else _MANY
    return limit if explained(limit) >= needed else None
