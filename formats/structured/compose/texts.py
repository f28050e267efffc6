"""The only way for a Compose file's text into a diagram: with variables settled and credentials removed."""

import re
from typing import Final

from formats.diagnostics import Span
from formats.findings import Refusal
from formats.limits import Limits, raise_limit
from formats.markup import printable
from formats.structured.values import Items, Map, Scalar, Value

_MAX_CHARACTERS: Final = 2000
_BYTES_PER_TEXT: Final = 600  # of `expanded_mb`, for each text and each variable in it
_TOKEN: Final = re.compile(r"\$\$|\$\{(\w++)(:?[-?+])?|\$([A-Za-z_]\w*+)|\}")
_SECRET_NAME: Final = r"(?i)pass(?!enger)|pwd.|.pwd|secret|token|credential|auth_?key|api_?key|access_?key"
_DIGEST: Final = r"@(?:sha\d++:\w*+|\$\{\w++\})$"


class Texts:
    def __init__(self, limits: Limits) -> None:
        self._weight = 0
        self._most_weight = limits.expanded_bytes
        self.defaulted: dict[str, None] = {}  # variables, in the order of their first use
        self.unset: dict[str, None] = {}

    def settled(self, value: Scalar) -> str:
        """A variable gives its default, or else stays as `${NAME}`. The environment is never asked."""
        return printable(_without_credentials(self._interpolated(value.text, value.span))).strip()

    def settled_tree(self, value: Value) -> Value:
        if isinstance(value, Scalar):
            return Scalar(self.settled(value), value.span, value.is_plain, value.is_cut)
        if isinstance(value, Items):
            return Items([self.settled_tree(item) for item in value.items], value.span)
        entries = {key: self.settled_tree(entry) for key, entry in value.entries.items()}
        return Map(entries, value.key_spans, value.span)

    def image(self, value: Scalar) -> str:
        """Without a login in front, or a digest behind."""
        text = self._interpolated(value.text, value.span)
        return printable(re.sub(_DIGEST, "", text).rpartition("@")[2].partition("?")[0]).strip()

    def _interpolated(self, text: str, span: Span) -> str:
        if len(text) > _MAX_CHARACTERS:  # cutting it short could part a login from its `@`
            return "…"
        self._weight += _BYTES_PER_TEXT * (1 + text.count("$")) + len(text)
        if self._weight > self._most_weight:
            message = "there are too many names, ports, volumes and variables to draw"
            raise Refusal("too-large", message, span, "split the file", raise_limit("expanded_mb"))
        if "$" not in text:
            return text
        kept: list[str] = []
        depth = hidden_at = position = 0  # from the depth `hidden_at` on, the text is no default
        for token in _TOKEN.finditer(text):
            name, operator = token[1] or token[3], token[2] or ""
            if not hidden_at:
                kept.append(text[position : token.start()])
            position, depth = token.end(), depth + bool(token[1])
            if token[0] == "}" and depth:
                hidden_at, depth = 0 if hidden_at == depth else hidden_at, depth - 1
            elif hidden_at:
                continue
            elif not name:
                kept.append(token[0][0])
            elif operator.endswith("-") and not re.search(_SECRET_NAME, name):
                self.defaulted.setdefault(name)
            else:
                self.unset.setdefault(name)
                kept.append(f"${{{name}}}")
                hidden_at = depth if token[1] else 0
        return "".join(kept) + ("" if hidden_at else text[position:])


def _without_credentials(text: str) -> str:
    if "@" not in text and "//" not in text:
        return text
    return re.sub(r"\S++", lambda word: _bare_address(word[0]), text)


def _bare_address(word: str) -> str:
    """An address loses its login, its query and its fragment. A password may hold any character."""
    if login := re.match(r"[^/@:]++:[^/\\].*@", word):  # no `name:/path`, and no `scheme://`
        return word[login.end() :]
    before, slashes, address = word.partition("//")
    return before + slashes + re.sub(r"[?#].*?(?=:/(?!/)|$)", "", address.rpartition("@")[2])
