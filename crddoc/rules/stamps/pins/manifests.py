"""The images in manifests, kustomizations and chart values."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from crddoc.errors import ReadError
from crddoc.files.tree import Tree
from crddoc.readers.helm.masking import PLACEHOLDER, mask_actions
from crddoc.readers.yaml import Keys, compose, split_documents
from crddoc.regexes import lazy_regex

DIGEST = "a digest"
YAML_ENDINGS = (".yaml", ".yml")

_REFERENCE = lazy_regex(
    r"(?:oci://|docker://)?((?:[\w.-]++:[0-9]++/)?[A-Za-z0-9][\w./-]*+)"
    r"(?::(\w[\w.+-]*+))?(@sha256:\w++)?"
)
_IMAGE_KEYS = ("image", "Image", "IMAGE", "mageName", "mageRef")
_NAME_KEYS = ("repository", "repo", "image", "name")  # in the order that they are joined
_TAG_KEYS = ("tag", "imageTag", "version")
_PROSE_KEYS = ("description", "example")
_NO_VALUE = ("null", "~", "true", "false")

_HINTS = (b"mage", b"MAGE", b"repo")
_SCHEMA = b"openAPIV3Schema:"  # what a CRD's descriptions say of images is documentation
# Each of these searches starts with a literal, which makes it fast.
_VALUE = rb"""["']?+ *+[:=]\s*+(?:[>|]-?\s*+)?["']?+(?:\{\{[^}]*+\}\}/)?+(\w[\w./:-]*+)"""
_IMAGE_VALUES = (
    lazy_regex(rb"mage(?:Name|Ref)?+" + _VALUE),
    lazy_regex(rb"repo(?:sitory)?+" + _VALUE),
)
_OTHER_NAMES = (
    lazy_regex(rb"/([\w.-]++(?:/\w++)?):\w"),  # in a flag or an environment variable
    lazy_regex(rb"mage:\s++(?:\w++:.*+\s++){0,3}?name" + _VALUE),
    lazy_regex(rb"ame: *+([\w./:-]++)\s++new[NT]"),  # in a kustomization
    lazy_regex(rb"newName" + _VALUE),
)


class Scalar(NamedTuple):
    text: str
    line: int


NO_SCALAR = Scalar("", 1)
Scalars = dict[str, Scalar]


class Image(NamedTuple):
    name: str  # with its registry, if that is written; "" for a tag that only overrides another
    tag: str  # "" where a chart leaves it to `appVersion`
    file: str
    line: int
    keys: Keys = ()  # where it stands in a chart's values
    replaces: str = ""  # the image that a kustomization swaps for this one


def search_images(tree: Tree, path: str) -> list[str]:
    """The values of keys such as `image`, found without parsing the file."""
    return _search(tree, path, _IMAGE_VALUES)


def search_other_names(tree: Tree, path: str) -> list[str]:
    """What else in a file may be the name of an image."""
    return _search(tree, path, _OTHER_NAMES)


def _search(tree: Tree, path: str, patterns: Iterable[re.Pattern[bytes]]) -> list[str]:
    source = tree.memo(_searchable, path)
    return sorted({one.decode() for pattern in patterns for one in pattern.findall(source)})


def _searchable(tree: Tree, path: str) -> bytes:
    return b"\n".join(document for document, _ in _documents_with_images(tree, path))


def _documents_with_images(tree: Tree, path: str) -> Iterator[tuple[bytes, int]]:
    for document, line in split_documents(tree.source(path)):
        if _SCHEMA not in document and any(hint in document for hint in _HINTS):
            yield document, line


def read_images(tree: Tree, path: str) -> list[Image]:
    images: list[Image] = []
    for document, line in _documents_with_images(tree, path):
        text = document.decode(errors="replace")
        text = mask_actions(text)[0] if "{{" in text else text
        with suppress(ReadError):  # some templates are YAML only once they are rendered
            for keys, scalars in mappings(text, path, line).items():
                images += _whole_images(path, keys, scalars)
                images += _kustomized_image(path, scalars)
                images += _split_image(path, keys, scalars)
    return images


def mappings(text: str, file: str, first_line: int = 1) -> dict[Keys, Scalars]:
    """The scalars of each mapping and list, as they are written. Raises ReadError."""
    found: dict[Keys, Scalars] = {}
    for entry in compose(text, file, first_line).entries():
        node = entry.value
        if isinstance(node.value, str) and node.value not in _NO_VALUE:
            opens_block = getattr(node, "style", None) in ("|", ">")
            line = first_line + node.start_mark.line + int(opens_block)
            scalars = found.setdefault(entry.keys[:-1], {})
            scalars[str(entry.keys[-1])] = Scalar(node.value.strip(), line)
    return found


def tagged(text: str, file: str, line: int) -> Image | None:
    """The image that a text is, if it has a tag or a digest."""
    match = _REFERENCE.fullmatch(text)
    if match and (match[2] or match[3]):
        return Image(match[1], match[2] or DIGEST, file, line)
    return None


def _whole_images(file: str, keys: Keys, scalars: Scalars) -> Iterator[Image]:
    """`image: a/b:1`, `--image=q.io/a/b:1`, and `mainImage` beside `mainImageTag`."""
    is_list = keys[-1:] == ("images",)
    for key, (text, line) in scalars.items():
        is_image_key = key.endswith((*_IMAGE_KEYS, "repository")) or is_list
        if not is_image_key and "/" not in text:
            continue
        # Only the registry may be left to a template.
        text = text.rpartition(PLACEHOLDER + "/")[2].rpartition("=")[2]
        if is_image_key and key != "image" and key + "Tag" in scalars:
            tag, line = scalars[key + "Tag"]
            text += f":{tag}"
        image = tagged(text, file, line)
        if image and key not in _PROSE_KEYS and (is_image_key or _has_registry(image)):
            yield image._replace(keys=(*keys, key))


def _has_registry(image: Image) -> bool:
    host, slash, _ = image.name.partition("/")
    return bool(slash) and "." in host


def _kustomized_image(file: str, scalars: Scalars) -> Iterator[Image]:
    if "newTag" in scalars:
        old, new = (scalars.get(key, NO_SCALAR).text for key in ("name", "newName"))
        yield Image(new or old, scalars["newTag"].text, file, scalars["newTag"].line, (), old)


def _split_image(file: str, keys: Keys, scalars: Scalars) -> Iterator[Image]:
    """An image whose name and tag have a key each."""
    is_block = str(keys[-1]).endswith(_IMAGE_KEYS) if keys else False
    if not is_block and scalars.keys().isdisjoint(("image", "tag")):
        return
    name, tag = _split_name(scalars, is_block), _split_tag(scalars)
    if PLACEHOLDER in tag.text or "$" in tag.text:
        return
    is_untagged_name = _REFERENCE.fullmatch(name.text) and not tagged(name.text, file, name.line)
    is_override = is_block and tag.text and not name.text
    if is_untagged_name or is_override:
        yield Image(name.text, tag.text, file, (tag if tag.text else name).line, keys)


def _split_name(scalars: Scalars, is_block: bool) -> Scalar:
    """`name` is the image's only in a block that is all about the image."""
    name_keys = _NAME_KEYS if is_block and "image" not in scalars else _NAME_KEYS[:-1]
    parts = [scalars[key] for key in name_keys if key in scalars]
    return Scalar("/".join(part.text for part in parts), parts[-1].line) if parts else NO_SCALAR


def _split_tag(scalars: Scalars) -> Scalar:
    for key in _TAG_KEYS:
        text, line = scalars.get(key, NO_SCALAR)
        if text:
            return Scalar(text.partition("@")[0] or DIGEST, line)
    return NO_SCALAR
