import pytest
from helpers.example import SHARED, TYPES, use_golden

from crddoc.controllergen.markers import MARKERS
from crddoc.rules.comments.misspelled_markers import intended_marker


def with_lines(operator, *lines, path=TYPES, above="\tUnit string"):
    operator.edit(path, above, "".join(f"\t{line}\n" for line in lines) + above)
    return operator.findings("comment-leak")


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (["// TODO: drop this once", "// nobody uses it."], "the rest of a TODO ships"),
        (["// FIXME: wrong for pressure."], "a maintainer's note ships"),
        (["// Metric only. TODO(us): add more."], "a maintainer's note ships"),
        (["// nolint:lll"], "a linter directive ships"),
        (["// kubebuilder:validation:MinLength=1"], "lacks its `+` ships"),
        (["//kubebuilder:validation:MinLength=1"], "lacks its `+`, and does nothing"),
        (["// +kubebuilder:validation:MaxLength=abc"], "cannot read"),
        (["// crddoc:ignore field-drift why"], "a linter directive ships"),
        (["// optional"], "lacks its `+` ships"),
        (["// It may be empty. +optional"], "a marker inside a sentence"),
        (["// +kubebuilder:validation:Maxlength=3"], "controller-gen ignores"),
    ],
)
def test_a_leak_is_reported_on_its_line(operator, lines, words):
    [finding] = with_lines(operator, *lines)
    assert (finding["level"], words in finding["message"]) == ("warning", True)
    assert finding["line"] == operator.line(TYPES, "\tUnit string") - 1


@pytest.mark.parametrize(
    "lines",
    [
        ["// TODO: one line is dropped."],
        ["// TODO: short.", "// The documentation goes on."],
        ["// ---", "// FIXME: private."],
        ["//nolint:lll"],
        ["// One of TODO, DOING and DONE, or the `FIXME` label, which is", "// optional"],
        ["// ```", "// TODO: part of an example", "// ```"],
    ],
)
def test_text_that_stays_private_or_is_meant_is_quiet(operator, lines):
    assert with_lines(operator, *lines) == []


def test_a_comment_that_no_crd_shows_cannot_leak(operator):
    assert with_lines(operator, "// FIXME: x.", above="type GreenhouseSpec") == []
    use_golden(operator, "operator-bare")
    assert with_lines(operator, "// FIXME: y.") == []


def test_a_shared_package_with_no_group_is_read_too(operator):
    [finding] = with_lines(operator, "// FIXME: x.", path=SHARED, above="\tMinutes int32")
    assert finding["file"] == SHARED


def test_older_releases_ship_the_whole_todo(operator):
    use_golden(operator, "operator-second-era")
    assert len(with_lines(operator, "// TODO: one line.")) == 1


@pytest.mark.parametrize(
    ("written", "intended"),
    [
        ("optinal", "optional"),
        ("Optional", "optional"),
        (" optional", "optional"),
        ("optional.", "optional"),
        ("listMapKeys=name", "listMapKey"),
        ("kubebuiler:default=1", "kubebuilder:default"),
        ("kubebuilder:default:5", "kubebuilder:default"),
        ("kubebuilder:validation:Default=5", "kubebuilder:default"),
        ("kubebuilder:validaton:Minimum=1", "kubebuilder:validation:Minimum"),
        ("kubebuilder:MaxLength=1", "kubebuilder:validation:MaxLength"),
        ("kubebuilder:validation:=Required", "kubebuilder:validation:Required"),
        ('kubebuilder:printcolum:name="A"', "kubebuilder:printcolumn"),
        ("kubebuilder:object:root=true", ""),
        ("kubebuilder:rbac:groups=apps", ""),
        ("k8s:maxLength=3", ""),
        ("operator-sdk:csv:customresourcedefinitions:type=spec", ""),
        ("patchMergeKey=name", ""),
        ("unionDiscriminator", ""),
        (" optional extras follow", ""),
    ],
)
def test_slips_are_told_from_other_tools_markers(written, intended):
    assert intended_marker(written) == intended


def test_no_real_marker_is_a_slip():
    assert [name for name in MARKERS if intended_marker(name)] == []
