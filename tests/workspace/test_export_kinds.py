"""What holds for every kind of export."""

import sys
from html import escape

import pytest
from PIL import Image

from converter.export import raster
from converter.options import CheckOptions, ExportOptions, Options, Profile
from converter.workspace import exports
from converter.workspace.export_kinds import KINDS
from converter.workspace.export_stamps import find_stamp
from tests.support.command import drawd, watching
from tests.support.folder import FLOW, HAND_DRAWN, TWO_PAGES, codes

ALL = ",".join(KINDS)
each_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


def only(*kinds, **settings):
    return Options(export=ExportOptions(kinds, **settings))


def read_back(receipt):
    [check] = (check for check in receipt.checks if check.name == "read-back")
    return check


@each_kind
def test_it_is_stamped_stale_when_the_source_changes_and_saved_when_edited(folder, kind):
    options, file = only(kind.name), folder / f"x{kind.suffix}"
    receipt = folder.build("x.mmd", FLOW, options=options)
    assert [(output.kind, output.path) for output in receipt.outputs[1:]] == [(kind.name, file)]
    made, before = file.read_bytes(), folder.state()
    assert find_stamp(made).intact
    for mode in ({}, {"check_stale": True, "write": False}):
        assert folder.build("x.mmd", options=options, **mode).status == "unchanged"
    assert folder.state() == before

    file.write_bytes(made + b"mine")
    assert codes(folder.build("x.mmd", options=options, check_stale=True, write=False)) == ["output.stale"]
    assert codes(folder.build("x.mmd", options=options)) == ["output.edit-replaced"]
    assert made + b"mine" in folder.saved() and file.read_bytes() == made

    assert codes(folder.build("x.mmd", FLOW + "  b --> c\n", options=only())) == ["output.left-behind"]
    assert codes(folder.build("x.mmd", options=options, check_stale=True, write=False)) == ["output.stale"]
    assert codes(folder.build("x.mmd", options=options)) == []
    assert file.read_bytes() != made


@each_kind
def test_a_file_of_your_own_is_not_replaced(folder, kind):
    own = f'<svg xmlns="http://www.w3.org/2000/svg" content="{escape(HAND_DRAWN)}"/>'
    folder.write(f"x{kind.suffix}", own)
    assert codes(folder.build("x.mmd", FLOW, options=only(kind.name))) == ["output.in-the-way"]
    assert folder.text(f"x{kind.suffix}") == own


def test_all_follow_removed_pages_a_rename_and_cleaning(folder):
    def run(*arguments):
        done = drawd(folder.path, *arguments)
        assert done.returncode == 0, done.stdout + done.stderr

    def outputs(stem, *pages):
        stems = {True: [stem, *pages], False: [stem]}
        names = (each + kind.suffix for kind in KINDS.values() for each in stems[kind.is_per_page])
        return sorted([".drawd", f"{stem}.drawio", f"{stem}.yaml", *names])

    folder.write("x.yaml", TWO_PAGES)
    run("build", "--export", ALL)
    assert folder.names() == outputs("x", "x.Two")
    pdf = (folder / "x.pdf").read_bytes()
    (folder / "x.pdf").unlink()
    run("build", "--export", ALL)
    assert (folder / "x.pdf").read_bytes() == pdf  # from another process
    (folder / "x.yaml").rename(folder / "y.yaml")
    run("build", "--export", ALL)
    assert folder.names() == outputs("y", "y.Two")
    run("build", "--export", ALL, "--check")
    folder.write("y.yaml", TWO_PAGES.partition("  Two")[0])
    run("build", "--export", ALL)
    assert folder.names() == outputs("y")
    (folder / "y.yaml").unlink()
    run("clean", "--remove")
    assert folder.names() == [".drawd"]


@pytest.mark.parametrize(
    ("rival", "kinds"), [("x.drawio.mmd", ("svg", "drawio.svg")), ("x.link.mmd", ("link", "html"))]
)
def test_names_collide_only_if_both_kinds_are_exported(folder, rival, kinds):
    folder.write(rival, FLOW)
    assert codes(folder.build("x.mmd", FLOW, options=only(*kinds))) == ["output.collision"]
    for name in ("x.mmd", rival, "x.mmd", rival):
        assert codes(folder.build(name, options=only(kinds[0]))) == []


