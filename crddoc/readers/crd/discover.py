"""Finds CRDs by content, searching the bytes before anything is parsed."""

import codecs
from collections.abc import Iterator
from typing import NamedTuple

from crddoc.errors import MissingFileError, ReadError
from crddoc.files.tree import Tree, ancestors, decode, parent
from crddoc.readers.crd.model import GENERATOR_ANNOTATION, Crd, Document
from crddoc.readers.helm.charts import is_chart
from crddoc.readers.yaml import as_list, dig, split_documents
from crddoc.readers.yaml.json_text import looks_like_json, split_json
from crddoc.regexes import lazy_regex

SUFFIXES = (".yaml", ".yml", ".json")

KIND = "CustomResourceDefinition"
_KIND_VALUE = rb"""kind["']?\s*:\s*["']?"""
_ANY_KIND = lazy_regex(_KIND_VALUE + KIND.encode() + rb"\b")
_TOP_KIND = lazy_regex(rb"""(?m)^["']?%b(?:%b|\w*List)\b""" % (_KIND_VALUE, KIND.encode()))


class Broken(NamedTuple):
    """A document that looks like a CRD, or a file that might hold one, and cannot be read."""

    error: ReadError
    source: bytes


class CrdFile(NamedTuple):
    crds: list[Crd]
    broken: list[Broken]


def read_crds(tree: Tree, path: str) -> CrdFile:
    """The CRDs in a file. Documents with no schema, such as kustomize patches, are not CRDs."""
    found = CrdFile([], [])
    try:
        source = tree.source(path)
        if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            decode(source, path)  # the search below would pass over it in silence
    except MissingFileError:
        return found
    except ReadError as error:
        return CrdFile([], [Broken(error, b"")])
    if KIND.encode() in source:
        for document in filter(mentions_crd, documents(path, source)):
            _add_document(found, document)
    return found


def _add_document(found: CrdFile, document: Document) -> None:
    source = document.source
    if b"openAPIV3Schema" in source:
        try:
            found.crds.extend(crds_in(document))
        except ReadError as error:
            if declares_crd(document):
                found.broken.append(Broken(error, source))
    elif _is_owed_a_schema(document):
        cause = "a generated CRD has no schema; is it cut short?"
        found.broken.append(Broken(ReadError(document.file, document.first_line, cause), source))


def _is_owed_a_schema(document: Document) -> bool:
    """The generator writes a CRD whole, or else with no versions, as in the nameless `_.yaml`."""
    is_generated = GENERATOR_ANNOTATION.encode() in document.source and "/bases/" in document.file
    return is_generated and b"versions: null" not in document.source


def mentions_crd(document: Document) -> bool:
    """Whether the CRD kind appears at any depth, judged by the bytes alone."""
    return KIND.encode() in document.source and bool(_ANY_KIND.search(document.source))


def declares_crd(document: Document) -> bool:
    """Whether a document that mentions the kind is itself a CRD or a List, by the bytes alone."""
    is_json = document.is_json or document.file.endswith(".json")
    return is_json or bool(_TOP_KIND.search(document.source))


def documents(path: str, source: bytes) -> list[Document]:
    found = [
        Document(path, value, first_line + line - 1)
        for text, first_line in split_documents(source)
        for value, line in (split_json(text) if looks_like_json(text) else [(text, 1)])
    ]
    objects = sum(b"kind" in document.source for document in found)
    for document in found:
        document.has_own_file = objects < 2
    return found


def crds_in(document: Document) -> Iterator[Crd]:
    header = document.header
    if dig(header, "kind") == KIND:
        yield Crd(document, header)
        return
    # A `List`, or the bare list that `jq .items` prints.
    holder = () if document.is_json and isinstance(header, list) else ("items",)
    for index, item in enumerate(as_list(dig(header, *holder))):
        if dig(item, "kind") == KIND:
            yield Crd(document, item, (*holder, index))


def is_chart_template(tree: Tree, path: str) -> bool:
    """Whether Helm renders a file, so that `{{` in it starts an action."""
    return any(
        directory.rpartition("/")[2] == "templates" and is_chart(tree, parent(directory))
        for directory in ancestors(parent(path))
    )
