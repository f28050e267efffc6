"""File system faults under the real `build` and `watch`: a message with a fix, no damage, recovery."""

import fcntl
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from tests.support import command
from tests.support.command import drawd, files_in, json_lines, watching
from tests.support.folder import FLOW

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs leases, pipes and namespaces")

QUICK = ("--export", "svg")
GROWN = FLOW + "  b --> c[Gamma]\n"


@pytest.fixture
def as_user(monkeypatch):
    """Permissions do not bind root, unless it gives up that power."""
    if os.geteuid() == 0:
        prefix = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
        if not works(*prefix, "true"):
            pytest.skip("root cannot give up its power here")
        monkeypatch.setattr(command, "DRAWD", [*prefix, *command.DRAWD])


def works(*words):
    return shutil.which(words[0]) and subprocess.run(words, capture_output=True).returncode == 0


def advice(receipts):
    """By source, the codes and the first fix of what went wrong."""
    found = ((each["source"], said) for each in list(receipts) for said in each["diagnostics"])
    return {(source, said["code"], (said["fixes"] or [""])[0]) for source, said in found}


def has(receipts, source, code, words):
    return any(each[:2] == (source, code) and words in each[2] for each in advice(receipts))


def shows(path, words):
    return os.path.isfile(path) and words.encode() in path.read_bytes()  # noqa: PTH113 (never raises)


@contextmanager
def with_mode(path, mode):
    before = path.stat().st_mode
    path.chmod(mode)
    try:
        yield
    finally:
        path.chmod(before)


@contextmanager
def swapped(path, make):
    aside = path.with_name(f".{path.name}.aside")
    path.rename(aside)
    make(path)
    yield
    path.unlink()
    aside.rename(path)


@contextmanager
def leased(path):
    """As a file server does for a client that has the file open."""
    before = signal.signal(signal.SIGIO, signal.SIG_IGN)
    with path.open("r+b") as file:
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        yield
    signal.signal(signal.SIGIO, before)


def test_each_fault_is_told_with_a_fix_and_heals(folder, tmp_path_factory, as_user):

    outside = tmp_path_factory.mktemp("outside")
    (outside / "secret.mmd").write_text("flowchart TD\n  Secret\n")
    unusable = "file.unusable"

    def loop(path):
        path.symlink_to(path.name)

    def out(path):
        path.symlink_to(outside)

    def secret(path):
        path.symlink_to(outside / "secret.mmd")

    faults = {
        "read-only": (lambda home, site: with_mode(site, 0o555), unusable, "permissions"),
        "unreadable": (lambda home, site: with_mode(home / "x.mmd", 0), unusable, "permissions"),
        "hidden-output": (lambda home, site: with_mode(site / "x.drawio", 0), unusable, "permissions"),
        "locked": (lambda home, site: leased(site / "x.drawio"), unusable, "close the program"),
        "pipe": (lambda home, site: swapped(home / "x.mmd", os.mkfifo), "source.not-a-file", "ordinary"),
        "pipe-output": (lambda home, site: swapped(site / "x.svg", os.mkfifo), "output.not-a-file", "move"),
        "pipe-rules": (
            lambda home, site: swapped(home / ".gitignore", os.mkfifo),
            "file.unread-rules",
            "ordinary",
        ),
        "pipe-state": (
            lambda home, site: swapped(home / ".drawd/format", os.mkfifo),
            "history.unwritable",
            "ordinary",
        ),
        "loop": (lambda home, site: swapped(home / "x.mmd", loop), unusable, "link"),
        "loop-folder": (lambda home, site: swapped(site, loop), unusable, "link"),
        "loop-state": (lambda home, site: swapped(home / ".drawd", loop), "history.unwritable", "link"),
        "link": (lambda home, site: swapped(home / "x.mmd", secret), "source.outside", "copy"),
        "link-output": (lambda home, site: swapped(site / "x.drawio", secret), "output.not-a-file", "move"),
        "link-folder": (lambda home, site: swapped(site, out), unusable, "link"),
        "link-state": (lambda home, site: swapped(home / ".drawd", out), "history.unwritable", "link"),
    }
    options = ("docs", "--out", "site", *QUICK)
    for name in faults:
        folder.write(f"docs/{name}/x.mmd", FLOW.replace("Alpha", name))
        folder.write(f"docs/{name}/.gitignore", "")
    assert drawd(folder.path, "build", *options).returncode == 0

    def untold(receipts):
        return [n for n, (_, *said) in faults.items() if not has(receipts, f"docs/{n}/x.mmd", *said)]

    with ExitStack() as causes:
        for name, (cause, *_) in faults.items():
            folder.write(f"docs/{name}/x.mmd", GROWN.replace("Alpha", name))
            causes.enter_context(cause(folder / f"docs/{name}", folder / f"site/{name}"))
        built = drawd(folder.path, "build", "--json", *options)
        assert (built.returncode, untold(json_lines(built))) == (1, []), (
            built.stderr,
            advice(json_lines(built)),
        )
        with watching(folder.path, *options) as watch:
            watch.until(lambda: not untold(watch.receipts))
            assert files_in(outside) == {"secret.mmd"}
            assert not list(outside.glob(".*")) and not (outside / "history").exists()
            causes.close()
            for name in faults:
                watch.until(lambda name=name: shows(folder / f"site/{name}/x.svg", "Gamma"))
                watch.until(lambda name=name: len(folder.versions(f"docs/{name}/x.mmd")) == 2)
            watch.until(lambda: not list(folder.path.rglob("*.error.txt")))
            assert watch.stop() == 0
    assert (outside / "secret.mmd").read_text() == "flowchart TD\n  Secret\n"
    assert not list(folder.path.rglob("*.drawd-tmp"))


