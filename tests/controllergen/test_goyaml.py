"""The generator's way of writing YAML, and of forming plurals."""

import random

import pytest
from helpers.harness import TESTDATA
from helpers.random_api import ODD_KEYS, ODD_STRINGS
from helpers.random_go import WHOLE_LINES, WORDS

from crddoc.controllergen.goyaml import dump, file_text
from crddoc.controllergen.plurals import plural_of
from crddoc.controllergen.release import Release
from crddoc.readers.yaml import load_all

GOLDEN = sorted((TESTDATA / "golden").glob("*/*.yaml"))


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_the_generators_files_come_back_from_their_data(path):
    text = path.read_text()
    [body] = load_all(text, path.name)
    assert file_text(body) == text


def test_keys_are_in_natural_order():
    keys = ["Ab", "a-b", "a_b", "a2", "a10", "aB", "ab"]
    assert dump(dict.fromkeys(reversed(keys), 0)) == "".join(f"{key}: 0\n" for key in keys)


@pytest.mark.parametrize(
    ("text", "spelled"),
    [
        *[(text, f'"{text}"') for text in ("y", "1e3", "1:20", "2024-02-29", "", ".inf")],
        *[(text, text) for text in ("=", "<<", "2024-02-30", "1.2.3")],
        ("a: b", "'a: b'"),
        ("a\n\n", "|+\n  a\n"),
    ],
)
def test_strings_are_quoted_only_where_go_yaml_would_misread_them(text, spelled):
    assert dump({"key": text}) == f"key: {spelled}\n"


def random_data(rng, depth=0):
    children = range(rng.randint(0 if depth else 1, 3))
    match rng.randrange(2 if depth == 0 else 4) if depth < 4 else 2:
        case 0:
            return {rng.choice(ODD_KEYS): random_data(rng, depth + 1) for _ in children}
        case 1:
            return [random_data(rng, depth + 1) for _ in children]
        case 2:
            words = rng.choices([*WORDS, *WHOLE_LINES, *ODD_STRINGS], k=rng.choice([1, 1, 40]))
            return rng.choice([" ", " ", "\n"]).join(words)
    return rng.choice([None, True, 0, -7, 2**63, 0.5, 1e-9, 1.5e30])


@pytest.mark.parametrize("seed", range(3))
def test_what_is_written_at_any_column_reads_back(seed):
    rng = random.Random(seed)
    for _ in range(200):
        data, column = random_data(rng), rng.randrange(100)
        text = dump(data, column, rng.choice([80, None]))
        assert load_all(text, "dumped") == [data]
        assert len(text) - len(text.lstrip(" ")) == column


@pytest.mark.parametrize(
    ("kind", "oldest", "early", "latest"),
    [
        ("NetworkPolicy", "networkpolicies", "networkpolicies", "networkpolicies"),
        ("Gateway", "gateways", "gateways", "gateways"),
        ("Redis", "redis", "redis", "redis"),
        ("CoreDNS", "coredns", "coredns", "corednses"),
        ("HTTPAlias", "httpaliases", "httpaliases", "httpaliases"),
        ("XYAlias", "xyalias", "xyalias", "xyalias"),
        ("Reboot", "rebeet", "reboots", "reboots"),
        ("Leaf", "leafs", "leafs", "leaves"),
        ("Postgres", "postgres", "postgres", "postgres"),
        ("ClusterIndex", "clusterindices", "clusterindices", "clusterindices"),
    ],
)
def test_plurals_follow_the_release(kind, oldest, early, latest):
    plurals = [plural_of(kind, Release(minor)) for minor in (8, 11, 12)]
    assert plurals == [oldest, early, latest]
