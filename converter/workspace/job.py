"""What to build, and how."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from converter.options import Options

if TYPE_CHECKING:
    from converter.workspace.scopes import Scope
    from converter.workspace.sources import Found


@dataclass(frozen=True, slots=True)
class Job:
    """One source, or one hand-drawn `.drawio` file."""

    source: Path  # at or below `root`
    root: Path  # the watched folder; nothing outside it is read
    out: Path | None  # mirrors `root`; None puts the outputs beside the source
    options: Options
    named: bool  # asked for by name rather than found by a scan, so never skipped
    found: "Found | None" = field(default=None, compare=False, repr=False)  # the scan that it comes from
    scope: "Scope | None" = field(default=None, compare=False, repr=False)  # where its settings come from


@dataclass(frozen=True, slots=True)
class Mode:
    write: bool = True
    check_stale: bool = False  # compare stamps only; implies that nothing is written
    force: bool = False  # lay out again, and take over files that are in the way
    relayout: bool = False  # lay out again, and drop what was changed by hand
    yields_to_git: bool = False  # write nothing while git is at work
    postpones: bool = False  # leave slow pictures to the caller, as the receipt's `postponed`
