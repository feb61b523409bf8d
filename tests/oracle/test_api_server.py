"""Holds `diff`, `crd-invalid` and `explain` to a real kube-apiserver.

CRDDOC_ORACLE_PAIRS=2000 asks for more random pairs. With `-s`, each test prints what it covered.
"""

import copy
import json
import os
import random
from collections import Counter

import pytest
from helpers.api_server import running_server
from helpers.diff_crds import make_crd
from helpers.harness import crddoc
from helpers.random_crds import RULES, random_pair, root_of, schema, spec_of
from helpers.refused_crds import REFUSED

from crddoc.schema.keywords import EMBEDDED, PRESERVE_UNKNOWN, record
from crddoc.schema.server.install import refusals
from crddoc.schema.values import object_violations, value_violations

FIRST_SEED = int(os.environ.get("CRDDOC_ORACLE_SEED", 0))
PAIRS = int(os.environ.get("CRDDOC_ORACLE_PAIRS", 300))
PAIRS_IN_A_CRD = 20
MILD = ("identical", "descriptions-only", "compatible")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("server")) as started:
        yield started


def is_refused(crd):
    return any(not refusal.is_warning for refusal in refusals(crd))


def needs_a_compiler(message):
    signs = ("compilation failed", "cost", "failed rule", "evaluating rule", "must evaluate to")
    return any(sign in message for sign in signs) or "failed to construct type" in message


class Trial:
    """Random pairs whose base installs, with their verdicts and what the server says of them."""

    def __init__(self, server, directory):
        self.server = server
        self.refusals = []  # each CRD that was tried, with the server's answer
        self.pairs, self.head_refusals = [], {}
        seed = FIRST_SEED
        while len(self.pairs) < PAIRS:
            self._try(random_pair(seed))
            seed += 1
        self.verdicts = self._judge(directory)
        self.installed = self._install()
        self.writes = {pair.seed: self._write(pair) for pair in self.pairs if self.has_base(pair)}

    def _try(self, pair):
        self.refusals.append((pair.base, self.server.refusal(pair.base)))
        if not self.refusals[-1][1]:
            self.head_refusals[pair.seed] = self.server.refusal(pair.head)
            self.refusals.append((pair.head, self.head_refusals[pair.seed]))
            self.pairs.append(pair)

    def _judge(self, directory):
        for side in ("base", "head"):
            text = "\n".join(json.dumps(getattr(pair, side)) for pair in self.pairs)
            (directory / side).write_text(text)
        done = crddoc("diff", "base", "head", "--format=json", cwd=directory)
        found = {crd["name"]: crd["verdict"] for crd in json.loads(done.stdout)["crds"]}
        return {pair.seed: found[pair.base["metadata"]["name"]] for pair in self.pairs}

    def _install(self):
        """Installing is what costs, so pairs that differ in one field share their CRDs.

        Of the others, only the mild ones are installed. The harsh ones show that faults are seen.
        """
        pairs = [pair for pair in self.pairs if not self.head_refusals[pair.seed]]
        mild = [pair for pair in pairs if self.verdicts[pair.seed] in MILD]
        harsh = [pair for pair in pairs if self.verdicts[pair.seed] not in MILD]
        # A harsh head can make every object of its CRD invalid, so the two never mix.
        packs = [*in_packs(mild), *in_packs(harsh), *([pair] for pair in mild if not pair.field)]
        installed, crds = {}, []
        for pack in packs:
            crds += [packed(pack, "base"), packed(pack, "head")]
            installed |= {pair.seed: crds[-2:] for pair in pack}
        self.server.install(crds)
        return installed

    def has_base(self, pair):
        return pair.seed in self.installed

    def _write(self, pair):
        base, _ = self.installed[pair.seed]
        return [(*sample, self.server.create(base, *sample)) for sample in pair.objects]

    def harm(self, pair):
        """How the head treats an object worse than the base did, or nothing."""
        base, head = self.installed[pair.seed]
        for version, _, reply in self.writes[pair.seed]:
            for through in served(head) if reply.ok else ():
                stored = content(reply.body, pair)
                expected = reply
                if through != version and through in served(base):
                    expected = self.server.create(base, through, stored, strict=False)
                if not expected.ok:
                    continue
                got = self.server.create(head, through, stored, strict=False)
                if not (got.ok and contains(content(got.body, pair), content(expected.body, pair))):
                    return f"{stored} through {through}: {got.message or content(got.body, pair)}"
        return ""


def in_packs(pairs):
    """A default can install and still make every object of its CRD invalid. That one goes alone."""
    single = [pair for pair in pairs if pair.field]
    alone = [pair for pair in single if value_violations({}, spec_of(pair.base))]
    shared = [pair for pair in single if pair not in alone]
    packs = [shared[n : n + PAIRS_IN_A_CRD] for n in range(0, len(shared), PAIRS_IN_A_CRD)]
    return packs + [[pair] for pair in alone]


