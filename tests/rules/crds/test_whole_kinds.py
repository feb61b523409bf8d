"""Kinds that come, go or move, and the sets that should hold their CRDs."""

import random
import re
import shutil

import pytest
from helpers.example import ANNOTATION, BASES, GREENHOUSES, SPRINKLERS, TYPES, drift, reword
from helpers.forgotten import EDITS, SPRINKLER, add_group, add_kind, add_namesake

GENERATE = f"controller-gen crd paths=./... output:crd:dir={BASES}"
HOSES = f"{BASES}/garden.example.com_hoses.yaml"
CHART = "apiVersion: v2\nname: garden\nversion: 0.1.0\n"


def with_build(operator, *later):
    commands = "".join(f"\t{command}\n" for command in (GENERATE, *later))
    operator.write("Makefile", f"manifests:\n{commands}".encode())


def found(operator, *arguments):
    return sorted((one["level"], one["rule"]) for one in drift(operator, *arguments)["findings"])


def generate_hoses(operator):
    add_kind(operator)
    text = operator.read(SPRINKLERS).replace("Sprinkler", "Hose").replace(": sprinkler", ": hose")
    operator.write(HOSES, text.encode())


MISSING, ORPHANED = ("error", "crd-missing"), ("error", "crd-orphaned")
REJECTED = ("error", "generator-error")


@pytest.mark.parametrize("has_build", [True, False], ids=["build", "no-build"])
@pytest.mark.parametrize(
    ("edit", "findings"),
    [
        ("kind-added", [MISSING]),
        ("kind-added-unmarked", [MISSING]),
        ("group-added", [MISSING]),
        ("kind-deleted", [ORPHANED]),
        ("kind-renamed", [MISSING, ORPHANED]),
        ("kind-in-other-case", [ORPHANED]),
        ("kind-in-other-version", [MISSING, ORPHANED]),
        ("kind-in-other-group", [MISSING, ORPHANED]),
        ("group-renamed", [MISSING, MISSING, ORPHANED, ORPHANED]),
    ],
)
def test_a_change_of_whole_kinds_is_an_error(operator, has_build, edit, findings):
    if has_build:
        with_build(operator)
    operator.commit()
    EDITS[edit](operator)
    assert found(operator) == found(operator, "--since=HEAD") == findings


def test_a_plain_type_with_the_name_of_a_kind_is_a_version_of_it(operator):
    with_build(operator)
    operator.commit()
    add_namesake(operator)
    [finding] = drift(operator, "--since=HEAD")["findings"]
    assert finding["message"] == "the CRD lacks the version v1beta1, which Sprinkler declares"
    operator.run("fix")
    assert "description: A jet." in operator.read(SPRINKLERS)
    operator.write("deploy/sprinklers.yaml", operator.read(SPRINKLERS).encode())
    operator.write("deploy/greenhouses.yaml", operator.read(GREENHOUSES).encode())
    assert found(operator) == []
    (operator.root / "Makefile").unlink()
    operator.commit()
    assert found(operator) == []
    operator.edit("api/v1beta1/sprinkler.go", "jet", "mist")
    assert found(operator) == found(operator, "--since=HEAD") == [("error", "description-drift")]


@pytest.mark.parametrize("edit", ["no-json-tag", "marker-misfit", "marker-unreadable"])
def test_go_that_the_generator_rejects_is_an_error(operator, edit):
    EDITS[edit](operator)
    assert found(operator) == [REJECTED]


def test_an_unreadable_marker_stops_the_generator_even_on_an_unused_type(operator):
    operator.write(
        "api/v1/a.go", "package v1\n\n// +kubebuilder:validation:Maximum=x\ntype A int\n"
    )
    [finding] = drift(operator)["findings"]
    assert (finding["rule"], finding["file"], finding["line"]) == (REJECTED[1], "api/v1/a.go", 3)


