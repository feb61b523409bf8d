"""What a rule's signature gets it."""

import pytest

from crddoc.analyses import After, Analyses, Before, Focus
from crddoc.engine.run import open_project
from crddoc.project import Project


class Readme:
    def __init__(self, project: Project):
        self.text = project.tree.text("README")


class Narrowed:
    def __init__(self, readme: Readme, focus: Focus):
        self.readme, self.focus = readme, focus


def narrowed(found: Narrowed):
    return found


def both_sides(before: Before[Readme], after: After[Readme]):
    return before.get() and before.get().text, after.get().text


@pytest.fixture
def analyses(repo):
    repo.write("README", "old")
    repo.commit()
    repo.write("README", "new")
    return Analyses(open_project(str(repo.root), since="HEAD"))


def test_only_what_depends_on_the_focus_is_built_again(analyses):
    whole, focused = analyses.get(Narrowed), analyses.call(narrowed, Focus([]))
    assert analyses.call(narrowed) is whole
    assert (whole.focus.findings, focused.focus.findings) == (None, [])
    assert focused.readme is whole.readme


def test_each_side_reaches_the_other(analyses):
    assert analyses.call(both_sides) == ("old", "new")
    assert analyses.base.call(both_sides) == (None, "new")
