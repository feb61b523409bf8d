import pytest
from claimkit import comment

INTRO = "Mode is the mode. "

CLAIMS = [
    ("Envoy", "Envoy rejects a weight of zero."),
    ("Envoy", "Envoy silently drops longer headers."),
    ("Envoy", "Envoy\u2019s lua filter ignores it."),
    ("Envoy", "Envoy doesn\u2019t reload the file."),
    ("Envoy", "Envoy no longer accepts a list."),
    ("Envoy", "Envoy (the data plane) can only match one."),
    ("Envoy", "Envoy may crash if both are given."),
    ("Envoy", "Envoy is unable to parse a fraction."),
    ("Envoy", "Envoy gives precedence to the route's own value."),
    ("Envoy", "Envoy deduplicates the entries."),
    ("Envoy", "Envoy is a single process and does not share it."),
    ("Redis", "If omitted Redis keeps ten databases."),
    ("Redis", "Redis defaults to 16."),
    ("Redis", "When unset, Redis uses its default of 300s."),
    ("Redis", "Redis's default is 300s."),
    ("Redis", "It is ten, to match the Redis defaults."),
    ("Redis", "The default port of Redis (6379) applies."),
    ("Redis", "Keep it short, because Redis copies it into every key."),
    ("Redis", "Note that Redis keeps the old value."),
    ("Redis", "A negative value makes Redis crash."),
    ("Redis", "A bad path prevents Redis from starting."),
    ("Redis", "This avoids a bug in Redis."),
    ("Redis", "Avoid spaces, which Redis does not allow."),
    ("Kafka", "The value is ignored by Kafka."),
    ("Kafka", "This is not yet supported by Kafka."),
    ("Kafka", "It has no effect in Kafka."),
    ("Kafka", "It is not honoured by brokers like Kafka."),
    ("Kafka", "A slash is appended by Kafka if missing."),
    ("Kafka", "It tells Kafka to compact, unless the topic is new."),
    ("Kafka", "Older Kafka versions reject it."),
    ("Kafka", "It will be ignored by Kafka brokers."),
    ("Kafka", "If omitted, it is chosen by Kafka."),
    ("Kafka", "If empty, Kafka watches for every topic."),
    ("Kafka", "When true, Kafka merges them by renaming the second."),
    ("Kafka", "When true, Kafka keeps the keys. They are not copied to replicas."),
    ("Kafka", "It is never refreshed in Kafka."),
    ("Kafka", "Note: this exposes it in the Kafka UI."),
    ("Kafka", "In Kafka, this runs last."),
    ("Kafka", "It is the time to wait for Kafka to start. It defaults to 4m."),
    ("Kafka", "The Kafka service account must have the list permission."),
    ("Kafka", "It is off because of apache/kafka#123."),
    ("Kafka", "Later changes are ignored, see https://kafka.apache.org/docs"),
    ("Go", "Note that Go does not support plain connections."),
    ("kube-apiserver", "The apiserver refuses to boot with both."),
    ("lathe-controller", "The TurnedPart measures it from its creation."),
    ("lathe-controller", "The TP admission webhook accepts a percentage."),
    ("PostgreSQL", "`pg_dump` refuses a newer server."),
    ("kubeadm", "`kubeadm join` fails without it."),
    ("Kubernetes", "Kubernetes silently ignores it."),
    ("Slack", "Slack truncates longer titles."),
    ("upstream", "Upstream evaluates these only while waiting."),
    ("sprocket-controller", "sprocket-controller ignores unknown keys."),
    ("sprocket-controller", "The Sprocket controller will reject it."),
    ("sprocket-controller", "The `sprocket-controller` webhook does not check this."),
    ("sprocket-controller", "A typo makes the ChainDrive hang."),
    ("sprocket-controller", "The SprocketSet fails until it is fixed."),
    ("flywheel", "Flywheel ignores it."),
    ("camshaft", "If empty, camshaft waits a minute."),
    ("torque", "Torque refuses duplicates."),
    ("gearbox-api", "The GAPI webhook rejects it."),
    ("pool-resizer", "It is read by pool-resizer; the resizer ignores a bad value."),
]

