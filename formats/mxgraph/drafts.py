"""Takes the cells of a page out of the tags that they were written in, each as `<mxCell>` should be."""

from dataclasses import dataclass
from typing import Final

from formats.diagnostics import Span
from formats.findings import Findings, quoted
from formats.mxgraph.geometry import GEOMETRY_TAGS, mend_geometry
from formats.mxgraph.tags import CELL, HOLDERS, Tag, inside, new_tag
from formats.mxgraph.wrappers import warn_of_stranger

_PROPER_NAMES: Final = {
    **{name: name for name in ("id", "value", "style", "vertex", "edge", "parent", "source", "target")},
    "from": "source",
    "to": "target",
    "sourceid": "source",
    "targetid": "target",
    "parentid": "parent",
    "label": "value",
}
_OF_THE_CELL: Final = ("style", "vertex", "edge", "parent", "source", "target")
_FLAGS: Final = {"1": "1", "true": "1", "0": "0", "false": "0", "": "0"}


@dataclass(slots=True, eq=False)
class Draft:
    """`outer` is the `<object>` around `cell`, or `cell` itself."""

    outer: Tag
    cell: Tag
    around: "Draft | None" = None  # the cell that it was written inside

    @property
    def span(self) -> Span:
        return self.outer.span

    @property
    def id(self) -> str:
        return self.outer.get("id", "")

    @property
    def label(self) -> str:
        return self.outer.get("value" if self.outer is self.cell else "label", "")

    @property
    def is_vertex(self) -> bool:
        return self.cell.get("vertex") == "1"

    @property
    def is_edge(self) -> bool:
        return self.cell.get("edge") == "1"

    @property
    def is_drawn(self) -> bool:
        return self.is_vertex or self.is_edge

    @property
    def name(self) -> str:
        return quoted(self.id or self.label) if self.id or self.label else "this cell"


def drafts_of(tags: list[Tag], findings: Findings) -> list[Draft]:
    """In the order of the text, with nested cells taken out of those around them."""
    drafts: list[Draft] = []
    waiting: list[tuple[Tag, Draft | None]] = [(tag, None) for tag in reversed(tags)]
    while waiting:
        tag, around = waiting.pop()
        if tag.tag in GEOMETRY_TAGS and drafts:
            message = f"`<{tag.tag}>` is taken for a part of {drafts[-1].name}"
            findings.warn("repaired-geometry", message, tag.span, "move it inside that `<mxCell>`")
            drafts[-1].cell.append(tag)
        elif draft := _draft(tag, around, findings):
            drafts.append(draft)
            holder = draft if draft.cell.is_closed and draft.outer.is_closed else around
            waiting += [(each, holder) for each in reversed(_take_nested(draft))]
        elif tag.find(f".//{CELL}") is not None:
            message = f"{quoted(f'<{tag.tag}>')} around cells is passed over"
            findings.warn("repaired-wrapper", message, tag.span, "write the cells directly in `<root>`")
            waiting += [(each, around) for each in reversed(inside(tag))]
        else:
            warn_of_stranger(tag, findings)
    for draft in drafts:
        _mend_names(draft, findings)
        _mend_flags(draft, findings)
    _tell_kinds(drafts, findings)
    for draft in drafts:
        if draft.is_drawn:
            mend_geometry(draft.cell, draft.is_edge, findings)
    return drafts


def _draft(tag: Tag, around: Draft | None, findings: Findings) -> Draft | None:
    if tag.tag == CELL:
        return Draft(tag, tag, around)
    cell = next((each for each in inside(tag) if each.tag == CELL), None)
    if cell is not None:
        is_holder = tag.tag in HOLDERS or ("id" in tag.attrib and "id" not in cell.attrib)
        return Draft(tag, cell, around) if is_holder else None
    if tag.tag not in HOLDERS:
        return None
    cell = new_tag(
        CELL, {name: tag.attrib.pop(name) for name in _OF_THE_CELL if name in tag.attrib}, tag.span
    )
    tag.insert(0, cell)
    fix = "put an `<mxCell>` with the style and the parent inside it"
    findings.warn("repaired-cell", f"`<{tag.tag}>` holds no cell, and is read as one", tag.span, fix)
    return Draft(tag, cell, around)


