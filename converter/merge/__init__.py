"""Keeps what a person changed in the editor when a page is generated again.

`Blueprint` is what the source says. `read_edits` finds what a saved page says otherwise, `merge_page`
makes of both a page for layout, and `seal` leaves on the result what the next merge must know.
"""
