"""Changes whose effect is not what it seems, and CRDs that cannot be installed."""

import copy
import json

import pytest
from helpers.diff_crds import crd_text, diff, refusal, to_yaml
from helpers.harness import crddoc
from helpers.refused_crds import (
    INTEGER,
    REFUSED,
    STRING,
    column,
    rule,
    with_field,
    with_root,
    with_version,
)

from crddoc.schema.keywords import EMBEDDED, PRESERVE_UNKNOWN, list_of, record

SHORT = STRING | {"maxLength": 3}
DEFAULTED = record(a=STRING, b=STRING | {"default": "b"})
SCALE = {"scale": {"specReplicasPath": ".spec.x", "statusReplicasPath": ".status.x"}}
COSTLY = rule("self.all(a, self.exists_one(b, a == b))")
KEPT = with_field(STRING)
KEPT["metadata"]["annotations"] = {"helm.sh/resource-policy": "keep"}


def fields(old, new, verdict, both=None):
    return with_field(old | (both or {})), with_field(new | (both or {})), verdict


def twins(old, new, verdict, **entry):
    """The second version's field changes, and the first one's stays."""
    return *(with_version(with_field(old), side, **entry) for side in (old, new)), verdict


CHANGES = {
    "name constrained": (with_root(), with_root(metadata=record(name=SHORT)), "breaking"),
    "name set free": (with_root(metadata=record(name=SHORT)), with_root(), "compatible"),
    "root fields unstated": (with_root(kind=STRING, metadata=record()), with_root(), "compatible"),
    "embedded kind constrained": fields(
        record(a=STRING), record(a=STRING, kind=SHORT), "breaking", {EMBEDDED: True}
    ),
    "field in one version": twins(record(a=STRING), record(a=STRING, b=STRING), "review"),
    "unused version edited": twins(record(a=STRING), INTEGER, "compatible", served=False),
    "scale added": (with_field(INTEGER), with_field(INTEGER, subresources=SCALE), "breaking"),
    "format under a rule": fields(
        STRING | {"format": "duration"}, STRING, "review", rule("self > duration('1s')")
    ),
    "default beside maxProperties": fields(
        record(a=STRING), DEFAULTED, "review", {"maxProperties": 1}
    ),
    "default under an enum": fields(record(a=STRING), DEFAULTED, "review", {"enum": [{"a": "a"}]}),
    "field below a preserving list": fields(
        list_of(record()), list_of(record(a=STRING)), "review", {PRESERVE_UNKNOWN: True}
    ),
    "maximum past int64": fields(
        INTEGER | {"maximum": 5}, INTEGER | {"maximum": 2**63 - 1}, "breaking"
    ),
    "more items under a rule": fields(
        list_of(SHORT) | {"maxItems": 3}, list_of(SHORT), "review", COSTLY
    ),
    "allOf flattened": fields(STRING | {"allOf": [{"maxLength": 3}]}, SHORT, "compatible"),
    "integer to number": fields(INTEGER, {"type": "number"}, "review"),
    "to a map": fields(record(a=STRING), record() | {"additionalProperties": STRING}, "review"),
    "uuid4 to uuid": fields(STRING | {"format": "uuid4"}, STRING | {"format": "uuid"}, "review"),
    "first column": (with_field(STRING), with_field(STRING, **column()), "review"),
    "no longer kept by Helm": (KEPT, with_field(STRING), "review"),
    "long descriptions": fields(STRING, STRING | {"description": "word " * 60_000}, "review"),
    "long ones all along": fields(
        STRING | {"description": "a" * 300_000}, STRING | {"description": "b" * 400_000},
        "descriptions-only",
    ),
}  # fmt: skip


