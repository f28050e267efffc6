"""A Difference in words and as JSON. Users' text is as they wrote it: a terminal must make it harmless."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Final, NamedTuple

from converter.diff.changes import Change, Difference, Facts, Kind, Sort
from converter.diff.compare import counts_of
from formats.drawio.document import Document

SCHEMA: Final = 1
NO_CHANGE: Final = "no change in meaning"

_MAX_NAME_CHARACTERS: Final = 30  # in a summary
_MAX_VALUE_CHARACTERS: Final = 80  # a style may hold a whole image
_MAX_SUMMARY_CHARACTERS: Final = 100
_FORM_BY_KEYS: Final[Mapping[tuple[str, ...], str]] = {
    ("x", "y"): "({x}, {y})",
    ("width", "height"): "{width} x {height}",
    ("position",): "position {position}",
}


class Line(NamedTuple):
    kind: Kind | None  # None for the heading of a page
    text: str


def as_lines(difference: Difference) -> Iterator[Line]:
    for page in difference.pages:
        if len(difference.pages) > 1 and page.changes and page.old and page.new:
            yield Line(None, f'page "{page.page.name}":')
        yield from (Line(change.kind, _describe(change)) for change in page.changes)


def as_json(difference: Difference) -> dict[str, object]:
    changes = [
        {
            "change": change.kind,
            "element": change.sort,
            "page": page.page.name,
            "name": change.name,
            "old_id": change.old_id,
            "new_id": change.new_id,
            "before": change.before,
            "after": change.after,
        }
        for page in difference.pages
        for change in page.changes
    ]
    return {"schema": SCHEMA, "summary": summary(difference), "changes": changes}


def summary(difference: Difference) -> str:
    """One line, such as `added "Cache", 2 edges; moved 3 nodes`; only counts if that would be long."""
    grouped: defaultdict[Kind, defaultdict[Sort, list[Change]]] = defaultdict(lambda: defaultdict(list))
    for change in difference.changes():
        grouped[change.kind][change.sort].append(change)
    kinds = [kind for kind in Kind if kind in grouped]
    line = "; ".join(f"{kind} {', '.join(map(_briefly, grouped[kind].values()))}" for kind in kinds)
    if len(line) > _MAX_SUMMARY_CHARACTERS:
        return ", ".join(f"{sum(map(len, grouped[kind].values()))} {kind}" for kind in kinds)
    return line or NO_CHANGE


def contents(document: Document) -> str:
    """For a version with none before it."""
    counts: Counter[str] = Counter()
    for page in document.pages:
        counts.update(counts_of(page))
    pages = f"{len(document.pages)} pages, " if len(document.pages) > 1 else ""
    return pages + _counted(counts)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def _briefly(changes: list[Change]) -> str:
    first = changes[0]
    if len(changes) > 1 or first.sort is Sort.EDGE or first.name.startswith("#"):
        return _counted({f"{first.sort}s": len(changes)})
    name = f'"{shortened(first.name, _MAX_NAME_CHARACTERS)}"'
    if first.kind is Kind.RELABELLED:
        name = f'"{shortened(str(first.before["label"]), _MAX_NAME_CHARACTERS)}" to {name}'
    return name if first.sort is Sort.NODE else f"{first.sort} {name}"


def _counted(counts: Facts) -> str:
    return ", ".join(f"{count} {plural[:-1] if count == 1 else plural}" for plural, count in counts.items())


def _describe(change: Change) -> str:
    kind, sort, name, _, _, before, after = change
    if kind is Kind.RELABELLED:
        subject = f"{sort} {name}:" if sort is Sort.EDGE else sort
        return f'{subject} "{before["label"]}" to "{after["label"]}"'
    subject = f"{sort} {name}" if sort is Sort.EDGE else f'{sort} "{name}"'
    detail = _DETAILS.get(kind, _from_to)(change)
    return f"{subject}: {detail}" if detail else subject


def _content(change: Change) -> str:
    facts = change.after or change.before
    if change.sort is Sort.PAGE:
        return _counted(facts)
    return f'"{facts["label"]}"' if change.sort is Sort.EDGE and facts["label"] else ""


def _each_key(change: Change) -> str:
    return ", ".join(
        f"{key} {_value(was)} to {_value(change.after[key])}" for key, was in change.before.items()
    )


def _value(value: object) -> str:
    return "(unset)" if value is None else shortened(str(value), _MAX_VALUE_CHARACTERS) or '""'


def _former_ends(change: Change) -> str:
    return "was " + " -> ".join(str(end or "(loose)") for end in change.before.values())


def _containers(change: Change) -> str:
    names = (facts["container"] for facts in (change.before, change.after))
    return "from " + " to ".join(f'"{name}"' if name else "the page" for name in names)


def _from_to(change: Change) -> str:
    forms = [_FORM_BY_KEYS.get(tuple(facts), "").format_map(facts) for facts in (change.before, change.after)]
    if all(forms):
        return "from " + " to ".join(forms)
    return "its label" if (change.kind, change.sort) == (Kind.MOVED, Sort.EDGE) else ""


_DETAILS: Final = {
    Kind.ADDED: _content,
    Kind.REMOVED: _content,
    Kind.RESTYLED: _each_key,
    Kind.EDITED: _each_key,
    Kind.RECONNECTED: _former_ends,
    Kind.REGROUPED: _containers,
}
