"""What a repository's helm-docs templates and flags do to the table. Neither is ever run."""

import re
from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple

from crddoc.files.tree import ancestors, join, parent
from crddoc.project import Project
from crddoc.readers.helm.actions import ACTION, STRING
from crddoc.readers.helm.charts import MANIFEST, Chart, is_ignored, optional_text
from crddoc.rules.charts.drift.rows import CELLS, Comparison, Pairing
from crddoc.rules.charts.generators.output import Parameter

_OWN_LOOP = re.compile(r"\brange\b[^{}]{0,80}\.(?:Values|SectionItems)\s*+-?\}\}")
_STOCK_TABLE = re.compile(r'"chart\.values(?:Table|Section)')
_BUILD_FILE = re.compile(
    r"(?i)(?:makefile|justfile|\.mk|\.sh|taskfile\.ya?ml|-config\.ya?ml)$|^\.git"
)
# So many rows without a description are missing on purpose, if none is there.
_LEFT_OUT = 3
_TEST_OF_VALUE = re.compile(r"\bif\b[^{}]{0,200}(?:\.Type|\blen)\b|\b(?:trunc|abbrev) \d")
_LONG = 40
_STOCK_CELLS = {
    name.lower(): "| {{ if .X }}{{ .X }}{{ else }}{{ .AutoX }}{{ end }} |".replace("X", name)
    for name in ("Default", "Description")
}


class Layout(NamedTuple):
    text: str  # of every template that may apply
    has_table: bool
    has_own_loop: bool


def read_layout(project: Project, chart: Chart) -> Layout:
    own = [path for path in project.tree.files_in(chart.directory) if path.endswith(".gotmpl")]
    text = "\n".join(optional_text(project.tree, path) for path in own)
    if not _OWN_LOOP.search(text):
        # A shared file either defines parts for the chart's own, or stands in for it.
        shared = project.shared(_shared_templates)
        text = "\n".join([text, *(each for each in shared if not own or "define" in each)])
    has_own_loop = _OWN_LOOP.search(text) is not None
    return Layout(text, has_own_loop or _STOCK_TABLE.search(text) is not None, has_own_loop)


def _shared_templates(project: Project) -> list[str]:
    tree = project.tree
    texts = (
        tree.source(path).decode(errors="replace")
        for path in tree.paths()
        if path.endswith(".gotmpl") and tree.is_file(path)
        if not tree.is_file(join(parent(path), MANIFEST))
    )
    return [text for text in texts if '"chart.' in text or _OWN_LOOP.search(text)]


def is_left_alone(project: Project, chart: Chart) -> bool:
    return any(
        is_ignored(project.tree, join(directory, ".helmdocsignore"), chart.file(MANIFEST))
        for directory in ancestors(chart.directory)
    )


def really_missing(project: Project, layout: Layout, comparison: Comparison) -> list[Parameter]:
    """Those that no filter can have kept out: a parameter that is like them has a row."""
    kind_of = _classifier(layout)
    if kind_of is None:
        return []
    listed = [pairing.parameter for pairing in comparison.pairings]
    kinds = set(map(kind_of, listed))
    missing = [p for p in comparison.missing if not layout.has_own_loop or kind_of(p) in kinds]
    bare = sum(not parameter.description[0] for parameter in missing)
    if (
        bare
        and all(parameter.description[0] for parameter in listed)
        and (bare >= _LEFT_OUT or project.shared(_drops_bare_rows))
    ):
        return [parameter for parameter in missing if parameter.description[0]]
    return missing


def _classifier(layout: Layout) -> Callable[[Parameter], Hashable] | None:
    """Tells apart whatever the template's conditions could, if they only test constants."""
    actions = [action for action in ACTION.findall(layout.text) if layout.has_own_loop]
    tests = [action for action in actions if re.search(r"\bif\b|=", action)]
    if any("regex" in test.lower() and "Match" in test for test in tests):
        return None
    words = {word[1:-1] for action in actions for word in re.findall(STRING, action)}
    tested = {name for test in tests for name in re.findall(r"\.(Description|Type|Key)\b", test)}

    def kind_of(parameter: Parameter) -> Hashable:
        name, description = parameter.name, parameter.description[0]
        return (
            parameter.section if "Section" in layout.text else "",
            "Type" in tested and parameter.type[0],
            bool(description),
            tuple(
                (word in name, name.startswith(word), name.endswith(word), word == name)
                for word in (words if "Key" in tested else ())
            ),
            tuple(
                word in description for word in words if len(word) > 3 and "Description" in tested
            ),
        )

    return kind_of


def _drops_bare_rows(project: Project) -> bool:
    tree = project.tree
    paths = (path for path in tree.paths() if _BUILD_FILE.search(path) and tree.is_file(path))
    return any(b"ignore-non-descriptions" in tree.read(path) for path in paths)


def trusted_cells(layout: Layout, comparison: Comparison) -> Callable[[Pairing, str], bool]:
    """A template's own loop may rewrite a cell. It counts where cells like it mostly agree."""
    is_custom = layout.has_own_loop or re.search(r'define\s++"chart\.value', layout.text)
    if not is_custom:
        return lambda pairing, cell: True
    loops = len(_OWN_LOOP.findall(layout.text))
    as_stock = {cell for cell, text in _STOCK_CELLS.items() if 0 < loops <= layout.text.count(text)}
    tests_values = _TEST_OF_VALUE.search(layout.text) is not None

    def groups(pairing: Pairing, cell: str) -> tuple[Hashable, Hashable]:
        text = "".join(getattr(pairing.parameter, cell)[:1])
        shape = cell, bool(text), "\n" in text or "\\n" in text
        return shape, (*shape, pairing.parameter.type[0], len(text) > _LONG)

    balance: Counter[Hashable] = Counter()
    for pairing in comparison.pairings:
        for cell in CELLS:
            for group in groups(pairing, cell):
                balance[group] += -1 if cell in pairing.differing else 1

    def is_trusted(pairing: Pairing, cell: str) -> bool:
        if cell in as_stock:
            return True
        shape, alike = (balance[group] for group in groups(pairing, cell))
        # A cell that is the only one of its kind is no pattern, unless the template looks for one.
        return shape >= 0 and alike >= (0 if tests_values and cell == "default" else -1)

    return is_trusted
