import shutil

import pytest
from helpers.example import (
    ANNOTATION,
    BASES,
    GREENHOUSES,
    MAKEFILE,
    SHARED,
    SPRINKLERS,
    TYPES,
    drift,
    load,
    places,
    reasons,
    save,
    spec_of,
    use_golden,
)

V = "// +kubebuilder:validation:"


def only(operator, rule):
    [finding] = drift(operator)["findings"]
    assert finding["rule"] == rule
    return finding


@pytest.mark.parametrize("golden", ["markers-earlier", "markers-newest"])
def test_every_marker_matches_the_generators_output(repo, golden):
    repo.copy("markers")
    use_golden(repo, golden)
    if golden == "markers-earlier":
        (repo.root / "api/v1/since_20_0.go").unlink()
    report = drift(repo)
    assert report["findings"] == []
    assert report["summary"]["compared"] > 100


def test_a_new_field_is_one_finding_on_its_line(operator):
    operator.edit(
        SHARED, "\t// Minutes", '\t// Dawn is new.\n\tDawn bool `json:"dawn"`\n\t// Minutes'
    )
    finding = only(operator, "field-drift")
    assert (finding["file"], finding["line"]) == (SHARED, operator.line(SHARED, "Dawn bool"))
    assert (SPRINKLERS, ".spec.dawn") in places(finding)


def test_stock_releases_know_no_feature_gates(operator):
    gated = '\t// +openshift:enable:FeatureGate=Dawn\n\tDawn bool `json:"dawn,omitempty"`\n'
    operator.edit(TYPES, "\t// Unit is", gated + "\t// Unit is")
    only(operator, "field-drift")


def test_an_unexported_field_is_generated_unless_the_build_says_otherwise(operator):
    operator.edit(TYPES, "\t// Unit is", '\tdawn bool `json:"dawn,omitempty"`\n\t// Unit is')
    only(operator, "field-drift")
    operator.write("Makefile", MAKEFILE.replace("crd", "crd:ignoreUnexportedFields=true"))
    assert drift(operator)["findings"] == []


def test_a_plural_that_only_a_marker_could_give_is_drift_without_one(operator):
    operator.edit(SPRINKLERS, "sprinklers", "sprinklerheads", count=2)
    assert '`plural: "sprinklers"`' in only(operator, "marker-drift")["message"]


def test_a_removed_field_is_reported_on_its_struct(operator):
    operator.edit(TYPES, '`json:"vents"`', '`json:"-"`')
    finding = only(operator, "field-drift")
    assert finding["line"] == operator.line(TYPES, "type GreenhouseSpec")
    assert finding["related"][0]["line"] == operator.line(GREENHOUSES, "  vents:")


def test_a_field_removed_from_an_inlined_struct_is_one_finding(operator):
    operator.edit(SHARED, '"minutes,omitempty"', '"-"')
    finding = only(operator, "field-drift")
    assert (finding["line"], len(finding["related"])) == (operator.line(SHARED, "type Sched"), 3)


def add_version(operator):
    operator.write(
        "api/v2/types.go", operator.read("api/v1beta1/types.go").replace("v1beta1", "v2")
    )


def test_a_new_version_is_drift_unless_the_build_leaves_it_out(operator):
    add_version(operator)
    assert "lacks the version v2" in only(operator, "field-drift")["message"]
    operator.write("Makefile", "crds:\n\tcontroller-gen crd paths=./api/v1 paths=./api/v1beta1\n")
    assert drift(operator)["findings"] == []


def test_a_skipped_version_must_be_absent(operator):
    add_version(operator)
    skip = ("// +kubebuilder:object:root=true", "// +kubebuilder:skipversion")
    operator.edit("api/v2/types.go", *skip)
    assert drift(operator)["findings"] == []
    operator.edit("api/v1beta1/types.go", *skip)
    assert "has the version v1beta1" in only(operator, "field-drift")["message"]


def test_a_deleted_version_is_drift(operator):
    shutil.rmtree(operator.root / "api/v1beta1")
    assert "has the version v1beta1" in only(operator, "field-drift")["message"]


def test_an_unserved_version_with_no_go_is_drift_in_every_copy(operator):
    shutil.rmtree(operator.root / "api/v1beta1")
    operator.edit(TYPES, "// +kubebuilder:storageversion\n", "")
    crd = load(operator)
    crd["spec"]["versions"][1]["served"] = False
    save(operator, crd)
    save(operator, crd, "deploy/crd.yaml")
    assert places(only(operator, "field-drift")) == [(GREENHOUSES, "."), ("deploy/crd.yaml", ".")]


