"""What functions from other packages do: the built-ins, the standard library and Kubernetes.

A function is known by its bare name, so a fork or a namesake from a utility library counts too.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from crddoc.sanitisers.code.access import Access
from crddoc.sanitisers.code.chance import MAYBE, NEVER, Chance
from crddoc.sanitisers.code.patterns import globs_of
from crddoc.sanitisers.code.recorder import Recorder
from crddoc.sanitisers.code.state import State
from crddoc.sanitisers.code.values import (
    Closure,
    Length,
    Made,
    Ref,
    Root,
    Several,
    Text,
    Value,
    as_ref,
    first,
    is_zero,
    literal,
    members,
    within,
)
from crddoc.sanitisers.steps import ELEMENT

_AFFIXES = {"HasPrefix": "{}*", "HasSuffix": "*{}", "Contains": "*{}*", "CutPrefix": "{}*"}
_SCALARS = ("Name", "Namespace", "Kind", "UID")
_ELEMENTS = re.compile(
    "Annotation|Arg|Condition|Container|Env|Field|Finalizer|Flag|Header|Key|Label|String$|Taint|"
    "Toleration|Volume$|Mount"
)
_LONGEST_TEXT = 1000
# These look at their arguments and change nothing.
_ONLOOKER = re.compile(
    r"(?i)(?:[fs]?print|log|info|debug|warn|error|fatal|panic|trace|event|record|observe|with|"
    r"marshal|encode|write|validate|check|verify|is|has|lock|unlock|inc|sort|stable|"
    r"(?:create|update|patch|apply|close|done)$)"
)


class Call(NamedTuple):
    name: str
    arguments: list[Value]  # a method's receiver comes first
    is_method: bool = False
    spread: Value = None  # an argument with `...`, unless its elements are known

    def at(self, index: int) -> Value:
        return (
            self.arguments[index] if -len(self.arguments) <= index < len(self.arguments) else None
        )


Handler = Callable[["Library", Call], Value]
_HANDLERS: list[tuple[re.Pattern[str], Handler]] = []


def _knows(names: str) -> Callable[[Handler], Handler]:
    """Registers what the functions with these names do. The first match counts."""

    def register(handler: Handler) -> Handler:
        _HANDLERS.append((re.compile(names), handler))
        return handler

    return register


class Library:
    def __init__(
        self,
        state: State,
        recorder: Recorder,
        access: Access,
        invoke: Callable[[Closure, list[Value]], Value],
    ) -> None:
        self._state = state
        self._recorder = recorder
        self._access = access
        self._invoke = invoke

    def knows(self, name: str) -> bool:
        return any(names.fullmatch(name) for names, _ in _HANDLERS)

    def call(self, call: Call, is_statement: bool) -> Value:
        for names, handler in _HANDLERS:
            if names.fullmatch(call.name):
                return handler(self, call)
        return self._unknown(call, is_statement)

    def _unknown(self, call: Call, is_statement: bool = False) -> Value:
        parts = (part for argument in call.arguments for part in within(argument))
        refs = [ref for ref in map(as_ref, parts) if ref]
        if is_statement and not _ONLOOKER.match(call.name):
            for ref in refs:
                if ref.field not in _SCALARS and not ref.is_key:
                    self._recorder.pass_out(ref, call.name)
        for closure in call.arguments:
            if isinstance(closure, Closure):  # such as a retry, or a visitor of containers
                self._invoke(closure, [refs[0].child(ELEMENT, 0) if refs else None])
        if not call.is_method and len(call.arguments) == 1 and isinstance(call.at(0), Text):
            return call.at(0)  # a conversion, as likely as not
        condition = self._state.undecided(*call.arguments)
        result = Ref(Root(call.name, "call"), depth=self._state.depth)
        if condition.reads:
            result = result._replace(chosen=condition)
        if re.search("(?i)saniti[sz]|strip|clean|scrub|redact|filter|prune|without", call.name):
            for ref in refs[:1]:
                self._recorder.pass_out(ref, call.name)
                return self._recorder.clone(ref) if not ref.path else result
        return result

    def joined(self, parts: list[Value]) -> Text | None:
        """A string put together from parts."""
        texts = [part for part in parts if isinstance(part, Text)]
        if not texts:
            return None
        pattern = "".join(part.pattern if isinstance(part, Text) else "*" for part in parts)
        main = max(texts, key=lambda text: sum(map(str.isalpha, text.name.text)))
        text = main.reading(re.sub(r"\*+", "*", pattern)[:_LONGEST_TEXT])
        return text._replace(depth=min(text.depth for text in texts))

    @_knows("len")
    def _length(self, call: Call) -> Value:
        return Length(call.at(0))

    @_knows("make|new")
    def _make(self, call: Call) -> Value:
        return Made()

    @_knows("append|Concat")
    def _append(self, call: Call) -> Value:
        if call.name == "Concat":
            return self._access.extended(call.at(0), call.at(1))
        if call.spread:
            return self._access.extended(call.at(0), call.spread)
        return self._access.appended(call.at(0), call.arguments[1:])

    @_knows("clear|Clear|Reset")
    def _clear(self, call: Call) -> Value:
        if isinstance(target := call.at(0), Ref):
            self._recorder.store(target, Made())
        return None

    @_knows("copy|Copy|DeepCopyInto")
    def _copy(self, call: Call) -> Value:
        if len(call.arguments) == 1:
            return self._clone(call)
        target, source = (call.at(1), call.at(0)) if call.is_method else (call.at(0), call.at(1))
        if isinstance(target, Made) and not target.source and (ref := as_ref(source)):
            target.source = self._recorder.clone(ref) if call.is_method else ref
        elif isinstance(source, Made) and source.keys:
            for name, key in source.keys.items():
                self._access.set_entry(target, key, source.fields[name])
        elif ref := as_ref(target):
            self._recorder.store(ref.child(ELEMENT, 0), None)
        return None

    @_knows(r"(?i:deep)?(?:Copy|Clone)(?:Object|JSON|JSONValue|VT|Of|\w*Map|\w*Slice)?")
    def _clone(self, call: Call) -> Value:
        value = call.at(0)
        return self._recorder.clone(value) if isinstance(value, Ref) else value

    @_knows(r"Unmarshal\w*|FromUnstructured\w*|Decode\w*|Convert\w*|Get")
    def _decode(self, call: Call) -> Value:
        target = next((one for one in reversed(call.arguments) if isinstance(one, Made)), None)
        if not target:
            return self._unknown(call)
        refs = [ref for ref in map(as_ref, call.arguments[call.is_method :]) if ref]
        is_copy = refs and call.name != "Get"
        target.source = self._recorder.clone(refs[0]) if is_copy else Ref(Root("object", "call"))
        return None

    @_knows(
        r"Accessor|UnstructuredContent|GetObjectMeta|GetObjectKind|GroupVersionKind|"
        r"ToUnstructured|Marshal|Encode|Deref|"
        r"string|u?int(?:32|64)?|MustParse|Trim\w*|CanonicalHeaderKey|Keys|Sorted|List|UnsortedList"
    )
    def _same(self, call: Call) -> Value:
        is_converter = call.name == "ToUnstructured"
        value = call.at(-1) if is_converter else call.at(0)
        if call.name.startswith("Trim") and isinstance(value, Ref):
            return value._replace(is_key=True) if self._state.loop_over(value) else None
        return value

    @_knows("To|Ptr|ToPtr|(?:Bool|Int32|Int64)(?:Ptr)?|String(?:Ptr)?")
    def _pointer(self, call: Call) -> Value:
        value = call.at(0)
        if call.is_method:
            return value
        return value if isinstance(value, Text | Made) and not is_zero(value) else None

    @_knows("Query")
    def _query(self, call: Call) -> Value:
        return self._access.field(call.at(0), "RawQuery") if len(call.arguments) == 1 else None

    @_knows("To(?:Upper|Lower)")
    def _folded(self, call: Call) -> Value:
        value = call.at(0)
        if isinstance(value, Text):
            change = str.upper if call.name == "ToUpper" else str.lower
            return value.reading(change(value.pattern))
        return value._replace(any_case=True, is_key=True) if isinstance(value, Ref) else None

    @_knows("Sprintf")
    def _format(self, call: Call) -> Value:
        if not isinstance(layout := call.at(0), Text):
            return None
        pieces = re.split(r"%[^a-zA-Z%]{0,8}[a-zA-Z]", layout.pattern)
        parts: list[Value] = [layout.reading(pieces[0])]
        for index, piece in enumerate(pieces[1:], 1):
            parts += [call.at(index), literal(piece, layout.depth)]
        return self.joined(parts)

    @_knows("Split|SplitN|Cut|Fields")
    def _split(self, call: Call) -> Value:
        whole, separator = call.at(0), call.at(1)
        if isinstance(whole, Text) and call.name in ("Split", "Fields"):
            made = Made()
            parts = whole.pattern.split(
                separator.pattern or None if isinstance(separator, Text) else None
            )
            made.elements = [whole.reading(part) for part in parts]
            return made
        part = whole._replace(is_key=True) if isinstance(whole, Ref) else None
        return Several([part, None, MAYBE]) if call.name == "Cut" else part

    @_knows("(?:Must)?Compile")
    def _compile(self, call: Call) -> Value:
        made = Made()
        if isinstance(source := call.at(0), Text) and len(source.pattern) <= _LONGEST_TEXT:
            name = source.name._replace(any_case=source.pattern.startswith("(?i)"), constant="")
            globs = globs_of(source.pattern.removeprefix("(?i)"))
            made.elements = [Text(name._replace(text=glob), source.depth) for glob in globs]
        return made

    @_knows(r"New|NewString|New\w*Set|Of")
    def _set(self, call: Call) -> Value:
        if not any(isinstance(one, Text) for one in call.arguments) and call.arguments:
            return self._unknown(call)
        made = Made()
        made.elements = list(call.arguments)
        return made

    @_knows("Insert|Add")
    def _insert(self, call: Call) -> Value:
        if not call.is_method:
            return self._access.appended(call.at(0), call.arguments[2:])
        if isinstance(made := call.at(0), Made) and not made.source:
            made.elements += [one for one in call.arguments[1:] if isinstance(one, Text)]
            made.is_open = made.is_open or len(members(made)) < len(made.elements) or not call.at(1)
            return made
        return self._set_key(call) if isinstance(call.at(1), Text) else None

    @_knows(r"HasPrefix|HasSuffix|CutPrefix|Contains(?:String)?|Has|Match(?:String)?|EqualFold")
    def _test(self, call: Call) -> Value:
        subject, other = call.at(0), call.at(1)
        if isinstance(subject, Text) and call.name in ("EqualFold", "Match"):
            subject, other = other, subject
        if isinstance(subject, Made) and not subject.source:
            return self._access.contains(subject, other)
        if not isinstance(other, Text):
            return self._state.undecided(subject, other)
        text = other.reading(_AFFIXES.get(call.name, "{}").format(other.pattern))
        text = text._replace(name=text.name._replace(any_case=call.name == "EqualFold"))
        found = self._state.is_one_of(subject, [text])
        return Several([None, found]) if call.name == "CutPrefix" else found

    @_knows("DeepEqual|Equal|IsZero")
    def _equal(self, call: Call) -> Value:
        if call.name == "IsZero" or is_zero(call.at(-1)):
            return self._state.is_empty(call.at(0) if call.name == "IsZero" else call.at(-2))
        return self._state.undecided(*call.arguments)

    @_knows("(?:Contains|Index)Func|ContainsBy|SomeBy")
    def _search(self, call: Call) -> Value:
        collection, test = call.at(0), call.at(1)
        if call.name == "IndexFunc" and (ref := as_ref(collection)):
            with self._access.looping(ref) as loop:
                return loop.element._replace(is_key=True, chosen=self._holds(test, loop.element))
        if not members(collection):
            self._holds(test, None)
            return self._state.some_element()
        found = NEVER
        for member in members(collection):
            found = found.either(self._holds(test, member))
        return found

    @_knows("DeleteFunc|Filter|Reject|OmitBy|PickBy")
    def _filter(self, call: Call) -> Value:
        if not isinstance(test := call.at(-1), Closure):
            return self._unknown(call, True)

        def keeps(element: Ref) -> Chance:
            holds = self._holds(test, element)
            return holds if call.name in ("Filter", "PickBy") else holds.negated()

        result = self._access.selected(call.at(0), keeps)
        parameters = test.node.child_by_field_name("parameters")
        is_map = parameters and b"," in (parameters.text or b"") and call.name == "DeleteFunc"
        if is_map and isinstance(result, Made):  # changed in place
            self._recorder.attach(call.at(0), result.pending)
        return result

    def _holds(self, test: Value, argument: Value) -> Chance:
        if not isinstance(test, Closure):
            return self._state.undecided(argument)
        return self._state.condition(first(self._invoke(test, [argument, argument])))

    @_knows("OmitByKeys|Without")
    def _without(self, call: Call) -> Value:
        made = self._access.appended(call.at(0), [])
        for key in [*members(call.at(1)), *members(call.spread)] or call.arguments[1:]:
            self._recorder.delete(made, key)
        return made

    @_knows("delete|Del|Delete|Remove")
    def _delete(self, call: Call) -> Value:
        if call.name == "Delete" and not call.is_method:
            return self._access.without(call.at(0), call.at(1))
        if call.is_method and not (
            isinstance(call.at(1), Text) or self._state.loop_over(call.at(1))
        ):
            return None  # a client, not a collection
        for key in call.arguments[1:]:
            self._recorder.delete(call.at(0), key)
        return None

    @_knows(r"Nested\w+")
    def _nested(self, call: Call) -> Value:
        return Several([self._access.nested(call.at(0), call.arguments[1:]), MAYBE])

    @_knows("RemoveNestedField")
    def _remove_nested(self, call: Call) -> Value:
        if call.spread:
            return self._unknown(call, True)
        holder = self._access.nested(call.at(0), call.arguments[1:-1])
        self._recorder.delete(holder, self._access.json_key(holder, call.at(-1)))
        return None

    @_knows(r"SetNested\w+")
    def _set_nested(self, call: Call) -> Value:
        if call.spread:
            return self._unknown(call, True)
        holder = self._access.nested(call.at(0), call.arguments[2:-1])
        self._access.set_entry(holder, self._access.json_key(holder, call.at(-1)), call.at(1))
        return None

    @_knows("SetMetaData(?:Annotation|Label)")
    def _set_metadata(self, call: Call) -> Value:
        holder = self._access.field(call.at(0), call.name.removeprefix("SetMetaData") + "s")
        self._access.set_entry(holder, call.at(1), call.at(2))
        return None

    @_knows("Set")
    def _set_key(self, call: Call) -> Value:
        if isinstance(call.at(1), Text) or self._state.loop_over(call.at(1)):
            self._access.set_entry(call.at(0), call.at(1), call.at(2))
        return None

    @_knows(r"(?:Remove|Delete|Drop|Unset|Add)[A-Z]\w*")
    def _named_element(self, call: Call) -> Value:
        """Such as `RemoveFinalizer(object, name)`."""
        keys = [key for one in call.arguments[1:] for key in (one, *members(one))]
        names: list[Value] = [key for key in keys if isinstance(key, Text)]
        if not (names and _ELEMENTS.search(call.name) and (ref := as_ref(call.at(0)))):
            return self._unknown(call, True)
        noun = re.sub("^[A-Z][a-z]+", "", call.name).removesuffix("s") + "s"
        is_collection = ref.field.endswith(("s", "Env"))
        holder = ref if is_collection else ref.child(noun, self._state.depth)
        if call.name.startswith("Add"):
            self._recorder.store(holder, self._access.appended(holder, names[:1]))
        else:
            for name in names:
                self._recorder.delete(holder, name)
        return holder

    @_knows(r"(?:Get|Set|Clear)[A-Z]\w*")
    def _accessor(self, call: Call) -> Value:
        verb, name = re.findall("(Get|Set|Clear)(.*)", call.name)[0]
        if not call.is_method or len(call.arguments) != 1 + (verb == "Set"):
            return self._unknown(call, verb != "Get")
        if verb == "Get":
            return self._access.field(call.at(0), name)
        name = "Object" if name == "UnstructuredContent" else name
        self._access.set_field(call.at(0), name, call.at(1) if verb == "Set" else Made())
        return None
