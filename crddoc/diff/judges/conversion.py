"""What goes wrong between the versions of a CRD that has no conversion webhook.

The server then only changes `apiVersion`, and drops each field that the other schema lacks.
"""

from collections.abc import Iterator

from crddoc.diff.judges.schemas import schema_changes
from crddoc.diff.judges.serving import subresource_changes
from crddoc.diff.judges.trail import Trail
from crddoc.readers.crd.model import Version
from crddoc.readers.yaml import Keys, dig
from crddoc.schema.keywords import IMPLICIT_FIELDS, field_schema
from crddoc.schema.walk import Schema, schema_path, subschemas

_UNLESS = "unless a conversion webhook is added on deployment"


class Neighbours:
    """The other versions through which the objects of one version can pass."""

    def __init__(self, version: Version, others: list[Version]) -> None:
        self._version = version
        self._others = others
        self._dropped: list[tuple[Version, Keys]] | None = None

    def doubt_about_field(self, keys: Keys) -> str:
        """Why what this version newly keeps at or below some keys may be lost, or nothing."""
        if self._dropped is None:
            self._dropped = [
                (other, lost) for other in self._others for lost in _dropped(self._version, other)
            ]
        for other, lost in self._dropped:
            if lost[: len(keys)] == keys:
                how = "every write" if other.entry.get("storage") else "a write through it"
                path = schema_path(lost)
                return f"{other.name} does not keep {path}, so {how} drops that, {_UNLESS}"
        return ""

    def doubt_about_serving(self) -> str:
        """Why a version that is newly served may not fit the objects that exist, or nothing."""
        version = self._version
        for other in self._others:
            changes = [
                *schema_changes(other.schema or {}, version.schema or {}),
                *(c for c in subresource_changes(other, version) if c.kind == "subresource-added"),
            ]
            if misfit := next((c for c in changes if c.verdict != "compatible"), None):
                return (
                    f"with no conversion webhook it may not fit the objects of {other.name}: "
                    f"at {misfit.path}, {misfit.message}"
                )
        return self.doubt_about_field(())


def _dropped(source: Version, target: Version) -> Iterator[Keys]:
    return _dropped_below(Trail(source.schema or {}), Trail(target.schema or {}))


def _dropped_below(source: Trail, target: Trail) -> Iterator[Keys]:
    """The places, in the source, of what it keeps and the target does not."""
    if source.preserves_unknown and not target.preserves_unknown:
        yield source.keys
    elif source.node != target.node:
        for step, child in subschemas(source.node):
            counterpart = _counterpart(target.node, step)
            if target.is_resource and step[-1] in IMPLICIT_FIELDS:
                continue
            if counterpart is not None:
                yield from _dropped_below(source.step(step, child), target.step(step, counterpart))
            elif not target.preserves_unknown:
                yield source.keys + step


def _counterpart(node: Schema, step: Keys) -> Schema | None:
    found = field_schema(node, str(step[1])) if step[0] == "properties" else dig(node, *step)
    return found if isinstance(found, dict) else None
