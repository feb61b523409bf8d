import pytest
from helpers.claimkit import FIRST_LINE, MANIFEST, TYPES, operator, types_file

RULE = "claim-unstamped"
OLD = "sprocket-controller ignores an empty mode."
NEW = "sprocket-controller rejects an unknown\nmode."


def test_a_package_without_a_group_is_read_if_an_api_uses_it(repo):
    shared = types_file("Redis rejects zero.").replace(b"// +groupName=example.com", b"")
    operator(repo, "Mode is the mode.")
    for directory in ("api/shared", "api/unused", "internal"):
        repo.write(f"{directory}/types.go", shared)
    paths = [f'"github.com/acme/widget-operator/{name}"' for name in ("api/shared", "internal")]
    repo.edit(TYPES, "package v1", f"package v1\nimport ({'; '.join(paths)})")
    assert [one["file"] for one in repo.findings("claim-unstamped")] == ["api/shared/types.go"]


def test_one_finding_on_the_claiming_sentence_with_the_deployed_version(repo):
    report = operator(repo, f"Mode is the mode.\n+optional\n\n{NEW} {OLD}").check("--select", RULE)
    [finding] = report["findings"]
    assert (finding["file"], finding["line"]) == (TYPES, FIRST_LINE + 3)
    assert finding["message"] == (
        "the comment on Mode says how sprocket-controller behaves and names no version: "
        '"sprocket-controller rejects an unknown mode."'
    )
    assert finding["advice"] == (
        'Check it, then add "Checked against sprocket-controller v1.5.0." '
        f"(the version at {MANIFEST}:5)."
    )
    assert (finding["level"], report["status"]) == ("warning", 0)


def test_the_suggested_stamp_satisfies_both_rules(repo):
    [finding] = operator(repo, OLD).findings(RULE)
    repo.write(TYPES, types_file(OLD + "\n" + finding["advice"].split('"')[1]))
    report = repo.check("--select", f"{RULE},stamp-stale", "--strict")
    assert (report["findings"], report["skipped"], report["status"]) == ([], [], 0)


def test_no_version_is_suggested_from_a_floating_pin(repo):
    [finding] = operator(repo, OLD, "gears/sprocket-controller:latest").findings(RULE)
    assert "vX.Y.Z" in finding["advice"]


def test_only_text_that_ships_is_read(repo):
    operator(repo, f"Mode is the mode.\nTODO: {OLD}\n---\n{OLD}")
    repo.write("internal/types.go", types_file(OLD).replace(b"// +groupName=example.com\n", b""))
    repo.write(
        "api/v1/more.go",
        f"""
        package v1

        // cache is private. {OLD}
        type cache struct {{
            // {OLD}
            Hidden string `json:"-"`
        }}

        // Run runs. {OLD}
        func Run() {{}}
        """,
    )
    assert repo.findings(RULE) == []


def test_a_stamp_that_does_not_ship_covers_nothing(repo):
    operator(repo, f"{OLD}\n---\nChecked against sprocket-controller v1.5.0.")
    assert len(repo.findings(RULE)) == 1


def test_windows_files_give_the_same_finding(repo):
    expected = operator(repo, NEW).findings(RULE)
    for path in (TYPES, MANIFEST, "go.mod"):
        repo.write(path, b"\xef\xbb\xbf" + repo.read(path).replace("\n", "\r\n").encode())
    assert repo.findings(RULE) == expected != []


def test_since_reports_a_new_claim_beside_an_old_one(repo):
    base = operator(repo, OLD).commit()
    repo.write(TYPES, types_file(f"{OLD}\n{NEW}"))
    [finding] = repo.findings(RULE, "--since", base)
    assert finding["line"] == FIRST_LINE + 1
    assert "rejects an unknown mode" in finding["message"]


def test_since_holds_back_claims_that_were_rewrapped_reordered_or_thinned(repo):
    base = operator(repo, f"{OLD} {NEW}").commit()
    for text in (f"Mode is new.\n{NEW}\n{OLD}".replace("an ", "an\n"), NEW):
        repo.write(TYPES, types_file(text))
        report = repo.check("--select", RULE, "--since", base)
        assert (report["findings"], report["summary"]["held_back"]) == ([], 1)


def test_configuration_adds_and_disowns_components(repo):
    operator(repo, "Mode is the mode. Redis rejects it. The big mill ignores it.")
    repo.write(
        "crddoc.toml",
        """
        [[component]]
        name = "Millstone"
        aliases = ["big mill"]

        [[component]]
        name = "redis"
        own = true
        """,
    )
    [finding] = repo.findings(RULE)
    assert "how Millstone behaves" in finding["message"]


def test_a_directive_silences_it(repo):
    operator(repo, OLD).edit(TYPES, "\tMode", "\t//crddoc:ignore claim-unstamped stable\n\tMode")
    assert repo.findings(RULE) == []


