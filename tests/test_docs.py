"""The docs say what the product does."""

import json
import re
import shlex
import subprocess

import pytest
from helpers.example import GREENHOUSES, TYPES
from helpers.harness import PROJECT
from helpers.platforms import on_posix

from crddoc import limits
from crddoc.config import Settings
from crddoc.rules.crds.choosing.inferences import INFERENCES
from crddoc.rules.registry import RULES

PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/**/*.md"))]


def blocks(text, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", text)


def read(name):
    return (PROJECT / name).read_text()


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_each_rule_has_its_page_and_its_row(rule):
    headings = re.findall(r"(?m)^## (.*)", read(f"docs/rules/{rule.id}.md"))
    assert {"Why", "Bad", "Good", "How to silence it"} <= set(headings)
    assert f"(docs/rules/{rule.id}.md) | {rule.level} | {rule.code.SUMMARY} |" in read("README.md")
    assert rule.code.WHY


def test_no_page_is_for_a_rule_that_is_gone():
    assert {page.stem for page in PROJECT.glob("docs/rules/*")} == set(RULES)


@pytest.mark.parametrize(
    "rule", [name for name in RULES if "```diff" in read(f"docs/rules/{name}.md")]
)
def test_the_bad_example_fires_and_the_good_one_mends_it(operator, rule):
    fired = []
    for patch in blocks(read(f"docs/rules/{rule}.md"), "diff"):
        header, *lines = patch.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        operator.edit(header.split()[1], old, new)
        fired.append([finding["rule"] for finding in operator.findings(rule)])
    assert fired == [[rule], []]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        headings = re.findall(r"(?m)^#+ (.*)", linked.read_text())
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
        ]


def test_every_toml_example_is_valid_and_every_table_has_one(repo):
    examples = [block for page in PAGES for block in blocks(page.read_text(), "toml")]
    for example in examples:
        repo.write("crddoc.toml", example.encode())
        assert not re.search("unknown|must be|needs|invalid", repo.run("explain", "x").stderr)
    documented = set(re.findall(r"(?m)^\[*(\w+)", "".join(examples).replace("-", "_")))
    assert set(Settings._fields) <= documented


def test_every_command_shown_runs(operator):
    operator.copy("operator", "operator").commit()
    operator.git("update-ref", "refs/remotes/origin/main", "HEAD")
    pages = ("check", "fix", "explain", "stamps", "ci")
    for name in ("README.md", *(f"docs/{page}.md" for page in pages)):
        for command in re.findall(r"(?m)^\$ crddoc (.*)", read(name)):
            done = operator.run(*shlex.split(command, comments=True))
            assert done.returncode == 0, (command, done.stderr)


def test_the_readmes_example_prints_what_it_shows(operator):
    _, edit, *commands = blocks(read("README.md"), "sh")[1].splitlines()
    subprocess.run(shlex.split(edit), cwd=operator.root, check=True)
    printed = [operator.run(*command.split()[1:]).stdout for command in commands]
    # The tests have no Go modules, so the counts of nodes differ.
    before, after = re.split(r"2 CRDs bound.*\n", blocks(read("README.md"), "text")[0])
    assert printed[0].startswith(before.removesuffix("1 error.\n"))
    assert set(after.splitlines()) <= set(printed[1].splitlines())


def test_the_json_example_is_real(operator):
    operator.write("releases/1.0.0.yaml", operator.read(GREENHOUSES).encode())
    operator.edit(TYPES, "the bed within its greenhouse.", "the bed.")
    done = operator.run("check", "--format=json", "--select=description-drift")
    assert json.loads(done.stdout) == json.loads(blocks(read("docs/check.md"), "json")[0])


def test_every_inference_is_listed_in_its_order():
    listed = re.findall(r"(?m)^\| `([a-z-]+)` \|", read("docs/drift.md"))
    assert listed == [inference.name for inference in INFERENCES]


def test_the_stated_limits_are_the_real_ones():
    stated = re.findall(r"(?m)\| ([\d,]+)(?: MiB| levels)? \|$", read("docs/limits.md"))
    real = [limits.FILE_BYTES >> 20, limits.NESTING, limits.ALIAS_NODES, limits.SCHEMA_NODES]
    assert stated == [f"{number:,}" for number in real]


@on_posix
def test_ci_runs_the_readmes_test_command():
    command = blocks(read("README.md"), "sh")[0].splitlines()[-1]
    assert command.replace(" && ", "\n") in read(".ci/run")
    subprocess.run(["bash", "-n", PROJECT / ".ci/run"], check=True)