def _take_nested(draft: Draft) -> list[Tag]:
    nested = []
    for holder in dict.fromkeys((draft.cell, draft.outer)):
        children = inside(holder)
        nested += [each for each in children if each.tag in (CELL, *HOLDERS) and each is not draft.cell]
        holder[:] = [each for each in children if each.tag not in (CELL, *HOLDERS) or each is draft.cell]
    if draft.outer is not draft.cell:
        draft.cell.extend(each for each in inside(draft.outer) if each.tag in GEOMETRY_TAGS)
        draft.outer[:] = [each for each in inside(draft.outer) if each.tag not in GEOMETRY_TAGS]
    return nested


def _mend_names(draft: Draft, findings: Findings) -> None:
    """A name is mended only where the proper one is missing: else it is somebody's own attribute."""
    cell, outer = draft.cell, draft.outer
    for written in list(cell.attrib):
        name = _PROPER_NAMES.get(written.lower(), written)
        is_shape = cell.get("vertex") == "1"
        if name not in cell.attrib and not (is_shape and name in ("source", "target")):
            cell.set(name, cell.attrib.pop(written))
            findings.warn(
                "repaired-cell", f"{quoted(written)} is read as `{name}`", cell.span, f"write `{name}`"
            )
    if outer is not cell:
        if "id" not in outer.attrib and "id" in cell.attrib:
            outer.set("id", cell.attrib["id"])
        cell.attrib.pop("id", None)
        if "label" not in outer.attrib and (text := cell.get("value") or outer.attrib.pop("value", "")):
            outer.set("label", text)
            message = f"the `value` of {draft.name} is read as its label"
            findings.warn("repaired-cell", message, outer.span, f"write `label` on the `<{outer.tag}>`")
    if text := (cell.text or "").strip():
        is_label = not draft.label
        if is_label:
            outer.set("value" if outer is cell else "label", text)
        message = f"the text inside {draft.name} is {'read as its label' if is_label else 'left out'}"
        findings.warn("repaired-cell", message, cell.span, "write the label as `value`")


def _mend_flags(draft: Draft, findings: Findings) -> None:
    cell = draft.cell
    for flag in ("vertex", "edge"):
        if flag in cell.attrib:
            cell.set(flag, _FLAGS.get(cell.attrib[flag].strip().lower(), "1"))
    has_ends = bool(cell.get("source") or cell.get("target"))
    if draft.is_vertex and (draft.is_edge or (cell.get("source") and cell.get("target"))):
        _read_as("edge" if has_ends else "vertex", draft, findings)


def _tell_kinds(drafts: list[Draft], findings: Findings) -> None:
    """Of the cells that say neither. The root and the layers have no geometry, and no edge ends on them."""
    ends = {draft.cell.get(role) for draft in drafts for role in ("source", "target")}
    undecided = [draft for draft in drafts if not draft.is_drawn]
    parents = {draft.cell.get("parent") for draft in drafts}
    roots = {"0"} | {each.id for each in undecided[:1] if "parent" not in each.cell.attrib}
    for draft in undecided:
        cell, parent = draft.cell, draft.cell.get("parent")
        has_geometry = cell.find("mxGeometry") is not None or "width" in cell.attrib
        if parent is None:
            is_frame = draft.id in ("0", "1") or draft.id in parents or not draft.label
        else:
            is_frame = parent in roots and (draft.id in parents or draft.id not in ends)
        if cell.get("source") or cell.get("target") or cell.find(".//mxPoint[@as='sourcePoint']") is not None:
            _read_as("edge", draft, findings)
        elif has_geometry or not is_frame:
            _read_as("vertex", draft, findings)


def _read_as(flag: str, draft: Draft, findings: Findings) -> None:
    draft.cell.attrib.pop("edge" if flag == "vertex" else "vertex", None)
    draft.cell.set(flag, "1")
    message = f"{draft.name} is read as {'an edge' if flag == 'edge' else 'a shape'}"
    findings.warn("repaired-cell", message, draft.span, f'give it `{flag}="1"` alone')
