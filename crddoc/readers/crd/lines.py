"""Use `Crd.lines`."""

from crddoc.readers.crd.model import Crd
from crddoc.readers.yaml.indentation import MOST_SEARCHES

__all__ = ["MOST_SEARCHES", "lines_of"]

lines_of = Crd.lines
