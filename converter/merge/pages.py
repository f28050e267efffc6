"""Merges the list of pages, which a person may add to, reorder and delete from, and the source rename."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Final

from converter.compose.cells import node_id
from converter.merge.baseline import cached_key
from converter.merge.ledger import Kind, parse_ledger
from converter.merge.ordering import in_saved_order
from converter.plan import PlannedPage
from formats.diagnostics import Diagnostic, warning
from formats.drawio.document import Document
from formats.drawio.stamps import HashedDocument, HashedPage, key_of, outline_hash, split_keys
from formats.markup import printable
from formats.sketch import Sketch

CONFLICT: Final = "merge.conflict"
DRIFT: Final = "merge.drift"


def match_pages(plan: Sequence[PlannedPage], previous: HashedDocument) -> dict[str, HashedPage]:
    """The earlier page for each planned id that has one.

    A page that the source renamed is known by its nodes: most of them, on either side, are the same.
    """
    former_ids = {page.id: page.former_id or page.id for page in plan}
    found = {key: previous.pages[former] for key, former in former_ids.items() if former in previous.pages}
    taken = set(former_ids.values())
    homes = defaultdict(list)
    sizes = {}
    for page_id, page in previous.pages.items():
        if page.stamp and page_id not in taken:
            ledger = parse_ledger(page.stamp.ledger)
            keys = [key for key, record in ledger.items() if record.kind == Kind.SHAPE]
            sizes[page_id] = len(keys)
            for key in keys:
                homes[key].append(page_id)
    candidates = []
    for planned in plan if homes else ():
        if planned.id not in found and not previous.lacks(planned.id):
            nodes = planned.content.diagram.names()
            ids = nodes if isinstance(planned.content.diagram, Sketch) else map(node_id, nodes)
            shared = Counter(home for cell_id in ids for home in homes.get(cached_key(cell_id), ()))
            for home, count in shared.items():
                if 2 * count > min(len(nodes), sizes[home]):
                    candidates.append((count / max(len(nodes), sizes[home]), planned.id, home))
    for _, planned_id, home in sorted(candidates, key=lambda candidate: -candidate[0]):
        if planned_id not in found and home in sizes:
            found[planned_id] = previous.pages[home]
            del sizes[home]
    return found


def assemble(
    drawn: Mapping[str, HashedPage | None],
    plan: Sequence[PlannedPage],
    earlier: Mapping[str, HashedPage],
    previous: HashedDocument | None,
    losses: tuple[Diagnostic, ...],
) -> HashedDocument:
    """`drawn` has None for a page that failed. Gives `previous` itself if that still holds."""
    saved = previous.pages if previous else {}
    pages = {key: page for key, good in drawn.items() if (page := good or saved.get(key))}
    succeeded = {earlier[key].page.id: key for key, good in drawn.items() if good and key in earlier}
    for key, page in saved.items():
        if key in pages or key in succeeded:
            continue
        # A failed page may be an earlier one under a new name, or have swallowed the next one's text,
        # so none is removed until all are good.
        if page.stamp is None or None in drawn.values():
            pages[key] = page
        elif page.edited:
            name = printable(page.page.name)
            message = f"page `{name}` was edited by hand, but the source removed it"
            losses += (warning(CONFLICT, message, None, subject=f"page {name}"),)
    listed = [page.id for page in plan if page.id in pages or page.id not in drawn]
    outline = outline_hash(dict.fromkeys([*listed, *(key for key, page in pages.items() if page.stamp)]))
    for key, good in drawn.items():
        if good and good.stamp:
            pages[key] = good.stamped(good.stamp._replace(outline=outline))
    sketches = (page.content.diagram for page in plan if isinstance(page.content.diagram, Sketch))
    attributes = dict(previous.document.attributes) if previous else {}
    attributes.update(item for sketch in sketches for item in sketch.file_attributes.items())
    if previous is None:
        return HashedDocument(Document([page.page for page in pages.values()], attributes), pages)
    if _keeps_order(previous, split_keys(outline)):  # the source did, so a person's holds
        pages = {
            key: pages[key]
            for key in in_saved_order(dict.fromkeys(pages), [succeeded.get(key, key) for key in saved])
        }
    elif not _keeps_order(previous, [key_of(stamp.page_id) for stamp in previous.stamps]):
        losses += (
            warning(CONFLICT, "the pages were put in order by hand, but the source reordered them", None),
        )
    if [*pages] == [*saved] and all(pages[key] is saved[key] for key in saved):
        return previous
    return HashedDocument(Document([page.page for page in pages.values()], attributes), pages, losses)


def page_deleted(name: str) -> Diagnostic:
    fixes = ("remove it from the source", "or `drawd restore` a version that has it")
    return warning(
        DRIFT, f"page `{printable(name)}` was deleted by hand", None, *fixes, subject=f"page {name}"
    )


def _keeps_order(previous: HashedDocument, keys: Sequence[str]) -> bool:
    """Whether these pages are in the order in which they were generated, as far as they were."""
    outlines = map(split_keys, {stamp.outline for stamp in previous.stamps})
    return all(_among(outline, keys) == _among(keys, outline) for outline in outlines)


def _among(keys: Sequence[str], others: Sequence[str]) -> list[str]:
    return list(filter(set(others).__contains__, keys))
