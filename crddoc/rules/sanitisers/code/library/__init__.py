"""What functions from other packages do: the built-ins, the standard library and Kubernetes.

A function is known by its bare name, so a fork or a namesake from a utility library counts too.
"""

from crddoc.rules.sanitisers.code.library import containers, objects, strings
from crddoc.rules.sanitisers.code.library.calls import Handler

_KNOWN = [*strings.KNOWN, *containers.KNOWN, *objects.KNOWN]


def handler_for(name: str) -> Handler | None:
    return next((handler for names, handler in _KNOWN if names.fullmatch(name)), None)
