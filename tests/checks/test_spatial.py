import random

import pytest

from converter.geometry import Rect
from converter.spatial import SpatialIndex


@pytest.mark.parametrize("count", [0, 1, 30, 31, 1500])
def test_the_index_finds_what_a_full_search_finds(count):
    pick = random.Random(count)

    def rect():
        sizes = (pick.choice([0, 10, 50, 2000]) for _ in range(2))
        return Rect(pick.randrange(-1000, 1000, 10), pick.randrange(-1000, 1000, 10), *sizes)

    rects = [rect() for _ in range(count)]
    index = SpatialIndex((each, number) for number, each in enumerate(rects))
    for query in (rect() for _ in range(60)):
        assert index.meeting(query) == [n for n, each in enumerate(rects) if each.overlaps(query.grown(0.5))]
