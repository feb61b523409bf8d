"""The files of a chart."""

from crddoc.files.tree import Tree


def read_bytes(tree: Tree, path: str) -> bytes:
    """For `Tree.memo`: both rules go through every template."""
    return tree.read(path)
