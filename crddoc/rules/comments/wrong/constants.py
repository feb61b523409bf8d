"""A constant whose value no field of its type accepts."""

from collections.abc import Iterator

from crddoc.files.tree import Tree
from crddoc.findings import Finding, Place
from crddoc.phrasing import quote
from crddoc.readers.go.declarations import TypeDecl
from crddoc.readers.go.packages import Package
from crddoc.readers.go.types import Constant, string_constants
from crddoc.regexes import lazy_regex
from crddoc.rules.comments.shipping import Shipped
from crddoc.rules.comments.wrong.values import enum_of, has_enum_marker

_WITHHELD = lazy_regex(
    r"(?i)deprecated|experimental|internal|reserved|unsupported|not (?:\w+ )?(?:supp|impl|valid)"
)
_VALUE = lazy_regex(rb'(?:\s*=\s*|\()["`]([^"`\n]*)')
_ADVICE = (
    "The API server refuses an object that uses it. "
    "Add it to +kubebuilder:validation:Enum, or remove the constant."
)


def refused_constants(shipped: Shipped) -> Iterator[Finding]:
    """`shipped` must hold every use of the type, for each field may accept its own few values."""
    owner, decl = shipped.origin
    accepted = _accepted_values(shipped)
    if not accepted or _seeming_values(owner.package, decl.name) <= {*accepted, ""}:
        return  # nearly always, and then no file is parsed again
    offered = filter(_is_offered, string_constants(owner.package, decl.name))
    omitted = [constant for constant in offered if constant.value not in accepted]
    if len(omitted) >= len(accepted) and not has_enum_marker(shipped):
        return  # its fields allow only a few of the values, on purpose
    declaration = Place(owner.file.path, decl.line, decl.name)
    for constant in omitted:
        name, value = constant.name, constant.value
        message = f"{name} is {quote(value)}, which the enum of {decl.name} omits"
        yield Finding(constant.file, constant.line, message, (name, value), (declaration,), _ADVICE)


def _accepted_values(shipped: Shipped) -> set[str]:
    """Those of a named scalar type. Nothing, unless each of its uses has an enum."""
    decl = shipped.origin.decl
    if not isinstance(decl, TypeDecl) or decl.type.kind != "name":
        return set()
    enums = list(map(enum_of, shipped.nodes))
    return set().union(*enums) if all(enums) else set()


def _is_offered(constant: Constant) -> bool:
    """Whether a reader would take it for a value to use."""
    said = " ".join([constant.name, *(text for text, _ in constant.doc.lines)])
    return bool(constant.value) and constant.name[0].isupper() and not _WITHHELD.search(said)


def _seeming_values(package: Package, type_name: str) -> set[str]:
    """Every constant's value, and perhaps some text that only looks like one."""
    values, name = set(), type_name.encode()
    for path in package.paths:
        source = package.tree.memo(_source_with_constants, path)
        position = source.find(name)
        while position >= 0:
            if value := _VALUE.match(source, position + len(name)):
                values.add(value[1].decode(errors="replace"))
            position = source.find(name, position + 1)
    return values


def _source_with_constants(tree: Tree, path: str) -> bytes:
    """From the first place where a constant may be declared."""
    return tree.source(path).partition(b"const")[2]
