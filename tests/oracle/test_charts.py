"""values-doc-drift agrees with the real generators, on fixtures and on random charts."""

import json
import random
import re
import shutil
import subprocess

import pytest
from helpers.harness import TESTDATA
from helpers.real_tools import CACHE, go_install

CHART = "apiVersion: v2\nname: sample\nversion: 0.1.0\n"
OUTPUTS = ("README.md", "values.schema.json")
FOOTER = "\nUsing [helm-docs v1.9.1](link)\n"
TEXTS = ["Plain text.", "One | two", "Uses `code`", "A <tag> & more", "Größe", "See a_b * c"]
SCALARS = ["1", "0", "2.5", "true", "no", '""', "word", '"7"', "a|b", "'<x>'", "1e3", "10Gi"]


@pytest.fixture(scope="module")
def cozy():
    try:
        program = shutil.which("cozyvalues-gen") or go_install(
            "github.com/cozystack/cozyvalues-gen", "v1.3.0"
        )
    except subprocess.CalledProcessError:
        pytest.skip("`go install` could not get cozyvalues-gen; put it on the PATH")
    return [program, "-v", "values.yaml", "-s", "values.schema.json", "-r", "README.md"]


@pytest.fixture(scope="module")
def bitnami():
    home = CACHE / "readme-generator-2.7.2"
    program = home / "node_modules/.bin/readme-generator"
    if not program.exists():
        package = "@bitnami/readme-generator-for-helm@2.7.2"
        subprocess.run(
            ["npm", "install", "--ignore-scripts", "--prefix", home, package], check=True
        )
    return [program, "-v", "values.yaml", "-s", "values.schema.json", "-r", "README.md"]


def helm_docs_at(version):
    return [go_install("github.com/norwoodj/helm-docs/cmd/helm-docs", version), "-l", "error"]


@pytest.fixture(scope="module")
def helm_docs():
    return helm_docs_at("v1.14.2")


@pytest.fixture(scope="module")
def old_helm_docs():
    return helm_docs_at("v1.9.1")


def generate(command, directory):
    """What the generator leaves in a chart, without the padding."""
    done = subprocess.run(command, cwd=directory, capture_output=True, encoding="utf-8")
    if "SIGSEGV" in done.stderr or "|" not in (directory / "README.md").read_text():
        return None  # older helm-docs cannot parse comments in some places
    assert done.returncode == 0, done.stdout + done.stderr
    return outputs(directory)


def exact_outputs(directory):
    return [(directory / name).read_text() for name in OUTPUTS if (directory / name).exists()]


def outputs(directory):
    readme, schema = (directory / name for name in OUTPUTS)
    rows = sorted(re.sub(r" +", " ", readme.read_text()).splitlines())
    return rows, schema.exists() and json.loads(schema.read_text())


@pytest.mark.parametrize(
    ("fixture", "tool"),
    [
        ("cozy", "cozy"),
        ("bitnami", "bitnami"),
        ("helm-docs", "helm_docs"),
        ("helm-docs-custom", "helm_docs"),
    ],
)
def test_fixtures_are_the_generators_output(repo, request, fixture, tool):
    repo.copy(f"charts/{fixture}")
    written = generate(request.getfixturevalue(tool), repo.root)
    assert written == outputs(TESTDATA / "charts" / fixture)


def helm_docs_values(chance, indent=0):
    """Comments of every kind, in every place that decides which key they belong to."""
    lines = []
    for number in range(chance.randint(1, 4)):
        for _ in range(chance.choice([0, 1, 1, 2, 4])):
            text = chance.choice(TEXTS)
            comment = chance.choice(
                [f"# -- {text}"] * 4
                + [f"# {text}", f"## {text}", "#", f"# -- (kind) {text}"]
                + ["", ""]
                + ["# @default -- see below", "# @section -- More", "# -- Sets --flag"]
            )
            lines.append(comment and " " * chance.choice([indent] * 6 + [0, indent + 2]) + comment)
        key, shape = " " * indent + f"key{number}:", chance.random()
        if shape < 0.3 and indent < 6:
            lines += [key, *helm_docs_values(chance, indent + 2)]
        elif shape < 0.4:
            pad = " " * (indent + chance.choice([0, 2]))
            lines += [key, f"{pad}- a", f"{pad}# -- An item", f"{pad}- b: 1", f"{pad}  c: 2"]
        else:
            lines.append(f"{key} {chance.choice([*SCALARS, '', '{}', '[]', '[1, a]', '1 # why'])}")
    return lines


