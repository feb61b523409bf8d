import pytest

from crddoc.rules.stamps.english.stamp_patterns import STAMP_PATTERNS, Sense

NAME = "sprocket-controller"


def points(read, text):
    return [
        (stamp.component.name, stamp.version) for stamp in read(text).stamps if stamp.can_go_stale
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Checked against sprocket-controller v1.5.0.",
        "checked\nagainst\nsprocket-controller\nv1.5.0",
        "Checked against sprocket-\ncontroller v1.5.0.",
        "Last verified by hand with the Sprocket controller version v1.5.0.",
        "Tested on `sprocket-controller` `v1.5.0`.",
        "Confirmed in sprocket-controller@v1.5.0.",
        "Observed with registry.example/gears/sprocket-controller:v1.5.0.",
        "Validated against sprocket-controller (v1.5.0).",
        "Checked against sprocket-controller at v1.5.0.",
        "Checked against upstream sprocket-controller v1.5.0 on 2026-01-05.",
        "Checked on 2026-01-05 against sprocket-controller v1.5.0.",
        "Verified against v1.5.0 of sprocket-controller.",
        "Verified against version v1.5.0 of the sprocket-controller.",
        "Verified: sprocket-controller v1.5.0",
        "The sprocket-controller version we ship (v1.5.0) rejects zero.",
        "Defaults to 15s, matching sprocket-controller v1.5.0.",
        "It is not retried (checked against sprocket-controller v1.5.0).",
        "It is no longer retried; verified against sprocket-controller v1.5.0.",
        "True as of sprocket-controller v1.5.0.",
        "As of sprocket-controller v1.5.0, these are evaluated only while waiting.",
        "As of sprocket-controller v1.5.0 this is not supported.",
        "In sprocket-controller v1.5.0 it is ignored.",
        "With sprocket-controller v1.5.0, it is ignored.",
        "sprocket-controller v1.5.0 ignores it.",
        "It is ignored by sprocket-controller v1.5.0.",
        "It is ignored (sprocket-controller v1.5.0).",
        "This describes sprocket-controller v1.5.0.",
        "sprocket-controller ignores it. Checked against v1.5.0.",
        "sprocket-controller ignores it (as of v1.5.0).",
        "Tested with sprocket-controller v1.3.0, v1.4.2 and v1.5.0.",
        "Valid as of sprocket-controller v1.5.0.",
        "Known to work with sprocket-controller v1.5.0.",
        "According to sprocket-controller v1.5.0, it is ignored.",
        "Verified, sprocket-controller v1.5.0.",
        "Double-checked vs. sprocket-controller v1.5.0.",
        "Checked against sprocket-controller, version v1.5.0.",
        "Checked against **sprocket-controller v1.5.0**.",
        "Checked against [sprocket-controller v1.5.0](https://example.com/a).",
        "Checked against 'sprocket-controller v1.5.0'.",
        "Checked against the v1.5.0 sprocket-controller.",
        "sprocket-controller v1.5.0 (checked).",
        "sprocket-controller, as of v1.5.0, ignores it.",
        "As of sprocket-controller v1.5.0, a new value is dropped.",
        "As of sprocket-controller v1.5.0 it must be set.",
        "As of sprocket-controller v1.5.0, only one is supported.",
        "sprocket-controller ignores it, at least in v1.5.0.",
        "sprocket-controller v1.5.0 does not support it yet.",
        "Per the sprocket-controller v1.5.0 docs, it is ignored.",
        "It is ignored [sprocket-controller v1.5.0].",
        "sprocket-controller currently (v1.5.0) ignores it.",
        "Tested up to sprocket-controller v1.5.0.",
        "Source: sprocket-controller v1.5.0.",
        "sprocket-controller v1.5.0's default is ten.",
        "In sprocket-controller v1.5.0, a removed route is still served.",
        "Needs sprocket-controller >= v1.1. Checked against sprocket-controller v1.5.0.",
    ],
)
def test_point_stamp(read, text):
    assert points(read, text) == [(NAME, "v1.5.0")]


