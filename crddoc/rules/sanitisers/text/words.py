"""The words in a name, and the forms in which two spellings of them compare equal."""

from collections.abc import Iterator
from functools import lru_cache

from crddoc.regexes import lazy_regex

_WORD = lazy_regex(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])\d*|[A-Z]?[^\W\dA-Z_]+\d*|\d+")
_ABBREVIATIONS = {
    "address": "addr",
    "argument": "arg",
    "certificate": "cert",
    "concurrency": "concurrent",
    "configuration": "config",
    "environment": "env",
    "finaliser": "finalizer",
    "reference": "ref",
    "variable": "var",
}
# What prose calls the elements of a collection, where that is not the field's name.
_NOUNS = {
    "arg": ("flag", "option"),
    "command": ("flag", "arg"),
    "env": ("var", "envvar"),
    "envvar": ("env", "var"),
    "objectmeta": ("metadata",),
    "rawquery": ("query", "parameter"),
    "matchlabel": ("label", "selector"),
    "volumemount": ("mount",),
}
# Prose leaves these off: "the service account", "the grace period", "the anti-affinity".
_OPTIONAL_ENDS = ("name", "second", "ref", "config")
_OPTIONAL_STARTS = ("pod", "deprecated", "termination", "automount")
# In the name of a constant, these say what it is and not which.
_SORTS_OF_CONSTANT = (
    "ann",
    "annotation",
    "env",
    "key",
    "label",
    "name",
    "prefix",
    "resource",
    "taint",
)
# Too common in Kubernetes names to say alone which of them is meant.
_VAGUE = (
    "a all and api app com config container context controller data default dev enable field for "
    "host http https id in io is k8s key kube kubernetes label annotation list max meta metadata "
    "min mode name no node object of on or path pod policy port ref resource second server service "
    "set source spec status system template the time to type url use value version with"
)


def boundaries(name: str) -> list[int]:
    """Where each word but the first starts."""
    return [match.start() for match in _WORD.finditer(name)][1:]


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    word = word.removesuffix("s").lower() if word[:-1].isupper() else word.lower()
    if len(word) > 4 and word.endswith("ies"):
        word = word[:-3] + "y"
    elif word.endswith(("sses", "uses", "xes", "ases")):
        word = word[:-2]
    elif len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "ias")):
        word = word[:-1]
    elif len(word) > 6 and word.endswith("ing"):
        word = word[:-3]
    return _ABBREVIATIONS.get(word, word)


def squashed(name: str) -> str:
    """One string for `DNSPolicy`, `dns_policy` and "DNS policies"."""
    return "".join(stems_in(name))


def stems_in(name: str) -> list[str]:
    return [stem(word) for word in _WORD.findall(name)]


def telling_stems(name: str) -> set[str]:
    """The words of a name that few others share."""
    return {word for word in stems_in(name) if len(word) > 2}.difference(stems_in(_VAGUE))


def constant_stems(constant: str) -> list[str]:
    """The words of a constant's name that are likely to be in its value."""
    return [word for word in stems_in(constant) if word not in _SORTS_OF_CONSTANT]


def shortenings(key: str) -> Iterator[str]:
    """A key; without its domain; and its first few words, if two are left."""
    yield key
    domain, _, name = key.rpartition("/")
    if domain and name:
        parts = name.split("-")
        yield name
        yield from ("-".join(parts[:count]) for count in range(2, len(parts)))


def nouns_for(collection: str) -> tuple[str, ...]:
    own = squashed(collection)
    return own, *_NOUNS.get(own, ())


def spelled_out(field: str) -> set[str]:
    """Each way to say a field's name in words, squashed."""
    stems, forms = stems_in(field), {*nouns_for(field)}
    if len(stems) > 2:
        stems = stems[: -1 if stems[-1] in _OPTIONAL_ENDS else None]
        forms.add("".join(stems))
    if len(stems) > 2 and stems[0] in _OPTIONAL_STARTS:
        forms.add("".join(stems[1:]))
    return forms
