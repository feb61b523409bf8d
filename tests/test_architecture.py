"""docs/architecture.md describes the code as it is."""

import re
import sys
import textwrap
import tomllib
from types import ModuleType

from helpers.example import TYPES
from helpers.harness import PROJECT

from crddoc.analyses import Analyses
from crddoc.engine.outcomes import outcomes_of
from crddoc.engine.run import open_project
from crddoc.rules import registry

PAGE = (PROJECT / "docs/architecture.md").read_text()


def test_the_layers_are_those_that_are_enforced():
    settings = tomllib.loads((PROJECT / "pyproject.toml").read_text())
    enforced = settings["tool"]["importlinter"]["contracts"][0]["layers"]
    table = PAGE.partition("## Layers")[2].partition("\n## ")[0]
    documented = re.findall(r"(?m)^\| (`[^|]*) \|", table)
    assert [re.findall(r"\w+", row) for row in documented] == [
        re.findall(r"\w+", layer) for layer in enforced
    ]


def test_every_file_that_is_named_exists():
    for path in re.findall(r"`([\w/]+(?:\.py|/))`", PAGE):
        assert (PROJECT / path).exists() or (PROJECT / "crddoc" / path).exists(), path


def test_the_example_rule_works(operator, monkeypatch):
    module = ModuleType("crddoc.rules.comments.type_name")
    exec(textwrap.dedent(re.search(r"(?s)```python\n(.*?)```", PAGE)[1]), vars(module))
    monkeypatch.setitem(sys.modules, module.__name__, module)
    rule = eval(re.search(r"`(Rule\(.*?\))`", PAGE)[1], vars(registry))
    operator.write(TYPES, (operator.read(TYPES) + "\ntype Bad_name string\n").encode())
    _, finding = outcomes_of(Analyses(open_project(str(operator.root))), [rule])
    assert (finding.rule, finding.line) == ("type-name", operator.line(TYPES, "Bad_name"))
