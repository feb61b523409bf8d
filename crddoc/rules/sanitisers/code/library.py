"""What the functions of other modules do, written in the Go that they stand for.

A row's key matches `package.Name`, `.Method` or the bare name. In its meaning, `a`, `b` and `c` are
the arguments, with any receiver first. `fromA`, `fromB` and `fromC` list the arguments from that
one on, and `input` is the object that is sanitised. Its calls are `operations.PRIMITIVES`.
"""

import re
from functools import cache

from tree_sitter import Node

from crddoc.readers.go.syntax import parse_source

_DESCEND = "for _, key := range {} {{ a = a[key] }}; "
_FILTER = (
    "var kept []any; for _, e := range a {{ if {} {{ kept = append(kept, e) }} }}; return kept"
)
_SEARCH = "for _, e := range a {{ if {} {{ return true }} }}; return false"

_MEANINGS = {
    # Reaching the input, and copying it
    r"DeepCopy(Object|JSON)?|\w*Clone": "return *a",
    r"DeepCopyInto": "fill(*a, b)",
    r"Unmarshal\w*|Decode|FromUnstructured|Convert|\.List": "return fill(input, fromB...)",
    r"url\.Parse": "return input",
    r"\.Get": "fill(input, fromC...); return a[b]; return input",  # a header, or an object
    r"Accessor|ToUnstructured|UnstructuredContent|GetObjectMeta|Encode": "return a",
    r"len|string|u?int\d*|any|maps\.Keys|slices\.(Sorted|Collect)": "return a",
    r"strings\.(Cut|ToLower|ToUpper|Trim\w*|Split\w*)|Marshal\w*": "return altered(a)",
    r"Nested\w+": _DESCEND.format("fromB") + "return a",
    r"\.Get([A-Z]\w*)": r"return a.\1",
    r"\.Query": "return a.RawQuery",
    r"make|new": "return []any{}",
    # Fields and keys
    r"clear": "delete(a)",
    r"delete|\.(Del|Delete|Remove)|Remove(NestedField|StatusCondition)": "delete(a, fromB...)",
    r"RemoveFinalizer": "delete(a.Finalizers, b)",
    r"\.Set": "a[b] = c",
    r"copy|maps\.Copy": "for key, value := range b { a[key] = value }",
    r"SetNested\w+": _DESCEND.format("fromC") + "*a = b",
    r"SetMetaData(Annotation|Label)": r"a.\1s[b] = c",
    r"\.Set(GroupVersionKind)": r"a.\1 = a.\1",  # it only says what the object is
    r"\.Set([A-Z]\w*)": r"a.\1 = b",
    # Elements
    r"append|\.Insert": "return append(a, fromB...)",
    r"AddFinalizer": "append(a.Finalizers, b)",
    r"slices\.Insert": "return append(a, fromC...)",
    r"slices\.Delete": "return a[:b]",
    r"maps\.DeleteFunc": "for key, value := range a { if b(key, value) { delete(a, key) } }",
    r"slices\.DeleteFunc|lo\.Reject": _FILTER.format("!b(e)"),
    r"lo\.Filter": _FILTER.format("b(e)"),
    # Tests for a name
    r"HasPrefix|CutPrefix": 'return matches(a, b, "{}*")',
    r"HasSuffix|CutSuffix": 'return matches(a, b, "*{}")',
    r"strings\.Contains": 'return matches(a, b, "*{}*")',
    r"regexp\.Match(String)?": "return compile(a) == b",
    r"EqualFold|Has|Match(String)?": "return a == b",
    r"Contains|slices\.Index": _SEARCH.format("e == b"),
    r"ContainsFunc|IndexFunc": _SEARCH.format("b(e)"),
    # Lists of names
    r"sets\.New\w*": "return fromA",
    r"fmt\.Sprintf": "return format(a, fromB...)",
    r"regexp\.(Must)?Compile": "return compile(a)",
    # Calls that change nothing that matters
    r"print(ln)?|(fmt|k?log|slog|errors|sort)\.\w+|slices\.Sort\w*": "",
    r"(Debug|Info|Warn|Error|Event|Log|Print)\w*": "",
}


@cache
def meaning_of(name: str) -> Node | None:
    """A function that does what a call of `package.Name` or `.Method` does, if that is known."""
    for names, meaning in _MEANINGS.items():
        if match := re.fullmatch(names, name) or re.fullmatch(names, name.rpartition(".")[2]):
            source = f"package library\nfunc _(a, b, c any) {{ {match.expand(meaning)} }}"
            return parse_source(source.encode(), "the library").root.named_children[-1]
    return None