@pytest.mark.parametrize(("release", "findings"), [("(devel)", []), ("v0.23.0", [REJECTED])])
def test_a_type_is_not_rejected_by_a_release_that_is_only_assumed(operator, release, findings):
    operator.edit(SPRINKLER, "Radius int32", "Radius Blob")
    operator.write("api/v1/blob.go", "package v1\n\ntype Blob []byte\n")
    number = "metres.\n                format: int32\n                type: integer"
    text = number.replace("int32", "byte").replace("integer", "string")
    operator.edit(SPRINKLERS, number, text)
    operator.edit(SPRINKLERS, ANNOTATION, ANNOTATION.replace("v0.21.0", release))
    assert found(operator) == findings


def test_a_file_that_kustomize_builds_from_itself_can_still_be_removed(operator):
    shutil.move(operator.root / BASES, operator.root / "deploy")
    scratch = "build/garden.example.com_sprinklers.yaml"
    operator.write("kustomization.yaml", f"resources:\n- {scratch}\n")
    generate = GENERATE.replace(BASES, "build")
    steps = [generate, f"kustomize build . -o {scratch}", "go run ./hack build", "rm build/*"]
    operator.write("Makefile", "manifests:\n" + "".join(f"\t{step}\n" for step in steps))
    assert found(operator) == []


def test_a_float_is_rejected_only_by_a_build_that_is_seen_not_to_allow_it(operator):
    operator.edit(SPRINKLER, "Radius int32", "Radius float64")
    operator.edit(SPRINKLERS, "metres.\n                format: int32\n", "metres.\n")
    operator.edit(
        SPRINKLERS,
        "metres.\n                type: integer",
        "metres.\n                type: number",
    )
    assert found(operator) == []
    with_build(operator)
    assert REJECTED in found(operator)
    operator.edit("Makefile", " crd ", " crd:allowDangerousTypes=true ")
    assert found(operator) == []


@pytest.mark.parametrize(
    ("group", "release", "findings"),
    [
        ("tools.example.com", "v0.21.0", [ORPHANED]),
        ("tools.example.net", "v0.21.0", [("warning", "crd-orphaned")]),
        ("tools.example.net", "v0.19.0", []),
    ],
)
def test_a_crd_of_a_group_with_no_go_may_be_a_third_partys(operator, group, release, findings):
    text = operator.read(SPRINKLERS).replace("garden.example.com", group)
    operator.write(f"{BASES}/{group}_sprinklers.yaml", text.replace("v0.21.0", release).encode())
    assert found(operator) == findings
    for finding in drift(operator)["findings"]:  # `fix` deletes nothing on a guess
        assert ("--prune" in finding["advice"]) == (finding["level"] == "error")
    operator.write("crddoc.toml", f'[[crd]]\nname = "*.{group}"\ncheck = false\n')
    assert found(operator) == []


@pytest.mark.parametrize("edit", ["group-added", "version-added"])
def test_a_kind_outside_the_generators_paths_is_mentioned_only_when_it_is_added(operator, edit):
    with_build(operator)
    operator.edit("Makefile", "./...", "./api/v1 paths=./api/v1beta1")
    operator.commit()
    EDITS[edit](operator)
    assert found(operator) == []
    assert found(operator, "--since=HEAD") == [("warning", "crd-missing")]


def as_chart(operator, files, directory="chart/crds"):
    operator.write("chart/Chart.yaml", CHART)
    for number, file in enumerate(files):
        operator.write(f"{directory}/{number}.yaml", operator.read(file).encode())


def as_templates(operator, files):
    operator.write("chart/Chart.yaml", CHART)
    text = "{{- if .Values.crds }}\n" + "".join(map(operator.read, files)) + "{{- end }}\n"
    operator.write("chart/templates/crds.yaml", text.encode())


def as_bundle(operator, files):
    text = "\ufeffkind: Namespace\n" + "".join(map(operator.read, files))
    operator.write("dist/install.yaml", text.replace("\n", "\r\n").encode())


def as_olm_bundle(operator, files):
    for file in files:
        operator.write(file.replace(BASES, "bundle/manifests"), operator.read(file).encode())


def as_kustomization(operator, files, key="resources"):
    entries = "".join(f"- {file.removeprefix('config/crd/')}\n" for file in files)
    operator.write("config/crd/kustomization.yaml", f"{key}:\n{entries}")


