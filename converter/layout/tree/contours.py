"""Sets subtrees side by side as closely as their outlines allow, after Reingold and Tilford."""

Contour = list[tuple[int, int]]  # for each level, how far a subtree reaches to the left and the right


def spread(contours: list[Contour], gap_px: int) -> list[int]:
    """Offsets that keep subtrees apart: the mean of packing them to the left and to the right (Kennedy)."""
    if len(contours) == 1:
        return [0]
    mirrored = [[(-right, -left) for left, right in contour] for contour in reversed(contours)]
    pairs = zip(_pack_left(contours, gap_px), reversed(_pack_left(mirrored, gap_px)), strict=True)
    return [(leftmost - rightmost) // 2 for leftmost, rightmost in pairs]


def _pack_left(contours: list[Contour], gap_px: int) -> list[int]:
    packed: Contour = []
    offsets = []
    for contour in contours:
        offsets.append(max((a[1] + gap_px - b[0] for a, b in zip(packed, contour, strict=False)), default=0))
        merge(packed, contour, offsets[-1])
    return offsets


def merge(packed: Contour, contour: Contour, offset: int) -> None:
    """Add a subtree that lies to the right of all that are packed."""
    shared = min(len(packed), len(contour))
    packed[:shared] = [(a[0], b[1] + offset) for a, b in zip(packed, contour, strict=False)]
    packed += (
        [(left + offset, right + offset) for left, right in contour[shared:]] if offset else contour[shared:]
    )
