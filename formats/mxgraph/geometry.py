"""Gathers what a cell says about its place into one `<mxGeometry>`, in the form that the editor reads."""

import re
from typing import Final

from formats.findings import Findings, quoted
from formats.graphs import MAX_COORDINATE_PX
from formats.mxgraph.tags import Tag, inside, new_tag

GEOMETRY_TAGS: Final = ("mxGeometry", "Array", "mxPoint")
MEASURES: Final = ("x", "y", "width", "height")

_POINT_ROLES: Final = ("sourcePoint", "targetPoint", "offset")
_NUMBER: Final = re.compile(r"\s*+([-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d{1,3}+)?)\s*+(px)?\s*+", re.ASCII)
_NO_NUMBERS: Final = ("", "auto", "nan", "null", "none", "undefined")


def mend_geometry(cell: Tag, is_edge: bool, findings: Findings) -> None:
    """A cell that says nothing about its place is left without a geometry."""
    parts = [tag for tag in inside(cell) if _is_part(tag)]
    measures = {name: cell.attrib[name] for name in MEASURES if name in cell.attrib}
    geometries = [tag for tag in parts if tag.tag == "mxGeometry"]
    if not (parts or measures):
        return
    geometry = (
        geometries[0] if geometries else new_tag("mxGeometry", {"relative": str(int(is_edge))}, cell.span)
    )
    if measures and geometry.attrib.keys().isdisjoint(MEASURES):
        geometry.attrib |= {name: cell.attrib.pop(name) for name in measures}
        _repaired(
            "the cell's own measures are read as its geometry",
            cell,
            "move them to an `<mxGeometry>`",
            findings,
        )
    elif geometries and geometry.get("as") != "geometry":
        _repaired('the geometry lacks `as="geometry"`', geometry, "add that", findings)
    for tag in parts:
        if tag.tag != "mxGeometry":
            _repaired(f"`<{tag.tag}>` is outside the geometry", tag, "move it into `<mxGeometry>`", findings)
            geometry.append(tag)
        elif tag is not geometry:
            _join(geometry, tag, findings)
    cell[:] = [geometry, *(tag for tag in inside(cell) if not _is_part(tag))]
    if len(geometry):
        _gather_points(geometry, is_edge, findings)
    for each in (geometry, *geometry.iter("mxPoint")):
        assert isinstance(each, Tag)
        _mend_numbers(each, findings)
    if geometry.get("relative", "").lower() == "false":
        del geometry.attrib["relative"]


def _is_part(tag: Tag) -> bool:
    return tag.tag in GEOMETRY_TAGS and tag.get("as", "geometry") in ("geometry", "points", *_POINT_ROLES)


def _repaired(message: str, tag: Tag, fix: str, findings: Findings) -> None:
    findings.warn("repaired-geometry", message, tag.span, fix)


def _join(first: Tag, second: Tag, findings: Findings) -> None:
    if any(first.get(name, text) != text for name, text in second.items()):
        findings.report(
            "duplicate-geometry", "the cell has two geometries that differ", second.span, "keep one"
        )
    else:
        _repaired("the cell has a second geometry", second, "make one of the two", findings)
    first.attrib |= second.attrib
    first.extend(second)


def _gather_points(geometry: Tag, is_edge: bool, findings: Findings) -> None:
    kept: list[Tag] = []
    corners: list[Tag] = []
    for tag in inside(geometry):
        is_list = tag.tag in ("Array", "points") and tag.get("as", "points") == "points"
        if is_list and (tag.tag, tag.get("as")) != ("Array", "points"):
            _repaired("this list is read as waypoints", tag, 'write `<Array as="points">`', findings)
        for each in inside(tag) if is_list else [tag]:
            role = each.get("as", "")
            if each.tag == "mxPoint" and role in _POINT_ROLES:
                kept.append(each)
                if is_list:
                    _repaired(
                        f"the `{role}` is among the waypoints", each, "move it out of the list", findings
                    )
            elif is_list or (each.tag == "mxPoint" and is_edge):
                corners.append(each)
                each.tag = "mxPoint"
                if not is_list:
                    _repaired(
                        "this point is read as a waypoint", each, 'put it in `<Array as="points">`', findings
                    )
            else:
                kept.append(each)
    if corners:
        kept.append(new_tag("Array", {"as": "points"}, geometry.span))
        kept[-1].extend(corners)
    geometry[:] = kept


def _mend_numbers(tag: Tag, findings: Findings) -> None:
    for name in MEASURES:
        written = tag.get(name, "0")
        if written.isascii() and written.isdigit() and len(written) < len(str(MAX_COORDINATE_PX)):
            continue
        found = _NUMBER.fullmatch(written)
        said = f"`{name}` is {quoted(written)}"
        if found and abs(float(found[1])) <= MAX_COORDINATE_PX:
            tag.set(name, found[1])
            if found[2]:
                _repaired(f"{said}, which is read as `{found[1]}`", tag, "write no unit", findings)
            continue
        del tag.attrib[name]
        if written.strip().lower() in _NO_NUMBERS:
            _repaired(f"{said}, which is passed over", tag, "write a number, or leave it out", findings)
        else:
            message = f"{said}, which is no number of pixels up to {MAX_COORDINATE_PX:,}"
            findings.report("bad-number", message, tag.span, "write a plain number, such as `120` or `12.5`")