def as_dotted_kustomization(operator, files):
    entries = ", ".join(f'"./{file.rpartition("/")[2]}"' for file in files)
    operator.write(f"{BASES}/kustomization.yml", f"\ufeffresources: [{entries}]\r\n".encode())


SETS = [as_chart, as_templates, as_bundle, as_olm_bundle, as_kustomization, as_dotted_kustomization]


@pytest.mark.parametrize("ship", SETS)
def test_a_set_that_lacks_one_crd_is_an_error(operator, ship):
    with_build(operator)
    ship(operator, [GREENHOUSES, SPRINKLERS])
    operator.commit()
    generate_hoses(operator)
    assert found(operator) == found(operator, "--since=HEAD") == [MISSING]
    ship(operator, [GREENHOUSES, SPRINKLERS, HOSES])
    assert found(operator) == []


def generate_hoses_as_a_part(operator):
    generate_hoses(operator)
    hose = "api/v1/hose_types.go"
    text = re.sub(r"// \+.*\n", "", operator.read(hose))
    operator.write(hose, f"{text}\ntype Reel struct {{\n\tHoses []Hose\n}}\n".encode())
    operator.edit(HOSES, "scope: Cluster", "scope: Namespaced")


@pytest.mark.parametrize("ship", SETS)
def test_a_set_need_not_have_the_crd_of_a_mere_part_of_another_type(operator, ship):
    with_build(operator)
    generate_hoses_as_a_part(operator)
    ship(operator, [GREENHOUSES, SPRINKLERS])
    assert found(operator) == []
    operator.write("api/v1/list.go", "package v1\n\ntype HoseList struct {\n\tItems []Hose\n}\n")
    assert found(operator) == [MISSING]


def test_the_crd_of_a_part_is_missed_where_the_base_had_it_or_the_build_puts_it(operator):
    with_build(operator)
    generate_hoses_as_a_part(operator)
    as_kustomization(operator, [GREENHOUSES, SPRINKLERS, HOSES])
    operator.commit()
    as_kustomization(operator, [GREENHOUSES, SPRINKLERS])
    assert found(operator, "--since=HEAD") == [MISSING]
    (operator.root / HOSES).unlink()
    assert found(operator) == [MISSING]


def test_one_crd_alone_is_a_set_only_if_the_base_had_the_other(operator):
    as_chart(operator, [GREENHOUSES, SPRINKLERS])
    operator.commit()
    (operator.root / "chart/crds/1.yaml").unlink()
    assert found(operator) == [("warning", "crd-missing")]
    assert found(operator, "--since=HEAD") == [MISSING]


@pytest.mark.parametrize(("was_listed", "since"), [(True, [MISSING]), (False, [])])
def test_a_kustomization_had_only_the_crds_that_it_listed(operator, was_listed, since):
    (operator.root / BASES).rename(operator.root / "crds")
    first, second = (f"- {path.removeprefix(BASES)[1:]}\n" for path in (GREENHOUSES, SPRINKLERS))
    operator.write("crds/kustomization.yaml", f"resources:\n{first}{second * was_listed}")
    operator.commit()
    operator.write("crds/kustomization.yaml", f"# The CRDs.\nresources:\n{first}")
    assert found(operator) == [("warning", "crd-missing")]
    assert found(operator, "--since=HEAD") == since


def test_crds_may_be_split_over_charts(operator):
    generate_hoses(operator)
    as_chart(operator, [GREENHOUSES, SPRINKLERS])
    operator.write("extras/Chart.yaml", CHART)
    operator.write("extras/crds/hoses.yaml", operator.read(HOSES).encode())
    assert found(operator) == []


def test_an_entry_in_a_comment_is_left_out_on_purpose(operator):
    as_kustomization(operator, [GREENHOUSES, SPRINKLERS])
    operator.edit(
        "config/crd/kustomization.yaml",
        "- bases/garden.example.com_s",
        "#- bases/garden.example.com_s",
    )
    assert found(operator) == []


def test_a_build_that_copies_only_some_crds_makes_a_partial_set(operator):
    generate_hoses(operator)
    with_build(operator, f"cp {GREENHOUSES} {SPRINKLERS} bundle/manifests/")
    as_olm_bundle(operator, [GREENHOUSES, SPRINKLERS])
    assert found(operator) == []


