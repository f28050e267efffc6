"""What a merge hands to layout."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Final, NamedTuple

from converter.layout.constraints import Constraints
from converter.merge.properties import BENDS, POSITION, REFERENCES, SIZE, copy_properties
from formats.diagnostics import Diagnostic
from formats.drawio.document import Page

_KEPT_BY_LAYOUT: Final = REFERENCES | {POSITION, SIZE, BENDS}


class Merged(NamedTuple):
    page: Page  # not laid out; each try at a layout takes a copy
    constraints: Constraints
    kept: Mapping[str, frozenset[str]]  # by cell id, the properties that a person set
    holds_edits: bool = False
    losses: tuple[Diagnostic, ...] = ()

    def reapply(self, laid_out: Page) -> None:
        """Put back what a person set and layout writes as well, such as the place of an edge's label."""
        for cell_id, names in self.kept.items():
            copy_properties(names - _KEPT_BY_LAYOUT, self.page.cells[cell_id], laid_out.cells[cell_id])
        for cell in laid_out.cells.values():
            given = self.page.cells[cell.id].geometry
            if cell.geometry and given and (given.other_xml or given.other_attributes):
                # Layout has worked out how large a container that the source folds is once it is unfolded.
                own_xml = cell.geometry.other_xml if cell.id in self.constraints.folded else ()
                cell.geometry = replace(
                    cell.geometry,
                    other_xml=own_xml or given.other_xml,
                    other_attributes=given.other_attributes,
                )
