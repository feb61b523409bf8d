import pytest
from helpers.claimkit import FIRST_LINE, MANIFEST, TYPES, deployment, operator

from crddoc.analyses import Analyses
from crddoc.engine.run import check, open_project
from crddoc.rules.stamps.known import component
from crddoc.rules.stamps.pins import manifests
from crddoc.rules.stamps.pins.resolve import Pins

RULE = "stamp-stale"
IMAGE = "registry.example/gears/sprocket-controller"
STAMPED = "Mode is the mode.\nChecked against\nsprocket-controller v1.5.0."


def test_a_bumped_image_is_a_related_place_of_a_new_finding(repo):
    base = operator(repo, STAMPED).commit()
    assert repo.findings(RULE) == []
    repo.edit(MANIFEST, "v1.5.0", "v1.6.0")
    report = repo.check("--select", RULE, "--since", base)
    [finding] = report["findings"]
    assert (finding["file"], finding["line"], report["status"]) == (TYPES, FIRST_LINE + 1, 1)
    assert finding["message"] == (
        "the comment on Mode is stamped sprocket-controller v1.5.0, but the repository pins v1.6.0"
    )
    assert [(at["file"], at["line"]) for at in finding["related"]] == [(MANIFEST, 5)]
    assert repo.findings(RULE, "--since", repo.commit()) == []


@pytest.mark.parametrize(
    ("comment", "level"),
    [
        ("As of sprocket-controller v1.2, the default is ten.", "warning"),
        ("As of sprocket-controller v1.2, the CRD has two versions.", "warning"),
        ("If not set, it is ten, as of sprocket-controller v1.2.", "warning"),
        ("The default is true as of sprocket-controller v1.2.", "warning"),
        ("As of sprocket-controller v1.2, it is ignored.", "error"),
        ("As of sprocket-controller v1.2, it is not read.", "error"),
        ("sprocket-controller shuffles it (as of v1.2.0).", "error"),
        ("In sprocket-controller v1.2 it is ignored.", "error"),
        ("sprocket-controller v1.2 ignores it.", "error"),
        ("As of sprocket-controller v1.2, it is not supported yet.", "error"),
        ("True as of sprocket-controller v1.2.", "error"),
        ("Checked as of sprocket-controller v1.2.", "error"),
    ],
)
def test_as_of_only_warns_where_it_dates_no_claim(repo, comment, level):
    report = operator(repo, comment).check("--select", RULE)
    [finding] = report["findings"]
    assert (finding["level"], report["status"]) == (level, int(level == "error"))
    assert (". If " in finding["advice"]) == (level == "warning")


def test_as_of_is_an_error_for_the_change_that_leaves_it_behind(repo):
    base = operator(repo, "As of sprocket-controller v1.5, the default is ten.").commit()
    repo.edit(MANIFEST, "v1.5.0", "v1.6.0")
    assert [finding["level"] for finding in repo.findings(RULE, "--since", base)] == ["error"]
    assert [finding["level"] for finding in repo.findings(RULE)] == ["warning"]


@pytest.mark.parametrize(
    ("tag", "settings", "is_stale"),
    [
        ("v1.5.9", "", False),
        ("v1.4.0", "", False),
        ("v1.10.0", "", True),
        ("2.0.0-alpine@sha256:abc", "", True),
        ("2", "", True),
        ("v1.5.1", '[stamps]\nprecision = "patch"', True),
        ("v1.9.0", '[stamps]\nprecision = "major"', False),
        ("v1.5.1", '[[component]]\nname = "sprocket-controller"\nprecision = "patch"', True),
    ],
)
def test_precision(repo, tag, settings, is_stale):
    operator(repo, STAMPED, f"{IMAGE}:{tag}").write("crddoc.toml", settings)
    report = check(open_project(str(repo.root)), [RULE])
    assert (len(report.findings), report.unchecked) == (is_stale, [])


@pytest.mark.parametrize(
    ("other", "cause"),
    [("v1.5.2", "its pins conflict"), ("latest", "its pin floats")],
)
def test_pins_that_conflict_or_float_are_not_guessed_at(repo, other, cause):
    operator(repo, STAMPED, f"{IMAGE}:v1.6.0").write("run/b.yaml", deployment(f"{IMAGE}:{other}"))
    report = repo.check("--select", RULE)
    assert (report["findings"], report["status"]) == ([], 0)
    assert [item["reason"] for item in report["unchecked"]] == [
        f"{TYPES}:{FIRST_LINE + 1}: the stamp sprocket-controller v1.5.0 cannot be verified: "
        f"{cause} (v1.6.0 at {MANIFEST}:5, {other} at run/b.yaml:5)"
    ]
    assert repo.check("--select", RULE, "--strict")["status"] == 1


