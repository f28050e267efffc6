"""What is drawn of a Compose file. Environments, commands, secrets and the like never get this far."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from formats.diagnostics import Span
from formats.structured.records import Chosen


class Dependency(NamedTuple):
    span: Span
    labels: tuple[str, ...] = ()
    is_optional: bool = False
    is_outside: bool = False  # on a container that is no service of this project
    chosen: Mapping[str, Any] = {}


class Port(NamedTuple):
    text: str  # such as `127.0.0.1:8080 → 80`
    protocol: str
    span: Span


class Mount(NamedTuple):
    source: str
    target: str
    is_volume: bool  # or else a path on the host
    is_read_only: bool
    span: Span


@dataclass(slots=True)
class Service:
    name: str
    span: Span
    # By the Compose key that they come from, since `extends`, `!reset` and `!override` work key by key.
    # Each is a text, or a dict whose entries are merged with inherited ones.
    parts: dict[str, Any] = field(default_factory=dict)
    replaced: set[str] = field(default_factory=set)  # keys that inherit nothing
    base: tuple[str, Span] | None = None  # the service of this file that it extends

    def inherit(self, base: "Service") -> None:
        for key, inherited in base.parts.items():
            if key not in self.replaced:
                own = self.parts.get(key, inherited)
                self.parts[key] = _merged(inherited, own)


@dataclass(slots=True)
class Resource:
    """A network or a volume that the file declares."""

    span: Span
    chosen: Chosen
    is_external: bool = False
    is_internal: bool = False
    labels: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Project:
    services: dict[str, Service] = field(default_factory=dict)
    networks: dict[str, Resource] = field(default_factory=dict)
    volumes: dict[str, Resource] = field(default_factory=dict)
    includes: dict[str, Span] = field(default_factory=dict)
    settings: Chosen = field(default_factory=dict)


def _merged(inherited: Any, own: Any) -> Any:
    if not isinstance(inherited, dict):
        return own
    both = inherited | own
    if isinstance(inherited.get("data"), dict) and isinstance(own.get("data"), dict):
        both["data"] = inherited["data"] | own["data"]
    return both
