"""values-doc-drift. Each README and schema under testdata/charts is its generator's output."""

import codecs
import json
import re
import shutil

import pytest

RULE = "values-doc-drift"
README, SCHEMA = "README.md", "values.schema.json"
BOTH = f"{README} and {SCHEMA}"

# The text to replace in values.yaml, its replacement, and the messages that follow.
EDITS = {
    "cozy": [
        ("Where messages wait", "Where they wait", [f"the description of mode ~ {BOTH}"]),
        ("such as `a|b`", "such as `a|c`", [f"the description of filter ~ {BOTH}"]),
        ("replicas: 3", "replicas: 5", [f"the default of broker.replicas ~ {BOTH}"]),
        ("[north, south]", "[north]", [f"the default of zones ~ {BOTH}"]),
        ("[partitions]=4", "[partitions]=8", [f"the default of topics[i].partitions ~ {BOTH}"]),
        ("tier: data", "tier: web", [f"the default of labels ~ {SCHEMA}"]),
        ("{*int} [ttl]", "{*string} [ttl]", [f"the type of ttl ~ {BOTH}"]),
        ("@maximum 9", "@maximum 7", [f"the maximum of broker.replicas ~ {SCHEMA}"]),
        ("CPU of each", "Cores of each", [f"the description of broker.resources.cpu ~ {BOTH}"]),
        ("## @param {Mode} [fallback]", "## No longer", [f"fallback is left over in {BOTH}"]),
        ("## @field {string} [password]", "##", [f"users[name].password is left over in {BOTH}"]),
        (
            "users: {}",
            "users: {}\n## @param {User} [admin] - Him.",
            [f"admin is missing from {BOTH}"],
        ),
        (
            "ttl: null",
            "ttl: null\nnew: 1",
            [f"new has no annotation, so it is missing from {README}"],
        ),
        ("} name -", "} [name] -", [f"the list of required fields of topics[i] ~ {SCHEMA}"]),
        (
            "## @value disk\n",
            "",
            [f"the list of allowed values of {name} ~ {SCHEMA}" for name in ("mode", "fallback")],
        ),
        ("- The broker.", "- A type's own text is written nowhere.", []),
        (
            "ttl: null",
            "ttl: null\n## @typedef {struct} Any - Any.\n## @field {int} [<key>] - X.",
            [],
        ),
    ],
    "bitnami": [
        ("lru | lfu", "lru | random", [f"the description of eviction ~ {BOTH}"]),
        ('"1.10"', '"1.11"', [f"the default of image.tag ~ {BOTH}"]),
        (
            "persist: off",
            "persist: false",
            [f"the {x} of persist ~ {f}" for x, f in (("default", BOTH), ("type", SCHEMA))],
        ),
        ("to the cache", "to a cache", [f"the default of banner ~ {BOTH}"]),
        ("number: 7000", "number: 7001", [f"the default of ports[0].number ~ {README}"]),
        ("an optional sidecar", "a sidecar", [f"the description of sidecar.image ~ {README}"]),
        (
            "## @param replicas Number of servers\nreplicas: 2\n",
            "",
            [f"replicas is left over in {BOTH}"],
        ),
        ("replicas: 2\n", "", ["@param replicas is left over: it names no single value"]),
        (
            "replicas: 2",
            "replicas: 2\n## @param a.b New\na: {b: 1}",
            [f"a.b is missing from {BOTH}"],
        ),
        (
            "replicas: 2",
            "replicas: 2\nnew: 1",
            [f"new has no annotation, so it is missing from {README}"],
        ),
        ("registry.example.com", "other.example.com", []),
        ("cpu: 1", "cpu: 2", []),
        ("seed: 1", "salt: 2", []),
    ],
    "helm-docs": [
        ("keep the digest", "keep the tag", [f"the description of image.repository ~ {README}"]),
        ("GET | POST", "GET | PUT", [f"the description of methods ~ {README}"]),
        ("GET|POST", "GET|PUT", [f"the default of methods ~ {README}"]),
        ("the chart's", "its", [f"the default of image.tag ~ {README}"]),
        ("memory: 64Mi", "memory: 1Gi", [f"the default of resources ~ {README}"]),
        ("One on each", "Two on each", [f"the description of rules ~ {README}"]),
        ("How much to log", "What to log", [f"the description of log.level ~ {README}"]),
        ("(int) Port", "(string) Port", [f"the type of nodePort ~ {README}"]),
        ("replicas: 2", "replicas: 2\nnew: 1", [f"new is missing from {README}"]),
        ("  pullPolicy: IfNotPresent\n", "", [f"image.pullPolicy is left over in {README}"]),
        ("Settings of the proxy", "The proxy", []),
        ('tag: ""', 'tag: "1"', []),
        ("seed: 1", "salt: 2", []),
    ],
    "helm-docs-custom": [
        ("text | json", "text | yaml", [f"the description of server.format ~ {README}"]),
        ("[quiet]", "[loud]", [f"the default of server.flags ~ {README}"]),
        ("role: agent", "role: other", [f"the default of agent.labels ~ {README}"]),
        ("agent:\n", "agent:\n  # -- New\n  new: 1\n", [f"agent.new is missing from {README}"]),
        (
            "  # -- Seconds between polls\n  interval: 10\n",
            "",
            [f"agent.interval is left over in {README}"],
        ),
        ("build: abc", "build: abc\n# -- In no table\nother: 1", []),
        ("undescribed: true", "renamed: true", []),
    ],
}