def test_pins_that_conflict_leave_a_stamp_behind_if_all_are_newer(repo):
    operator(repo, STAMPED, f"{IMAGE}:v1.6.0").write("run/b.yaml", deployment(f"{IMAGE}:v1.7.0"))
    [finding] = repo.findings(RULE)
    assert [at["file"] for at in finding["related"]] == [MANIFEST, "run/b.yaml"]


def test_a_stamp_with_no_pin_is_shown_and_fails_nothing(repo):
    report = operator(repo, "Checked against Redis 7.2.").check("--select", RULE, "--strict")
    assert "pins no version of it" in report["skipped"][0]["reason"]
    assert report["status"] == 0
    assert "Redis 7.2 cannot be verified" in repo.run("check", "--select", RULE).stdout


def test_stamps_in_values_and_sanitisers(repo):
    operator(repo, "Mode is the mode.", f"{IMAGE}:v1.6.0")
    repo.write("chart/Chart.yaml", "name: shop\n")
    repo.write("chart/values.yaml", "a: 1\n# -- Tested with\n# sprocket-controller 1.5\nb: 1\n")
    repo.write(
        "internal/clone.go",
        """
        package internal

        // Clone copies a container. Verified against sprocket-controller v1.5.0.
        //
        //crddoc:sanitiser
        func Clone(c Container) Container { return c }

        // Other was verified against sprocket-controller v1.5.0.
        func Other() {}
        """,
    )
    found = [(finding["file"], finding["line"]) for finding in repo.findings(RULE)]
    assert found == [("chart/values.yaml", 2), ("internal/clone.go", 3)]


def pins(repo, files, name="mill", scope="."):
    for path, text in files.items():
        repo.write(path, text)
    found = Analyses(open_project(str(repo.root / scope))).get(Pins).of(component(name))
    return [(pin.version, pin.file, pin.line) for pin in found.pins]


