"""The descriptors of an OLM ClusterServiceVersion, which operator-sdk takes from the comments."""

from collections.abc import Iterator
from functools import partial

import yaml

from crddoc.controllergen import goyaml
from crddoc.files.tree import Tree, ancestors, join, parent
from crddoc.readers.yaml import as_list, compose, dig, load
from crddoc.regexes import lazy_regex
from crddoc.rules.generated_docs import spellings
from crddoc.rules.generated_docs.shapes.schemas import yaml_replacement
from crddoc.rules.generated_docs.shapes.shape import OWN_TEXT, Entry, Section, Shape

_INDEX = lazy_regex(r"\[\d++\](?=\.|\[)")
_DESCRIPTORS = {"specDescriptors": "spec", "statusDescriptors": "status"}


def _sections(source: str, path: str) -> Iterator[Section]:
    trail = compose(source, path).trail(("spec", "customresourcedefinitions", "owned"))
    for crd in _items(trail[2][1] if len(trail) == 3 else None):
        group = _text(crd, "name").partition(".")[2]
        section = partial(Section, f"{group}/{_text(crd, 'version')}", _text(crd, "kind"))
        if own_text := _entry(OWN_TEXT, crd, source):
            yield section(own_text.start, partial(iter, [own_text]))
        for key, root in _DESCRIPTORS.items():
            for descriptor in _items(crd.get(key)):
                # An index stays on the last step: no comment describes the items of a list.
                *above, name = _INDEX.sub("", _text(descriptor, "path")).split(".")
                if not name.endswith("]") and (entry := _entry(name, descriptor, source)):
                    yield section(entry.start, partial(iter, [entry]), (root, *above))


def _items(node: yaml.Node | None) -> Iterator[dict[str, yaml.Node]]:
    for item in node.value if isinstance(node, yaml.SequenceNode) else ():
        if isinstance(item, yaml.MappingNode):
            yield {str(key.value): value for key, value in item.value}


def _text(item: dict[str, yaml.Node], key: str) -> str:
    node = item.get(key)
    return str(node.value) if isinstance(node, yaml.ScalarNode) else ""


def _entry(name: str, item: dict[str, yaml.Node], source: str) -> Entry | None:
    if not (text := _text(item, "description")):
        return None
    start, end = item["description"].start_mark.index, item["description"].end_mark.index
    return Entry(name, text, start, start + len(source[start:end].rstrip()))


def _is_in_project_file(tree: Tree, path: str, section: Section) -> bool:
    """operator-sdk describes only the kinds in `PROJECT`. It keeps what is written of the rest."""
    candidates = (join(directory, "PROJECT") for directory in ancestors(parent(path)))
    project_file = next(filter(tree.is_file, candidates), None)
    if project_file is None:
        return True
    version = section.package_hint.rpartition("/")[2]
    return (version, section.type_name) in tree.memo(_listed_kinds, project_file)


def _listed_kinds(tree: Tree, path: str) -> set[tuple[str, str]]:
    resources = as_list(dig(load(tree.text(path), path), "resources"))
    return {(str(dig(each, "version")), str(dig(each, "kind"))) for each in resources}


CLUSTER_SERVICE_VERSION = Shape(
    tools=("operator-sdk",),
    sections=_sections,
    field_spellings=spellings.AS_IN_CRD,
    replacement=partial(yaml_replacement, width=goyaml.WIDTH),
    writes=_is_in_project_file,
    signatures=("kind: ClusterServiceVersion",),
    lists_every_field=False,
    mixes_versions=True,
)
