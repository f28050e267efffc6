"""Typed access to a YAML tree, with a diagnostic for each value that does not fit."""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Final, TypeVar

from formats.diagnostics import Span
from formats.findings import Findings, listed, quoted
from formats.structured.values import Items, Map, Scalar, Value

Word = TypeVar("Word", bound=str)

_BOOLEANS: Final = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER: Final = re.compile(r"[-+]?(\d{1,15}(\.\d*)?|\.\d+)", re.ASCII)


def is_null(value: Value) -> bool:
    """Whether YAML means nothing by it. That holds only where no text is expected."""
    return isinstance(value, Scalar) and value.is_plain and value.text in ("", "~", "null")


def folded_word(text: str) -> str:
    """Equal for `two_way`, `twoWay`, `Two-Way` and `two way`."""
    return text.casefold().replace("_", "").replace("-", "").replace(" ", "")


class Fields(Findings):
    """Reads values and collects the mistakes.

    Every accessor takes None for a key that is absent, and gives None (or an empty collection) for that
    and for a mistake. `what` names the value in messages, such as "`theme`" or "a folder".
    """

    def trial(self) -> "Fields":
        """For trying a value out. It looks for no spellings, which would escape the budget for them."""
        return _Trial("trial", self.limits)

    def described(self, value: Value) -> str:
        if not isinstance(value, Scalar):
            return "a list" if isinstance(value, Items) else "a map"
        return quoted(value.text) if value.text else "empty"

    def wrong_type(self, value: Value, what: str, wanted: str, *fixes: str) -> None:
        message = f"{what} must be {wanted}, but is {self.described(value)}"
        self.report("wrong-type", message, value.span, *(fixes or [f"write {wanted}"]))

    def unknown_key(self, key: str, span: Span, what: str, known: Collection[str], *fixes: str) -> None:
        fixes = fixes or self.spelling(key, known) or (f"use one of {listed(known)}",)
        self.report("unknown-key", f"{what} has no key {quoted(key)}", span, *fixes, known=known)

    def mapping(self, value: Value | None, what: str, known: Collection[str] | None = None) -> Map:
        """A map whose keys are among `known`, if that is given. Nothing at all is an empty map."""
        if not isinstance(value, Map):
            if value is not None and not is_null(value):
                self.wrong_type(value, what, "a map", "write `key: value` lines below it")
            return Map({}, {}, value.span if value else Span(1))
        if known is not None:
            for key, span in value.key_spans.items():
                if key not in known:
                    self.unknown_key(key, span, what, known)
        return value

    def items(self, value: Value | None, what: str) -> list[Value]:
        """A list. Nothing at all is an empty one."""
        if isinstance(value, Items):
            return value.items
        if value is not None and not is_null(value):
            self.wrong_type(value, what, "a list", "start each item with `- `")
        return []

    def text(self, value: Value | None, what: str) -> str | None:
        if value is None:
            return None
        if isinstance(value, Scalar) and not value.is_empty:
            return value.text
        fix = "give it a value, in quotes if it starts with `#`" if value.is_empty else "put it in quotes"
        self.wrong_type(value, what, "text", fix)
        return None

    def texts(self, value: Value | None, what: str) -> list[Scalar]:
        """A list of texts, or a lone text that stands for a list of one."""
        lone = isinstance(value, Scalar) and not is_null(value)
        items = [value] if lone else self.items(value, what)
        texts = (item for item in items if self.text(item, f"an item of {what}") is not None)
        return [item for item in texts if isinstance(item, Scalar)]

    def boolean(self, value: Value | None, what: str) -> bool | None:
        if isinstance(value, Scalar) and value.text.lower() in _BOOLEANS:
            return _BOOLEANS[value.text.lower()]
        if value is not None:
            self.wrong_type(value, what, "`true` or `false`")
        return None

    def number(
        self, value: Value | None, what: str, minimum: float = -math.inf, maximum: float = math.inf
    ) -> float | None:
        if value is None:
            return None
        if not isinstance(value, Scalar) or not _NUMBER.fullmatch(value.text):
            self.wrong_type(value, what, "a number")
            return None
        number = float(value.text)
        if minimum <= number <= maximum:
            return number
        bound = f"at least {minimum:,.10g}" if number < minimum else f"at most {maximum:,.10g}"
        message = f"{what} must be {bound}, but is {self.described(value)}"
        self.report("out-of-range", message, value.span, f"write a number that is {bound}")
        return None

    def integer(
        self, value: Value | None, what: str, minimum: float = -math.inf, maximum: float = math.inf
    ) -> int | None:
        number = self.number(value, what, minimum, maximum)
        if value is None or number is None:
            return None
        if not number.is_integer():
            self.wrong_type(value, what, "a whole number")
            return None
        return int(number)

    def choice(
        self, value: Value | None, what: str, choices: Iterable[Word], synonyms: Mapping[str, str] = {}
    ) -> Word | None:
        """One of `choices`, such as a `StrEnum`'s members, in any letter case. `synonyms` guide fixes."""
        text = self.text(value, what)
        if value is None or text is None:
            return None
        by_folded = {choice.casefold(): choice for choice in choices}
        if text.casefold() not in by_folded:
            known = by_folded.values()
            fixes = self.respelling(text, {**synonyms, **{word: word for word in known}})
            fixes = fixes or (f"use one of {listed(known)}",)
            self.report(
                "bad-choice", f"{what} cannot be {self.described(value)}", value.span, *fixes, known=known
            )
        return by_folded.get(text.casefold())


class _Trial(Fields):
    def spelling(self, written: str, known: Collection[str]) -> tuple[str, ...]:
        return ()
