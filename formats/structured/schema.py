"""The JSON Schema of YAML diagrams, for editors and agents."""

from formats.graphs import RESERVED_DATA_NAMES
from formats.structured import keys
from formats.structured.arrows import ARROW_PATTERN
from formats.structured.records import EXTENSION_PREFIX, FREE_KEY_PATTERN, Record
from formats.structured.value_types import NAME, TEXT, Schema


def json_schema() -> Schema:
    """It covers keys and types. Whether ids exist, and what is a colour, only the reader can tell."""
    content = [*keys.CONTENT, *keys.PAGE.aliases]
    has_content = [{"required": [name]} for name in content if name not in ("same_row", "tours")]
    only_pages = {"required": ["pages"], "propertyNames": {"not": {"enum": content}}}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "drawd diagram",
        **_record(keys.FILE),
        "anyOf": [only_pages, {"anyOf": has_content, "not": {"required": ["pages"]}}],
        "definitions": _definitions({"anyOf": has_content}),
    }


def _definitions(has_content: Schema) -> Schema:
    nothing = {"type": "null"}
    arrow = {"type": "string", "pattern": ARROW_PATTERN}
    arrows = {
        "type": "object",
        "propertyNames": arrow,
        "additionalProperties": {"anyOf": [nothing, TEXT.schema, _record(keys.ARROW_EDGE)]},
    }
    row = {"type": "array", "items": NAME.schema}
    short_step = {
        "type": "object",
        "additionalProperties": {"anyOf": [nothing, TEXT.schema]},
        "minProperties": 1,
        "maxProperties": 1,
    }
    node = {"$ref": "#/definitions/node"}
    listed_node = {"$ref": "#/definitions/listed_node"}
    nodes = {"type": ["object", "array", "null"], "additionalProperties": node, "items": listed_node}
    return {
        "node": {"anyOf": [nothing, TEXT.schema, _record(keys.NODE)]},
        "listed_node": {"anyOf": [NAME.schema, _record(keys.LISTED_NODE)]},
        "nodes": nodes,
        "groups": {
            **nodes,
            "additionalProperties": {"anyOf": [node, {"type": "array", "items": listed_node}]},
        },
        "edges": {
            **arrows,
            "type": ["object", "array", "null"],
            "items": {"anyOf": [arrow, {**arrows, "minProperties": 1}, _record(keys.EDGE)]},
        },
        "rows": {"anyOf": [nothing, row, {"type": "array", "items": row}]},
        "tours": {
            "type": ["object", "array", "null"],
            "additionalProperties": {"$ref": "#/definitions/steps"},
            "items": _record(keys.TOUR),
        },
        "steps": {
            "type": "array",
            "items": {"anyOf": [NAME.schema, short_step, _record(keys.STEP)]},
            "minItems": 1,
        },
        "shown": {"anyOf": [NAME.schema, {**row, "minItems": 1}]},
        "styles": {
            "type": ["object", "null"],
            "additionalProperties": {"anyOf": [nothing, {"type": "string"}, _record(keys.STYLE)]},
        },
        "style_names": {"anyOf": [nothing, TEXT.schema, {"type": "array", "items": TEXT.schema}]},
        "pages": {
            "type": ["object", "array"],
            "additionalProperties": _record(keys.PAGE) | has_content,
            "minProperties": 1,
            "items": _record(keys.LISTED_PAGE) | has_content,
            "minItems": 1,
        },
    }


def _record(record: Record) -> Schema:
    properties = {}
    for name, key in record.keys.items():
        properties[name] = {"description": key.description, **key.type.schema}
        for alias in key.aliases:
            properties[alias] = {"description": f"The same as `{name}`.", **key.type.schema}
    schema: Schema = {"type": "object", "properties": properties, "additionalProperties": False}
    if bound := [name for name, key in record.keys.items() if key.aliases or name in record.required]:
        schema["allOf"] = [_once(record, name) for name in bound]
    if record.takes_extensions:
        schema["patternProperties"] = {f"^{EXTENSION_PREFIX}": True}
    if record.takes_data:
        refused = "|".join([*record.near_misses, *record.not_data, *RESERVED_DATA_NAMES])
        free_key = {"pattern": FREE_KEY_PATTERN, "not": {"pattern": f"^({refused})$"}}
        schema["propertyNames"] = {"anyOf": [{"enum": list(properties)}, free_key]}
        schema["additionalProperties"] = TEXT.schema
    return schema


def _once(record: Record, name: str) -> Schema:
    """A key is set under one of its names at most, and under exactly one if it is required."""
    ways: list[Schema] = [{"required": [each]} for each in (name, *record.keys[name].aliases)]
    return {"oneOf": ways if name in record.required else [*ways, {"not": {"anyOf": ways}}]}
