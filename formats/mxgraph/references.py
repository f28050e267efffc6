"""Gives each cell an id of its own and a parent, and follows every reference to exactly one cell."""

import re
from collections import defaultdict
from itertools import count
from typing import Final
from xml.etree.ElementTree import tostring

from formats.diagnostics import Span
from formats.drawio.document import LAYER_ID, ROOT_ID, UNSAFE_IDS
from formats.findings import Findings, quoted
from formats.graphs import cycles, refuse_past
from formats.markup import to_text
from formats.mxgraph.drafts import Draft
from formats.mxgraph.tags import CELL, new_tag

_ENDS: Final = ("source", "target")
_HOLDING_STYLE: Final = r"swimlane|container=1|group"
_MAX_ID_CHARACTERS: Final = 40


def resolve_references(drafts: list[Draft], span: Span, findings: Findings) -> list[Draft]:
    """The cells with the root and a layer. Unless an error is reported, they make a sound page."""
    return _Resolver(drafts, span, findings).resolve()


class _Resolver:
    def __init__(self, drafts: list[Draft], span: Span, findings: Findings) -> None:
        self._findings = findings
        self._by_id: defaultdict[str, list[Draft]] = defaultdict(list)
        self._drafts = self._without_repeats(drafts)
        self._root, self._layer = self._frame(span)
        self._links: dict[tuple[Draft, str], Draft] = {}

    def resolve(self) -> list[Draft]:
        for draft in self._drafts:
            if draft is not self._root:
                self._links[draft, "parent"] = self._parent(draft) if draft.is_drawn else self._root
            for role in _ENDS:
                if end := self._end(draft, role):
                    self._links[draft, role] = end
                else:
                    draft.cell.attrib.pop(role, None)
        self._give_ids()
        for (draft, role), other in self._links.items():
            draft.cell.set(role, other.id)
        self._check_nesting()
        return self._drafts

    def _without_repeats(self, drafts: list[Draft]) -> list[Draft]:
        kept, seen = [], set()
        for draft in drafts:
            namesakes = self._by_id[draft.id] if draft.id else []
            if len(namesakes) == 1:
                seen.add(_essence(namesakes[0]))
            if namesakes and (essence := _essence(draft)) in seen:
                self._findings.warn("repaired-id", f"{draft.name} is written twice", draft.span, "remove one")
                continue
            if namesakes:
                seen.add(essence)
            namesakes.append(draft)
            kept.append(draft)
        return kept

    def _frame(self, span: Span) -> tuple[Draft, Draft]:
        """The root, and the layer for cells that name none."""
        frames = [draft for draft in self._drafts if not draft.is_drawn]
        root = next(
            (each for each in frames if "parent" not in each.cell.attrib and each.id != LAYER_ID), None
        )
        layer = next((each for each in frames if each is not root), None)
        wants_usual = any(draft.cell.get("parent") == LAYER_ID for draft in self._drafts)
        if wants_usual and not any(each.id == LAYER_ID for each in frames):
            holder = next(iter(self._by_id.get(LAYER_ID, ())), None)
            if not (holder and _is_holder(holder) and holder.cell.get("parent") != LAYER_ID):
                layer = None
        if self._drafts and not (root and layer and layer.cell.get("parent") == root.id):
            fix = 'start the cells with `<mxCell id="0"/><mxCell id="1" parent="0"/>`'
            self._findings.warn("repaired-root", "the page's root cell or its layer is added", span, fix)
        layer = layer or self._added(LAYER_ID, span)
        return root or self._added(ROOT_ID, span), layer

    def _added(self, cell_id: str, span: Span) -> Draft:
        tag = new_tag(CELL, {"id": cell_id}, span)
        self._drafts.insert(0, Draft(tag, tag))
        self._by_id[cell_id].append(self._drafts[0])
        return self._drafts[0]

    def _parent(self, draft: Draft) -> Draft:
        around = draft.around
        written = draft.cell.get("parent", "")
        named = self._named(draft, "parent") if written else None
        if around and around.is_drawn and draft.is_vertex and named and named is not around:
            message = f"{draft.name} is written inside {around.name}, but its parent is {quoted(written)}"
            fix = f"move it out of that cell, and set `parent` to {around.name} if it belongs inside"
            self._findings.report("ambiguous-parent", message, draft.span, fix)
        elif around:
            fix = "write all cells side by side, and name the container in `parent`"
            self._findings.warn("repaired-nesting", f"{draft.name} is inside another's tag", draft.span, fix)
        if written and named is None:
            return self._layer
        parent = named or around
        if parent and parent is not self._root:
            return parent
        fix = f'give it `parent="{self._layer.id}"`'
        self._findings.warn("repaired-root", f"{draft.name} is on no layer", draft.span, fix)
        return self._layer

    def _end(self, draft: Draft, role: str) -> Draft | None:
        if not draft.is_edge:
            return None
        if draft.cell.get(role):
            return self._named(draft, role)
        if draft.cell.find(f"mxGeometry/mxPoint[@as='{role}Point']") is None:
            fixes = (f"give it a `{role}`", f'or an `<mxPoint as="{role}Point">`')
            self._findings.report(
                "dangling-reference", f"the edge {draft.name} has no {role}", draft.span, *fixes
            )
        return None

    def _named(self, draft: Draft, role: str) -> Draft | None:
        written = draft.cell.get(role, "")
        namesakes = self._by_id.get(written) or self._by_id.get(written.strip(), [])
        meant = _likeliest(namesakes, draft, role)
        if not meant:
            self._report_dangling(draft, role, written)
        elif len(meant) > 1:
            message = f"{quoted(written)} is used again here, so the {role} of {draft.name} could be either"
            fix = f"give this cell another id than the one on line {meant[0].span.line}, and refer to that"
            self._findings.report("duplicate-id", message, meant[1].span, fix, subject=written)
            namesakes[:] = meant[:1]  # one mistake, however many cells refer to it
        return meant[0] if meant else None

    def _report_dangling(self, draft: Draft, role: str, written: str) -> None:
        known = self._by_id.keys()
        fixes = self._findings.spelling(written, known)
        if fixes or len(known) < 1000:
            labelled = [each for each in self._drafts if each.is_vertex and each.label == written and each.id]
            fixes = tuple(f"write its id, {each.name}" for each in labelled[:1]) or fixes
        what = "no cell" if role == "parent" else "no shape"
        message = f"the {role} of {draft.name} is {quoted(written)}, but {what} has that id"
        self._findings.report(
            "dangling-reference",
            message,
            draft.span,
            *fixes,
            "add the missing cell",
            subject=draft.id,
            known=known,
        )

    def _give_ids(self) -> None:
        """Of namesakes, a layer keeps the id, else the one that is referred to, else the first."""
        referred = set(self._links.values())
        ranked = sorted(self._drafts, key=lambda each: (each.is_drawn, each.is_edge, each not in referred))
        taken: set[str] = set()
        lacking = []
        for draft in ranked:
            if draft.id and draft.id not in taken and draft.id not in UNSAFE_IDS and draft.id.isprintable():
                taken.add(draft.id)
            else:
                lacking.append(draft)
        numbers: defaultdict[str, count[int]] = defaultdict(lambda: count(2))
        for draft in lacking:
            stem = new_id = self._stem(draft)
            while new_id in taken:
                new_id = f"{stem}-{next(numbers[stem])}"
            if not draft.id:
                why = "has no id"
            else:
                why = "has another's id" if draft.id in taken else "has an id that draw.io cannot open"
            message = f"{draft.name} {why}, and gets {quoted(new_id)}"
            self._findings.warn("repaired-id", message, draft.span, "give it an id of its own")
            draft.outer.set("id", new_id)
            taken.add(new_id)

    def _stem(self, draft: Draft) -> str:
        """From what the cell says, so that it keeps its id when others come and go."""
        if draft.id in UNSAFE_IDS:
            return f"id-{draft.id}"
        if draft.is_edge:
            return "e-" + ":".join(
                self._links.get((draft, role), draft).id[:_MAX_ID_CHARACTERS] for role in _ENDS
            )
        words = re.findall(r"\w+", to_text(draft.label[:1000])[:_MAX_ID_CHARACTERS])
        return "-".join(["id", *words])

    def _check_nesting(self) -> None:
        drafts = {draft.id: draft for draft in self._drafts}
        parents = {draft.id: other.id for (draft, role), other in self._links.items() if role == "parent"}
        for ring in list(cycles(parents)):
            draft = drafts[ring[0]]
            message = f"{draft.name} is inside itself, by way of {quoted(parents.pop(draft.id))}"
            self._findings.report("parent-cycle", message, draft.span, f'give it `parent="{self._layer.id}"`')
        most = self._findings.limits.nesting
        for child, ancestor in parents.items():
            depth = -1  # the layer does not count
            while ancestor in parents:
                ancestor, depth = parents[ancestor], depth + 1
                if depth > most:
                    refuse_past(depth, most, "containers within each other", drafts[child].span, "nesting")


def _essence(draft: Draft) -> bytes:
    return tostring(draft.outer).strip() if draft.is_drawn or draft.label else draft.id.encode()


def _is_holder(draft: Draft) -> bool:
    return draft.is_vertex and re.search(_HOLDING_STYLE, draft.cell.get("style", "")) is not None


def _likeliest(namesakes: list[Draft], referrer: Draft, role: str) -> list[Draft]:
    """An edge sooner ends on a shape than on an edge, and a cell sooner lies on a layer than in a box."""
    if len(namesakes) == 1:
        return namesakes if role == "parent" or namesakes[0].is_drawn else []
    others = [each for each in namesakes if each is not referrer]
    if role != "parent":
        return [each for each in others if each.is_vertex] or [each for each in others if each.is_edge]
    if referrer.around in others:
        return [referrer.around] if referrer.around else []
    if referrer.cell.find("mxGeometry[@relative='1']") is not None and referrer.is_vertex:
        return [each for each in others if each.is_drawn] or others
    frames = [each for each in others if not each.is_drawn][:1]
    holders = [each for each in others if _is_holder(each) and each.cell.get("parent") != each.id]
    return frames + holders if frames else [each for each in others if each.is_vertex] or others
