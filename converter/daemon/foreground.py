"""Watches in this process until it is told to stop."""

import signal
from collections.abc import Callable

from converter.daemon.events import Feed
from converter.daemon.watcher import Watcher
from converter.workspace.job import Mode


def watch_until_stopped(
    watcher: Watcher, first_mode: Mode, poll: bool, on_watching: Callable[[], None]
) -> None:
    """Ctrl-C or SIGTERM lets the build in hand finish; a second one does not wait for it."""
    feed = Feed(lambda: watcher.index, poll)
    watcher.wake = feed.wake

    def stop(*_: object) -> None:
        if feed.is_stopped:
            raise KeyboardInterrupt
        watcher.stop()
        feed.stop()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    with watcher, feed:  # before the first build, so that a save during it is not missed
        on_watching()
        watcher.build_everything(first_mode)
        watcher.follow(feed.batches(watcher.next_due_s))
