"""What changed between two Documents, by meaning. Pure: it reads nothing but the two."""

from converter.diff.changes import Change, Difference, Kind, PageDifference
from converter.diff.compare import compare
from converter.diff.wording import as_json, as_lines, contents, summary

__all__ = [
    "Change",
    "Difference",
    "Kind",
    "PageDifference",
    "as_json",
    "as_lines",
    "compare",
    "contents",
    "summary",
]
