"""The largest input that drawd takes. Past a limit a reader refuses at once and names it."""

from typing import Final

MAX_SOURCE_BYTES: Final = 10_000_000
MAX_NODES: Final = 10_000  # on a page, containers included
MAX_EDGES: Final = 20_000  # on a page
MAX_ROWS: Final = 20_000  # of all the classes or tables on a page
MAX_NESTING: Final = 64  # containers within containers
MAX_EXPANDED_BYTES: Final = 30_000_000  # the compressed pages of one draw.io file, still percent-encoded
