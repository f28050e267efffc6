"""Chooses the links that must run against the flow."""

from collections import Counter

Pair = tuple[int, int]


def backward_pairs(count: int, pairs: list[Pair]) -> set[Pair]:
    """The (source, target) pairs to reverse so that no cycle is left.

    Pairs are accepted in source order, and one that would close a cycle is reversed: authors write the main
    path first and the way back later. Pairs that stand for more links go first. A topological order is
    kept up to date (Marchetti-Spaccamela, Nanni and Rohnert, 1996), so most pairs need no search.
    """
    if all(source < target for source, target in pairs):
        return set()
    order = _depth_first_order(count, pairs)
    place = [0] * count
    for at, node in enumerate(order):
        place[node] = at
    onward: list[list[int]] = [[] for _ in range(count)]
    backward = set()
    for (source, target), _ in Counter(pairs).most_common():
        first, last = place[target], place[source]
        if first < last:
            reached, todo = {target}, [target]
            while todo and source not in reached:
                fresh = [node for node in onward[todo.pop()] if place[node] <= last and node not in reached]
                reached.update(fresh)
                todo += fresh
            if source in reached:
                backward.add((source, target))
                continue
            order[first : last + 1] = sorted(order[first : last + 1], key=reached.__contains__)
            for at in range(first, last + 1):
                place[order[at]] = at
        onward[source].append(target)
    return backward


def _depth_first_order(count: int, pairs: list[Pair]) -> list[int]:
    """An order in which only links that close a cycle point backwards."""
    onward: list[list[int]] = [[] for _ in range(count)]
    for source, target in reversed(pairs):
        onward[source].append(target)
    seen = [False] * count
    finished = []
    for root in range(count):
        path = [] if seen[root] else [root]
        while path:
            node = path[-1]
            seen[node] = True
            if not onward[node]:
                finished.append(path.pop())
            elif not seen[target := onward[node].pop()]:
                path.append(target)
    return finished[::-1]
