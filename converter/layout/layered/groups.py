"""Disjoint sets of numbers."""


class Groups:
    def __init__(self, count: int) -> None:
        self._leader = list(range(count))

    def find(self, member: int) -> int:
        """The least member of its group."""
        leader = self._leader
        while leader[member] != member:
            leader[member] = leader[leader[member]]
            member = leader[member]
        return member

    def unite(self, a: int, b: int) -> None:
        a, b = self.find(a), self.find(b)
        self._leader[max(a, b)] = min(a, b)