def test_a_copy_that_is_far_behind_is_one_finding(operator):
    as_chart(operator, [GREENHOUSES, SPRINKLERS])
    operator.edit("chart/crds/0.yaml", "description: ", "title: ", count=-1)
    operator.edit("chart/crds/0.yaml", "v0.21.0", "v0.17.0")
    [finding] = drift(operator)["findings"]
    assert (finding["file"], finding["level"]) == ("chart/crds/0.yaml", "error")
    assert f"far behind {GREENHOUSES}" in finding["message"]


@pytest.mark.parametrize(
    ("file", "head"), [("crddoc.toml", ""), ("pyproject.toml", "[tool.crddoc]\n")]
)
def test_the_lines_that_are_advised_settle_a_copy_for_releases_and_an_orphan(operator, file, head):
    as_chart(operator, [GREENHOUSES, SPRINKLERS])
    operator.edit("chart/crds/0.yaml", "description: ", "title: ", count=-1)
    operator.edit("chart/crds/0.yaml", "v0.21.0", "v0.17.0")
    orphan = operator.read(SPRINKLERS).replace("prinkler", "pade")
    operator.write(f"{BASES}/garden.example.com_spades.yaml", orphan.encode())
    operator.write(file, head)
    advice = [
        finding["advice"].partition(f" {file}:\n")[2] for finding in drift(operator)["findings"]
    ]
    assert len(advice) == 2
    operator.write(file, head + "\n".join(advice))
    assert found(operator) == []


@pytest.mark.parametrize("lagged", [True, False])
def test_since_says_how_to_leave_out_a_copy_only_if_it_already_lagged(operator, lagged):
    as_chart(operator, [GREENHOUSES, SPRINKLERS])
    if lagged:
        operator.edit("chart/crds/0.yaml", "type: integer", "type: number")
    operator.commit()
    reword(operator)
    operator.edit(GREENHOUSES, "roof", "wall")
    [finding] = drift(operator, "--since", "HEAD")["findings"]
    lines = finding["advice"].partition(" crddoc.toml:\n")[2]
    assert lines == ('[[crd]]\nfile = "/chart/crds/0.yaml"\ncheck = false' if lagged else "")


@pytest.mark.parametrize("directory", ["charts/garden-1.2.0", "charts/garden/v1.2.0"])
def test_a_chart_whose_directory_has_a_version_is_checked(operator, directory):
    as_chart(operator, [GREENHOUSES, SPRINKLERS])
    (operator.root / directory).parent.mkdir(parents=True)
    (operator.root / "chart").rename(operator.root / directory)
    reword(operator)
    operator.edit(GREENHOUSES, "roof", "wall")
    assert found(operator) == [("error", "description-drift")]


@pytest.mark.parametrize("directory", ["api", "config"])
def test_a_directory_with_only_the_go_or_the_crds_says_where_to_run(operator, directory):
    done = operator.run("check", directory)
    assert (done.returncode, "run in the repository's root" in done.stderr) == (2, True)


def test_a_chart_does_not_make_a_run_pass_that_compared_no_crd(operator):
    shutil.rmtree(operator.root / "config")
    operator.write("chart/Chart.yaml", CHART)
    operator.write("chart/values.yaml", "replicas: 1\n")
    operator.write("chart/templates/a.yaml", "replicas: {{ .Values.replicas }}\n")
    done = operator.run("check")
    assert (done.returncode, "no CRD was compared" in done.stderr) == (2, True)


def test_the_build_decides_between_two_packages(operator):
    shutil.copytree(operator.root / "api/v1", operator.root / "sdk/v1")
    with_build(operator)
    operator.edit("Makefile", "./...", "./api/...")
    reword(operator)
    assert [finding["file"] for finding in drift(operator)["findings"]] == [TYPES]


