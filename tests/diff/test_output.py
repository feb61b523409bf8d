"""Exit status, accepted changes and the formats of `crddoc diff`."""

import hashlib
import json

import pytest
from helpers.diff_crds import crd_text, diff, make_crd, refusal, to_yaml

from crddoc.diff.run import diff_since
from crddoc.engine.run import open_project
from crddoc.render.diff_markdown import render_markdown


def change(repo, old, new):
    repo.write("crd.yaml", old)
    repo.commit()
    repo.write("crd.yaml", new)


def with_fields(**fields):
    return to_yaml(make_crd({"type": "object", "properties": fields}))


@pytest.mark.parametrize(
    ("keywords", "statuses"),
    [
        ({"description": None}, [0, 0, 0]),
        ({"title": "compatible"}, [1, 0, 0]),
        ({"default": 1}, [1, 1, 0]),
        ({"minimum": 1}, [1, 1, 0]),
    ],
)
def test_fail_on(repo, keywords, statuses):
    change(repo, crd_text(), crd_text(**keywords))
    runs = ([], ["--fail-on=breaking", "--patch"], ["--fail-on=never", "--format=github"])
    assert [repo.run("diff", "HEAD", *options).returncode for options in runs] == statuses


def test_the_digest_is_of_the_canonical_stripped_spec(repo):
    change(repo, crd_text(), crd_text(description="Other."))
    spec = make_crd({"type": "object", "properties": {"size": {"type": "integer"}}})["spec"]
    form = json.dumps({"spec": spec}, sort_keys=True, separators=(",", ":"))
    digest = hashlib.sha256(form.encode()).hexdigest()
    assert repo.run("diff", "HEAD").stdout == (
        "description-edited: [-Size counts the parts.-] {+Other.+}\n"
        "  --> crd.yaml:19 v1 .spec.size\n"
        "\n"
        "widgets.example.com: descriptions-only\n"
        "  file crd.yaml\n"
        f"  base sha256:{digest}\n"
        f"  head sha256:{digest}\n"
        "  size 502 to 486 bytes\n"
        "\n"
        "Descriptions: 1 edited, 0 added, 0 lost.\n"
        "descriptions-only: with every description stripped, base and head are identical.\n"
    )


def test_metadata_is_shown_and_leaves_the_digest_alone(repo):
    crd = make_crd() | {"status": {"storedVersions": []}}
    crd["metadata"] |= {"creationTimestamp": None, "labels": {"team": "a"}}
    change(repo, crd_text(), to_yaml(crd))
    (result,) = diff(repo, "HEAD", "--patch")["crds"]
    assert [(c["path"], c["new"]) for c in result["changes"]] == [("metadata.labels[team]", "a")]
    assert (result["verdict"], result["patch"]) == ("compatible", "")
    assert "the stripped schemas are identical" in repo.run("diff", "HEAD").stdout


def test_a_repeated_text_is_one_entry_and_a_loss_is_loud(repo):
    old, new, bare = ({"type": "string", "description": t} for t in ("An old text.", "A text.", ""))
    change(repo, with_fields(a=old, b=old, c=old, d=bare), with_fields(a=new, b=new, c=bare, d=new))
    result = diff(repo, "HEAD")
    assert result["descriptions"] == {"edited": 2, "added": 1, "lost": 1}
    assert [[p["path"] for p in c["places"]] for c in result["crds"][0]["changes"]] == [
        [".spec.c"],
        [".spec.a", ".spec.b"],
        [".spec.d"],
    ]
    for format in ("text", "markdown", "github"):
        assert "1 description LOST" in repo.run("diff", "HEAD", "--format", format).stdout
    assert repo.run("diff", "HEAD").stdout.count("[-An old-] {+A+} text.") == 1


def test_accepting_one_change_accepts_no_other(repo):
    change(repo, crd_text(), crd_text(minimum=1))
    entry = '[[accept]]\ncrd = "widgets.example.com"\nkind = "bound-tightened"\n'
    repo.write("crddoc.toml", entry + 'path = ".spec.size"\nreason = "never worked"\n')
    done = repo.run("diff", "HEAD")
    assert done.returncode == 0
    assert "(accepted: never worked)" in done.stdout
    assert diff(repo, "HEAD")["verdict"] == "breaking"
    repo.write("crd.yaml", crd_text(minimum=1, default=2))
    assert diff(repo, "HEAD")["status"] == 1
    repo.write("crd.yaml", crd_text(minimum=1))
    for other in ('path = ".spec"', 'version = "v2"'):
        repo.write("crddoc.toml", entry + other)
        result = diff(repo, "HEAD")
        assert (result["status"], len(result["unused_accepts"])) == (1, 1)
    repo.write("crddoc.toml", entry.replace("tightened", "tightend"))
    assert "did you mean 'bound-tightened'" in refusal(repo, "HEAD")


def test_annotations_put_the_worst_first_and_what_fails_is_an_error(repo):
    change(repo, crd_text(), crd_text(title="t", minimum=1))
    lines = repo.run("diff", "HEAD", "--format=github", "--fail-on=breaking").stdout.splitlines()
    assert lines == [
        "::error file=crd.yaml,line=20,title=breaking%3A bound-tightened::widgets.example.com "
        "v1 .spec.size: minimum 1 was added, so fewer values are valid",
        "::notice file=crd.yaml,line=21,title=compatible%3A documentation-changed::"
        'widgets.example.com v1 .spec.size: title "t" was added',
        "breaking: 2 changes beyond descriptions in 1 CRD (1 breaking, 1 compatible).",
    ]


def test_a_strangers_text_stays_text(repo):
    evil = "x\n::add-mask::a ##[error]b <img src=x> | [a](b) \x1b[31m"
    change(
        repo, with_fields(a={}), with_fields(**{evil: {}}, a={"pattern": evil, "description": evil})
    )
    for format in ("text", "markdown", "github"):
        output = repo.run("diff", "HEAD", "--format", format).stdout
        assert "add-mask" in output
        assert not any(text in output for text in ("\x1b", "\n::add-mask", "##["))
    assert "<img" not in repo.run("diff", "HEAD", "--format=markdown").stdout
    assert "\x1b" not in repo.run("diff", "HEAD", "--patch").stdout


def test_the_summary_starts_with_the_verdict_and_fits_its_limit(repo):
    def result():
        return diff_since(open_project(str(repo.root), since="HEAD"))

    repo.write("README.md", "No CRD yet.")
    repo.commit()
    assert not result().has_crds
    fields = {f"field{n}": {"type": "string"} for n in range(500)}
    change(repo, with_fields(**fields), with_fields())
    summary = render_markdown(result(), limit=20_000)
    assert summary.startswith("## CRD diff: breaking\n\n500 changes beyond descriptions")
    assert "did not fit" in summary
    assert 10_000 < len(summary.encode()) <= 20_000


def test_a_renamed_directory_is_compared_with_its_old_self(repo):
    repo.write("old/crd.yaml", crd_text())
    base = repo.commit()
    repo.git("mv", "old", "new")
    repo.write("new/crd.yaml", crd_text(minimum=1))
    repo.commit()
    result = diff_since(open_project(str(repo.root / "new"), base=base))
    assert [change.kind for change in result.changes()] == ["bound-tightened"]
