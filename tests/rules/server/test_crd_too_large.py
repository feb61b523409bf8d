import json
import random
import re

import pytest
from helpers.example import GREENHOUSES, TYPES, as_chart, load


def grow(repo, size):
    """Lengthen one description by about so many bytes, in the Go and in the CRD."""
    padding = "word " * (size // 5)
    for file in (TYPES, GREENHOUSES):
        repo.edit(file, "the number of roof vents", f"the {padding}number of roof vents")


def findings(repo, *arguments):
    return repo.findings("crd-too-large", *arguments)


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        (200_000, []),
        (245_000, ["near client-side apply's limit of 262,144"]),
        (270_000, ["past client-side apply's limit of 262,144"]),
        (600_000, []),
        (1_500_000, ["near etcd's limit of 1,572,864"]),
        (3_000_000, ["past etcd's limit of 1,572,864"]),
    ],
)
def test_only_a_size_that_is_news_is_reported(operator, size, expected):
    grow(operator, size)
    assert [one["message"].split(", ")[1] for one in findings(operator)] == expected


def test_it_names_the_heaviest_part_and_what_shorter_descriptions_save(operator):
    grow(operator, 250_000)
    [finding] = findings(operator)
    assert (finding["file"], finding["level"]) == (TYPES, "warning")
    text = operator.run("check", "--select=crd-too-large").stdout
    assert "Heaviest: v1 .spec.vents (250," in text

    def size(data):
        return len(json.dumps(data, separators=(",", ":")))

    def stripped(data):
        if isinstance(data, dict):
            kept = {k: v for k, v in data.items() if k != "description" or isinstance(v, dict)}
            return {key: stripped(value) for key, value in kept.items()}
        return list(map(stripped, data)) if isinstance(data, list) else data

    saved = re.search(r"maxDescLen=0` would save ([\d,]+)", text)[1]
    assert saved == f"{size(load(operator)) - size(stripped(load(operator))):,}"


def test_a_budget_of_ones_own(operator):
    operator.write("crddoc.toml", "size-budget = 4000")
    [finding] = findings(operator)
    assert "greenhouses.garden.example.com" in finding["message"]
    assert "past the budget of 4,000" in finding["message"]


def test_since_reports_the_change_that_crosses_a_limit_however_far(operator):
    operator.commit()
    grow(operator, 600_000)
    assert len(findings(operator, "--since=HEAD")) == 1
    operator.commit()
    for file in (TYPES, GREENHOUSES):
        operator.edit(file, "roof vents", "wall vents")
    assert findings(operator, "--since=HEAD") == []


def test_a_project_that_applies_server_side_knows(operator):
    grow(operator, 270_000)
    operator.write("docs/installing.md", "Run `kubectl apply --server-side -f crds`.")
    assert findings(operator) == []


def test_a_chart_whose_release_helm_cannot_store(operator):
    as_chart(operator, operator.read(GREENHOUSES))
    assert findings(operator) == []
    rng = random.Random(0)
    words = [rng.randbytes(3).hex() for _ in range(2000)]
    text = " ".join(rng.choices(words, k=300_000))
    other = operator.read(GREENHOUSES).replace("garden.", "other.").replace("roof vents", text)
    operator.write("chart/templates/other.yaml", other.encode())
    [finding] = findings(operator)
    assert finding["file"] == "chart/Chart.yaml"
    assert "`helm install` cannot store the release" in finding["message"]
    operator.write("chart/README.md", "helm template . | kubectl apply --server-side -f -")
    assert findings(operator) == []
