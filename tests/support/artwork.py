"""A tiny draw.io web app with artwork of our own, in each of the forms that it may come in."""

import json
import struct
import zipfile
import zlib
from base64 import b64encode
from io import BytesIO
from urllib.parse import quote

SQUARE = '<rect x="0" y="0" w="100" h="100"/>'
FUNCTION_APPS = "img/lib/azure2/compute/Function_Apps.svg"


def stencil(name, body=f"{SQUARE}<fill/>", attributes=""):
    return f'<shape name="{name}" w="100" h="100" {attributes}><foreground>{body}</foreground></shape>'


def svg_image(colour, more=""):
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="4mm" height="4mm" viewBox="0 0 9 9">'
        f'<rect width="9" height="9" fill="{colour}"/>{more}</svg>'
    ).encode()


def deflated(text):
    return b64encode(zlib.compress(text.encode(), wbits=-zlib.MAX_WBITS)).decode()


def compressed(xml):
    """As draw.io packs a page, a library's entry or a stencil in a style."""
    return deflated(quote(xml))


def web_app(colour="#00ff00"):
    emblem = stencil("Lambda", f'<fillcolor color="{colour}"/>{SQUARE}<fill/>')
    bundle = deflated(f'<shapes name="mxgraph.aws4">{emblem}</shapes>')
    return {
        "index.html": b"",
        "js/stencils.min.js": f"var f = {{}};\nf['aws4.xml'] = '{bundle}';\n".encode(),
        "stencils/more/own.xml": f'<shapes name="mxGraph.own">{stencil("Big Box")}</shapes>'.encode(),
        FUNCTION_APPS: svg_image(colour),
    }


def unpack(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def zipped(files, start=""):
    with zipfile.ZipFile(buffer := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(start + name, content)
    return buffer.getvalue()


def asar(files, start="drawio/src/main/webapp/"):
    top, contents = {"files": {"linked": {"link": "drawio"}}}, b""
    for name, content in files.items():
        *folders, last = (start + name).split("/")
        holder = top
        for each in folders:
            holder = holder["files"].setdefault(each, {"files": {}})
        holder["files"][last] = {"offset": str(len(contents)), "size": len(content)}
        contents += content
    tree = json.dumps(top).encode()
    padded = tree + b"\0" * (-len(tree) % 4)
    return struct.pack("<4I", 4, len(padded) + 8, len(padded) + 4, len(tree)) + padded + contents
