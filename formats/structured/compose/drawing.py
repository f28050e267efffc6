"""A Compose project as a Graph.

A node has one container, but a service may be on several networks. So each set of networks is a container.
Ids of all but services have a `:`, which no service's name has.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import ClassVar, Final

from formats.diagnostics import Severity, Span
from formats.diagram import Graph, Head, Kind, Line, Node, Shape
from formats.findings import Findings, quoted
from formats.graphs import TextBudget, add_edge, add_node
from formats.markup import Markup, from_text
from formats.structured.compose import keys
from formats.structured.compose.kinds import kind_of
from formats.structured.compose.project import Dependency, Mount, Project, Resource, Service
from formats.structured.elements import apply_settings, make_edge, make_node
from formats.structured.records import Chosen

_DEPENDENCY_PARTS: Final = (
    *("depends_on", "links", "external_links", "volumes_from"),
    *("shared network_mode", "shared pid", "shared ipc"),
)
_DEFAULT_NETWORK: Final = "default"
_MAX_LINES: Final = 6
_MAX_LINE_CHARACTERS: Final = 36
_SMALL: Final = {"font_size": 11}
_ON_HOST: Final = {"line": Line.SOLID, "font_size": 12}
_LEAST_SIZE_PX: Final = (60, 30)
_MOUNT_EDGE: Final = {"line": Line.DOTTED, "head": Head.NONE, **_SMALL}


class _ProjectGraph(Graph):
    dialect: ClassVar[str] = "compose"

    def graph_for_rules(self) -> Graph:
        """A mount is drawn without an arrowhead, but it is the service that depends on the volume."""
        edges = [replace(edge, head=Head.ARROW, tail=Head.NONE) for edge in self.edges]
        return replace(self, edges=edges)


def draw(project: Project, findings: Findings) -> Graph:
    return _Drawer(project, findings).graph()


class _Drawer:
    def __init__(self, project: Project, findings: Findings) -> None:
        self._project = project
        self._findings = findings
        self._graph = _ProjectGraph()
        self._budget = TextBudget(findings.limits)
        self._hidden = project.settings["hide"]
        self._shared_data: dict[str, str] = project.settings.get("data", {})

    def graph(self) -> Graph:
        services = self._project.services.values()
        apply_settings(self._graph, self._project.settings)
        homes = {} if "networks" in self._hidden else self._draw_networks()
        for service in services:
            self._draw_service(service).parent = homes.get(service.name)
        for service in services:
            self._draw_dependencies(service)
            if "ports" not in self._hidden:
                self._draw_ports(service)
        if "volumes" not in self._hidden:
            self._draw_volumes()
        if "binds" not in self._hidden:
            self._draw_binds()
        for path, span in self._project.includes.items():
            chosen = {"kind": Kind.EXTERNAL, "shape": Shape.DOCUMENT}
            self._node(f"include:{path}", span, chosen, _caption(_short(path), ["included"]))
        return self._graph

    def _node(
        self, name: str, span: Span, chosen: Chosen, label: Markup, facts: Mapping[str, str] = {}
    ) -> Node:
        """Data is for rules alone, since what is not drawn is not published."""
        node = make_node(name, span, chosen | {"data": {}})
        node.label, node.facts = label, {**facts, **chosen.get("data", {})}
        self._budget.spend((name, label, node.tooltip or "", node.link or "", *node.facts), span)
        return add_node(self._graph, node, self._findings.limits)

    def _edge(self, source: str, target: str, span: Span, chosen: Chosen) -> None:
        edge = make_edge(source, target, span, chosen)
        self._budget.spend((source, target, edge.label, edge.tooltip or "", edge.link or ""), span)
        add_edge(self._graph, edge, self._findings.limits)

    def _draw_networks(self) -> dict[str, str]:
        """Gives the container of each service. A file that has only the default network needs none."""
        declared = self._project.networks
        sets = {name: self._networks_of(service) for name, service in self._project.services.items()}
        used = {network: span for networks in sets.values() for network, span in networks.items()}
        if used.keys() <= {_DEFAULT_NETWORK} and not declared:
            return {}
        order = {name: index for index, name in enumerate({**declared, **used})}
        homes = {}
        for service, networks in sets.items():
            if networks:
                homes[service] = self._network_box(
                    sorted(networks, key=order.__getitem__), min(networks.values())
                )
        for name, span in used.items():
            self._check_declared("network", name, span, declared)
        for name in (name for name in declared if name not in used):
            self._network_box([name], declared[name].span)
        return homes

    def _networks_of(self, service: Service) -> dict[str, Span]:
        for _ in range(self._findings.limits.nesting):  # a ring ends here
            mode = service.parts.get("network_mode") or service.parts.get("net", "")
            host = self._project.services.get(mode.removeprefix("service:"))
            if not (host and mode.startswith("service:")):
                break
            service = host
        if mode:
            return {f"{mode} mode": service.span} if mode in ("host", "bridge") else {}
        networks: dict[str, Span] = service.parts.get("networks") or {_DEFAULT_NETWORK: service.span}
        self._budget.spend(networks, service.span)
        return networks

    def _network_box(self, names: list[str], span: Span) -> str:
        box_id = f"network:{'+'.join(sorted(names))}"
        if box_id in self._graph.nodes:
            return box_id
        networks = [self._project.networks.get(name) or Resource(span, {}) for name in names]
        # A service is only as private as the most open of its networks.
        kinds = {each.chosen.get("kind", "private" if each.is_internal else None) for each in networks}
        chosen: Chosen = dict(networks[0].chosen) if len(networks) == 1 else {}
        if kind := kinds.pop() if len(kinds) == 1 else "public" if "public" in kinds else None:
            chosen["kind"] = kind
        title = " + ".join(each.chosen.get("label", name) for name, each in zip(names, networks, strict=True))
        traits = ["internal"] * all(each.is_internal for each in networks)
        traits += ["external"] * all(each.is_external for each in networks)
        what = " ".join([*traits, "network" if len(names) == 1 else "networks"])
        label = Markup(f'{from_text(title)} <span style="font-weight:normal">· {what}</span>')
        self._node(box_id, networks[0].span, chosen, label, _joined_facts(networks)).is_container = True
        return box_id

    def _check_declared(self, thing: str, name: str, span: Span, declared: Collection[str]) -> None:
        """Another file may declare it, so only a likely slip is worth a warning."""
        if (
            name not in declared
            and name != _DEFAULT_NETWORK
            and (fixes := self._findings.spelling(name, declared))
        ):
            message = f"the {thing} {quoted(name)} is not declared in this file"
            self._findings.warn("undeclared", message, span, *fixes, f"or add it to `{thing}s:` at the top")

    def _draw_service(self, service: Service) -> Node:
        parts = service.parts
        own: Chosen = parts.get(keys.EXTENSION, {})
        image, deploy, profiles = parts.get("image", ""), parts.get("deploy", {}), parts.get("profiles", {})
        details = (
            [_short_image(image)]
            if image
            else [f"build {_short(parts['build'])}"]
            if "build" in parts
            else []
        )
        if (replicas := deploy.get("replicas") or parts.get("scale")) and replicas != "1":
            details.append(f"{_short(replicas)} replicas")
        facts = {"image": image} if image else {}
        chosen: Chosen = {"kind": kind_of(service.name, image)}
        if profiles:
            facts["profiles"] = ", ".join(profiles)
            details.append(f"profile {_short(facts['profiles'])}")
            chosen["line"] = Line.DASHED
        facts |= self._shared_data | deploy.get("data", {}) | parts.get("labels", {})
        label = _caption(own.get("label", service.name), details)
        return self._node(service.name, service.span, chosen | own, label, facts)

    def _draw_dependencies(self, service: Service) -> None:
        """One edge to each other service, however many keys name it."""
        by_target: dict[str, list[Dependency]] = {}
        for part in _DEPENDENCY_PARTS:
            for name, dependency in service.parts.get(part, {}).items():
                by_target.setdefault(self._target(service, name, dependency), []).append(dependency)
        for target, ways in by_target.items():
            labels = [label for way in ways for label in way.labels]
            chosen: Chosen = dict(_SMALL)
            if all(way.is_optional for way in ways):
                labels, chosen["line"] = [*labels, "optional"], Line.DASHED
            self._edge(
                service.name,
                target,
                ways[0].span,
                chosen | {"label": ", ".join(labels)} | dict(ways[0].chosen),
            )

    def _target(self, service: Service, name: str, dependency: Dependency) -> str:
        target = f"container:{name}" if dependency.is_outside else name
        if target in self._graph.nodes:
            return target
        if not dependency.is_outside:
            services = self._project.services
            spellings = [
                fix for fix in self._findings.spelling(name, services) if quoted(service.name) not in fix
            ]
            is_expected = bool(self._project.includes) or dependency.is_optional
            self._findings.report(
                "unknown-service",
                f"no service of this file is called {quoted(name)}, so it is drawn as an outside one",
                dependency.span,
                *spellings,
                f"if another file has it, add {quoted(f'{name}: {{}}')} to `services:`",
                severity=Severity.NOTE if is_expected else Severity.WARNING,
            )
        detail = "outside container" if dependency.is_outside else "not in this file"
        return self._node(target, dependency.span, {"kind": Kind.EXTERNAL}, _caption(name, [detail])).id

    def _draw_ports(self, service: Service) -> None:
        if ports := list(service.parts.get("ports", {}).values()):
            span, shape = ports[0].span, Shape.STADIUM if len(ports) < 3 else Shape.ROUNDED
            label = from_text(_lines(port.text for port in ports))
            chosen = {"kind": Kind.EXTERNAL, "shape": shape, **_ON_HOST}
            node = self._node(f"ports:{service.name}", span, chosen, label)
            node.least_size_px = _LEAST_SIZE_PX
            protocols = ", ".join(dict.fromkeys(port.protocol for port in ports))
            self._edge(node.id, service.name, span, {"label": _short(protocols), **_SMALL})

    def _mounts(self, *, are_volumes: bool) -> dict[str, dict[str, list[Mount]]]:
        """By source, then by service."""
        found: dict[str, dict[str, list[Mount]]] = {}
        for service in self._project.services.values():
            for mount in service.parts.get("volumes", {}).values():
                if mount.is_volume == are_volumes:
                    found.setdefault(mount.source, {}).setdefault(service.name, []).append(mount)
        return found

    def _draw_volumes(self) -> None:
        declared, used = self._project.volumes, self._mounts(are_volumes=True)
        for name in {**used, **declared}:
            users = used.get(name, {})
            volume = declared.get(name) or Resource(next(iter(users.values()))[0].span, {})
            self._check_declared("volume", name, volume.span, declared)
            chosen = {"kind": Kind.STORAGE} | ({"line": Line.DASHED} if volume.is_external else {})
            chosen |= volume.chosen
            label = _caption(
                chosen.get("label", name), ["external volume" if volume.is_external else "volume"]
            )
            self._attach(
                self._node(f"volume:{name}", volume.span, chosen, label, self._shared_data | volume.labels),
                users,
            )

    def _draw_binds(self) -> None:
        """The paths on the host that the same services mount are one node, or they would swamp the rest."""
        groups: dict[tuple[str, ...], dict[str, dict[str, list[Mount]]]] = {}
        for path, users in self._mounts(are_volumes=False).items():
            groups.setdefault(tuple(users), {})[path] = users
        for names, paths in groups.items():
            users = {name: [mount for each in paths.values() for mount in each[name]] for name in names}
            chosen = {"kind": Kind.EXTERNAL, "shape": Shape.FOLDER, **_ON_HOST}
            label = from_text(_lines(map(_short, paths)))
            node = self._node(f"binds:{'+'.join(sorted(names))}", users[names[0]][0].span, chosen, label)
            node.least_size_px = _LEAST_SIZE_PX
            self._attach(node, users)

    def _attach(self, node: Node, users: dict[str, list[Mount]]) -> None:
        """It stands beside its users if they are in one container."""
        homes = {self._graph.nodes[name].parent for name in users}
        node.parent = homes.pop() if len(homes) == 1 else None
        for name, mounts in users.items():
            label = _lines(_short(mount.target) + " (ro)" * mount.is_read_only for mount in mounts)
            label = label if len(mounts) < 3 else f"{len(mounts):,} mounts"
            self._edge(name, node.id, mounts[0].span, {"label": label, **_MOUNT_EDGE})


def _joined_facts(networks: list[Resource]) -> dict[str, str]:
    values: dict[str, dict[str, None]] = {}
    for network in networks:
        for key, value in (network.labels | network.chosen.get("data", {})).items():
            values.setdefault(key, {})[value] = None
    return {key: ", ".join(each) for key, each in values.items()}


def _caption(name: str, details: Iterable[str]) -> Markup:
    small = "".join(f'<br><span style="font-size:11px">{from_text(detail)}</span>' for detail in details)
    return Markup(f"<b>{from_text(name)}</b>{small}")


def _lines(texts: Iterable[str]) -> str:
    lines = list(texts)
    if len(lines) > _MAX_LINES:
        lines[_MAX_LINES - 1 :] = [f"and {len(lines) - _MAX_LINES + 1:,} more"]
    return "\n".join(lines)


def _short(text: str) -> str:
    """The end of a path tells the most."""
    return text if len(text) <= _MAX_LINE_CHARACTERS else f"…{text[1 - _MAX_LINE_CHARACTERS :]}"


def _short_image(image: str) -> str:
    """Without its registry, and without its owner if that is needed to fit."""
    image = re.sub(r"^(?:[^/]*[.:][^/]*+|localhost)/(?:library/)?", "", image)
    while len(image) > _MAX_LINE_CHARACTERS and "/" in image:
        image = image.partition("/")[2]
    return _short(image)
