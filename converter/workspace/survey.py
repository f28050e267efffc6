"""What lies around each job, by name alone. Each folder is listed once, however many jobs it has."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Final

from converter.workspace.contenders import contenders
from converter.workspace.files import BuildError, read_output, replace_file
from converter.workspace.history import History
from converter.workspace.job import Job
from converter.workspace.names import (
    drawing_name,
    folded,
    is_drawing,
    is_markdown,
    output_folder,
    output_stem,
    picture_stems,
)
from formats.diagnostics import Diagnostic
from formats.drawio.stamps import text_hash

if TYPE_CHECKING:
    from converter.workspace.adoption import Adoption

MARK_SUFFIX: Final = ".drawd-adopting"

_Key = tuple[str, str]  # an output folder and a stem, both folded


@dataclass(slots=True)
class Surroundings:
    folder: Path  # of the outputs
    stem: str
    names_every_page: bool = False  # in its pictures, as Markdown does
    rivals: list[Job] = field(default_factory=list)  # whose outputs may have the same names
    present: dict[str, list[str]] = field(default_factory=dict)  # files named like the stem, by folded name
    has_drawing: bool = False
    has_history: bool = False
    was_interrupted: bool = False  # while it took over from a former name
    adoption: "Adoption | None" = None  # what is still to be taken along from a former name
    reports: list[Diagnostic] = field(default_factory=list)  # about that

    @property
    def is_new(self) -> bool:
        return self.was_interrupted or not (self.has_drawing and self.has_history)

    def picture_stems(self, page_names: Iterable[str]) -> list[str]:
        return picture_stems(self.stem, page_names, names_first=self.names_every_page)

    def path_of(self, name: str) -> Path:
        """A file whose name differs only in case is this output, as it would be on Windows."""
        alike = self.present.get(folded(name), [])
        return self.folder / (name if name in alike else min(alike, default=name))


def survey(jobs: Sequence[Job]) -> list[Surroundings]:
    listed = cache(list_folder)
    found = [
        Surroundings(output_folder(job), output_stem(job.source.name), is_markdown(job.source.name))
        for job in jobs
    ]
    asking: defaultdict[_Key, list[tuple[Job, Surroundings]]] = defaultdict(list)
    for job, around in zip(jobs, found, strict=True):
        asking[folded(str(around.folder)), folded(around.stem)].append((job, around))

    # `x.a.svg` is a page of `x` or the first page of `x.a`, so stems meet if one extends the other.
    others: defaultdict[_Key, list[Job]] = defaultdict(list)
    for other, out in contenders(
        [(job, around.folder) for job, around in zip(jobs, found, strict=True)], listed
    ):
        others[folded(str(out)), folded(output_stem(other.source.name))].append(other)
    for (folder, stem), group in others.items():
        for prefix in (stem, *dotted_prefixes(stem)):
            for job, around in asking.get((folder, prefix), ()):
                around.rivals += (other for other in group if other.source != job.source)
    for (folder, stem), askers in asking.items():
        for prefix in dotted_prefixes(stem):
            for _, around in askers:
                around.rivals += others.get((folder, prefix), ())

    for path in dict.fromkeys(around.folder for around in found):
        folder = folded(str(path))
        for name in listed(path):
            for prefix in dotted_prefixes(folded(name)):
                for _, around in asking.get((folder, prefix), ()):
                    if around.folder == path:
                        around.present.setdefault(folded(name), []).append(name)
    _note_what_is_new(jobs, found, listed)
    return found


def adoption_mark(source_name: str) -> str:
    """The name of a file that lies beside a source while it takes over from a former name."""
    return f".{text_hash(source_name)}{MARK_SUFFIX}"


def read_mark(mark: Path) -> tuple[Path, Path] | None:
    """The source that it is for, and what that was called."""
    with suppress(OSError, BuildError, ValueError):
        name, _, former = os.fsdecode(read_output(mark) or b"").partition("/")
        if adoption_mark(name) == mark.name:
            return mark.with_name(name), Path(os.path.normpath(mark.parent / former))
    return None


def write_mark(source: Path, former: Path) -> None:
    mark = source.with_name(adoption_mark(source.name))
    content = os.fsencode(f"{source.name}/{os.path.relpath(former, source.parent)}")
    replace_file(mark, content, read_output(mark))


def history_names(folder: Path) -> frozenset[str]:
    """The sources of a folder that have a history, whether or not they still exist."""
    return frozenset(list_folder(History(folder / "any").folder.parent))


def _note_what_is_new(
    jobs: Sequence[Job], found: Sequence[Surroundings], listed: Callable[[Path], list[str]]
) -> None:
    @cache
    def state_in(home: Path) -> tuple[frozenset[str], set[str]]:
        return history_names(home), {name for name in listed(home) if name.endswith(MARK_SUFFIX)}

    for job, around in zip(jobs, found, strict=True):
        histories, marks = state_in(job.source.parent)
        around.has_drawing = folded(drawing_name(around.stem)) in around.present or is_drawing(job.source)
        around.has_history = job.source.name in histories
        around.was_interrupted = bool(marks) and adoption_mark(job.source.name) in marks


def list_folder(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208 (paths would take most of the time)
    except OSError:  # the build meets the same fault, and reports it
        return []


def dotted_prefixes(name: str) -> Iterator[str]:
    """`a.b` and `a`, for `a.b.c`."""
    while "." in name:
        name = name.rpartition(".")[0]
        yield name
