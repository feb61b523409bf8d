"""What every check of this package yields."""

from typing import NamedTuple

from crddoc.readers.yaml import Keys, key_path
from crddoc.schema.values import UNKNOWN, Violation

UNKNOWN_KEY = "is not a key that Kubernetes knows: `kubectl apply` refuses it, and Helm drops it"


class Refusal(NamedTuple):
    """One reason why the API server will not install a CRD."""

    keys: Keys  # to the key at fault, which may be a missing one
    message: str
    is_warning: bool = False  # the CRD can be installed, but this part will not work

    def below(self, *keys: str | int) -> "Refusal":
        return self._replace(keys=keys + self.keys)


def refusal_for(violation: Violation, *keys: str | int) -> Refusal:
    """For a part of a CRD, at `keys`, that does not have the shape which the server asks for."""
    keys += violation.keys
    is_unknown = violation.keyword == UNKNOWN
    predicate = UNKNOWN_KEY if is_unknown else violation.message
    return Refusal(keys, f"{key_path(keys).lstrip('.')} {predicate}", is_unknown)
