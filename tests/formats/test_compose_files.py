"""Compose files: docs/compose.md."""

import random
import re

import pytest

from formats.diagnostics import Severity
from formats.diagram import Kind, Line
from formats.limits import Limits
from formats.markup import to_text
from formats.options import ReadOptions
from formats.structured import read_yaml
from formats.structured.compose.kinds import kind_of
from tests.support.readings import (
    PROJECT,
    assert_sound,
    damaged,
    diagnostics_of,
    edges_of,
    findings_of,
    graph_of,
    manual,
)

SAMPLE = (PROJECT / "samples/seed_exchange.compose.yaml").read_text(encoding="utf-8")


def graph(text, *warnings):
    return graph_of(read_yaml(text), *warnings)


def service(keys, rest=""):
    return f"services:\n  a:\n    image: x\n    {keys}\n{rest}"


def text_of(found, name):
    return to_text(found.nodes[name].label)


def test_the_sample():
    found = graph(SAMPLE)
    assert text_of(found, "api") == "api\nseeds/app:2.4\n3 replicas"
    assert {name: node.parent for name, node in found.nodes.items() if name in ("shop", "api", "db")} == {
        "shop": "network:edge",
        "api": "network:backend+edge",
        "db": "network:backend",
    }
    assert {name: node.data for name, node in found.nodes.items() if node.data} == {
        "network:backend": {"kind": "private"}
    }
    assert found.nodes["api"].facts.items() >= {"owner": "growers", "region": "eu-north"}.items()
    assert {
        ("ports:proxy", "proxy", "TCP"),
        ("api", "db", "healthy"),
        ("db", "volume:catalogue", "/var/lib/postgresql/data"),
        ("proxy", "binds:proxy", "/etc/caddy/Caddyfile (ro)"),
    } < {*edges_of(found)}


@pytest.mark.parametrize(
    ("port", "shown"),
    [
        ("22:22", "22 → 22"),
        ("3000", "any → 3000"),
        ("'127.0.0.1::53/udp'", "127.0.0.1:any → 53/udp"),
        ("0.0.0.0:9090-9091:8080-8081/tcp", "9090-9091 → 8080-8081"),
        ("'[::1]:6001:6002'", "[::1]:6001 → 6002"),
        ("'::1:6001:6002'", "::1:6001 → 6002"),
        ("'${P:-${Q:-81}}:80'", "81 → 80"),
        ("'${HOST:?set: it}:$P:80'", "${HOST}:${P} → 80"),
        ("'${BIND:-127.0.0.1:80}:80'", "127.0.0.1:80 → 80"),
        (
            "{target: 80, published: '8000-9000', host_ip: 10.0.0.1, protocol: udp}",
            "10.0.0.1:8000-9000 → 80/udp",
        ),
        ("{target: 80, mode: host}", "any → 80"),
    ],
)
def test_ports(port, shown, monkeypatch):
    monkeypatch.setenv("P", "666")
    assert text_of(graph(service(f"ports:\n    - {port}")), "ports:a") == shown


@pytest.mark.parametrize(
    ("volume", "node", "shown", "target"),
    [
        ("data:/d", "volume:data", "data\nvolume", "/d"),
        (
            "{type: volume, source: data, target: /d, read_only: true}",
            "volume:data",
            "data\nvolume",
            "/d (ro)",
        ),
        ("./src:/app:ro,z", "binds:a", "./src", "/app (ro)"),
        (".:/app/", "binds:a", ".", "/app/"),
        ("'C:\\work:/w'", "binds:a", "C:\\work", "/w"),
        ("c:/data", "volume:c", "c\nvolume", "/data"),
        ("${HOME}/x:${HOME}/x", "binds:a", "${HOME}/x", "${HOME}/x"),
        ("./lib/@kit:/lib/@kit", "binds:a", "./lib/@kit", "/lib/@kit"),
    ],
)
def test_volumes(volume, node, shown, target):
    found = graph(service(f"volumes:\n    - {volume}\n    - /anonymous\n    - {{type: tmpfs, target: /t}}"))
    assert (text_of(found, node), edges_of(found)) == (shown, [("a", node, target)])


