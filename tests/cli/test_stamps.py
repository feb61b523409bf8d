import json

from helpers.claimkit import FIRST_LINE, MANIFEST, TYPES, deployment, operator

COMMENT = """\
sprocket-controller ignores an empty mode. Checked against sprocket-controller v1.5.0.
Envoy rejects zero, as of Envoy 1.28.
Redis drops it. Kafka needs version 3.1 or later.
Tested with Vault 1.12 and Ceph 18."""


def example(repo):
    operator(repo, COMMENT).write("deploy/envoy.yaml", deployment("envoy:v1.34.0-distroless"))
    repo.write("deploy/vault.yaml", deployment("vault:latest"))
    return repo


def test_json_gives_each_claim_and_stamp_its_state(repo):
    done = example(repo).run("stamps", "--format", "json")
    listing = json.loads(done.stdout)
    states = {
        one["name"]: tuple([entry["state"] for entry in one[key]] for key in ("claims", "stamps"))
        for one in listing["components"]
    }
    assert states == {
        "Ceph": ([], ["unpinned"]),
        "Envoy": (["stale"], ["stale"]),
        "Kafka": (["lasting"], ["lasting"]),
        "Redis": (["unstamped"], []),
        "sprocket-controller": (["fresh"], ["fresh"]),
        "Vault": ([], ["unverifiable"]),
    }
    sprocket = listing["components"][4]
    assert sprocket["pins"] == [{"version": "v1.5.0", "file": MANIFEST, "line": 5}]
    assert sprocket["stamps"] == [
        {
            "file": TYPES,
            "line": FIRST_LINE,
            "label": "Mode",
            "text": "Checked against sprocket-controller v1.5.0.",
            "pattern": "checked against",
            "version": "v1.5.0",
            "state": "fresh",
            "reason": "",
        }
    ]
    assert (listing["summary"]["claims"], listing["summary"]["stale"], done.returncode) == (4, 1, 0)


def test_text_is_grouped_by_component_and_seen_from_the_path(repo):
    lines = example(repo).run("stamps", "api").stdout.split("\n")
    start = lines.index("Envoy  pinned: v1.34.0 at ../deploy/envoy.yaml:5")
    quote = '"Envoy rejects zero, as of Envoy 1.28."'
    assert lines[start + 1 : start + 3] == [
        f"  stale         v1/widget_types.go:8  Mode  claim  {quote}",
        f"  stale         v1/widget_types.go:8  Mode  stamp 1.28  {quote}",
    ]
    assert lines[-2].startswith("4 claims and 5 stamps: 1 stale, 1 unstamped, 1 unverifiable")


def test_a_comment_cannot_drive_the_terminal(repo):
    printed = operator(repo, "Redis rejects \x1b[2J it.").run("stamps").stdout
    assert "\\x1b[2J" in printed


def test_a_broken_file_is_named_after_the_rest_is_listed(repo):
    example(repo).write("api/v1/broken.go", "package v1\n\n// Redis.\ntype Broken struct {\n")
    done = repo.run("stamps")
    assert ("Envoy" in done.stdout, "api/v1/broken.go" in done.stderr) == (True, True)
    assert done.returncode == 2
