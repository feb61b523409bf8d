"""The model by itself. tests/oracle holds it to the real generator; these need no Go."""

import pytest
import yaml
from helpers.doubtful_go import field
from helpers.example import BASES, SHARED, TYPES
from helpers.harness import ENVIRONMENT, TESTDATA

from crddoc.controllergen.generate import ControllerGen
from crddoc.controllergen.options import Options, with_crd_arguments
from crddoc.controllergen.release import DISTINCT_RELEASES, NEWEST, Release
from crddoc.controllergen.variants import closest_form
from crddoc.engine.run import open_project

METAS = 'metav1.TypeMeta `json:",inline"`\nmetav1.ObjectMeta `json:"metadata"`'
TYPE_META = """
    package v1

    type TypeMeta struct {
        Kind string `json:"kind,omitempty"`
        APIVersion string `json:"apiVersion,omitempty"`
    }
"""


@pytest.fixture(autouse=True)
def no_modules(monkeypatch):
    monkeypatch.setenv("GOMODCACHE", ENVIRONMENT["GOMODCACHE"])


def run_of(repo, options):
    project = open_project(str(repo.root))
    directories = [package.directory for package in project.api.packages]
    return ControllerGen(project.go).generate(options, directories)


def lay(repo, source, version="v1"):
    """A package beside a vendored stand-in for apimachinery."""
    repo.write("go.mod", "module example.com/x\n\nrequire k8s.io/apimachinery v0.0.1\n")
    repo.write("vendor/k8s.io/apimachinery/pkg/apis/meta/v1/types.go", TYPE_META)
    source = source.replace("GROUP", "example.com").replace("package v1", f"package {version}")
    repo.write(f"api/{version}/types.go", source.encode())


def crd_of(repo, source, options=None):
    lay(repo, source)
    [crd] = run_of(repo, options or Options(NEWEST)).crds()
    return crd


def node_of(crd):
    return crd.schemas["v1"]["properties"]["f"]


def test_the_example_without_descriptions_is_the_generators_file(operator):
    crds = run_of(operator, Options(Release(21), max_desc_len=0)).crds()
    written = (TESTDATA / "golden/operator-bare").iterdir()
    expected = {path.name: path.read_text() for path in written}
    complete = {crd.file_name: crd.text() for crd in crds if crd.is_complete}
    assert complete and complete.items() <= expected.items()
    assert {crd.file_name for crd in crds} == set(expected)


def test_no_committed_file_is_looked_at(operator):
    before = [crd.text() for crd in run_of(operator, Options(NEWEST)).crds()]
    for path in (operator.root / BASES).iterdir():
        path.write_text(path.read_text().replace("served: true", "served: false"))
    assert [crd.text() for crd in run_of(operator, Options(NEWEST)).crds()] == before


def test_a_gap_names_its_module_and_the_go_that_needs_it(operator):
    operator.edit(SHARED, "package shared\n", 'package shared\n\nimport "example.org/soil"\n')
    operator.edit(SHARED, "struct {\n", 'struct {\n\tMix []soil.Mix `json:"mix"`\n')
    operator.write("go.mod", operator.read("go.mod") + "require example.org/soil v1.2.3\n")
    crd = run_of(operator, Options(NEWEST)).crd("garden.example.com", "Sprinkler")
    gaps = {(gap.absent.module, gap.file, gap.line) for gap in crd.gaps}
    assert ("example.org/soil@v1.2.3", SHARED, operator.line(SHARED, "Mix [")) in gaps
    assert {module for module, _, _ in gaps} == {
        "example.org/soil@v1.2.3",
        "k8s.io/apimachinery@v0.29.15",
    }
    assert not crd.is_complete


@pytest.mark.parametrize(
    ("release", "start", "has_timestamp", "has_status"),
    [
        (Release(7), "\n---\n", True, True),
        (Release(8), "---\n", True, True),
        (Release(11, 3), "---\n", True, False),
        (Release(11, 4), "---\n", False, False),
    ],
)
def test_what_old_releases_put_around_the_spec(repo, release, start, has_timestamp, has_status):
    text = crd_of(repo, field("string"), Options(release)).text()
    assert text.startswith(start + "apiVersion: ") and f"version: {release}\n" in text
    assert ("creationTimestamp: null" in text) == has_timestamp
    assert ("\nstatus:\n  acceptedNames:" in text) == has_status


