"""One line of a class: an attribute, a method or an annotation."""

import re
from typing import Final, NamedTuple

from formats.diagram import PLAIN, Column, Look, Row
from formats.markup import Markup
from formats.mermaid.labels import Text, read_label
from formats.mermaid.records.texts import with_generics
from formats.mermaid.source import Mistake, Source

_LOOKS: Final = {"$": Look(underline=True), "*": Look(italic=True)}  # static, abstract
_VISIBILITIES: Final = ("+", "-", "#", "~")


class Member(NamedTuple):
    row: Row
    is_method: bool


def annotation_in(line: str) -> str | None:
    return line[2:-2] if line.startswith("<<") and line.endswith(">>") else None


def read_member(source: Source, line: str, at: int) -> Member:
    """`line` is stripped."""
    source.spend(at, line.count("~"))
    visibility = line[0] if line.startswith(_VISIBILITIES) else ""
    rest = line.removeprefix(visibility)
    signature, closer, after = rest.rpartition(")")
    if closer:
        name, opener, _ = signature.partition("(")
        if not opener or not (name or visibility):
            message = "a method needs a name and `(` before its `)`"
            raise Mistake("syntax", message, at, "write it as `+name(parameters) Type`")
        mark = after[:1] if after[:1] in _LOOKS else after[-1:] if after[-1:] in _LOOKS else ""
        returned = (after[1:] if after.startswith(mark) and mark else after.removesuffix(mark)).strip(" \t:")
        colon = ": " if returned.strip(";") else ""
        shown = with_generics(f"{signature})") + colon + with_generics(returned)
        name = f"{_last_word(name)}()"
    else:
        mark = rest[-1:] if rest[-1:] in _LOOKS else ""
        shown = with_generics(rest.removesuffix(mark))
        name = _last_word(re.split("[:=]", rest)[0])
    text = Markup(visibility + " " * rest.startswith(" ") + read_label(source, Text(shown, at)))
    return Member(
        Row(name or line, source.span(at), {Column.TEXT: text}, _LOOKS.get(mark, PLAIN)), bool(closer)
    )


def _last_word(text: str) -> str:
    """The name in `int[] ids` and in `find~T~`."""
    words = re.findall(r"\w+", (text.split() or [""])[-1])
    return words[0] if words else ""