def test_a_renamed_kind_has_no_crd(operator):
    (operator.root / GREENHOUSES).unlink()
    operator.edit(TYPES, "metav1.ObjectMeta", "metav1.ListMeta")
    shutil.rmtree(operator.root / "api/v1beta1")
    operator.edit("api/v1/sprinkler_types.go", "type Sprinkler ", "type Mister ")
    assert "Mister has no CRD" in operator.findings("crd-missing")[0]["message"]


def test_a_kind_in_another_case_is_an_orphan_that_is_still_compared(operator):
    operator.edit(SPRINKLERS, "ind: Sprinkler", "ind: sprinkler", count=2)
    operator.edit("api/v1/sprinkler_types.go", "in metres", "in feet")
    rules = sorted(finding["rule"] for finding in drift(operator)["findings"])
    assert rules == ["crd-orphaned", "description-drift"]


def test_a_name_that_is_not_plural_and_group_is_drift(operator):
    operator.edit(SPRINKLERS, "name: sprinklers", "name: sprinklerz")
    assert "sprinklerz.garden.example.com" in only(operator, "marker-drift")["message"]


def test_a_marker_that_clashes_with_its_types_is_one_finding(operator):
    operator.edit(GREENHOUSES, "v0.21.0", "v0.19.0")
    operator.edit(TYPES, "\tClimate Climate", f"\t{V}Enum=Alpine\n\tClimate Climate")
    finding = only(operator, "marker-drift")
    assert (finding["line"], "allOf" in finding["message"]) == (
        operator.line(TYPES, "Alpine"),
        True,
    )


def test_a_kind_with_no_crd_is_an_error_unless_the_build_removes_it(operator):
    (operator.root / SPRINKLERS).unlink()
    finding = only(operator, "crd-missing")
    assert finding["line"] == operator.line("api/v1/sprinkler_types.go", "type Sprinkler ")
    assert finding["level"] == "error"
    operator.write("Makefile", f"{MAKEFILE.rstrip()} output:dir={BASES}\n\trm {SPRINKLERS}\n")
    assert drift(operator)["findings"] == []


def test_an_excluded_crd_is_not_missing(operator):
    operator.write("crddoc.toml", 'exclude = ["*_sprinklers.yaml"]\n')
    report = drift(operator)
    assert (report["findings"], report["summary"]["crds"]) == ([], 1)


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("Maximum=12", "Maximum=13", "Maximum=13", "`maximum: 13`, but the CRD has 12"),
        (f"\t{V}Minimum=1\n", "", "Vents int32", "has `minimum: 1` for GreenhouseSpec.Vents"),
        ("\tReady bool", "\t// +nullable\n\tReady bool", "+nullable", "lacks `nullable: true`"),
        ("default=Temperate", "default=Alpine", "default=Alpine", '`default: "Alpine"`'),
        ("Alpine;Temperate", "Temperate;Alpine", "Enum=", "enum"),
        (
            "\tUnit string",
            "\t// +optional\n\tUnit string",
            "// +optional\n\tUnit",
            "optional in Go",
        ),
        ('"ready,omitempty"', '"ready"', "Ready bool", "required in Go"),
        ("Vents int32", "Vents int64", "Vents int64", '`format: "int64"`'),
        ("Ready bool", "Ready *Sensor", "Ready *Sensor", '`type: "object"`'),
        ("listMapKey=name", "listMapKey=id", "listMapKey=id", "list-map-keys"),
        ("\tUnit s", f'\t{V}XValidation:rule="true"\n\tUnit s', "XValidation", "validations"),
        ('name="Climate"', 'name="Weather"', "Weather", "additionalPrinterColumns"),
        ("// +kubebuilder:subresource:status\n", "", "type Greenhouse ", "subresources"),
        ("// +kubebuilder:storageversion\n", "", "type Greenhouse ", "`storage: false`"),
    ],
)
def test_a_changed_marker_is_reported_where_it_stands(operator, old, new, line, words):
    operator.edit(TYPES, old, new)
    [finding] = drift(operator, "--ignore=generator-error")["findings"]
    assert finding["rule"] == "marker-drift"
    assert (finding["file"], finding["line"]) == (TYPES, operator.line(TYPES, line))
    assert words in finding["message"]


def test_scope_and_names_are_compared(operator):
    path = "api/v1/sprinkler_types.go"
    operator.edit(path, "scope=Cluster", "scope=Namespaced,path=jets")
    findings = drift(operator)["findings"]
    assert [f["line"] for f in findings] == [operator.line(path, "scope=")] * 2
    assert sorted(f["related"][0]["line"] for f in findings) == [
        operator.line(SPRINKLERS, "plural:"),
        operator.line(SPRINKLERS, "scope:"),
    ]


def test_a_marker_deleted_from_a_shared_field_is_one_finding(operator):
    operator.edit(SHARED, f"\t{V}MinLength=9\n", "")
    assert len(only(operator, "marker-drift")["related"]) == 3