def messages(repo, *arguments):
    found = repo.findings(RULE, *arguments)
    return [finding["message"].replace("is out of date in", "~") for finding in found]


def embed(repo, path, name, schema):
    lines = [
        "kind: Namespace",
        "---",
        "metadata:",
        f"  name: {name}",
        "spec:",
        "  openAPISchema: |-",
    ]
    repo.write(path, "\n".join([*lines, f"    {json.dumps(json.loads(schema))}", ""]))


def test_generated_charts_are_clean_with_no_go(repo):
    report = repo.copy("charts").check("--strict")
    assert (report["findings"], report["skipped"], report["status"]) == ([], [], 0)
    assert report["summary"]["charts"] == 4


@pytest.mark.parametrize("style", EDITS)
def test_each_edit_gives_its_findings(repo, style):
    for number, (old, new, _) in enumerate(EDITS[style]):
        repo.copy(f"charts/{style}", str(number))
        repo.edit(f"{number}/values.yaml", old, new)
    found = {new or old: [] for old, new, _ in EDITS[style]}
    for finding in repo.findings(RULE):
        old, new, _ = EDITS[style][int(finding["file"].removesuffix("/values.yaml"))]
        found[new or old].append(finding["message"].replace("is out of date in", "~"))
    assert found == {new or old: wanted for old, new, wanted in EDITS[style]}


@pytest.mark.parametrize(("directory", "level"), [("queue", "error"), ("test/queue", "warning")])
def test_drift_in_a_tests_chart_only_warns(repo, directory, level):
    repo.copy("charts/cozy", directory)
    repo.edit(f"{directory}/values.yaml", "replicas: 3", "replicas: 5")
    assert [finding["level"] for finding in repo.findings(RULE)] == [level]


def test_one_finding_sits_on_the_comment_and_points_at_every_copy(repo):
    repo.copy("charts/cozy", "queue")
    embed(repo, "definitions/all.yaml", "queue", repo.read(f"queue/{SCHEMA}"))
    assert messages(repo) == []
    repo.edit("queue/values.yaml", "CPU of each", "Cores of each")
    report = repo.check()
    (finding,) = report["findings"]
    assert (finding["file"], finding["line"]) == (
        "queue/values.yaml",
        repo.line("queue/values.yaml", "Cores of each"),
    )
    places = [(place["file"], place["path"]) for place in finding["related"]]
    assert sorted(places) == sorted(
        (file, f"{dot}{owner}.resources.cpu")
        for file, dot in [
            (f"queue/{README}", ""),
            (f"queue/{SCHEMA}", "."),
            ("definitions/all.yaml", "."),
        ]
        for owner in ("broker", "console")
    )
    for place in finding["related"]:
        assert "CPU of each" in repo.read(place["file"]).split("\n")[place["line"] - 1]
    assert report["status"] == 1


def test_a_stale_embedded_copy_is_found_by_its_likeness(repo):
    repo.copy("charts")
    stale = repo.read(f"cozy/{SCHEMA}").replace("Zones to", "Regions to")
    embed(repo, "manifests.yaml", "unrelated-name", stale)
    foreign = {"title": "Chart Values", "properties": {"mode": {"description": "Another."}}}
    embed(repo, "foreign.yaml", "foreign", json.dumps(foreign))
    assert messages(repo) == ["the description of zones ~ manifests.yaml"]
    assert [skip["file"] for skip in repo.check()["skipped"]] == ["foreign.yaml"]