def test_of_each_chart_the_newest_is_checked(operator):
    for name, version in (("garden", "1.1.0"), ("garden", "1.2.0"), ("crds", "0.3.0")):
        operator.write(f"charts/{name}-{version}/Chart.yaml", f"name: {name}\n")
        shutil.copytree(operator.root / BASES, operator.root / f"charts/{name}-{version}/crds")
    reword(operator)
    [finding] = drift(operator)["findings"]
    charts = {place["file"].split("/")[1] for place in finding["related"]}
    assert charts == {"crd", "garden-1.2.0", "crds-0.3.0"}


def test_a_project_under_examples_ships_its_own_chart(operator):
    generate_hoses(operator)
    as_chart(operator, [GREENHOUSES, SPRINKLERS])
    for name in ("api", "config", "chart", "go.mod"):
        (operator.root / "examples").mkdir(exist_ok=True)
        (operator.root / name).rename(operator.root / "examples" / name)
    assert found(operator) == [MISSING]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("releases/v1.0.0.yaml", "", ""),
        ("docs/old.yaml", "v0.21.0", "v0.14.0"),
        ("test/old.yaml", "k8s.io/v1", "k8s.io/v1beta1"),
    ],
)
def test_an_old_copy_does_not_stand_in_for_a_deleted_crd(operator, path, old, new):
    operator.write(path, operator.read(SPRINKLERS).replace(old, new).encode())
    (operator.root / SPRINKLERS).unlink()
    assert MISSING in found(operator)


@pytest.mark.parametrize("gone", ["api", "api/v1/*_types.go"])
def test_own_crds_with_no_go_at_all_never_pass(operator, gone):
    with_build(operator)
    operator.edit("Makefile", BASES, "deploy")
    (operator.root / BASES).rename(operator.root / "deploy")
    operator.write("chart/Chart.yaml", CHART)
    operator.write("chart/values.yaml", "replicas: 1\n")
    operator.commit()
    operator.git("rm", "-r", gone, "api/v1beta1")
    assert 0 not in [operator.check(*since)["status"] for since in ((), ("--since=HEAD",))]


def test_a_label_is_compared_where_the_generator_writes_into_a_charts_templates(operator):
    with_build(operator)
    operator.edit("Makefile", BASES, "chart/templates")
    operator.write("chart/Chart.yaml", CHART)
    (operator.root / BASES).rename(operator.root / "chart/templates")
    EDITS["label"](operator)
    assert found(operator) == [("error", "marker-drift")]


def test_a_group_that_the_generator_is_not_told_to_read_needs_no_crd(operator):
    operator.write("Makefile", "crds:\n\tcontroller-gen crd paths=./api/v1 paths=./api/v1beta1\n")
    (operator.root / BASES).rename(operator.root / "crds")
    add_group(operator)
    assert "Hose" not in operator.run("check", "--verbose").stdout


def test_kinds_outside_a_sparse_checkout_are_not_taken_for_deleted(operator):
    operator.commit()
    operator.git("sparse-checkout", "set", "api/v1beta1", "config")
    report = drift(operator)
    assert (report["status"], report["findings"]) == (0, [])


@pytest.mark.parametrize("seed", range(6))
def test_any_edit_gives_the_same_findings_with_since_and_as_windows_saves_it(operator, seed):
    rng = random.Random(seed)
    with_build(operator)
    rng.choice(SETS)(operator, [GREENHOUSES, SPRINKLERS])
    operator.commit()
    EDITS[rng.choice(list(EDITS))](operator)
    findings = found(operator)
    assert found(operator, "--since=HEAD") == findings
    for path in [*operator.root.rglob("*.go"), *operator.root.rglob("*.yaml")]:
        path.write_text(path.read_text("utf-8-sig"), "utf-8-sig", newline="\r\n")
    assert found(operator, "--since=HEAD") == findings


def test_a_crd_that_may_be_copied_from_a_sister_repository_is_no_certain_orphan(operator):
    with_build(operator)
    sync = f"sync:\n\tcp $(SISTER)/crds/*.yaml {BASES}/\n"
    operator.write("Makefile", (operator.read("Makefile") + sync).encode())
    operator.commit()
    (operator.root / SPRINKLER).unlink()
    assert found(operator) == [("warning", "crd-orphaned")]
    assert found(operator, "--since=HEAD") == [ORPHANED]
