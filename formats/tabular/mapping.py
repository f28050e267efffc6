"""The config's `columns`, which says what a spreadsheet's own headers mean."""

import json
import re
from collections.abc import Container, Mapping, Sequence
from typing import Final, NamedTuple

from formats.tabular.columns import (
    ENDS,
    MANAGER_ROLES,
    MAX_NAME_CHARACTERS,
    ONLY_IN_EDGE_LISTS,
    ONLY_IN_HIERARCHIES,
    Columns,
    Meaning,
    Role,
    find_columns,
    is_edge_list,
    is_hierarchy,
    letters_of,
    meaning_of,
    word_for,
)
from formats.tabular.spellings import folded

# Built-in columns that would be used in place of a mapped one.
_RIVALS: Final[Mapping[Meaning, tuple[Role, ...]]] = {
    Role.RELATION: (Role.LABEL,),
    **dict.fromkeys(MANAGER_ROLES, MANAGER_ROLES),
}
_JOIN_A_HIERARCHY: Final = (Role.ID, Role.NAME, *MANAGER_ROLES)


class Senses(NamedTuple):
    columns: Columns
    mapped: Container[Meaning]  # by the config, so that their cells cannot suggest otherwise


def header_key(name: str) -> str:
    return folded(name[:MAX_NAME_CHARACTERS])


def find_senses(names: list[str], mapping: Sequence[tuple[str, str]]) -> Senses:
    """One mapping serves a folder of tables, so what it says of edge lists leaves hierarchies alone."""
    mapped = _mapped_columns(names, mapping)
    if not mapped:
        return Senses(find_columns(names), ())
    edges = _overlaid(names, _without(mapped, ONLY_IN_HIERARCHIES))
    tree = _overlaid(names, _without(mapped, ONLY_IN_EDGE_LISTS))
    says_edges = is_edge_list(edges) and any(role in mapped for role in ENDS)
    says_tree = is_hierarchy(tree) and any(role in mapped for role in _JOIN_A_HIERARCHY)
    if says_edges:
        edges = _without(edges, ONLY_IN_HIERARCHIES)
    if says_tree:
        tree = _without(tree, ONLY_IN_EDGE_LISTS)
        return Senses(edges | tree if says_edges else tree, mapped)
    return Senses(tree if is_hierarchy(tree) and not says_edges else edges, mapped)


def config_entry(headers: Mapping[Meaning, str]) -> str:
    """As it is written in the config."""
    entries = (f"{word_for(meaning)}: {_yaml_text(name)}" for meaning, name in headers.items())
    return f"`columns: {{{', '.join(entries)}}}`"


def _yaml_text(name: str) -> str:
    text = " ".join(name[:MAX_NAME_CHARACTERS].split())
    is_plain = re.fullmatch(r"\w[\w ./()-]*", text) and text != "null"
    return text if is_plain else json.dumps(text, ensure_ascii=False).replace("`", r"\x60")


def _mapped_columns(names: list[str], mapping: Sequence[tuple[str, str]]) -> Columns:
    """Of several headers for one meaning, the first that the table has counts."""
    if not mapping:
        return {}
    backwards = list(enumerate(names))[::-1]
    by_key = {header_key(name): index for index, name in backwards}
    by_letters = {letters: index for index, name in backwards if (letters := letters_of(name))}
    claimed = {by_key.get(header_key(header)) for _, header in mapping}
    columns: Columns = {}
    for word, header in mapping:
        index = by_key.get(header_key(header))
        if index is None and by_letters.get(letters_of(header)) not in claimed:
            index = by_letters.get(letters_of(header))
        if index is not None and (meaning := meaning_of(word)):
            columns.setdefault(meaning, index)
    return columns


def _overlaid(names: list[str], mapped: Columns) -> Columns:
    others = ["" if index in mapped.values() else name for index, name in enumerate(names)]
    built_in = find_columns(others, has_end=any(role in mapped for role in ENDS))
    rivals = [role for meaning in mapped for role in _RIVALS.get(meaning, ())]
    if Role.GIVEN in mapped and Role.FAMILY in mapped:
        rivals.append(Role.NAME)
    return _without(built_in, rivals) | mapped


def _without(columns: Columns, meanings: Container[Meaning]) -> Columns:
    return {meaning: index for meaning, index in columns.items() if meaning not in meanings}
