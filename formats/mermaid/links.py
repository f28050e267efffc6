"""Links between nodes: stroke, heads, length and label."""

import re
from typing import Final, NamedTuple

from formats.diagram import Head, Line
from formats.findings import quoted
from formats.mermaid.brackets import read_between
from formats.mermaid.labels import Text, from_string
from formats.mermaid.source import Mistake, Source


class Link(NamedTuple):
    at: int
    id: str | None
    line: Line
    tail: Head
    head: Head
    min_ranks: int
    label: Text | None


_MAX_RANKS: Final = 10  # as in Mermaid
_MAX_INNER_LABEL_CHARACTERS: Final = 50_000  # the most that Mermaid takes for a whole diagram
_HEADS: Final = {">": Head.ARROW, "<": Head.ARROW, "o": Head.CIRCLE, "x": Head.CROSS}
_SOLID, _THICK, _DOTTED = r"--++[xo>]|---++", r"==++[xo>]|===++", r"-?\.++-[xo>]?"
_NEAR_ARROW: Final = r"->|=>|[–—]+>|[→⟶]"
# A link may start on the line after its source. The bound on its id keeps `a-->b-->c…` linear.
_LINK: Final = re.compile(
    r"""\s*+(?:(?P<id>[^\s"\[\](){}|@;]{1,200}+)@\s*+)?(?P<tail>[xo<]?)"""
    rf"(?:(?P<whole>{_SOLID}|{_THICK}|{_DOTTED}|~~~++)|(?P<opener>--|==|-\.)|(?P<near>{_NEAR_ARROW}))"
)
_CLOSER_BY_OPENER: Final = {"--": _SOLID, "==": _THICK, "-.": r"-?(?<!\.)\.++-[xo>]?"}
_ARROW_BY_OPENER: Final = {"--": "-->", "==": "==>", "-.": "-.->"}
_LABEL_TO_NEAR_ARROW: Final = rf'([^\n"]{{0,200}}?)((?<![-=.])(?:{_NEAR_ARROW}|\.>))'
_FORBIDDEN_BY_OPENER: Final = {"--": "--", "==": "=", "-.": "."}
_STRING: Final = re.compile(r'\s*+"([^"]*+)"')
_PIPE: Final = re.compile(r"\s*+(?=\|)")
_LINE_END: Final = re.compile(r"[^\S\n]*+\n")


def no_target(at: int) -> Mistake:
    return Mistake("no-target", "no node follows this", at, "add the node, on the same line")


def read_link(source: Source) -> Link | None:
    """Read the link at the cursor, if there is one."""
    found = source.take(_LINK)
    if not found:
        return None
    source.spend(found.start(), 1)
    at, tail, stroke, label = found.start("tail"), found["tail"], found["whole"], None
    if found["opener"]:
        label, stroke = _read_inner_label(source, found["opener"], at)
    else:
        if found["near"]:
            stroke = "==>" if found["near"] == "=>" else "-->"
            source.repair("link", f"{quoted(found['near'])} is read as `{stroke}`", at, f"write `{stroke}`")
        if source.take(_PIPE):
            label = _read_piped_label(source)
    head = _HEADS.get(stroke[-1], Head.NONE)
    if tail and _HEADS[tail] is not head:
        message = f"the `{tail}` is not drawn: a link has a head at its start only if it ends with the same"
        source.warn("left-out", message, at, "use `<-->`, `o--o` or `x--x`, or swap the two nodes")
        tail = ""
    line = Line.DOTTED if "." in stroke else {"=": Line.THICK, "~": Line.INVISIBLE}.get(stroke[0], Line.SOLID)
    ranks = min(stroke.count(".") or len(stroke) - 2, _MAX_RANKS)
    return Link(at, found["id"], line, head if tail else Head.NONE, head, ranks, label)


def _read_piped_label(source: Source) -> Text:
    label = read_between(source, "|", "|")
    if source.text.startswith(">", source.position):
        source.repair("link", "the `>` after the label is passed over", source.position, "remove it")
        source.position += 1
    if source.peek(_LINE_END):  # unlike a bare link, this one cannot go on below
        raise no_target(label.at)
    return label


def _read_inner_label(source: Source, opener: str, at: int) -> tuple[Text, str]:
    """The `text` of `-- text -->`, and the stroke that ends it."""
    string = source.take(_STRING)
    slip = source.peek(re.compile(_LABEL_TO_NEAR_ARROW))
    # Mermaid accepts a label that runs on, so it may be cut short only in a file that Mermaid rejects.
    may_run_on = not (slip and source.has_repaired("link"))
    end = source.position + _MAX_INNER_LABEL_CHARACTERS if may_run_on else source.line_end(source.position)
    closer = re.compile(_CLOSER_BY_OPENER[opener]).search(source.text, source.position, end)
    source.spend(at, ((closer.start() if closer else min(end, len(source.text))) - source.position) // 100)
    bare = source.text[source.position : closer.start()] if closer else ""
    is_valid = '"' not in bare and _FORBIDDEN_BY_OPENER[opener] not in bare
    is_broken = "\n" in bare.strip()
    whole = _ARROW_BY_OPENER[opener]
    label = from_string(string[1] if string else "", at)
    if slip and (string or slip[1].strip()) and (not closer or (is_broken and not is_valid)):
        message = f"{quoted(slip[2])} is read as `{whole[-3:]}`"
        source.repair("link", message, slip.start(2), f"write `{whole[-3:]}`")
        source.position = slip.end()
        return label._replace(written=label.written + slip[1]), whole
    if not closer or (is_broken and not is_valid) or not (string or bare.strip()):
        fixes = (f"write `{whole}` for a link", f"write `{opener} text {whole[-3:]}` for one with a label")
        source.position = at
        raise Mistake("unclosed", f"`{opener}` starts a link's label, which is not ended", at, *fixes)
    source.position = closer.end()
    label = label._replace(written=label.written + bare)
    if not is_valid:
        source.repair("label", f"the label is read as {quoted(label.written)}", at, "put it in double quotes")
    elif is_broken and slip:
        message = (
            f"{quoted(slip[2])} ends no link, so as in Mermaid all up to the next link is "
            f"drawn as one label: {quoted(label.written)}"
        )
        source.warn("label-runs-on", message, slip.start(2), f"write `{whole[-3:]}` for {quoted(slip[2])}")
    elif is_broken:
        message = f"this link's label runs on to a later line: {quoted(label.written)}"
        source.doubt("label-runs-on", message, at, "end the link on this line, or put the label in quotes")
    return label, closer[0]