def test_urgent_claims_lead_their_comment_and_the_folded_output(repo):
    fields = "".join(f'\t// Redis rejects {n}.\n\tF{n} int `json:"f{n}"`\n' for n in range(12))
    operator(repo, f"{OLD} Redis silently drops it.").write(
        "api/v1/a_types.go", f"package v1\n\ntype A struct {{\n{fields}}}\n"
    )
    printed = repo.run("check", "--select", RULE).stdout
    assert "Redis silently drops it." in printed
    assert "Redis rejects 11." not in printed


def test_a_flavour_is_never_suggested(repo):
    operator(repo, "PostgreSQL rejects it.", "postgres:18.6-system-trixie")
    assert '"Checked against PostgreSQL 18.6."' in repo.findings(RULE)[0]["advice"]


def chart(repo, values, name="shop"):
    repo.write(f"charts/{name}/Chart.yaml", f"name: {name}\nversion: 0.1.0\n")
    repo.write(f"charts/{name}/values.yaml", values)


def test_values_comments_in_every_style(repo):
    chart(
        repo,
        """
        ## @param {int} a - Size. Redis rejects zero.
        ## @param {int} b - Size. Redis rejects one. Checked against Redis 7.2.
        ## @param c [array] Redis ignores an empty list
        # -- (int) Size.
        # Redis rejects two.
        d: 1
        # Redis rejects three.
        e: 1
        f: "#1" # Redis rejects four.
        g: |
          # Redis rejects five.
        # h: redis-rejects
        """,
    )
    repo.write("charts/shop/charts/dep/Chart.yaml", "name: dep\n")
    repo.write("charts/shop/charts/dep/values.yaml", "# Redis rejects six.\na: 1\n")
    found = [(f["line"], f["message"].split()[3]) for f in repo.findings(RULE)]
    assert found == [(1, "a"), (3, "c"), (5, "d"), (7, "e"), (9, "f")]


def test_a_generated_comment_is_reported_once_at_its_source(repo):
    text = "Mode of the shop. Redis rejects zero."
    for name in ("shop", "stall"):
        chart(repo, f"## @param {{string}} mode - {text}\nmode: a\n", name)
        header = b"// Code generated by values-gen. DO NOT EDIT.\n"
        repo.write(f"api/{name}/types.go", header + types_file(text))
    found = [(f["file"], [at["file"] for at in f["related"]]) for f in repo.findings(RULE)]
    assert found == [
        ("charts/shop/values.yaml", ["api/shop/types.go"]),
        ("charts/stall/values.yaml", ["api/stall/types.go"]),
    ]
    assert [f["file"] for f in repo.findings(RULE, "api/shop")] == ["types.go"]


def test_other_generated_go_is_read_for_stamps_only(repo):
    text = "Redis rejects zero. Checked against sprocket-controller\nv1.4.0."
    operator(repo, "").write(TYPES, b"// Code generated by mill. DO NOT EDIT.\n" + types_file(text))
    assert [f["rule"] for f in repo.findings(f"{RULE},stamp-stale")] == ["stamp-stale"]


def test_broken_files_are_named(repo):
    operator(repo, OLD).write("api/v1/broken.go", "package v1\n\n// Redis.\ntype Broken struct {\n")
    chart(repo, b"# caf\xe9\na: 1\n")
    report = repo.check("--select", RULE)
    assert [failure["file"] for failure in report["failures"]] == ["api/v1/broken.go"]
    assert "charts/shop/values.yaml" in [skip["file"] for skip in report["skipped"]]
    assert (len(report["findings"]), report["status"]) == (1, 2)


def test_a_version_that_is_left_out_of_the_crds_ships_no_claim(repo):
    path = "api/v1beta1/types.go"
    repo.copy("operator").edit(path, "that open.", "that open. Envoy rejects a count of zero.")
    assert len(repo.findings(RULE)) == 1
    repo.edit(path, "+kubebuilder:object:root=true", "+kubebuilder:skipversion")
    assert repo.findings(RULE) == []


@pytest.mark.parametrize(
    "settings",
    ["", '[rules]\nclaim-unstamped = "error"', '[[ignore]]\nfile = "api/v1/a0_types.go"'],
)
def test_every_claim_that_folded_text_shows_has_its_advice(repo, settings):
    operator(repo, "Mode is the mode.").write("crddoc.toml", settings)
    for number in range(6):
        how = "silently " * (number == 4)
        source = types_file(f"Mode is the mode. sprocket-controller {how}drops {number} keys.")
        repo.write(f"api/v1/a{number}_types.go", source.replace(b"Widget", b"Kind%d" % number))
    text = repo.run("check", "--select", "claim-unstamped").stdout
    shown = text.count("[claim-unstamped]")
    assert shown == (6 if "error" in settings else 3)
    assert text.count("Checked against sprocket-controller v1.5.0.") == shown
    assert all(finding["advice"] for finding in repo.findings("claim-unstamped"))


def test_a_component_table_makes_a_providers_host_a_third_party(repo):
    operator(repo, "Mode is the mode. Karpenter rejects zero.")
    repo.write("go.mod", "module github.com/acme/karpenter-provider-mill\n")
    assert repo.findings(RULE) == []
    repo.write("crddoc.toml", '[[component]]\nname = "Karpenter"\n')
    assert len(repo.findings(RULE)) == 1
