"""Edits of the example operator, after which one may forget to regenerate. Some need nothing."""

import re
import shutil

from helpers.example import SHARED, TYPES

SPRINKLER = "api/v1/sprinkler_types.go"
OLD_TYPES = "api/v1beta1/types.go"
VALIDATION = "// +kubebuilder:validation:"


def replacing(path, old, new):
    return lambda repo: repo.edit(path, old, new, count=-1)


def above(line, text, path=TYPES):
    return replacing(path, line, f"{text}\n{line}")


def add_kind(repo, directory="api/v1"):
    text = repo.read(SPRINKLER).replace("Sprinkler", "Hose")
    repo.write(f"{directory}/hose_types.go", text.encode())


def add_unmarked_kind(repo):
    add_kind(repo)
    repo.write("api/v1/hose_types.go", re.sub(r"// \+.*\n", "", repo.read("api/v1/hose_types.go")))


def add_group(repo):
    repo.write("api/tools/v1/doc.go", "// +groupName=tools.example.com\npackage v1\n")
    add_kind(repo, "api/tools/v1")


def add_version(repo):
    repo.write("api/v2/types.go", repo.read(OLD_TYPES).replace("v1beta1", "v2").encode())


def add_skipped_version(repo):
    add_version(repo)
    repo.edit("api/v2/types.go", "+kubebuilder:object:root=true", "+kubebuilder:skipversion")


def add_namesake(repo):
    """A plain type with a kind's name, which the generator takes for another version of it."""
    repo.edit(SPRINKLER, "type Sprinkler ", "// +kubebuilder:storageversion\ntype Sprinkler ")
    repo.write(
        "api/v1beta1/sprinkler.go", "package v1beta1\n\n// A jet.\ntype Sprinkler struct{}\n"
    )


def move_group(repo):
    for path in ("api/v1/doc.go", OLD_TYPES):
        repo.edit(path, "groupName=garden.example.com", "groupName=garden.example.org")


def move_kind(repo, package, group):
    text = repo.read(SPRINKLER).replace("package v1", f"// +groupName={group}\npackage {package}")
    repo.write(f"api/moved/{package}/types.go", text.encode())
    (repo.root / SPRINKLER).unlink()


def remove_comments(repo):
    repo.write(TYPES, re.sub(r"(?m)^\t?// [A-Z].*\n", "", repo.read(TYPES)).encode())


def remove_most_fields(repo):
    fields = r"(?m)(^\t//.*\n)+\t(Climate|Beds|Watering|Sensors) .*\n"
    repo.write(TYPES, re.sub(fields, "", repo.read(TYPES)).encode())


EDITS = {
    "comment": replacing(TYPES, "roof vents", "wall vents"),
    "comment-wrapped": replacing(TYPES, "of roof", "of\n\t// roof"),
    "comment-lengthened": replacing(SHARED, "stays open.", "stays open. It then shuts."),
    "comment-added": above("\tStatus Green", "\t// Status is what was seen."),
    "comments-removed": remove_comments,
    "comment-hidden": replacing(TYPES, "// GreenhouseList is", "// GreenhouseList was"),
    "comment-for-maintainers": above("\tUnit string", "\t// ---\n\t// Rename it."),
    "bound": replacing(TYPES, "Maximum=12", "Maximum=13"),
    "bound-past-float64": replacing(TYPES, "Maximum=12", "Maximum=9223372036854775807"),
    "marker-removed": replacing(TYPES, f"\t{VALIDATION}MaxLength=40\n", ""),
    "marker-unknown": above("\tUnit string", "\t// +garden:colour=green"),
    "rule": above("type SprinklerSpec", f'{VALIDATION}XValidation:rule="true"', SPRINKLER),
    "required": replacing(TYPES, '"ready,omitempty"', '"ready"'),
    "default": replacing(TYPES, "default=Temperate", "default=Alpine"),
    "column": replacing(TYPES, 'name="Climate"', 'name="Weather"'),
    "subresource": replacing(TYPES, "// +kubebuilder:subresource:status\n", ""),
    "scope": replacing(SPRINKLER, "// +kubebuilder:resource:scope=Cluster\n", ""),
    "plural": replacing(SPRINKLER, "scope=Cluster", "scope=Cluster,path=jets"),
    "label": above("type Sprinkler ", '// +kubebuilder:metadata:labels="a=b"', SPRINKLER),
    "field-added": above("\t// Unit is", '\tWired bool `json:"wired,omitempty"`'),
    "field-renamed": replacing(SPRINKLER, '"radius,', '"reach,'),
    "fields-removed": remove_most_fields,
    "field-hidden": above("\t// Unit is", '\tWired bool `json:"-"`'),
    "go-name": replacing(TYPES, "Vents int32", "Openings int32"),
    "type": replacing(TYPES, "Vents int32", "Vents int64"),
    "type-imported": replacing(TYPES, "Ready bool", "Ready []metav1.Condition"),
    "type-pointer": replacing(TYPES, "Ready bool", "Ready *bool"),
    "version-added": add_version,
    "version-skipped": add_skipped_version,
    "version-removed": lambda repo: shutil.rmtree(repo.root / "api/v1beta1"),
    "version-unserved": above("type Greenhouse ", "// +kubebuilder:unservedversion", OLD_TYPES),
    "kind-added": add_kind,
    "kind-added-unmarked": add_unmarked_kind,
    "kind-deleted": lambda repo: (repo.root / SPRINKLER).unlink(),
    "kind-skipped": above("type Sprinkler ", "// +kubebuilder:skip", SPRINKLER),
    "kind-renamed": replacing(SPRINKLER, "type Sprinkler ", "type Mister "),
    "kind-in-other-case": replacing(SPRINKLER, "type Sprinkler ", "type SPRinkler "),
    "kind-in-other-version": lambda repo: move_kind(repo, "v2", "garden.example.com"),
    "kind-in-other-group": lambda repo: move_kind(repo, "v1", "lawn.example.com"),
    "group-added": add_group,
    "group-renamed": move_group,
    "no-json-tag": above("\t// Unit is", "\tWired bool"),
    "marker-misfit": above("\tVents int32", f"\t{VALIDATION}MaxLength=3"),
    "marker-unreadable": replacing(TYPES, "Maximum=12", "Maximum=twelve"),
    "map-of-numbers": replacing(TYPES, "map[string]Sensor", "map[int]Sensor"),
    "no-storage-version": replacing(TYPES, "// +kubebuilder:storageversion\n", ""),
}
