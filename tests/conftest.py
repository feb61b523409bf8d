import pytest
from harness import Repo


@pytest.fixture
def repo(tmp_path):
    """An empty git repository."""
    return Repo(tmp_path / "repo")