def test_dependencies():
    found = graph("""
services:
  a:
    image: x
    depends_on:
      b: {condition: service_completed_successfully}
      c: {required: false}
      e: {x-drawd: {label: SQL}}
    links: [b:store]
    external_links: [old]
    volumes_from: [d:ro]
  b: {image: x, network_mode: "service:d"}
  c: {image: x, pid: "container:old", network_mode: host}
  d: {image: x, networks: {n: {aliases: [dee]}}}
  e:
""")
    assert edges_of(found) == [
        ("a", "b", "completed, as store"),
        ("a", "c", "optional"),
        ("a", "e", "SQL"),
        ("a", "container:old", ""),
        ("a", "d", "shares volumes"),
        ("b", "d", "shares network"),
        ("c", "container:old", "shares processes"),
    ]
    assert found.edges[1].line is Line.DASHED
    parents = [found.nodes[name].parent for name in "abcd"]
    assert parents == ["network:default", "network:n", "network:host mode", "network:n"]


def test_extends_resets_and_further_documents():
    found = graph("""
services:
  c: {extends: {service: b}, ports: !override [3:3], depends_on: !reset []}
  b: {extends: a, ports: [2:2], x-drawd: {owner: two}}
  a: {image: redis, ports: [1:1], depends_on: [z], x-drawd: {owner: one, tier: top}}
  z: {image: x}
  gone: {image: x}
---
services:
  z: {ports: [9:9]}
  gone: !reset null
""")
    ports = [text_of(found, f"ports:{name}") for name in "abcz"]
    assert ports == ["1 → 1", "1 → 1\n2 → 2", "3 → 3", "9 → 9"]
    assert [edge.source for edge in found.edges if edge.target == "z"] == ["b", "a", "ports:z"]
    assert (found.nodes["c"].kind, "gone" in found.nodes) == (Kind.CACHE, False)
    assert found.nodes["c"].facts == {"image": "redis", "owner": "two", "tier": "top"}


def test_facts_profiles_and_hiding():
    found = graph(
        service(
            "labels: [com.example.owner=ida, drawd.tier=1, other=x]\n    profiles: [debug]\n    ports: [80]",
            "x-drawd: {hide: [ports], owner: all, region: eu, direction: right}",
        )
    )
    (node,) = found.nodes.values()
    assert node.facts == {"image": "x", "profiles": "debug", "owner": "ida", "region": "eu", "tier": "1"}
    assert (to_text(node.label), found.direction) == ("a\nx\nprofile debug", "right")


def test_the_first_version_of_the_format():
    assert edges_of(graph("web: {build: ., links: [db]}\ndb: {image: mysql}")) == [("web", "db", "")]


@pytest.mark.parametrize(
    ("name", "image", "kind"),
    [
        ("x", "bitnami/postgresql:16", Kind.DATABASE),
        ("x", "mcr.microsoft.com/mssql/server:2022", Kind.DATABASE),
        ("x", "localhost:5000/cp-kafka", Kind.QUEUE),
        ("x", "mongo-express", Kind.FRONTEND),
        ("x", "oliver006/redis_exporter", Kind.INFRASTRUCTURE),
        ("x", "shop:1.2-postgres", Kind.SERVICE),
        ("x", "minio/mc", Kind.SERVICE),
        ("db-backup", "postgres", Kind.SERVICE),
        ("orders-db", "", Kind.DATABASE),
    ],
)
def test_kinds(name, image, kind):
    assert kind_of(name, image) is kind


@pytest.mark.parametrize(
    ("text", "code", "line", "severity"),
    [
        (service("ports: [http]"), "compose.bad-port", 4, "error"),
        (service("volumes: ['a:b:c:d']"), "compose.bad-volume", 4, "error"),
        (service("depends_on: [a b]"), "compose.bad-name", 4, "error"),
        (service("extends: b"), "compose.bad-extends", 4, "error"),
        (service("extends: a"), "compose.bad-extends", 2, "error"),
        (service("ports: 80"), "yaml.wrong-type", 4, "error"),
        (service("ports: [80"), "yaml.syntax", 4, "error"),
        (service("x-drawd: {knid: cache}"), "yaml.unknown-key", 4, "error"),
        (service("ports: ['${EXTRA-}x']"), "compose.bad-port", 4, "warning"),
        (service("depends-on: [a]"), "compose.unknown-key", 4, "warning"),
        (service("depends_on: [b]"), "compose.unknown-service", 4, "warning"),
        (service("networks: [bak]", "networks: {back: }"), "compose.undeclared", 4, "warning"),
        (service("extends: {file: base.yml, service: b}"), "compose.other-file", 4, "warning"),
        ("include: [db/compose.yaml]", "compose.other-file", 1, "warning"),
    ],
)
def test_one_mistake_gives_one_diagnostic(text, code, line, severity):
    (found,) = (each for each in diagnostics_of(read_yaml(text)) if each.code != "compose.variable")
    assert (found.code, found.span.line, found.severity) == (code, line, severity)
    assert found.fixes


