"""The JSON object of a `json` statement, as a table of its keys and values."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Final

from formats.diagram import Column, Node, Record, RecordKind, Row
from formats.markup import from_text, printable
from formats.mermaid.source import STATEMENT_MARKS, Refusal, Source

_DECODER: Final = json.JSONDecoder(parse_float=str, parse_int=str)  # numbers are shown as written


def read_table(source: Source, node: Node) -> None:
    """Read the object at the cursor."""
    at = source.position
    try:
        value, source.position = _DECODER.raw_decode(source.text, at)
        cells = list(islice(_flattened(value, ""), source.limits.rows + 1)) if value else []
    except json.JSONDecodeError as fault:
        fix = 'write it as `{"key": "value"}`'
        raise Refusal("syntax", f"this is not JSON: {fault.msg.lower()}", fault.pos, fix) from None
    except RecursionError:
        raise source.too_deep(at) from None
    if len(cells) > source.limits.rows:
        raise source.too_many("rows in a table", "rows", at)
    source.spend(at, len(cells) * STATEMENT_MARKS)
    rows = [
        Row(printable(key), source.span(at), {Column.FIELD: from_text(key), Column.TEXT: from_text(text)})
        for key, text in cells
    ]
    node.record = Record(RecordKind.ENTITY, [rows] if rows else [])


def _flattened(value: object, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and value:
        for key, inner in value.items():
            yield from _flattened(inner, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and any(isinstance(inner, dict | list) for inner in value):
        for index, inner in enumerate(value):
            yield from _flattened(inner, f"{path}[{index}]")
    else:
        items = value if isinstance(value, list) and value else [value]
        yield path, ", ".join(item if isinstance(item, str) else json.dumps(item) for item in items)