def test_an_unknown_release_may_be_any_of_its_era(operator):
    operator.edit(TYPES, '"ready,omitempty"', '"ready,omitzero"')
    only(operator, "marker-drift")
    operator.edit(GREENHOUSES, "v0.21.0", "(devel)")
    assert drift(operator)["findings"] == []


def test_a_marker_that_cannot_be_read_is_unchecked(operator):
    operator.edit(TYPES, "Maximum=12", "Maximum=twelve")
    report = drift(operator, "--ignore=generator-error")
    assert report["findings"] == []
    assert "cannot read the marker +kubebuilder:validation:Maximum=twelve" in reasons(
        report, "unchecked"
    )


SPEC = "spec/versions/0/schema/openAPIV3Schema/properties/spec"
VENTS = ".spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.vents"
JSON_PATCH = f"- op: add\n  path: /{SPEC}/properties/vents/multipleOf\n  value: 2\n"
EDITORS = {
    "yq": f"yq '{VENTS}.multipleOf = 2' {GREENHOUSES} > dist/crd.yaml",
    "sed": f"sed 's/^\\( *\\)maximum: 12/&\\n\\1multipleOf: 2/' {GREENHOUSES} > dist/crd.yaml",
}


@pytest.mark.parametrize("editor", EDITORS)
def test_an_edit_accounts_only_for_what_it_writes(operator, editor):
    crd = load(operator)
    spec_of(crd)["properties"]["vents"]["multipleOf"] = 2
    save(operator, crd, "dist/crd.yaml")
    only(operator, "marker-drift")
    operator.write("hack/dist.sh", EDITORS[editor])
    assert drift(operator)["findings"] == []
    operator.edit(TYPES, "Maximum=12", "Maximum=14")
    assert "maximum: 14" in drift(operator)["findings"][0]["message"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("config/crd/patches/vents.yaml", JSON_PATCH),
        ("hack/verify.sh", f"yq '{VENTS}.multipleOf' {GREENHOUSES}"),
        ("hack/other.sh", EDITORS["yq"]),
        ("hack/e2e/run.sh", "kubectl get crd -o json | jq .multipleOf\n"),
        ("hack/report.sh", "# about CRDs\nkubectl get pods -o json | jq .multipleOf\n"),
    ],
)
def test_the_generators_own_file_is_not_excused_by_what_never_edits_it(operator, path, text):
    operator.write(path, text)
    operator.edit(GREENHOUSES, "minimum: 1\n", "minimum: 1\n                multipleOf: 2\n")
    only(operator, "marker-drift")


def test_a_schema_left_open_needs_a_script_that_opens_it(operator):
    crd = load(operator)
    sensors = spec_of(crd)["properties"]["sensors"]["additionalProperties"]
    del sensors["properties"], sensors["required"]
    sensors["x-kubernetes-preserve-unknown-fields"] = True
    save(operator, crd, "config/minimal.yaml")
    assert drift(operator)["findings"]
    node = VENTS.replace("vents", "sensors.additionalProperties")
    edit = 'del(.properties, .required) | .["x-kubernetes-preserve-unknown-fields"] = true'
    operator.write("hack/open.sh", f"yq '{node} |= ({edit})' {GREENHOUSES} > config/minimal.yaml")
    assert drift(operator)["findings"] == []


def test_schemapatch_leaves_the_crds_settings_to_its_authors(operator):
    operator.edit(GREENHOUSES, ANNOTATION, "    owner: us\n")
    operator.edit(GREENHOUSES, "    - gh\n", "    - glass\n")
    only(operator, "marker-drift")
    command = f"controller-gen schemapatch:manifests={BASES} paths=./... output:dir={BASES}"
    operator.write("Makefile", f"crds:\n\t{command}\n")
    assert drift(operator)["findings"] == []


def with_annotation(operator, key, value, path, drop=()):
    crd = load(operator)
    crd["metadata"]["annotations"] = {key: value}
    for name in drop:
        del spec_of(crd)["properties"][name]
    save(operator, crd, path)


def test_channel_tags_shape_each_channels_copy(operator):
    operator.edit(TYPES, "hangs there.\n", "hangs there.\n\t//\n\t// <gateway:experimental>\n")
    hidden = "<gateway:util:excludeFromCRD>\n\t// Go only.\n\t// </gateway:util:excludeFromCRD>"
    operator.edit(TYPES, "roof vents.\n", f"roof vents.\n\t//\n\t// {hidden}\n")
    with_annotation(operator, "example.com/channel", "standard", "standard.yaml", ["sensors"])
    with_annotation(operator, "example.com/channel", "experimental", GREENHOUSES)
    assert drift(operator)["findings"] == []
    operator.edit(TYPES, "<gateway:experimental>", "")
    assert places(only(operator, "field-drift")) == [("standard.yaml", ".spec.sensors")]


