"""YAML and JSON: their documents, their data, and where each key stands."""

from crddoc.readers.yaml.data import Keys, as_list, as_mapping, children, dig, key_path
from crddoc.readers.yaml.json_text import dump_json, load_json
from crddoc.readers.yaml.loader import load, load_all, load_manifests, plain_scalar, split_documents
from crddoc.readers.yaml.positions import Positions, comments, compose

__all__ = [
    "Keys",
    "Positions",
    "as_list",
    "as_mapping",
    "children",
    "comments",
    "compose",
    "dig",
    "dump_json",
    "key_path",
    "load",
    "load_all",
    "load_json",
    "load_manifests",
    "plain_scalar",
    "split_documents",
]