def test_files_as_people_save_them(repo):
    repo.copy("charts")
    for path in [*repo.root.glob("*/README.md"), *repo.root.glob("*/values.*")]:
        text = path.read_text()
        if path.name == README:
            text = re.sub(r" *\| *$", "   |", re.sub(r"  +", " ", text), flags=re.MULTILINE)
            text = text.replace("lru | lfu", r"lru \| lfu").replace("<all>", r"\<all>")
        elif path.name == SCHEMA:
            text = json.dumps(json.loads(text), indent="\t", sort_keys=True)
        path.write_bytes(codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode())
    report = repo.check()
    assert (report["findings"], report["skipped"]) == ([], [])
    repo.edit("bitnami/values.yaml", "replicas: 2", "replicas: 4")
    assert messages(repo) == [f"the default of replicas ~ {BOTH}"]


def test_hand_written_tables_and_schemas_are_skipped(repo):
    repo.copy("charts/helm-docs", "own-columns")
    repo.write(f"own-columns/{README}", "| Parameter | Default |\n|---|---|\n| `replicas` | `2` |")
    repo.copy("charts/bitnami", "own-words")
    table = "| Name | Description | Value |\n|-|-|-|\n| `replicas` | How many | `9` |"
    repo.write(f"own-words/{README}", f"## Parameters\n\n{table}")
    repo.write(f"own-words/{SCHEMA}", '{"properties": {"replicas": {"description": "How many"}}}')
    repo.copy("charts/cozy", "not-in-makefile")
    repo.write("not-in-makefile/Makefile", b"all:\n\tcozyvalues-gen -s values.schema.json\n")
    repo.edit(f"not-in-makefile/{README}", "Zones to", "Regions to")
    report = repo.check()
    assert report["findings"] == []
    assert [skip["file"] for skip in report["skipped"] if "hand-written" in skip["reason"]] == [
        f"not-in-makefile/{README}",
        f"own-columns/{README}",
        f"own-words/{README}",
        f"own-words/{SCHEMA}",
    ]


def test_a_chart_with_one_parameter_is_not_mistaken_for_hand_written(repo):
    tables = {
        "bitnami": (
            "## @section A\n## @param size New",
            "| Name | Description | Value |",
            "| `size` | Old | `1` |",
        ),
        "cozy": (
            "## @param {int} size - New",
            "| Name | Description | Type | Value |",
            "| `size` | Old | `int` | `1` |",
        ),
        "helm-docs": (
            "# -- New",
            "| Key | Type | Default | Description |",
            "| size | int | `1` | Old |",
        ),
    }
    for name, (comment, header, row) in tables.items():
        repo.write(f"{name}/Chart.yaml", "name: one")
        repo.write(f"{name}/values.yaml", f"{comment}\nsize: 1\n")
        heading = "## Values" if name == "helm-docs" else "## Parameters\n\n### A"
        repo.write(
            f"{name}/{README}", f"{heading}\n\n{header}\n{re.sub('[^|]', '-', header)}\n{row}\n"
        )
    assert messages(repo) == [f"the description of size ~ {README}"] * 3


def test_a_table_whose_every_comment_was_reworded_is_not_mistaken_for_hand_written(repo):
    rows = "| a | int | `1` | Old |\n| b | int | `2` | Old |"
    repo.write("Chart.yaml", "name: two")
    repo.write(README, f"| Key | Type | Default | Description |\n|-|-|-|-|\n{rows}\n")
    repo.write("values.yaml", "# -- New\na: 1\n# -- New\nb: 2\n")
    assert messages(repo) == [f"the description of {name} ~ {README}" for name in "ab"]
    repo.write("values.yaml", "a: 1\nb: 2\n")
    assert "hand-written" in repo.check()["skipped"][0]["reason"]


