"""The statements of a sequence diagram. Mermaid's own rule comes first, and a repair only where it fails."""

import re
from collections.abc import Callable, Mapping
from typing import Final, TypeVar

from formats.colours import parse_colour
from formats.diagnostics import spelling_fixes
from formats.diagram import Look
from formats.findings import quoted
from formats.markup import Markup, decode_entities
from formats.mermaid.entries import read_entries
from formats.mermaid.labels import Text, from_string, plain_text, read_label
from formats.mermaid.sequence.arrows import ARROW, MAX_NAME_CHARACTERS, MESSAGE, TIPS
from formats.mermaid.sequence.timeline import DIVIDER_BY_KEYWORD, Timeline
from formats.mermaid.source import Mistake, Source
from formats.mermaid.statements import (
    ACCESSIBLE_KEYWORD,
    ANY_COMMENT,
    BLANK,
    doubt_comment,
    expect,
    read_accessible_text,
    safe_link,
    unexpected,
)
from formats.mermaid.wrapping import second_diagram
from formats.sequence import (
    Box,
    Divider,
    Message,
    Note,
    Opening,
    Participant,
    ParticipantKind,
    Placement,
    Worded,
)

_Worded = TypeVar("_Worded", bound=Worded)

_MAX_ENTITY_CHARACTERS: Final = 34
_FRAMES: Final = ("loop", "alt", "opt", "par_over", "par", "critical", "break")
_IN_A_BOX: Final = ("participant", "actor", "create", "destroy", "end")
_RESERVED: Final = frozenset(
    (
        *_FRAMES,
        *_IN_A_BOX,
        *DIVIDER_BY_KEYWORD.values(),
        "activate",
        "deactivate",
        "note",
        "rect",
        "box",
        "autonumber",
        "off",
        "over",
    )
)
_KEYWORD_BY_OTHER_WORD: Final = {
    **dict.fromkeys(("otherwise", "elsif", "default"), "else"),
    **dict.fromkeys(("if", "alternative", "switch"), "alt"),
    **dict.fromkeys(("while", "for", "foreach", "repeat"), "loop"),
    "optional": "opt",
    "parallel": "par",
}
_END: Final = re.compile(rf"{BLANK}*+(?:[#%].*+|(?=[;\n]|\Z))")
_TEXT: Final = re.compile(r"(?:[^#\n;]++|#\w{1,32}+;)*+")
_WRAP: Final = re.compile(r":?(no)?wrap:")
# Patterns that many files do without are compiled when first used.
_ID: Final = rf"{BLANK}*+([^<>:\n,;@#\s][^<>:\n,;@#]{{0,{MAX_NAME_CHARACTERS}}}+)"
_ID_WITH_MORE: Final = rf"(?i){BLANK}*+([^<>:\n,;@\s]++)(?={BLANK}*+@\{{|{BLANK}++as\s)"
_WITHOUT_COLON: Final = rf"(?i)\w[\w ]*+{ARROW}[+-]?\s*+(?P<rest>\w[\w.-]*+\s++(?![-<=]*>|<?-)\S.*)"
_DATA: Final = rf"{BLANK}*+@\{{"
_ALIAS: Final = rf"(?i){BLANK}++as\b"
_NAME: Final = rf"{BLANK}*+([^+<>:\n,;\s][^+<>:\n,;]*+)"
_NOTE: Final = rf"(?i){BLANK}++(?:(left|right){BLANK}++of|over)\b"
_NOTE_LINES: Final = rf"(?i)(?:\n(?!.*->).*+){{0,20}}?\n{BLANK}*+end{BLANK}*+note\b"
_NUMBER: Final = r"(\d{1,15}+(?:\.\d\d?+)?+|\.\d\d?+)"
_NUMBERING: Final = rf"(?i)(?:{BLANK}++(?:(off)|{_NUMBER}(?:{BLANK}++{_NUMBER})?+))?+"
_COLOUR: Final = rf"{BLANK}*+((?i:rgb|hsl)a?{BLANK}*+\([^()\n]*+\)|#?\w++)"
_ADDRESSES: Final = r"(?:[^\n;]|;(?=\S))*+"  # an address may hold `#` and `;`


