"""Images in manifests, kustomizations and chart values.

Files are read by line: a chart's templates are not YAML, and a bundle may be megabytes long.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from crddoc import limits
from crddoc.files.tree import Tree
from crddoc.rules.stamps.pins.images import DIGEST, REFERENCE, Found, Image, Setting, tagged

Fields = dict[str, tuple[str, int]]  # the value and line of each key of one mapping

_SEPARATOR = re.compile(rb"\n---")
_SECTION = re.compile(rb"\n(?=[\w.-]++: *+\n)")  # a top-level mapping of a values file
# Most documents name no image, or leave it to a template. Each search starts with a literal.
_IMAGE_HINTS = [
    re.compile(
        rb"""mage(?:s|Name|Ref)?+["']?+ *+[:=]\s*+["']?+(?!\{\{(?![^\n]{0,80}?\}\}/[\w./-]++:\w))"""
    ),
    re.compile(rb"""repository["']?+ *+: *+["']?+\w"""),
    re.compile(rb"""MAGE\w{0,60}+["']?+(?::|\s++value:)"""),
]
_GROUP = re.compile(rb" group: ([\w.-]++)")
_KIND = re.compile(rb"   kind: (\w++)")
_VERSION_HINT = re.compile(rb" version: ")
_ENTRY = re.compile(
    r"""\n(?=[ ]*+[^\#\n])
    # Most lines hold a plain value that is no part of an image, and change no nesting.
    (?![ ]*+[\w.-]++(?<!mage|MAGE|name|Name|sion|tory|eRef|repo)(?<![tT]ag)
        :[ ][\w"'\[][^\n:{]*+(?!.))
    ([ ]*+(?:-[ ]++)?)(?:["']?([\w.-]++)["']?[ ]*+:(?=\s|\Z)|(?=["']?--|\{))
    # A long value may be folded onto the next line.
    ((?:[ ]*+(?:[>|]-?)?\n[ ]++(?=[\w./-]++:\w\S*+(?!.)))?[^\n]*+)""",
    re.VERBOSE,
)
_FLOW_MAPPING = re.compile(r"(?<!\{)\{[^{}]*+\}")
_FLOW_ENTRY = re.compile(r"""[{,] *+["']?(\w++)["']? *+: *+["']?([^\s,{}"']*+)""")
_TAG_KEYS = ("tag", "imageTag", "version")
_IMAGE_KEYS = ("image", "Image", "IMAGE", "mageName", "mageRef")
_PART_KEYS = frozenset((*_TAG_KEYS, "repository", "repo", "name", "newName", "newTag"))
_NO_VALUE = ("", "null", "~", "true", "false")


def read_manifest(tree: Tree, path: str) -> Found:
    source = tree.source(path)
    found = Found([], [], [])
    is_values = path.endswith("values.yaml")
    hints = [*_IMAGE_HINTS, _VERSION_HINT] if is_values else _IMAGE_HINTS
    line = counted = 0
    for start, end in _documents(source, _SECTION if is_values else _SEPARATOR):
        # What a CRD's descriptions say of images is documentation.
        if (schema := source.find(b"openAPIV3Schema:", start, end)) >= 0:
            names = (pattern.search(source, start, schema) for pattern in (_GROUP, _KIND))
            group, kind = (name[1].decode() if name else "" for name in names)
            found.kinds.append((group, kind))
        elif any(hint.search(source, start, end) for hint in hints):
            line, counted = line + source.count(b"\n", counted, start), start
            for keys, fields in _mappings(source[start:end].decode(errors="replace"), line + 1):
                found.images.extend(_images(keys, fields))
                if is_values and keys and "version" in fields:  # `talos: {version: v1.9}`
                    text, at = fields["version"]
                    if "." in (version := _scalar(text)) and "{{" not in version:
                        found.settings.append(Setting(keys[-1], version, at))
    return found


def _documents(source: bytes, separator: re.Pattern[bytes]) -> Iterator[tuple[int, int]]:
    """Their spans, for copying the megabytes of CRDs in a bundle takes longer than the rest."""
    cuts = [match.span() for match in separator.finditer(source)]
    for (_, start), (end, _) in pairwise([(0, 0), *cuts, (len(source), 0)]):
        yield start, end


