"""Infers which release of the generator wrote a copy."""

from crddoc.controllergen.release import DISTINCT_RELEASES, Release, landmarks_of
from crddoc.rules.crds.comparing.trial import Trial
from crddoc.schema.compare import FIELD

# The comment on `apiVersion` wraps before this character.
_LIBRARY_LINE = 100
_MOST_MISMATCHES = 10


def era_of_library_text(trial: Trial) -> Trial | None:
    """The trial with another release, if the copy's line breaks rule out the planned one."""
    possible = _possible_releases(trial.committed.library_text)
    keeps_line_breaks = trial.options.release.keeps_line_breaks
    is_possible = any(release.keeps_line_breaks == keeps_line_breaks for release in possible)
    if is_possible or not trial.may_infer("release"):
        return None
    options = trial.options._replace(release=possible[0])
    return trial.under(trial.plan._replace(options=options, knows_release=False))


def best_fitting(trial: Trial) -> Trial | None:
    if trial.plan.knows_release or not trial.mismatches or _is_no_releases_work(trial):
        return None
    possible = _possible_releases(trial.committed.library_text)
    if all(_keeps_mismatches(trial, release) for release in landmarks_of(possible)):
        return None
    return trial.improved_by(trial.with_options(release=release) for release in possible)


def _keeps_mismatches(trial: Trial, release: Release) -> bool:
    """Whether another release would write just the same wherever the copy differs."""
    ours, theirs = (
        {mismatch.spot: mismatch.expected for mismatch in one.mismatches}
        for one in (trial, trial.with_options(release=release))
    )
    return ours.items() <= theirs.items()


def taking_the_types(trial: Trial) -> Trial | None:
    """The trial with a release that fits as well, if the assumed one rejects a Go type.

    A rejected marker is another matter: an older release would only fail to know it.
    """
    if trial.plan.knows_release or not _rejects_a_type(trial):
        return None
    for release in _possible_releases(trial.committed.library_text):
        other = trial.with_options(release=release)
        if not _rejects_a_type(other) and len(other.mismatches) <= len(trial.mismatches):
            return other
    return None


def _rejects_a_type(trial: Trial) -> bool:
    return any(not (one.marker or one.option) for one in trial.generated.rejections)


def _is_no_releases_work(trial: Trial) -> bool:
    """Whether a copy is plainly written by hand, so that trying every release would be in vain."""
    mismatches, committed = trial.mismatches, trial.committed
    if committed.library_text:  # a generator may have written it, but no release changes fields
        mismatches = [mismatch for mismatch in mismatches if mismatch.keyword == FIELD]
    nodes = sum(root.size for root in trial.generated.schemas.values())
    lacks_most_nodes = trial.ledger.shared_nodes * 2 < nodes
    is_far_off = len(mismatches) > _MOST_MISMATCHES or lacks_most_nodes
    return is_far_off and committed.looks_hand_written


def _possible_releases(library_text: str) -> list[Release]:
    """Those that could have written this description of `apiVersion`, newest first."""
    is_wrapped = "\n" in library_text.strip()
    if len(library_text) <= _LIBRARY_LINE and not is_wrapped:
        return list(DISTINCT_RELEASES)
    return [release for release in DISTINCT_RELEASES if release.keeps_line_breaks == is_wrapped]