class Statements:
    def __init__(self, source: Source, timeline: Timeline) -> None:
        self._source, self._timeline = source, timeline

    def read_one(self, at: int) -> None:
        source = self._source
        if source.take(_END):  # a comment
            return
        found = source.take(_KEYWORD)
        keyword = found[0].lower() if found else ""
        if self._timeline.innermost == "box" and keyword not in _IN_A_BOX:
            self._timeline.close(at)
            source.passed_over.add_unknown()
            fix = "close the box with `end` above this line"
            source.error("syntax", "a box can hold only `participant` and `actor` lines", at, fix)
        _READERS.get(keyword, Statements._message)(self, keyword, at)
        if not source.take(_END):
            raise unexpected(source, "the end of the statement", "put each statement on a line of its own")

    def _message(self, _: str, at: int) -> None:
        source, timeline = self._source, self._timeline
        found = source.peek(MESSAGE)
        if not found or not (found["colon"] or len(found["target"].split()) == 1):
            raise self._no_message(at)
        source.position = found.end()
        if not found["colon"]:
            source.repair("colon", "this message is drawn without a text", found.end(), "add `:` and a text")
        sender, receiver = (self._mention(found[end], found.start(end)) for end in ("source", "target"))
        if sender.id.endswith(("-.", "-..")):
            text = f"as in Mermaid, {quoted(sender.id)} is a participant, as `-.` starts no arrow"
            source.doubt("misread", text, at, "write `-->>` for a dashed arrow")
        arrow = found["arrow"].lower()
        message = Message(span=source.span(at), source=sender.id, target=receiver.id, is_dashed="--" in arrow)
        message.tail, message.head = TIPS[arrow.replace("--", "-")]
        message.dots = bool(found["source_dot"]), bool(found["target_dot"])
        timeline.send(self._worded(message), at)
        if sign := found["sign"]:
            name = (receiver if sign == "+" else sender).id
            timeline.activate(name, found.start("sign"), starts=sign == "+", is_sign=True)

    def _mention(self, written: str, at: int) -> Participant:
        name = written.strip()
        if name.lower() in _RESERVED:
            self._source.repair_keyword(name, at)
        return self._timeline.mention(name, at)

    def _no_message(self, at: int) -> Mistake:
        source = self._source
        line = source.text[at : source.line_end(at)]
        if colon_at := self._missing_colon(line):
            fix = f"write {quoted(f'{line[:colon_at]}:{line[colon_at:]}'.strip())}"
            return Mistake("syntax", "a `:` is missing before the message's text", at + colon_at, fix)
        if re.search(r"->|<-|=>|--", line.partition(":")[0]):
            fix = "write it as `A->>B: text`, with an arrow such as `->>`, `-->>`, `-)` or `-x`"
            return unexpected(source, "a message", fix)
        word = line.split()[0][:40]
        if word in ("style", "classDef", "class", "linkStyle"):
            fix = "remove the line: a sequence diagram is coloured by `rect`, `box` and `themeVariables`"
            return unexpected(source, "a message or a keyword", fix)
        if meant := _KEYWORD_BY_OTHER_WORD.get(word.lower().rstrip(":")):
            return unexpected(source, "a message or a keyword", f"write `{meant}`")
        alike = (keyword for keyword in _READERS if abs(len(keyword) - len(word)) < 2)
        fixes = spelling_fixes(word, alike) or (
            "write a message as `A->>B: text`",
            "keep a text on one line, with `<br>` where it is to break",
        )
        return unexpected(source, "a message or a keyword", *fixes)

    def _missing_colon(self, line: str) -> int | None:
        """Where it belongs: after the longest name that is known, or else after one word."""
        found = re.match(_WITHOUT_COLON, line[:MAX_NAME_CHARACTERS])
        if not found:
            return None
        start, words = found.start("rest"), found["rest"]
        ends = [gap.start() for gap in re.finditer(r"\s++", words)]
        known = [end for end in ends if words[:end] in self._timeline.diagram.participants]
        return start + max(known, default=ends[0])

    def _participant(self, keyword: str, at: int) -> None:
        source, is_created = self._source, keyword == "create"
        if is_created:
            pattern = rf"(?i){BLANK}++(participant|actor)\b"
            keyword = expect(source, pattern, "`participant` or `actor`", "create participant A")[1].lower()
        example = f"{keyword} A as Label"
        found = source.take(re.compile(_ID_WITH_MORE)) or expect(source, _ID, "an id", example)
        name = found[1].strip()
        if " as " in name:
            message = f"as in Mermaid, all of {quoted(name)} is the id, as an id before `as` has no spaces"
            source.doubt("no-effect", message, found.start(1), f"write it as `{example}`")
        elif name.endswith("]") and re.match(r"\w++\[", name):
            message = f"as in Mermaid, all of {quoted(name)} is the id"
            source.doubt("misread", message, found.start(1), f"write it as `{example}`")
        doubt_comment(source, name, found.start(1), ANY_COMMENT)
        participant = self._timeline.declare(name, at, is_created)
        if keyword == "actor":
            participant.kind = ParticipantKind.ACTOR
        if source.take(re.compile(_DATA)):
            self._participant_data(participant)
        if source.take(re.compile(_ALIAS)):
            self._worded(participant)

    def _participant_data(self, participant: Participant) -> None:
        source = self._source
        for key, (text, span) in read_entries(source).items():
            if key == "alias":
                participant.label = self._label(from_string(text, source.position - 1)) or participant.label
            elif key == "type" and text.lower() in tuple(ParticipantKind):
                participant.kind = ParticipantKind(text.lower())
            elif key == "type":
                fixes = spelling_fixes(text[:40], ParticipantKind) or (
                    f"use one of {', '.join(ParticipantKind)}",
                )
                source.warn("left-out", f"a participant has no type {quoted(text)}", span, *fixes)
            else:
                source.warn("left-out", f"a participant has no {quoted(key)}", span, "use `type` or `alias`")

    def _lifetime(self, keyword: str, at: int) -> None:
        found = expect(self._source, _ID, "a participant", f"{keyword} A")
        name = found[1].strip()
        if name not in self._timeline.diagram.participants and re.search(ANY_COMMENT, name):
            self._source.suspect(at)
        if keyword == "destroy":
            self._timeline.destroy(name, at)
        else:
            self._timeline.activate(name, at, starts=keyword == "activate")

    def _note(self, _: str, at: int) -> None:
        source, example = self._source, "note over A,B: text"
        side = expect(source, _NOTE, "`left of`, `right of` or `over`", example)[1]
        names = [expect(source, _NAME, "a participant", example)]
        while not side and source.take(re.compile(",")):
            source.spend(at, 1)
            names.append(expect(source, _NAME, "a participant", example))
        if names[2:]:
            source.repair(
                "statement", "the note is drawn over all of these", at, "name only the outermost two"
            )
        if lines := source.peek(re.compile(_NOTE_LINES)):
            source.position = lines.end()
            raise Mistake("syntax", "a note stands on one line", at, "write it as `note over A: one<br>two`")
        expect(source, ":", "`:` and a text", example if not side else f"note {side} of A: text")
        ids = dict.fromkeys(self._mention(name[1], name.start(1)).id for name in names)
        note = Note(span=source.span(at), placement=Placement((side or "over").lower()), participants=(*ids,))
        self._timeline.add(self._worded(note), at)

    def _frame(self, keyword: str, at: int) -> None:
        if keyword == "par_over":
            self._source.note("not-drawn", "`par_over` is drawn as `par`, so that no texts overlap", at)
        opening = Opening(span=self._source.span(at), operator=keyword.removesuffix("_over"))
        self._timeline.open(keyword, self._worded(opening), at)

    def _band(self, keyword: str, at: int) -> None:
        band = Opening(span=self._source.span(at), operator="", look=self._fill())
        self._timeline.open(keyword, band, at)
        if rest := self._text().strip():
            message = f"{quoted(rest)} is no colour, and a `rect` shows no text"
            self._source.warn("left-out", message, at, "write it as `rect rgb(230, 240, 255)`")

    def _box(self, keyword: str, at: int) -> None:
        self._timeline.open(keyword, self._worded(Box(span=self._source.span(at), look=self._fill())), at)

    def _divider(self, keyword: str, at: int) -> None:
        self._timeline.divide(keyword, self._worded(Divider(span=self._source.span(at))), at)

    def _end(self, _: str, at: int) -> None:
        self._timeline.close(at)

    def _autonumber(self, _: str, at: int) -> None:
        off, start, step = expect(self._source, _NUMBERING, "numbers", "autonumber 10 5").groups()
        self._timeline.is_numbered = not off
        if start:
            self._timeline.next_number, self._timeline.number_step = float(start), float(step or 1)

    def _title(self, _: str, at: int) -> None:
        self._timeline.diagram.title = plain_text(self._text().removeprefix(":"))

    def _accessible_text(self, _: str, at: int) -> None:
        diagram = self._timeline.diagram
        diagram.description = f"{diagram.description}\n{read_accessible_text(self._source, at)}".strip()

    def _menu(self, keyword: str, at: int) -> None:
        """A click opens the first link. All are the cell's data, which the editor shows as a tooltip."""
        source, example = self._source, "link A: Label @ https://example.com"
        name = expect(source, _NAME, "a participant", example)
        expect(source, ":", "`:`", example)
        participant = self._timeline.mention(name[1].strip(), name.start(1))
        if keyword == "links" and source.take(re.compile(rf"{BLANK}*+\{{")):
            links = {label: entry.text for label, entry in read_entries(source).items()}
        else:
            label, sign, url = expect(source, _ADDRESSES, "a link", example)[0].partition("@")
            links = {label.strip(): url} if sign and keyword == "link" else {}
        if keyword in ("properties", "details"):
            source.note("not-drawn", f"`{keyword}` is for a web page, and is passed over", at)
        elif not links:
            source.warn("left-out", "this line gives no link", at, f"write it as `{example}`")
        for label, written in links.items():
            if address := safe_link(source, written.replace("&amp;", "&").replace("&equals;", "="), at):
                participant.link = participant.link or address
                participant.data[label] = address

    def _second_header(self, _: str, at: int) -> None:
        raise second_diagram(at)

    def _fill(self) -> Look:
        """The colour at the cursor, if there is one."""
        found = self._source.peek(re.compile(_COLOUR))
        colour = found and parse_colour(found[1])
        if not found or not colour:
            return Look()
        self._source.position = found.end()
        return Look(fill=colour[0], fill_opacity=colour[1])

    def _worded(self, element: _Worded) -> _Worded:
        at = self._source.position
        written = self._text()
        doubt_comment(self._source, written, at)
        written = written.strip()
        if wrap := _WRAP.match(written):
            element.wraps, written = not wrap[1], written[wrap.end() :]
        written = written.strip()
        is_markdown = written.startswith('"`') and written[2:].endswith('`"')  # other quotes are shown
        element.label = self._label(from_string(written[1:-1], at) if is_markdown else Text(written, at))
        return element

    def _label(self, text: Text) -> Markup:
        if not text.is_markdown:  # messages often hold code, so stars call for no advice
            text = text._replace(written=text.written.replace("**", "#42;#42;"))
        return read_label(self._source, text)

    def _text(self) -> str:
        """Up to the end of the statement."""
        source, start = self._source, self._source.position
        while source.take(_TEXT) and source.text.startswith(";", source.position):
            source.spend(source.position)
            if self._is_statement_at(source.position + 1):
                self._timeline.text_ended_at = source.position
                break
            message = "this `;` is read as text, as no statement follows it"
            source.repair("semicolon", message, source.position, self._semicolon_fix(start))
            source.position += 1
        if cut := source.peek(re.compile(r"#\S.*")):
            message = f"as in Mermaid, {quoted(cut[0])} is a comment, and is not drawn"
            source.warn("left-out", message, cut.start(), "write `#35;` for the `#`")
        return source.text[start : source.position]

    def _semicolon_fix(self, start: int) -> str:
        end = self._source.position + 1
        entity = re.compile(r"&(\w++;)\Z").search(
            self._source.text, max(start, end - _MAX_ENTITY_CHARACTERS), end
        )
        if entity and decode_entities(entity[0]) != entity[0]:
            return f"write `#{entity[1]}` for `{entity[0]}`"
        return "write `#59;` for it"

    def _is_statement_at(self, at: int) -> bool:
        text = self._source.text
        gap = re.compile(rf"{BLANK}*+").match(text, at)
        at = gap.end() if gap else at
        if not (found := _KEYWORD.match(text, at)):
            return bool(_END.match(text, at) or ((message := MESSAGE.match(text, at)) and message["colon"]))
        keyword = found[0].lower()
        if keyword in DIVIDER_BY_KEYWORD.values():
            return DIVIDER_BY_KEYWORD.get(self._timeline.innermost) == keyword
        if keyword == "end" and not self._timeline.innermost:
            return False
        if keyword == "deactivate":
            name = re.compile(_ID).match(text, found.end())
            return bool(name and name[1].strip() in self._timeline.diagram.participants)
        return bool(re.compile(_SEQUELS.get(keyword, "")).match(text, found.end()))


