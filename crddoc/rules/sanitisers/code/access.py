"""Reads and writes of fields, entries and elements, on the input and on values built here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from crddoc.rules.sanitisers.code.chance import ALWAYS, MAYBE, NEVER, Chance
from crddoc.rules.sanitisers.code.recorder import Recorder
from crddoc.rules.sanitisers.code.state import Loop, State
from crddoc.rules.sanitisers.code.values import (
    AnyOf,
    Made,
    Ref,
    Several,
    Text,
    Value,
    as_ref,
    first,
    is_zero,
    members,
    number,
    within,
)
from crddoc.rules.sanitisers.steps import ELEMENT, KEYED

# Wrappers that add nothing to the path of a field.
_TRANSPARENT = ("Object", "Obj")


class Access:
    def __init__(self, state: State, recorder: Recorder) -> None:
        self._state = state
        self._recorder = recorder

    def field(self, owner: Value, name: str) -> Value:
        if name in _TRANSPARENT and not (isinstance(owner, Made) and name in owner.fields):
            return owner
        if ref := as_ref(owner):
            return ref.child(name, self._state.depth)
        if not isinstance(owner, Made):
            return None
        for holder in (owner, owner.fields.get("ObjectMeta")):
            if isinstance(holder, Made) and name in holder.fields:
                return holder.fields[name]
        return None if owner.is_open else owner.fields.setdefault(name, Made())

    def set_field(self, owner: Value, name: str, value: Value) -> None:
        if ref := as_ref(owner):
            self._recorder.store(as_ref(self.field(ref, name)) or ref, value)
        elif isinstance(owner, Made):
            owner.fields[name] = value

    def entry(self, collection: Value, key: Value) -> Value:
        """`collection[key]`, and whether it is there."""
        state = self._state
        if isinstance(collection, Made) and isinstance(key, Text) and not collection.source:
            if (index := number(key)) is not None and index < len(collection.elements):
                return Several([collection.elements[index], MAYBE])
            if key in collection.elements:  # it stands for its index
                return Several([key, MAYBE])
            return Several([collection.fields.get(key.name.text), MAYBE])
        if ref := as_ref(collection):
            is_named = isinstance(key, Text) and any(map(str.isalpha, key.name.text))
            if isinstance(key, Text) and is_named:
                return Several([ref.child(key.name.text, key.depth), MAYBE])
            element = ref.child(ELEMENT, 0)
            if isinstance(key, Ref) and key.is_at(element):
                return Several([element._replace(chosen=key.chosen), MAYBE])
            if state.loop_over(key):  # a look-up in some other input
                return Several(
                    [element._replace(chosen=state.undecided(key)), state.undecided(key)]
                )
            return Several([element, MAYBE])
        if not isinstance(collection, Made):
            return Several([state.undecided(key)] * 2)
        if state.loops and collection in state.loops[-1].kept:  # the element's own copy
            return Several([state.loops[-1].element, state.undecided(key)])
        found = self.contains(collection, key)
        contents = [*collection.fields.values(), *collection.elements]
        if all(isinstance(one, Chance) or is_zero(one) for one in contents):
            true = [collection.keys[k] for k, v in collection.fields.items() if v == ALWAYS]
            return Several([found if collection.is_open else state.is_one_of(key, true), found])
        return Several([AnyOf(contents), found])

    def contains(self, collection: Value, subject: Value) -> Chance:
        found = self._state.is_one_of(subject, members(collection))
        if isinstance(collection, Made) and collection.is_open and not found.rest:
            return found.either(self._state.undecided(subject))
        return found

    def set_entry(self, collection: Value, key: Value, value: Value) -> None:
        """`collection[key] = value`."""
        ref = as_ref(collection)
        if isinstance(key, Text) and any(map(str.isalpha, key.name.text)):
            if ref:
                self._recorder.store(ref.child(key.name.text, key.depth), value, key)
            elif isinstance(collection, Made):
                collection.fields[key.name.text], collection.keys[key.name.text] = value, key
            return
        loop = self._state.loop_over(key) or self._state.loop_over(value)
        is_own = bool(loop and ref and ref.is_at(loop.collection))
        if isinstance(collection, Made) and (is_own or not ref):
            self._fill(collection, value, is_keyed=bool(self._state.loop_over(key)))
        elif (
            loop
            and ref
            and is_own
            and (self._recorder.refills(ref) or not self._state.loop_over(key))
        ):
            self._fill(loop.in_place, value)
        elif ref:
            chosen = key.chosen if isinstance(key, Ref) else None
            self._recorder.store(ref.child(ELEMENT, 0)._replace(chosen=chosen), value)

    def nested(self, owner: Value, path: list[Value]) -> Value:
        """The value at a path of keys in a JSON-like object."""
        for key in path:
            owner = first(self.entry(owner, key))
        return owner

    def json_key(self, holder: Value, key: Value) -> Value:
        """A key of a JSON-like object, which is a field's name unless the object is a map."""
        ref = as_ref(holder)
        if not isinstance(key, Text) or (ref and ref.field.lower() in KEYED):
            return key
        is_field = key.name.form == "key" and key.name.text.isalnum() and key.name.text[0].islower()
        return key._replace(name=key.name._replace(form="field")) if is_field else key

    def appended(self, collection: Value, items: list[Value]) -> Made:
        loop = self._state.loops[-1] if self._state.loops else None
        # A loop fills one value; anywhere else the old one may still be in use.
        if isinstance(collection, Made):
            made = collection if loop else collection.copy()
        else:
            made = Made(source=as_ref(collection))
            made.is_open = not made.source
        self._state.spend(len(made.elements) + len(made.pending))
        if not made.source:
            target = made
        elif loop and made.source.is_at(loop.collection) and self._recorder.refills(made.source):
            target = loop.in_place
        elif loop and self._state.reach.named and any(map(self._is_element, items)):
            target = made
        else:
            self._recorder.add(made, items)
            return made
        for item in items:
            self._fill(target, item)
        return made

    def _is_element(self, item: Value) -> bool:
        ref = as_ref(item)
        return bool(ref and ref.is_at(self._state.loops[-1].element) and not ref.is_key)

    def extended(self, collection: Value, tail: Value) -> Made:
        """`append(collection, tail...)`."""
        if isinstance(tail, Made) and not tail.source and not tail.is_open:
            return self.appended(collection, tail.elements)
        if (source := as_ref(tail)) and not as_ref(collection):
            made = tail.copy() if isinstance(tail, Made) else Made(source=source)
            self._recorder.add(made, collection.elements if isinstance(collection, Made) else [])
            return made
        return self.appended(collection, [None])

    def without(self, collection: Value, index: Value) -> Value:
        """A slice with one element cut out."""
        made = self.appended(collection, [])
        self._recorder.delete(made, index if isinstance(index, Ref) else None)
        return made

    def selected(self, collection: Value, keeps: Callable[[Ref], Chance]) -> Value:
        """A copy with only the elements that pass a test."""
        if not (ref := as_ref(collection)):
            return collection
        made = collection.copy() if isinstance(collection, Made) else Made(source=ref)
        with self.looping(ref) as loop:
            loop.kept[made] = keeps(loop.element)
        return made

    @contextmanager
    def looping(self, collection: Ref) -> Iterator[Loop]:
        """Within it, chances are those of one element of the collection."""
        state, frame = self._state, self._state.frame
        entry, reach = frame.entry, frame.reach
        frame.entry, frame.reach = ALWAYS._replace(if_true=state.reach.if_true), ALWAYS
        state.loops.append(loop := Loop(collection, state.site(), state.depth))
        yield loop
        state.loops.pop()
        frame.entry, frame.reach = entry, reach
        self._recorder.finish(loop)

    def _fill(self, made: Made, item: Value, is_keyed: bool = False) -> None:
        """Puts something in a collection that is being built."""
        state = self._state
        if not state.loops:
            made.elements.append(item)
            made.is_open = made.is_open or item is None
            return
        loop = state.loops[-1]
        ref = as_ref(item)
        if ref and self._is_element(item):
            loop.kept[made] = loop.kept.get(made, NEVER).plus(state.reach)
            made.elements += [ref._replace(chosen=state.reach)] * (not is_keyed)
            made.pending += item.pending if isinstance(item, Made) else []
            return
        is_derived = isinstance(item, Made) and any(map(state.loop_over, within(item)))
        if is_derived and not state.reach.likelier:  # the element, rebuilt
            loop.kept[made] = loop.kept.get(made, NEVER).plus(state.reach)
        else:
            loop.replaced[made] = loop.replaced.get(made, NEVER).plus(state.reach)
        made.is_open = True
        if not is_keyed:
            made.elements.append(
                item._replace(chosen=state.reach) if isinstance(item, Ref) else item
            )