def packed(pairs, side):
    """One side of some pairs as one CRD, in a group of its own."""
    crd = copy.deepcopy(getattr(pairs[0], side))
    for pair in pairs[1:]:
        spec_of(crd)["properties"] |= spec_of(getattr(pair, side))["properties"]
    crd["spec"]["group"] = f"{side}{pairs[0].seed}.example.com"
    crd["metadata"]["name"] = f"{crd['spec']['names']['plural']}.{crd['spec']['group']}"
    return crd


def served(crd):
    return [version["name"] for version in crd["spec"]["versions"] if version["served"]]


def content(body, pair):
    """What an object holds for a pair, without the defaults of the others in its CRD."""
    spec = {name: value for name, value in body["spec"].items() if pair.field in ("", name)}
    return {"metadata": {"name": body["metadata"]["name"]}, "spec": spec}


def contains(new, old):
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and contains(new[key], value) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(contains, new, old))
    return old == new


@pytest.fixture(scope="module")
def trial(server, tmp_path_factory):
    return Trial(server, tmp_path_factory.mktemp("pairs"))


def test_a_mild_verdict_means_that_the_head_installs_and_keeps_every_object(trial):
    mild = [pair for pair in trial.pairs if trial.verdicts[pair.seed] in MILD]
    harms = {pair.seed: trial.head_refusals[pair.seed] or trial.harm(pair) for pair in mild}
    assert {seed: harm for seed, harm in harms.items() if harm} == {}
    objects = sum(reply.ok for pair in mild for *_, reply in trial.writes[pair.seed])
    print(Counter(trial.verdicts.values()), f"{objects} valid objects under mild verdicts")
    assert len(mild) > PAIRS / 4
    assert objects > len(mild)


def test_the_trial_can_see_harm(trial):
    harsh = [pair for pair in trial.pairs if trial.verdicts[pair.seed] == "breaking"]
    harmed = [pair for pair in harsh if trial.has_base(pair) and trial.harm(pair)]
    refused = [pair for pair in harsh if trial.head_refusals[pair.seed]]
    print(f"of {len(harsh)} breaking, {len(harmed)} harm an object and {len(refused)} are refused")
    assert len(harmed) > len(harsh) / 10


def test_crddoc_refuses_the_random_crds_that_the_server_does(trial):
    disagreements = [
        (spec_of(crd), message or refusals(crd))
        for crd, message in trial.refusals
        if is_refused(crd) != bool(message) and not needs_a_compiler(message)
    ]
    assert disagreements == []
    print(f"{sum(is_refused(crd) for crd, _ in trial.refusals)} of {len(trial.refusals)} refused")


def test_the_validator_accepts_the_objects_that_the_server_does(trial):
    outcomes, disagreements = Counter(), []
    for pair in filter(trial.has_base, trial.pairs):
        if not pair.field or RULES in json.dumps(pair.base):
            continue
        for _, fields, reply in trial.writes[pair.seed]:
            resource = {"apiVersion": "example.com/v1", "kind": "Pair"} | fields
            violations = object_violations(resource, root_of(pair.base["spec"]["versions"][0]))
            outcomes[reply.ok] += 1
            if bool(violations) == reply.ok:
                disagreements.append((spec_of(pair.base), fields, reply.message or violations))
    assert disagreements == []
    print(f"{outcomes[True]} accepted and {outcomes[False]} rejected")
    assert min(outcomes[True], outcomes[False]) > PAIRS / 4


def test_the_server_refuses_what_the_quick_tests_say_it_does(server):
    assert [case for case, crd in REFUSED.items() if not server.refusal(crd)] == []


def random_text(rng):
    words = ["a", "word", "näive", "w" * 40, "w" * 75, "w" * 90, "\n", "\n\n", "  ", "\t", "\xa0"]
    return " ".join(rng.choices(words, [30, 30, 5, 3, 1, 1, 3, 1, 2, 1, 1], k=rng.randint(1, 80)))


def test_explain_prints_what_kubectl_does(server, tmp_path):
    rng = random.Random(FIRST_SEED)
    fields = {
        "numbers": {"type": "number", "enum": [1.5, 12345678, 1000000, 2, 3]},
        "objects": {"type": "object", "enum": [{"a": [1, True]}], PRESERVE_UNKNOWN: True},
    }
    while len(fields) < 60:
        field = schema(rng, 3) | {"description": random_text(rng)}
        if not server.refusal(make_crd(record(field=field))):
            fields[f"field{len(fields)}"] = field
    crd = make_crd(record(**fields), "manuals")
    (tmp_path / "crd.json").write_text(json.dumps(crd))
    server.install([crd])
    # The texts of an embedded resource's own fields are the server's.
    plain = [name for name, field in fields.items() if EMBEDDED not in json.dumps(field)]
    questions = [["manual", "--recursive"], ["manual.spec"]]
    questions += [[f"manual.spec.{name}"] for name in plain[:8]]
    for question in questions:
        ours = crddoc("explain", *question, cwd=tmp_path).stdout.partition("CRD:  ")[0]
        assert ours == server.kubectl("explain", *question).stdout
