"""What composing gives, and the page that every kind of diagram starts from."""

from typing import Final, NamedTuple

from converter.compose.sizing import on_grid
from converter.compose.themes import Theme
from converter.compose.theming import theme_choice, theme_of
from converter.compose.wrapping import WRAP_SLACK_PX, balanced_block
from converter.layout.constraints import Constraints
from converter.options import DrawOptions
from converter.shapes import resolve_style
from formats.diagnostics import Diagnostic, Span
from formats.diagram import Diagram
from formats.drawio.document import LAYER_ID, ROLE_KEY, Cell, Geometry, Page, Role, blank_page, parse_style
from formats.drawio.stamps import key_of
from formats.markup import from_text

TITLE_ID: Final = "title"
THEME_KEY: Final = "drawdTheme"  # in a page's data, by which a merge knows that the theme has changed
_KNOWN_BY_BACKGROUND: Final = ("light", "dark")
_TITLE_PX: Final = 18
_TITLE_STYLE: Final = (
    f"text;html=1;whiteSpace=wrap;align=center;verticalAlign=middle;fontSize={_TITLE_PX};fontStyle=1"
)
_TITLE_WRAP_EM: Final = 36


class Composition(NamedTuple):
    page: Page
    constraints: Constraints
    spans: dict[str, Span]  # by cell id
    diagnostics: tuple[Diagnostic, ...]
    unsaid_keys: tuple[str, ...] = ()  # of styles: drawd chose them, so a hand edit outlives a change


def titled_page(diagram: Diagram, page_id: str, page_name: str, options: DrawOptions) -> tuple[Page, Theme]:
    theme = theme_of(diagram, options)
    page = blank_page(page_id, page_name)
    page.model_attributes["background"] = theme.background
    if (choice := theme_choice(diagram, options)) not in _KNOWN_BY_BACKGROUND:
        page.root.data[THEME_KEY] = choice if isinstance(choice, str) else f"own-{key_of(choice.fields_json)}"
    if diagram.description:
        page.root.data["description"] = diagram.description
    if diagram.title:
        style = parse_style(_TITLE_STYLE) | theme.font.lettering(_TITLE_PX)
        style |= {"fontColor": theme.text, ROLE_KEY: str(Role.TITLE)}
        cell = page.cells[TITLE_ID] = Cell(
            TITLE_ID, LAYER_ID, from_text(diagram.title), style, is_vertex=True
        )
        cell.geometry = Geometry(0, 0, *title_size(cell))
    return page, theme


def title_size(cell: Cell) -> tuple[float, float]:
    block = balanced_block(cell.value, resolve_style(cell), _TITLE_WRAP_EM)
    return on_grid(block.width + 2 * WRAP_SLACK_PX), on_grid(block.height + 4)