@pytest.mark.parametrize(
    "keys",
    [
        "environment: {K: hunter2}\n    command: run hunter2",
        "entrypoint: [hunter2]\n    env_file: hunter2",
        "healthcheck: {test: hunter2}\n    secrets: [hunter2]\n    labels: {traefik.auth: hunter2}",
        "image: ida:hunter2@registry.example/app:1",
        "image: ida:hunter2/hunter2@hunter2@registry.example/app@sha256:abc",
        "image: ${REGISTRY:-ida:hunter2@host}/app",
        "image: host/${TOKEN:-hunter2}/app:${TAG:?hunter2}${X:+hunter2}",
        f"image: ida:hunter2{'x' * 3000}@host/app",
        "build: {context: 'https://ida:hunter2@host/r.git#main', args: {K: hunter2}}",
        "build: https://hunter2@host/r.git?token=hunter2",
        "build: ida:hunter2/x@host/r.git",
        "volumes: ['//ida:hunter2@nas/share:/mnt']",
        "extends: {file: 'https://ida:hunter2@host/base.yml', service: b}",
        "x-drawd: {link: 'https://ida:hunter2@host/docs?key=hunter2'}",
        "ports: [K=hunter2]\n    volumes: [K=hunter2]",
        "depends_on: [K=hunter2]\n    links: ['b:K=hunter2']",
        "ports: hunter2\n  PASSWORD: hunter2",
        "environment:\n      K: *hunter2",
        "environment:\n      K: !hunter2",
        "environment: {K: a: hunter2",
    ],
)
def test_secrets_reach_neither_the_diagram_nor_a_diagnostic(keys):
    reading = read_yaml(f"services:\n  b: {{image: x}}\n  a:\n    {keys}\n")
    assert not reading.unrecognised
    assert "hunter2" not in repr(reading)


@pytest.mark.parametrize(
    "text",
    [
        "services: [docker]\nlanguage: python\n",
        "services:\n  App\\Mailer: {arguments: [a]}\n",
        "services:\n- {name: web, image: x}\n",
        "stages: [test]\ntest: {image: x, script: [make], services: [postgres]}\n",
        "include: [ci/common.yml]\n",
        "frontend: {image: web, replicas: 2}\n",
    ],
)
def test_other_programs_services_are_not_composes(text):
    assert read_yaml(text).unrecognised


@pytest.mark.parametrize(
    ("limits", "key"), [(Limits(nodes=5), "nodes"), (Limits(nodes=50, edges=3), "edges")]
)
def test_the_configured_limits_hold(limits, key):
    found = diagnostics_of(read_yaml(SAMPLE, ReadOptions(limits)))
    (refusal,) = [each for each in found if each.severity is Severity.ERROR]
    assert (refusal.code, f"limits.{key}" in refusal.fixes[-1]) == ("yaml.too-large", True)


def test_the_manual_is_clean():
    fences = re.findall(r"(?s)```yaml\n(.*?)```", manual("compose.md"))
    assert fences
    assert [findings_of(read_yaml(text)) for text in fences] == [[]] * len(fences)


def test_damaged_text_gives_a_sound_reading():
    chance = random.Random(4)
    pieces = [*"[]{}:,-$@\n ", "${", "!reset ", "*app", "\n---\n", "\n    extends: api\n", "x-drawd: "]
    for _ in range(400):
        text = damaged(SAMPLE, chance, pieces)
        assert_sound(read_yaml(text), text)