CHART = {"c/Chart.yaml": "name: shop\nversion: 9.0.0\nappVersion: 1.10\n"}
REQUIRE = "module github.com/acme/shop\n\nrequire github.com/gears/mill/v2 v2.1.0\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.yaml": "a: 1\n---\n- image: 'host:5000/mill:1.2' # old: 1.1\n"}, ("1.2", "a.yaml", 3)),
        ({"a.yaml": "image: gears/mill\n"}, ("latest", "a.yaml", 1)),
        ({"a.yaml": "image: gears/mill@sha256:ab\n"}, ("a digest", "a.yaml", 1)),
        ({"a.yaml": "image: quay.io/mill/controller:v1.2\n"}, ("v1.2", "a.yaml", 1)),
        (
            {"a.yaml": "- name: MILL_IMAGE\n  value: quay.io/gears/mill:v1.2\n"},
            ("v1.2", "a.yaml", 2),
        ),
        ({"a.yaml": "args:\n- --image=quay.io/gears/mill:v1.2\n"}, ("v1.2", "a.yaml", 2)),
        ({"a.yaml": "image:\n  tag: 1.20\n\n  repository: gears/mill\n"}, ("1.20", "a.yaml", 2)),
        ({"a.yaml": "image:\n  name: gears/mill\n  tag: v1.2\n"}, ("v1.2", "a.yaml", 3)),
        (
            {"a.yaml": "image:\n  repository: q.io/g\n  name: mill\n  tag: v1\n"},
            ("v1", "a.yaml", 4),
        ),
        ({"a.yaml": 'image: {repository: gears/mill, tag: "v1.2"}\n'}, ("v1.2", "a.yaml", 1)),
        ({"a.yaml": "c: [{name: a, image: 'gears/mill:v1.2'}]\n"}, ("v1.2", "a.yaml", 1)),
        ({"a.yaml": "image: >-\n  gears/mill:v1.2\nb: 1\n"}, ("v1.2", "a.yaml", 2)),
        ({"a.yaml": "image:\n  gears/mill:v1.2\n"}, ("v1.2", "a.yaml", 2)),
        ({"a.yaml": "image: {{ .Values.registry }}/gears/mill:v1.2\n"}, ("v1.2", "a.yaml", 1)),
        ({"a.yaml": "images:\n  first: gears/mill:v1.2\n"}, ("v1.2", "a.yaml", 2)),
        ({"a.yaml": "image:\n  repo: gears/mill\n  a: b\n  tag: v1.2\n"}, ("v1.2", "a.yaml", 4)),
        ({"a.yaml": "mainImage: gears/mill\nmainImageTag: v1.2\n"}, ("v1.2", "a.yaml", 2)),
        ({"Dockerfile": "FROM --x=y \\\n  mill:1.2\n"}, ("1.2", "Dockerfile", 2)),
        ({"Dockerfile": "COPY --from=g/mill:1.2 /a /a\n"}, ("1.2", "Dockerfile", 1)),
        ({"c/Chart.yaml": "name: mill\nappVersion: 1.10\n"}, ("1.10", "c/Chart.yaml", 2)),
        (
            CHART | {"c/values.yaml": 'image:\n  repository: gears/mill\n  tag: ""\n'},
            ("1.10", "c/Chart.yaml", 3),
        ),
        (
            CHART
            | {
                "c/charts/mill/Chart.yaml": "name: mill\nappVersion: 1.0.0\n",
                "c/charts/mill/values.yaml": 'image:\n  repository: gears/mill\n  tag: ""\n',
                "c/values.yaml": "mill:\n  image:\n    repository: gears/mill\n    tag: 1.2.0\n",
            },
            ("1.2.0", "c/values.yaml", 4),
        ),
        (
            CHART
            | {
                "c/charts/mill/Chart.yaml": "name: mill\nappVersion: 1.0.0\n",
                "c/charts/mill/values.yaml": "image:\n  repository: gears/mill\n  tag: 1.0.0\n",
                "c/values.yaml": "mill:\n  image:\n    tag: 1.2.0\n",
            },
            ("1.2.0", "c/values.yaml", 3),
        ),
        (
            {
                "k/a.yaml": "image: gears/mill:v1.0\n",
                "k/kustomization.yaml": "images:\n- name: gears/mill\n  newTag: v1.2\n",
            },
            ("v1.2", "k/kustomization.yaml", 3),
        ),
        (
            {"Dockerfile": "ARG V=1.2\n# FROM mill:1\nFROM --x=y mill:${V} AS mill\nFROM mill\n"},
            ("1.2", "Dockerfile", 1),
        ),
        ({"Dockerfile": "FROM alpine:3\nARG MILL_VERSION=15\n"}, ("15", "Dockerfile", 2)),
        (
            {"p/defaults.go": 'package p; const DefaultMillVersion = "v1.2"\n'},
            ("v1.2", "p/defaults.go", 1),
        ),
        (
            {"p/images.go": 'package p; const (\n\tImage = "g/mill:1.2"\n)\n'},
            ("1.2", "p/images.go", 2),
        ),
        ({"c/values.yaml": "mill:\n  version: v1.2\n"}, ("v1.2", "c/values.yaml", 2)),
        ({"go.mod": REQUIRE}, ("v2.1.0", "go.mod", 3)),
        (
            {"go.mod": REQUIRE + "replace github.com/gears/mill/v2 => github.com/f/m/v2 v2.3.0\n"},
            ("v2.3.0", "go.mod", 4),
        ),
        ({"go.mod": REQUIRE, "a.yaml": "image: mill:v2.0.0\n"}, ("v2.0.0", "a.yaml", 1)),
    ],
)
def test_pin(repo, files, expected):
    assert pins(repo, files) == [expected]


def test_what_is_not_a_pin(repo):
    image = "image: gears/mill:v1.2\n"
    places = "test/a docs/a examples/a config/samples/a a_test releases/a old/1.2.0/a .github/a"
    places += " mill-crds/a gears.example.com_mills"
    files = {f"{place}.yaml": image for place in places.split()} | {
        "README.md": image,
        "a.yaml": f"# {image}  #- {image}image: gears/mill:{{{{ .Values.tag }}}}\n",
        "b.yaml": f"openAPIV3Schema:\n  description: |\n    {image}",
        "c.yaml": "image: ghcr.io/acme/shop/mill:v0.4.0\n",
        "d.yaml": "image: gears/mill-operator:v0.4.0\n",
        "skipped.yaml": image,
        "crddoc.toml": 'exclude = ["skipped.yaml"]',
        "c/Chart.yaml": "name: mill\nversion: 1.2.0\n",
        "go.mod": "module github.com/acme/shop\nrequire github.com/gears/mill/client v1.2.0\n",
    }
    assert pins(repo, files) == []


