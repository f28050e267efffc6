"""The frames of containers that a notation gives a look of their own."""

from collections.abc import Mapping
from typing import Final

from converter.compose.colouring import cornered, overlaid, tone_style
from converter.compose.setting import Setting
from converter.layout.model import TITLE_INDENT_PX
from formats.diagram import Border, Node
from formats.drawio.document import ROLE_KEY, Role, Style, parse_style

_COMMON: Final = parse_style("html=1;container=1;collapsible=0")
_TITLED: Final = f"align=left;spacingLeft={TITLE_INDENT_PX - 2};fontStyle=1"
_FRAME: Final = f"{_TITLED};verticalAlign=top;spacingTop=1;pointerEvents=0"
_CORNERS: Final = "rounded=1;absoluteArcSize=1;arcSize="
_DASHES: Final = "dashed=1;dashPattern=8 4;fillColor=none"
_UNRULED: Final = f"shape=partialRectangle;top=0;right=0;bottom=0;left=0;pointerEvents=0;{_DASHES}"
_STYLES: Final[Mapping[Border, str]] = {
    Border.STATE: f"swimlane;{_CORNERS}20;{_TITLED}",
    Border.SOLID: f"{_CORNERS}8;{_FRAME}",
    Border.DASHED: f"{_CORNERS}20;{_FRAME};{_DASHES}",
    Border.PACKAGE: f"shape=folder;tabPosition=left;tabWidth=50;tabHeight=10;{_FRAME};spacingTop=11",
    Border.DIVIDER: _UNRULED,
    Border.NONE: _UNRULED,
}


def bordered(node: Node, border: Border, chosen: Style, setting: Setting) -> Style:
    """The whole style of a container. `chosen` is the part of it that the source chose."""
    theme = setting.theme
    tone = theme.containers[setting.depth % len(theme.containers)]
    paint = tone_style(tone._replace(stroke=theme.tones["neutral"].stroke))
    if border is Border.STATE:
        paint = tone_style(theme.plain._replace(has_shadow=False)) | {
            "swimlaneFillColor": chosen.get("fillColor", tone.fill)
        }
    style = overlaid(cornered(parse_style(_STYLES[border]), tone), _COMMON)
    style |= {key: value for key, value in paint.items() if key not in style}
    if border is Border.DIVIDER:
        style["top" if setting.flows_sideways else "left"] = "1"
    if node.is_lane:
        style[ROLE_KEY] = str(Role.LANE)
    # Layout moves the title along the top, which needs it set at the left.
    return overlaid(style, {key: value for key, value in chosen.items() if key != "align"})
