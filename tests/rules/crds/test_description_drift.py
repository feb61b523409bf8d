import random
import re

import pytest
from helpers.example import (
    ANNOTATION,
    BASES,
    GREENHOUSES,
    MAKEFILE,
    SHARED,
    SPRINKLERS,
    TYPES,
    drift,
    load,
    places,
    reasons,
    reword,
    save,
    spec_of,
    use_golden,
)

GO_FILES = (TYPES, SHARED, "api/v1/sprinkler_types.go", "api/v1beta1/types.go")
ERAS = ["operator-first-era", "operator-second-era", None]


def test_the_example_is_clean(operator):
    report = drift(operator)
    assert (report["status"], report["findings"], report["skipped"]) == (0, [], [])
    assert [report["summary"][key] for key in ("crds", "compared", "unchecked")] == [2, 31, 6]


def test_an_edited_comment_is_reported_on_its_first_line(operator):
    operator.edit(TYPES, "over a day", "over a week")
    report = drift(operator)
    [finding] = report["findings"]
    assert (report["status"], finding["rule"], finding["level"]) == (
        1,
        "description-drift",
        "error",
    )
    assert (finding["file"], finding["line"]) == (TYPES, operator.line(TYPES, "// Climate selects"))
    [place] = finding["related"]
    assert (place["file"], place["path"]) == (GREENHOUSES, ".spec.climate")
    assert place["line"] == operator.line(GREENHOUSES, "Climate selects") - 1


def test_a_shared_comment_is_one_finding_with_every_place(operator):
    operator.edit(SHARED, "valve stays open", "tap stays open")
    [finding] = drift(operator)["findings"]
    assert places(finding) == [
        (GREENHOUSES, ".spec.beds[].watering.minutes"),
        (GREENHOUSES, ".spec.watering.minutes"),
        (SPRINKLERS, ".spec.minutes"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "declaration", "path"),
    [
        ("\t// Vents is the number of roof vents.\n", "", "Vents int32", ".spec.vents"),
        ("// Sensor reports one quantity.\n", "", "type Sensor", ".spec.sensors{}"),
        ("\t// Spec is the state that the greenhouse should be in.\n", "", "Spec Green", ".spec"),
        ("\tStatus Green", "\t// Status is new.\n\tStatus Green", "// Status is new", ".status"),
        ("for the gardeners", "for all", "// Description is", ".spec.beds[].description"),
    ],
)
def test_the_blame_falls_on_the_comment_that_changed(operator, old, new, declaration, path):
    operator.edit(TYPES, old, new)
    [finding] = drift(operator)["findings"]
    assert (finding["line"], places(finding)) == (
        operator.line(TYPES, declaration),
        [(GREENHOUSES, path)],
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("// GreenhouseSpec lays out", "// GreenhouseSpec plans"),
        ("// GreenhouseList is", "// GreenhouseList was"),
        ('`json:"unit"`', '`json:"unit"` // a trailing remark'),
        ("\t// Unit is", "\t//nolint:lll\n\t// TODO: rename.\n\t// Unit is"),
        ("measured in.\n", "measured in.\n\t// ---\n\t// For maintainers.\n"),
    ],
)
def test_text_that_does_not_ship_may_change(operator, old, new):
    operator.edit(TYPES, old, new)
    assert drift(operator)["findings"] == []


@pytest.mark.parametrize("annotated", [True, False])
@pytest.mark.parametrize("era", ERAS)
def test_rewrapping_is_drift_only_after_the_first_era(operator, era, annotated):
    if era:
        use_golden(operator, era)
    if not annotated:
        for path in (GREENHOUSES, SPRINKLERS):
            operator.write(path, re.sub(r"  annotations:\n.*\n", "", operator.read(path)).encode())
    assert drift(operator)["findings"] == []
    operator.edit(TYPES, "number of roof", "number\n\t// of roof")
    assert len(drift(operator)["findings"]) == (era != "operator-first-era")


def test_a_wrong_annotation_yields_to_the_text(operator):
    operator.edit(GREENHOUSES, ANNOTATION, ANNOTATION.replace("v0.21.0", "v0.12.0"))
    assert drift(operator)["findings"] == []


def test_cut_descriptions_are_inferred_and_still_checked(operator):
    use_golden(operator, "operator-cut")
    assert drift(operator)["findings"] == []
    operator.edit(TYPES, "no plant is shocked", "nothing wilts")
    assert drift(operator)["findings"] == []
    reword(operator)
    assert len(drift(operator)["findings"]) == 1


