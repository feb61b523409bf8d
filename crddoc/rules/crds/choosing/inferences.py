"""What is inferred from a copy itself, where neither the configuration nor the build says.

Each inference gives a trial that explains the copy better, or None. They are tried in order.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from crddoc.controllergen.channels import TAG_HANDLINGS, without_excluded
from crddoc.controllergen.kinds import crd_markers
from crddoc.readers.yaml import Keys, dig
from crddoc.rules.crds.choosing import descriptions, releases
from crddoc.rules.crds.choosing.plans import is_source
from crddoc.rules.crds.comparing.definition import ANNOTATION_KEYS
from crddoc.rules.crds.comparing.trial import Trial
from crddoc.rules.crds.locations import generator_of
from crddoc.rules.crds.model import Mismatch
from crddoc.schema.compare import ABSENT, FIELD
from crddoc.schema.keywords import PRESERVE_UNKNOWN

FORMATTED_COMMENTS = "formatted-comments"


class Inference(NamedTuple):
    name: str
    evidence: str  # for --verbose
    explain: Callable[[Trial], Trial | None]


def _embedded_object_meta(trial: Trial) -> Trial | None:
    if not (trial.may_infer("embedded_object_meta") and trial.differs_in_object_meta):
        return None
    return _flipped(trial, "embedded_object_meta")


def _alias_docs(trial: Trial) -> Trial | None:
    """Whether an alias shows its comment depends on the Go that built the generator."""
    return _flipped(trial, "alias_docs")


def _flipped(trial: Trial, option: str) -> Trial | None:
    if not trial.mismatches or option not in trial.generated.sensitive_to:
        return None
    return trial.improved_by([trial.with_options(**{option: not getattr(trial.options, option)})])


def _channel_tags(trial: Trial) -> Trial | None:
    if not (trial.options.channel and trial.mismatches):
        return None
    return trial.improved_by(
        trial.with_options(tag_handling=handling) for handling in TAG_HANDLINGS
    )


def _settings_by_hand(trial: Trial) -> Trial | None:
    """Excuses what differs outside the schemas, if nothing shows that it is generated."""
    if trial.is_understood or generator_of(trial.committed.crd):
        return None
    if any(map(crd_markers, trial.plan.kinds.values())):
        return None
    settings = [
        mismatch
        for mismatch in trial.mismatches
        if mismatch.rule == "marker-drift" and not mismatch.path
        if mismatch.keyword != FIELD and mismatch.keys != ANNOTATION_KEYS
    ]
    return trial.excusing(settings, "only the schema is generated, and the rest is kept by hand")


def _left_open(trial: Trial) -> Trial | None:
    """Excuses a `spec` or `status` that the build has made to take any field.

    Projects ship such "minimal" CRDs where the full ones are too large for `kubectl apply`.
    """
    crd = trial.committed.crd
    is_as_generated = is_source(trial.plan, crd) and generator_of(crd)
    if is_as_generated or not trial.plan.recipe.doubts:
        return None
    opened = {
        (*version.schema_keys, *keys)
        for version in trial.committed.versions
        for keys in ((), ("properties", "spec"), ("properties", "status"))
        if _was_opened(
            dig(version.schema, *keys), dig(trial.generated.schemas, version.name, *keys)
        )
    }
    excused = [one for one in trial.mismatches if any(_opens(one, node) for node in opened)]
    return trial.excusing(excused, "a step of the build leaves `spec` or `status` open")


def _padded(trial: Trial) -> Trial | None:
    """Excuses white space around a description, which some YAML libraries add when they save."""
    if not trial.plan.recipe.doubts:
        return None
    texts = (one for one in trial.mismatches if one.keyword == "description")
    padded = [one for one in texts if str(one.actual).strip() == one.expected]
    return trial.excusing(padded, "a step of the build puts white space around a description")


def _excluded_notes(trial: Trial) -> Trial | None:
    """Excuses the lack of notes that Gateway API's types mark as not meant for CRDs."""
    if not trial.plan.recipe.doubts:
        return None
    texts = (one for one in trial.mismatches if one.keyword == "description")
    shortened = [one for one in texts if _lacks_only_notes(str(one.actual), str(one.expected))]
    return trial.excusing(shortened, "a step of the build takes out `excludeFromCRD` notes")


def _lacks_only_notes(actual: str, expected: str) -> bool:
    meant = without_excluded(expected)
    return meant != expected and actual.split() == meant.split()


def _was_opened(node: Any, generated: Any) -> bool:
    if not dig(node, PRESERVE_UNKNOWN):
        return False
    return not (dig(generated, PRESERVE_UNKNOWN) and dig(node, "properties"))


def _opens(mismatch: Mismatch, node: Keys) -> bool:
    """Whether it is a keyword of the node, or something below that the copy lacks."""
    is_below = mismatch.keys[: len(node)] == node
    return mismatch.keys[:-1] == node or (is_below and mismatch.actual is ABSENT)


# These choose the generator's options. Everything is still compared.
OF_OPTIONS = (
    Inference(
        "era",
        "the description of `apiVersion` shows how the release joins lines",
        releases.era_of_library_text,
    ),
    Inference("no-descriptions", "the copy has none at all", descriptions.none_at_all),
    Inference("full-descriptions", "they are longer than the build's", descriptions.in_full),
    Inference("cut-descriptions", "one `maxDescLen` explains the cuts", descriptions.cut_short),
    Inference("embedded-metadata", "it explains a nested `metadata`", _embedded_object_meta),
    Inference("alias-comments", "it explains the descriptions of aliases", _alias_docs),
    Inference("channel-tags", "it explains the text around a channel's tags", _channel_tags),
    Inference("release", "no release is named, and this one fits best", releases.best_fitting),
    Inference(
        "accepting-release",
        "no release is named, and this one takes a Go type that others reject",
        releases.taking_the_types,
    ),
)
# These leave something unchecked.
OF_EXCEPTIONS = (
    Inference(
        "stripped-descriptions",
        "a subtree or a field name has none left, not even a dependency's",
        descriptions.stripped,
    ),
    Inference(
        "left-open",
        "a program of the build rewrites the copy, and its `spec` or `status` takes any field",
        _left_open,
    ),
    Inference(
        "padded-descriptions",
        "a program of the build rewrites the copy, and only white space at the ends differs",
        _padded,
    ),
    Inference(
        FORMATTED_COMMENTS,
        "the Go is generated, and only the bullets, headings and indents that gofmt sets differ",
        descriptions.formatted_later,
    ),
    Inference(
        "excluded-notes",
        "a program of the build rewrites the copy, and only notes tagged `excludeFromCRD` are gone",
        _excluded_notes,
    ),
    Inference(
        "settings-by-hand",
        "the copy names no generator, and its kind has no marker for any setting",
        _settings_by_hand,
    ),
)
INFERENCES = OF_OPTIONS + OF_EXCEPTIONS


def infer(trial: Trial, inferences: tuple[Inference, ...]) -> tuple[Trial, dict[str, str]]:
    """The trial that explains a copy best, and what each inference that was used concluded."""
    used = {}
    for inference in inferences:
        if better := inference.explain(trial):
            used[inference.name] = _conclusion(trial, better)
            trial = better
    return trial, used


def _conclusion(before: Trial, after: Trial) -> str:
    old, new = before.options._asdict(), after.options._asdict()
    changed = (f"{name.replace('_', '-')} = {new[name]}" for name in new if new[name] != old[name])
    return ", ".join(changed)
