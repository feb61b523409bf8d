"""Gives the example operator a build."""

from helpers.example import BASES, GREENHOUSES, places

OPTIONS = f"crd paths=./... output:crd:dir={BASES}"
GENERATE = f"controller-gen {OPTIONS}"


def build(repo, *lines, head=""):
    recipe = "".join(f"\t{line}\n" for line in lines)
    repo.write("Makefile", f"{head}\nmanifests:\n{recipe}".encode())


def drifted(repo):
    """The places in CRD files that `check` reports."""
    report = repo.check("--select", "description-drift,field-drift,marker-drift")
    return sorted(place for finding in report["findings"] for place in places(finding))


def drop_maximum(repo, path=GREENHOUSES):
    repo.edit(path, "                maximum: 12\n", "")