_READERS: Final[Mapping[str, Callable[[Statements, str, int], None]]] = {
    **dict.fromkeys(("participant", "actor", "create"), Statements._participant),
    **dict.fromkeys(("activate", "deactivate", "destroy"), Statements._lifetime),
    **dict.fromkeys(_FRAMES, Statements._frame),
    **dict.fromkeys(DIVIDER_BY_KEYWORD.values(), Statements._divider),
    **dict.fromkeys(("links", "link", "properties", "details"), Statements._menu),
    **dict.fromkeys(("acctitle", "accdescr"), Statements._accessible_text),
    "note": Statements._note,
    "rect": Statements._band,
    "box": Statements._box,
    "end": Statements._end,
    "autonumber": Statements._autonumber,
    "title": Statements._title,
    "sequencediagram": Statements._second_header,
}
# What must follow these words if they are to be keywords, and not prose after a semicolon.
_SEQUELS: Final = {
    "end": _END.pattern,
    "note": _NOTE,
    "create": rf"(?i){BLANK}++(?:participant|actor)\b",
    **dict.fromkeys(("links", "link", "properties", "details"), rf"{_NAME}:"),
}
# A keyword before an arrow, or with a hyphen and more, names a participant.
_KEYWORD: Final = re.compile(
    rf"(?i){ACCESSIBLE_KEYWORD}|(?!acc)(?:{'|'.join(_READERS)})\b(?!-\w|{BLANK}*+(?:\(\))?+{ARROW}[^:\n]*+:)"
)
