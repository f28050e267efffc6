"""The sources that may want a job's outputs, although they are not being built with it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Final

from converter.workspace.job import Job
from converter.workspace.names import folded, is_drawing, is_markdown, output_folder, output_stem
from converter.workspace.scopes import scope_under
from formats.readers import DRAWING_SUFFIX, SOURCE_SUFFIXES

_SUFFIXES: Final = (*sorted(SOURCE_SUFFIXES), DRAWING_SUFFIX)

Placed = tuple[Job, Path]  # with the folder of its outputs


def contenders(jobs: Sequence[Placed], listed: Callable[[Path], list[str]]) -> Iterator[Placed]:
    """The jobs, and what else a scan would take that starts with the same word and has its outputs there."""
    yield from jobs
    known = {job.source for job, _ in jobs}
    places: dict[tuple[Path, Path], tuple[Job, set[str]]] = {}  # by folder and output folder
    for job, out in jobs:
        places.setdefault((job.source.parent, out), (job, set()))[1].add(_first_word(job.source.name))
    own = set(places)
    for (_, out), (job, words) in list(places.items()):
        for namesake in _namesakes_in_configured_folders(job, out):
            places.setdefault((namesake.source.parent, out), (namesake, set()))[1].update(words)
    for (home, out), (model, words) in places.items():
        names = [name for name in listed(home) if name.lower().endswith(_SUFFIXES)]
        files = [home / name for name in names if _first_word(name) in words]
        sources = [
            file for file in files if not is_drawing(file) and (file in known or _is_taken(file, model))
        ]
        stems = {folded(output_stem(file.name)) for file in sources}
        if home != out or (home, out) in own:  # else the drawings there are the outputs themselves
            drawings = (f for f in files if is_drawing(f) and folded(output_stem(f.name)) not in stems)
            sources += (file for file in drawings if file not in known and _is_taken(file, model))
        yield from ((_job_like(model, file), out) for file in sources if file not in known)


def _namesakes_in_configured_folders(job: Job, out: Path) -> Iterator[Job]:
    """A job of the same name in each other folder whose outputs the config sends to `out`."""
    if job.scope is None or job.scope.request.out:
        return
    config = job.scope.config
    for folder in config.folders:
        if out.is_relative_to(base := folder.out or folder.path):
            home = folder.path / out.relative_to(base)
            namesake = scope_under(config, home, job.scope.request).named_job(home / job.source.name)
            if home != job.source.parent and output_folder(namesake) == out:
                yield namesake


def _is_taken(file: Path, beside: Job) -> bool:
    return beside.scope.would_take(file) if beside.scope else not is_markdown(file.name)


def _job_like(model: Job, file: Path) -> Job:
    options = model.scope.options_for(file.as_posix()) if model.scope else model.options
    return replace(model, source=file, options=options, named=False)


def _first_word(name: str) -> str:
    return folded(output_stem(name)).partition(".")[0]
