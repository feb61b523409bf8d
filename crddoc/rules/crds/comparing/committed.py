"""A committed copy, loaded, and the parts of it that Helm prints."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from crddoc.files.tree import Tree
from crddoc.readers.crd.discover import is_chart_template
from crddoc.readers.crd.model import Crd, Version, versions
from crddoc.readers.helm.actions import ACTION
from crddoc.readers.helm.masking import PLACEHOLDER, render_literals
from crddoc.readers.yaml import Keys, dig
from crddoc.regexes import lazy_regex
from crddoc.schema.walk import walk

# Some chart generators quote an action with the backticks that the comment already had around it.
_QUOTED_BY_OWN_BACKTICKS = lazy_regex(r"\{\{(`\{\{[^`]*\}\}`)\}\}")


class Committed:
    def __init__(self, tree: Tree, crd: Crd, going: dict[Keys, Any]) -> None:
        """Raises ReadError."""
        self.crd = crd
        self.going = going  # the labels and annotations that the generator's own file is losing
        self.body = crd.load()
        self.versions = versions(self.body)
        self.is_template = is_chart_template(tree, crd.file) or bool(crd.document.actions)

    @cached_property
    def library_text(self) -> str:
        """The description of `apiVersion`: nobody edits it, so its shape is the generator's."""
        for version in self.versions:
            text = dig(version.schema, "properties", "apiVersion", "description")
            if isinstance(text, str):
                return text
        return ""

    @cached_property
    def descriptions(self) -> list[str]:
        nodes = (node for version in self.versions for _, node in walk(version.schema or {}))
        texts = (node.get("description") for node in nodes)
        return [text for text in texts if text and isinstance(text, str)]

    @property
    def has_descriptions(self) -> bool:
        return bool(self.library_text or self.descriptions)

    @property
    def looks_hand_written(self) -> bool:
        """Every generator writes `apiVersion`, and leaves the keys of a schema in order."""
        return not all(has_api_version(one) and _is_sorted(one) for one in self.versions)

    def renders_as(self, actual: Any, expected: Any) -> bool:
        """Whether a value is the expected one, with its braces protected from Helm."""
        if not (self.is_template and "{{" in str(actual)):
            return False
        spellings = (render_literals, lambda text: _QUOTED_BY_OWN_BACKTICKS.sub(r"\1", text))
        return any(_with_texts(actual, spell) == expected for spell in spellings)

    def rendered(self, actual: Any) -> Any:
        return _with_texts(actual, render_literals) if self.is_template else actual

    def prints_value(self, actual: Any, expected: Any) -> bool:
        """Whether a value has an action that is not just the Go's own text."""
        if not self.is_template:
            return False
        text, own_text = _all_text(actual), _all_text(expected)
        actions = (match[0] for match in ACTION.finditer(text))
        printing = (action for action in actions if render_literals(action) == action)
        return PLACEHOLDER in text or any(action not in own_text for action in printing)

    def prints_into(self, keys: Keys) -> bool:
        """Whether an action prints whole lines into the mapping at these keys."""
        if not self._printing_lines:
            return False
        document = self.crd.document
        trail = document.positions.trail((*self.crd.keys, *keys))
        if not trail:
            return False
        key, mapping = trail[-1]
        first = document.first_line + key.start_mark.line
        last = document.first_line + mapping.end_mark.line + 1
        return any(first <= line <= last for line in self._printing_lines)

    @cached_property
    def _printing_lines(self) -> list[int]:
        actions = self.crd.document.actions
        return [action.line for action in actions if action.prints and action.alone]


def has_api_version(version: Version) -> bool:
    return dig(version.schema, "properties", "apiVersion") is not None


def _is_sorted(version: Version) -> bool:
    nodes = (version.schema, dig(version.schema, "properties", "spec"))
    return all(list(node) == sorted(node, key=str) for node in nodes if isinstance(node, dict))


def _with_texts(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of some data, with a function applied to each string in it."""
    if isinstance(value, dict):
        return {key: _with_texts(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_texts(item, change) for item in value]
    return change(value) if isinstance(value, str) else value


def _all_text(value: Any) -> str:
    if isinstance(value, dict):
        return _all_text([*value, *value.values()])
    return "\n".join(map(_all_text, value)) if isinstance(value, list) else str(value)
