"""The types of value in a YAML diagram. Each knows how it is read and how JSON Schema says it."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Final, NamedTuple

from formats.colours import COLOUR_NAMES, parse_colour
from formats.findings import quoted
from formats.graphs import DATA_NAME_PATTERN, MAX_COORDINATE_PX, RESERVED_DATA_NAMES, data_name
from formats.markup import printable
from formats.structured.fields import Fields, folded_word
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


def integer(minimum: float, maximum: float) -> Type:
    bounds = {"minimum": minimum, "maximum": maximum}
    return Type(partial(Fields.integer, minimum=minimum, maximum=maximum), {"type": "integer", **bounds})


def pixels(minimum: float, maximum: float, *, is_whole: bool = False) -> Type:
    """A number, which may have `px` after it at the cost of a warning."""
    bare = (integer if is_whole else number)(minimum, maximum)

    def read(fields: Fields, value: Value, what: str) -> object:
        if isinstance(value, Scalar) and (length := re.fullmatch(r"([\d.]{1,20}) ?px", value.text)):
            value = _in_other_words(fields, value, length[1])
        return bare.read(fields, value, what)

    return Type(read, bare.schema)


def choice(choices: Iterable[str], synonyms: Mapping[str, str] = {}) -> Type:
    """`synonyms` are folded words, each with its choice. They cost a warning, as other spellings do."""
    own = list(choices)
    meanings = {**synonyms, **{folded_word(word): word for word in own}}

    def read(fields: Fields, value: Value, what: str) -> object:
        meant = meanings.get(folded_word(value.text)) if isinstance(value, Scalar) else None
        if isinstance(value, Scalar) and meant and meant != value.text.casefold():
            value = _in_other_words(fields, value, meant)
        return fields.choice(value, what, own, synonyms)

    return Type(read, {"enum": [str(word) for word in own]})


def _in_other_words(fields: Fields, value: Scalar, own: str) -> Scalar:
    fields.warn("other-word", f"{quoted(value.text)} is read as `{own}`", value.span, f"write `{own}`")
    return Scalar(own, value.span)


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
        fields.wrong_type(
            value,
            what,
            "a colour",
            *fields.spelling(text, COLOUR_NAMES),
            'write a CSS colour such as `teal` or `"#0b7285"`',
        )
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


def read_datum(fields: Fields, value: Value, what: str) -> str | None:
    """A cell's data is text, so a list is joined with commas."""
    if isinstance(value, Items):
        return ", ".join(_read_text(fields, item, f"an item of {what}") or "" for item in value.items)
    return _read_text(fields, value, what)


def _read_data(fields: Fields, value: Value, what: str) -> dict[str, str]:
    data = {}
    written = fields.mapping(value, what)
    for name, entry in written.entries.items():
        if name != data_name(name):
            message = f"draw.io cannot hold data that is called {quoted(name)}"
            fields.report("bad-data-name", message, written.key_spans[name], f"write `{data_name(name)}`")
        elif (text := read_datum(fields, entry, quoted(name))) is not None:
            data[name] = text
    return data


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
        "additionalProperties": {"anyOf": [TEXT.schema, {"type": "array", "items": TEXT.schema}]},
    },
)