def test_the_watcher_makes_slow_kinds_last_and_answers_its_own_writes_with_nothing(folder):
    with watching(folder.path, "-j1", "--export", ALL) as watch:
        for version in (1, 2):
            folder.write("x.mmd", FLOW + f"  b --> n{version}\n")
            receipt = watch.next_receipt()
            kinds = [output["kind"] for output in receipt["outputs"][1:]]
            assert (receipt["version"], receipt["status"], set(kinds)) == (version, "built", set(KINDS))
            assert kinds == sorted(kinds, key=lambda kind: KINDS[kind].is_slow)
            assert receipt["checks"][-1]["result"] == "passed"
        (folder / "x.pdf").unlink()
        assert watch.next_receipt()["status"] == "built"
        assert (folder / "x.pdf").exists()


def test_without_its_extra_only_the_pdf_is_lacking(folder, monkeypatch):
    for module in ("converter.export.pdf", "converter.export.pdf_pages"):
        monkeypatch.delitem(sys.modules, module, raising=False)
    monkeypatch.setitem(sys.modules, "svg2pdf_py", None)
    receipt = folder.build("x.mmd", FLOW, options=only("pdf", "png"))
    assert (receipt.status, codes(receipt)) == ("failed", ["picture.missing-extra"])
    assert "drawd[pdf]" in receipt.diagnostics[0].fixes[0]
    assert folder.names() == [".drawd", "x.drawio", "x.mmd", "x.png"]


def test_installing_icons_refreshes_pictures_and_a_machine_without_them_leaves_them(folder, monkeypatch):
    options = only("svg", "html", "link")
    folder.build("x.mmd", FLOW, options=options)
    with monkeypatch.context() as installed:
        installed.setattr(exports, "fingerprint", lambda page: "artwork")
        assert [path.name for path in folder.build("x.mmd", options=options).written] == ["x.svg", "x.html"]
        assert folder.build("x.mmd", options=options).status == "unchanged"
    for mode in ({}, {"check_stale": True, "write": False}):
        assert folder.build("x.mmd", options=options, **mode).status == "unchanged"


def test_scale_and_background_come_from_the_config_or_from_options(folder):
    def built(*arguments):
        assert drawd(folder.path, "build", *arguments).returncode == 0
        with Image.open(folder / "x.png") as image:
            return image.width, image.getpixel((0, 0))

    folder.write("x.mmd", FLOW)
    folder.write("watch_config.yaml", "png_scale: 1\npng_background: Transparent\n")
    width, corner = built()
    assert corner[3] == 0
    assert built("--png-scale", "3", "--png-background", "#fe0") == (3 * width, (255, 238, 0, 255))
    assert built("--png-background", "page") == (width, (255, 255, 255, 255))
    for option, value in (("--png-background", "bleu"), ("--png-scale", "nan")):
        refused = drawd(folder.path, "build", option, value)
        assert refused.returncode == 2 and f"`{value}` is not" in refused.stderr


@pytest.mark.parametrize(
    ("kind", "source", "mode", "reason"),
    [
        ("svg", FLOW, {}, "no PNG is exported"),
        ("png", FLOW, {"write": False}, "this command makes no PNG"),
        ("png", FLOW, {"write": False, "check_stale": True}, "this command makes no PNG"),
        ("png", FLOW, {"postpones": True}, "the PNG was not made yet"),
        ("png", "flowchart\n  a[Open", {}, "no PNG was made"),
    ],
)
def test_without_a_png_reading_back_is_skipped(folder, kind, source, mode, reason):
    assert read_back(folder.build("x.mmd", source, options=only(kind), **mode))[1:] == ("skipped", reason)


@pytest.mark.parametrize(("style", "result"), [("", "passed"), ('style="fontColor=#ffffff" ', "failed")])
def test_an_unchanged_build_repeats_what_was_read_back(folder, style, result):
    first = folder.build("x.drawio", HAND_DRAWN.replace("vertex=", f"{style}vertex="), options=only("png"))
    again = folder.build("x.drawio", options=only("png"))
    assert (read_back(first).result, again.status) == (result, "unchanged")
    assert codes(first) == ["check.contrast"] * (result == "failed")  # one mistake, told once
    assert (again.checks, again.diagnostics) == (first.checks, first.diagnostics)


def test_under_the_strict_profile_a_faulty_png_does_not_replace_a_good_one(folder, monkeypatch):
    options = Options(check=CheckOptions(Profile.STRICT))
    folder.build("x.mmd", FLOW, options=options)
    good = (folder / "x.png").read_bytes()
    monkeypatch.setattr(raster, "FONT_FILES", [])
    receipt = folder.build("x.mmd", FLOW + "  b --> c\n", options=options)
    assert (receipt.status, codes(receipt), read_back(receipt).result) == (
        "failed",
        ["picture.no-ink"],
        "failed",
    )
    assert (folder / "x.png").read_bytes() == good
