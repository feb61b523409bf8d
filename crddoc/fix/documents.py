"""Rewrites one document to hold other data, and proves that it then holds exactly that."""

import re
from collections.abc import Iterable
from typing import Any

import yaml

from crddoc.controllergen.goyaml import file_text
from crddoc.errors import ReadError
from crddoc.fix.block import Block
from crddoc.fix.notation import UnsafeChangeError
from crddoc.fix.order import KeyOrder
from crddoc.fix.splice import Splice, in_order, spliced
from crddoc.fix.splicer import Splicer, holds
from crddoc.fix.style import YamlStyle, learn_style
from crddoc.readers.crd.model import Document
from crddoc.readers.helm.masking import MaskedAction, render_literals
from crddoc.readers.yaml import comments
from crddoc.regexes import lazy_regex
from crddoc.schema.compare import same_value

# Back quotes need no escaping in any of YAML's styles.
_BRACES = "{{`{{`}}"
_OWN_BRACES = lazy_regex(r'\{\{ ?(["`])\{\{\1 ?\}\}')
_OWN_CLOSING_BRACES = lazy_regex(r'\{\{ ?(["`])\}\}\1 ?\}\}')


class Respeller:
    """Writes data the way that one document does."""

    def __init__(self, model: Document, whole_file: str, is_template: bool) -> None:
        self._text = model.text
        self._is_template = is_template or bool(model.actions)
        self._order = KeyOrder(model.parse().data, model.is_json)
        self.style = YamlStyle() if model.is_json else learn_style(self._text, whole_file)

    def splices(self, document: Document, data: Any, keeps_actions: bool = True) -> list[Splice]:
        """What makes a document hold `data`. Raises UnsafeChangeError."""
        text, parsed = document.text, document.parse()
        block = Block(text, parsed.masked or text, self.style, self._order)
        try:
            found = in_order(Splicer(self._order).change(block, block.root, parsed.data, data))
            found = [splice._replace(text=self._for_helm(splice.text)) for splice in found]
            result = Document(document.file, spliced(text, found).encode(), 1).parse()
        except (ReadError, yaml.YAMLError):
            raise UnsafeChangeError("its layout is not one that crddoc can change") from None
        if keeps_actions and _logic(result.actions) != _logic(parsed.actions):
            raise UnsafeChangeError("a Helm action stands in what would be removed")
        if not holds(result.data, data):
            raise UnsafeChangeError(
                "more would change than is meant to, through an alias or a merge"
            )
        return found

    def regenerated(self, document: Document, data: Any) -> list[Splice]:
        """For the generator's own file: its very bytes, which mends what was typed by hand.

        A file with comments, or one that a formatter has been over, is spliced like any other.
        """
        splices = self.splices(document, data)
        if self._is_template or document.is_json or self.style.list_indent:
            return splices
        text, wanted = document.text, file_text(data)
        if spliced(text, splices) == wanted or any(comments(text)):
            return splices
        result = Document(document.file, wanted.encode(), 1).parse()
        return [Splice(0, len(text), wanted)] if same_value(result.data, data) else splices

    def _for_helm(self, text: str) -> str:
        """Text that Helm renders as itself, escaped as the document escapes its own."""
        if not (self._is_template and re.search(r"\{\{|\}\}", text)):
            return text
        opening = _OWN_BRACES.search(self._text)
        closing = _OWN_CLOSING_BRACES.search(self._text)
        if not opening or ('"' in opening[0] and re.search(r'[:-] "', text)):
            return text.replace("{{", _BRACES)
        escapes = {"{{": opening[0], "}}": closing[0] if closing else "}}"}
        return re.sub(r"\{\{|\}\}", lambda braces: escapes[braces[0]], text)


def _logic(actions: Iterable[MaskedAction]) -> list[str]:
    """The actions that do more than print braces."""
    return [action.text for action in actions if render_literals(action.text) == action.text]
