"""What stands around a diagram that was pasted from a chat, a web page or a program's string."""

import re
from typing import Final

from formats.diagnostics import Span
from formats.mermaid.source import Mistake, Source

_HEADER: Final = (
    r"(?:(?:flowchart|graph) ++(?:TD|TB|LR|RL|BT)|(?:sequence|class|state|er|requirement)Diagram(?:-v2)?"
    r"|C4[A-Z]\w++|\w++-beta|mindmap)"
)
_HEADER_LINE: Final = rf"(?m)^[ \t]*+{_HEADER}[ \t]*+;?[ \t]*+$"
# Further down, `~~~` is a flowchart's invisible link.
_OPENING_FENCE: Final = (
    r"(?im)^[ \t]*+(`{3,}+|:{3,}+)[ \t]*+(?:mermaid|mmd)\b(?:[ \t]++(?={header})|.*)"
    r"|^[ \t]*+(`{3,}+)\w*+[ \t]*+$(?=\s++{header})"
    r"|\A\s*+(`{3,}+|~{3,}+)[ \t]*+(?:mermaid\b.*)?$"
).replace("{header}", _HEADER)
_OPENING_TAG: Final = r"""(?i)\s*+(<(div|pre)\s++class=["']?mermaid\b[^<>]*+>)"""
_LAST_FENCE: Final = r"\n[ \t]*+(`{3,}+)\Z"
_ONE_LINE_STRING: Final = rf"""\s*+("?)((?:```mermaid\\n)?{_HEADER};? *+(?:\\r)?\\n.*+)\s*+"""
_ESCAPE: Final = r"""\\(u[0-9a-fA-F]{4}|["\\/nrt])"""
_MAX_STRING_CHARACTERS: Final = 200_000
_MAX_PROSE_CHARACTERS: Final = 5000
_ONLY_THE_DIAGRAM: Final = "keep only the diagram in the file"


def unwrap(source: Source) -> None:
    if "\\n" in source.text and len(source.text) <= _MAX_STRING_CHARACTERS:
        _unescape_whole(source)
    if "```" in source.text or "~~~" in source.text or ":::m" in source.text or "::: m" in source.text:
        _remove_fence(source)
    if source.text.lstrip().startswith("<"):
        _remove_tag(source)


def pass_prose(source: Source) -> bool:
    """Move the cursor to a header that has only prose above it, if there is one."""
    header = re.compile(_HEADER_LINE).search(source.text, 0, _MAX_PROSE_CHARACTERS)
    prose = source.text[: header.start()] if header else ""
    if not header or not prose.strip() or re.search(r"--|->|\{|\[", prose):
        return False
    at = len(prose) - len(prose.lstrip())
    source.repair("fence", "the text above the diagram is passed over", at, _ONLY_THE_DIAGRAM)
    source.blank([(0, header.start())])
    source.position = header.start()
    return True


def second_diagram(at: int) -> Mistake:
    return Mistake("second-diagram", "a second diagram starts here", at, "move it to a file of its own")


def unescaped(string: str) -> str:
    """The text of a string in JSON, or in a language with the same escapes."""
    text = re.sub(_ESCAPE, _unescape, string)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins `\ud83d\ude00`


def _unescape(escape: re.Match[str]) -> str:
    code = escape[1]
    return chr(int(code[1:], 16)) if code[1:] else {"n": "\n", "t": " ", "r": ""}.get(code, code)


def _unescape_whole(source: Source) -> None:
    found = re.fullmatch(_ONE_LINE_STRING, source.text)
    if not found:
        return
    content, span = found[2].rstrip(), source.span(found.start(1))
    if found[1] and not content.endswith('"'):
        raise Mistake("unclosed", "this quote is not closed", found.start(1), "write the diagram without it")
    message = "the diagram is read as a string, with `\\n` for its line ends"
    source.repair("escape", message, span, "write it on real lines, without the string's quotes and escapes")
    source.replace_text(unescaped(content[:-1] if found[1] else content).replace("\r", ""))
    source.place = lambda _: Span(*span)


def _remove_fence(source: Source) -> None:
    text = source.text
    opening = re.search(_OPENING_FENCE, text)
    if not opening or _is_in_the_diagram(text, opening):
        _remove_last_fence(source)
        return
    at = opening.start(opening.lastindex or 0)
    marks = rf"{text[at]}{{3,}}+[ \t]*+$"
    closing = re.compile(rf"(?m)^[ \t]*+{marks}").search(text, opening.end())
    closing = closing or re.compile(rf"(?m)(?<!{text[at]}){marks}").search(text, opening.end())
    if not closing:
        message = "this code fence is not closed, so the diagram may be cut short"
        raise Mistake("unclosed", message, at, "remove the line if the diagram is whole")
    if second := re.compile(_OPENING_FENCE).search(text, closing.end()):
        raise second_diagram(second.start(second.lastindex or 0))
    has_prose = text[:at].strip() or text[closing.end() :].strip()
    what = "code fence and the text around it are" if has_prose else "code fence is"
    source.repair("fence", f"the Markdown {what} passed over", at, _ONLY_THE_DIAGRAM)
    source.replace_text(text[: closing.start()])
    source.blank([(0, opening.end())])


def _is_in_the_diagram(text: str, opening: re.Match[str]) -> bool:
    """In a label, or as the class `mermaid` of a mind map's topic."""
    at = opening.start()
    has_header_above = re.compile(rf"(?m)^[ \t]*+(?:{_HEADER}|flowchart|graph)").search(text, 0, at)
    return bool(has_header_above and (text.count('"', 0, at) % 2 or ":::" in opening[0]))


def _remove_last_fence(source: Source) -> None:
    """What is left when a diagram is copied from its first line to the end of a chat's answer."""
    text = source.text.rstrip()
    if closing := re.compile(_LAST_FENCE).search(text, max(text.rfind("\n"), 0)):
        source.repair(
            "fence", "the end of a Markdown code fence is passed over", closing.start(1), "remove it"
        )
        source.replace_text(text[: closing.start()])


def _remove_tag(source: Source) -> None:
    if opening := re.match(_OPENING_TAG, source.text):
        at, closer, text = opening.start(1), f"</{opening[2]}>", source.text.rstrip()
        if not text.endswith(closer):
            message = "this tag is not closed on the last line, so the diagram may be cut short"
            raise Mistake("unclosed", message, at, _ONLY_THE_DIAGRAM)
        source.repair("fence", "the HTML tag around the diagram is passed over", at, _ONLY_THE_DIAGRAM)
        source.replace_text(text.removesuffix(closer))
        source.blank([opening.span(1)])
