"""`--since` reads an excerpt of a large page, and finds what reading all of it would."""

import random

import pytest

RULE = "generated-doc-drift"
TYPES = "api/v1/types.go"
PAGE = "docs/api.md"
HEAD = "| Field | Description | Default | Validation |\n| --- | --- | --- | --- |\n"
TYPE_COUNT, FIELD_COUNT = 60, 4


def comment(number, field):
    return f"F{field} of T{number} is set\nby its owner."


def furnish(repo, line_break="<br />"):
    go, page = "// +groupName=a.io\npackage v1\n", "## a.io/v1\n"
    for number in range(TYPE_COUNT):
        go += f"\n// T{number} is a part.\ntype T{number} struct {{\n"
        page += f"\n#### T{number}\n\nT{number} is a part.\n\n{HEAD}"
        for field in range(FIELD_COUNT):
            text = comment(number, field)
            go += "\t// " + text.replace("\n", "\n\t// ") + f'\n\tF{field} int `json:"f{field}"`\n'
            page += f"| `f{field}` _integer_ | " + text.replace("\n", line_break) + " |  |  |\n"
        go += "}\n"
    repo.write(TYPES, go.encode())
    repo.write(PAGE, page)
    return repo


def narrowed(repo):
    options = "--select", RULE, "--since=HEAD"
    report, whole = repo.check(*options), repo.check(*options, "--whole")
    assert report["findings"] == whole["findings"]
    return report


def edit_at_random(repo, chance):
    number, field = chance.randrange(TYPE_COUNT), chance.randrange(FIELD_COUNT)
    start = f"F{field} of T{number} is"
    path, new = chance.choice(
        [
            *[(TYPES, f"{start} now")] * 3,
            (TYPES, f"{start},"),
            (TYPES, f"{start}\n\t//"),
            (TYPES, f"{start}\n\t//\n\t//"),
            (TYPES, f"{start} `{{a|b}}`"),
            (TYPES, f'{start} new.\n\tN int `json:"n{field}"`\n\t// {start}'),
            (PAGE, f"{start} not"),
            (PAGE, f"**Required** {start}"),
        ]
    )
    repo.edit(path, start, new)


@pytest.mark.parametrize("seed", range(8))
def test_seeded_edits_to_a_page_with_old_faults(repo, seed):
    chance = random.Random(seed)
    furnish(repo, chance.choice(["<br />", " "]))
    for _ in range(chance.randrange(3)):
        edit_at_random(repo, chance)
    repo.commit()
    for _ in range(chance.randint(1, 2)):
        edit_at_random(repo, chance)
    narrowed(repo)


def test_an_old_fault_in_another_section_is_not_read(repo):
    furnish(repo).edit(TYPES, "F0 of T1 is", "F0 of T1 was")
    repo.commit()
    repo.edit(TYPES, "F0 of T2 is", "F0 of T2 was")
    report = narrowed(repo)
    assert [each["level"] for each in report["findings"]] == ["error"]
    assert report["summary"]["held_back"] == 0


def test_a_page_that_is_far_behind_in_other_sections_fails_no_change(repo):
    furnish(repo)
    for number in (1, 2, 3, 4, 5, 7):  # no witness is among these
        repo.edit(TYPES, f" of T{number} is", f" of T{number} was", -1)
    repo.commit()
    repo.edit(TYPES, "F0 of T8 is", "F0 of T8 was")
    assert [each["level"] for each in narrowed(repo)["findings"]] == ["warning"]


def test_a_spelling_that_only_a_distant_section_shows(repo):
    """The newest generator writes one break for a paragraph, and this page's writes two."""
    furnish(repo).edit(TYPES, "F0 of T1 is set\n", "F0 of T1 is set\n\t//\n")
    repo.edit(TYPES, "F1 of T1 is set\n", "F1 of T1 is set\n\t//\n")
    repo.edit(PAGE, "of T1 is set<br />", "of T1 is set<br /><br />", 2)
    repo.commit()
    repo.edit(TYPES, "F0 of T8 is set\n", "F0 of T8 is set\n\t//\n")
    (finding,) = narrowed(repo)["findings"]
    assert finding["expected"] == "F0 of T8 is set<br /><br />by its owner."


def test_an_edit_to_one_page_lists_the_other_that_has_the_fault(repo):
    furnish(repo).write("other/api.md", repo.read(PAGE).replace("F0 of T1 is", "F0 of T1 was"))
    repo.commit()
    repo.edit(PAGE, "F0 of T1 is", "F0 of T1 was")
    (finding,) = narrowed(repo)["findings"]
    assert {place["file"] for place in finding["related"]} == {PAGE, "other/api.md"}


def test_a_label_that_only_distant_sections_show_is_no_part_of_the_text(repo):
    furnish(repo)
    for number in (1, 2, 3, 8):
        repo.edit(PAGE, f"F0 of T{number} is", f"**Since** F0 of T{number} is")
    repo.commit()
    repo.edit(TYPES, "F0 of T8 is", "F0 of T8 was")
    (finding,) = narrowed(repo)["findings"]
    assert finding["actual"] == "F0 of T8 is set<br />by its owner."


def test_a_field_or_a_type_that_is_gone(repo):
    furnish(repo).commit()
    repo.edit(TYPES, "type T8 struct", "type U8 struct")
    repo.edit(TYPES, '\t// F0 of T9 is set\n\t// by its owner.\n\tF0 int `json:"f0"`\n', "")
    messages = {finding["message"].split(" is ")[0] for finding in narrowed(repo)["findings"]}
    assert messages == {"T8", "T9.f0"}
