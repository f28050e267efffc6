"""Mends lines of a diagram that YAML would refuse or misread, where they have one obvious meaning.

Every line keeps its number.
"""

import re
from typing import Final

from formats.diagnostics import Span
from formats.findings import Findings, quoted
from formats.structured import keys
from formats.structured.arrows import has_arrow
from formats.structured.syntax import TAB_CAUSE, TAB_FIX
from formats.structured.tree import Piece
from formats.structured.value_types import TEXT

_ALL_KEYS: Final = {**keys.FILE.keys, **keys.LISTED_NODE.keys, **keys.EDGE.keys}
_COLOUR: Final = r"(?i:fill|stroke|colou?r|background|bg|border): ++(#[0-9a-fA-F]{3,8})(?= *+(?:[,}#]|$))"
_TIGHT_KEY: Final = rf"^( *+(?:- )?(?:{'|'.join(_ALL_KEYS)}):)(?=[^\s:/])(?!.*:(?: |$))"
_ODD_SPACE: Final = r"""^ *+(?:-|[^:#"'\n]++:)\xa0"""
_ENTRY: Final = r"""( *+(?:- ++)*+)(?:("[^"]*+"|'[^']*+'|[^\s"'\[{#].*?) ?:(?: ++|$))?(.*)"""
_BLOCK_HEADER: Final = r"[|>][-+\d]{0,2}"
_NOT_PLAIN: Final = r"""[@`%|>]|[&-] |\*(?![\w-]+$)|(?:\[[^\[\]]*+\]|"[^"]*+"|'[^']*+') ++\w[^"']*+$"""
_MAX_LINE_CHARACTERS: Final = 2000


def without_prose(text: str, findings: Findings) -> str:
    """Of a chat's answer with one fenced block, only the block and its fences."""
    if "```" not in text:
        return text
    fences = re.finditer(r"(?m)^```.*", text)
    opening, closing, third = (next(fences, None) for _ in range(3))
    if not opening or not closing or third:
        return text
    before, after = text[: opening.start()], text[closing.end() :]
    if re.search(r"(?m)^(?:nodes|edges|links|connections|pages|services):", f"{before}\n{after}"):
        return text
    for prose, start in ((before, 0), (after, closing.end())):
        if prose.strip():
            line = text.count("\n", 0, start + len(prose) - len(prose.lstrip())) + 1
            findings.warn("prose", "the text outside the code fence is passed over", Span(line), "remove it")
    return "\n" * before.count("\n") + text[opening.start() : closing.end()]


def may_be_misread(text: str) -> bool:
    """Whether text that is valid YAML may need repairs all the same."""
    return re.search(rf"(?m){_COLOUR}|{_TIGHT_KEY}|{_ODD_SPACE}|^ *+(?:\xa0|-[^\s-].*?->)", text) is not None


def repaired(piece: Piece, findings: Findings) -> Piece:
    lines = piece.text.split("\n")
    shifts = _mend_indents(lines, piece.first_line, findings)
    held_beyond, is_flow = None, False  # lines that are indented further go on with an earlier value
    for index, line in enumerate(lines):
        number, indent = piece.first_line + index, len(line) - len(line.lstrip(" "))
        if line[indent : indent + 1] in ("", "#") or len(line) > _MAX_LINE_CHARACTERS:
            continue
        mender = _Line(line, number, shifts.get(number, 0), findings)
        if held_beyond is None or indent <= held_beyond:
            mender.mend_spaces()
            mender.mend_colours()
            held_beyond, is_flow = mender.mend_value()
        elif is_flow:
            mender.mend_colours()
        lines[index] = mender.text
    return Piece("\n".join(lines), piece.first_line, {**piece.shifts, **shifts})


def with_tabs_guessed(piece: Piece, findings: Findings) -> Piece:
    """Tabs among spaces stay errors. A guess at their depth lets the other mistakes be found with them."""
    step = min(map(len, re.findall(r"(?m)^ ++(?=[^\s#])", piece.text)), default=2)
    lines, shifts = piece.text.split("\n"), {}
    least = 0  # the indentation that the line above calls for
    for index, line in enumerate(lines):
        number, content = piece.first_line + index, line.lstrip(" \t")
        indent = line[: len(line) - len(content)]
        if "\t" in indent:
            depths = [len(indent.expandtabs(width)) for width in (step, 4, 8)]
            depth = next((each for each in depths if each >= least), depths[0])
            lines[index], shifts[number] = " " * depth + content, depth - len(indent)
            if re.match(r"- |[^#].*:(?: |$)", content):  # elsewhere it may be part of a text
                span = Span(number, indent.index("\t") + 1)
                findings.report("syntax", f"this is not valid YAML: {TAB_CAUSE}", span, TAB_FIX)
        if content[:1] not in ("", "#"):
            least = len(lines[index]) - len(content) + 1 if content.rstrip().endswith(":") else 0
    return Piece("\n".join(lines), piece.first_line, shifts)


