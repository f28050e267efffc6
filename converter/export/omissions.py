"""What a picture shows otherwise than the editor does: one warning for each kind."""

from collections.abc import Collection
from enum import Enum
from typing import Final

from formats.diagnostics import Diagnostic, Severity

_MAX_NAMES_SHOWN: Final = 8
_MAX_NAME_LENGTH: Final = 60


class Omission(Enum):
    """Code, message and fix."""

    SHAPE = (
        "export.unknown-shape",
        "pictures show a plain box or line in place of {}",
        "export from draw.io to get these shapes",
    )
    DETAIL = (
        "export.shape-simplified",
        "pictures show a simpler drawing of {}",
        "export from draw.io to get these details",
    )
    ICON = (
        "icon.not-installed",
        "pictures show a stand-in for {}, as that artwork is not installed",
        "run `drawd shapes install SOURCE` once, with the folder, `.war` file or address of your draw.io",
    )
    ARROWHEAD = (
        "export.unknown-arrowhead",
        "pictures leave out the arrowhead {}",
        "choose another arrowhead, or export from draw.io",
    )
    IMAGE = (
        "export.image-left-out",
        "pictures leave out the image of {}: only embedded PNG, JPEG, GIF, WebP and SVG images are drawn",
        "embed the image in one of these formats, or export from draw.io",
    )
    EFFECT = (
        "export.effect-left-out",
        "pictures are drawn without {}",
        "export from draw.io to get these effects",
    )
    MARKUP = (
        "export.markup-simplified",
        "pictures show only the text of {} in labels",
        "export from draw.io to get these labels as they are",
    )
    FONT = (
        "export.font-approximated",
        "pictures do not hold the font {}, so its text may look and wrap otherwise than in the editor",
        "use Helvetica, Arial or a monospace font, or export from draw.io",
    )
    COLOUR = (
        "export.unknown-colour",
        "pictures use a default colour in place of {}",
        "write colours as `#rrggbb`",
    )
    LINK = (
        "export.unsafe-link",
        "pictures leave out the link of {}",
        "use an `http`, `https`, `mailto` or relative link",
    )
    CHARACTER = (
        "export.missing-font",
        "no installed font has {}, so all pictures but the SVG show boxes instead",
        "install a font that does, such as one of the Noto family, and build again with `--force`",
    )

    def warning(self, names: Collection[str]) -> Diagnostic:
        code, message, fix = self.value
        shortened = [name[:_MAX_NAME_LENGTH] for name in names]
        listed = ", ".join(f"`{name}`" for name in shortened[:_MAX_NAMES_SHOWN])
        if len(names) > _MAX_NAMES_SHOWN:
            listed += f" and {len(names) - _MAX_NAMES_SHOWN} more"
        return Diagnostic(
            code, message.format(listed), None, Severity.WARNING, evidence={"names": shortened}, fixes=(fix,)
        )
