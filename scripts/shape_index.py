"""Writes converter/icons/index/*.json from the palettes of the real editor: python -m scripts.shape_index

Only names, styles and sizes are taken. An entry whose style holds artwork is left out.
"""

import json
import re
from collections import defaultdict
from pathlib import Path

from formats.drawio.document import format_style, parse_style
from tests.support.editor import start_editor, web_app_folder

FOLDER = Path(__file__).parents[1] / "converter" / "icons" / "index"
BLANK_PAGE = '<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/></root></mxGraphModel>'
READ_PALETTES = """
const entries = [], sidebar = Object.create(ui.sidebar);
let palette, words;
sidebar.addEntry = (tags, make) => (...rest) => { words = tags; return make(...rest); };
sidebar.addPalette = (id, title, open, fill) => { palette = {id, title}; fill(document.createElement("p")); };
sidebar.createItem = ([shape, ...others], title) => {
  if (shape.vertex && !others.length && !shape.getChildCount()) {
    const {width, height} = shape.geometry;
    entries.push({palette, title: title || String(shape.value), words, style: shape.style, width, height});
  }
  return document.createElement("a");
};
for (const name of "General Advanced Flowchart AWS4 Azure2 GCP2 GCPIcons Kubernetes Network".split(" "))
  sidebar[`add${name}Palette`]();
mxStencilRegistry.getStencil("mxgraph.gcp2.cloud");
const stencils = Object.entries(mxStencilRegistry.stencils).filter(([name]) => name.includes(".gcp2."));
const gcp = stencils.map(([shape, {desc, w0, h0}]) => [shape, desc.getAttribute("name"), w0, h0]);
return {version: EditorUi.VERSION, entries, gcp};
"""
CREDIT = (
    "Names, styles and sizes from the palettes of draw.io {}, copyright JGraph Ltd, Apache License 2.0. "
    "Selected and renamed by scripts/shape_index.py. Product names are their owners' trademarks."
)
LIBRARY_BY_PALETTE = {
    "general": "general",
    "advanced": "general",
    "flowchart": "general",
    "aws4": "aws",
    "azure2": "azure",
    "gcp2General Icons": "gcp",
    "kubernetes": "kubernetes",
    "network": "network",
}
TEXT_AND_LISTS = ("Text", "Textbox", "List Item", "Container", "Horizontal Container", "Annotation")
OWN_KEYS = ("resIcon", "grIcon", "prIcon", "image", "shape")  # the first that a style has names its picture
EDITING_KEYS = ("points", "sketch", "outlineConnect", "pointerEvents", "whitespace")
GCP_STYLE = (
    "html=1;aspect=fixed;strokeColor=none;fillColor=#5184F3;"
    "verticalLabelPosition=bottom;verticalAlign=top;align=center;shape="
)
GCP_PX = 66


def slug(text):
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))


def category_of(entry):
    return slug(entry["palette"]["title"].split(" / ", 1)[-1])


def own_key(style):
    return next((key for key in OWN_KEYS if style.get(key)), None)


def palette_rows(entries):
    """By library. AWS's service tiles come first, so that they get the plainest names."""
    rows = defaultdict(list)
    app = web_app_folder()
    images = (file.relative_to(app).as_posix() for file in app.glob("img/lib/**/*.svg"))
    true_paths = {path.lower(): path for path in images}
    for entry in sorted(entries, key=lambda each: "resIcon" not in each["style"]):
        palette = entry["palette"]["id"]
        library = next((name for start, name in LIBRARY_BY_PALETTE.items() if palette.startswith(start)), "")
        title = " ".join(entry["title"].replace("_", " ").split())
        is_artwork = "data:" in entry["style"] or "stencil(" in entry["style"]
        is_line = "backbonePerimeter" in entry["style"]
        if (
            not library
            or is_artwork
            or is_line
            or (library == "general" and title.startswith(TEXT_AND_LISTS))
        ):
            continue
        style = {key: value for key, value in parse_style(entry["style"]).items() if key not in EDITING_KEYS}
        if "image" in style:  # a palette may have its letter case wrong
            style["image"] = true_paths[style["image"].lower()]
        if category_of(entry) == "groups":
            style |= {"container": "1", "pointerEvents": "0", "collapsible": "0"}
        rows[library].append(entry | {"title": title, "style": style, "category": category_of(entry)})
    return rows