def renamed(crd, number):
    crd = copy.deepcopy(crd)
    crd["spec"]["names"]["plural"] = f"case{number}"
    crd["metadata"]["name"] = f"case{number}.{crd['spec']['group']}"
    return json.dumps(crd)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """One run over every case. The refused CRDs are new in the head."""
    root = tmp_path_factory.mktemp("server")
    base, head, _ = zip(*CHANGES.values(), strict=True)
    for name, crds in (("base", base), ("head", [*head, *REFUSED.values()])):
        (root / name).write_text("\n".join(renamed(crd, n) for n, crd in enumerate(crds)))
    done = crddoc("diff", "base", "head", "--format=json", cwd=root)
    found = {crd["name"].partition(".")[0]: crd for crd in json.loads(done.stdout)["crds"]}
    return {case: found[f"case{n}"] for n, case in enumerate([*CHANGES, *REFUSED])}


@pytest.mark.parametrize("case", CHANGES)
def test_a_change_is_judged_in_its_context(results, case):
    assert results[case]["verdict"] == CHANGES[case][2], results[case]["changes"]


@pytest.mark.parametrize("case", REFUSED)
def test_a_crd_that_the_server_refuses_is_breaking(results, case):
    changes = [(change["kind"], change["verdict"]) for change in results[case]["changes"]]
    assert ("crd-invalid", "breaking") in changes


def test_a_key_that_loses_its_quotes_is_another_field(repo):
    text = to_yaml(with_field(record(name=STRING)))
    for side, key in (("base", '"y"'), ("head", "y")):
        repo.write(side, text.replace(" name:\n", f" {key}:\n"))
    paths = [change["path"] for change in diff(repo, "base", "head")["changes"]]
    assert paths == [".spec.x.y", ".spec.x.true"]


def test_a_merge_overrides_the_keys_above_it(repo):
    repo.write("base", crd_text(minimum=1))
    repo.write(
        "head", crd_text(minimum=1).replace("type: integer", "<<: {type: integer, minimum: 2}")
    )
    assert diff(repo, "base", "head")["kinds"] == ["bound-tightened"]


def test_crds_appended_with_no_separator_are_refused(repo):
    repo.write("base", crd_text("gadgets"))
    repo.write("head", crd_text() + crd_text("gadgets"))
    assert "duplicate key" in refusal(repo, "base", "head")


def test_a_clusters_own_defaults_are_no_change(repo):
    dump = with_field(STRING) | {"status": {"acceptedNames": {"kind": "Widget"}}}
    dump["metadata"] |= {"uid": "1", "generation": 1}
    dump["spec"] |= {"conversion": {"strategy": "None"}}
    dump["spec"]["names"] |= {"singular": "widget", "listKind": "WidgetList"}
    repo.write("dump.json", json.dumps({"kind": "List", "items": [dump]}))
    repo.write("crd.yaml", to_yaml(with_field(STRING)))
    assert diff(repo, "dump.json", "crd.yaml")["verdict"] == "identical"


def test_a_named_side_with_no_crd_is_refused(repo):
    repo.write("crd.yaml", crd_text())
    repo.write("page", "404: Not Found")
    assert "no CRD in page" in refusal(repo, "page", "crd.yaml")
    assert "no CRD in page" in refusal(repo, "crd.yaml", "page")


def test_an_edit_that_the_index_is_told_to_ignore_is_seen(repo):
    repo.write("crd.yaml", crd_text())
    repo.commit()
    repo.git("update-index", "--assume-unchanged", "crd.yaml")
    repo.write("crd.yaml", crd_text(minimum=1))
    assert diff(repo, "HEAD")["verdict"] == "breaking"


def test_a_linked_directory_is_followed(repo):
    repo.write("bases/crd.yaml", crd_text())
    repo.write("chart/gadgets.yaml", crd_text("gadgets"))
    (repo.root / "chart/crds").symlink_to("../bases")
    repo.commit()
    repo.write("bases/crd.yaml", crd_text(minimum=1))
    assert diff(repo, "HEAD", "chart")["verdict"] == "breaking"


def test_a_lost_description_fails_when_asked(repo):
    repo.write("base", crd_text())
    for text, status in (("Other.", 0), ("", 1)):
        repo.write("head", crd_text(description=text))
        assert diff(repo, "base", "head", "--fail-on-lost-descriptions")["status"] == status
