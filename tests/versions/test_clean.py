import shutil

import pytest

from tests.support.command import files_in
from tests.support.folder import FLOW, HAND_DRAWN, TWO_PAGES

SVG = ("--export", "svg")


def listed(project, *arguments):
    return {each["source"]: sorted(each["outputs"]) for each in project.json("clean", *arguments)}


def test_only_what_drawd_made_is_listed_removed_and_had_back(project):
    for name, text in {"x.yaml": TWO_PAGES, "x.y.mmd": FLOW, "h.drawio": HAND_DRAWN}.items():
        project.build(name, text)
    for copy, original in {"copy.drawio": "x.drawio", "x.copy.svg": "x.svg"}.items():
        shutil.copy(project / original, project / copy)
    project.write("x.png", "a person's")
    project.edit("x.drawio", 'value="a"', 'value="Mine"')
    edited = project.text("x.drawio")
    assert listed(project) == {}
    (project / "x.yaml").unlink()
    made = ["x.Two.svg", "x.drawio", "x.link.html", "x.svg"]
    before, names = project.state(), files_in(project.path)
    assert listed(project) == {"x.yaml": made}
    assert "edited by hand" in project.run("clean").stdout
    assert project.state() == before

    [removed] = project.json("clean", "--remove")
    assert names - files_in(project.path) == set(made)
    for output, place in zip(removed["outputs"], removed["saved_as"], strict=True):
        assert (project / place).read_bytes() == before[project / output][0]
    project.run("restore", "x.yaml", removed["version"], "--export", "svg,link")
    assert (project.text("x.yaml"), project.text("x.drawio")) == (TWO_PAGES, edited)
    assert files_in(project.path) == names | {"x.yaml"}


def test_exports_whose_drawing_is_gone_too(project):
    project.spawns = True
    project.build("h.drawio", HAND_DRAWN)
    project.build("x.mmd", FLOW)
    for name in ("h.drawio", "x.mmd", "x.drawio"):
        (project / name).unlink()
    assert listed(project, "--remove") == {
        "h.drawio": ["h.link.html", "h.svg"],
        "x.mmd": ["x.link.html", "x.svg"],
    }
    assert files_in(project.path) == set()


@pytest.mark.parametrize("told_by", ["config", "option", "last build"])
def test_under_an_output_folder(project, told_by):
    for name in ("docs/a/x.mmd", "docs/kept.mmd", "design/other.mmd"):
        project.write(name, FLOW)
    if told_by == "config":
        project.write("watch_config.yaml", "folders: [docs, design]\nout: site\nexport: svg\n")
        project.run("build")
    else:
        project.run("build", "docs", "design", "--out", "site", *SVG)
    (project / "docs/a/x.mmd").unlink()
    arguments = {"config": ["docs"], "option": ["--out", "site"], "last build": ["docs"]}[told_by]
    assert listed(project, *arguments, "--remove") == {"docs/a/x.mmd": ["site/a/x.drawio", "site/a/x.svg"]}
    assert files_in(project / "site") == {"kept.drawio", "kept.svg", "other.drawio", "other.svg"}
    project.run("restore", "docs/a/x.mmd", "2")
    assert files_in(project / "site/a") == {"x.drawio", "x.svg"}


def test_a_folder_that_went_with_its_history_gets_the_drawing_back(project):
    project.write("docs/a/x.mmd", FLOW)
    project.run("build", "docs", "--out", "site", *SVG)
    drawing = project.text("site/a/x.drawio")
    shutil.rmtree(project / "docs/a")
    assert list(listed(project, "docs", "--out", "site", "--remove")) == ["docs/a/x.mmd"]
    project.run("restore", "docs/a/x.mmd", "1", *SVG)
    assert files_in(project.path) == {"site/a/x.drawio", "site/a/x.svg"}
    assert project.text("site/a/x.drawio") == drawing


def test_outputs_of_sources_that_are_left_out_or_elsewhere_stay(project):
    project.write("docs/x.mmd", FLOW)
    project.run("build", "docs", "--out", "site", *SVG)
    shutil.rmtree(project / "docs/.drawd")  # as in a fresh clone
    project.build("draft.mmd", FLOW)
    project.write("watch_config.yaml", "exclude: [draft.mmd]\n")
    assert listed(project) == {}


def test_outputs_that_a_renamed_source_will_take_along_stay(project):
    project.build("x.mmd", FLOW)
    (project / "x.mmd").rename(project / "y.mmd")
    assert listed(project) == {}
