"""What the command line said to a source's last build, so that its versions go where its outputs went."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Final, NamedTuple

from converter.workspace.files import read_file, read_output
from converter.workspace.history import History
from converter.workspace.job import Job
from converter.workspace.names import folded, is_drawing, output_folder, output_stem, real_path
from converter.workspace.scopes import Scopes
from converter.workspace.settings import THEME_OPTION, Changes, Request, is_theme_file
from converter.workspace.sources import scan_around, scan_unasked
from converter.workspace.survey import Surroundings

_FILE_NAME: Final = "last-build.json"
# The options that change what is written.
_REMEMBERED: Final = (
    THEME_OPTION,
    "draw.legend",
    "export.kinds",
    "export.png_scale",
    "export.png_background",
)


class LastBuild(NamedTuple):
    root: Path | None
    out: Path | None
    config_file: Path | None
    changes: Changes


def remember(job: Job, request: Request) -> None:
    """There is no file for a build that the config alone decided."""
    paths = {"root": request.out and job.root, "out": request.out and job.out, "config": request.config_file}
    facts: dict[str, object] = {key: _from(job.source.parent, path) for key, path in paths.items() if path}
    facts |= {key: request.changes[key] for key in _REMEMBERED if key in request.changes}
    if is_theme_file(theme := str(facts.get(THEME_OPTION))):
        facts[THEME_OPTION] = _from(job.source.parent, Path(theme))
    history = History(job.source)
    content = json.dumps(facts).encode() if facts else None
    if content != read_output(history.folder / _FILE_NAME):
        history.put_note(history.folder / _FILE_NAME, content)


def recall(source: Path) -> LastBuild:
    with suppress(OSError, ValueError, TypeError, AttributeError):
        facts = json.loads(read_file(History(source).folder / _FILE_NAME))
        root, out, config = (
            real_path(source.parent / facts[key]) if facts.get(key) else None
            for key in ("root", "out", "config")
        )
        values = ((key, facts[key]) for key in _REMEMBERED if key in facts)
        changes = {key: tuple(value) if isinstance(value, list) else value for key, value in values}
        if is_theme_file(theme := str(changes.get(THEME_OPTION))):
            changes[THEME_OPTION] = str(source.parent / theme)
            if not (source.parent / theme).is_file():
                del changes[THEME_OPTION]
        if root is None or source.is_relative_to(root):
            return LastBuild(root, out, config, changes)
    return LastBuild(None, None, None, {})


def job_as_last_built(source: Path, request: Request) -> Job:
    """What `request` says wins. The source need not exist. Raises ConfigError."""
    source = real_path(source.parent) / source.name
    last = recall(source)
    request = request._replace(
        paths=(source,),
        config_file=request.config_file or last.config_file,
        out=request.out or last.out,
        changes={**last.changes, **request.changes},
    )
    [scope] = Scopes(request).all
    job = scope.named_job(source)
    return replace(job, root=last.root) if last.root and job.out == last.out else job


def add_remembered_rivals(tasks: Sequence[tuple[Job, Surroundings]]) -> None:
    """No config tells which sources `--out` sent to one folder, but their last builds do."""
    arriving = [
        (job, around)
        for job, around in tasks
        if around.has_drawing and not is_drawing(job.source) and recall(job.source).out != job.out
    ]
    if not arriving or not (found := arriving[0][0].found):
        return
    namesakes: defaultdict[str, list[Job]] = defaultdict(list)
    for source, other in scan_around(found).jobs.items():
        if source not in found.jobs:  # else it goes where this build sends it
            namesakes[folded(output_stem(source.name))].append(other)
    for job, around in arriving:
        for other in namesakes[folded(around.stem)]:
            last = recall(other.source)
            if last.root and last.out and other.source.parent != job.source.parent:
                as_built = replace(other, root=last.root, out=last.out)
                around.rivals += [as_built] * (output_folder(as_built) == around.folder)


def add_rivals_under_other_configs(tasks: Sequence[tuple[Job, Surroundings]]) -> None:
    """A source that was never built finds a drawing in its `out`, which another config may share."""
    namesakes: dict[Path, defaultdict[tuple[Path, str], list[Job]]] = {}  # by the folder that was scanned
    for job, around in tasks:
        config = job.scope and not job.scope.request.out and job.scope.config.file
        if not (config and job.out and around.has_drawing) or around.has_history or is_drawing(job.source):
            continue
        top = next((above for above in config.parents if job.out.is_relative_to(above)), config.parent)
        if top not in namesakes:
            namesakes[top] = defaultdict(list)
            for other in scan_unasked(top):
                namesakes[top][output_folder(other), folded(output_stem(other.source.name))].append(other)
        known = {job.source, *(rival.source for rival in around.rivals)}
        others = namesakes[top][around.folder, folded(around.stem)]
        around.rivals += (
            other
            for other in others
            if other.source not in known and other.out and other.scope and other.scope.config.file != config
        )


def _from(folder: Path, path: Path) -> str:
    """Relative, so that the project can be moved; Windows has no way from one drive to another."""
    path = real_path(path)
    return os.path.relpath(path, folder) if path.drive == folder.drive else str(path)
