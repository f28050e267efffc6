"""A Compose file as one page. Nothing is looked up in the environment or in other files."""

from itertools import islice
from typing import Final

from formats.diagnostics import Severity, Span, has_errors
from formats.diagram import Graph, Reading, SourcePage
from formats.findings import Findings, Refusal, listed, quoted
from formats.graphs import cycles, drawn_text, refuse_past
from formats.structured.compose import keys
from formats.structured.compose.drawing import draw
from formats.structured.compose.project import Project, Resource, Service
from formats.structured.compose.recognition import TOP_KEYS, services_of
from formats.structured.compose.services import OTHER_FILE_FIX, DiscreetFields, ServiceReader
from formats.structured.compose.texts import Texts
from formats.structured.records import EXTENSION_PREFIX
from formats.structured.tree import Document, Fields, Items, Map, Scalar, Value

_BYTES_PER_INHERITED: Final = 100  # of `expanded_mb`, for each port, mount or dependency
_MAX_LISTED_VARIABLES: Final = 8


def read_compose(documents: list[Document], file_fields: Fields) -> Reading:
    """Several documents are laid over each other, as Compose does."""
    limits = file_fields.limits
    fields, findings = DiscreetFields("yaml", limits), Findings("compose", limits)
    reader, graph = _ProjectReader(fields, findings), Graph()
    for document in documents:
        fields.adopt(document.fields)
    try:
        if all(document.root for document in documents):
            for document in documents:
                reader.read(document)
            graph = draw(reader.finish(), findings)
    except Refusal as refusal:
        fields.report(*refusal.args)
    findings.adopt(fields)
    if not graph.nodes and not has_errors(findings.diagnostics):
        fields.report("empty", "the file has no services", Span(1), "list them under `services:`")
        findings.adopt(fields)
    text = "" if has_errors(findings.diagnostics) else drawn_text(graph)
    page = SourcePage(None, text, graph, findings.diagnostics)
    return Reading((page,), file_fields.diagnostics)


class _ProjectReader:
    def __init__(self, fields: Fields, findings: Findings) -> None:
        self._project = Project()
        self._fields = fields
        self._findings = findings
        self._texts = Texts(fields.limits)
        self._tags: dict[Span, str] = {}
        self._reader = ServiceReader(fields, findings, self._texts, self._tags)
        self._inherited = 0
        self._services_span = Span(1)

    def read(self, document: Document) -> None:
        self._tags |= document.tags
        project, reader = self._project, self._reader
        root = self._fields.mapping(document.root, "a Compose file")
        services = services_of(root)
        self._services_span = root.key_spans.get("services", root.span)
        self._read_services(self._fields.mapping(services, "`services`"))
        if services is root:
            return
        for key in (
            key for key in root.entries if key not in TOP_KEYS and not key.startswith(EXTENSION_PREFIX)
        ):
            fixes = self._findings.spelling(key, TOP_KEYS) or ("indent it, or start its name with `x-`",)
            message = f"Compose has no key {quoted(key)}, so it is not drawn"
            self._findings.warn("unknown-key", message, root.key_spans[key], *fixes)
        project.networks |= self._resources(root.get("networks"), "`networks`")
        project.volumes |= self._resources(root.get("volumes"), "`volumes`")
        self._read_includes(root.get("include"))
        if name := reader.text(root.get("name"), "`name`"):
            project.settings["title"] = name
        project.settings |= reader.extension(root.get(keys.EXTENSION), keys.PROJECT)

    def finish(self) -> Project:
        settings = self._project.settings
        hidden = self._fields.texts(settings.get("hide"), "`hide`")
        settings["hide"] = {self._fields.choice(each, "an item of `hide`", keys.HIDEABLE) for each in hidden}
        self._follow_extends()
        self._note_variables()
        return self._project

    def _read_services(self, written: Map) -> None:
        services = self._project.services
        for key, value in written.entries.items():
            span = written.key_spans[key]
            if key.startswith(EXTENSION_PREFIX) or self._tags.get(value.span) == "!reset":
                services.pop(key, None)
            elif name := self._reader.name(Scalar(key, span, False), "a service"):
                service = self._reader.read(name, span, value)
                if (earlier := services.get(name)) and self._tags.get(value.span) != "!override":
                    self._inherit(service, earlier)
                    service.base = service.base or earlier.base
                services[name] = service
                refuse_past(len(services), self._fields.limits.nodes, "services", span, "nodes")

    def _resources(self, value: Value | None, what: str) -> dict[str, Resource]:
        reader, found = self._reader, {}
        written = self._fields.mapping(None if value is None or reader.is_absent(value) else value, what)
        for name, entry in written.entries.items():
            if self._tags.get(entry.span) == "!reset" or name.startswith(EXTENSION_PREFIX):
                continue
            if not reader.name(Scalar(name, written.key_spans[name], False), f"an item of {what}"):
                continue
            details = self._fields.mapping(entry, f"an item of {what}")
            chosen = reader.extension(details.get(keys.EXTENSION), keys.NODE)
            labels = reader.labels(details.get("labels"), "`labels`")
            external, internal = (
                isinstance(flag, Map) or reader.text(flag, "a flag").lower() in ("true", "yes")
                for flag in (details.get("external"), details.get("internal"))
            )
            found[name] = Resource(written.key_spans[name], chosen, external, internal, labels)
        return found

    def _read_includes(self, value: Value | None) -> None:
        for item in self._fields.items(value, "`include`"):
            paths = item.get("path") if isinstance(item, Map) else item
            first = paths.items[0] if isinstance(paths, Items) and paths.items else paths
            if path := self._reader.text(first, "a path"):
                self._project.includes[path] = item.span
                message = f"{quoted(path)} is drawn as a file, without its services"
                self._findings.warn("other-file", message, item.span, OTHER_FILE_FIX)

    def _follow_extends(self) -> None:
        services = self._project.services
        bases = {}
        for service in services.values():
            if service.base and service.base[0] in services:
                bases[service.name] = service.base[0]
            elif service.base:
                name, span = service.base
                fixes = self._findings.spelling(name, services) or ("add it, or name its `file`",)
                self._findings.report("bad-extends", f"no service is called {quoted(name)}", span, *fixes)
        for ring in list(cycles(bases)):
            message = f"{quoted(ring[0])} extends itself, by way of {quoted(bases.pop(ring[0]))}"
            self._findings.report("bad-extends", message, services[ring[0]].span, "remove its `extends`")
        for name in services:
            heirs = []
            while name in bases:
                heirs.append((name, name := bases.pop(name)))
            for heir, base in reversed(heirs):
                self._inherit(services[heir], services[base])

    def _inherit(self, service: Service, base: Service) -> None:
        self._inherited += sum(len(part) for part in base.parts.values() if isinstance(part, dict))
        most = self._fields.limits.expanded_bytes // _BYTES_PER_INHERITED
        refuse_past(self._inherited, most, "inherited values", service.span, "expanded_mb")
        service.inherit(base)

    def _note_variables(self) -> None:
        """Not at a line that uses one: that may hold a login, which the terminal would show."""
        outcomes = []
        for names, how in ((self._texts.defaulted, "the default of"), (self._texts.unset, "the name of")):
            if names:
                more = " and others" * (len(names) > _MAX_LISTED_VARIABLES)
                outcomes.append(f"{how} {listed(islice(names, _MAX_LISTED_VARIABLES))}{more}")
        if outcomes:
            message = f"variables are not looked up; the diagram shows {', and '.join(outcomes)}"
            self._findings.report("variable", message, self._services_span, severity=Severity.NOTE)
