"""The texts of the reference: `guides/NAME.md`, and `codes/PREFIX.toml` with a table for each code."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Final

_FOLDER: Final = Path(__file__).parent
_SUFFIX_BY_PREFIX: Final = {
    "mermaid": ".mmd",
    "markdown": ".md",
    "csv": ".csv",
    "xml": ".xml",
    "drawio": ".drawio",
}


@dataclass(frozen=True, slots=True)
class Entry:
    """The keys of a code's table. `code` and `suffix` follow from the prefix, unless the table has them."""

    code: str
    means: str
    fix: str
    suffix: str  # of the file that holds `example` or `corrected`
    severity: str | None = None  # in the `standard` profile; None if it varies
    example: str | None = None  # a whole source that gives the code; for `config.*`, a whole config
    corrected: str | None = None  # the same, mended
    config: str | None = None  # the watch_config.yaml beside both


def prefixes() -> list[str]:
    return sorted(file.stem for file in (_FOLDER / "codes").glob("*.toml"))


@cache
def entries_of(prefix: str) -> tuple[Entry, ...]:
    tables = tomllib.loads((_FOLDER / "codes" / f"{prefix}.toml").read_text(encoding="utf-8"))
    suffix = _SUFFIX_BY_PREFIX.get(prefix, ".yaml")
    return tuple(
        Entry(**{"code": f"{prefix}.{name}", "suffix": suffix} | table) for name, table in tables.items()
    )


def entries_by_code() -> dict[str, Entry]:
    return {entry.code: entry for prefix in prefixes() for entry in entries_of(prefix)}


def guide_names() -> list[str]:
    return sorted(file.stem for file in (_FOLDER / "guides").glob("*.md"))


def guide(name: str) -> str:
    return (_FOLDER / "guides" / f"{name}.md").read_text(encoding="utf-8")
