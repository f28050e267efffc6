"""Real git beside a real watcher."""

import os
import subprocess

import pytest

from converter.workspace.git_state import git_operation
from tests.support.command import drawd, watching
from tests.support.folder import codes

FLOW = "flowchart LR\n  a[{}] --> b\n"
ALONE = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_SYSTEM": os.devnull, "GIT_EDITOR": "true"}


def git(folder, *arguments, fails=False):
    command = ["git", "-c", "user.name=drawd", "-c", "user.email=drawd@example.com", *arguments]
    run = subprocess.run(command, cwd=folder.path, env=os.environ | ALONE, capture_output=True, text=True)
    assert bool(run.returncode) == fails, run.stdout + run.stderr
    return run.stdout


def commit(folder, files):
    for name, label in files.items():
        folder.write(name, FLOW.format(label))
    assert drawd(folder.path, "build").returncode == 0
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "change")


@pytest.fixture
def repository(folder):
    """`main` and `side` changed other files; `clash` changed one of `main`'s."""
    git(folder, "init", "-b", "main")
    commit(folder, {f"docs/{number}.mmd": "Base" for number in range(12)} | {"probe.mmd": "Probe"})
    git(folder, "branch", "clash")
    git(folder, "checkout", "-b", "side")
    commit(folder, {f"docs/{number}.mmd": "Side" for number in range(6)})
    git(folder, "mv", "docs/5.mmd", "docs/five.mmd")
    commit(folder, {"new/deep/x.mmd": "New"})
    git(folder, "checkout", "clash")
    commit(folder, {"docs/7.mmd": "Clash"})
    git(folder, "checkout", "main")
    commit(folder, {f"docs/{number}.mmd": "Main" for number in range(6, 12)})
    return folder


def catch_up(watch, folder):
    """A deleted output waits with all else that came and went, so once it is back, that has been seen."""
    for _ in range(2):
        count = len(watch.receipts)
        (folder / "probe.png").unlink()
        watch.until(lambda count=count: any(each["source"] == "probe.mmd" for each in watch.receipts[count:]))


def test_checkout_stash_and_rebase_leave_the_tree_clean(repository):
    folder = repository
    with watching(folder.path) as watch:
        for branch in ("side", "main", "side", "clash", "main", "side"):
            git(folder, "checkout", branch)
        catch_up(watch, folder)
        assert git(folder, "status", "--porcelain") == ""

        count = len(watch.receipts)
        folder.write("docs/0.mmd", FLOW.format("Stashed"))
        watch.until(lambda: any(each["status"] == "built" for each in watch.receipts[count:]))
        changed = git(folder, "diff")
        git(folder, "stash")
        catch_up(watch, folder)
        assert git(folder, "status", "--porcelain") == ""

        git(folder, "rebase", "main")
        catch_up(watch, folder)
        assert git(folder, "status", "--porcelain") == ""
        git(folder, "stash", "pop")
        catch_up(watch, folder)
        assert git(folder, "diff") == changed
        assert not any(each["status"] == "failed" for each in watch.receipts)


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_nothing_is_written_until_a_conflict_is_over(repository, operation):
    folder = repository
    with watching(folder.path) as watch:
        git(folder, operation, "clash", fails=True)
        folder.write("late.mmd", FLOW.format("Late"))
        before, count = git(folder, "status", "--porcelain"), len(watch.receipts)
        watch.until_logged(f"in the middle of a {operation}")
        assert (git(folder, "status", "--porcelain"), len(watch.receipts)) == (before, count)
        git(folder, operation, "--abort")
        watch.until((folder / "late.png").exists)
        assert all("late." in line for line in git(folder, "status", "--porcelain").splitlines())


def test_a_start_under_the_index_lock_waits_for_it(folder):
    git(folder, "init")
    folder.write("a.mmd", FLOW)
    folder.write(".git/index.lock", "")
    with watching(folder.path) as watch:
        watch.until_logged("index.lock")
        assert folder.names() == [".git", "a.mmd"]
        (folder / ".git/index.lock").unlink()
        assert watch.next_result() == ("a.mmd", "built")


def test_a_build_in_hand_gives_way_but_one_that_was_asked_for_does_not(folder):
    git(folder, "init")
    folder.write(".git/index.lock", "")
    assert codes(folder.build("a.mmd", FLOW, yields_to_git=True)) == ["output.busy"]
    assert git(folder, "status", "--porcelain") == "?? a.mmd\n"
    assert folder.build("a.mmd").status == "built"


def test_a_linked_work_tree_has_a_state_of_its_own(folder):
    git(folder, "init")
    git(folder, "commit", "--allow-empty", "-m", "start")
    git(folder, "worktree", "add", "other")
    folder.write(".git/worktrees/other/MERGE_HEAD", "")
    assert (git_operation(folder / "other"), git_operation(folder.path)) == ("a merge", None)
