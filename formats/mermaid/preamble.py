"""What is no part of any diagram's own syntax: comments, directives and front matter."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from formats.markup import HIDDEN_QUOTE
from formats.mermaid.config import Config
from formats.mermaid.entries import MAX_KEY_CHARACTERS, Entries, Entry, read_entries
from formats.mermaid.source import Mistake, Source
from formats.mermaid.wrapping import unwrap

if TYPE_CHECKING:
    from formats.structured.values import Value

_DIRECTIVE_OR_COMMENT: Final = r"(?m)%%\{|^[^\S\n]*+%%(?!\{).*"
_FRONT_MATTER_RULE: Final = r"(?m)^[ \t]*+---[ \t]*+$"
_PLAIN_TITLE: Final = r"title: ++(\w[^:#\n]*)"
_TAG_WITH_ATTRIBUTES: Final = r"<\w[^<>\n=]*+=[^<>\n]*+>"
_MARKS_PER_YAML_CHARACTER: Final = 2
_CONFIG_DIRECTIVES: Final = ("init", "initialize")


def read_preamble(source: Source) -> Config:
    """Take all of it out of the text, and give what it sets. A directive wins over front matter."""
    unwrap(source)
    directed = _remove_comments_and_directives(source) if "%%" in source.text else {}
    front = _remove_front_matter(source) if source.text.lstrip().startswith("---") else {}
    if '="' in source.text:  # the quotes of an HTML attribute do not end the label around it
        source.spend(0, source.text.count('="'))
        source.text = re.sub(_TAG_WITH_ATTRIBUTES, _hide_quotes, source.text)
    source.position = 0
    return Config(source, front | directed)


def _hide_quotes(tag: re.Match[str]) -> str:
    return re.sub(r'="([^"]*)"', rf"={HIDDEN_QUOTE}\1{HIDDEN_QUOTE}", tag[0])


def _remove_comments_and_directives(source: Source) -> Entries:
    pattern = re.compile(_DIRECTIVE_OR_COMMENT)
    entries: Entries = {}
    ranges = []
    while found := pattern.search(source.text, source.position):
        source.position = found.end()
        source.spend(found.start(), 1)
        if found[0] == "%%{":
            entries |= _read_directive(source, found.start())
        ranges.append((found.start(), source.position))
    source.blank(ranges)
    return entries


def _read_directive(source: Source, at: int) -> Entries:
    closes_at = source.text.find("}%%", at)
    if closes_at < 0 or "%%{" in source.text[at + 1 : closes_at]:
        raise Mistake("unclosed", "this directive is not closed", at, "end it with `}%%`")
    try:
        entries = read_entries(source)
    except Mistake:
        entries = {}
    is_whole, source.position = source.position == closes_at + 1, closes_at + 3
    if not entries or not is_whole:
        fix = 'write it as `%%{init: {"theme": "dark"}}%%`, and check its quotes and braces'
        source.warn("bad-setting", "this directive cannot be read and is passed over", at, fix)
        return {}
    parts = ((*key.partition("."), entry) for key, entry in entries.items())
    return {f"config.{rest if head in _CONFIG_DIRECTIVES else head}": entry for head, _, rest, entry in parts}


def _remove_front_matter(source: Source) -> Entries:
    rule = re.compile(_FRONT_MATTER_RULE)
    opening = rule.search(source.text)
    if not opening or source.text[: opening.start()].strip():
        return {}
    at = source.text.index("---")
    closing = rule.search(source.text, opening.end())
    if not closing:
        raise Mistake("unclosed", "the front matter is not closed", at, "add a line `---` below it")
    first_line = source.text.count("\n", 0, at) + 1
    if first_line > 1:
        source.repair(
            "front-matter", "front matter is read although it is not first", at, "move it to line 1"
        )
    body = source.text[opening.end() : closing.start()]
    source.spend(at, len(body) * _MARKS_PER_YAML_CHARACTER)
    body = re.sub("(?<![^\\s:])\xa0", " ", body)  # no-break spaces, as a web page indents with
    source.blank([(at, closing.end())])
    if title := re.fullmatch(_PLAIN_TITLE, body.strip()):  # the usual case, spared the import of YAML
        return {"title": Entry(title[1], source.span(opening.end() + body.index("title")))}
    return _read_yaml(source, "\n" * (first_line - 1) + body)


def _read_yaml(source: Source, text: str) -> Entries:
    from formats.structured.tree import Fields, load

    fields = Fields("mermaid")
    root = fields.mapping(load(text, fields), "front matter")
    for found in fields.diagnostics:
        source.error(
            "front-matter", found.message, source.place(found.span) if found.span else 0, *found.fixes
        )
    return {key: entry._replace(span=source.place(entry.span)) for key, entry in _flatten(root, "")}


def _flatten(value: "Value", path: str) -> Iterator[tuple[str, Entry]]:
    from formats.structured.values import Map, Scalar

    if isinstance(value, Map):
        for key, inner in value.entries.items():
            yield from _flatten(inner, (f"{path}.{key}" if path else key)[:MAX_KEY_CHARACTERS])
    else:
        yield path, Entry(value.text if isinstance(value, Scalar) else "[…]", value.span)
