"""Watches in this process until it is told to stop."""

import signal
from collections.abc import Callable
from pathlib import Path

from converter.daemon.events import Feed
from converter.daemon.stopping import on_stop_request
from converter.daemon.watcher import Watcher
from converter.workspace.job import Mode


def watch_until_stopped(
    watcher: Watcher,
    first_mode: Mode,
    poll: bool,
    on_watching: Callable[[], None],
    note: Callable[[str], None],
    state_folder: Path | None,
) -> None:
    """Ctrl-C, SIGTERM or `drawd stop` lets the builds in hand finish; a second signal does not wait."""
    feed = Feed(lambda: watcher.index, poll, note=note)
    watcher.wake, watcher.holds_back, watcher.expect = feed.wake, feed.holds_back, feed.expect

    def stop() -> None:
        watcher.stop()
        feed.stop()

    def interrupt(*_: object) -> None:
        if feed.is_stopped:
            raise KeyboardInterrupt
        stop()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, interrupt)
    if state_folder:
        on_stop_request(state_folder, stop)
    with watcher, feed:  # before the first build, so that a save during it is not missed
        on_watching()
        watcher.build_everything(first_mode)
        watcher.follow(feed.batches(watcher.next_due_s))
