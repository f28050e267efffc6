"""Importing artwork, and what that does to builds."""

import random
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from converter.icons import fingerprint, store
from converter.icons.install import install
from converter.icons.origins import BUNDLE, InstallError
from tests.support.artwork import FUNCTION_APPS, asar, stencil, svg_image, unpack, web_app, zipped
from tests.support.command import drawd, json_lines
from tests.support.folder import FLOW, codes

ICONS = "nodes:\n  a: {icon: aws/lambda}\n  b: {icon: azure/functions}"


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/moved.war":
            self.send_response(302)
            self.send_header("Location", f"file://{self.directory}/draw.war")
            self.end_headers()
        elif self.path == "/short.war":
            self.send_response(200)
            self.send_header("Content-Length", "999")
            self.end_headers()
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    site = unpack({"draw.war": zipped(web_app())}, tmp_path / "site")
    unpack(web_app(), site / "draw")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


@pytest.mark.parametrize(
    ("files", "given"),
    [
        (web_app(), ""),
        ({f"src/main/webapp/{name}": content for name, content in web_app().items()}, ""),
        ({"draw.war": zipped(web_app())}, "draw.war"),
        ({"download": zipped(web_app(), "drawio-24/src/main/webapp/")}, "download"),
        ({"resources/app.asar": asar(web_app())}, ""),
        ({"resources/app.asar": asar(web_app()), "draw.io.exe": b"MZ"}, "draw.io.exe"),
        ({"Contents/Resources/app.asar": asar(web_app())}, ""),
        ({"app.asar": asar(web_app())}, "app.asar"),
    ],
)
def test_each_form_of_draw_io_gives_the_same_artwork(tmp_path, data_folder, files, given):
    done = install(str(unpack(files, tmp_path / "app") / given))
    assert (done.file.parent, done.stencils, done.images) == (data_folder, 2, 1)
    assert store.load(FUNCTION_APPS) == svg_image("#00ff00")
    assert b"Big Box" in store.load("mxgraph.own.big_box")


@pytest.mark.parametrize(("path", "stencils"), [("/draw.war", 2), ("/draw/index.html?lang=de", 1)])
def test_an_address_gives_it_too(server, path, stencils):
    assert install(server + path)[1:3] == (stencils, 1)


@pytest.mark.parametrize(
    ("path", "cause"), [("/other/", "has no"), ("/moved.war", "cannot read"), ("/short.war", "cut short")]
)
def test_a_wrong_address_is_named(server, data_folder, path, cause):
    with pytest.raises(InstallError, match=cause):
        install(server + path)
    assert not data_folder.exists()


def test_odd_names_and_entities_reach_no_file(tmp_path):
    (tmp_path / "private.svg").write_bytes(svg_image("red"))
    declared = f'<!DOCTYPE s [<!ENTITY e SYSTEM "{tmp_path}/private.svg">]>'
    declared += f'<shapes name="x">{stencil("y", "&e;")}</shapes>'
    odd = {"img/lib/../../../out.svg": b"x", "../out.svg": b"x", "stencils/odd.xml": declared.encode()}
    app = unpack({"draw.war": zipped(web_app() | odd), **web_app()}, tmp_path / "app")
    (app / "img/lib/linked.svg").symlink_to(tmp_path / "private.svg")
    assert install(str(app / "draw.war")).damaged == ("stencils/odd.xml",)
    assert install(str(app)).images == 1
    assert not list(tmp_path.rglob("out.svg"))


def test_a_file_that_unpacks_to_too_much_is_refused(tmp_path):
    app = unpack({"draw.war": zipped({BUNDLE: bytes(65 << 20)})}, tmp_path)
    with pytest.raises(InstallError, match="larger than 64 MB"):
        install(str(app / "draw.war"))


@pytest.mark.parametrize("pack", [zipped, asar])
def test_a_damaged_archive_installs_or_is_refused_and_costs_no_earlier_install(tmp_path, pack):
    chance, file, refusals = random.Random(8), tmp_path / "app.zip", 0
    install(str(unpack(web_app(), tmp_path / "good")))
    for _ in range(150):
        content, before = bytearray(pack(web_app())), store.store_file().read_bytes()
        content[chance.randrange(len(content))] = chance.randrange(256)
        file.write_bytes(content[: chance.choice([None, None, chance.randrange(len(content))])])
        try:
            install(str(file))
        except InstallError:
            refusals += 1
            assert store.store_file().read_bytes() == before
    assert refusals > 20


def test_an_install_changes_only_the_pictures_that_show_icons(folder, tmp_path):
    folder.write("x.yaml", ICONS)
    folder.write("plain.mmd", FLOW)

    def build(*options):
        receipts = json_lines(drawd(folder.path, "build", "--export", "svg", "--json", *options))
        return {
            each["source"]: (each["status"], [d["code"] for d in each["diagnostics"]]) for each in receipts
        }

    assert build()["x.yaml"] == ("built", ["icon.not-installed"])
    assert ">Lambda</text>" in folder.text("x.svg")
    drawing = folder.text("x.drawio")
    assert drawd(tmp_path, "shapes", "install", unpack(web_app(), tmp_path / "app")).returncode == 0
    assert build() == {"x.yaml": ("built", []), "plain.mmd": ("unchanged", [])}
    assert 'fill="#00ff00"' in folder.text("x.svg") and ">Lambda</text>" not in folder.text("x.svg")
    install(str(unpack(web_app("#0000ff"), tmp_path / "app")))
    assert build("--check")["x.yaml"][0] == "stale"
    build("--force")
    assert folder.text("x.drawio") == drawing


def test_the_fingerprint_follows_only_the_artwork_in_use(folder, tmp_path):
    folder.build("x.yaml", ICONS)
    [page] = folder.pages("x.drawio").values()
    assert fingerprint(page) == ""
    install(str(unpack(web_app(), tmp_path / "app")))
    first = fingerprint(page)
    install(str(unpack({"img/lib/other.svg": svg_image("red")}, tmp_path / "app")))
    assert fingerprint(page) == first != ""


def test_a_damaged_store_counts_as_none(folder, data_folder):
    unpack({store.store_file().name: b"no database" * 100}, data_folder)
    assert codes(folder.build("x.yaml", ICONS)) == ["icon.not-installed"]


def test_the_command_names_what_is_wrong(tmp_path):
    run = drawd(tmp_path, "shapes", "install", ".")
    assert run.returncode == 1 and "nothing was installed" in run.stderr and "holds no draw.io" in run.stderr
