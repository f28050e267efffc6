"""Animated edges: dashes that travel along the line, or that stand still at one phase of their cycle."""

from typing import Final

from converter.export import paint
from converter.export.canvas import Canvas
from converter.export.syntax import number
from converter.view.numbers import setting
from formats.drawio.document import Style

_DASHES: Final = ' stroke-dasharray="8 8"'  # for a line that has none of its own
_STEP_PX: Final = 16  # `flowAnimationDuration` is the time for this distance
_STEP_MS: Final = 500
_TIMINGS: Final = ("linear", "ease", "ease-in", "ease-out", "ease-in-out")
_DIRECTIONS: Final = ("normal", "reverse", "alternate", "alternate-reverse")


def is_animated(style: Style) -> bool:
    return style.get("flowAnimation") == "1"


def flowing_dashes(canvas: Canvas, style: Style, phase: float | None) -> str:
    """The attributes of an animated line. From phase 0 to 1, every line goes through one whole cycle."""
    dashes = paint.dashes(style) or _DASHES
    lengths = [float(length) for length in dashes.split('"')[1].split()]
    period_px = sum(lengths) * (1 + len(lengths) % 2)
    direction = _chosen(style, "flowAnimationDirection", _DIRECTIONS)
    if phase is not None:
        done = 1 - abs(1 - 2 * phase) if direction.startswith("alternate") else phase
        left = done if direction.endswith("reverse") else 1 - done
        return f'{dashes} stroke-dashoffset="{number(period_px * (left % 1))}"'
    cycle_ms = round(max(setting(style, "flowAnimationDuration", _STEP_MS), 0) * period_px / _STEP_PX)
    timing = _chosen(style, "flowAnimationTimingFunction", _TIMINGS)
    name = f"flow-{cycle_ms}-{timing}-{direction}"
    canvas.definitions["flow"] = "<style>@keyframes drawd-flow{to{stroke-dashoffset:0}}</style>"
    canvas.definitions[name] = (
        "<style>@media (prefers-reduced-motion:no-preference){"
        f".{name}{{animation:drawd-flow {cycle_ms}ms {timing} infinite {direction}}}}}</style>"
    )
    return f'{dashes} stroke-dashoffset="{number(period_px)}" class="{name}"'


def _chosen(style: Style, key: str, known: tuple[str, ...]) -> str:
    return written if (written := style.get(key)) in known else known[0]