def test_options_come_from_the_command_line(repo):
    repo.write("head.txt", "# (c) YEAR\n")
    arguments = (
        'headerFile="head.txt",year=2031,generateEmbeddedObjectMeta=true,omitToolVersion=true'
    )
    options = with_crd_arguments(Options(NEWEST), arguments, repo.read)
    crd = crd_of(repo, field("metav1.ObjectMeta"), options)
    assert crd.text().startswith("# (c) 2031\n---\n") and "annotations" not in crd.body["metadata"]
    assert "finalizers" in node_of(crd)["properties"]
    assert crd.schemas["v1"]["properties"]["metadata"] == {"type": "object"}
    with pytest.raises(ValueError, match="unknown argument 'maxDesc'"):
        with_crd_arguments(options, "maxDesc=0", repo.read)


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (field("string"), set()),
        (field("*metav1.ObjectMeta"), {"embedded_object_meta"}),
        (field("string", name="hidden"), {"ignore_unexported_fields"}),
        (field("T", below="type T = string"), {"alias_docs"}),
    ],
)
def test_a_crd_says_which_options_could_change_it(repo, source, options):
    assert crd_of(repo, source, Options(Release(16, 4))).sensitive_to == options


@pytest.mark.parametrize(
    ("bound", "written"),
    [
        ("9223372036854775807", "9223372036854776000"),
        ("-9223372036854775808", "-9.223372036854776e+18"),
        ("1e6", "1000000"),
        ("1234567.25", "1.23456725e+06"),
        ("0.00001", "1e-05"),
    ],
)
def test_bounds_go_through_a_float(repo, bound, written):
    crd = crd_of(repo, field("float64", f"+kubebuilder:validation:Maximum={bound}"))
    assert f"maximum: {written}\n" in crd.text()


@pytest.mark.parametrize(
    ("go_type", "schema"),
    [
        ("time.Duration", {"type": "integer", "format": "int64"}),
        ("json.RawMessage", {"type": "string", "format": "byte"}),
        ("net.IP", {"type": "string"}),
        ("fs.FileMode", {"type": "integer", "format": "int32"}),
    ],
)
def test_types_of_the_standard_library_need_no_go(repo, go_type, schema):
    crd = crd_of(repo, field(go_type), Options(Release(21)))
    assert crd.is_complete and node_of(crd) == schema | {"description": "F is in doubt."}


def test_the_standard_librarys_own_text_is_a_gap(repo):
    [gap] = crd_of(repo, field("[]time.Duration")).gaps
    assert "standard library" in gap.reason


def test_only_one_patch_release_makes_the_items_of_a_set_atomic(repo):
    def items(release):
        return node_of(crd_of(repo, field("[]string", "+listType=set"), Options(release)))["items"]

    assert items(Release(11))["x-kubernetes-map-type"] == "atomic"
    assert items(Release(10)) == items(Release(11, 1)) == {"type": "string"}


def test_every_set_of_behaviours_has_a_distinct_release():
    names = [name for name in vars(Release) if isinstance(getattr(NEWEST, name), bool)]

    def behaviours(release):
        return tuple(getattr(release, name) for name in names)

    every = [Release(minor, patch) for minor in range(7, NEWEST.minor + 1) for patch in range(7)]
    assert sorted(map(behaviours, DISTINCT_RELEASES)) == sorted(set(map(behaviours, every)))


def test_a_newer_release_may_know_more_markers(repo):
    newer = Options(Release(NEWEST.minor + 1))
    assert crd_of(repo, field("string", "+k8s:conversion-gen=false"), newer).is_complete
    source = field("string", "+k8s:maxLength=3")
    assert crd_of(repo, source).is_complete
    [gap] = crd_of(repo, source, newer).gaps
    assert "newer" in gap.reason and "+k8s:maxLength" in gap.reason


CYCLE = f"""
type A struct {{ B *B `json:"b"` }}
type B struct {{ A *A `json:"a"` }}
type Later struct {{\n{METAS}\nF B `json:"f"`\n}}
"""


