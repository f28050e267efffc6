"""Gives each Markdown fence the page that it had before, or a new one. A page's id names its pictures."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Final, NamedTuple

from converter.plan import PAGE_ID_PREFIX, in_file_name
from formats.diagram import SourcePage
from formats.drawio.stamps import HashedDocument
from formats.markdown.pairing import Trace, pair_fences, trace_of

_MAX_ID_BYTES: Final = 50  # leaves room for a number in the name of a picture


class FencePage(NamedTuple):
    id: str
    name: str
    fence: str  # for the stamp
    former_id: str | None  # if a new title has changed it


class _Earlier(NamedTuple):
    id: str
    number: int  # among the pages of one name
    trace: Trace


def fence_pages(
    contents: Sequence[SourcePage], names: Sequence[str], previous: HashedDocument | None
) -> Iterator[FencePage]:
    traces = [trace_of(content.text, name) for content, name in zip(contents, names, strict=True)]
    earlier = list(_earlier_pages(previous)) if previous else []
    pairs = pair_fences(traces, [page.trace for page in earlier])
    formers = {index: earlier[former] for index, former in pairs.items()}
    taken_ids = {page.id.casefold() for page in earlier} | {f"{PAGE_ID_PREFIX}drawio"}  # see `picture_stems`
    taken_numbers = {(f.trace.name, f.number) for i, f in formers.items() if f.trace.name == traces[i].name}
    for index, (content, name, trace) in enumerate(zip(contents, names, traces, strict=True)):
        former = formers.get(index)
        is_renamed = former is None or former.trace.name != trace.name
        number = former.number if former else 1
        if is_renamed:
            number = next(each for each in count(1) if (trace.name, each) not in taken_numbers)
            taken_numbers.add((trace.name, number))
        if former and not (is_renamed and content.diagram.title):
            page_id = former.id
        else:
            ids = (_page_id(name, each) for each in count(number))
            own = former.id if former else None
            page_id = next(each for each in ids if each == own or each.casefold() not in taken_ids)
            taken_ids.add(page_id.casefold())
        shown = name if number == 1 else f"{name} ({number})"
        yield FencePage(page_id, shown, "~".join((str(number), *trace)), former.id if former else None)


def _page_id(name: str, number: int) -> str:
    word = in_file_name(name, _MAX_ID_BYTES).rstrip("-")
    return PAGE_ID_PREFIX + (word if number == 1 else f"{word}-{number}")


def _earlier_pages(previous: HashedDocument) -> Iterator[_Earlier]:
    for stamp in previous.stamps:
        match stamp.fence.split("~"):
            case [number, text, name, sketch] if number.isdecimal():
                yield _Earlier(stamp.page_id, int(number[:9]), Trace(text, name, sketch))
