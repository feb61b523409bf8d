"""The real API server agrees with `example-invalid` on seeded mistakes in a valid object."""

import copy
import os
import random

import yaml
from helpers.api_server import running_server
from helpers.example import load

OBJECTS = 100 * int(os.environ.get("ORACLE_SEEDS", "2"))
VALID = {
    "climate": "Alpine",
    "vents": 4,
    "beds": [{"name": "lemons", "description": "south"}, {"name": "figs"}],
    "sensors": {"door": {"unit": "C"}},
}
VALUES = [0, 1, 12, 13, 1.5, True, "Tropical", "tropical", "lemons", "a" * 41, ["a"]]


def places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def mistaken(chance):
    """One value is replaced, or one key is added. Nothing is left out, for that is no fault."""
    spec = copy.deepcopy(VALID)
    holder, key = chance.choice(list(places(spec)))
    if isinstance(holder, dict) and chance.random() < 0.3:
        key = chance.choice([key + "s", "description", "vents"])
    holder[key] = chance.choice(VALUES)
    return spec


def test_an_example_is_reported_exactly_when_the_server_refuses_it(operator, tmp_path):
    specs = {f"samples/{seed}.yaml": mistaken(random.Random(seed)) for seed in range(OBJECTS)}
    head = {"apiVersion": "garden.example.com/v1", "kind": "Greenhouse", "metadata": {"name": "a"}}
    for path, spec in specs.items():
        operator.write(path, yaml.safe_dump(head | {"spec": spec}))
    crd = load(operator)
    with running_server(tmp_path) as server:
        server.install([crd])
        replies = {path: server.create(crd, "v1", {"spec": spec}) for path, spec in specs.items()}
    refused = {path for path, reply in replies.items() if not reply.ok}
    assert 0 < len(refused) < len(specs)
    assert {finding["file"] for finding in operator.findings("example-invalid")} == refused