def test_a_short_table_may_have_more_stale_rows_than_sound_ones(repo):
    rows = "".join(f"| {name} | int | `1` | Size |\n" for name in "abc")
    repo.write("shrunk/values.yaml", "# -- Size\na: 1\n")
    repo.write(f"shrunk/{README}", f"| Key | Type | Default | Description |\n|-|-|-|-|\n{rows}")
    repo.write(
        "grown/values.yaml", "".join(f"## @param {{int}} {n} - Size\n{n}: 1\n" for n in "abc")
    )
    table = "| Name | Description | Type | Value |\n|-|-|-|-|\n| `a` | Size | `int` | `1` |\n"
    repo.write(f"grown/{README}", f"## Parameters\n\n{table}")
    repo.write("shrunk/Chart.yaml", "name: a")
    repo.write("grown/Chart.yaml", "name: b")
    assert messages(repo) == [
        f"{name} is {fault} {README}" for fault in ("missing from", "left over in") for name in "bc"
    ]


def test_a_copy_under_another_name_is_known_by_its_parameters(repo):
    def schema(description):
        size = {"description": description, "type": "integer", "default": 1}
        return json.dumps({"title": "Chart Values", "type": "object", "properties": {"size": size}})

    repo.write("app/Chart.yaml", "name: app")
    repo.write(f"app/{SCHEMA}", schema("New"))
    repo.write("app/values.yaml", "## @param {int} size - New\nsize: 1\n")
    repo.write("other.yaml", f"openAPISchema: '{schema('Old')}'")
    assert messages(repo) == ["the description of size ~ other.yaml"]


def test_helm_docs_flags_and_older_releases(repo):
    for name in ("bare-rows-dropped", "dependency-rows", "old-release", "left-alone"):
        repo.copy("charts/helm-docs", name)
    repo.write("Makefile", "docs:\n\thelm-docs --ignore-non-descriptions\n")
    path = f"bare-rows-dropped/{README}"
    repo.write(path, re.sub(r"(?m)^.*\|  \|\n", "", repo.read(path)).encode())
    repo.write("dependency-rows/Chart.yaml", "dependencies: [{name: redis, alias: store}]")
    repo.edit(f"dependency-rows/{README}", "| title", "| store.port | int | `1` | Port |\n| title")
    repo.write("old-release/values.yaml", "# -- Number\n## Not read before v1.10\nreplicas: 2\n")
    table = "| Key | Type | Default | Description |\n|-|-|-|-|\n| replicas | int | `2` | Number |"
    repo.write(f"old-release/{README}", table)
    repo.edit("left-alone/values.yaml", "keep the digest", "keep the tag")
    repo.write(".helmdocsignore", "left-alone/\n")
    assert messages(repo) == []
    repo.write(f"old-release/{README}", f"{table}\n\nusing [helm-docs v1.14.2](link)")
    assert messages(repo) == [f"the description of replicas ~ {README}"]


@pytest.mark.parametrize("file", ["Makefile", README])
def test_undescribed_values_need_rows_unless_the_flag_is_named(repo, file):
    repo.write("Chart.yaml", "name: app")
    repo.write("values.yaml", "# -- Number\nreplicas: 2\ncpu: 1\nmemory: 2\ndisk: 3\n")
    table = "| Key | Type | Default | Description |\n|-|-|-|-|\n| replicas | int | `2` | Number |"
    repo.write(README, f"{table}\n")
    repo.write("Makefile", "docs:\n")
    missing = [f"{name} is missing from {README}" for name in ("cpu", "memory", "disk")]
    assert messages(repo) == missing
    repo.write(file, f"{repo.read(file)}\n# Run helm-docs --ignore-non-descriptions\n")
    assert messages(repo) == []


def test_a_template_shared_by_all_charts(repo):
    repo.copy("charts/helm-docs-custom", "charts/relay")
    shutil.move(repo.root / "charts/relay/README.md.gotmpl", repo.root)
    repo.edit("charts/relay/values.yaml", "interval: 10", "interval: 20")
    assert messages(repo) == [f"the default of agent.interval ~ {README}"]


def test_since_holds_back_old_drift(repo):
    repo.copy("charts/cozy")
    repo.edit("values.yaml", "Zones to", "Regions to")
    repo.commit()
    repo.edit("values.yaml", "## @section Common", "\n\n## @section Common")
    repo.edit("values.yaml", "ratio: 0.25", "ratio: 0.5")
    assert messages(repo, "--since", "HEAD") == [f"the default of ratio ~ {BOTH}"]


