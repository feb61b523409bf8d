import shutil

import pytest
from helpers.example import GREENHOUSES, SHARED, TYPES, reword
from helpers.harness import crddoc


def test_a_list_shows_its_items_fields_and_its_source(operator):
    assert operator.run("explain", "Greenhouse.spec.beds").stdout.splitlines() == [
        *("GROUP:      garden.example.com", "KIND:       Greenhouse", "VERSION:    v1", ""),
        *("FIELD: beds <[]Object>", "", "", "DESCRIPTION:", "    Beds lists the planting beds."),
        *("    Bed is a strip of soil with one crop.", "    ", "FIELDS:"),
        *("  description\t<string>", "    Description is free text for the gardeners.", ""),
        *("  name\t<string> -required-", "    Name identifies the bed within its greenhouse.", ""),
        *("  watering\t<Object>", "    Schedule says when to water, and for how long.", "", ""),
        f"CRD:        {GREENHOUSES}:{operator.line(GREENHOUSES, 'Beds lists')}",
        f"GO:         {TYPES}:{operator.line(TYPES, '// Beds lists')} (GreenhouseSpec.Beds)",
        "STATE:      up to date",
    ]


@pytest.mark.parametrize(
    "target",
    [
        "gh.spec.beds.watering.cron",
        "GREENHOUSES.spec.beds[].watering.cron",
        "greenhouses.garden.example.com.spec.watering.Cron",
        "sprinkler.spec.cron",
    ],
)
def test_any_name_leads_to_the_comment(operator, target):
    assert (
        f"{SHARED}:{operator.line(SHARED, '// Cron is')}" in operator.run("explain", target).stdout
    )


def test_a_stale_field_shows_both_texts(operator):
    reword(operator)
    committed, _, comment = operator.run("explain", "gh.spec.vents").stdout.partition(
        "STATE:      stale"
    )
    assert ("roof vents" in committed, "wall vents" in comment) == (True, True)


@pytest.mark.parametrize("version", ["v1beta1", "garden.example.com/v1beta1"])
def test_a_version_can_be_chosen(operator, version):
    assert (
        "windows\t<integer>" in operator.run("explain", "gh.spec", "--api-version", version).stdout
    )


def test_text_that_cannot_be_traced_is_not_called_up_to_date(operator):
    assert "STATE:      unchecked: the source of" in operator.run("explain", "gh.kind").stdout
    shutil.rmtree(operator.root / "api")
    assert "GO:         none found" in operator.run("explain", "gh.spec").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["greenhose"], "did you mean 'greenhouse'?"),
        (["gh.spec.zzz"], "'zzz'; choose from beds, climate, sensors, vents, watering"),
        (["gh.spec.vent"], "Greenhouse.spec has no field 'vent'; did you mean 'vents'?"),
        (["gh", "--api-version=v2"], "it has: v1, v1beta1"),
    ],
)
def test_a_near_miss_gets_a_suggestion(operator, arguments, message):
    done = operator.run("explain", *arguments)
    assert (done.returncode, message in done.stderr) == (2, True)


def test_recursive_lists_every_depth_and_what_is_stale_there(operator):
    operator.edit(TYPES, "MaxLength=40", "MaxLength=50")
    assert "up to date" in operator.run("explain", "gh.spec").stdout
    text = operator.run("explain", "gh.spec", "--recursive").stdout
    assert "  beds\t<[]Object>\n    description\t<string>\n    name\t<string> -required-\n" in text
    assert text.endswith(
        "STATE:      some of its fields are stale\nSTALE MARKERS AND FIELDS:\n"
        "    .spec.beds[].name: maxLength is 40 in the CRD, and 50 in the Go "
        f"({TYPES}:{operator.line(TYPES, 'MaxLength=50')})\n"
    )


def test_a_stale_marker_makes_its_field_stale(operator):
    operator.edit(TYPES, "Maximum=12", "Maximum=16")
    operator.edit(TYPES, "\tVents int32", '\tVents int32 `json:"vents"`\n\tFans int32')
    operator.edit(TYPES, 'Fans int32 `json:"vents"`', 'Fans int32 `json:"fans"`')
    text = operator.run("explain", "gh.spec.vents").stdout
    assert "STATE:      stale" in text
    assert "maximum is 12 in the CRD, and 16 in the Go" in text
    assert "THE COMMENT GIVES" not in text
    assert ".spec.fans: only the Go has this field" in operator.run("explain", "gh.spec").stdout


@pytest.mark.parametrize("directory", ["api/v1", "config/crd"])
def test_it_works_from_any_directory(operator, directory):
    text = crddoc("explain", "gh.spec.vents", cwd=operator.root / directory).stdout
    go_file = text.partition("GO:")[2].split()[0].partition(":")[0]
    assert (operator.root / directory / go_file).samefile(operator.root / TYPES)
    assert text.endswith("STATE:      up to date\n")


def test_metadata_is_the_servers(operator):
    assert "  metadata\t<ObjectMeta>\n" in operator.run("explain", "gh").stdout
    text = operator.run("explain", "gh.metadata.name").stdout
    assert "FIELD: name <string>" in text
    assert text.endswith("none; the API server supplies this field\n")


def test_a_crd_that_cannot_be_read_is_named(operator):
    operator.write(GREENHOUSES, (operator.read(GREENHOUSES) + "kind: Other\n").encode())
    done = operator.run("explain", "gh.spec")
    assert (done.returncode, "duplicate key 'kind'" in done.stderr) == (2, True)
