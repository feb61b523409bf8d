"""With `--since`, nothing that a change touches may go unchecked in silence."""

import pytest
from helpers.example import GREENHOUSES, MAKEFILE, SPRINKLERS, TYPES, drift, use_golden
from helpers.forgotten import SPRINKLER


def since(operator):
    findings = drift(operator, "--since=HEAD")["findings"]
    return [(finding["level"], finding["message"]) for finding in findings]


@pytest.fixture
def with_absent_type(operator):
    """Radius has a type whose source is absent."""
    operator.edit(SPRINKLER, "Radius int32", "Radius metav1.Reach")
    operator.edit(SPRINKLER, "\tRadius ", "\t// +kubebuilder:validation:Maximum=9\n\tRadius ")
    operator.edit(SPRINKLERS, "metres.\n", "metres.\n                maximum: 9\n")
    operator.commit()
    assert drift(operator)["findings"] == []
    return operator


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("metav1.Reach", "metav1.Span"),
        ("\t// +kubebuilder:validation:Maximum=9\n", ""),
        ("\t// Radius is the reach of the jet, in metres.\n", ""),
    ],
    ids=["type", "marker", "comment"],
)
def test_a_change_at_an_unchecked_node_needs_a_change_of_its_yaml(with_absent_type, old, new):
    with_absent_type.edit(SPRINKLER, old, new)
    [(level, message)] = since(with_absent_type)
    assert (level, "Radius changed and its CRD did not" in message) == ("error", True)
    with_absent_type.edit(SPRINKLERS, "maximum: 9\n", "maximum: 9\n                minimum: 1\n")
    assert since(with_absent_type) == []


def test_renaming_the_go_of_an_unchecked_node_is_no_change(with_absent_type):
    with_absent_type.edit(SPRINKLER, "\tRadius ", "\tReach ")
    with_absent_type.edit(SPRINKLER, "metav1", "meta", count=-1)
    assert since(with_absent_type) == []


def test_an_unchecked_type_that_moves_with_its_module_is_a_warning(with_absent_type):
    with_absent_type.edit(SPRINKLER, "import ", 'import units "example.com/units"\nimport ')
    with_absent_type.edit(SPRINKLER, "metav1.Reach", "units.Reach")
    with_absent_type.edit("go.mod", "require ", "require example.com/units v1.0.0\nrequire ")
    with_absent_type.commit()
    with_absent_type.edit(SPRINKLER, "example.com/units", "example.com/units/v2")
    with_absent_type.edit("go.mod", "units v1.0.0", "units/v2 v2.0.0")
    assert [level for level, _ in since(with_absent_type)] == ["warning"]


def test_a_bump_of_an_absent_module_is_a_warning(operator):
    operator.commit()
    operator.edit("go.mod", "v0.29.15", "v0.30.0")
    [(level, message)] = since(operator)
    assert (level, "k8s.io/apimachinery is now v0.30.0" in message) == ("warning", True)


def test_a_copy_that_a_new_one_freezes_is_mentioned(operator):
    operator.write("olm/0.1.0/crd.yaml", operator.read(GREENHOUSES).encode())
    (operator.root / GREENHOUSES).unlink()
    operator.commit()
    operator.write("olm/0.2.0/crd.yaml", operator.read("olm/0.1.0/crd.yaml").encode())
    [(level, message)] = since(operator)
    assert (level, "is no longer compared (frozen" in message) == ("warning", True)


def test_comments_added_to_an_api_that_had_none_are_not_taken_for_stripped(operator):
    use_golden(operator, "operator-bare")
    operator.write("Makefile", MAKEFILE.replace("crd", "crd:maxDescLen=0"))
    operator.commit()
    (operator.root / "Makefile").unlink()
    assert {level for level, _ in since(operator)} == {"error"}


def test_a_new_step_that_is_not_understood_clears_nothing_and_gives_lines_to_paste(operator):
    operator.commit()
    operator.write("hack/loosen.py", "")
    operator.write("Makefile", f"{MAKEFILE}\tpython3 hack/loosen.py {GREENHOUSES}\n")
    operator.edit(TYPES, "\t// +kubebuilder:validation:Maximum=12\n", "")
    [finding] = drift(operator, "--since=HEAD")["findings"]
    assert finding["level"] == "error"
    operator.write("crddoc.toml", finding["advice"].partition("crddoc.toml:\n")[2])
    assert drift(operator)["findings"] == []
