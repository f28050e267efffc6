import random
from itertools import combinations

import pytest

from converter.geometry import Rect
from converter.layout.model import Size
from converter.layout.packing import extent, line_up, pack
from formats.diagram import Direction


@pytest.mark.parametrize("seed", range(20))
def test_packed_parts_keep_their_gap_and_waste_little(seed):
    rng = random.Random(seed)
    sizes = [Size(rng.randint(100, 400), rng.randint(40, 300)) for _ in range(30)]
    origins = pack(sizes, 40)
    rects = [Rect(*origin, *size).grown(20) for origin, size in zip(origins, sizes, strict=True)]
    width, height = extent(sizes, origins)
    assert not any(a.overlaps(b) for a, b in combinations(rects, 2))
    assert width * height < 1.8 * sum(rect.width * rect.height for rect in rects)


def test_a_line_runs_in_its_direction():
    sizes = [Size(100, 40), Size(60, 20)]
    assert line_up(sizes, 10, Direction.RIGHT) == [(0, 0), (110, 0)]
    assert line_up(sizes, 10, Direction.UP) == [(0, 30), (20, 0)]
