"""The JSON Schema of YAML diagrams, for editors and agents."""

from formats.graphs import RESERVED_DATA_NAMES
from formats.structured import keys
from formats.structured.records import EXTENSION_PREFIX, FREE_KEY_PATTERN, Record
from formats.structured.value_types import ARROW_PATTERN, NAME, TEXT, Schema


def json_schema() -> Schema:
    """It covers keys and types. Whether ids exist, and what is a colour, only the reader can tell."""
    has_content = [{"required": [name]} for name in ("nodes", "edges", "lanes")]
    only_pages = {"required": ["pages"], "propertyNames": {"not": {"enum": list(keys.CONTENT)}}}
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
    return {
        "nodes": {
            "type": ["object", "array", "null"],
            "additionalProperties": {"anyOf": [nothing, TEXT.schema, _record(keys.NODE)]},
            "items": {"anyOf": [NAME.schema, _record(keys.LISTED_NODE)]},
        },
        "edges": {
            **arrows,
            "type": ["object", "array", "null"],
            "items": {"anyOf": [arrow, {**arrows, "minProperties": 1}, _record(keys.EDGE)]},
        },
        "rows": {"anyOf": [nothing, row, {"type": "array", "items": row}]},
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
    schema: Schema = {"type": "object", "properties": properties, "additionalProperties": False}
    if record.required:
        schema["required"] = list(record.required)
    if record.takes_extensions:
        schema["patternProperties"] = {f"^{EXTENSION_PREFIX}": True}
    if record.takes_data:
        refused = "|".join([*record.near_misses, *record.not_data, *RESERVED_DATA_NAMES])
        free_key = {"pattern": FREE_KEY_PATTERN, "not": {"pattern": f"^({refused})$"}}
        schema["propertyNames"] = {"anyOf": [{"enum": list(record.keys)}, free_key]}
        schema["additionalProperties"] = TEXT.schema
    return schema