def bitnami_values(chance, path=""):
    lines = [] if path else ["## @section All"]
    indent = "  " * path.count(".")
    for key in (f"key{number}" for number in range(chance.randint(1, 4))):
        if chance.random() < 0.3 and len(indent) < 6:
            lines += [f"{indent}{key}:", *bitnami_values(chance, f"{path}{key}.")]
            continue
        modifier, value = chance.choice(
            [("", chance.choice([*SCALARS, "[]", "{}", "[a, b]"]))] * 5
            + [("[array] ", "[a]"), ("[object] ", "{a: 1}"), ("[string] ", "x")]
            + [("[nullable] ", "null"), ("[default: X] ", "y"), ("[string, nullable] ", "z")]
        )
        lines.append(f"{indent}## @param {path}{key} {modifier}{chance.choice(TEXTS)}")
        lines.append(f"{indent}{key}: {value}")
    return lines


def cozy_values(chance):
    kinds = {
        "string": ['""', "word", "a|b", '"7"'],
        "int": ["0", "12"],
        "*int": ["3", "null"],
        "bool": ["true", "false"],
        "quantity": ["10Gi", "2"],
        "object": ["{}", "{a: 1}"],
        "[]string": ["[]", "[a, b]"],
        "map[string]string": ["{}", "{a: b}"],
        "Size": ["small", "large"],
    }
    lines = [
        "## @section All",
        "## @enum {string} Size - Sizes.",
        "## @value small",
        "## @value large",
    ]

    def members(tag):
        for name in (f"key{number}" for number in range(chance.randint(2, 5))):
            kind = chance.choice(list(kinds))
            written = chance.choice([name, f"[{name}]"])
            lines.append(f"## @{tag} {{{kind}}} {written} - {chance.choice(TEXTS)}")
            if chance.random() < 0.8:
                yield f"{name}: {chance.choice(kinds[kind])}"

    for name, form, value in [
        ("Inner", "{}", "{{{}}}"),
        ("Item", "[]{}", "[]"),
        ("Entry", "map[string]{}", "{{}}"),
    ]:
        lines.append(f"## @typedef {{struct}} {name} - A type.")
        fields = ", ".join(list(members("field")))
        kinds[form.format(name)] = [value.format(fields)]
    values = list(members("param"))
    return lines + values


def edited(chance, lines):
    """One line is reworded, or one value is changed."""
    edits = [
        ("Plain", "Simple"),
        ("two", "three"),
        ("Größe", "Höhe"),
        ("true", "false"),
        ("word", "term"),
    ]
    options = [(n, old, new) for n, line in enumerate(lines) for old, new in edits if old in line]
    if not options:
        return lines
    number, old, new = chance.choice(options)
    return [*lines[:number], lines[number].replace(old, new, 1), *lines[number + 1 :]]


@pytest.mark.parametrize(
    ("tool", "make_values", "count"),
    [
        ("helm_docs", helm_docs_values, 300),
        ("old_helm_docs", helm_docs_values, 200),
        ("bitnami", bitnami_values, 30),
        ("cozy", cozy_values, 20),
    ],
)
def test_drift_is_found_and_fixed_exactly_as_the_generator_would_write(
    repo, request, tool, make_values, count
):
    command = request.getfixturevalue(tool)
    charts = {f"chart{seed}": make_values(random.Random(seed)) for seed in range(count)}
    before = {}
    for name, lines in charts.items():
        repo.write(f"{name}/Chart.yaml", CHART)
        repo.write(f"{name}/README.md", "## Parameters\n\n## End\n")
        repo.write(f"{name}/README.md.gotmpl", '{{ template "chart.valuesSection" . }}\n')
        repo.write(f"{name}/values.yaml", "\n".join([*lines, ""]).encode())
        before[name] = generate(command, repo.root / name)
    for name in [name for name, written in before.items() if written is None]:
        shutil.rmtree(repo.root / name)
        del charts[name]
    report = repo.check("--select", "values-doc-drift")
    assert (report["findings"], report["skipped"]) == ([], [])

    for name, lines in charts.items():
        repo.write(
            f"{name}/values.yaml", "\n".join([*edited(random.Random(name), lines), ""]).encode()
        )
    found = {finding["file"].partition("/")[0] for finding in repo.findings("values-doc-drift")}
    if tool == "old_helm_docs":  # a stale row cannot show which release wrote it
        for name in charts:
            for page in (f"{name}/README.md", f"{name}/README.md.gotmpl"):
                repo.write(page, (repo.read(page) + FOOTER).encode())
            before[name] = outputs(repo.root / name)
    repo.run("fix")
    left = {finding["file"].partition("/")[0] for finding in repo.findings("values-doc-drift")}
    fixed = {name: exact_outputs(repo.root / name) for name in found - left}
    assert found == {name for name in charts if generate(command, repo.root / name) != before[name]}
    assert fixed == {name: exact_outputs(repo.root / name) for name in fixed}
    assert len(fixed) > count // 6
