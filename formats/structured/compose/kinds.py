"""What a service is, by the name of its image."""

import re
from typing import Final

from formats.diagram import Kind


def _by_word(words_by_kind: dict[Kind, str]) -> dict[str, Kind]:
    return {word: kind for kind, words in words_by_kind.items() for word in words.split()}


_KIND_BY_WORD: Final = _by_word(
    {
        Kind.DATABASE: """postgres postgresql postgis pgvector timescaledb mysql mariadb percona mongo mongodb
            mssql sqlserver oracle cassandra scylla cockroach cockroachdb couchdb couchbase neo4j arangodb
            influxdb clickhouse elasticsearch opensearch solr meilisearch typesense qdrant weaviate milvus
            chroma dynamodb rethinkdb surrealdb questdb yugabyte tidb etcd db database""",
        Kind.CACHE: "redis valkey memcached keydb dragonfly varnish hazelcast cache",
        Kind.QUEUE: "rabbitmq kafka redpanda nats activemq artemis pulsar mosquitto emqx nsq beanstalkd",
        Kind.STORAGE: "minio azurite seaweedfs ceph",
        Kind.INFRASTRUCTURE: """nginx traefik caddy haproxy envoy kong httpd openresty proxy gateway
            cloudflared consul vault zookeeper prometheus alertmanager loki promtail tempo jaeger zipkin otel
            opentelemetry fluentd fluent logstash filebeat telegraf cadvisor watchtower certbot localstack
            pgbouncer tailscale wireguard gluetun exporter""",
        Kind.FRONTEND: "frontend ui grafana kibana adminer pgadmin pgadmin4 phpmyadmin portainer",
    }
)
# What works with a database or a broker is not one: `redis-exporter`, `mongo-express`, `db-migrate`.
_COMPANIONS: Final = _by_word(
    {
        Kind.FRONTEND: "ui express commander dashboards console admin insight",
        Kind.INFRASTRUCTURE: "exporter proxy operator",
        Kind.SERVICE: "backup init setup seed migrate migrations client cli mc connect consumer producer",
    }
)


def kind_of(name: str, image: str) -> Kind:
    """The service's name counts where the image tells nothing, or the name tells of a mere tool."""
    path = image.lower().split("/")
    named, last = _words(name), _words(path[-1].partition(":")[0])
    if not _KIND_BY_WORD.keys().isdisjoint(last) and _COMPANIONS.get(named[-1]) is Kind.SERVICE:
        return Kind.SERVICE
    is_generic = last[0] in ("server", "")  # as in `mssql/server`
    by_image = _kind_by(_words(path[-2]) if is_generic and len(path) > 1 else last)
    return by_image or _kind_by(named[-1:]) or Kind.SERVICE


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", text.lower()) or [""]


def _kind_by(words: list[str]) -> Kind | None:
    kind = next((_KIND_BY_WORD[word] for word in words if word in _KIND_BY_WORD), None)
    return kind and next((_COMPANIONS[word] for word in words if word in _COMPANIONS), kind)
