"""Well-known software, which comments name although nothing in the repository does."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from crddoc.readers.prose import key_of, vocabulary_of

# How much of what is said of it counts as a claim: for software, any behaviour; for a foundation
# or a hosted service, only failing, ignoring and the like; for the platform, next to nothing.
Nature = Literal["software", "foundation", "service", "platform", "own"]


class Component(NamedTuple):
    name: str
    keys: tuple[str, ...]  # every name that comments, images, charts and modules give it
    nature: Nature = "software"
    family: str = ""  # the key of the distribution whose version also dates this one


def component(names: str, nature: Nature = "software", family: str = "") -> Component:
    """A component from its name and aliases, joined by `|`."""
    spellings = names.split("|")
    return Component(spellings[0], tuple(map(key_of, spellings)), nature, family)


UPSTREAM = component("upstream")
OWN = Component("", (), "own")
HELM = component("Helm")
POSTGRESQL = component("PostgreSQL|Postgres|PG|initdb|libpq|psql")

_SOFTWARE = """
    Prometheus, Alertmanager, Thanos, Grafana, Loki, Jaeger, Fluentd, Fluent Bit,
    VictoriaMetrics|vmagent, OpenTelemetry Collector|OTel Collector, Elasticsearch, OpenSearch,
    Kibana, Logstash, Solr, MySQL|mysqld|mysqldump, MariaDB, Galera, MaxScale, ProxySQL, PgBouncer,
    pgBackRest, Patroni, Barman|barman-cloud, MongoDB|mongo|mongod, Redis, Valkey, Memcached,
    Cassandra, ClickHouse, FoundationDB, etcd, ZooKeeper, Kafka, Strimzi|strimzi-kafka-operator,
    RabbitMQ, NATS, Flink, Envoy, Istio, Linkerd, NGINX, ingress-nginx, ingress-gce, HAProxy,
    Traefik, CoreDNS, Cilium, Calico, MetalLB, external-dns, Vault, OpenBao, Consul, Keycloak,
    cert-manager, OpenSSL, Ceph, MinIO, LINSTOR, Velero, restic, Kustomize, Flux|FluxCD|flux2,
    Argo CD, Terraform, Ansible, Docker, containerd, CRI-O, systemd, cloud-init|bootcmd|runcmd,
    Ignition, Talos|Talos Linux, QEMU, libvirt, KubeVirt|virt-operator, cluster-autoscaler,
    Karpenter, KEDA, Knative, Ray, vLLM, FRR, Kopia, OpenShift|OCP, OLM
"""
_SERVICES = """
    AWS|Amazon, Route53, EC2, EKS, Azure, AKS, GCP|Google Cloud, GKE, Cloudflare, Let's Encrypt,
    GitHub, GitLab, Slack, PagerDuty, Opsgenie, Pushover, Telegram, Discord, Jira
"""
_KUBERNETES_PARTS = "kube-apiserver|apiserver, kube-scheduler, kube-proxy, kubelet, kubectl"

MANAGERS = ("operator", "controller")

# Spellings of those names that are ordinary words.
COMMON_NOUNS = vocabulary_of("vault consul ignition slack discord go")
# Servers whose Go modules are clients, with versions of their own.
CLIENT_MODULES = vocabulary_of(
    """
    vault openbao consul etcd docker containerd nats kubernetes openshift mysql mariadb postgres
    postgresql pg redis valkey mongo mongodb memcached cassandra clickhouse kafka zookeeper libvirt
    """
)
# Prometheus publishes release 3.13.2 as module v0.313.2, and 2.54.1 as v0.54.1.
FOLDED_MODULES = vocabulary_of("prometheus")

# Names of images, charts and modules that are everyday words in a comment.
GENERIC = vocabulary_of(
    """
    admission agent api apis app application auth backup base build builder cache chart cli client
    cloud cluster common config container controller core crd crds cron database db default driver
    engine errors exporter gateway image ingress init job kube lib library log logging manager
    metrics monitor monitoring net network node operator pkg platform plugin provider proxy
    registry release retry router runner runtime scheduler sdk secret server service sidecar
    snapshot source static storage sync system template test text time tools types ui util utils
    uuid version web webhook worker yaml json http grpc oauth2 crypto protobuf semver jwt pause
    dns sql tls xds reference spec run units cert gpu vgpu
    """
)


def well_known() -> Iterator[Component]:
    yield from (UPSTREAM, HELM, POSTGRESQL, component("kubeadm", family="kubernetes"))
    yield from (component(names.strip()) for names in _SOFTWARE.split(","))
    yield from (component(names.strip(), "service") for names in _SERVICES.split(","))
    yield from (component("Kubernetes|k8s", "platform"), component("Go|golang", "foundation"))
    for names in _KUBERNETES_PARTS.split(", "):
        yield component(names, "foundation", "kubernetes")
