import random

import pytest

from crddoc.readers.versions import exact_numbers, release_numbers, version_order

ASCENDING = [
    "v0.0.0-20240101000000-0123456789ab",
    "v0.9.0",
    "v0.10.0-alpha",
    "v0.10.0-alpha.1",
    "v0.10.0-alpha.beta",
    "v0.10.0-rc.9",
    "v0.10.0-rc.10",
    "v0.10.0",
    "v0.10.1-0.20250101000000-0123456789ab",
    "v2.0.0+incompatible",
]


def test_modules_sort_as_semantic_versions():
    shuffled = random.Random(1).sample(ASCENDING, len(ASCENDING))
    assert sorted(shuffled, key=version_order) == ASCENDING


@pytest.mark.parametrize(
    ("version", "release", "exact"),
    [
        ("v0.16.5", (0, 16, 5), (0, 16, 5)),
        ("1.19.x", (1, 19), ()),
        ("18.6-system-trixie", (18, 6), ()),
        ("v0.17.0-rc.1", (0, 17, 0), ()),
        ("v1.6.1-0.20260101000000-0123456789ab", (), ()),
        ("latest", (), ()),
        ("(devel)", (), ()),
    ],
)
def test_numbers(version, release, exact):
    assert (release_numbers(version), exact_numbers(version)) == (release, exact)
