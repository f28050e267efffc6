"""Reads the config's `columns`, which says what the headers of a spreadsheet mean."""

from typing import Final

from formats.findings import quoted
from formats.structured.tree import Fields, Scalar, Value

_OPPOSITES: Final = (("from", "to"), ("name", "manager"), ("id", "manager"), ("id", "manager id"))


def read_columns(fields: Fields, value: Value, what: str) -> object:
    # Most configs have no `columns`, and do without the reader of tables.
    from formats.tabular.columns import MEANINGS, meaning_of, word_for
    from formats.tabular.mapping import header_key

    written = fields.mapping(value, what)
    columns: dict[tuple[str, str], Scalar] = {}
    for key, entry in written.entries.items():
        if meaning := meaning_of(key):
            columns |= {
                (word_for(meaning), header_key(each.text)): each for each in _headers(fields, entry, key)
            }
        else:
            meant = meaning_of(entry.text) if isinstance(entry, Scalar) else None
            known = list(map(word_for, MEANINGS))
            fixes = [f"put the meaning first: {quoted(f'{word_for(meant)}: {key}')}"] if meant else []
            fields.unknown_key(key, written.key_spans[key], what, known, *fields.spelling(key, known), *fixes)
    for (word, key), header in columns.items():
        for other in (first for first, second in _OPPOSITES if second == word and (first, key) in columns):
            message = f"{quoted(header.text)} cannot mean both `{other}` and `{word}`"
            fields.report("bad-choice", message, header.span, "name another column for one of them")
    return tuple((word, header.text) for (word, _), header in columns.items())


def _headers(fields: Fields, entry: Value, key: str) -> list[Scalar]:
    headers = [entry] if isinstance(entry, Scalar) else fields.texts(entry, quoted(key))
    for header in headers:
        if not header.text.strip():
            fix = "write the header, in quotes if it starts with `#`"
            fields.wrong_type(header, quoted(key), "the header of a column", fix)
    return headers
