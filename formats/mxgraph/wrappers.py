"""Finds the pages in a tree of tags, whichever of the wrappers around their cells are there."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from formats.diagnostics import Span
from formats.drawio.compressed import Expander, ExpansionError
from formats.findings import Findings, Refusal, quoted
from formats.mxgraph.surroundings import Found
from formats.mxgraph.tags import WRAPPERS, Allowance, Tag, inside, read_tags


@dataclass(slots=True)
class WrittenPage:
    span: Span
    wrappers: dict[str, Tag] = field(default_factory=dict)  # by name
    tags: list[Tag] = field(default_factory=list)  # what is inside the innermost

    def attributes_of(self, wrapper: str) -> dict[str, str]:
        return dict(self.wrappers[wrapper].attrib) if wrapper in self.wrappers else {}


def find_pages(top: Tag, findings: Findings, allowance: Allowance) -> list[WrittenPage]:
    expander, pages = Expander(findings.limits), list[WrittenPage]()
    files = [tag for tag in inside(top) if tag.tag == "mxfile"]
    if len(files) > 1:
        fix = "keep one, or put the `<diagram>` of each into one `<mxfile>`"
        raise Refusal("second-diagram", "a second `<mxfile>` starts here", files[1].span, fix)
    loose = WrittenPage(top.span)
    for tag, around in _outermost(top):
        if tag.tag == "diagram":
            pages.append(WrittenPage(tag.span, around | {"diagram": tag}))
            if not len(tag) and (packed := (tag.text or "").strip()):
                tag.extend(_expanded(packed, tag.span, expander, findings, allowance))
            for inner in inside(tag):
                _gather(inner, pages[-1], findings)
        elif pages and tag.find(".//mxCell") is None and tag.tag != "mxCell":
            warn_of_stranger(tag, findings)
        else:
            if not (loose.tags or loose.wrappers):
                loose.span, loose.wrappers = tag.span, dict(around)
            _gather(tag, loose, findings)
    if pages and any(tag.tag == "mxCell" or tag.find(".//mxCell") is not None for tag in loose.tags):
        if len(pages) > 1 or pages[0].tags:
            raise Refusal(
                "second-diagram", "these cells are on no page", loose.span, "move them into a `<root>`"
            )
        loose.wrappers = pages.pop().wrappers | loose.wrappers  # a `<diagram/>` that was closed too early
    pages = pages or [loose]
    for page in pages:
        missing = [name for name in WRAPPERS[2:] if name not in page.wrappers]
        if "mxfile" in page.wrappers and "diagram" not in page.wrappers:
            missing.insert(0, "diagram")
        if missing and page.tags:
            names = " and ".join(f"`<{name}>`" for name in missing)
            fix = "put the cells inside `<mxGraphModel><root>` and `</root></mxGraphModel>`"
            findings.warn("repaired-wrapper", f"the page lacks {names}", page.span, fix)
    return pages


def warn_of_stranger(tag: Tag, findings: Findings) -> None:
    message = f"{quoted(f'<{tag.tag}>')} means nothing to draw.io here, and is left out"
    findings.warn("left-out", message, tag.span, "remove it, or write it as an `<mxCell>`")


def _outermost(top: Tag) -> Iterator[tuple[Tag, dict[str, Tag]]]:
    """Each with the `<mxfile>` around it, if there is one."""
    for tag in inside(top):
        if tag.tag == "mxfile":
            yield from ((child, {"mxfile": tag}) for child in inside(tag))
        else:
            yield tag, {}


def _gather(tag: Tag, page: WrittenPage, findings: Findings) -> None:
    if tag.tag not in WRAPPERS:
        page.tags.append(tag)
        return
    if tag.tag in page.wrappers and page.tags:
        fix = "keep one, or make each a `<diagram>` of one `<mxfile>`"
        raise Refusal("second-diagram", f"a second `<{tag.tag}>` starts here", tag.span, fix)
    if tag.tag in page.wrappers:
        findings.warn("repaired-wrapper", f"`<{tag.tag}>` is given twice", tag.span, "remove one")
    page.wrappers[tag.tag] = tag
    for child in inside(tag):
        _gather(child, page, findings)


def _expanded(packed: str, span: Span, expander: Expander, findings: Findings, allowance: Allowance) -> Tag:
    try:
        text = packed if packed.startswith("<") else expander.expand(packed).decode(errors="replace")
    except ExpansionError as failure:
        code, message, *fixes = failure.args
        raise Refusal(code, message, span, *fixes or ["write the page's cells out as XML"]) from None
    return read_tags(Found(text, 0, len(text), False), findings, allowance, span)
