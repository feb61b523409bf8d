import pytest
from helpers.example import (
    GREENHOUSES,
    SHARED,
    SPRINKLERS,
    TYPES,
    drift,
    places,
    reword,
    use_golden,
)


def rules(report):
    return [finding["rule"] for finding in report["findings"]]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("crddoc.toml", '\ufeff[rules]\r\ndescription-drift = "warning"\r\n'),
        ("pyproject.toml", '[tool.crddoc.rules]\ndescription-drift = "warning"\n'),
    ],
)
def test_a_rule_can_be_given_a_level(operator, path, text):
    reword(operator)
    operator.write(path, text.encode())
    report = operator.check()
    assert ([f["level"] for f in report["findings"]], report["status"]) == (["warning"], 0)


def test_the_command_line_beats_the_configuration(operator):
    reword(operator)
    assert rules(operator.check("--ignore", "description-drift")) == []
    operator.write("crddoc.toml", 'rules.description-drift = "off"\n')
    assert rules(operator.check()) == []
    assert rules(drift(operator)) == ["description-drift"]


@pytest.mark.parametrize(
    ("keys", "left"),
    [
        ('rule = "description-drift"', None),
        ('file = "api/shared/"', None),
        ('file = "*_greenhouses.yaml"', [(SPRINKLERS, ".spec.minutes")]),
        ('crd = "greenhouses.garden.example.com"', [(SPRINKLERS, ".spec.minutes")]),
        (
            'path = ".spec.beds"',
            [(GREENHOUSES, ".spec.watering.minutes"), (SPRINKLERS, ".spec.minutes")],
        ),
    ],
)
def test_an_ignore_silences_only_the_places_it_matches(operator, keys, left):
    operator.edit(SHARED, "valve", "tap")
    operator.write("crddoc.toml", f"[[ignore]]\n{keys}\n")
    assert list(map(places, operator.check()["findings"])) == ([left] if left else [])


def test_an_ignore_that_matches_nothing_is_reported_if_its_rule_ran(operator):
    operator.write("crddoc.toml", '# Why.\n[[ignore]]\nrule = "field-drift"\npath = ".spec.x"\n')
    [finding] = operator.check()["findings"]
    assert (finding["rule"], finding["file"], finding["line"]) == (
        "unused-ignore",
        "crddoc.toml",
        2,
    )
    assert rules(operator.check("--select", "marker-drift")) == []


def test_a_directive_silences_one_rule_on_one_declaration(operator):
    reword(operator)
    operator.edit(
        TYPES, "\tVents int32", "\t//crddoc:ignore description-drift on purpose\n\tVents int32"
    )
    report = operator.check()
    assert (rules(report), report["summary"]["ignored"]) == ([], 1)
    operator.edit(TYPES, "planting beds", "flower beds")
    operator.edit(TYPES, "Maximum=12", "Maximum=13")
    assert rules(operator.check()) == ["marker-drift", "description-drift"]


def test_a_directive_on_a_type_leaves_its_fields_checked(operator):
    operator.edit(TYPES, "type Sensor", "//crddoc:ignore description-drift why\ntype Sensor")
    operator.edit(TYPES, "one quantity", "a quantity")
    operator.edit(TYPES, "measured in", "given in")
    assert list(map(places, operator.check()["findings"])) == [
        [(GREENHOUSES, ".spec.sensors{}.unit")]
    ]


@pytest.mark.parametrize(
    ("rule", "words"),
    [("field-drift", "matches nothing"), ("feild-drift", "did you mean 'field-drift'")],
)
def test_an_idle_directive_is_reported(operator, rule, words):
    operator.edit(TYPES, "\tVents int32", f"\t//crddoc:ignore {rule} why\n\tVents int32")
    [finding] = operator.check()["findings"]
    assert (finding["line"], words in finding["message"]) == (operator.line(TYPES, "crddoc:"), True)


def test_max_desc_len_can_be_forced(operator):
    use_golden(operator, "operator-bare")
    operator.write("crddoc.toml", '[[crd]]\nname = "sprinklers.*"\nmax-desc-len = -1\n')
    assert len(drift(operator)["findings"]) == 5


@pytest.mark.parametrize(
    ("text", "messages"),
    [
        (
            "exlude = []\n[rules]\nx = 1",
            ["'exlude'; did you mean 'exclude'?", "rules.x must be one"],
        ),
        ('[[ignore]]\nrul = "x"', ["'ignore[1].rul'; did you mean 'rule'?"]),
        ('exclude = "docs"', ["exclude must be a list"]),
        ('rules.descripton-drift = "off"', ["did you mean 'description-drift'?"]),
        ('[[ignore]]\nreason = "all"', ["an ignore needs a rule, file, crd or path"]),
        ('[[crd]]\npackage = "../.."', ["has no kind"]),
        ('[[crd]]\nmax-desc-len = "0"', ["must be a whole number"]),
        ("exclude = [", ["invalid TOML"]),
    ],
)
def test_mistakes_in_the_configuration_are_errors(operator, text, messages):
    operator.write("crddoc.toml", text)
    done = operator.run("check")
    assert (done.returncode, done.stdout) == (2, "")
    assert all(message in done.stderr for message in ["crddoc.toml", *messages])
