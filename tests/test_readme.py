"""The README shows what drawd really does."""

import os
import re
from pathlib import Path

from converter.export import export_svg
from converter.options import Options
from converter.pipeline import convert
from converter.plan import Source
from formats.mermaid import read_mermaid

TOP = Path(__file__).parents[1]
README = (TOP / "README.md").read_text(encoding="utf-8")


def test_its_picture_is_what_its_source_gives():
    source = (TOP / "samples/webhook_retry.mmd").read_text(encoding="utf-8")
    conversion = convert(Source("webhook_retry.mmd", read_mermaid(source)), None, Options())
    drawn = export_svg(conversion.drawing.document.pages[0]).content
    picture = TOP / "docs/images/webhook_retry.svg"
    if os.environ.get("UPDATE_PICTURES"):
        picture.write_bytes(drawn)
    assert source in README
    assert picture.read_text(encoding="utf-8") == drawn.decode()


def test_every_page_of_the_docs_is_listed_and_every_link_leads_somewhere():
    pages = sorted((TOP / "docs").glob("*.md"))
    assert [page.name for page in pages if f"(docs/{page.name})" not in README] == []
    for page in [TOP / "README.md", *pages]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
