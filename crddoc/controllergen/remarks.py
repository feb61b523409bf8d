"""What building a schema brings to light besides the schema itself."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from crddoc.controllergen.markers import LONGEST_QUOTED, Marker
from crddoc.controllergen.nodes import Origin


class Rejection(NamedTuple):
    """Go at which the generator stops with an error."""

    file: str
    line: int
    label: str  # `Type` or `Type.Field`
    message: str
    remedy: str = ""
    option: str = ""  # the one of `Options` that would let it pass
    module: str = ""  # set while the place is in a dependency
    marker: str = ""  # the one at fault, if any is
    is_of_versions: bool = False  # `schemapatch`, which writes schemas alone, lets it pass


class Influence(Enum):
    """Something besides the Go and the release that a schema depends on."""

    EMBEDDED_OBJECT_META = "embedded_object_meta"
    ALIAS_DOCS = "alias_docs"
    UNEXPORTED_FIELDS = "ignore_unexported_fields"
    RECURSION = "recursion"  # which of the types around it are still being built
    EARLIER_KINDS = "earlier kinds"  # the first to reach a cycle of types decides where it is cut
    CHANCE = "chance"  # the order in which Go walks a map


Remark = Rejection | Influence


class Remarks(list[Remark]):
    """A log, of which the stretch written while a type was built belongs to that type."""

    def reject(
        self, origin: Origin, message: str, remedy: str = "", option: str = "", marker: str = ""
    ) -> None:
        """Note a fault of a declaration, or of the marker above it that has this text."""
        offset = dict(origin.decl.doc.markers).get(marker, 0)
        file, module = origin.owner.file.path, origin.owner.package.module
        line = origin.decl.line + offset
        self.append(Rejection(file, line, origin.label, message, remedy, option, module, marker))

    def reject_versions(self, origin: Origin, message: str, remedy: str) -> None:
        """Note a fault of a kind's versions, taken together."""
        place = origin.owner.file.path, origin.decl.line, origin.label
        self.append(Rejection(*place, message, remedy, is_of_versions=True))

    def reject_unreadable(self, origin: Origin, markers: Iterable[Marker]) -> None:
        for marker in markers:
            message = f"has +{marker.text[:LONGEST_QUOTED]}, which cannot be read: {marker.refusal}"
            remedy = (
                "Correct it." if marker.error else "Put text in quotes, or use a newer release."
            )
            self.reject(origin, message, remedy, marker=marker.text)

    def since(self, start: int) -> tuple[Remark, ...]:
        return tuple(dict.fromkeys(self[start:]))

    def rejections(self) -> tuple[Rejection, ...]:
        return tuple(remark for remark in self.since(0) if isinstance(remark, Rejection))

    def blame_user(self, start: int, user: Origin) -> None:
        """Move the faults of dependencies to the declaration that brought them in."""
        if user.owner.package.module:
            return
        for index, remark in enumerate(self[start:], start):
            if isinstance(remark, Rejection) and remark.module:
                self[index] = remark._replace(
                    file=user.owner.file.path,
                    line=user.decl.line,
                    label=user.label,
                    message=f"uses {remark.label} of {remark.module}, which {remark.message}",
                    remedy="Use a type of your own here, or mark the field as Schemaless.",
                    module="",
                )
