"""`check --since`: which findings are new, and what is left alone in finding out."""

import os
import random
import shutil

import pytest
from helpers.harness import Repo, crddoc
from helpers.platforms import on_posix
from helpers.widgets import COMMENTS, CRD, GO, write_widgets, write_with_old_drift

from crddoc.files.changes import Changes
from crddoc.files.directory import WorkTree


@pytest.fixture
def stale(repo):
    write_with_old_drift(repo)
    repo.commit()
    return repo


def since(repo, revision="HEAD", *arguments):
    """The schema paths of the new findings, and how many were held back."""
    report = repo.check("--since", revision, *arguments)
    assert report["status"] == int(bool(report["findings"])), report
    paths = [finding["related"][0]["path"] for finding in report["findings"]]
    return paths, report["summary"]["held_back"]


def reword(repo, path=GO):
    repo.edit(path, "the paint", "the hue")


def changes_of(repo, base="HEAD"):
    return Changes(WorkTree(str(repo.root)), repo.git("rev-parse", base))


def clone(origin, *options):
    origin.git("config", "uploadpack.allowFilter", "true")
    target = origin.root.parent / "clone"
    origin.git("clone", "--quiet", *options, origin.root.as_uri(), target)
    return Repo(target)


def snapshot(root):
    files = (path for path in root.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


def test_old_findings_survive_moved_lines(stale):
    stale.edit(GO, "package v1\n", "package v1\n\n\nconst unrelated = 1\n")
    stale.edit(CRD, "---\n", "# A header.\n---\n")
    assert since(stale) == ([], 1)
    assert "1 older finding held back" in stale.run("check", "--since", "HEAD").stdout


@pytest.mark.parametrize("state", ["edited", "staged", "committed"])
def test_uncommitted_work_counts(stale, state):
    base = stale.git("rev-parse", "HEAD")
    reword(stale)
    if state == "staged":
        stale.git("add", "--all")
    if state == "committed":
        stale.commit()
    assert since(stale, base) == ([".spec.colour"], 1)


def test_a_finding_whose_text_changes_is_new(stale):
    stale.edit(GO, "the coat", "the top coat")
    assert since(stale) == ([".spec.finish"], 0)


def test_a_finding_in_an_untouched_file_is_new(stale):
    reword(stale, CRD)
    assert since(stale) == ([".spec.colour"], 1)


def test_untracked_files_are_new(repo):
    repo.write("README.md", "Widgets\n")
    repo.commit()
    write_with_old_drift(repo)
    assert since(repo) == ([".spec.finish"], 0)


@pytest.mark.parametrize("staged", [False, True])
def test_renamed_files_keep_their_findings_and_lines(stale, staged):
    new = 'api/v1/odd "name" é\t.go'
    os.rename(stale.root / GO, stale.root / new)
    os.rename(stale.root / "config", stale.root / "deploy")
    reword(stale, new)
    if staged:
        stale.git("add", "--all")
    assert since(stale) == ([".spec.colour"], 1)
    assert changes_of(stale).touched_lines(new) == {stale.line(new, "the hue")}


def test_a_file_dropped_from_the_index_is_compared_as_it_stands(stale):
    stale.git("rm", "--cached", "--quiet", GO)
    reword(stale)
    assert since(stale) == ([".spec.colour"], 1)
    assert changes_of(stale).touched_lines(GO) == {stale.line(GO, "the hue")}


def test_the_merge_base_is_used_and_not_the_tip(stale):
    stale.git("branch", "topic")
    write_widgets(stale)
    stale.commit("Regenerate")
    stale.git("switch", "--quiet", "topic")
    assert since(stale, "main", "--whole") == ([], 1)


def test_an_unfinished_merge_is_not_blamed_for_the_other_side(stale):
    stale.git("branch", "topic")
    reword(stale)
    stale.commit()
    stale.git("switch", "--quiet", "topic")
    stale.commit("Diverge")
    stale.git("merge", "--no-commit", "main")
    assert since(stale, "main", "--whole") == ([], 2)


def test_of_two_alike_the_added_one_is_new(stale):
    directive = "//crddoc:ignore field-drift\n"
    stale.write("doc.go", f"package widgets\n\nvar a = 1\n\n{directive}var b = 2\n")
    stale.commit()
    stale.edit("doc.go", "var a", directive + "var a")
    findings = stale.check("--since", "HEAD")["findings"]
    assert [(finding["file"], finding["line"]) for finding in findings] == [("doc.go", 3)]


def test_the_base_is_judged_by_its_own_configuration(stale):
    stale.write("crddoc.toml", '[[ignore]]\npath = ".spec.finish"\n')
    stale.commit()
    stale.write("crddoc.toml", '[[ignore]]\npath = ".spec.shape"\n')
    rules = {finding["rule"] for finding in stale.check("--since", "HEAD")["findings"]}
    assert rules == {"description-drift", "unused-ignore"}


def test_a_broken_base_does_not_fail_the_change_that_mends_it(stale):
    stale.edit(CRD, "  group: example.com", "  group: example.com\n broken: [")
    stale.commit()
    write_with_old_drift(stale)
    report = stale.check("--since", "HEAD")
    assert report["status"] == 1
    assert f"the base has a fault at {CRD}" in report["unchecked"][0]["reason"]


def test_a_subdirectory_and_its_renaming(repo):
    write_with_old_drift(repo, "operator/")
    write_with_old_drift(repo, "other/")
    repo.commit()
    reword(repo, "other/" + GO)
    assert since(repo, "HEAD", "operator") == ([], 1)
    inside = crddoc("check", "--since", "HEAD", cwd=repo.root / "other")
    assert f"--> {GO}:" in inside.stdout
    repo.git("mv", "operator", "controller")
    assert since(repo, "HEAD", "controller") == ([], 1)


def test_a_linked_work_tree(stale, tmp_path):
    stale.git("worktree", "add", "--quiet", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    reword(linked)
    assert since(linked) == ([".spec.colour"], 1)
    assert since(stale, "HEAD", "--whole") == ([], 1)


def test_an_unchanged_link_to_a_changed_file(repo):
    write_with_old_drift(repo)
    os.rename(repo.root / GO, repo.root / "types.txt")
    os.symlink("../../types.txt", repo.root / GO)
    repo.commit()
    reword(repo, "types.txt")
    assert since(repo) == ([".spec.colour"], 1)


def test_the_base_follows_its_own_links(repo):
    repo.write("a/file", "first")
    repo.write("b/file", "second")
    for link, target in (("directory", "a"), ("loop", "loop"), ("out", ".."), ("kept", "b")):
        os.symlink(target, repo.root / link)
    repo.commit()
    os.remove(repo.root / "directory")
    os.symlink("b", repo.root / "directory")
    repo.write("b/file", "edited")
    base = changes_of(repo).base_tree
    assert (base.read("directory/file"), base.read("kept/file")) == (b"first", b"second")
    assert base.files_in("directory") == ["directory/file"]
    assert not base.is_file("loop/file")
    assert not base.is_file("out/repo/a/file")


@pytest.mark.parametrize("autocrlf", ["true", "input", "false"])
def test_line_ends_are_no_change(stale, autocrlf):
    stale.git("config", "core.autocrlf", autocrlf)
    for path in (GO, CRD):
        stale.edit(path, "\n", "\r\n", -1)
    reword(stale)
    assert since(stale) == ([".spec.colour"], 1)
    changes = changes_of(stale)
    assert changes.paths == {GO}
    assert changes.touched_lines(GO) == {stale.line(GO, "the hue")}


def test_a_copied_checkout_has_changed_nothing(stale, tmp_path):
    shutil.copytree(stale.root, tmp_path / "copy", copy_function=shutil.copy)
    assert changes_of(Repo(tmp_path / "copy")).paths == set()


@on_posix
def test_nothing_is_executed_or_written(stale, tmp_path):
    script, witness = tmp_path / "witness.sh", tmp_path / "ran"
    script.write_text(f"#!/bin/sh\ntouch {witness}\ncat\n")
    script.chmod(0o755)
    stale.write(".gitattributes", "*.go filter=a=b diff=x\n*.yaml filter=c -diff\n")
    stale.commit()
    keys = "filter.a=b.clean filter.a=b.smudge filter.c.process diff.x.textconv diff.x.command"
    for key in (*keys.split(), "diff.external", "core.fsmonitor", "core.pager"):
        stale.git("config", key, script)
    for setting in ("filter.c.required=true", "color.ui=always", "diff.interHunkContext=9"):
        stale.git("config", *setting.split("="))
    shutil.copy(script, stale.root / ".git/hooks/post-index-change")
    reword(stale)
    stale.edit(CRD, "the outline", "the form")
    os.utime(stale.root / "go.mod", (0, 0))
    before = snapshot(stale.root)
    done = stale.run("check", "--since=HEAD", "--format=github")
    assert f"file={GO},line={stale.line(GO, 'the hue')}," in done.stdout
    assert f"file={CRD},line={stale.line(CRD, 'the form')}," in done.stdout
    assert not witness.exists()
    assert snapshot(stale.root) == before


def test_a_shallow_clone_says_how_to_get_the_base(stale):
    stale.commit()
    done = clone(stale, "--depth=1").run("check", "--since", "HEAD^")
    assert (done.returncode, done.stdout) == (2, "")
    assert "git fetch --unshallow" in done.stderr


@pytest.mark.parametrize("omitted", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_nothing_and_says_so(stale, omitted):
    reword(stale)
    stale.commit()
    partial = clone(stale, f"--filter={omitted}")
    before = snapshot(partial.root)
    done = partial.run("check", "--since", "HEAD^")
    assert done.returncode == 2
    assert snapshot(partial.root) == before
    partial.git(*done.stderr.split("`")[1].split()[1:])  # the remedy that it gives
    assert since(partial, "HEAD^") == ([".spec.colour"], 1)


@pytest.mark.parametrize(
    ("revision", "complaint"),
    [
        ("--output=x", "starts with a dash"),
        *((name, "unknown revision") for name in ("", "nowhere", "^HEAD", "HEAD..", "HEAD:api")),
    ],
)
def test_a_bad_revision_is_an_error(stale, revision, complaint):
    done = stale.run("check", f"--since={revision}")
    assert (done.returncode, done.stdout) == (2, "")
    assert complaint in done.stderr


def test_a_directory_outside_git_is_an_error(stale):
    shutil.rmtree(stale.root / ".git")
    done = stale.run("check", "--since", "HEAD")
    assert done.returncode == 2
    assert "--since needs a git repository" in done.stderr


def test_touched_lines_are_the_lines_that_were_written(repo):
    chance = random.Random(4)
    awkward = ["-- a", "++ b", "@@ -1 +1 @@", "\\ No newline", "a\rb", "\f", "\0", "diff --git a b"]
    files = {
        f"f{n}.go": [f"{chance.choice(awkward)} {n} {i}" for i in range(chance.randint(1, 20))]
        for n in range(25)
    }
    for path, lines in files.items():
        repo.write(path, "".join(line + "\n" for line in lines).encode())
    repo.commit()
    for path, lines in files.items():
        for edit in range(chance.randint(0, 4)):
            at = chance.randint(0, len(lines))
            lines[at : at + chance.randint(0, 2)] = [f"{chance.choice(awkward)} new {edit}"]
        repo.write(path, "".join(line + "\n" for line in lines).encode())
    changes = changes_of(repo)
    for path, lines in files.items():
        written = {number for number, line in enumerate(lines, 1) if " new " in line}
        assert set(changes.touched_lines(path)) == written


def test_new_findings_are_the_difference_of_two_checks(repo):
    chance = random.Random(7)

    def write_some_drift():
        comments = {name: f"{name} is {chance.choice('abc')}." for name in COMMENTS}
        order = chance.sample(list(comments), len(comments))
        descriptions = {name: f"{name} is a." for name in COMMENTS}
        write_widgets(repo, {name: comments[name] for name in order}, descriptions)
        return {text for text in comments.values() if not text.endswith("a.")}

    before = write_some_drift()
    for _ in range(5):
        repo.commit()
        after = write_some_drift()
        report = repo.check("--since", "HEAD")
        assert {finding["expected"] for finding in report["findings"]} == after - before
        assert report["summary"]["held_back"] == len(after & before)
        before = after
