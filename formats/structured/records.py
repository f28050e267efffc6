"""Maps with a fixed set of keys, and how a misspelt key is told from free data."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, Final, NamedTuple

from formats.diagnostics import Diagnostic, has_errors, is_slip, slips
from formats.findings import quoted
from formats.graphs import RESERVED_DATA_NAMES
from formats.structured.fields import Fields, folded_word
from formats.structured.synonyms import Habits
from formats.structured.value_types import Type, read_datum
from formats.structured.values import Items, Map, Scalar, Value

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
    aliases: tuple[str, ...] = ()  # as good as its name
    block_words: tuple[str, ...] = ()  # like `mistaken_for`, but with a text value they are data


@dataclass(frozen=True)
class Record:
    what: str
    keys: Mapping[str, Key]
    required: tuple[str, ...] = ()
    takes_data: bool = False  # whether further keys, such as `owner`, are data
    not_data: Mapping[str, str] = field(default_factory=dict)  # keys meant to draw something, with a fix
    takes_extensions: bool = False  # whether `x-` keys, which hold anchors, are passed over
    habits: Habits = field(default_factory=dict)

    @cached_property
    def aliases(self) -> dict[str, str]:
        return {alias: name for name, key in self.keys.items() for alias in key.aliases}

    @cached_property
    def _other_words(self) -> dict[str, list[str]]:
        """Folded words, each with the keys that it may stand for."""
        words: dict[str, list[str]] = {}
        for name, key in self.keys.items():
            for word in (name, *key.aliases, *key.mistaken_for, *key.block_words):
                words.setdefault(folded_word(word), []).append(name)
        return words

    def own_key(self, written: str) -> str | None:
        """The key that `written` is, or is an alias of."""
        return written if written in self.keys else self.aliases.get(written)

    @cached_property
    def near_misses(self) -> dict[str, str]:
        """What is taken for a mistake, with `.` for any one character, and the key that it stands for."""
        slips = {slip: name for name in reversed(list(self.keys)) for slip in _slips(name)}
        words = ((word, name) for name in reversed(list(self.keys)) for word in self.keys[name].mistaken_for)
        return slips | {spelling: name for word, name in words for spelling in spellings(word)}

    def meant(self, written: str) -> str | None:
        """The key that `written` is one slip away from, or another word for."""
        if len(written) > _MAX_KEY_CHARACTERS:
            return None
        return self._meant(written)

    @cached_property
    def _meant(self) -> Callable[[str], str | None]:
        """Most nodes of a file have the same keys."""

        @lru_cache(maxsize=256)
        def meant(written: str) -> str | None:
            blanked = [f"{written[:index]}.{written[index + 1 :]}" for index in range(len(written))]
            return next(filter(None, map(self.near_misses.get, (written, *blanked))), None)

        return meant

    def read(self, fields: Fields, value: Value | None) -> Chosen:
        written = self._in_own_words(fields, fields.mapping(value, self.what))
        chosen: Chosen = {}
        free: dict[str, object] = {}
        named = set(written.entries)
        cut_off = self._report_cut_texts(fields, written)
        for name, entry in written.entries.items():
            if name in cut_off:
                continue
            if name not in self.keys:
                if self._is_data(name, entry):
                    free[name] = self._free_datum(fields, written, name)
                    continue
                name = self._unknown(fields, written, name)
                named.add(name)
                if name not in _REFERRED_TO or name in written.entries:
                    continue
            if (result := self.keys[name].type.read(fields, entry, f"`{name}`")) is not None:
                chosen[name] = result
        if not named.issuperset(self.required):
            self._report_missing(fields, written, [name for name in self.required if name not in named], free)
        for name in free.keys() & chosen.get("data", ()):
            message = f"{quoted(name)} is also set under `data`"
            fields.report("duplicate-key", message, written.key_spans[name], "remove one of the two")
        if free:
            chosen["data"] = free | chosen.get("data", {})
        return chosen

    def _report_missing(self, fields: Fields, written: Map, names: list[str], free: Collection[str]) -> None:
        """`too` may be data beside `to`, but is a slip without it."""
        missing = []
        for name in names:
            if slip := next((key for key in free if is_slip(key, name)), None):
                fields.unknown_key(slip, written.key_spans[slip], self.what, self.keys, f"write `{name}`")
            else:
                missing.append(f"`{name}`")
        if wanted := " and ".join(missing):
            fields.report("missing-key", f"{self.what} needs {wanted}", written.span, f"add {wanted}")

    def _in_own_words(self, fields: Fields, written: Map) -> Map:
        """With drawd's keys for aliases and, at the cost of a warning, for other words that are clear."""
        if written.entries.keys() <= self.keys.keys() and "layout" not in written.entries:
            return written
        written = self._with_position(fields, written)
        own = Map({}, {}, written.span)
        for name, entry in written.entries.items():
            span = written.key_spans[name]
            if meant := self.aliases.get(name):
                entries = {meant: entry}
                if earlier := written.key_spans.get(meant) or own.key_spans.get(meant):
                    message = f"`{name}` means `{meant}`, which is also set on line {earlier.line}"
                    fields.report("duplicate-key", message, max(span, earlier), "keep one of the two")
                    continue
            elif (reworded := self._reworded(fields, name, entry)) and not any(
                key in written.entries or key in own.entries for key in reworded[0]
            ):
                entries, shown, mended = reworded
                message = (
                    f"{quoted(shown)} is read as {quoted(mended)}"
                    if mended
                    else f"{quoted(shown)} is the default"
                )
                fields.warn("other-word", message, span, f"write {quoted(mended)}" if mended else "remove it")
            else:
                entries = {name: entry}
            own.entries |= entries
            own.key_spans |= dict.fromkeys(entries, span)
        return own

    def _with_position(self, fields: Fields, written: Map) -> Map:
        x, y = written.get("x"), written.get("y")
        if x is None or y is None or "position" not in self.keys or "position" in written.entries:
            return written
        span, rest = written.key_spans["x"], written.without("x").without("y")
        fields.warn("other-word", "`x` and `y` are read as `position`", span, "write `position: [x, y]`")
        return Map(
            rest.entries | {"position": Items([x, y], span)}, rest.key_spans | {"position": span}, span
        )

    def _reworded(self, fields: Fields, name: str, entry: Value) -> tuple[dict[str, Value], str, str] | None:
        """The entries that one stands for, and how it is written and should be."""
        word = folded_word(name)
        if isinstance(entry, Scalar) and (word, folded_word(entry.text)) in self.habits:
            habit = self.habits[word, folded_word(entry.text)]
            mended = ", ".join(f"{key}: {text}" for key, text in habit.items())
            return (
                {key: Scalar(text, entry.span) for key, text in habit.items()},
                f"{name}: {entry.text}",
                mended,
            )
        if name in self.keys or entry.is_empty or (isinstance(entry, Scalar) and self._is_data(name, entry)):
            return None
        fitting = (key for key in self._other_words.get(word, ()) if not self._misfit(fields, key, entry))
        return next((({key: entry}, name, key) for key in fitting), None)

    def _misfit(self, fields: Fields, key: str, entry: Value) -> Diagnostic | None:
        """What would be wrong with the value under this key."""
        trial = fields.trial()
        self.keys[key].type.read(trial, entry, f"`{key}`")
        return next((found for found in trial.diagnostics if has_errors([found])), None)

    def _free_datum(self, fields: Fields, written: Map, name: str) -> str | None:
        if isinstance(written.entries[name], Items):
            message = f"the list {quoted(name)} is kept as data, and is not drawn"
            fixes = ("move it under `data:`", "if it names nodes, write edges or `children`")
            fields.warn("list-as-data", message, written.key_spans[name], *fixes)
        return read_datum(fields, written.entries[name], quoted(name))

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
        texts = entry.items if isinstance(entry, Items) else [entry]
        return (
            self.takes_data
            and all(isinstance(text, Scalar) for text in texts)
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
        if meant and meant in written.entries:
            fixes = [f"remove it, as `{meant}` is set"]
        elif meant and not entry.is_empty and (misfit := self._misfit(fields, meant, entry)):
            fixes = [f"write `{meant}`, and for its value {misfit.fixes[0]}"]
        if name in self.not_data:
            fixes = [self.not_data[name]]
        elif entry.is_empty and not meant:
            fixes.insert(0, "put a space after each colon, and text that holds a comma in quotes")
        elif self.takes_data and isinstance(entry, Scalar):
            fixes.append("if it is your own data, move it under `data:`")
        elif self.takes_data and not meant:
            fixes.append("if it is a node inside this one, move it under `children:`")
        elif self.takes_extensions and not meant:
            fixes.append(f"if it is not to be drawn, call it {quoted(EXTENSION_PREFIX + name)}")
        fields.unknown_key(name, written.key_spans[name], self.what, self.keys, *fixes)
        return meant or ""


def spellings(word: str) -> list[str]:
    """`two_way` is also written `twoWay`, `two-way` and `twoway`."""
    return list(dict.fromkeys([word, _camel_case(word), word.replace("_", "-"), word.replace("_", "")]))


def _camel_case(name: str) -> str:
    return re.sub("_(.)", lambda found: found[1].upper(), name)


def _slips(name: str) -> Iterator[str]:
    if len(name) >= _SHORTEST_MISSPELLABLE:
        yield _camel_case(name)
        yield from slips(name)
