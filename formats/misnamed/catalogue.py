"""The formats that drawd can name, and what to do about each."""

from typing import Final, NamedTuple


class Format(NamedTuple):
    key: str  # for programs
    name: str  # ends "the file holds"
    suffix: str | None  # under which drawd reads it
    fixes: tuple[str, ...] = ()  # beside the rename, if there is one


def _foreign(key: str, name: str, *fixes: str) -> Format:
    return Format(key, name, None, fixes)


_SCANNING: Final = "then name it on the command line or under `include`, as a scan leaves such files out"
_AS_MERMAID: Final = "write it as Mermaid, in a file that ends in `.mmd`; `drawd reference mermaid` shows how"
_AS_YAML: Final = "write `nodes` and `edges` in a file that ends in `.yaml`; `drawd reference yaml` shows how"
_USE_SOURCE: Final = "build the source that it was made from"
_IMPORT: Final = "import it in draw.io, and save it as a `.drawio` file"

MERMAID: Final = Format("mermaid", "Mermaid", ".mmd")
MERMAID_LINKS: Final = Format(
    "mermaid", "Mermaid links", ".mmd", ("and start it with a line such as `flowchart TD`",)
)
MARKDOWN: Final = Format("markdown", "Markdown with Mermaid fences", ".md", (_SCANNING,))
TABLE: Final = Format("csv", "a CSV table", ".csv")
YAML: Final = Format("yaml", "a YAML diagram", ".yaml")
JSON_DIAGRAM: Final = Format("yaml", "a diagram in JSON, which drawd reads as YAML", ".yaml")
COMPOSE: Final = Format("compose", "Compose services", ".yaml")
MXGRAPH: Final = Format("xml", "mxGraph XML", ".xml")
LOOSE_MXGRAPH: Final = Format("xml", "mxGraph XML that is not a whole draw.io file", ".xml")

PLANTUML: Final = _foreign("plantuml", "PlantUML", _AS_MERMAID)
DOT: Final = _foreign("dot", "Graphviz DOT", _AS_MERMAID)
D2: Final = _foreign("d2", "D2", _AS_MERMAID)
STRUCTURIZR: Final = _foreign("structurizr", "Structurizr DSL", _AS_MERMAID)
EXCALIDRAW: Final = _foreign("excalidraw", "an Excalidraw drawing", _AS_MERMAID)
JSON: Final = _foreign("json", "JSON without a diagram's `nodes` or `edges`", _AS_YAML)
GRAPHML: Final = _foreign("graphml", "GraphML", _IMPORT)
VISIO: Final = _foreign("visio", "a Visio drawing", _IMPORT)
SVG: Final = _foreign("svg", "an SVG picture", _USE_SOURCE)
DRAWIO_PICTURE: Final = _foreign(
    "drawio-picture",
    "a picture with a draw.io diagram inside",
    "open it in draw.io, and save it as a `.drawio` file",
)
HTML: Final = _foreign(
    "html", "an HTML page", "if it was downloaded, get the raw file and not the page that shows it"
)
OTHER_XML: Final = _foreign("other-xml", "XML of another program than draw.io", _AS_MERMAID)
WORKBOOK: Final = _foreign(
    "workbook",
    "a spreadsheet workbook",
    "open it in Excel or the like, and save the sheet as `CSV UTF-8`; renaming does not convert it",
)
OFFICE: Final = _foreign(
    "office",
    "an Office document",
    "copy the diagram's text into a plain text file, or save a sheet as `CSV UTF-8`",
)
RICH_TEXT: Final = _foreign(
    "rtf", "rich text (RTF)", "save it as plain text (in TextEdit: Format, Make Plain Text)"
)
LFS_POINTER: Final = _foreign("git-lfs", "a Git LFS pointer", "get the file itself with `git lfs pull`")
ARCHIVE: Final = _foreign("archive", "a compressed archive", "unpack it, and build what is inside")
PICTURE: Final = _foreign("picture", "a picture", _USE_SOURCE)
PDF: Final = _foreign("pdf", "a PDF document", _USE_SOURCE)
BINARY: Final = _foreign("binary", "binary data", "save or export it as text, in UTF-8")
