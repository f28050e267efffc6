"""Maps with a fixed set of keys, and how a misspelt key is told from free data."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Final, NamedTuple

from formats.findings import quoted
from formats.graphs import RESERVED_DATA_NAMES
from formats.structured.fields import Fields
from formats.structured.value_types import TEXT, Type
from formats.structured.values import Map, Scalar, Value

EXTENSION_PREFIX: Final = "x-"
FREE_KEY_PATTERN: Final = "^[a-z][A-Za-z0-9_-]*$"

_SHORTEST_MISSPELLABLE: Final = 3  # `ip` is no misspelling of `id`
_MAX_KEY_CHARACTERS: Final = 40
# When one of these is misspelt its value is read all the same, or all that refers to it would fail too.
_REFERRED_TO: Final = ("id", "nodes", "children", "lanes", "styles", "edges", "pages")

Chosen = dict[str, Any]
"""The keys that a map sets without a mistake, each with what its type reads."""


class Key(NamedTuple):
    type: Type
    description: str
    mistaken_for: tuple[str, ...] = ()  # what people write when they mean this key


@dataclass(frozen=True)
class Record:
    what: str
    keys: Mapping[str, Key]
    required: tuple[str, ...] = ()
    takes_data: bool = False  # whether further keys, such as `owner`, are data
    not_data: Mapping[str, str] = field(default_factory=dict)  # keys meant to draw something, with a fix
    takes_extensions: bool = False  # whether `x-` keys, which hold anchors, are passed over

    @cached_property
    def near_misses(self) -> dict[str, str]:
        """What is taken for a mistake, with `.` for any one character, and the key that it stands for."""
        slips = {slip: name for name in reversed(list(self.keys)) for slip in _slips(name)}
        words = ((word, name) for name, key in self.keys.items() for word in key.mistaken_for)
        return slips | {spelling: name for word, name in words for spelling in spellings(word)}

    def meant(self, written: str) -> str | None:
        """The key that `written` is one slip away from, or another word for."""
        if len(written) > _MAX_KEY_CHARACTERS:
            return None
        blanked = (f"{written[:index]}.{written[index + 1 :]}" for index in range(len(written)))
        return next(filter(None, map(self.near_misses.get, (written, *blanked))), None)

    def read(self, fields: Fields, value: Value | None) -> Chosen:
        written = fields.mapping(value, self.what)
        chosen: Chosen = {}
        free: dict[str, object] = {}
        named = set(written.entries)
        cut_off = self._report_cut_texts(fields, written)
        for name, entry in written.entries.items():
            if name in cut_off:
                continue
            if name not in self.keys:
                if self._is_data(name, entry):
                    free[name] = TEXT.read(fields, entry, quoted(name))
                    continue
                name = self._unknown(fields, written, name)
                named.add(name)
                if name not in _REFERRED_TO or name in written.entries:
                    continue
            if (result := self.keys[name].type.read(fields, entry, f"`{name}`")) is not None:
                chosen[name] = result
        if missing := [f"`{name}`" for name in self.required if name not in named]:
            message = f"{self.what} needs {' and '.join(missing)}"
            fields.report("missing-key", message, written.span, f"add {' and '.join(missing)}")
        for name in free.keys() & chosen.get("data", ()):
            message = f"{quoted(name)} is also set under `data`"
            fields.report("duplicate-key", message, written.key_spans[name], "remove one of the two")
        if free:
            chosen["data"] = free | chosen.get("data", {})
        return chosen

    def _report_cut_texts(self, fields: Fields, written: Map) -> set[str]:
        """In `{label: Hello, world}` YAML takes `world` for a key. Gives all such keys."""
        tails: dict[str, list[str]] = {}
        holder = None
        for name, entry in written.entries.items():
            is_beside = holder is not None and written.key_spans[holder].line == written.key_spans[name].line
            is_tail = entry.is_empty and name not in self.keys and not re.match(r"\w+:\S", name)
            if holder is not None and is_beside and is_tail:
                tails.setdefault(holder, []).append(name)
            else:
                holder = name if isinstance(entry, Scalar) and entry.is_plain and entry.text else None
        for name, tail in tails.items():
            start = written.entries[name]
            assert isinstance(start, Scalar)
            mended = f'{name}: "{", ".join([start.text, *tail])}"'
            fixes = [f"put text that holds a comma in quotes: {quoted(mended)}"]
            fixes += [f"or write `{meant}`, with a value" for meant in [self.meant(tail[0])] if meant]
            fields.unknown_key(tail[0], written.key_spans[tail[0]], self.what, self.keys, *fixes)
        return {name for tail in tails.values() for name in tail}

    def _is_data(self, name: str, entry: Value) -> bool:
        return (
            self.takes_data
            and isinstance(entry, Scalar)
            and not entry.is_empty
            and re.fullmatch(FREE_KEY_PATTERN, name) is not None
            and name not in self.not_data
            and name not in RESERVED_DATA_NAMES
            and not self.meant(name)
        )

    def _unknown(self, fields: Fields, written: Map, name: str) -> str:
        """Report the key, and give the one that was meant, if any."""
        if self.takes_extensions and name.startswith(EXTENSION_PREFIX):
            return ""
        entry = written.entries[name]
        meant = name.lower() if name.lower() in self.keys else self.meant(name)
        fixes = [f"write `{meant}`"] if meant else list(fields.spelling(name, self.keys))
        if name in self.not_data:
            fixes = [self.not_data[name]]
        elif entry.is_empty and not meant:
            fixes.insert(0, "put a space after each colon, and text that holds a comma in quotes")
        elif self.takes_data and isinstance(entry, Scalar):
            fixes.append("if it is your own data, move it under `data:`")
        elif self.takes_data and not meant:
            fixes.append("if it is a node inside this one, move it under `children:`")
        elif self.takes_extensions and not meant:
            fixes.append(f"if it only holds anchors, call it {quoted(EXTENSION_PREFIX + name)}")
        fields.unknown_key(name, written.key_spans[name], self.what, self.keys, *fixes)
        return meant or ""


def spellings(word: str) -> list[str]:
    """`two_way` is also written `twoWay`, `two-way` and `twoway`."""
    return list(dict.fromkeys([word, _camel_case(word), word.replace("_", "-"), word.replace("_", "")]))


def _camel_case(name: str) -> str:
    return re.sub("_(.)", lambda found: found[1].upper(), name)


def _slips(name: str) -> Iterator[str]:
    """`name` with one character dropped, changed or added, or with two swapped, or in camel case."""
    if len(name) < _SHORTEST_MISSPELLABLE:
        return
    yield f"{name}."
    yield _camel_case(name)
    for index in range(len(name)):
        before, after = name[:index], name[index + 1 :]
        yield from (before + after, f"{before}.{after}", f"{before}.{name[index:]}")
        yield before + after[:1] + name[index] + after[1:]
