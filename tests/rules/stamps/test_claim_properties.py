"""Seeded shuffles of the words and lines that the readers act on."""

import random
from contextlib import suppress

import pytest

from crddoc.errors import ReadError
from crddoc.files.directory import Directory
from crddoc.rules.comments.temporary_wording import endless_notes, may_hold_note
from crddoc.rules.stamps.english import claim_patterns, stamp_patterns
from crddoc.rules.stamps.english.patterns import matches, symbol
from crddoc.rules.stamps.pins.dockerfiles import read_dockerfile
from crddoc.rules.stamps.pins.manifests import read_images
from crddoc.rules.stamps.values_comments import read_values_comments

WORDS = """
    Redis upstream the HelmRelease sprocket-controller operator rejects ignored by in default is not
    will checked against as of version v1.5 1.19.x 16 >= + or later , . ( ) ` " 's : - if empty to
    for now temporary hack TODO #1 https://redis.io/issues/1 é there [ ] ' a/b/ / ** PG16 silently
"""
LINES = """
image:|- image: a/b:1|repository: a/b|tag: 1.2|name: b|newTag: v1|a:|- --image=q.io/a:1|---|- {
image: {tag: 1}|# -- x|## @param {a} b - c|a: >|version: 1.2|ARG A=$A|FROM ${A:-b} AS|# a: b|
"""


def test_any_words_give_sentences_of_the_comment(read):
    rng, words = random.Random(6), WORDS.split()
    seen = 0
    for _ in range(1500):
        text = "".join(rng.choice(words) + rng.choice("   \n") for _ in range(rng.randrange(20)))
        _, claims, stamps = assertions = read(text)
        found = [*claims, *stamps]
        for claim in claims:  # what covers a claim is a stamp that the other rule is given
            assert claim in assertions.unstamped or assertions.stamp_for(claim.component) in stamps
        for sentence in (item.sentence for item in found):
            assert text[sentence.start : sentence.end].split() == sentence.text.split()
        assert may_hold_note(f" {text}".encode()) or not list(endless_notes(text))
        seen += len(found)
    assert seen > 20


@pytest.mark.parametrize("table", [claim_patterns, stamp_patterns])
def test_the_patterns_outside_the_tables_use_known_words(table):
    for name, pattern in vars(table).items():
        if name.isupper() and isinstance(pattern, str):
            assert matches(f"{pattern} | FOCUS", symbol("FOCUS")), name


def test_any_lines_give_places_in_the_file(tmp_path):
    rng, lines = random.Random(6), LINES.replace("\n", "|").split("|")
    seen = 0
    for _ in range(1500):
        chosen = [" " * rng.choice((0, 0, 2)) + rng.choice(lines) for _ in range(4)]
        (tmp_path / "values.yaml").write_text("\n".join(chosen))
        tree = Directory(str(tmp_path))
        with suppress(ReadError):
            for comment in read_values_comments(tree, "values.yaml"):
                assert all("#" in chosen[number - 1] for number in comment.lines)
        images = [*read_images(tree, "values.yaml"), *read_dockerfile(tree, "values.yaml").images]
        for image in images:
            assert (
                image.tag.partition(" ")[0] in "".join(chosen[image.line - 1 :])
                or image.tag == "latest"
            )
        seen += len(images)
    assert seen > 100
