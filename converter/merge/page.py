"""Merges what the source says with a page as it was saved."""

from converter.merge.blueprint import Blueprint
from converter.merge.colours import Choices, keep_colours, keep_text_readable
from converter.merge.combining import combined_page
from converter.merge.edits import read_edits
from converter.merge.fitting import fit_lettering
from converter.merge.merged import Merged
from converter.merge.pinning import constrain
from converter.merge.properties import ARRANGEMENT
from converter.merge.report import describe_damage, describe_losses
from converter.merge.rows import claim_spare_heights, fit_records
from converter.merge.structure import settle_structure
from converter.options import DrawOptions
from formats.diagram import Diagram, Graph
from formats.drawio.stamps import HashedPage


def merge_page(
    blueprint: Blueprint, earlier: HashedPage, diagram: Diagram, options: DrawOptions, *, relayout: bool
) -> Merged:
    """`relayout` drops the earlier arrangement, a person's included, and keeps their other edits."""
    edits = read_edits(blueprint, earlier)
    choices = Choices(diagram, blueprint.page)
    keep_colours(edits, choices)
    claim_spare_heights(edits)
    dropped = [cell_id for cell_id, names in edits.kept.items() if relayout and names & ARRANGEMENT]
    for cell_id in dropped:
        edits.forget(cell_id, ARRANGEMENT)
    settle_structure(edits, blueprint)
    page = combined_page(blueprint, edits)
    keep_text_readable(page, edits, choices)
    if isinstance(diagram, Graph):  # a script sizes its cells as it places them
        fit_lettering(page, edits, diagram, options)
    fit_records(page, blueprint.page, edits)
    asked = blueprint.composition.constraints
    # A stamp that does not say what layout it was made for gives no reason to move anything.
    is_guided = not relayout and (earlier.stamp.layout if earlier.stamp else "") in (
        "",
        blueprint.layout_hash,
    )
    constraints = constrain(page, edits, asked, is_guided=is_guided, relayout=relayout)
    losses = (*describe_damage(edits), *describe_losses(edits, blueprint, dropped))
    return Merged(page, constraints, edits.kept, not edits.is_empty, losses)