def test_modules_with_a_numbering_of_their_own(repo):
    modules = "github.com/prometheus/prometheus v0.304.1\ngithub.com/hashicorp/vault/api v1.2.0"
    files = {"go.mod": f"module github.com/acme/shop\nrequire (\n{modules}\n)\n"}
    assert pins(repo, files, "Prometheus") == [("v3.4.1", "go.mod", 3)]
    assert pins(repo, files, "Vault") == []


def test_a_pseudo_version_is_no_release(repo):
    operator(repo, STAMPED, None).edit("go.mod", "v1.5.1", "v1.6.1-0.20260101000000-0123456789ab")
    report = repo.check("--select", RULE)
    assert report["findings"] == []
    assert "go.mod:4" in report["unchecked"][0]["reason"]


def test_a_subdirectory_takes_the_nearest_pins(repo):
    files = {
        "a/api/x.go": "package x\n",
        "a/m.yaml": "image: mill:1.0\n",
        "m.yaml": "image: mill:2\n",
    }
    assert pins(repo, files, scope="a/api") == [("1.0", "a/m.yaml", 1)]


def needing(name, version):
    return {"c/Chart.yaml": f"name: shop\ndependencies:\n- name: {name}\n  version: {version}\n"}


def requiring(module):
    return {"go.mod": f"module github.com/acme/shop\nrequire {module}\n"}


def configured(repo, file, pattern):
    operator(repo, STAMPED).write("Makefile", "# SPROCKET = v9.0.0\nA = 1\nSPROCKET = v1.8.0\n")
    table = f'\n[[component]]\nname = "sprocket-controller"\npin-file = "{file}"\n'
    repo.write("crddoc.toml", f"#{table}pin-pattern = '{pattern}'\n")
    return repo.run("check", "--select", RULE)


def test_a_configured_pin_beats_the_others(repo):
    done = configured(repo, "Makefile", r"SPROCKET = (\S+)")
    assert "Makefile:3 pins sprocket-controller v1.8.0" in done.stdout
    assert done.returncode == 1


@pytest.mark.parametrize(
    ("file", "pattern", "cause"),
    [
        ("Makefile", "(", "crddoc.toml:2: pin-pattern is not a regular expression"),
        (
            "Makefile",
            "NONE(.)",
            "crddoc.toml:2: found no version of sprocket-controller in Makefile",
        ),
        ("absent", "(.)", "crddoc.toml:2: pin-file 'absent' does not exist"),
        ("", "(.)", "crddoc.toml:2: pin-pattern needs a pin-file"),
        ("../outside", "(.+)", "leads out of the repository"),
    ],
)
def test_a_mistaken_pin_is_an_error(repo, file, pattern, cause):
    (repo.root.parent / "outside").write_text("v7.7.7")
    done = configured(repo, file, pattern)
    assert cause in done.stderr
    assert done.returncode == 2
    assert "7.7.7" not in done.stdout


