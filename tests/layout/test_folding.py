from lxml import etree

from tests.support.command import drawd, write_files

WINGS = """# identity: key
# parent: in
# collapsed: true
# connect: {"from": "next", "to": "key"}
key,in,next
Gate,,Hall
Wing,,
Hall,Wing,Exit
Exit,,
"""


def test_a_folded_container_holds_its_content_and_takes_its_edges(tmp_path):
    for text, count in ((WINGS, 1), (WINGS + "Stage,Wing,\nBar,Wing,\n", 3)):
        write_files(tmp_path, {"a.csv": text})
        assert drawd(tmp_path, "build", "--export", "svg", "--profile", "strict").returncode == 0
        file = etree.parse(tmp_path / "a.drawio")
        (unfolded,) = file.xpath("//*[@id='n-Wing']/*[@collapsed='1']//*[@as='alternateBounds']")
        content = file.xpath("//*[@parent='n-Wing']/mxGeometry")
        assert len({(box.get("x"), box.get("y")) for box in content}) == count
        assert all(int(box.get("x")) + int(box.get("width")) < int(unfolded.get("width")) for box in content)
        assert file.xpath("//*[@source='n-Gate']/@target") == ["n-Hall"]
        assert ">Hall<" not in (tmp_path / "a.svg").read_text(encoding="utf-8")
        assert ">Wing<" in (tmp_path / "a.svg").read_text(encoding="utf-8")
