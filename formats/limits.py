"""The largest input that drawd takes. Past a limit a reader refuses at once and names it."""

from dataclasses import dataclass
from typing import Final

MEGABYTE: Final = 1_000_000


@dataclass(frozen=True, slots=True)
class Limits:
    """Each field is a key below `limits` in the config."""

    source_mb: int = 10
    nodes: int = 10_000  # on a page, containers included
    edges: int = 20_000  # on a page
    rows: int = 20_000  # of all the classes or tables on a page
    nesting: int = 64  # containers within containers
    label: int = 10_000  # the characters that one label or title shows
    expanded_mb: int = 30  # what the aliases, templates or compressed pages of one file come to

    @property
    def source_bytes(self) -> int:
        return self.source_mb * MEGABYTE

    @property
    def expanded_bytes(self) -> int:
        return self.expanded_mb * MEGABYTE


DEFAULT_LIMITS: Final = Limits()


def raise_limit(key: str) -> str:
    """The last fix of a refusal. `key` is a field of `Limits`."""
    return f"or raise `limits.{key}` in watch_config.yaml"
