"""generated-doc-drift and `fix` agree with the real generators, on random comments."""

import os
import random
import re

import pytest
from helpers.harness import TESTDATA
from helpers.real_doc_generators import CRD, FIXTURE, TARGETS, generate

RULE = "generated-doc-drift"
TYPES = "api/v1/types.go"
SEEDS = range(2 * int(os.environ.get("ORACLE_SEEDS", "1")))
COMMENT = re.compile(r"(?m)(?:^(\t?)//(?! \+).*\n)+")
PHRASES = [
    *("the oven", "is hot", "a|b", "5 < 6", "R&D", '"rye"', "`code`", "`{x}`", "Größe", "don't"),
    *("50%", "see https://example.com/a_b", "(mostly)", "snake_case", "1/2", "a -- b", "{{ x }}"),
]
# Between two lines: nothing, a new paragraph, or the start of a list.
BREAKS = [[], [], [], [""], ["", "- one", "- two", ""]]


def random_comment(chance, indent):
    lines = []
    for number in range(chance.randint(1, 3)):
        lines += chance.choice(BREAKS) if number else []
        lines.append(f"Text {chance.randrange(999)} {' '.join(chance.sample(PHRASES, 3))} ends.")
    return "".join(f"{indent}// {line}".rstrip() + "\n" for line in lines)


def reword(repo, chance, share):
    def one(comment):
        return random_comment(chance, comment[1]) if chance.random() < share else comment[0]

    repo.write(TYPES, COMMENT.sub(one, repo.read(TYPES)).encode())


def test_the_fixture_is_the_generators_output(repo):
    committed = {path: (TESTDATA / FIXTURE / path).read_text() for path in (*TARGETS, CRD)}
    assert generate(repo.copy(FIXTURE).root) == committed


@pytest.mark.parametrize("seed", SEEDS)
def test_check_names_what_they_would_write_and_fix_writes_nothing_else(repo, seed):
    chance = random.Random(seed)
    repo.copy(FIXTURE)
    reword(repo, chance, share=1)
    before = generate(repo.root)
    report = repo.check("--select", RULE)
    assert (report["findings"], report["skipped"]) == ([], [])

    reword(repo, chance, share=0.25)
    named = {place["file"] for finding in repo.findings(RULE) for place in finding["related"]}
    repo.run("fix")
    fixed = {path: repo.read(path) for path in TARGETS}
    left = {place["file"] for finding in repo.findings(RULE) for place in finding["related"]}
    after = generate(repo.root)
    assert named == {path for path in TARGETS if before[path] != after[path]}
    assert left == {path for path in TARGETS if fixed[path] != after[path]}
    assert left <= {"docs/api.html", "docs/api.md", "docs/api.adoc"}
    for path in left:
        assert set(fixed[path].split("\n")) <= {*before[path].split("\n"), *after[path].split("\n")}
