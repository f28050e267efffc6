"""Keeps the labels, links and styles of an XML source as written, unless they would do harm or be lost."""

import html
import re
from typing import Final

from formats.diagnostics import Span
from formats.drawio.document import Cell
from formats.findings import Findings, quoted
from formats.markup import is_safe_link

# What the editor's own sanitizer lets through as formatting, as people meet it in saved files.
_SHOWN_TAGS: Final = frozenset(
    """a abbr address article b bdi bdo big blockquote br caption center cite code col colgroup dd del dfn
    div dl dt em figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr i img ins kbd label li mark
    meta nobr o:p ol p pre q s samp section small span strike strong sub sup table tbody td tfoot th
    thead tr tt u ul var wbr""".split()  # noqa: SIM905
)
_TAG: Final = re.compile(
    r"""<(?:/?([a-zA-Z][^\s/<>]*+)((?:[^<>"']++|"[^"]{0,200000}+"|'[^']{0,2000}+')*+)>)?"""
)
_ATTRIBUTE: Final = re.compile(r"""([^\s/=]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S*+)))?""")
_LINKING: Final = ("href", "src", "xlink:href", "background", "action", "formaction")
_NEVER_CLOSED: Final = ("wbr", "col", "p", "li", "tr", "td", "th", "dt", "dd")  # as far as HTML minds
_PATH: Final = r"\\[^n]|[a-zA-Z]:\\n[a-z]"  # a backslash that stands for itself
_BREAK: Final = re.compile(r"(?i)<br\s*+/?>")
_MOST_TAGS: Final = 20_000  # in one label


def mend_lettering(cell: Cell, span: Span, findings: Findings) -> None:
    _trim_style(cell, span, findings)
    link = cell.data.get("link", "")
    if link and not _is_harmless(link):
        findings.safe_link(cell.data.pop("link"), span)
    if "\\n" in cell.value and not re.search(_PATH, cell.value):
        message = f"`\\n` in the label of {quoted(cell.id)} is read as a line break"
        findings.warn("repaired-label", message, span, "write `&#10;`")
        cell.value = cell.value.replace("\\n", "\n")
    if "<" not in cell.value:
        return
    if cell.style.get("html") != "1" and cell.style.get("whiteSpace") != "wrap":
        if not _BREAK.search(cell.value):
            return
        message = f"the label of {quoted(cell.id)} has `<br>`, so it is read as HTML"
        findings.warn("repaired-style", message, span, "add `html=1;` to its style")
        cell.style["html"] = "1"
    cell.value = _harmless_html(cell.value, span, findings)


def _trim_style(cell: Cell, span: Span, findings: Findings) -> None:
    """The editor takes ` fillColor` for another key than `fillColor`, and shows nothing of it."""
    if all(key == key.strip() for key in cell.style):
        return
    if any(key.strip() and key != key.strip() for key in cell.style):
        message = f"the spaces in the style of {quoted(cell.id)} are passed over"
        findings.warn("repaired-style", message, span, "write `key=value;key=value;` without spaces")
    cell.style = {key.strip(): value and value.strip() for key, value in cell.style.items() if key.strip()}


def _is_harmless(url: str) -> bool:
    """The editor's own actions, such as showing a layer, stay within the file."""
    return is_safe_link(url) or url.startswith(("data:action/json,", "data:image/"))


def _harmless_html(label: str, span: Span, findings: Findings) -> str:
    if label.count("<") > _MOST_TAGS:
        message = f"the label has over {_MOST_TAGS:,} tags"
        findings.report("too-large", message, span, "split it over several shapes")
        return ""

    closed_at = {tag[1].lower(): tag.start() for tag in re.finditer(r"</([\w:]++)", label)}

    def checked(tag: re.Match[str]) -> str:
        if tag[1] is None:
            starts_tag = re.match(r"[a-zA-Z/]", label[tag.end() : tag.end() + 1])
            return "&lt;" if starts_tag else "<"
        if tag[1].lower() not in _SHOWN_TAGS or not _is_meant(tag, closed_at):
            message = f"{quoted(tag[0])} is no formatting tag, and is shown as text"
            findings.warn("repaired-label", message, span, "write `&amp;lt;` for its `<`, or remove it")
            return html.escape(tag[0], quote=False)
        attributes = list(_ATTRIBUTE.finditer(tag[2]))
        kept = [each[0] for each in attributes if not _runs_code(each)]
        if len(kept) == len(attributes):
            return tag[0]
        message = f"scripts and unsafe links are taken out of {quoted(tag[0])}"
        findings.warn("unsafe-link", message, span, "remove them")
        return f"<{' '.join([tag[1], *kept])}>"

    return _TAG.sub(checked, label)


def _is_meant(tag: re.Match[str], closed_at: dict[str, int]) -> bool:
    """As formatting, unlike those of `List<Address>` and `a<b and c>d`, which nothing closes."""
    name, label = tag[1], tag.string
    if tag.start() <= closed_at.get(name.lower(), -1) or name.lower() in ("br", "hr") or "=" in tag[2]:
        return True
    starts_word = label[tag.start() - 1 : tag.start()] in ("", " ", "\n", ">")
    formats_something = starts_word and bool(label[tag.end() : tag.end() + 1].strip())
    return name.islower() and not tag[2].strip(" /") and (name in _NEVER_CLOSED or formats_something)


def _runs_code(attribute: re.Match[str]) -> bool:
    name, value = attribute[1].lower(), html.unescape(attribute[2] or attribute[3] or attribute[4] or "")
    if name in _LINKING:
        return bool(value) and not _is_harmless(value.strip())
    return name.startswith("on") or name == "http-equiv"