def test_no_error_file_is_written_through_a_link(folder, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    folder.write("a/x.mmd", FLOW)
    (folder / "site").mkdir()
    (folder / "site/a").symlink_to(outside)
    with watching(folder.path, "--out", "site") as watch:
        assert watch.next_result() == ("a/x.mmd", "failed")
        assert watch.stop() == 0
    assert list(outside.iterdir()) == []


def test_an_unreadable_folder_is_told_and_taken_up_again(folder, as_user):
    folder.write("a/x.mmd", FLOW)
    (folder / "a").chmod(0)
    with watching(folder.path, *QUICK) as watch:
        watch.until_logged("permission denied")
        (folder / "a").chmod(0o755)
        watch.until(lambda: shows(folder / "a/x.svg", "Alpha"))
        folder.write("a/x.mmd", GROWN)
        watch.until(lambda: shows(folder / "a/x.svg", "Gamma"))


def test_a_full_disk_costs_nothing_and_the_watcher_catches_up(folder, monkeypatch):
    mount = 'mount -t tmpfs -o size=400k none "$0" && echo && read _'
    if not works("unshare", "-m", "mount", "-t", "tmpfs", "none", str(folder.path)):
        pytest.skip("may not mount a small disk")
    pipe = subprocess.PIPE
    with subprocess.Popen(
        ["unshare", "-m", "sh", "-c", mount, folder.path], stdin=pipe, stdout=pipe
    ) as holder:
        holder.stdout.readline()
        inside = ["nsenter", f"--target={holder.pid}", "--mount", "env", f"--chdir={folder.path}"]
        monkeypatch.setattr(command, "DRAWD", [*inside, *command.DRAWD])
        disk = type(folder)(type(folder.path)(f"/proc/{holder.pid}/root{folder.path}"))
        disk.write("x.mmd", FLOW)
        assert drawd("/", "build", *QUICK).returncode == 0
        disk.edit("x.drawio", '"Beta"', '"Mine"')
        before = disk.state("x.mmd")
        disk.write("x.mmd", GROWN)
        with pytest.raises(OSError, match="No space"):
            disk.write("filler", bytes(500_000))
        assert has(json_lines(drawd("/", "build", "--json", *QUICK)), "x.mmd", "file.unusable", "make room")
        with watching("/", *QUICK) as watch:
            watch.until(lambda: has(watch.receipts, "x.mmd", "file.unusable", "make room"))
            assert {path: (disk / path).read_bytes() for path in before} == {
                p: s[0] for p, s in before.items()
            }
            (disk / "filler").unlink()
            watch.until(lambda: shows(disk / "x.svg", "Gamma") and shows(disk / "x.svg", "Mine"))
            assert watch.stop() == 0
        assert files_in(disk.path) == {"x.mmd", "x.drawio", "x.svg"}
        assert not list(disk.path.rglob("*.drawd-tmp"))


@pytest.mark.parametrize(
    "make", [os.mkfifo, lambda path: path.symlink_to("watch_config.yaml")], ids=["pipe", "loop"]
)
def test_a_config_that_cannot_be_read_stops_a_build_and_leaves_a_watcher_its_settings(folder, make):
    folder.write("watch_config.yaml", "out: site\nexport: [svg]\n")
    folder.write("x.mmd", FLOW)
    with watching(folder.path) as watch:
        make(folder / ".new")
        (folder / ".new").replace(folder / "watch_config.yaml")
        refused = drawd(folder.path, "build")
        assert refused.returncode == 2 and "config.unreadable" in refused.stderr and "fix:" in refused.stderr
        watch.until_logged("stay in force")
        folder.write("x.mmd", GROWN)
        watch.until(lambda: shows(folder / "site/x.svg", "Gamma"))
        (folder / "watch_config.yaml").unlink()
        folder.write("watch_config.yaml", "out: other\nexport: [svg]\n")
        watch.until(lambda: shows(folder / "other/x.svg", "Gamma"))


def test_any_name_builds_or_is_refused_with_a_fix(folder):
    odd = [
        "new\nline",
        "\x1b[31mred\x07",
        os.fsdecode(b"caf\xe9"),
        "-rf",
        "--force",
        "a'b\"c$(d)*",
        " ",
        "é" * 120,
    ]
    too_long = ["n" * 251, "m" * 247, "語" * 83]
    with watching(folder.path) as watch:
        for number, stem in enumerate((*odd, *too_long, "Twin", "twin")):
            folder.write(f"{stem}.mmd", FLOW.replace("Alpha", f"Number {number}"))
        folder.write(f"{odd[0]}/{odd[2]}/x.mmd", FLOW)

        def is_told(receipts):
            built = {each["source"] for each in list(receipts) if each["status"] in ("built", "unchanged")}
            return (
                built >= {f"{stem}.mmd" for stem in (*odd, f"{odd[0]}/{odd[2]}/x")}
                and all(has(receipts, f"{stem}.mmd", "file.unusable", "shorten") for stem in too_long)
                and all(
                    has(receipts, f"{stem}.mmd", "output.collision", "rename") for stem in ("Twin", "twin")
                )
            )

        watch.until(lambda: is_told(watch.receipts))
        assert is_told(json_lines(drawd(folder.path, "build", "--json")))
        plain = drawd(folder.path, "build")
        assert "Traceback" not in plain.stderr and not set("\x1b\x07") & set(plain.stdout + plain.stderr)
        for number, stem in enumerate((*too_long, "Twin", *odd)):
            (folder / f"{stem}.mmd").rename(folder / f"plain{number}.mmd")
        watch.until(lambda: drawd(folder.path, "build", "--check").returncode == 0)
        assert watch.stop() == 0