def _mend_indents(lines: list[str], first_line: int, findings: Findings) -> dict[int, int]:
    """Gives the columns added to each line. How deep a tab is among spaces, nobody can tell."""
    has_spaces = any(re.match(r" ++[^\s#]", line) for line in lines)
    odd = " \xa0" if has_spaces else " \xa0\t"
    shifts: dict[int, int] = {}
    for index, line in enumerate(lines):
        indent = line[: len(line) - len(line.lstrip(odd))]
        if indent.strip(" "):
            if not shifts:
                space = "tabs" if "\t" in indent else "no-break spaces"
                message = f"the {space} that indent this and further lines are read as spaces"
                findings.warn("indent", message, Span(first_line + index), "indent with plain spaces")
            lines[index] = indent.replace("\t", "  ").replace("\xa0", " ") + line[len(indent) :]
            shifts[first_line + index] = indent.count("\t")
    return shifts


class _Line:
    def __init__(self, text: str, number: int, shift: int, findings: Findings) -> None:
        self.text = text
        self._number = number
        self._shift = shift
        self._findings = findings

    def mend_spaces(self) -> None:
        if odd := re.match(_ODD_SPACE, self.text):
            message = "the no-break space is read as a space"
            self._replace(odd.end() - 1, odd.end(), " ", "missing-space", message, "write a plain space")
        dash = re.match(r"( *+-)[^\s>-]", self.text) if has_arrow(self.text) else None
        if tight := dash or re.match(_TIGHT_KEY, self.text):
            mark = tight[1].strip()
            message = f"a space is missing after `{mark}`"
            self._replace(tight.end(1), tight.end(1), " ", "missing-space", message, f"write `{mark} `")

    def mend_colours(self) -> None:
        for colour in reversed(list(re.finditer(_COLOUR, self.text))):
            before = re.sub(r"\"[^\"]*+\"|(?<!\w)'[^']*+'|: +#\w+", "", self.text[: colour.start()])
            if not re.search(r"\"|(?<!\w)'| #", before):  # it is in no quote or comment
                self._quote(colour.start(1), colour[1], "YAML would take it for a comment")

    def mend_value(self) -> tuple[int | None, bool]:
        """Gives the column beyond which further lines go on with the value, and if that is in brackets."""
        entry = re.match(_ENTRY, self.text)
        assert entry
        lead, key, value = entry[1], entry[2], re.split(r"(?:^| )#", entry[3], maxsplit=1)[0].rstrip()
        if not value or re.fullmatch(r"[&!]\S*|---", value):
            return None, False
        if key and (key not in _ALL_KEYS or _ALL_KEYS[key].type is TEXT) and _needs_quotes(value):
            self._quote(entry.start(3), value, "YAML does not allow it without")
        return len(lead) if key else len(lead.rstrip()) - 1, value[0] in "[{"

    def _quote(self, start: int, value: str, reason: str) -> None:
        mended = "'" + value.replace("'", "''") + "'"
        message = f"{quoted(value)} is read as if in quotes; {reason}"
        self._replace(start, start + len(value), mended, "unquoted", message, f"write {quoted(mended)}")

    def _replace(self, start: int, end: int, new: str, code: str, message: str, fix: str) -> None:
        self._findings.warn(code, message, Span(self._number, max(start + 1 - self._shift, 1)), fix)
        self.text = self.text[:start] + new + self.text[end:]


def _needs_quotes(value: str) -> bool:
    if re.match(_NOT_PLAIN, value):
        return not re.fullmatch(_BLOCK_HEADER, value)
    if value[0] in "\"'[{&*!":
        return False
    # In `a: label: A` or `label: A, kind: cache` a line break or braces are missing, not quotes.
    return ": " in value and _ALL_KEYS.keys().isdisjoint(re.findall(r"\b(\w++): ", value))
