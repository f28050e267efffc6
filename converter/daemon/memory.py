"""What the watcher remembers of its builds, in little room: what it wrote, and what it has said."""

import os
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from converter.receipt import Receipt, Status
from converter.workspace.files import BuildError, read_output


class _Verdict(NamedTuple):
    source_hash: int
    is_ok: bool
    said: tuple[int, ...]  # a hash of each diagnostic


class Memory:
    def __init__(self) -> None:
        self._output_hashes: dict[str, int] = {}  # by path, as last built; they tell our writes from others'
        self._outputs: dict[Path, tuple[str, ...]] = {}  # by source
        self._verdicts: dict[Path, _Verdict] = {}

    def has_built(self, source: Path) -> bool:
        return source in self._outputs

    def has_written(self, path: Path) -> bool:
        return str(path) in self._output_hashes

    def remember(self, receipt: Receipt) -> None:
        hashes = {str(output.path): hash(output.sha256) for output in receipt.outputs}
        self._output_hashes |= hashes
        self._outputs[receipt.source] = tuple({*self._outputs.get(receipt.source, ()), *hashes})

    def forget(self, source: Path) -> None:
        self._verdicts.pop(source, None)
        for path in self._outputs.pop(source, ()):
            self._output_hashes.pop(path, None)

    def is_as_written(self, output: Path) -> bool:
        known = self._output_hashes.get(str(output))
        if known is None or hash(_hash_of(output)) == known:
            return known is not None
        self._output_hashes[str(output)] = 0  # if it gets its old content back, that is a change too
        return False

    def is_news(self, receipt: Receipt) -> bool:
        """One save may come as several events, and is answered once."""
        if not receipt.ok and not os.path.lexists(receipt.source):
            return False  # it went after the last scan, and that event is still to come
        read = receipt.source_sha256
        if not receipt.ok and read and _hash_of(receipt.source) not in (None, read):
            return False  # it was read in the middle of a save, whose event is still to come
        said = tuple(hash((each.code, each.message, each.span)) for each in receipt.diagnostics)
        verdict = _Verdict(hash(read), receipt.ok, said)
        earlier, self._verdicts[receipt.source] = self._verdicts.get(receipt.source), verdict
        if receipt.status is Status.BUILT or earlier is None or earlier[:2] != verdict[:2]:
            return True
        # What a build did, such as adopting outputs, is said once, and its absence is no news.
        return not set(said) <= set(earlier.said) if receipt.ok else earlier != verdict


def _hash_of(file: Path) -> str | None:
    try:
        content = read_output(file)
    except (OSError, BuildError):
        return None
    return None if content is None else sha256(content).hexdigest()