def test_the_first_kind_decides_where_a_cycle_is_cut_whichever_is_asked_for(repo):
    lay(repo, field("A", below=CYCLE))
    later = run_of(repo, Options(NEWEST)).crd("example.com", "Later")
    assert node_of(later)["properties"] == {"a": {}}
    assert later.text() == run_of(repo, Options(NEWEST)).crds()[1].text()


def test_a_cycle_may_be_cut_where_a_copy_has_it(repo):
    lay(repo, field("string", below=CYCLE))
    committed = yaml.safe_load(run_of(repo, Options(NEWEST)).crd("example.com", "Later").text())
    lay(repo, field("A", below=CYCLE))
    generated = run_of(repo, Options(NEWEST)).crd("example.com", "Later")
    assert generated.body != committed == closest_form(generated, committed).body


def test_the_names_of_either_version_are_right(repo):
    for version, markers in [("v1", ["+kubebuilder:storageversion"]), ("v2", [])]:
        names = f"+kubebuilder:resource:shortName={version}"
        lay(repo, field("string", on_kind=[names, *markers]), version)
    [crd] = run_of(repo, Options(NEWEST)).crds()
    for committed, chosen in [("v1", "v1"), ("v2", "v2"), ("v3", "v2")]:
        body = {"spec": {"names": {"shortNames": [committed]}}}
        assert closest_form(crd, body).body["spec"]["names"]["shortNames"] == [chosen]


def test_only_rules_that_the_generator_shuffles_may_come_in_another_order(repo):
    rules = [f'+kubebuilder:validation:XValidation:rule="{rule}"' for rule in "ab"]
    for markers, is_shuffled in [(rules, False), ([rules[0], "+k8s:immutable"], True)]:
        crd = crd_of(repo, field("string", *markers))
        committed = yaml.safe_load(crd.text())
        schema = committed["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
        schema["properties"]["f"]["x-kubernetes-validations"].reverse()
        assert (closest_form(crd, committed).body == committed) == is_shuffled


def test_build_tags_replace_the_default_one(operator):
    operator.edit(TYPES, "type Sensor struct {", 'type Sensor struct {\n\tExtra `json:",inline"`')
    for name, constraint in [("a", "large"), ("b", "ignore_autogenerated")]:
        body = f'type Extra struct {{ F int `json:"only-{name}"` }}'
        operator.write(f"api/v1/{name}.go", f"//go:build {constraint}\n\npackage v1\n\n{body}\n")
    default = Options(NEWEST)
    assert "only-b" in run_of(operator, default).crds()[0].text()
    tagged = run_of(operator, default._replace(build_tags=frozenset(["large"]))).crds()[0].text()
    assert "only-a" in tagged and "only-b" not in tagged


@pytest.mark.parametrize(
    ("marker", "keyword", "value"),
    [
        ("+kubebuilder:validation:Enum=a; b ;c d ;e", "enum", ["a", "", "c ", "e"]),
        (r'+kubebuilder:validation:Pattern="\u00e9\xc3\xa9\101\xe9"', "pattern", "ééA\ufffd"),
    ],
)
def test_odd_values_are_read_as_the_generator_reads_them(repo, marker, keyword, value):
    assert node_of(crd_of(repo, field("string", marker)))[keyword] == value


@pytest.mark.parametrize("go_type", ["Undeclared", "[](*string)"])
def test_a_type_that_the_generator_cannot_follow_is_rejected(repo, go_type):
    [rejection] = crd_of(repo, field(go_type)).rejections
    assert rejection.label == "Doubt.F"


def test_a_type_of_a_skipped_package_is_rejected(repo):
    repo.write("soil/soil.go", "// +kubebuilder:skip\npackage soil\n\ntype Mix string\n")
    source = field("soil.Mix").replace("import (", 'import (\n\t"example.com/x/soil"')
    [rejection] = crd_of(repo, source).rejections
    assert "+kubebuilder:skip" in rejection.message


def test_a_kind_may_import_its_metadata_with_a_dot(repo):
    source = field("metav1.Time").replace('metav1 "', '. "').replace("metav1.", "")
    assert node_of(crd_of(repo, source))["format"] == "date-time"
