"""Functions on slices, maps and sets."""

from crddoc.rules.sanitisers.code.chance import NEVER, Chance
from crddoc.rules.sanitisers.code.library.calls import Call, Table, Tools, unknown
from crddoc.rules.sanitisers.code.values import (
    Closure,
    Length,
    Made,
    Ref,
    Text,
    Value,
    as_ref,
    first,
    members,
)
from crddoc.rules.sanitisers.steps import ELEMENT

KNOWN = Table()


@KNOWN.add("len")
def _length(using: Tools, call: Call) -> Value:
    return Length(call.at(0))


@KNOWN.add("make|new")
def _make(using: Tools, call: Call) -> Value:
    return Made()


@KNOWN.add("append")
def _append(using: Tools, call: Call) -> Value:
    if call.spread:
        return using.access.extended(call.at(0), call.spread)
    return using.access.appended(call.at(0), call.arguments[1:])


@KNOWN.add("clear|Clear|Reset")
def _clear(using: Tools, call: Call) -> Value:
    if isinstance(target := call.at(0), Ref):
        using.recorder.store(target, Made())
    return None


@KNOWN.add("copy|Copy|DeepCopyInto")
def _copy(using: Tools, call: Call) -> Value:
    if len(call.arguments) == 1:
        return _clone(using, call)
    target, source = (call.at(1), call.at(0)) if call.is_method else (call.at(0), call.at(1))
    if isinstance(target, Made) and not target.source and (ref := as_ref(source)):
        target.source = using.recorder.clone(ref) if call.is_method else ref
    elif isinstance(source, Made) and source.keys:
        for name, key in source.keys.items():
            using.access.set_entry(target, key, source.fields[name])
    elif ref := as_ref(target):
        using.recorder.store(ref.child(ELEMENT, 0), None)
    return None


@KNOWN.add(r"(?i:deep)?(?:Copy|Clone)(?:Object|JSON|JSONValue|VT|Of|\w*Map|\w*Slice)?")
def _clone(using: Tools, call: Call) -> Value:
    value = call.at(0)
    return using.recorder.clone(value) if isinstance(value, Ref) else value


@KNOWN.add(r"New|NewString|New\w*Set|Of")
def _set(using: Tools, call: Call) -> Value:
    if not any(isinstance(one, Text) for one in call.arguments) and call.arguments:
        return unknown(using, call)
    made = Made()
    made.elements = list(call.arguments)
    return made


@KNOWN.add("Insert|Add")
def _insert(using: Tools, call: Call) -> Value:
    if not call.is_method:
        return using.access.appended(call.at(0), call.arguments[2:])
    if isinstance(made := call.at(0), Made) and not made.source:
        made.elements += [one for one in call.arguments[1:] if isinstance(one, Text)]
        made.is_open = made.is_open or len(members(made)) < len(made.elements) or not call.at(1)
        return made
    return _set_key(using, call) if isinstance(call.at(1), Text) else None


@KNOWN.add("(?:Contains|Index)Func|ContainsBy|SomeBy")
def _search(using: Tools, call: Call) -> Value:
    collection, test = call.at(0), call.at(1)
    if call.name == "IndexFunc" and (ref := as_ref(collection)):
        with using.access.looping(ref) as loop:
            return loop.element._replace(is_key=True, chosen=_holds(using, test, loop.element))
    if not members(collection):
        _holds(using, test, None)
        return using.state.some_element()
    found = NEVER
    for member in members(collection):
        found = found.either(_holds(using, test, member))
    return found


@KNOWN.add("DeleteFunc|Filter|Reject|OmitBy|PickBy")
def _filter(using: Tools, call: Call) -> Value:
    if not isinstance(test := call.at(-1), Closure):
        return unknown(using, call, True)

    def keeps(element: Ref) -> Chance:
        holds = _holds(using, test, element)
        return holds if call.name in ("Filter", "PickBy") else holds.negated()

    result = using.access.selected(call.at(0), keeps)
    parameters = test.node.child_by_field_name("parameters")
    is_map = parameters and b"," in (parameters.text or b"") and call.name == "DeleteFunc"
    if is_map and isinstance(result, Made):  # changed in place
        using.recorder.attach(call.at(0), result.pending)
    return result


def _holds(using: Tools, test: Value, argument: Value) -> Chance:
    if not isinstance(test, Closure):
        return using.state.undecided(argument)
    return using.state.condition(first(using.invoke(test, [argument, argument])))


@KNOWN.add("delete|Del|Delete|Remove")
def _delete(using: Tools, call: Call) -> Value:
    if call.name == "Delete" and not call.is_method:
        return using.access.without(call.at(0), call.at(1))
    if call.is_method and not (isinstance(call.at(1), Text) or using.state.loop_over(call.at(1))):
        return None  # a client, not a collection
    for key in call.arguments[1:]:
        using.recorder.delete(call.at(0), key)
    return None


@KNOWN.add("Set")
def _set_key(using: Tools, call: Call) -> Value:
    if isinstance(call.at(1), Text) or using.state.loop_over(call.at(1)):
        using.access.set_entry(call.at(0), call.at(1), call.at(2))
    return None
