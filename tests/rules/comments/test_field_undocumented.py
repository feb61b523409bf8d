from helpers.example import TYPES

SENSOR = "type Sensor struct {\n"
RULE = "field-undocumented"


def add(operator, *lines):
    operator.edit(TYPES, SENSOR, SENSOR + "".join(f"\t{line}\n" for line in lines))


def named(report):
    return [one["message"].split()[0] for one in report["findings"] if one["rule"] == RULE]


def test_only_a_field_with_no_comment_of_its_own_or_of_its_type(operator):
    add(
        operator,
        'Bare int32 `json:"bare"`',
        'Typed Climate `json:"typed"`',
        'Hidden int `json:"-"`',
    )
    assert named(operator.check("--select", RULE)) == ["Sensor.Bare"]
    assert named(operator.check()) == []


def test_since_reports_new_fields_and_not_those_that_gofmt_moved(operator):
    add(operator, 'Old int32 `json:"old"`')
    base = operator.commit()
    operator.edit(TYPES, "\tOld int32", '\tNewer []Climate `json:"newer"`\n\tOld   int32')
    assert named(operator.check("--since", base)) == ["Sensor.Newer"]


def test_since_reports_a_field_that_lost_its_comment(operator):
    base = operator.commit()
    operator.edit(TYPES, "\t// Vents is the number of roof vents.\n", "")
    assert named(operator.check("--since", base)) == ["GreenhouseSpec.Vents"]


def test_a_misplaced_comment_is_reported_once(operator):
    base = operator.commit()
    add(operator, 'Range int32 `json:"range"` // How far it sees.')
    rules = [one["rule"] for one in operator.check("--since", base)["findings"]]
    assert sorted(rules) == ["comment-leak", "field-drift"]