def test_crds_with_no_descriptions_are_clean(operator):
    use_golden(operator, "operator-bare")
    reword(operator)
    report = drift(operator)
    assert (report["findings"], report["summary"]["crds"]) == ([], 2)
    assert "some CRDs have no descriptions" in reasons(report, "unchecked")
    operator.write("Makefile", MAKEFILE.replace("crd", "crd:maxDescLen=0"))
    assert drift(operator)["unchecked"] == []


def test_an_empty_description_in_a_crd_that_has_no_other_is_drift(operator):
    use_golden(operator, "operator-bare")
    operator.write("Makefile", MAKEFILE.replace("crd", f"crd:maxDescLen=0 output:crd:dir={BASES}"))
    crd = load(operator)
    spec_of(crd)["description"] = ""
    save(operator, crd)
    [finding] = drift(operator)["findings"]
    assert (finding["rule"], places(finding)) == ("description-drift", [(GREENHOUSES, ".spec")])


def shipped_count(operator):
    return sum(len(finding["related"]) for finding in drift(operator)["findings"])


@pytest.mark.parametrize(
    "replacement", [r"\1Quite different words.\n", r"\1\2 And more.\n", ""], ids=str
)
def test_changing_every_comment_is_never_explained_away(operator, replacement):
    for path in GO_FILES:
        changed = re.sub(r"(?m)^(\t?// )([A-Z].*)\n", replacement, operator.read(path))
        operator.write(path, changed.encode())
    own = sum(operator.read(path).count(" description: ") for path in (GREENHOUSES, SPRINKLERS))
    assert shipped_count(operator) == own - 6  # all but TypeMeta's, whose source is absent


@pytest.mark.parametrize("seed", range(6))
def test_any_word_of_a_shipped_comment_matters(operator, seed):
    rng = random.Random(seed)
    if era := rng.choice(ERAS):
        use_golden(operator, era)
    committed = " ".join((operator.read(GREENHOUSES) + operator.read(SPRINKLERS)).split())
    path, line = rng.choice(
        [
            (path, line)
            for path in GO_FILES
            for line in re.findall(r"// ([A-Z].{20,})", operator.read(path))
            if line in committed
        ]
    )
    words = line.split()
    words[rng.randrange(len(words))] = "turnip"
    operator.edit(path, line, " ".join(words))
    [finding] = drift(operator)["findings"]
    assert finding["file"] == path
    assert "turnip" in finding["expected"]


def strip_watering(operator):
    crd = load(operator)
    for field in spec_of(crd)["properties"]["watering"]["properties"].values():
        del field["description"]
    save(operator, crd)


def test_a_subtree_with_no_descriptions_is_drift_if_no_script_strips_any(operator):
    strip_watering(operator)
    operator.write("Makefile", MAKEFILE)
    assert shipped_count(operator) == 2


def test_a_subtree_that_a_script_strips_is_expected_to_be_bare(operator):
    strip_watering(operator)
    watering = ".spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.watering"
    edit = f"yq -i 'del({watering}.properties[].description)' {GREENHOUSES}"
    operator.write("Makefile", f"{MAKEFILE}\t{edit}\n")
    report = drift(operator)
    assert (report["findings"], report["summary"]["compared"]) == ([], 31)


def test_documenting_a_small_struct_is_drift_even_with_no_build_in_sight(operator):
    strip_watering(operator)
    assert shipped_count(operator) == 2


def test_losing_every_description_is_drift_if_the_build_would_keep_them(operator):
    use_golden(operator, "operator-bare")
    operator.write("Makefile", MAKEFILE + "\tyq 'del(.. | .description?)' crd.yaml > slim.yaml\n")
    assert shipped_count(operator) > 20
    operator.write("Makefile", MAKEFILE.replace("crd", "crd:maxDescLen=0"))
    assert drift(operator)["findings"] == []


def test_one_absent_description_among_described_siblings_is_drift(operator):
    operator.edit(
        GREENHOUSES, "                description: Vents is the number of roof vents.\n", ""
    )
    [finding] = drift(operator)["findings"]
    assert "missing from the CRD" in finding["message"]


def test_deleted_blank_lines_need_the_script_that_deletes_them(operator):
    operator.edit(GREENHOUSES, "\n\n", "\n", count=-1)
    assert len(drift(operator)["findings"]) == 1
    operator.write("hack/crds.sh", f"sed -i '/^$/d' {GREENHOUSES}\n")
    assert drift(operator)["findings"] == []


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.rstrip("\n"),
        lambda text: text.replace("\t", "    "),
    ],
    ids=["crlf", "bom", "no-final-newline", "spaces"],
)
def test_files_as_people_save_them_give_the_same_result(operator, saved):
    reword(operator)
    before = drift(operator)
    for path in (*GO_FILES, "api/v1/doc.go", "go.mod", GREENHOUSES, SPRINKLERS):
        operator.write(path, saved(operator.read(path)).encode())
    assert drift(operator) == before
