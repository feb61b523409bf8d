import pytest
from helpers.harness import Repo


@pytest.fixture
def repo(tmp_path):
    """An empty git repository."""
    return Repo(tmp_path / "repo")


@pytest.fixture
def operator(repo):
    """A git repository that holds the example operator, uncommitted."""
    return repo.copy("operator")