def _mappings(text: str, line: int) -> Iterator[tuple[tuple[str, ...], Fields]]:
    """Each mapping with the keys that lead to it. A flag in a list is a mapping of its own."""
    text = "\n" + text
    stack: list[tuple[int, tuple[str, ...], Fields]] = []  # by column
    line, position, last_key = line - 1, 0, ""
    for entry in _ENTRY.finditer(text):
        indent, key, rest = entry.groups()
        line, position = line + text.count("\n", position, entry.start() + 1), entry.start() + 1
        if "\n" in rest:
            rest, line, position = rest.partition("\n")[2], line + 1, entry.end()
        if "{" in rest and ":" in rest:
            for flow in _FLOW_MAPPING.findall(rest):
                keys = (*(stack[-1][1] if stack else ()), key or "")
                yield keys, {name: (value, line) for name, value in _FLOW_ENTRY.findall(flow)}
        if key is None:
            yield (), {"flag": (rest.partition("=")[2].rstrip("\"' "), line)}
            continue
        column = len(indent)
        while stack and stack[-1][0] > column - ("-" in indent):
            _, keys, fields = stack.pop()
            last_key = keys[-1] if keys else ""
            if fields:
                yield keys, fields
        if not stack or stack[-1][0] < column:
            keys = (*stack[-1][1][: limits.NESTING], last_key) if stack else ()
            stack.append((column, keys, {}))
        last_key = key
        if key in _PART_KEYS or key.endswith((*_IMAGE_KEYS, "ImageTag")) or ":" in rest:
            stack[-1][2][key] = rest, line
    yield from (mapping[1:] for mapping in stack if mapping[2])


def _scalar(text: str) -> str:
    text = text.partition(" #")[0].strip()
    if text.startswith("&"):
        text = text.partition(" ")[2].strip()
    text = text.strip("\"'")
    return "" if text in _NO_VALUE else text


def _images(keys: tuple[str, ...], fields: Fields) -> Iterator[Image]:
    names: Fields = {}
    in_images = bool(keys) and keys[-1] == "images"
    for key, (text, line) in fields.items():
        is_image = key.endswith(_IMAGE_KEYS) or key in ("repository", "repo") or in_images
        if not is_image and (":" not in text or key in ("description", "example")):
            continue
        value = _scalar(text)
        if is_image and "}}/" in value:  # only the registry is left to a template
            value = value.rpartition("}}/")[2]
        if found := next(tagged(value, line, needs_registry=not is_image), None):
            yield found._replace(keys=(*keys, key))
        elif key != "image" and is_image and value and (own := fields.get(key + "Tag")):
            yield from tagged(f"{value}:{_scalar(own[0])}", own[1])
        elif key in ("image", "repository", "repo") and value:
            names["repository" if key == "repo" else key] = value, line
    if "newTag" in fields:
        old, new, tag = (_scalar(fields.get(k, ("",))[0]) for k in ("name", "newName", "newTag"))
        yield Image(new or old, tag, fields["newTag"][1], replaces=old)
    elif names or (keys and keys[-1].endswith(_IMAGE_KEYS)):
        yield from _split_image(keys, fields, names)


def _split_image(keys: tuple[str, ...], fields: Fields, names: Fields) -> Iterator[Image]:
    """An image whose name and tag have a key each."""
    is_block = bool(keys) and keys[-1].endswith(_IMAGE_KEYS)
    if is_block and "name" in fields and "image" not in names:
        names["name"] = _scalar(fields["name"][0]), fields["name"][1]
    parts = [names[key] for key in ("repository", "image", "name") if key in names]
    name = "/".join(part for part, _ in parts if part)
    tags = [(_scalar(fields[key][0]), fields[key][1]) for key in _TAG_KEYS if key in fields]
    tag, line = next((found for found in tags if found[0]), ("", parts[-1][1] if parts else 0))
    if "{{" in tag or "$" in tag or not (REFERENCE.fullmatch(name) if name else tag):
        return
    if is_block or "image" in names or "tag" in fields:
        yield Image(name, tag.partition("@")[0] or (tag and DIGEST), line, keys=keys)
