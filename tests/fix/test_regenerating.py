"""An edit of the Go, then `fix`: the generator's bytes, in every copy, and back again."""

import re
import shutil

import pytest
from helpers.example import BASES, GREENHOUSES, SPRINKLERS, TYPES, load
from helpers.fixing import (
    HOSE,
    HOSE_TYPES,
    HOSES,
    as_json,
    as_yq,
    assert_copies_follow,
    assert_patch_does_the_same,
    changed_files,
    lay_copies,
    run_fix,
)

SPRINKLER_TYPES = "api/v1/sprinkler_types.go"
KUSTOMIZATION = "config/crd/kustomization.yaml"
RADIUS = '\tRadius int32 `json:"radius,omitempty"`\n'
SCOPE = "// +kubebuilder:resource:scope=Cluster\n"
IN_RADIUS = "in metres.\n                format: int32\n"

# For each, what is replaced in Sprinkler's Go, and what controller-gen then replaces in its file.
EDITS = {
    "marker": (
        (RADIUS, "\t// +kubebuilder:validation:Enum=1;20\n" + RADIUS),
        [
            (
                "metres.\n",
                "metres.\n                enum:\n                - 1\n                - 20\n",
            )
        ],
    ),
    "type": (
        ("Radius int32", "Radius []bool"),
        [
            (
                IN_RADIUS + "                type: integer\n",
                "in metres.\n                items:\n                  type: boolean\n"
                "                type: array\n",
            )
        ],
    ),
    "renamed and required field": (
        ("radius,omitempty", "reach"),
        [("radius:", "reach:"), ("- cron\n", "- cron\n            - reach\n")],
    ),
    "fields in natural order": (
        (RADIUS, RADIUS + '\tA bool `json:"x10,omitempty"`\n\tB bool `json:"x9,omitempty"`\n'),
        [
            (
                "            required:\n",
                "              x9:\n                type: boolean\n"
                "              x10:\n                type: boolean\n            required:\n",
            )
        ],
    ),
    "column": (
        (
            SCOPE,
            SCOPE + '// +kubebuilder:printcolumn:name=R,type=integer,JSONPath=".spec.radius"\n',
        ),
        [
            (
                "  - name: v1\n",
                "  - additionalPrinterColumns:\n    - jsonPath: .spec.radius\n      name: R\n"
                "      type: integer\n    name: v1\n",
            ),
            ("storage: true\n", "storage: true\n    subresources: {}\n"),
        ],
    ),
    "names": (
        ("scope=Cluster", "shortName=sp;spr,singular=jet"),
        [
            (
                "    singular: sprinkler\n",
                "    shortNames:\n    - sp\n    - spr\n    singular: jet\n",
            ),
            ("Cluster", "Namespaced"),
        ],
    ),
}


def restores_all(repo):
    repo.git("checkout", "api")
    repo.git("clean", "-fd", "api")
    run_fix(repo, "--prune")
    return changed_files(repo) == []


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_reaches_every_copy(built, edit):
    lay_copies(built)
    in_go, in_yaml = EDITS[edit]
    expected = built.read(SPRINKLERS)
    for old, new in in_yaml:
        expected = expected.replace(old, new)
    built.edit(SPRINKLER_TYPES, *in_go)
    run_fix(built)
    assert built.read(SPRINKLERS) == expected
    assert_copies_follow(built)
    assert restores_all(built)


def test_a_new_version_takes_its_place_and_the_storage(built):
    lay_copies(built)
    old = built.read("api/v1beta1/types.go").replace("package v1beta1", "package v1alpha1")
    built.write("api/v1alpha1/types.go", old.replace("deprecatedversion", "storageversion\n//"))
    built.edit(TYPES, "// +kubebuilder:storageversion\n", "")
    run_fix(built)
    versions = [(one["name"], one["storage"]) for one in load(built)["spec"]["versions"]]
    assert versions == [("v1", False), ("v1alpha1", True), ("v1beta1", False)]
    assert_copies_follow(built)
    assert restores_all(built)


