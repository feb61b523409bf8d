"""What the names of a repository's directories say about the files in them."""

import re

_TEST_DIRECTORIES = frozenset(["test", "tests", "testdata", "testing", "fixture", "fixtures"])


def is_test_directory(name: str) -> bool:
    """Whether a directory of this name holds tests or their data."""
    return name in _TEST_DIRECTORIES or "e2e" in re.split(r"[-_.]", name)


def is_in_tests(directory: str, scope: str = "") -> bool:
    """Whether a directory lies among tests. The checked directory, `scope`, never does."""
    below_scope = directory.removeprefix(scope)
    return any(map(is_test_directory, below_scope.split("/")))
