"""Takes the outputs and the history of a renamed or moved source to its new name."""

from typing import Final

ADOPTED: Final = "output.adopted"
