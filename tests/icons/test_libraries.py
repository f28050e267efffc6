"""Users' own libraries, through the config."""

import json
import re
from base64 import b64decode, b64encode
from html import escape
from pathlib import Path

import pytest
from PIL import Image

from converter.workspace.settings import ConfigError, combine
from converter.workspace.settings_file import read_config
from tests.support.artwork import compressed, svg_image
from tests.support.command import drawd, json_lines, watching
from tests.support.folder import codes

CONFIG = "watch_config.yaml"
MANUAL = (Path(__file__).parents[2] / "docs/icons.md").read_text(encoding="utf-8")


def options_with(folder, name, content):
    folder.write(name, content)
    folder.write(CONFIG, f"icons: [{name}]\nexport: svg")
    return combine(read_config(folder / CONFIG).general.changes)


def built(folder, options, *icons):
    nodes = "".join(f"\n  n{n}: {{icon: {icon}}}" for n, icon in enumerate(icons))
    receipt = folder.build("x.yaml", f"nodes:{nodes}", options=options)
    [page] = folder.pages("x.drawio").values()
    return codes(receipt), [page.cells[f"n-n{n}"] for n in range(len(icons))]


def model(*styles):
    cells = "".join(
        f'<mxCell id="c{n}" vertex="1" parent="1" style="{each}"/>' for n, each in enumerate(styles)
    )
    return f'<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>{cells}</root></mxGraphModel>'


def test_the_manuals_library_works(folder):
    folder.write("icons/portal.svg", svg_image("#00ff00", "<script>alert(1)</script>"))
    Image.new("RGB", (8, 4)).save(folder / "icons/gateway.png")
    options = options_with(folder, "icons/any.yaml", re.findall(r"(?s)```yaml\n(.*?)```", MANUAL)[-1])
    found, (portal, ledger, gateway) = built(folder, options, "acme/portal", "acme/ledger", "acme/gateway")
    embedded = b64decode(portal.style["image"].partition(",")[2])
    assert found == []
    assert b"#00ff00" in embedded and b"alert" not in embedded
    assert (ledger.style["shape"], ledger.style["fillColor"]) == ("cylinder3", "#d5e8d4")
    assert (gateway.geometry.width, gateway.geometry.height) == (80, 40)
    assert drawd(folder / "icons", "shapes", "search", "payment cards").stdout.startswith("acme/gateway")


def test_a_library_that_draw_io_saved_works(folder):
    entries = [
        {"xml": compressed(model("shape=hexagon")), "w": 80, "h": 40, "title": "Edge Proxy"},
        {"xml": escape(model("shape=cloud")), "w": 80, "h": 40},
        {
            "data": f"data:image/svg+xml;base64,{b64encode(svg_image('red')).decode()}",
            "w": 48,
            "h": 24,
            "title": "Logo",
        },
        {"xml": compressed(model("", "")), "w": 80, "h": 40, "title": "Pair"},
    ]
    text = f"\ufeff<mxlibrary>{escape(json.dumps(entries), quote=False)}</mxlibrary>"
    options = options_with(folder, "Our.xml", text)
    found, cells = built(folder, options, "our/edge-proxy", "our/2", "our/logo", "our/pair")
    assert found == ["icon.several-shapes"]
    assert [cell.style.get("shape") for cell in cells] == ["hexagon", "cloud", "image", None]
    statuses = {each["source"]: each["status"] for each in json_lines(drawd(folder.path, "build", "--json"))}
    assert statuses["Our.xml"] == "skipped"


def test_a_library_adds_to_a_built_in_one_and_wins(folder):
    options = options_with(folder, "aws.yaml", "icons: {lambda: shape=step, bedrock: shape=cube}")
    _, cells = built(folder, options, "aws/lambda", "logos:aws-bedrock", "aws/s3")
    assert [cell.style["shape"] for cell in cells] == ["step", "cube", "mxgraph.aws4.resourceIcon"]


@pytest.mark.parametrize(
    ("name", "content", "line", "cause"),
    [
        ("a.yaml", "icons:\n  a: ../outside.svg", 2, "outside"),
        ("a.yaml", "icons:\n  a: linked.svg", 2, "outside"),
        ("a.yaml", "icons:\n  a: missing.svg", 2, "no such file"),
        ("a.yaml", "icons:\n  a: {image: watch_config.yaml}", 2, "is no SVG"),
        ("a.yaml", "icons:\n  a: {style: x}\n  b: {imge: a.svg}", 3, "imge"),
        ("a.yaml", "icons:\n  a: {title: A}", 2, "neither"),
        ("a.yaml", "icons:\n  a-b: shape=step\n  A_B: shape=cube", 3, "one name"),
        ("a.xml", "<mxlibrary>[{}]</mxlibrary>", 1, "entry 1"),
        ("a.xml", "<mxfile/>", 1, "no `<mxlibrary>`"),
        ("../a.yaml", "icons: {}", 1, "outside"),
    ],
)
def test_a_mistake_is_named_with_its_line(folder, name, content, line, cause):
    folder.write("../outside.svg", svg_image("red"))
    (folder / "linked.svg").symlink_to(folder / "../outside.svg")
    with pytest.raises(ConfigError) as raised:
        options_with(folder, name, content)
    [found] = raised.value.diagnostics
    assert (found.span.line, cause in found.message) == (line, True)
    assert raised.value.file.name == (CONFIG if ".." in name else name)


def test_a_changed_library_makes_outputs_stale_and_a_watcher_follows_it(folder):
    folder.write("icons/a.svg", svg_image("#00ff00"))
    options_with(folder, "icons/own.yaml", "icons: {a: a.svg}")
    folder.write("x.yaml", "nodes:\n  a: {icon: own/a}")
    assert drawd(folder.path, "build").returncode == drawd(folder.path, "build", "--check").returncode == 0
    folder.write("icons/a.svg", svg_image("#0000ff"))
    assert drawd(folder.path, "build", "--check").returncode == 1
    with watching(folder.path) as watch:
        watch.until(lambda: any(each["status"] == "built" for each in watch.receipts))
        for shape in ("step", "cube"):
            folder.write("icons/own.yaml", f"icons: {{a: shape={shape}}}")
            watch.until(lambda shape=shape: f"shape={shape}" in folder.text("x.drawio"))
