"""Seeded shuffles of the words and lines that the readers act on."""

import random

from helpers.claimkit import comment

from crddoc.files.directory import Directory
from crddoc.rules.comments.temporary_wording import endless_notes, may_hold_note
from crddoc.rules.stamps.comments.values import read_values_comments
from crddoc.rules.stamps.pins.manifests import read_manifest
from crddoc.rules.stamps.pins.sources import read_constants, read_dockerfile

WORDS = """
    Redis upstream the ChainDrive sprocket-controller operator rejects ignored by in default is not
    will checked against as of version v1.5 1.19.x 16 >= + or later , . ( ) ` " 's : - if empty to
    for now temporary hack TODO #1 https://redis.io/issues/1 é
"""
LINES = """
image:|- image: a/b:1|repository: a/b|tag: 1.2|name: b|newTag: v1|a:|- --image=q.io/a:1|---|- {
image: {tag: 1}|# -- x|## @param {a} b - c|a: >|version: 1.2|ARG A=$A|FROM ${A:-b} AS|# a: b|
"""


def test_any_words_give_sentences_of_the_comment(judge, unsieved_judge):
    rng, words = random.Random(6), WORDS.split()
    seen = 0
    for _ in range(1500):
        text = "".join(rng.choice(words) + rng.choice("   \n") for _ in range(rng.randrange(20)))
        found = [*judge.unstamped(comment(text)), *judge.point_stamps(comment(text))]
        assert judge.unstamped(comment(text)) == unsieved_judge.unstamped(comment(text)), text
        for sentence in (item.sentence for item in found):
            assert text[sentence.start : sentence.end].split() == sentence.text.split()
        assert may_hold_note(f" {text}".encode()) or not list(endless_notes(text))
        seen += len(found)
    assert seen > 20


def test_any_lines_give_places_in_the_file(tmp_path):
    rng, lines = random.Random(6), LINES.replace("\n", "|").split("|")
    tree, seen = Directory(str(tmp_path)), 0
    for _ in range(400):
        chosen = [" " * rng.choice((0, 2, 4)) + rng.choice(lines) for _ in range(12)]
        (tmp_path / "values.yaml").write_text("\n".join(chosen))
        numbers = [n for found in read_values_comments(tree, "values.yaml") for n in found.lines]
        assert all("#" in chosen[number - 1] for number in numbers)
        for reader in (read_manifest, read_dockerfile, read_constants):
            for image in reader(tree, "values.yaml").images:
                assert image.tag in chosen[image.line - 1] or image.tag == "latest"
                seen += 1
    assert seen > 100
