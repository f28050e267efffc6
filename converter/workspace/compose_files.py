"""Tells Compose files, which a scan takes only if `include` names them."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Final

from converter.workspace.files import BuildError
from converter.workspace.inputs import load_bytes
from converter.workspace.job import Job

YAML_SUFFIXES: Final = (".yaml", ".yml")

_GLANCED_CHARACTERS: Final = 200_000
_USUAL_NAME: Final = r"(?i)((docker|podman)-compose.*|compose(\..+)?)\.ya?ml"
# Only a file with one of these is parsed. The format's first version has its services at the top.
_SIGNS: Final = r"""\n\W{0,9}(?:services|include)["']? *:|\n[ \t]{1,4}(?:image|build): *\S"""


def is_compose_file(job: Job) -> bool:
    """By its name, or else by its content."""
    if re.fullmatch(_USUAL_NAME, job.source.name):
        return True
    try:
        status = job.source.stat()
        bare = replace(job, found=None, scope=None)  # the cache must not keep a scan alive
        return _holds_compose(bare, status.st_mtime_ns, status.st_ctime_ns, status.st_size)
    except (OSError, BuildError):  # its build says so
        return False


@lru_cache(maxsize=4096)
def _holds_compose(job: Job, *_version: int) -> bool:
    """A build asks several times, and a watcher at each scan."""
    text = load_bytes(job).decode(job.options.encoding, "replace")
    head = f"\n{text[:_GLANCED_CHARACTERS]}"
    if '"services"' not in head and not re.search(_SIGNS, head):
        return False
    from formats.structured.reader import holds_compose  # most scans do without YAML

    return holds_compose(text, job.options.read.limits)
