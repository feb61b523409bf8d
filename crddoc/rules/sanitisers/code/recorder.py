"""Decides which writes are steps of sanitising, and which are construction or bookkeeping."""

import re

from crddoc.rules.sanitisers.code.chance import NEVER, Chance
from crddoc.rules.sanitisers.code.state import Loop, State
from crddoc.rules.sanitisers.code.values import (
    Made,
    Ref,
    Root,
    Text,
    Value,
    as_ref,
    is_zero,
    within,
)
from crddoc.rules.sanitisers.steps import (
    ELEMENT,
    Action,
    Edit,
    Name,
    Rebuild,
    Site,
    Trace,
    last_field,
)

_IDENTIFYING = ("Name", "name", "Key", "key", "Type", "type")
_PAYLOAD = ("value", "valuefrom")
_REMOVING = ("drop", "filter", "keep")

Rooted = tuple[Root | None, Edit]


class Recorder:
    def __init__(self, state: State) -> None:
        self._state = state
        self._edits: list[Rooted] = []
        self._rebuilt: list[tuple[str, Made]] = []
        self._unseen: list[tuple[Root, str]] = []
        self._cloned: set[Root] = set()
        self._cleared: dict[tuple[Root, tuple[str, ...]], int] = {}  # the index of each edit

    def clone(self, ref: Ref) -> Ref:
        self._cloned.add(ref.root.origin)
        return ref._replace(root=ref.root.clone())

    def pass_out(self, ref: Ref, function: str) -> None:
        """The input goes to code that cannot be followed."""
        self._unseen.append((ref.root, function))

    def store(self, target: Ref, value: Value, key: Text | None = None) -> None:
        """An assignment to a part of the input. `key` is given if that is a map's entry."""
        source = as_ref(value)
        self._commit(value, target.field)
        if source and source.is_at(target) and not source.is_key:
            return  # written back
        if source and source.root.origin is target.root.origin is not source.root:
            source.root.is_template = source.root is not target.root
        if not target.path:
            return
        loop = self._state.loop_over(target)
        is_element = target.path[-1] == ELEMENT
        if is_element or target.field.lower() in _PAYLOAD:
            chance = target.chosen or (self._state.reach if loop else NEVER)
            collection = target.parent if is_element else target.parent.parent
            if names := [name for name in chance.likelier if name.form != "trait"]:
                self._edits += [self._tested("set", name, collection) for name in names]
                return
            if is_element:
                self._edits.append(self._whole("set", collection))
                return
        held = [as_ref(item) for item in value.elements] if isinstance(value, Made) else []
        if any(item and item.is_under(target) for item in held):
            self._edits.append(self._whole("filter", target))
            return
        is_tidying = is_zero(value) and self._is_known_empty(target)
        is_rebuilt = isinstance(value, Made) and any(
            (ref := as_ref(field)) and ref.is_under(target) for field in value.fields.values()
        )
        action: Action = "drop" if is_zero(value) else "set"
        name = key.name if key else Name(target.field, "field")
        site = self._state.site(key.depth if key else target.depth)
        if action == "drop" and not is_tidying:
            self._cleared[target.root, target.path] = len(self._edits)
        self._edits.append(self._edit(action, name, target.parent, site, is_tidying or is_rebuilt))

    def refills(self, target: Ref) -> bool:
        """Whether a collection was emptied before, which then was only to fill it again."""
        index = self._cleared.get((target.root, target.path))
        if index is not None:
            root, edit = self._edits[index]
            self._edits[index] = root, edit._replace(is_incidental=True)
        return index is not None

    def delete(self, collection: Value, key: Value) -> None:
        """The removal of an entry or element."""
        ref = as_ref(collection)
        if isinstance(key, Text):
            is_tidying = bool(ref and self._is_known_empty(ref.child(key.name.text, 0)))
            edits = [self._edit("drop", key.name, ref, self._state.site(key.depth), is_tidying)]
        elif not ref:
            return
        elif isinstance(key, Ref) and (key.chosen or self._state.loop_over(key)):
            dropped = key.chosen or self._state.reach
            is_own = key.is_under(ref)
            edits = self.filtered(ref, dropped.negated()) if is_own else []
            if not edits and not dropped.likelier:
                edits = [self._whole("drop" if is_own and dropped.is_certain else "filter", ref)]
        else:
            edits = [self._whole("filter", ref)]
        self.attach(collection, edits)

    def add(self, collection: Made, items: list[Value]) -> None:
        """Elements that are appended to a copy of a part of the input."""
        assert collection.source
        names = [_identity(item) for item in items]
        if any(name and name.pattern.startswith("-") for name in names):  # flags, and their values
            names = [name for name in names if name and name.pattern.startswith("-")]
        for name in names:
            if name and any(map(str.isalpha, name.name.text)):
                site = self._state.site(name.depth)
                collection.pending.append(self._edit("add", name.name, collection.source, site))
            else:
                collection.pending.append(self._whole("add", collection.source))

    def shorten(self, collection: Made) -> None:
        assert collection.source
        collection.pending.append(self._whole("filter", collection.source))

    def attach(self, collection: Value, edits: list[Rooted]) -> None:
        (collection.pending if isinstance(collection, Made) else self._edits).extend(edits)

    def finish(self, loop: Loop) -> None:
        """Works out what each collection that a loop filled was left without."""
        for made, kept in loop.kept.items():
            kept = kept.plus(loop.aborted)
            edits = self.filtered(loop.collection, kept, loop.replaced.get(made, NEVER), loop.site)
            made.source = loop.collection
            self.attach(loop.collection if made is loop.in_place else made, edits)

    def filtered(
        self, collection: Ref, kept: Chance, replaced: Chance = NEVER, site: Site | None = None
    ) -> list[Rooted]:
        """The edits of a filter, from the chance that each element gets through it."""
        edits = []
        for name in kept.negated().likelier:
            action: Action = "set" if name in replaced.likelier else "drop"
            edits.append(self._tested(action, name, collection))
        if not kept.rest and kept.likelier:
            edits += [self._tested("keep", name, collection) for name in kept.likelier]
        elif kept.reads and not kept.plus(replaced).is_certain:
            root, edit = self._whole("filter", collection, site)
            traits = [Name(field, "trait") for field in sorted(kept.reads) if field]
            edits.append((root, edit))
            edits += [self._edit("filter", one, collection, site, True) for one in traits]
        elif replaced.rest:
            edits.append(self._whole("set", collection, site))
        return edits

    def trace(self, result: list[Value]) -> Trace:
        """The edits of the objects that are sanitised, given what the function may return."""
        stored = {edit.holder for _, edit in self._edits}
        for value in result:
            # Beside a collection that was written back, this is a report of what it lost.
            if not (isinstance(value, Made) and value.source and value.source.field in stored):
                self._commit(value, "")
        subjects = self._subjects(result)
        edits: dict[object, Edit] = {}
        for root, edit in self._edits:
            if root and (root.origin not in subjects or root.is_template):
                edit = edit._replace(is_incidental=True)
            edits.setdefault((edit.path, edit.name.text, edit.kind, edit.is_incidental), edit)
        for name, site in self._state.tested.items():
            if name.form != "trait":
                edits[name] = Edit("keep", name, (), site, is_incidental=True)
        unseen = [name for root, name in self._unseen if root.origin in subjects or not subjects]
        rebuilds = list(filter(None, (_rebuild(*built, subjects) for built in self._rebuilt)))
        return Trace([*edits.values()], rebuilds, [*dict.fromkeys(unseen)], bool(self._cloned))

    def _subjects(self, result: list[Value]) -> set[Root]:
        """The objects under sanitising, as against counters, caches and reports."""
        edited = [
            (root.origin, edit) for root, edit in self._edits if root and not edit.is_incidental
        ]
        refs = (as_ref(part) for value in result for part in within(value))
        returned = {ref.root.origin for ref in refs if ref and ref.root.source != "call"}
        stripped = {root for root, edit in edited if edit.action in _REMOVING}
        chosen = (self._cloned | returned) & {root for root, _ in edited}
        chosen |= {root for root in stripped if root.source == "parameter"}
        if not chosen:
            written = {root for root, _ in edited if root.source == "parameter"}
            chosen = (
                stripped - {r for r in stripped if written and r.source == "receiver"} or written
            )
        return chosen or {root for root, _ in edited if root.source == "receiver"}

    def _commit(self, value: Value, holder: str) -> None:
        """A value that was built here becomes part of the outcome."""
        holders = {id(value): holder}
        for made in within(value):
            self._state.spend(1)
            if not isinstance(made, Made):
                continue
            self._edits += made.pending
            holder = holders.get(id(made), "")
            self._rebuilt.append((holder or made.type, made))
            for field, content in made.fields.items():
                holders[id(content)] = field
                name = made.keys[field].name if field in made.keys else Name(field, "field")
                if not ((ref := as_ref(content)) and ref.field == field):
                    self._edits.append(self._edit("set", name, None, None, True))
            for item in filter(None, map(_identity, made.elements)):
                self._edits.append(self._edit("add", item.name, None, None, True))

    def _is_known_empty(self, target: Ref) -> bool:
        facts = self._state.reach.if_true
        paths = [fact.about for fact in facts if fact.what == "empty"]
        parts = [path for path in paths if path[:-1] == target.path]
        return target.path in paths or len(parts) > 1

    def _tested(self, action: Action, name: Name, collection: Ref) -> Rooted:
        return self._edit(action, name, collection, self._state.tested[name])

    def _whole(self, action: Action, collection: Ref, site: Site | None = None) -> Rooted:
        """An edit that only its collection gives a name to."""
        name = Name(collection.field or collection.root.label, "field")
        path = collection.path
        while path[-1:] == (ELEMENT,):
            path = path[:-1]
        if not site or collection.depth < self._state.depth:
            site = self._state.site(collection.depth if path else None)
        root, edit = self._edit(action, name, Ref(collection.root, path[:-1]), site)
        return root, edit._replace(is_nameless=not path)

    def _edit(
        self,
        action: Action,
        name: Name,
        holder: Ref | None,
        site: Site | None,
        is_incidental: bool = False,
    ) -> Rooted:
        state = self._state
        kinds = [fact.about[0] for fact in state.reach.if_true if fact.what == "kind"]
        helpers = tuple(frame.function.name for frame in state.frames[1:] if frame.function.name)
        path = holder.path if holder else ()
        if holder and not last_field(path) and name.form != "field":
            path = (holder.root.label,)
        if name.form == "key" and re.match(r"-|\w+=", name.text):
            # A flag is tested by prefix because its value follows.
            name = name._replace(text=re.sub(r"(?<=\w)\*$", "", name.text.partition("=")[0]))
        site = site or state.site()
        edit = Edit(action, name, path, site, min(kinds, default=""), helpers, is_incidental)
        return holder.root if holder else None, edit


def _identity(item: Value) -> Text | None:
    """The string that an element is, or is known by."""
    if isinstance(item, Made):
        item = next((item.fields[name] for name in _IDENTIFYING if name in item.fields), None)
    return item if isinstance(item, Text) else None


def _rebuild(holder: str, made: Made, subjects: set[Root]) -> Rebuild | None:
    refs = {field.lower(): as_ref(content) for field, content in made.fields.items()}
    if "objectmeta" in refs:
        return Rebuild(frozenset(refs), "object")
    copies = any(
        ref and ref.field.lower() == field and (ref.root.origin in subjects or not subjects)
        for field, ref in refs.items()
    )
    return Rebuild(frozenset(refs), holder.lower()) if copies or holder == "ObjectMeta" else None
