"""Functions that convert, compare and edit objects."""

import re

from crddoc.rules.sanitisers.code.chance import MAYBE
from crddoc.rules.sanitisers.code.library.calls import Call, Table, Tools, unknown
from crddoc.rules.sanitisers.code.values import (
    Made,
    Ref,
    Root,
    Several,
    Text,
    Value,
    as_ref,
    is_zero,
    members,
)

_ELEMENTS = re.compile(
    "Annotation|Arg|Condition|Container|Env|Field|Finalizer|Flag|Header|Key|Label|String$|Taint|"
    "Toleration|Volume$|Mount"
)

KNOWN = Table()


@KNOWN.add(r"Unmarshal\w*|FromUnstructured\w*|Decode\w*|Convert\w*|Get")
def _decode(using: Tools, call: Call) -> Value:
    target = next((one for one in reversed(call.arguments) if isinstance(one, Made)), None)
    if not target:
        return unknown(using, call)
    refs = [ref for ref in map(as_ref, call.arguments[call.is_method :]) if ref]
    is_copy = refs and call.name != "Get"
    target.source = using.recorder.clone(refs[0]) if is_copy else Ref(Root("object", "call"))
    return None


@KNOWN.add(
    r"Accessor|UnstructuredContent|GetObjectMeta|GetObjectKind|GroupVersionKind|"
    r"ToUnstructured|Marshal|Encode|Deref|"
    r"string|u?int(?:32|64)?|MustParse|Trim\w*|CanonicalHeaderKey|Keys|Sorted|List|UnsortedList"
)
def _same(using: Tools, call: Call) -> Value:
    is_converter = call.name == "ToUnstructured"
    value = call.at(-1) if is_converter else call.at(0)
    if call.name.startswith("Trim") and isinstance(value, Ref):
        return value._replace(is_key=True) if using.state.loop_over(value) else None
    return value


@KNOWN.add("To|Ptr|ToPtr|(?:Bool|Int32|Int64)(?:Ptr)?|String(?:Ptr)?")
def _pointer(using: Tools, call: Call) -> Value:
    value = call.at(0)
    if call.is_method:
        return value
    return value if isinstance(value, Text | Made) and not is_zero(value) else None


@KNOWN.add("Query")
def _query(using: Tools, call: Call) -> Value:
    return using.access.field(call.at(0), "RawQuery") if len(call.arguments) == 1 else None


@KNOWN.add("DeepEqual|Equal|IsZero")
def _equal(using: Tools, call: Call) -> Value:
    if call.name == "IsZero" or is_zero(call.at(-1)):
        return using.state.is_empty(call.at(0) if call.name == "IsZero" else call.at(-2))
    return using.state.undecided(*call.arguments)


@KNOWN.add(r"Nested\w+")
def _nested(using: Tools, call: Call) -> Value:
    return Several([using.access.nested(call.at(0), call.arguments[1:]), MAYBE])


@KNOWN.add("RemoveNestedField")
def _remove_nested(using: Tools, call: Call) -> Value:
    if call.spread:
        return unknown(using, call, True)
    holder = using.access.nested(call.at(0), call.arguments[1:-1])
    using.recorder.delete(holder, using.access.json_key(holder, call.at(-1)))
    return None


@KNOWN.add(r"SetNested\w+")
def _set_nested(using: Tools, call: Call) -> Value:
    if call.spread:
        return unknown(using, call, True)
    holder = using.access.nested(call.at(0), call.arguments[2:-1])
    using.access.set_entry(holder, using.access.json_key(holder, call.at(-1)), call.at(1))
    return None


@KNOWN.add("SetMetaData(?:Annotation|Label)")
def _set_metadata(using: Tools, call: Call) -> Value:
    holder = using.access.field(call.at(0), call.name.removeprefix("SetMetaData") + "s")
    using.access.set_entry(holder, call.at(1), call.at(2))
    return None


@KNOWN.add(r"(?:Remove|Delete|Drop|Unset|Add)[A-Z]\w*")
def _named_element(using: Tools, call: Call) -> Value:
    """Such as `RemoveFinalizer(object, name)`."""
    keys = [key for one in call.arguments[1:] for key in (one, *members(one))]
    names: list[Value] = [key for key in keys if isinstance(key, Text)]
    if not (names and _ELEMENTS.search(call.name) and (ref := as_ref(call.at(0)))):
        return unknown(using, call, True)
    noun = re.sub("^[A-Z][a-z]+", "", call.name).removesuffix("s") + "s"
    is_collection = ref.field.endswith(("s", "Env"))
    holder = ref if is_collection else ref.child(noun, using.state.depth)
    if call.name.startswith("Add"):
        using.recorder.store(holder, using.access.appended(holder, names[:1]))
    else:
        for name in names:
            using.recorder.delete(holder, name)
    return holder


@KNOWN.add(r"(?:Get|Set|Clear)[A-Z]\w*")
def _accessor(using: Tools, call: Call) -> Value:
    verb, name = re.findall("(Get|Set|Clear)(.*)", call.name)[0]
    if not call.is_method or len(call.arguments) != 1 + (verb == "Set"):
        return unknown(using, call, verb != "Get")
    if verb == "Get":
        return using.access.field(call.at(0), name)
    name = "Object" if name == "UnstructuredContent" else name
    using.access.set_field(call.at(0), name, call.at(1) if verb == "Set" else Made())
    return None
