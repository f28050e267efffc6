"""The image behind a page. A page behind it is no image: `standalone_page` turns that into layers."""

from converter.export.canvas import Canvas
from converter.export.embedded import safe_image
from converter.export.omissions import Omission
from converter.export.syntax import rect_attributes
from converter.geometry import Rect
from converter.view.numbers import setting
from formats.drawio.document import Page, Style
from formats.drawio.standalone import BACKGROUND_KEY, json_object


def draw_backdrop(canvas: Canvas, page: Page) -> None:
    image: Style = {
        key: str(value) for key, value in json_object(page.model_attributes[BACKGROUND_KEY]).items()
    }
    place = Rect(*(setting(image, key) for key in Rect._fields))
    if (uri := safe_image(image.get("src") or "")) and min(place.width, place.height) > 0:
        canvas.elements.append(f'<image {rect_attributes(*place)} href="{uri}"/>')
        canvas.covered.append(place)
    elif image:
        canvas.omit(Omission.IMAGE, BACKGROUND_KEY)
