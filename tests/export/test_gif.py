from io import BytesIO

from PIL import Image, ImageChops, ImageSequence

from converter.export import gif
from converter.export.gif import FRAME_COUNT, export_gif
from converter.workspace.export_stamps import ExportStamp, add_stamp
from tests.support.pictures import HTML, image_of, line, page_of, shape

UPPER, LOWER = ((0, 0), (160, 0)), ((0, 100), (160, 100))


def frames_of(page):
    image = Image.open(BytesIO(add_stamp(export_gif(page).content, ExportStamp("a", "b", "c"))))
    assert image.info["loop"] == 0
    return [frame.convert("RGB") for frame in ImageSequence.Iterator(image)]


def moving_height(frames):
    _, top, _, bottom = ImageChops.difference(frames[0], frames[2]).getbbox()
    return bottom - top


def test_only_animated_edges_flow_or_all_if_none_is():
    assert moving_height(frames_of(page_of(line(points=UPPER), line(points=LOWER, id="f")))) > 200
    marked = page_of(line(style="flowAnimation=1", points=UPPER), line(points=LOWER, id="f"))
    assert moving_height(frames_of(marked)) < 10


def test_each_frame_is_the_one_before_moved_towards_the_target_and_the_last_leads_to_the_first():
    frames = frames_of(page_of(line(points=UPPER)))
    step_px, (_, height) = 2 * 16 // FRAME_COUNT, frames[0].size
    assert len({frame.tobytes() for frame in frames}) == FRAME_COUNT
    for frame, following in zip(frames, [*frames[1:], frames[0]], strict=True):
        before, after = (
            frame.crop((80, 0, 240, height)),
            following.crop((80 + step_px, 0, 240 + step_px, height)),
        )
        assert ImageChops.difference(before, after).convert("L").getextrema()[1] < 16


def test_pale_fills_keep_their_colour():
    page = page_of(shape("Label", f"{HTML}fillColor=#fafbfc", (0, 40, 160, 40)), line(points=UPPER))
    spot, expected = (60, 140), image_of(page)
    assert expected.getpixel(spot) == (0xFA, 0xFB, 0xFC)
    for frame in frames_of(page):
        assert [frame.getpixel(at) for at in (spot, (0, 0))] == [expected.getpixel(spot), (255, 255, 255)]


def test_a_page_without_edges_is_one_frame():
    assert len(frames_of(page_of(shape("Still")))) == 1


def test_a_huge_diagram_is_scaled_down_with_a_note(monkeypatch):
    monkeypatch.setattr(gif, "_MAX_PIXELS", 250_000)
    picture = export_gif(page_of(shape(rect=(0, 0, 1968, 1968))))
    assert Image.open(BytesIO(picture.content)).size == (500, 500)
    assert ["the GIF has a scale of 0.25" in found.message for found in picture.diagnostics] == [True]
