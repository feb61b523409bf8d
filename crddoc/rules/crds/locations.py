"""What a CRD's path and annotation say about it."""

from crddoc.controllergen.release import Release, parse_release
from crddoc.files.layout import is_test_directory
from crddoc.files.tree import parent
from crddoc.readers.crd.model import GENERATOR_ANNOTATION, Crd
from crddoc.rules.crds.recipes.model import GeneratorRun

_FOR_READING = frozenset(
    [
        *("doc", "docs", "design", "designs", "proposals", "website", "site"),
        *("example", "examples", "sample", "samples", "demo", "demos", "hack"),
    ]
)


def generator_of(crd: Crd) -> str:
    """The version of controller-gen that a copy names, or nothing."""
    return str(crd.annotations.get(GENERATOR_ANNOTATION, ""))


def stated_release(crd: Crd) -> Release | None:
    return parse_release(generator_of(crd))


def is_in_config(crd: Crd) -> bool:
    """Whether a copy lies where kubebuilder and operator-sdk keep the repository's own CRDs."""
    return "/config/crd" in "/" + crd.file


def is_in_bases(crd: Crd) -> bool:
    """Whether a copy is the very file that the generator writes in such a repository."""
    return bool(generator_of(crd)) and is_bases_path(crd.file)


def is_bases_path(path: str) -> bool:
    return "/config/crd/bases/" in "/" + path


def writes(run: GeneratorRun, path: str) -> bool:
    """Whether a file lies in the directory that a run of the generator writes to."""
    return run.output == (parent(path) or ".")


def is_aside(path: str, scope: str) -> bool:
    """Whether a file lies among tests, documents or examples, from which nobody installs."""
    directories = parent(path).removeprefix(scope).split("/")
    return any(name in _FOR_READING or is_test_directory(name) for name in directories)
