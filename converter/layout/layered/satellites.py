"""Boxes, such as notes, whose only link runs within their row. They stand right beside its other end."""

from collections import Counter

from converter.layout.layered.graph import Item, Level, number


def satellites_of(level: Level) -> dict[Item, tuple[Item, bool]]:
    """For each, its host, and whether the row that joins the two puts it after the host."""
    if not level.flat_links:
        return {}
    degrees = Counter(end for _, *ends in level.flat_links for end in ends)
    degrees.update(end for strand in level.strands for end in (strand.upper, strand.lower))
    pairs = {frozenset(ends) for _, *ends in level.flat_links}
    satellites: dict[Item, tuple[Item, bool]] = {}
    for row in level.rows:
        if frozenset(row) in pairs and row[0].band == row[1].band:
            for item, host in (row[::-1], row):
                if degrees[item] == 1 and not item.inner and host not in satellites:
                    satellites[item] = host, item is row[1]
    return satellites


def join_hosts(level: Level) -> None:
    """Requires: the layers are ordered. No crossing is added, as no strand meets a satellite."""
    beside: dict[tuple[Item, bool], list[Item]] = {}
    for item, place in level.satellites.items():
        beside.setdefault(place, []).append(item)
    for layer in (layer for part in level.parts for layer in part.layers) if beside else ():
        layer[:] = [
            item
            for host in layer
            if host not in level.satellites
            for item in (*beside.get((host, False), ()), host, *beside.get((host, True), ()))
        ]
        number(layer)
