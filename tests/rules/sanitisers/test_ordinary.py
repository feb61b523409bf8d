"""Whole sanitisers as people write them pass, and each fails when one line comes or goes.

In the fixtures, `// listed: NAME` marks a line that the list needs, and `// unlisted: CODE` is a
line that the list does not allow.
"""

import pytest
from helpers.harness import TESTDATA, Repo

FILES = sorted((TESTDATA / "sanitisers" / "ordinary").glob("*/*.go"))


def variants():
    """By name: the source, and words that a finding must have."""
    for file in FILES:
        lines = file.read_text().splitlines()
        yield file.stem, ("\n".join(lines), None)
        for at, line in enumerate(lines):
            above, below = lines[:at], lines[at + 1 :]
            if name := line.partition("// listed: ")[2]:
                yield f"{file.stem}{at + 1}", ("\n".join(above + below), name)
            if code := line.partition("// unlisted: ")[2]:
                yield f"{file.stem}{at + 1}", ("\n".join([*above, code, *below]), "its doc comment")


VARIANTS = dict(variants())


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("ordinary"))
    for name, (source, _) in VARIANTS.items():
        repo.write(f"{name}/f.go", source.encode())
    return repo.check("--select", "sanitisation-list")


@pytest.mark.parametrize("name", VARIANTS)
def test_variant(report, name):
    file, (_, words) = f"{name}/f.go", VARIANTS[name]
    found = [one["message"] for one in report["findings"] if one["file"] == file]
    assert [one for one in report["skipped"] if one["file"] == file] == []
    assert len(found) == (1 if words else 0), found
    assert all(words in message for message in found), found
