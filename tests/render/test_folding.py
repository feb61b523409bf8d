"""Text output shows only a few warnings of a rule that has many."""

import re

import pytest
from helpers.example import TYPES

from crddoc.findings import Finding, Report
from crddoc.render.check_text import render_text
from crddoc.render.style import Style


def test_errors_and_rare_warnings_stay_and_the_urgent_come_first():
    def many(rule, level, count):
        return [Finding("a.go", n, f"{rule} {n}", (), level=level, rule=rule) for n in range(count)]

    findings = many("often", "warning", 9) + many("often", "error", 5) + many("rare", "warning", 4)
    findings[7] = findings[7]._replace(urgency=1)
    text = render_text(Report("", findings, [], [], {}, [], []), Style(), verbose=False, fold=True)
    assert re.findall(r"warning\[often\]: often (\d)", text) == ["7", "0", "1"]
    assert (text.count("error[often]"), text.count("warning[rare]")) == (5, 4)
    assert "and 6 more often warnings (--verbose lists them)" in text
    assert "5 errors, 13 warnings." in text


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [([], 3), (["--verbose"], 6), (["--since=HEAD"], 6), (["--format=markdown"], 6)],
)
def test_only_a_plain_text_report_is_folded(operator, arguments, shown):
    operator.commit()
    directives = "".join(f"\n//crddoc:ignore rule{n}\ntype T{n} int\n" for n in range(6))
    operator.write(TYPES, (operator.read(TYPES) + directives).encode())
    assert operator.run("check", *arguments).stdout.count("names no rule") == shown
