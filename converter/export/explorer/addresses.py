"""The names of pages, nodes and tours in deep links."""

import re
from collections import Counter
from typing import Final

from formats.drawio.stamps import text_hash

_MAX_CHARACTERS: Final = 48
_MARK_DIGITS: Final = 4


def addresses_of(names: list[str], ids: list[str]) -> list[str]:
    """Made from what is shown, since an id may be data that is not to be published.

    Namesakes get a short hash of their id, so that a link to one does not lead to another when they move.
    """
    stems = ["-".join(re.findall(r"\w+", name.lower()))[:_MAX_CHARACTERS] for name in names]
    counts = Counter(stems)
    marked = (
        stem if stem and counts[stem] == 1 else f"{stem}.{text_hash(own_id)[:_MARK_DIGITS]}"
        for stem, own_id in zip(stems, ids, strict=True)
    )
    seen: Counter[str] = Counter()
    addresses = []
    for address in marked:
        seen[address] += 1
        addresses.append(address if seen[address] == 1 else f"{address}.{seen[address]}")
    return addresses