def test_the_standard_channel_lacks_rules_that_are_tagged_as_experimental(operator):
    rule = '// <own:experimental:validation>\n\t// +kubebuilder:validation:XValidation:rule="true"'
    operator.edit(TYPES, "roof vents.\n", f"roof vents.\n\t//\n\t{rule}\n")
    with_annotation(operator, "example.com/channel", "standard", "standard.yaml")
    with_annotation(operator, "example.com/channel", "experimental", GREENHOUSES)
    assert places(only(operator, "marker-drift")) == [(GREENHOUSES, ".spec.vents")]


def test_a_channel_may_have_its_own_text_rule_and_required_field(operator):
    tags = [
        "<own:standard:description>",
        "Standard only.",
        "</own:standard:description>",
        '<own:standard:validation:XValidation:rule="self > 0",message="too few">',
        "<own:standard:validation:Required>",
    ]
    operator.edit(
        TYPES, "roof vents.\n", "roof vents.\n" + "".join(f"\t// {tag}\n" for tag in tags)
    )
    with_annotation(operator, "example.com/generator", "standard", "standard.yaml")
    with_annotation(operator, "example.com/generator", "experimental", GREENHOUSES)
    assert {place for one in drift(operator)["findings"] for place in places(one)} == {
        ("standard.yaml", ".spec.vents")
    }
    assert operator.run("fix").returncode == 0
    spec = spec_of(load(operator, "standard.yaml"))
    vents = spec["properties"]["vents"]
    assert vents["description"] == "Vents is the number of roof vents.\n\nStandard only."
    assert vents["x-kubernetes-validations"] == [{"message": "too few", "rule": "self > 0"}]
    assert "vents" in spec["required"]


def test_feature_gates_decide_which_copies_have_a_field(operator):
    operator.edit(TYPES, "\tSensors map", "\t// +openshift:enable:FeatureGate=Sense\n\tSensors map")
    gate = "feature-gate.release.openshift.io/"
    with_annotation(operator, gate, "true", "ungated.yaml", ["sensors"])
    with_annotation(
        operator, "release.openshift.io/feature-set", "Default", "all.yaml", ["sensors"]
    )
    with_annotation(operator, gate + "Sense", "true", "gated.yaml")
    assert drift(operator)["findings"] == []
    with_annotation(operator, gate + "Sense", "true", "gated.yaml", ["sensors"])
    assert places(only(operator, "field-drift")) == [("gated.yaml", ".spec.sensors")]


def test_an_open_spec_is_unchecked_only_in_a_file_that_a_program_has_rewritten(operator):
    crd = load(operator, SPRINKLERS)
    spec_of(crd).clear()
    spec_of(crd).update({"type": "object", "x-kubernetes-preserve-unknown-fields": True})
    save(operator, crd, SPRINKLERS)
    operator.write("hack/shrink.py", "")
    generate = f"{MAKEFILE.rstrip()} output:dir={BASES}"
    operator.write("Makefile", f"{generate}\n\tpython3 hack/shrink.py {SPRINKLERS}\n")
    assert drift(operator)["status"] == 1
    del crd["metadata"]["annotations"]
    save(operator, crd, SPRINKLERS)
    report = drift(operator)
    assert report["findings"] == []
    assert "`spec` or `status` open" in reasons(report, "unchecked")


def test_settings_are_kept_by_hand_only_while_no_marker_or_generator_claims_them(operator):
    operator.edit("api/v1/sprinkler_types.go", "// +kubebuilder:resource:scope=Cluster\n", "")
    only(operator, "marker-drift")
    operator.edit(SPRINKLERS, ANNOTATION, "    owner: us\n")
    report = drift(operator)
    assert report["findings"] == []
    assert "the rest is kept by hand" in reasons(report, "unchecked")


def test_versions_may_each_have_a_crd_of_their_own(operator):
    crd = load(operator)
    v1, v1beta1 = crd["spec"]["versions"]
    for version, path in ((v1beta1, "api/v1beta1/crd.yaml"), (v1, "api/v1/crd.yaml")):
        crd["spec"]["versions"] = [version | {"storage": True}]
        save(operator, crd, path)
    save(operator, crd)
    assert drift(operator)["findings"] == []
    (operator.root / "api/v1beta1/crd.yaml").unlink()
    assert "lacks the version v1beta1" in only(operator, "field-drift")["message"]


def test_the_partial_crd_of_a_feature_gate_has_no_scale(operator):
    scale = "// +kubebuilder:subresource:scale:specpath=.spec.vents,statuspath=.status.vents\n"
    operator.edit(TYPES, "// +kubebuilder:storageversion", scale + "// +kubebuilder:storageversion")
    with_annotation(operator, "feature-gate.release.openshift.io/", "true", "ungated.yaml")
    assert places(only(operator, "marker-drift")) == [(GREENHOUSES, ".")]