def gcp_products(stencils, entries, general):
    """The editor's palettes embed these as images, but it also has a stencil for most."""

    def plain(title):
        return re.sub(r"^cloud|api$", "", slug(title).replace("-", ""))

    products = (entry for entry in entries if entry["palette"]["title"].startswith("GCP Icons"))
    categories = {plain(entry["title"]): category_of(entry) for entry in products}
    listed = {row["style"]["shape"] for row in general}
    for shape, title, width, height in stencils:
        if shape not in listed and not re.search(r"outline|modifiers|blank|lockup|_icon$|_name$", shape):
            scale = GCP_PX / max(width, height)
            yield {
                "title": title if title != title.lower() else title.title(),
                "category": categories.get(plain(title), "other"),
                "words": "",
                "style": parse_style(GCP_STYLE + shape),
                "width": width * scale,
                "height": height * scale,
            }


def name_choices(library, row):
    """The best first."""
    title, key = slug(row["title"]), own_key(row["style"])
    stencil = slug(row["style"][key].rpartition(".")[2]) if key else ""
    if row["category"] == "groups":
        return [f"group-{re.sub('^aws-|-group$', '', title)}"]
    if library == "azure":
        return [title.removeprefix("azure-"), title]
    if library == "general":
        return [title, f"{row['category']}-{title}"]
    unnumbered = stencil if title[-1:].isdigit() else re.sub(r"-?\d$", "", stencil)
    return [unnumbered, stencil, title] if library == "aws" else [stencil, title]


def index_text(library, rows, version):
    """One line for each look and each icon, so that a new release gives a readable diff."""
    looks, icons, pictures = {}, {}, set()
    words_by_category = {}
    for row in rows:
        words = set(slug(row["words"] or "").split("-"))
        words_by_category[row["category"]] = words_by_category.get(row["category"], words) & words
    for row in rows:
        style, key = row["style"], own_key(row["style"])
        own = style[key] if key else ""
        picture = (slug(row["title"]), own.rpartition("/")[2] if library != "general" else row["category"])
        if picture in pictures:  # some stand in several palettes
            continue
        pictures.add(picture)
        choices = name_choices(library, row)
        name = next(
            each for each in (*choices, *(f"{choices[0]}-{n}" for n in range(2, 9))) if each not in icons
        )
        start = re.match(r".*/|mxgraph.*\.|", own)[0]
        look = looks.setdefault(format_style(style | ({key: start + "*"} if key else {})), len(looks))
        said = words_by_category[row["category"]] | {*slug(f"{name} {row['title']}").split("-")}
        words = " ".join(sorted(set(slug(row["words"] or "").split("-")) - said))
        size = round(row["width"]), round(row["height"])
        icons[name] = [name, row["title"], row["category"], words, *size, look, own.removeprefix(start)]

    def lines(items):
        return ",\n".join(json.dumps(item, separators=(",", ":")) for item in items)

    credit = json.dumps(CREDIT.format(version))
    return f'{{"credit":{credit},\n"looks":[\n{lines(looks)}\n],\n"icons":[\n{lines(icons.values())}\n]}}\n'


def main():
    with start_editor() as editor:
        editor.load(BLANK_PAGE)
        found = editor.run(READ_PALETTES)
    rows = palette_rows(found["entries"])
    rows["gcp"] = [*gcp_products(found["gcp"], found["entries"], rows["gcp"]), *rows["gcp"]]
    for library, each in rows.items():
        (FOLDER / f"{library}.json").write_text(index_text(library, each, found["version"]), newline="\n")


if __name__ == "__main__":
    main()
