"""The types of value in a YAML diagram. Each knows how it is read and how JSON Schema says it."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Final, NamedTuple

from formats.colours import parse_colour
from formats.findings import quoted
from formats.graphs import DATA_NAME_PATTERN, MAX_COORDINATE_PX, RESERVED_DATA_NAMES, data_name
from formats.limits import MAX_EDGES
from formats.markup import printable
from formats.structured.fields import Fields
from formats.structured.values import Items, Map, Scalar, Value

Schema = dict[str, object]


class Type(NamedTuple):
    read: Callable[[Fields, Value, str], object]  # gives None for a mistake, which it has reported
    schema: Mapping[str, object]


def part(name: str) -> Type:
    """A value that the reader takes apart itself. `name` is that of its definition in the schema."""
    return Type(lambda fields, value, what: value, {"$ref": f"#/definitions/{name}"})


def number(minimum: float, maximum: float) -> Type:
    bounds = {"minimum": minimum, "maximum": maximum}
    return Type(partial(Fields.number, minimum=minimum, maximum=maximum), {"type": "number", **bounds})


def integer(minimum: int, maximum: int) -> Type:
    bounds = {"minimum": minimum, "maximum": maximum}
    return Type(partial(Fields.integer, minimum=minimum, maximum=maximum), {"type": "integer", **bounds})


def choice(choices: Iterable[str]) -> Type:
    return Type(partial(Fields.choice, choices=choices), {"enum": [str(word) for word in choices]})


def _read_text(fields: Fields, value: Value, what: str) -> str | None:
    text = fields.text(value, what)
    if text and isinstance(value, Scalar) and value.is_cut:
        message = f"the text ends after {quoted(text)}, because ` #` starts a comment"
        fields.warn("cut-text", message, value.span, "put all of the text in quotes, or a space after `#`")
    return text and printable(text).rstrip("\n")  # a block of lines ends in a line break


def _read_name(fields: Fields, value: Value, what: str) -> Value | None:
    text = fields.text(value, what)
    if text == "":
        fields.wrong_type(value, what, "a name")
    return value if text else None


def _read_colour(fields: Fields, value: Value, what: str) -> tuple[str, float] | None:
    text = fields.text(value, what)
    colour = None if text is None else parse_colour(text)
    if text is not None and colour is None:
        fields.wrong_type(value, what, "a colour", 'write a CSS colour such as `teal` or `"#0b7285"`')
    return colour


def _read_link(fields: Fields, value: Value, what: str) -> str | None:
    return fields.safe_link(_read_text(fields, value, what), value.span)


def _read_position(fields: Fields, value: Value, what: str) -> tuple[object, ...] | None:
    if isinstance(value, Items) and len(value.items) == 2:
        pair = value.items
    elif isinstance(value, Map) and value.entries.keys() == {"x", "y"}:
        pair = [value.entries["x"], value.entries["y"]]
    else:
        fields.wrong_type(value, what, "two numbers", "write `[x, y]`")
        return None
    position = tuple(_COORDINATE.read(fields, item, "a coordinate") for item in pair)
    return None if None in position else position


def _read_data(fields: Fields, value: Value, what: str) -> dict[str, str]:
    data = {}
    written = fields.mapping(value, what)
    for name, entry in written.entries.items():
        if name != data_name(name):
            message = f"draw.io cannot hold data that is called {quoted(name)}"
            fields.report("bad-data-name", message, written.key_spans[name], f"write `{data_name(name)}`")
        elif (text := _read_text(fields, entry, quoted(name))) is not None:
            data[name] = text
    return data


ARROW_PATTERN: Final = r"(<--?>|--?>|<--?| -- )"


def split_at_arrows(text: Scalar) -> tuple[list[Scalar], list[str]]:
    """The ids and the arrows between them, up to the first arrow that is past the limit."""
    ends, pieces = [], re.split(ARROW_PATTERN, text.text, maxsplit=MAX_EDGES + 1)
    column = text.span.column + (not text.is_plain)
    for index, piece in enumerate(pieces):
        if index % 2 == 0:
            span = text.span._replace(column=column + len(piece) - len(piece.lstrip()))
            ends.append(Scalar(piece.strip(), span))
        column += len(piece)
    return ends, pieces[1::2]


# Other tools resolve `1.10` and `no` before they validate, so to them text may be of any of these types.
TEXT: Final = Type(_read_text, {"type": ["string", "number", "boolean"]})
NAME: Final = Type(_read_name, {**TEXT.schema, "minLength": 1})
BOOLEAN: Final = Type(Fields.boolean, {"type": "boolean"})
COLOUR: Final = Type(_read_colour, {"type": "string"})
LINK: Final = Type(_read_link, TEXT.schema)
_COORDINATE: Final = number(-MAX_COORDINATE_PX, MAX_COORDINATE_PX)
POSITION: Final = Type(
    _read_position,
    {
        "type": ["array", "object"],
        "items": _COORDINATE.schema,
        "minItems": 2,
        "maxItems": 2,
        "properties": {"x": _COORDINATE.schema, "y": _COORDINATE.schema},
        "required": ["x", "y"],
        "additionalProperties": False,
    },
)
DATA: Final = Type(
    _read_data,
    {
        "type": ["object", "null"],
        "propertyNames": {"pattern": DATA_NAME_PATTERN, "not": {"enum": list(RESERVED_DATA_NAMES)}},
        "additionalProperties": TEXT.schema,
    },
)
