"""Steps are derived from each shape of code, and nothing else is taken for a step."""

import pytest
from harness import TESTDATA, Repo

RULE = "sanitisation-list"
SHAPES = TESTDATA / "sanitisers" / "shapes"


def deeds(findings):
    """What each finding says the code does, by file and line."""
    return sorted(
        (one["file"], one["line"], one["message"].split(" ", 1)[1].partition(", which")[0])
        for one in findings
    )


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    return Repo(tmp_path_factory.mktemp("shapes")).copy("sanitisers/shapes").check("--select", RULE)


@pytest.mark.parametrize("file", sorted(path.name for path in SHAPES.glob("*.go")))
def test_each_shape_gives_the_step_written_beside_it(shapes, file):
    lines = enumerate((SHAPES / file).read_text().splitlines(), 1)
    wanted = [(file, n, line.partition("// want ")[2]) for n, line in lines if "// want " in line]
    assert [found for found in deeds(shapes["findings"]) if found[0] == file] == wanted
    assert shapes["skipped"] == []
