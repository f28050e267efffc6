"""Reads the config's `columns`, which says what the headers of a spreadsheet mean."""

from formats.structured.tree import Fields, Value


def read_columns(fields: Fields, value: Value, what: str) -> object:
    entries = fields.mapping(value, what).entries
    return tuple((role, header.text) for role, each in entries.items() for header in fields.texts(each, what))