@pytest.mark.parametrize(
    ("comment", "files", "stale_at"),
    [
        ("Vault 1.12", {"Makefile": "A = 1\nVAULT_VERSION ?= 1.20.0\n"}, ("Makefile", 2)),
        ("Vault 1.12", {"make/a.mk": "V = 1.20\nVAULT_IMAGE := a/vault:$(V)\n"}, ("make/a.mk", 2)),
        (
            "Vault 1.12",
            {"hack/up.sh": 'VAULT_VERSION="${VAULT_VERSION:-1.20.0}"\n'},
            ("hack/up.sh", 1),
        ),
        ("Vault 1.12", {"up.sh": 'A=1\n: "${VAULT_VERSION:=1.20.0}"\n'}, ("up.sh", 2)),
        ("Vault 1.12", {"Dockerfile": "FROM a\nENV VAULT_VERSION 1.20.0\n"}, ("Dockerfile", 2)),
        ("Helm 3.12", {".tool-versions": "# helm 3.1\nhelm 3.14.0 # a\n"}, (".tool-versions", 2)),
        ("Helm 3.12", {"mise.toml": '[tools]\r\nhelm = "3.14.0"\r\n'}, ("mise.toml", 2)),
        (
            "Helm 3.12",
            {".mise.toml": '[tools]\n"aqua:helm/helm" = { version = "3.14.0" }\n'},
            (".mise.toml", 2),
        ),
        ("Helm 3.12", {"mise.toml": '[tools]\ngo = "1.24"\n[alias]\nhelm = "3.14.0"\n'}, None),
        ("Millstone 1.2", {"versions.env": "MILLSTONE_TAG=v1.3.0\n"}, ("versions.env", 1)),
        ("Vault 1.12", {"test/e2e/Makefile": "VAULT_VERSION = 1.20.0\n"}, None),
        ("Vault 1.12", {"examples/a/Makefile": "VAULT_VERSION = 1.20.0\n"}, None),
        ("Vault 1.12", {"Makefile": "VAULT_HELM_VERSION = 1.20.0\n"}, None),
        ("flywheel 0.9", {"Makefile": "FLYWHEEL_VERSION = 0.12.0\n"}, None),  # go.mod comes first
        ("Vault 1.12", {"Makefile": "VAULT_IMAGE_NAME = a/vault:1.20\n"}, ("Makefile", 1)),
        ("KEDA 2.10", needing("keda", "2.17.*"), ("c/Chart.yaml", 4)),
        ("KEDA 2.10", needing("keda", "^2.17.0"), ("c/Chart.yaml", 4)),
        ("ingress-nginx 1.10", needing("ingress-nginx", "4.11.0"), None),
        ("MariaDB 11.4", needing("mariadb", "11.5.0"), None),
        ("lathe 1.2", requiring("github.com/gears/lathe/pkg/turning v1.4.0"), ("go.mod", 2)),
        ("lathe 0.2", requiring("github.com/gears/lathe/api v5.4.0"), None),
        (
            "lathe 1.2",
            {".gitmodules": '[submodule "a"]\n\turl = ../lathe.git\nbranch = release-1.4\n'},
            (".gitmodules", 3),
        ),
        ("Kubernetes 1.26", {}, ("go.mod", 7)),
        ("k8s 1.26", {"api/go.mod": "module a.io/b\nrequire k8s.io/api v0.31.0\n"}, ("go.mod", 7)),
        ("kubelet v1.26", {}, ("go.mod", 7)),
        ("Kubernetes 1.33", {"a.yaml": "image: alpine/k8s:1.35.0\n"}, None),
        ("Envoy 1.30", {"a.yaml": "image: envoy:distroless-v1.34.0\n"}, ("a.yaml", 1)),
        ("PostgreSQL 18.6", {"a.yaml": "image: postgres:18.7\n"}, None),
        ("PostgreSQL 17.6", {"a.yaml": "image: postgres:18.1-trixie\n"}, ("a.yaml", 1)),
        (
            "Redis 6.2",
            {"a.yaml": "image: acme/redis:master\n", "b.yaml": "image: redis:8.0.1\n"},
            ("b.yaml", 1),
        ),
        ("Redis 6.2", {"a.yaml": "image: ghcr.io/acme/redis:8.0.1\n"}, ("a.yaml", 1)),
        (
            "Redis 6.2",
            {"a.yaml": "- image: acme/redis:9.1\n- image: acme/widget-operator:9.1\n"},
            None,
        ),
    ],
)
def test_which_pin_leaves_a_stamp_behind(repo, comment, files, stale_at):
    operator(repo, f"Checked against {comment}.", None)
    for path, text in files.items():
        repo.write(path, text)
    findings = check(open_project(str(repo.root)), [RULE]).findings
    assert [finding.related[0][:2] for finding in findings] == ([stale_at] if stale_at else [])


@pytest.mark.parametrize(("pinned", "is_stale"), [("5.2", True), ("6.0", True), ("8.0", False)])
def test_a_plain_statement_far_behind_the_pin_is_about_an_old_release(repo, pinned, is_stale):
    operator(repo, "Redis 5.0 ignores it.", f"redis:{pinned}")
    assert len(check(open_project(str(repo.root)), [RULE]).findings) == is_stale


def test_a_constant_that_go_cannot_read_pins_nothing(repo):
    operator(repo, STAMPED).write("p/defaults.go", 'package p\nconst DefaultLatheVersion = "\\d"\n')
    repo.edit(MANIFEST, "image:", "picture:", count=-1)
    assert repo.findings(RULE) == []


def test_manifests_are_parsed_only_for_a_component_that_needs_its_pin(repo, monkeypatch):
    operator(repo, STAMPED).write("deploy/other.yaml", deployment("gears/lathe:v1.0.0"))
    parsed, real = [], manifests.compose
    monkeypatch.setattr(
        manifests, "compose", lambda *given: parsed.append(given[1]) or real(*given)
    )
    check(open_project(str(repo.root)), [RULE, "claim-unstamped"])
    assert parsed == [MANIFEST]
