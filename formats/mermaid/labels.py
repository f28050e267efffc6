"""Label text as Mermaid reads it: entity codes, line breaks, formulas, icons and Markdown strings."""

import re
from typing import Final, NamedTuple

from formats import markup
from formats.findings import quoted
from formats.markup import Markup
from formats.mermaid.source import Source


class Text(NamedTuple):
    """A label as written, without its brackets and quotes."""

    written: str
    at: int
    is_markdown: bool = False


_SPECIAL: Final = re.compile(r"[#$\\\n<:*]")
_MARKS: Final = "<*_`#\\\n["
_CHARACTERS_PER_MARK: Final = 40
_FORMULA: Final = r"\$\$([\s\S]+?)\$\$"
_ICON: Final = r"\bfa[bklrs]?:fa-([\w-]+) ?"
_TAG_OR_ENTITY_CODE: Final = r"<\w+\s[^<>=]*+=[^<>]*+>|#(\w{1,32});"  # `color:#123;` in a tag is no code
_BOLD: Final = r"(?<!\w)\*\*[^\s*][^*]*+\*\*"


def from_string(content: str, at: int) -> Text:
    """The text between double quotes, which is Markdown if it stands in backticks."""
    is_markdown = len(content) > 1 and content[0] == content[-1] == "`"
    return Text(content[1:-1] if is_markdown else content, at, is_markdown)


def id_for(text: str) -> str:
    """For a text that stands where an id should. Signs are kept apart, as in `C++` and `C#`."""
    return re.sub(r"\W", lambda sign: "_" if sign[0] == " " else f"_{ord(sign[0]):x}", text) or "_"


def plain_text(written: str) -> str:
    """For titles and tooltips, which have no formatting."""
    return markup.to_text(markup.from_html(_tidy_lines(_entities(written))))


def read_label(source: Source, text: Text) -> Markup:
    written = markup.printable(text.written).strip()
    if len(written) > _CHARACTERS_PER_MARK:
        source.spend(text.at, len(written) // _CHARACTERS_PER_MARK + written.count("&"))
    if not text.is_markdown and not _SPECIAL.search(written):
        return markup.from_html(written)
    source.spend(text.at, sum(map(written.count, _MARKS)) + len(written) * ("$$" in written))
    if ":fa-" in written:
        written = _without_icons(source, written, text.at)
    if not text.is_markdown and "**" in written and re.search(_BOLD, written):
        fix = 'for bold text write "`**text**`", in quotes and backticks'
        source.note("plain-label", "the `**` are shown, as this is no Markdown string", text.at, fix)
    pieces = re.split(_FORMULA, _entities(written)) if "$$" in written else [_entities(written)]
    pieces[::2] = (piece.replace("\\n", "\n").replace("\\N", "\n") for piece in pieces[::2])
    if pieces[1:]:
        from formats.mermaid.formulas import formula_html

        pieces[1::2] = map(formula_html, pieces[1::2])
        source.note("not-drawn", "a formula is written as a line of text, not typeset", text.at)
    html = _tidy_lines("".join(pieces))
    if text.is_markdown:
        from formats.mermaid.markdown import markdown_html

        html = markdown_html(html)
    for lost in markup.losses(html):
        source.warn("left-out", f"{lost} in this label is left out", text.at, "remove it from the label")
    return Markup(_without_last_breaks(markup.from_html(html)))


def _without_icons(source: Source, written: str, at: int) -> str:
    names = re.findall(_ICON, written)
    if not names:
        return written
    source.note("not-drawn", f"the Font Awesome icon {quoted(names[0])} in this label is not drawn", at)
    return re.sub(_ICON, "", written).strip() or " ".join(names)


def _entities(written: str) -> str:
    """Mermaid's `#quot;` and `#35;` as HTML writes them."""
    return re.sub(_TAG_OR_ENTITY_CODE, _entity, written) if "#" in written and ";" in written else written


def _entity(found: re.Match[str]) -> str:
    if not found[1]:
        return found[0]
    entity = f"&#{found[1]};" if found[1].isdigit() else f"&{found[1]};"
    return found[0] if markup.decode_entities(entity) == entity else entity


def _tidy_lines(text: str) -> str:
    """A label's lines are indented with the source, and blank ones do not count."""
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def _without_last_breaks(label: str) -> str:
    lines = label.split("<br>")
    while lines and not lines[-1].strip(" "):
        lines.pop()
    return "<br>".join(lines)
