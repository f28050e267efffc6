"""Finds a watcher's workers, on Linux."""

from pathlib import Path


def _status(number):
    try:
        return Path(f"/proc/{number}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return ["Z", "0"]


def is_alive(number):
    return _status(number)[0] != "Z"


def workers_of(parent):
    """The oldest first."""
    statuses = {int(entry.name): _status(entry.name) for entry in Path("/proc").glob("[0-9]*")}
    children = [
        number for number, (state, above, *_) in statuses.items() if int(above) == parent and state != "Z"
    ]
    return sorted(children, key=lambda number: (int(statuses[number][19]), number))
