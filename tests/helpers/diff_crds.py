"""Small CRDs for the tests of `crddoc diff`."""

import json

import yaml


def make_crd(spec_schema=None, plural="widgets"):
    size = {"description": "Size counts the parts.", "type": "integer"}
    spec_schema = spec_schema or {"type": "object", "properties": {"size": size}}
    schema = {"type": "object", "properties": {"spec": spec_schema}}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    crd = {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.example.com"},
        "spec": {
            "group": "example.com",
            "names": {"kind": plural.title().removesuffix("s"), "plural": plural},
            "scope": "Namespaced",
            "versions": [version],
        },
    }
    return json.loads(json.dumps(crd))  # shares nothing, so that YAML gets no anchors


def to_yaml(crd, **options):
    return yaml.dump(json.loads(json.dumps(crd)), Dumper=yaml.CSafeDumper, **options)


def crd_text(plural="widgets", **size_keywords):
    crd = make_crd(plural=plural)
    schema = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    schema["properties"]["spec"]["properties"]["size"] |= size_keywords
    return to_yaml(crd)


def diff(repo, *arguments):
    """The JSON result, with the exit status and the kinds of all its changes."""
    done = repo.run("diff", "--format=json", *arguments)
    assert done.stdout, done.stderr
    result = json.loads(done.stdout)
    kinds = [change["kind"] for crd in result["crds"] for change in crd["changes"]]
    return result | {"status": done.returncode, "kinds": kinds}


def refusal(repo, *arguments):
    done = repo.run("diff", *arguments)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    return done.stderr