def test_a_new_kind_joins_every_set(built):
    lay_copies(built)
    built.write(HOSE_TYPES, HOSE)
    said = run_fix(built)
    assert f"created {HOSES}" in said
    assert said.endswith("compatible: 1 change beyond descriptions in 1 CRD (1 compatible).\n")
    assert load(built, HOSES)["spec"]["names"]["listKind"] == "HoseList"
    assert_copies_follow(built)
    assert run_fix(built) == "Nothing needs fixing.\n"
    assert restores_all(built)


def test_a_new_plural_is_a_new_file(built):
    lay_copies(built)
    built.edit(SPRINKLER_TYPES, "scope=Cluster", "scope=Cluster,path=jets")
    before = built.read(SPRINKLERS)
    assert "`crddoc fix --prune` deletes it" in run_fix(built, status=1)
    assert built.read(SPRINKLERS) == before
    assert built.read(f"{BASES}/garden.example.com_jets.yaml") == before.replace(
        "sprinklers", "jets"
    )
    run_fix(built, "--prune")
    assert_copies_follow(built)
    assert not list(built.root.glob("**/*sprinklers*"))


@pytest.mark.parametrize("section", ["labels", "annotations"])
def test_copies_lose_what_a_marker_gave_them_and_keep_their_own(built, section):
    plain = built.read(SPRINKLERS)
    marker = f'// +kubebuilder:metadata:{section}="team=garden"\n'
    built.edit(SPRINKLER_TYPES, SCOPE, SCOPE + marker)
    run_fix(built)
    marked = built.read(SPRINKLERS)
    with_own = marked.replace("    team:", "    own: label\n    team:")
    built.write("dist/same.json", as_json(marked))
    built.write("dist/own.yaml", with_own)
    built.edit(SPRINKLER_TYPES, marker, "")
    run_fix(built)
    assert built.read("dist/same.json") == as_json(plain)
    assert built.read("dist/own.yaml") == with_own.replace("    team: garden\n", "")


def test_exit_code_tells_whether_a_file_was_needed(built):
    built.write(HOSE_TYPES, HOSE)
    run_fix(built, "--exit-code", "--diff", status=1)
    assert f"created {HOSES}" in run_fix(built, "--exit-code", status=1)
    run_fix(built, "--exit-code")


def test_the_patch_holds_what_only_a_second_look_finds(built):
    lay_copies(built)
    built.edit(SPRINKLER_TYPES, "scope=Cluster", "scope=Cluster,path=jets")
    assert_patch_does_the_same(built, "--prune")
    assert not list(built.root.glob("**/*sprinklers*"))


def test_a_renamed_kind_takes_the_place_of_the_old_one(built):
    lay_copies(built)
    built.edit(SPRINKLER_TYPES, "type Sprinkler ", "type Jet ")
    run_fix(built, "--prune")
    assert [path.name for path in sorted((built.root / BASES).iterdir())] == [
        "garden.example.com_greenhouses.yaml",
        "garden.example.com_jets.yaml",
    ]
    assert_copies_follow(built)


@pytest.mark.parametrize("has_copies", [False, True])
def test_an_empty_output_directory_is_filled(built, has_copies):
    if has_copies:
        lay_copies(built)
    shutil.rmtree(built.root / "config")
    run_fix(built)
    assert changed_files(built) == []


def test_an_emptied_file_is_filled(built):
    built.write(GREENHOUSES, "")
    run_fix(built)
    assert changed_files(built) == []


def test_a_new_pin_gives_that_releases_bytes(built):
    lay_copies(built)
    built.edit("Makefile", "v0.21.0", "v0.11.3")
    run_fix(built)
    assert "version: v0.11.3\n  creationTimestamp: null\n" in built.read(GREENHOUSES)
    assert "to keep.\n                  \\n Changing it" in built.read(GREENHOUSES)
    assert "v0.21.0" not in built.git("grep", "controller-gen")
    assert built.check()["findings"] == []
    built.git("checkout", "Makefile")
    assert restores_all(built)


def test_the_header_file_heads_a_new_file(built):
    built.edit("Makefile", " crd ", " crd:headerFile=hack/header.txt,year=2031 ")
    built.write("hack/header.txt", "# Copyright YEAR.\n")
    shutil.rmtree(built.root / "config")
    run_fix(built)
    assert built.read(SPRINKLERS).startswith("# Copyright 2031.\n---\napiVersion: ")


