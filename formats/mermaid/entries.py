"""The `{ key: value }` maps of directives and of `@{ … }`: loose JSON, or YAML with a key on each line."""

import re
from typing import Final, NamedTuple

from formats.diagnostics import Span
from formats.findings import quoted
from formats.mermaid.source import Mistake, Source
from formats.mermaid.wrapping import unescaped


class Entry(NamedTuple):
    text: str
    span: Span


Entries = dict[str, Entry]
"""Values by key. The keys of nested maps are joined with dots."""

MAX_KEY_CHARACTERS: Final = 200  # no known key is nearly as long
_MAX_DEPTH: Final = 16
_GAP: Final = r"(?:[\s,]++|#[^\n}]*+)*+"
_KEY: Final = r"""(?:"([^"\n]*+)"|'([^'\n]*+)'|([\w.-]++))[^\S\n]*+(?::[^\S\n]*+|(?=\}))"""
_NESTED: Final = r"\s*+\{"
_VALUE: Final = r"""(?x)
    \s*+ " (?P<double> (?:[^"\\]|\\[\s\S])*+ ) "
  | \s*+ ' (?P<single> (?:[^']|'')*+ ) '
  | (?P<style> [|>] ) [-+]? [^\S\n]*+ \n (?P<block> (?P<indent> [^\S\n]++ ) .*+ (?: \n (?P=indent) .*+ )*+ )
  | (?P<list> \[ [^\[\]]*+ \] )
  | (?!["']) (?P<bare> (?: [^,{}\n\#] | (?<![^\S\n])\# | \#(?![^\S\n])
                         | ,(?! [^\S\n]*+ (?: [}\n] | ["']? [\w.-]++ ["']? [^\S\n]*+ : ) ) )*+ )
"""


def read_entries(source: Source, prefix: str = "", depth: int = 0) -> Entries:
    """Read the map whose `{` is just before the cursor."""
    opens_at = source.position - 1
    entries: Entries = {}
    while source.take(re.compile(_GAP)) and not source.text.startswith("}", source.position):
        source.spend(source.position)
        key = source.take(re.compile(_KEY))
        if not key or depth > _MAX_DEPTH:
            raise _not_an_entry(source, opens_at)
        name = (prefix + (key[1] or key[2] or key[3] or ""))[:MAX_KEY_CHARACTERS]
        if source.take(re.compile(_NESTED)):
            entries |= read_entries(source, f"{name}.", depth + 1)
        elif value := source.take(re.compile(_VALUE)):
            entries[name] = Entry(_text_of(value), source.span(key.start()))
        else:
            raise Mistake("unclosed", "this quote is not closed", source.position, "add the closing quote")
    source.position += 1
    return entries


def _not_an_entry(source: Source, opens_at: int) -> Mistake:
    closes_at = source.text.find("}", source.position)
    if closes_at < 0 or "{" in source.text[source.position + 1 : closes_at]:
        source.position = opens_at
        return Mistake("unclosed", "this `{` is not closed", opens_at, "add `}`")
    at, source.position = source.position, closes_at
    message = f"expected `key: value`, not {quoted(source.text[at:closes_at])}"
    return Mistake("syntax", message, at, 'write entries such as `label: "text"`, with commas between them')


def _text_of(value: re.Match[str]) -> str:
    if value["double"] is not None:
        return unescaped(value["double"])
    if value["single"] is not None:
        return value["single"].replace("''", "'")
    if value["block"]:
        return ("\n" if value["style"] == "|" else " ").join(map(str.strip, value["block"].split("\n")))
    return (value["list"] or value["bare"]).strip()
