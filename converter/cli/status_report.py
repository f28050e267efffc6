"""Shows the record of a watcher."""

import json
import time
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

from converter.cli.diagnostics import place_of
from converter.cli.terminal import Channel
from converter.daemon.log import log_file
from converter.daemon.registry import Entry
from converter.receipt import SCHEMA, shown_path
from formats.diagnostics import Span, counted


def status_json(entry: Entry | None) -> str:
    if entry is None:
        return json.dumps({"schema": SCHEMA, "running": False, "pid": None})
    fields = asdict(entry.record)
    started = datetime.fromtimestamp(fields.pop("started_s"), UTC).isoformat(timespec="seconds")
    fields["building"] = list(map(_shown, fields["building"]))
    for failure in fields["failing"]:
        failure["source"] = _shown(failure["source"])
    more = {"started": started, "uptime_s": _uptime_s(entry), "log": str(log_file(entry.folder))}
    return json.dumps({"schema": SCHEMA, "running": True, **fields, **more})


def show_status(channel: Channel, entry: Entry) -> None:
    record = entry.record
    where = "background" if record.background else "foreground"
    channel.line(f" in the {where}, pid {record.pid}", "running", "green")
    queue = f"{record.queued:,} waiting, {len(record.building):,} building"
    if record.awaiting_pictures:
        queue += f", {record.awaiting_pictures:,} awaiting pictures"
    rows = [
        *(("folder", each if Path(each).exists() else f"{each} (missing)") for each in record.folders),
        ("uptime", str(timedelta(seconds=_uptime_s(entry)))),
        ("sources", f"{record.sources:,}, of which {len(record.failing):,} failing"),
        ("queue", queue),
        *([("git", f"waiting for the end of {record.waiting_for_git}")] if record.waiting_for_git else []),
        ("log", str(log_file(entry.folder))),
    ]
    for name, value in rows:
        channel.line(f"  {name:<8} {value}")
    for failure in record.failing:
        place = place_of(
            _shown(failure["source"]), failure["line"] and Span(failure["line"], failure["column"])
        )
        channel.line(f" {failure['message']} [{failure['code']}]", f"{place}: error:", "red")
        for fix in failure["fixes"]:
            channel.line(f"  fix: {fix}")
        if failure["errors"] > 1:
            channel.line(f"  and {counted(failure['errors'] - 1, 'more error')}")


def _shown(path: str) -> str:
    return shown_path(Path(path))


def _uptime_s(entry: Entry) -> int:
    return max(int(time.time() - entry.record.started_s), 0)