def test_the_builds_later_edits_are_kept_and_reach_what_is_new(built):
    strip = f"\tyq -i 'del(.. | .format?)' {SPRINKLERS}\n"
    built.write("Makefile", (built.read("Makefile") + strip).encode())
    built.edit(SPRINKLERS, "                format: int32\n", "", count=-1)
    built.edit(SPRINKLER_TYPES, RADIUS, RADIUS + '\tSlope int64 `json:"slope,omitempty"`\n')
    run_fix(built)
    assert "slope:\n                type: integer\n" in built.read(SPRINKLERS)
    assert "format" not in built.read(SPRINKLERS)


def test_a_new_kind_is_listed_in_the_kustomization(built):
    listing = """
        # Copyright.
        ---
        resources:
        - bases/garden.example.com_sprinklers.yaml
        - bases/garden.example.com_greenhouses.yaml
        # +kubebuilder:scaffold:crdkustomizeresource
    """
    built.write(KUSTOMIZATION, listing)
    built.commit()
    built.write(HOSE_TYPES, HOSE)
    run_fix(built)
    entries = "greenhouses.yaml\n- bases/garden.example.com_hoses.yaml\n# +kubebuilder"
    assert entries in built.read(KUSTOMIZATION)
    assert restores_all(built)


def test_a_new_file_takes_the_licence_that_its_siblings_were_given(built):
    for path in (GREENHOUSES, SPRINKLERS):
        built.write(path, ("# Copyright.\n\n" + built.read(path)).encode())
    built.write(HOSE_TYPES, HOSE)
    run_fix(built)
    assert built.read(HOSES).startswith("# Copyright.\n\n---\napiVersion: ")


def test_a_new_file_is_not_modelled_on_one_that_the_build_edits(built):
    built.write(HOSE_TYPES, HOSE)
    run_fix(built)
    expected = built.read(HOSES)
    (built.root / HOSES).unlink()
    strip = f"\tyq -i 'del(.. | .format?)' {GREENHOUSES}\n"
    built.write("Makefile", (built.read("Makefile") + strip).encode())
    built.write(GREENHOUSES, as_yq(re.sub(" *format: .*\n", "", built.read(GREENHOUSES))).encode())
    run_fix(built)
    assert built.read(HOSES) == expected


def test_copies_follow_a_rewrite_that_leaves_little_of_the_old_types(built):
    fields = (f'\t// Old {n}.\n\tF{n} bool `json:"f{n},omitempty"`\n' for n in range(60))
    built.edit(SPRINKLER_TYPES, RADIUS, "".join(fields))
    run_fix(built)
    lay_copies(built)
    built.write(SPRINKLER_TYPES, HOSE.replace("Hose", "Sprinkler"))
    run_fix(built)
    assert_copies_follow(built)


def test_a_renamed_group_takes_the_place_of_the_old_one_everywhere(built):
    listing = "resources:\n- ./bases/{0}_greenhouses.yaml\n- ./bases/{0}_sprinklers.yaml\n"
    built.write(KUSTOMIZATION, listing.format("garden.example.com"))
    lay_copies(built)
    for path in ("api/v1/doc.go", "api/v1beta1/types.go"):
        built.edit(path, "groupName=garden", "groupName=farm")
    run_fix(built, "--prune")
    assert built.read(KUSTOMIZATION) == listing.format("farm.example.com")
    assert_copies_follow(built)
    assert not list(built.root.glob("**/*garden.example.com*"))


@pytest.mark.parametrize("option", ["generateEmbeddedObjectMeta=true", "maxDescLen=0"])
def test_a_new_option_is_applied_and_then_kept_without_the_build(built, option):
    built.edit(SPRINKLER_TYPES, RADIUS, RADIUS + '\tPod metav1.ObjectMeta `json:"pod,omitempty"`\n')
    run_fix(built)
    without = built.read(SPRINKLERS)
    built.edit("Makefile", " crd ", f" crd:{option} ")
    assert [finding["file"] for finding in built.check()["findings"]] == ["Makefile"]
    run_fix(built)
    expected = built.read(SPRINKLERS).replace("radius:", "reach:")
    assert expected != without.replace("radius:", "reach:")
    (built.root / "Makefile").unlink()
    built.edit(SPRINKLER_TYPES, "radius,", "reach,")
    run_fix(built)
    assert built.read(SPRINKLERS) == expected
