"""Tells text formats by a glance at their first lines.

A wrong guess would fail another program's file, or hide a source's real mistakes, so each test asks for
something that only its format has.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Final

from formats.misnamed import catalogue
from formats.misnamed.catalogue import Format
from formats.readers import DRAWING_SUFFIX, MARKDOWN_SUFFIX, have_one_reader, read_as

_GLANCED_CHARACTERS: Final = 65_536
_GLANCED_LINES: Final = 20
_OPENING_FENCE: Final = r"\s*+(?:`{3,}+|~{3,}+).*+\n"
# Blank lines, comments of any of these formats, an XML declaration, and front matter.
_PREAMBLE: Final = (
    r"(?:\s++|%%\{(?s:.*?)\}%%|(?:%%|//|#|').*+|/\*(?s:.*?)\*/|<!--(?s:.*?)-->|<\?xml[^>]*+>"
    r"|<!DOCTYPE (?!(?i:html))[^>\[]*+(?:\[[^\]]*+\]\s*+)?>)*+"
)
_FRONT_MATTER: Final = r"---[ \t]*+\n(?s:.*?)\n[ \t]*+---[ \t]*+\n"
_MXGRAPH_TAG: Final = r"<(?:mxfile|mxGraphModel|mxCell)\b"
_DIRECTION: Final = r"(?:T[BD]|BT|LR|RL)\b"
_BY_START: Final = (
    (rf"(?:<(?:root|diagram|object|UserObject)\b[^<]*+)*+{_MXGRAPH_TAG}", catalogue.MXGRAPH),
    (r"<svg\b[^>]*?content=\"&lt;mxfile", catalogue.DRAWIO_PICTURE),
    (r"<svg\b", catalogue.SVG),
    (r"(?i:<!doctype html|<html\b)", catalogue.HTML),
    (r"<graphml\b", catalogue.GRAPHML),
    (r"<VisioDocument\b", catalogue.VISIO),
    (r"@start(?:uml|mindmap|wbs|gantt|json|yaml|salt|ditaa|dot)\b", catalogue.PLANTUML),
    (rf'(?:strict\s++)?(?:di)?graph\b\s*+(?!{_DIRECTION})(?:[\w.]++|"[^"\n]*+")?\s*+\{{', catalogue.DOT),
    (r'workspace\b(?: ++(?:"[^"\n]*+"|extends \S++))*+\s*+\{', catalogue.STRUCTURIZR),
    (r'\{\s*+"type"\s*+:\s*+"excalidraw', catalogue.EXCALIDRAW),
    (r"\{\\rtf", catalogue.RICH_TEXT),
    (r"version https://git-lfs\.", catalogue.LFS_POINTER),
)
_MERMAID_HEADER: Final = (
    r"([A-Za-z][\w-]*+)(?:(?<=gitGraph):|[ \t]++("
    + _DIRECTION
    + r"|title\b|showData\b).*+|[ \t]*+(?:;.*+)?$)(\n++[ \t])?"
)
_MERMAID_FENCE: Final = r"(?im)^(?:`{3,}+|~{3,}+)[ \t]*+mermaid\b"
_MERMAID_BELOW_PROSE: Final = rf"(?m)^(?:(?:flowchart|graph) {_DIRECTION}|[a-z]++Diagram(?:-v2)?) *+\n[ \t]"
_MERMAID_LINK: Final = r"\s*+\w[^,:\n]{0,200}?(?:-->|==>|-\.->)"
_JSON_START: Final = r'(?:\[\s*+)?\{\s*+"'
_YAML_START: Final = r"(?:---\s++)?(?:\{\s*+)?[\"']?[\w$-]++[\"']?[ \t]*+:"
_COMPOSE_SERVICES: Final = r"(?m)^services:.*+\n(?:(?:[ \t#].*+)?\n)*?[ \t]++(?:image|build):"
_D2_CONNECTION: Final = r"(?m)^[ \t]*+\w[\w. -]{0,100}? (?:->|<-|<->|--) \w"
_D2_ONLY: Final = (
    r"(?m)\.(?:shape|style\.[\w-]++) *+:|^direction: (?:up|down|left|right)$|^ ++shape: \w|^[\w -]++:.*\{$"
)


def text_format(text: str, suffix: str, *, is_claimed: bool) -> tuple[Format, int] | None:
    """The format and the line that shows it, unless files with `suffix` may hold that.

    `is_claimed` says that the reader of `suffix` took the text for its own, with mistakes.
    """
    head = re.sub(r"\r\n?", "\n", text[:_GLANCED_CHARACTERS].removeprefix("\ufeff"))
    found = next(_formats(head, suffix, is_claimed), None)
    if found is None:
        return None
    format_, at = found
    if suffix == DRAWING_SUFFIX and format_ is catalogue.MXGRAPH:
        if re.match(_PREAMBLE + r"<(?:mxfile|mxGraphModel)\b", head) or "<<<<<<< " in head:
            return None
        format_ = catalogue.LOOSE_MXGRAPH
    home = (
        ".xml" if format_ is catalogue.OTHER_XML else format_.suffix
    )  # its reader knows best what is lacking
    return None if home and have_one_reader(home, suffix) else (format_, head.count("\n", 0, at) + 1)


def _formats(head: str, suffix: str, is_claimed: bool) -> Iterator[tuple[Format, int]]:
    """The surest first, each with its offset."""
    is_markdown, is_mermaid = suffix == MARKDOWN_SUFFIX, have_one_reader(suffix, ".mmd")
    if is_markdown and is_claimed:
        return
    is_xml = suffix == ".xml" and head.lstrip().startswith("<")
    fences = [] if is_xml else _outside_quotes(_MERMAID_FENCE, head)
    if len(fences) > 1 and not is_markdown and (is_mermaid or not is_claimed):
        yield catalogue.MARKDOWN, fences[0]
    # Markdown may show any format in a fence, or below a heading; elsewhere a fence was pasted with the text.
    start = _past(r"\s*+" if is_markdown else f"(?:{_OPENING_FENCE})?{_PREAMBLE}", head, 0)
    if is_markdown and not head.startswith(("#", "<!--"), start):
        start = _past(_PREAMBLE, head, start)
    yield from ((format_, start) for pattern, format_ in _BY_START if _past(pattern, head, start) > start)
    header = (
        _past(_PREAMBLE, head, _past(_FRONT_MATTER, head, start)) if head.startswith("---", start) else start
    )
    if _is_mermaid_header(head, header):
        yield catalogue.MERMAID, header
    has_front_matter = is_markdown and _past(_FRONT_MATTER, head, start) > start
    if not (has_front_matter or have_one_reader(suffix, ".yaml")):
        yield from ((format_, start) for format_ in _structured_formats(head, start))
    if is_claimed and not is_mermaid and suffix != DRAWING_SUFFIX:
        return
    if _is_table(head):
        yield catalogue.TABLE, start
    if is_markdown:
        return
    if fences:
        yield catalogue.MERMAID if is_mermaid else catalogue.MARKDOWN, fences[0]
    if head.lstrip().startswith("<?xml"):
        yield catalogue.OTHER_XML, start
    yield from ((catalogue.MXGRAPH, at) for at in _outside_quotes(f"(?m)^{_MXGRAPH_TAG}", head))
    if not is_xml:
        yield from ((catalogue.MERMAID, at) for at in _outside_quotes(_MERMAID_BELOW_PROSE, head))
    lines = _first_lines(head[start:])
    if lines and 2 * sum(bool(re.match(_MERMAID_LINK, line)) for line in lines) > len(lines):
        yield catalogue.MERMAID_LINKS, start
    has_d2_words = re.search(_D2_CONNECTION, head) and re.search(_D2_ONLY, head)
    if suffix == ".d2" or (has_d2_words and not re.search("-->|->>", head)):
        yield catalogue.D2, start


def _past(pattern: str, text: str, at: int) -> int:
    found = re.compile(pattern).match(text, at)
    return found.end() if found else at


def _outside_quotes(pattern: str, text: str) -> list[int]:
    """Where the first two matches start, unless the first is inside a quoted cell or string."""
    matches = re.finditer(pattern, text)
    starts = [found.start() for _, found in zip(range(2), matches, strict=False)]
    return starts if starts and text.count('"', 0, starts[0]) % 2 == 0 else []


def _first_lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.strip() and line[0] != "#"][:_GLANCED_LINES]


def _is_mermaid_header(head: str, at: int) -> bool:
    header = re.compile(_MERMAID_HEADER, re.MULTILINE).match(head, at)
    if header is None:
        return False
    from formats.mermaid import MODULE_BY_KEYWORD

    word, argument, indented_body = header.groups()
    written = word.lower().removesuffix("-beta").removesuffix("-v2")
    keyword = next((each for each in MODULE_BY_KEYWORD if each.lower() == written), None)
    if keyword is None:
        return False
    is_plain_word = word.isalpha() and keyword.islower()  # `timeline` may as well head a column
    return not is_plain_word or bool(argument or (indented_body and word == keyword)) or "-->" in head


def _structured_formats(head: str, start: int) -> Iterator[Format]:
    is_json = _past(_JSON_START, head, start) > start
    if _past(_YAML_START, head, start) > start:
        if re.search(_COMPOSE_SERVICES, head):
            yield catalogue.COMPOSE
        if not read_as(".yaml", head).unrecognised:
            yield catalogue.JSON_DIAGRAM if is_json else catalogue.YAML
    if is_json:
        yield catalogue.JSON


def _is_table(head: str) -> bool:
    """Even rows that the table reader finds edges in. Comments alone can look like its directives."""
    lines = [re.sub('"[^"]*+"', "", line) for line in _first_lines(head)]
    shapes = Counter((mark, line.count(mark)) for line in lines for mark in ",;\t" if mark in line)
    if 2 * max(shapes.values(), default=0) <= max(len(lines), 2):
        return False
    whole_lines = head if len(head) < _GLANCED_CHARACTERS // 2 else head[: head.rfind("\n")]
    return any(getattr(page.diagram, "edges", None) for page in read_as(".csv", whole_lines).pages)
