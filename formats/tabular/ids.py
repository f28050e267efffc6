"""Ids for rows that have none. They come from the row's text, so sorting a sheet changes nothing."""

import zlib
from collections import Counter
from collections.abc import Container, Sequence
from typing import Final

MAX_ID_CHARACTERS: Final = 200


def short_id(text: str) -> str:
    """Each edge repeats the ids of its ends, so a long one would fill the file."""
    if len(text) <= MAX_ID_CHARACTERS:
        return text
    return f"{text[:MAX_ID_CHARACTERS]}…{zlib.crc32(text.encode()):08x}"


def unused_id(wanted: str, taken: Container[str]) -> str:
    while wanted in taken:
        wanted += "_"
    return wanted


def ids_from_text(texts: Sequence[str], qualifiers: Sequence[str], taken: set[str]) -> list[str]:
    """Equal texts are told apart by their qualifiers; only rows that are alike in both are numbered."""
    names = [" ".join(short_id(text).split()) or "unnamed" for text in texts]
    uses = Counter(names)
    seen: Counter[str] = Counter()
    ids = []
    for name, qualifier in zip(names, qualifiers, strict=True):
        wanted = f"{name} ({qualifier})" if uses[name] > 1 and qualifier else name
        seen[wanted] += 1
        ids.append(unused_id(wanted if seen[wanted] == 1 else f"{wanted} {seen[wanted]}", taken))
        taken.add(ids[-1])
    return ids