MENTIONS = [
    "It names the Envoy pods.",
    "Envoy pods restart when it changes.",
    "The number of Redis replicas defaults to 3.",
    "The version of Redis defaults to the newest.",
    "See https://example.com/redis/rejects for more.",
    "The operator rejects an empty value.",
    "The widget-operator ignores it.",
    "The Widget operator ignores it.",
    "cog-agent ignores it.",
    "Pulley ignores it.",
    "It is ignored if `redis` is set.",
    "`redis` takes precedence over this field.",
    "It is passed to Redis as it is.",
    "If unset, Redis uses its default value.",
    "If unset, the Redis default is used.",
    "It is set when Kafka rejects the topic.",
    "It is true if the topic is new and Kafka rejects it.",
    "It is ready as soon as Kafka applies it.",
    "It is the directory Kafka writes to.",
    "When true, Kafka will listen on every address.",
    "Kafka should discover the pods.",
    "Kafka will be deployed beside it.",
    "Kafka is not restarted.",
    "It tells Kafka to compact the topic.",
    "It has a limit so Kafka cannot starve its neighbours.",
    "Kubernetes rejects longer names.",
    "The upstream server rejects a late request.",
    "The upstream returns an error.",
    "The vault rejects it.",
    "It is the time to wait for Kafka to start.",
    "It must not be set in Kafka.",
    "It overrides the entry point, as documented in Docker.",
    "The operator never changes it in Kafka.",
    "See https://example.com/apache/kafka/issues/123.",
    "A typo makes the WidgetSpec fail.",
    "A typo makes the ReplicaSet fail.",
]


def claimed(judge, text, label="Mode"):
    return [claim.component.name for claim in judge.unstamped(comment(text, label))]


@pytest.mark.parametrize(("component", "sentence"), CLAIMS)
def test_claim(judge, component, sentence):
    assert claimed(judge, INTRO + sentence) == [component]


@pytest.mark.parametrize("sentence", MENTIONS)
def test_mention(judge, sentence):
    assert claimed(judge, INTRO + sentence) == []


def test_the_first_sentence_says_what_the_field_means(judge):
    assert claimed(judge, "Mode, when true, Kafka keeps the timestamps.") == []
    assert claimed(judge, "Flywheel overrides the image.", label="Flywheel") == []
    assert claimed(judge, "Kafka ignores the timestamps.") == ["Kafka"]


def test_wrapping_changes_no_verdict(judge):
    for component, sentence in CLAIMS:
        assert claimed(judge, (INTRO + sentence).replace(" ", "\n")) == [component], sentence


@pytest.mark.parametrize(
    "stamp",
    [
        "Checked against Envoy v1.30.1.",
        "It requires Envoy >= 1.30.",
        "This is so in Envoy 1.30 and later.",
        "Available from Envoy version 1.30.",
        "Envoy v1.30+ only.",
        "Redis >= 7 or Envoy < v2.0.0 is needed.",
        "This is the behaviour of Envoy v3.",
        "True of the v1.30 release of Envoy.",
        "Verified with `envoy` `v1.30.0`.",
        "It has been so since v1.30.",
        "Checked against v1.30.",
    ],
)
def test_a_stamp_covers_its_component(judge, stamp):
    assert claimed(judge, f"{INTRO}Envoy rejects zero. {stamp}") == []


@pytest.mark.parametrize(
    "other",
    [
        "Checked against Redis 7.2.",
        "It needs TLS 1.2 or later.",
        "It moved here from v1beta2.",
        "See https://example.com/envoy/v1.30.0/docs.",
        "It is the default as of 1.15.",
        "Since widget-operator v0.4.0 it is optional.",
        "The range is 1 to 1024.",
        "Values above 0.5 are slow.",
    ],
)
def test_other_numbers_cover_nothing(judge, other):
    assert claimed(judge, f"{INTRO}Envoy rejects zero. {other}") == ["Envoy"]


def test_a_stamp_leaves_other_components_uncovered(judge):
    text = f"{INTRO}Envoy rejects zero. Redis ignores it. Checked against Envoy 1.30."
    assert claimed(judge, text) == ["Redis"]


def test_a_distribution_dates_its_parts(judge):
    assert claimed(judge, f"{INTRO}kubeadm rejects zero. It needs Kubernetes v1.31 or above.") == []


def test_any_third_party_stamp_covers_upstream(judge):
    assert claimed(judge, f"{INTRO}Upstream ignores it. Checked against Redis 7.2.") == []


def test_a_date_stamps_a_hosted_service_only(judge):
    assert claimed(judge, f"{INTRO}Slack truncates it. Checked on 2026-03-01.") == []
    assert claimed(judge, f"{INTRO}Redis truncates it. Checked on 2026-03-01.") == ["Redis"]
