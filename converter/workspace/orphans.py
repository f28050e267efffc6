"""Finds what sources that are gone have left behind: generated drawings, and histories."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Final, NamedTuple

from converter.workspace.files import BuildError, read_output
from converter.workspace.history import History, made_from
from converter.workspace.inputs import load_hand_drawn
from converter.workspace.job import Job
from converter.workspace.names import drawing_name, folded, is_drawing, output_folder, output_stem
from converter.workspace.sources import Found, stamped_source_name
from converter.workspace.survey import dotted_prefixes, history_names, list_folder
from formats.drawio.stamps import HashedDocument, NewerFormatError

UNREADABLE: Final = (OSError, BuildError, NewerFormatError)  # such a file is nobody's match

_EMPTIED: Final = "emptied"  # the state of a history whose versions have all moved already


class Orphan(NamedTuple):
    source: Path  # where it was
    drawing: Path


class Listings:
    """Each folder is listed once, and only when it is needed."""

    def __init__(self) -> None:
        self._names_in = cache(lambda folder: frozenset(list_folder(folder)))
        self._histories_in = cache(history_names)
        self.names_by_stem = cache(self._names_by_stem)

    def exists(self, file: Path) -> bool:
        """In this letter case, which the system may not mind."""
        return file.name in self._names_in(file.parent)

    def has_history(self, source: Path) -> bool:
        return source.name in self._histories_in(source.parent)

    def _names_by_stem(self, folder: Path) -> dict[str, list[str]]:
        names: defaultdict[str, list[str]] = defaultdict(list)
        for name in sorted(self._names_in(folder)):
            for stem in dotted_prefixes(folded(name)):
                names[stem].append(name)
        return names


class Remains(Listings):
    """Of one scan."""

    def __init__(self, found: Found) -> None:
        super().__init__()
        self.found = found

    def lacks_drawing(self, job: Job) -> bool:
        drawing = output_folder(job) / drawing_name(output_stem(job.source.name))
        return not is_drawing(job.source) and not os.path.lexists(drawing)

    def outputs_of(self, former: Path) -> Path | None:
        """The folder that a source there would have its outputs in."""
        scope = self.found.scope_of.get(former.parent)
        return output_folder(scope.named_job(former)) if scope else None

    def history_holding(self, named: Path, drawing: Path, *, may_be_emptied: bool = False) -> Path | None:
        """The one source that is gone, was named so, and has a history of this drawing."""
        if _kind(named) not in self._lost_histories or not (loaded := load_if_readable(drawing)):
            return None
        # What it was made from still tells a drawing that was edited since.
        states = [
            loaded.content_hash,
            *[made_from(loaded)] * bool(loaded.stamps),
            *[_EMPTIED] * may_be_emptied,
        ]
        groups = (self._holders[_kind(named), state] for state in states)
        return next((min(group) for group in groups if len(group) == 1), None)

    def drawings(self) -> list[Orphan]:
        return [*self._beside_sources(), *self._in_output_folders()]

    def still_holds(self) -> bool:
        """False if something has moved since the scan began, so that it may have missed an orphan."""
        return not self.found.is_torn and all(
            map(os.path.lexists, (*self.found.sourceless, *self.found.jobs))
        )

    def _beside_sources(self) -> Iterator[Orphan]:
        for drawing in self.found.sourceless:
            name = None if drawing in self.found.jobs else _own_source_name(drawing)
            if not name or self.exists(source := drawing.with_name(name)):
                continue
            # It may as well be what `--out` once made of a source with that name in another folder.
            if (
                self.has_history(source)
                or (name,) not in self._living
                or (drawing.parent in self._source_folders and name not in self._built_names)
            ):
                yield Orphan(source, drawing)

    def _in_output_folders(self) -> Iterator[Orphan]:
        roots: defaultdict[Path, list[Path]] = defaultdict(list)
        for root, out in self.found.mirrors:
            roots[out].append(root)
        for out, homes in roots.items():
            for drawing in self._unclaimed_drawings(out):
                if name := _own_source_name(drawing):
                    below = drawing.with_name(name).relative_to(out)
                    sources = [home / below for home in homes]
                    if not any(map(self.exists, (out / below, *sources))):
                        proven = [source for source in sources if self.has_history(source)]
                        if proven or not self._may_be_under_another_root(below):
                            yield Orphan((proven or sources)[0], drawing)

    def _may_be_under_another_root(self, below: Path) -> bool:
        """With `--out`, the place of a source's outputs depends on the PATH that led to it."""
        return self.found.scopes.request.out is not None and not all(
            not job.named
            and job.source in self.found.asked_for
            and len(job.source.relative_to(job.root).parts) > len(below.parts)
            and self.lacks_drawing(job)
            for job in self._living.get(below.parts, ())
        )

    def _unclaimed_drawings(self, out: Path) -> Iterator[Path]:
        for parent, folders, names in os.walk(out):
            folder = Path(parent)
            inner = (name for name in folders if name[0] != "." and folder / name not in self.found.outs)
            folders[:] = sorted(inner) if self.found.may_look_at(len(names) + len(folders)) else []
            claimed = self._claims.get(folder, ())
            for name in sorted(names):
                if name.lower().endswith(drawing_name("")) and folded(output_stem(name)) not in claimed:
                    yield folder / name

    @cached_property
    def _lost_histories(self) -> dict[str, list[Path]]:
        """The sources that are gone but have one, by kind."""
        lost: defaultdict[str, list[Path]] = defaultdict(list)
        for folder in self.found.with_history:
            for name in self._histories_in(folder) - self._names_in(folder):
                lost[_kind(folder / name)].append(folder / name)
        return lost

    @cached_property
    def _holders(self) -> defaultdict[tuple[str, str], set[Path]]:
        """Those sources, by kind and by each hash in their versions."""
        holders: defaultdict[tuple[str, str], set[Path]] = defaultdict(set)
        for former in chain.from_iterable(self._lost_histories.values()):
            with suppress(*UNREADABLE):
                hashes = [(each.content_hash, each.source_hash) for each in History(former).newest_first()]
                for state in set(chain(*hashes)) or {_EMPTIED}:
                    holders[_kind(former), state].add(former)
        return holders

    @cached_property
    def _claims(self) -> dict[Path, set[str]]:
        """The stems that are in use, by output folder."""
        claims: defaultdict[Path, set[str]] = defaultdict(set)
        for source, job in self.found.jobs.items():
            claims[output_folder(job)].add(folded(output_stem(source.name)))
        return claims

    @cached_property
    def _living(self) -> dict[tuple[str, ...], list[Job]]:
        """The jobs, under each ending of their paths."""
        by_ending: defaultdict[tuple[str, ...], list[Job]] = defaultdict(list)
        for source, job in self.found.jobs.items():
            for start in range(len(source.parts)):
                by_ending[source.parts[start:]].append(job)
        return by_ending

    @cached_property
    def _built_names(self) -> set[str]:
        return {source.name for source in self.found.jobs if self.has_history(source)}

    @cached_property
    def _source_folders(self) -> set[Path]:
        homes = {source.parent for source in self.found.jobs if not is_drawing(source)}
        return homes.union(*(home.parents for home in homes))


def load_if_readable(drawing: Path) -> HashedDocument | None:
    try:
        return load_hand_drawn(drawing, read_output(drawing) or b"").drawing
    except UNREADABLE:
        return None


def _kind(source: Path) -> str:
    """A generated drawing tells the name of its source; a hand-drawn one may have had any."""
    return "" if is_drawing(source) else source.name


def _own_source_name(drawing: Path) -> str | None:
    """None also for a copy under another name, which is a person's."""
    name = stamped_source_name(drawing)
    return name if name and folded(output_stem(name)) == folded(output_stem(drawing.name)) else None
