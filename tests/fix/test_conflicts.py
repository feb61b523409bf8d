"""`fix` in the middle of a real merge."""

import subprocess

import pytest
from helpers.example import BASES, GREENHOUSES, TYPES
from helpers.fixing import HOSE, assert_copies_follow, lay_copies, run_fix
from helpers.harness import ENVIRONMENT

BUNDLE = "dist/install.yaml"
KUSTOMIZATION = "config/crd/kustomization.yaml"
MARKER = "<<<<<<<"


def add_field(repo, name, before):
    """Fields that lie far apart in the Go, and side by side in the CRD."""
    field = f'// {name} moves air.\n{name} bool `json:"{name.lower()},omitempty"`\n\n'
    repo.edit(TYPES, before, field + before)


def ours(repo):
    add_field(repo, "Fan", "// Climate selects")


def theirs(repo):
    add_field(repo, "Flap", "// Sensors maps")


def merge(repo, first, second, style="merge"):
    """Each edit is fixed and committed on a branch of its own. The files left in conflict."""
    for branch, edit in (("first", first), ("second", second)):
        repo.git("checkout", "--quiet", "-b", branch, "main")
        edit(repo)
        run_fix(repo)
        repo.commit()
    repo.git("checkout", "--quiet", "first")
    command = ["git", "-c", f"merge.conflictStyle={style}", "merge", "second"]
    subprocess.run(command, cwd=repo.root, env=ENVIRONMENT, capture_output=True)
    return repo.git("diff", "--name-only", "--diff-filter=U").split()


@pytest.mark.parametrize(
    ("style", "options"), [("merge", []), ("diff3", []), ("merge", ["--since=main"])]
)
def test_conflicts_in_every_sort_of_copy_are_regenerated(built, style, options):
    lay_copies(built)
    conflicted = merge(built, ours, theirs, style)
    assert len(conflicted) == 10
    said = run_fix(built, *options)
    assert f"fixed {GREENHOUSES}: 1 field, the merge conflict" in said
    assert "dropped" not in said
    assert "fan:" in built.read(GREENHOUSES) and "flap:" in built.read(GREENHOUSES)
    assert_copies_follow(built)
    assert built.check()["status"] == 0


def test_markers_that_were_committed_are_resolved_too_and_the_patch_does_the_same(built):
    merge(built, ours, theirs)
    built.commit()
    patch = run_fix(built, "--diff")
    run_fix(built)
    fixed = built.read(GREENHOUSES)
    built.git("checkout", ".")
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=built.root, check=True)
    assert built.read(GREENHOUSES) == fixed and MARKER not in fixed


def test_a_file_whose_sides_differ_in_what_a_person_wrote_is_left(built):
    def renaming(edit, name):
        def both(repo):
            edit(repo)
            repo.edit(BUNDLE, "  name: garden\n", f"  name: {name}\n")

        return both

    lay_copies(built)
    merge(built, renaming(ours, "yard"), renaming(theirs, "park"))
    before = built.read(BUNDLE)
    done = built.run("fix")
    assert (done.returncode, built.read(BUNDLE)) == (2, before)
    assert f"{BUNDLE}:4: left as it is" in done.stderr
    assert '"name: yard" or "name: park"' in done.stderr
    assert MARKER not in built.read(GREENHOUSES)


def test_nothing_is_generated_from_one_side_of_a_conflict_in_the_go(built):
    lay_copies(built)
    merge(built, ours, lambda repo: add_field(repo, "Flap", "// Climate selects"))
    before = built.git("diff")
    done = built.run("fix", "--prune")
    assert (done.returncode, built.git("diff")) == (2, before)
    assert [line.split(":")[1].strip() for line in done.stderr.splitlines()] == [TYPES]


def test_text_that_regenerating_drops_from_either_side_is_named(built):
    merge(built, ours, theirs)
    built.edit(GREENHOUSES, "Flap moves air.", "Flap moves air. Oil it.")
    assert 'from the description, "Oil it."' in run_fix(built)


def test_a_conflict_elsewhere_is_no_obstacle(built):
    def noting(text):
        return lambda repo: repo.write("NOTES.md", text)

    assert merge(built, noting("One\n"), noting("Two\n")) == ["NOTES.md"]
    ours(built)
    run_fix(built)
    assert MARKER in built.read("NOTES.md") and "fan:" in built.read(GREENHOUSES)


def test_two_new_kinds_both_join_every_list(built):
    def adding(kind):
        source = HOSE.replace("Hose", kind)
        return lambda repo: repo.write(f"api/v1/{kind.lower()}_types.go", source)

    listing = "".join(f"- bases/{path.name}\n" for path in sorted((built.root / BASES).iterdir()))
    built.write(KUSTOMIZATION, "resources:\n" + listing)
    lay_copies(built)
    assert {BUNDLE, KUSTOMIZATION} <= set(merge(built, adding("Tap"), adding("Valve")))
    run_fix(built)
    assert_copies_follow(built)
    assert built.read(KUSTOMIZATION).count("- bases/") == 4
    assert built.check()["status"] == 0
