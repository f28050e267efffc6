"""The keys of the `x-drawd` maps in a Compose file."""

from dataclasses import replace
from typing import Final

from formats.structured import keys
from formats.structured.records import Key, Record
from formats.structured.value_types import DATA, part

EXTENSION: Final = "x-drawd"
HIDEABLE: Final = ("ports", "volumes", "binds", "networks")


def _without(record: Record, *names: str) -> Record:
    """They are refused rather than taken for data."""
    kept = {name: key for name, key in record.keys.items() if name not in names}
    not_data = {**record.not_data, **dict.fromkeys(names, "remove it: a Compose file cannot set it")}
    return replace(record, what=f"`{EXTENSION}`", keys=kept, not_data=not_data)


NODE: Final = _without(keys.NODE, "children", "parent", "lane", "style")
EDGE: Final = replace(_without(keys.ARROW_EDGE, "id", "style", "data"), takes_data=False)
PROJECT: Final = Record(
    f"`{EXTENSION}`",
    {
        **keys.SETTINGS,
        "hide": Key(part("hide"), "What is left out of the diagram."),
        "data": Key(DATA, "Data for every service and volume that does not set its own."),
    },
    takes_data=True,
)
