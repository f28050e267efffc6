"""Reads what is drawn of one service. No message repeats a value, which may be a misplaced secret."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Final

from formats.diagnostics import Severity, Span
from formats.findings import Findings, quoted
from formats.structured.compose import keys
from formats.structured.compose.project import Dependency, Mount, Port, Service
from formats.structured.compose.texts import Texts
from formats.structured.fields import Fields, is_null
from formats.structured.records import Chosen, Key, Record
from formats.structured.value_types import TEXT
from formats.structured.values import Items, Map, Scalar, Value

NAME_PATTERN: Final = r"(?:[\w.-]|\$\{\w++\})++"
_NUMBER: Final = r"(?:\d|\$\{\w++\})++"
_RANGE: Final = rf"{_NUMBER}(?:-{_NUMBER})?"
_ADDRESS: Final = r"\[[\da-fA-F:.]++\]|[\w.${}-]*+|[\da-fA-F:]+"
_PORT: Final = rf"(?:(?:({_ADDRESS}):)?({_RANGE})?:)?({_RANGE})(?:/([a-zA-Z]++|\$\{{\w++\}}))?"
_MOUNT: Final = r"(?:((?:[A-Za-z]:[\\/])?[^:]++):)?((?:[A-Za-z]:[\\/]|[\\/$.~])[^:]*+)(?::([\w,${}]*+))?"
_CONDITIONS: Final = {"service_healthy": "healthy", "service_completed_successfully": "completed"}
_SHARED: Final = {"network_mode": "network", "pid": "processes", "ipc": "IPC"}
_DATA_LABELS: Final = r"drawd\.([A-Za-z_][\w-]*+)|(?:.*\.)?(owner|team|region)"
_DRAWN_KEYS: Final = (
    "depends_on",
    "ports",
    "volumes",
    "networks",
    "links",
    "image",
    "build",
    "profiles",
    "x-drawd",
)
_SLIPS: Final = Record("a service", dict.fromkeys(_DRAWN_KEYS, Key(TEXT, "")))  # only for `meant`
_UNREAD: Final = {
    Severity.ERROR: "as Compose reads them",
    Severity.WARNING: "without the values of its variables, so it is not drawn",
}
_MAX_PORT_CHARACTERS: Final = 200
OTHER_FILE_FIX: Final = (
    "draw the output of `docker compose config --no-interpolate`, which has it all in one file"
)


class DiscreetFields(Fields):
    def described(self, value: Value) -> str:
        return "other text" if isinstance(value, Scalar) and value.text else super().described(value)


class ServiceReader:
    def __init__(self, fields: Fields, findings: Findings, texts: Texts, tags: Mapping[Span, str]) -> None:
        """`fields` takes mistakes in the form of a value, and `findings` those that are Compose's own."""
        self._fields = fields
        self._findings = findings
        self._texts = texts
        self._tags = tags
        self._readers: dict[str, Callable[[Value, str], object]] = {
            "image": self._image,
            "build": self._build,
            "depends_on": self._depends_on,
            "links": self._links,
            "external_links": self._links,
            "volumes_from": self._volumes_from,
            **dict.fromkeys(("network_mode", "net", "pid", "ipc", "scale"), self.text),
            "networks": self._names,
            "profiles": self._names,
            "ports": self._ports,
            "volumes": self._mounts,
            "deploy": self._deploy,
            "labels": self.labels,
            keys.EXTENSION: lambda value, what: self.extension(value, keys.NODE),
        }

    def read(self, name: str, span: Span, value: Value) -> Service:
        service = Service(name, span)
        written = self._fields.mapping(value, f"the service {quoted(name)}")
        for key, entry in written.entries.items():
            if self._tags.get(entry.span) in ("!reset", "!override"):
                service.replaced.add(key)
            if self.is_absent(entry):
                continue
            if key == "extends":
                self._extends(service, entry)
            elif key in self._readers:
                service.parts[key] = self._readers[key](entry, f"`{key}`")
            elif meant := _SLIPS.meant(key.lower()) or (key.lower() in _DRAWN_KEYS and key.lower()):
                message = f"Compose has no key {quoted(key)}, so it is not drawn"
                self._findings.warn("unknown-key", message, written.key_spans[key], f"write `{meant}`")
        for key, what in _SHARED.items():
            if (mode := service.parts.get(key, "")).startswith(("service:", "container:")):
                service.parts[f"shared {key}"] = self._other(
                    mode, written.entries[key].span, f"shares {what}"
                )
        return service

    def is_absent(self, value: Value) -> bool:
        return is_null(value) or self._tags.get(value.span) == "!reset"

    def text(self, value: Value | None, what: str) -> str:
        if value is None or self.is_absent(value) or self._fields.text(value, what) is None:
            return ""
        assert isinstance(value, Scalar)
        return self._texts.settled(value)

    def extension(self, value: Value | None, record: Record) -> Chosen:
        return {} if value is None else record.read(self._fields, self._texts.settled_tree(value))

    def labels(self, value: Value | None, what: str) -> dict[str, str]:
        """Only those that are meant as data, as others hold such things as password hashes."""
        pairs: list[tuple[str, Value]] = list(value.entries.items()) if isinstance(value, Map) else []
        for item in value.items if isinstance(value, Items) else ():
            if isinstance(item, Scalar):
                key, _, text = item.text.partition("=")
                pairs.append((key, Scalar(text, item.span)))
        found = ((re.fullmatch(_DATA_LABELS, key, re.ASCII), entry) for key, entry in pairs)
        return {key[1] or key[2]: text for key, entry in found if key and (text := self.text(entry, what))}

    def name(self, value: Value, what: str) -> str:
        return self._checked(self.text(value, what), value.span, what)

    def _checked(self, name: str, span: Span, what: str) -> str:
        if name and not re.fullmatch(NAME_PATTERN, name):
            fixes = ("use only letters, digits, `_`, `.` and `-`", "check how far the line is indented")
            self._findings.report("bad-name", f"this is no name for {what}", span, *fixes)
            return ""
        return name

    def _entries(self, value: Value, what: str) -> Iterator[tuple[str, Span, Value | None]]:
        """Of a list of names, or of a map by name."""
        if isinstance(value, Map):
            named = [
                (Scalar(key, value.key_spans[key], False), entry) for key, entry in value.entries.items()
            ]
            pairs = [(key, entry) for key, entry in named if self._tags.get(entry.span) != "!reset"]
        else:
            pairs = [(item, item) for item in self._fields.texts(value, what)]
        for key, entry in pairs:
            if name := self.name(key, f"an item of {what}"):
                yield name, key.span, None if entry is key else entry

    def _names(self, value: Value, what: str) -> dict[str, Span]:
        return {name: span for name, span, _ in self._entries(value, what)}

    def _image(self, value: Value, what: str) -> str:
        is_text = self._fields.text(value, what) is not None
        return self._texts.image(value) if is_text and isinstance(value, Scalar) else ""

    def _build(self, value: Value, what: str) -> str:
        return self.text(value.get("context") if isinstance(value, Map) else value, what) or "."

    def _deploy(self, value: Value, what: str) -> dict[str, object]:
        deploy = self._fields.mapping(value, what)
        replicas = self.text(deploy.get("replicas"), "`replicas`")
        return {"data": self.labels(deploy.get("labels"), "`labels`")} | (
            {"replicas": replicas} if replicas else {}
        )

    def _extends(self, service: Service, value: Value) -> None:
        base = value.get("service") if isinstance(value, Map) else value
        file = self.text(value.get("file"), "`file`") if isinstance(value, Map) else ""
        if file:
            message = f"what {quoted(service.name)} inherits from {quoted(file)} is not drawn"
            self._findings.warn("other-file", message, value.span, OTHER_FILE_FIX)
        elif base is None:
            self._fields.report("missing-key", "`extends` needs `service`", value.span, "add `service`")
        elif name := self.name(base, "`extends`"):
            service.base = (name, base.span)

    def _depends_on(self, value: Value, what: str) -> dict[str, Dependency]:
        found = {}
        for name, span, entry in self._entries(value, what):
            details = self._fields.mapping(entry, "a dependency")
            condition = _CONDITIONS.get(self.text(details.get("condition"), "`condition`"))
            is_optional = self.text(details.get("required"), "`required`").lower() == "false"
            chosen = self.extension(details.get(keys.EXTENSION), keys.EDGE)
            found[name] = Dependency(span, (condition,) if condition else (), is_optional, chosen=chosen)
        return found

    def _links(self, value: Value, what: str) -> dict[str, Dependency]:
        found = {}
        for item in self._fields.texts(value, what):
            name, _, alias = self.text(item, what).partition(":")
            if self._checked(name, item.span, "a link") and alias == self._checked(
                alias, item.span, "a link"
            ):
                labels = (f"as {alias}",) if alias not in ("", name) else ()
                found[name] = Dependency(item.span, labels, is_outside=what == "`external_links`")
        return found

    def _volumes_from(self, value: Value, what: str) -> dict[str, Dependency]:
        found: dict[str, Dependency] = {}
        for item in self._fields.texts(value, what):
            found |= self._other(re.sub(r":r[ow]$", "", self.text(item, what)), item.span, "shares volumes")
        return found

    def _other(self, text: str, span: Span, label: str) -> dict[str, Dependency]:
        name = self._checked(re.sub("^(?:service|container):", "", text), span, "a service")
        return {name: Dependency(span, (label,), is_outside=text.startswith("container:"))} if name else {}

    def _ports(self, value: Value, what: str) -> dict[str, Port]:
        found = {}
        for item in self._fields.items(value, what):
            if isinstance(item, Map):
                names = ("host_ip", "published", "target", "protocol")
                address, host, target, protocol = (self.text(item.get(key), f"`{key}`") for key in names)
                text = f"{address}:{host}:{target}/{protocol or 'tcp'}"
            else:
                text = self.text(item, "a port")
            if len(text) <= _MAX_PORT_CHARACTERS and (port := re.fullmatch(_PORT, text)):
                address, host, target, protocol = port.groups("")
                host = f"{'' if address in ('', '0.0.0.0') else f'{address}:'}{host or 'any'}"
                protocol = protocol.lower() or "tcp"
                text = f"{host} → {target}{'' if protocol == 'tcp' else f'/{protocol}'}"
                found[text] = Port(text, protocol.upper(), item.span)
            else:
                fix = 'write `"8080:80"`, `"127.0.0.1:53:53/udp"`, or a map with `target` and `published`'
                severity = _severity_of(item)
                self._findings.report(
                    "bad-port", f"this is no port {_UNREAD[severity]}", item.span, fix, severity=severity
                )
        return found

    def _mounts(self, value: Value, what: str) -> dict[str, Mount]:
        """By target. Anonymous volumes and `tmpfs` are the container's own business."""
        found = {}
        for item in self._fields.items(value, what):
            if isinstance(item, Map) and item.get("target"):
                names = ("type", "source", "target", "read_only")
                kind, source, target, flag = (self.text(item.get(key), f"`{key}`") for key in names)
                is_read_only = flag.lower() == "true"
            elif isinstance(item, Scalar) and (mount := re.fullmatch(_MOUNT, self.text(item, "a volume"))):
                source, target, mode = mount.groups("")
                if not source and target.startswith("$") and not mode:  # the variable holds the whole mount
                    source = target
                kind, is_read_only = "", "ro" in mode.split(",")
            else:
                fix = "write `name:/path` or `./folder:/path`, or a map with `source` and `target`"
                severity = _severity_of(item)
                self._findings.report(
                    "bad-volume", f"this is no volume {_UNREAD[severity]}", item.span, fix, severity=severity
                )
                continue
            if source:
                is_volume = kind == "volume" if kind else bool(re.fullmatch(r"\w[\w.${}-]*+", source))
                found[target] = Mount(source, target, is_volume, is_read_only, item.span)
        return found


def _severity_of(item: Value) -> Severity:
    """With its variables set, the item may well be right."""
    parts = item.entries.values() if isinstance(item, Map) else [item]
    has_variable = any(isinstance(part, Scalar) and "$" in part.text for part in parts)
    return Severity.WARNING if has_variable else Severity.ERROR