def test_bad_input_is_named_and_the_other_charts_are_checked(repo):
    cases = [
        ("cozy", "values.yaml", "{Mode} mode", "{Mode mode", "malformed @param"),
        ("cozy", "values.yaml", "{int} replicas - ", "{int} replicas ", "malformed @field"),
        ("cozy", "values.yaml", "{Broker} broker", "{Brokr} broker", "did you mean 'Broker'?"),
        ("cozy", "values.yaml", "{quantity} size", "{[]Broker} size", "Broker contains itself"),
        ("cozy", "values.yaml", "## @section Servers", "## @field {int} a", "follows no @typedef"),
        ("cozy", "values.yaml", "mode: disk", "mode: a: b", "invalid YAML"),
        ("cozy", SCHEMA, '"type": "object",', '"type": object,', "invalid JSON"),
        ("bitnami", "values.yaml", "[array]", "[list]", "unknown modifier 'list'"),
    ]
    for number, (style, file, old, new, _) in enumerate(cases):
        repo.copy(f"charts/{style}", str(number)).edit(f"{number}/{file}", old, new)
    repo.copy("charts/helm-docs", "sound").edit("sound/values.yaml", "replicas: 2", "replicas: 3")
    report = repo.check()
    for number, (case, failure) in enumerate(zip(cases, report["failures"], strict=True)):
        path = f"{number}/{case[1]}"
        assert (failure["file"], failure["line"]) == (path, repo.line(path, case[3]))
        assert case[4] in failure["cause"]
    assert [finding["file"] for finding in report["findings"]] == ["sound/values.yaml"]
    assert report["status"] == 2


@pytest.mark.parametrize("end", ["\r", "\u2028"])
def test_other_line_ends_that_yaml_counts(repo, end):
    repo.copy("charts/helm-docs")
    repo.edit("values.yaml", "proxy.\n", f"proxy.{end * 70}\n")
    repo.edit("values.yaml", "Text for", "Words for")
    repo.write(README, repo.read(README).replace("\n", "\r").encode())
    assert messages(repo) == [f"the description of title ~ {README}"]
    assert "README.md: left as it is: a line ends in CR alone" in repo.run("fix").stderr


def test_an_unfinished_row_does_not_swallow_the_next_table(repo):
    repo.copy("charts/helm-docs")
    notice = "| Name | Description |\n|-|-|\n| note | No closing bar\n\n"
    repo.write(README, (notice + repo.read(README)).encode())
    repo.edit("values.yaml", "replicas: 2", "replicas: 3")
    assert messages(repo) == [f"the default of replicas ~ {README}"]


def test_a_readme_with_no_table_is_listed_as_skipped(repo):
    repo.copy("charts/helm-docs").write(README, "### replicas\n\nNumber of proxies")
    assert repo.check()["skipped"] == [{"file": README, "reason": "it has no table of parameters"}]


def test_types_that_expand_without_bound_are_refused(repo):
    repo.copy("charts/cozy")
    lines = ["## @param {T0} top - Top."]
    for n in range(40):
        lines += [f"## @typedef {{struct}} T{n}", *(f"## @field {{T{n + 1}}} {x}" for x in "ab")]
    repo.write("values.yaml", "\n".join([*lines, "## @typedef {struct} T40"]))
    assert "types expand past the limit" in repo.check()["failures"][0]["cause"]


def test_a_template_that_reads_every_default_as_json(repo):
    repo.copy("charts/helm-docs-custom")
    repo.edit(
        "values.yaml", "  interval: 10", "  # @default -- `as the server says`\n  interval: 10"
    )
    repo.edit(README, "\n10\n", "\nnull\n")
    assert messages(repo) == []


def test_a_comment_after_a_list_items_dash_is_its_first_keys(repo):
    repo.write("Chart.yaml", "name: garden\nversion: 1.0.0\n")
    repo.write(
        "values.yaml", "beds:\n  - # -- Its name\n    name: a\n    # -- Its rows\n    rows: 1\n"
    )
    rows = '| beds[0].name | string | `"a"` | Its name |\n| beds[0].rows | int | `1` | Its rows |\n'
    repo.write(README, "| Key | Type | Default | Description |\n|---|---|---|---|\n" + rows)
    assert repo.findings(RULE) == []
    repo.edit("values.yaml", "Its name", "Its title")
    assert len(repo.findings(RULE)) == 1