@pytest.mark.parametrize(
    "text",
    [
        "It requires sprocket-controller >= v1.2.0.",
        "It requires sprocket-controller v1.2.0.",
        "It needs at least sprocket-controller v1.2.",
        "Only valid in sprocket-controller versions 1.2.0 and newer.",
        "Tested with sprocket-controller v1.2 or later.",
        "Tested with sprocket-controller v1.2+.",
        "Tested with sprocket-controller v1.2 through v1.4.",
        "Tested with sprocket-controller 1.2-1.4.",
        "Checked against sprocket-controller < v1.4.",
        "It is ignored since sprocket-controller v1.2.",
        "Starting with sprocket-controller v1.2, it is ignored.",
        "Starting in sprocket-controller v1.2 it is ignored.",
        "From sprocket-controller v1.2 on, it is ignored.",
        "Before the sprocket-controller v1.2 fix it hung.",
        "Deprecated in sprocket-controller 1.2 and removed in 1.4.",
        "Deprecated as of sprocket-controller v1.2.",
        "As of sprocket-controller v1.2 it is no longer read.",
        "Available in sprocket-controller 1.2.",
        "Supported by sprocket-controller 1.2.",
        "Dropped in sprocket-controller 1.2.",
        "As of sprocket-controller v1.2, it has been dropped.",
        "As of sprocket-controller v1.2 it is supported.",
        "New in sprocket-controller 1.2.",
        "It was ignored in sprocket-controller 1.2.",
        "sprocket-controller v1.2 added it.",
        "sprocket-controller 1.2 ignores it, and sprocket-controller 1.4 rejects it.",
        "The minimum sprocket-controller version is v1.2.",
        "It has not been tested with sprocket-controller v1.2.",
        "The image, e.g. sprocket-controller:v1.2.0.",
        "Set this to true in sprocket-controller v1.2.",
        "It matters on sprocket-controller v1.2 only.",
        "Refresh it (`docker pull gears/sprocket-controller:v1.2.0`).",
        "Defaults to sprocket-controller v1.2.0.",
        "It uses sprocket-controller v1's logic.",
        "Checked against widget-operator v0.1.0.",
        "It is chosen based on port 465.",
        "The default as of 1.15.",
        "The sprocket-controller chart v3.0.0 uses another key.",
        "The sprocket-controller client 1.2 ignores it.",
        "sprocket-controller falls back to its default (1.1).",
        "Choose this for old servers, because sprocket-controller 1.2 rejects the other.",
        "sprocket-controller 1.2 does not support it.",
        "sprocket-controller 1.2 has no retries.",
        "It works around a bug in sprocket-controller 1.2.",
        "It is the format that sprocket-controller 1.2 writes.",
        "Only sprocket-controller 1.2 rejects it.",
        "sprocket-controller 1.2 requires it; later releases ignore it.",
        "sprocket-controller 1.2 crashes on it, so leave it empty there.",
        "sprocket-controller 1.2 rejects it. Later releases accept it.",
        "sprocket-controller 1.2 rejects it. This was fixed in 1.3.",
        "sprocket-controller 1.2 predates it.",
        "It does not exist in sprocket-controller 1.2.",
        "In sprocket-controller 1.2, zero meant no limit.",
        "Restores the behaviour of sprocket-controller 1.2.",
        "Clusters running sprocket-controller 1.2 ignore it.",
        "It is the default, which changed from 5 to 10 in sprocket-controller 1.2.",
        "Upstream publishes no chart on the 1.28 line.",
        "The default is ten as of sprocket-controller v1.2, and five before that.",
        "As of sprocket-controller 1.2, the default is ten. Previously, it was five.",
        "This is a beta field in Kubernetes 1.21.",
        "As of Kubernetes 1.25, the feature is enabled by default.",
        "See https://example.com/checked/against/sprocket-controller/v1.2.0.",
    ],
)
def test_what_cannot_go_stale(read, text):
    assert points(read, text) == []


@pytest.mark.parametrize("row", STAMP_PATTERNS.rows, ids=lambda row: row.name)
def test_each_row_is_the_first_to_match_its_example(read, row):
    found = [(stamp.pattern, stamp.sense) for stamp in read(row.example).stamps]
    assert found == ([] if row.meaning is Sense.UNRELATED else [(row.name, row.meaning)])


def test_a_lone_number_is_a_release_only_of_software_that_is_numbered_so(read):
    assert points(read, "As of PostgreSQL 16, zero is rejected.") == [("PostgreSQL", "16")]
    assert points(read, "As of Helm 4, zero is rejected.") == []
    assert points(read, "In PostgreSQL 16 it is ignored.") == []


def test_components_share_a_sentence(read):
    text = "Verified on Cilium 1.19.x and PostgreSQL 16."
    assert points(read, text) == [("Cilium", "1.19.x"), ("PostgreSQL", "16")]


def test_what_a_field_holds_is_no_stamp(read):
    assert points(read, "Secret holds OAuth 2.0 credentials.") == []
    assert points(read, f"This holds for {NAME} v1.5.0.") == [(NAME, "v1.5.0")]
