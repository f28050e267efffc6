"""A second chance for lines that are nearly right.

A line that a reader cannot take is respelled, and the diagram is read again. `lines` does the respelling, by
the rules that `notations` has for each type. As only a mistake sets this off, valid Mermaid is never touched.
"""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from formats.diagnostics import Diagnostic, Severity, Span, has_errors
from formats.diagram import Diagram
from formats.limits import Limits
from formats.mermaid.passed_over import PassedOver
from formats.mermaid.source import STATEMENT_MARKS, Refusal, Source, most_statements

if TYPE_CHECKING:
    from formats.mermaid.mending.lines import Mended

_MAX_REREADINGS: Final = 3  # a mistake can hide the lines below it, as in a body whose header is broken
_MAX_LINE_CHARACTERS: Final = 600
_MAX_COMMENT_CHARACTERS: Final = 5000
_MIN_COST_CHARACTERS: Final = 40
_MENDING_MARKS: Final = 6 * STATEMENT_MARKS  # what a line takes to mend, beside reading it
_CHARACTERS_PER_STATEMENT: Final = 3  # what may be respelled in all, by the limit on statements
_LONG_COMMENT: Final = r"(?s)/\*(?:(?!/\*|\*/).)*+\*/\s*+"
_LONE_WORD: Final = r"\s*+[a-z]\w++\s*+"
_MAY_HIDE_IN_A_LABEL: Final = r"""["“”„‘'\\]|&quot;|//|#|%%"""


class MendingSource(Source):
    def __init__(self, text: str, limits: Limits, place: Callable[[Span], Span] | None) -> None:
        super().__init__(text, limits, place)
        self._module = ""  # of the reader at work, as long as lines may be mended
        self._start = 0
        self._characters_left = _CHARACTERS_PER_STATEMENT * most_statements(limits)
        self._tried: dict[int, Mended | None] = {}  # by line
        self._mended: dict[int, Mended] = {}  # by line, once they are in the text
        self._pending: dict[int, tuple[int, int]] = {}  # where each line stands that is still to be replaced
        self._doubted: dict[int, int] = {}  # an offset in each line
        self._comments: dict[int, int] = {}  # where each `/* */` starts and ends that is still to be blanked
        self._comment_spans: list[Span] = []
        self._may_mend = False

    def read(self, module: str, reader: Callable[[], Diagram]) -> Diagram:
        """Call `reader` from the cursor until no more lines can be mended."""
        self._module, self._start = module, self.position
        found, counts, marks_read = self._found, self._count_by_code, self.marks_read
        for rereadings_left in range(_MAX_REREADINGS, -1, -1):
            self._found, self._count_by_code, self._repaired = list(found), dict(counts), set()
            self.position, self.passed_over, self.marks_read = self._start, PassedOver(), marks_read
            self._may_mend, self._doubted = rereadings_left > 0, {}
            try:
                diagram = reader()
            except Refusal as refusal:
                is_final = refusal.code == "too-large" or self._characters_left <= 0
                if is_final or not (self._mend(refusal.at) or self._pending or self._comments):
                    raise
            else:
                self._mend_doubted()
                if not self._pending and not self._comments:
                    break
            self._blank_comments()
            self._replace_pending()
        titles = [mended.title for mended in self._mended.values() if mended.title]
        diagram.title = diagram.title or "".join(titles[-1:])
        return diagram

    def span(self, at: int) -> Span:
        self._go_to_line_of(at)
        column = at - self._line_start
        if mended := self._mended.get(self._line):
            column = _column_as_written(column, mended)
        return self.place(Span(self._line, column + 1))

    def error(self, code: str, message: str, at: int | Span, *fixes: str) -> None:
        if isinstance(at, int) and self._mend(at):
            return
        if isinstance(at, int) and code == "syntax" and self._module:
            fixes = tuple(dict.fromkeys((*self._keyword_fixes(at), *fixes)))
        super().error(code, message, at, *fixes)

    def repair(self, code: str, message: str, at: int | Span, *fixes: str) -> None:
        if isinstance(at, int) and self._is_cut_off(code, at):
            message = "the text ends inside this statement, so the diagram may be cut short"
            super().error("unclosed", message, at, "finish the statement, and add whatever else was cut off")
            self.passed_over.add_unknown()
            return
        if code == "label" and isinstance(at, int):
            end = min(self.line_end(at), at + _MAX_LINE_CHARACTERS)
            if re.compile(_MAY_HIDE_IN_A_LABEL).search(self.text, at, end):
                self._mend(at)
        super().repair(code, message, at, *fixes)

    def doubt(self, code: str, message: str, at: int, *fixes: str) -> None:
        self._go_to_line_of(at)
        if self._line not in self._doubted:
            self._doubted[self._line] = at
            mended = self._respelled(at)
            better = (mended.fix,) if mended and self._line not in self._mended else self._keyword_fixes(at)
            super().doubt(code, message, at, *better or fixes)

    def suspect(self, at: int) -> None:
        self._mend(at)

    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """A line that is still wrong has only its error, as the repair may have been a wrong guess."""
        wrong = {found.span.line for found in self._found if found.span and found.severity is Severity.ERROR}
        mended, self._mended = self._mended, {}
        for line, each in sorted(mended.items()):
            for repair in each.repairs:
                span = self.place(Span(line, repair.column + 1))
                if span.line not in wrong:
                    super().repair(repair.kind, repair.message, span, repair.fix)
        for span in self._comment_spans:
            fix = "start each of its lines with `%%`"
            super().repair("comment", "all from `/*` to `*/` is read as a comment", span, fix)
        return super().diagnostics()

    def _is_cut_off(self, kind: str, at: int) -> bool:
        """A missing `:` or a keyword on its own is no slip where the text breaks off."""
        if kind not in ("colon", "keyword") or self.line_end(at) < len(self.text) - (kind == "keyword"):
            return False
        return kind == "colon" or bool(re.compile(_LONE_WORD).fullmatch(self.text, self._line_start))

    def _respelled(self, at: int) -> "Mended | None":
        self._go_to_line_of(at)
        length = self._line_end - self._line_start
        is_affordable = length <= _MAX_LINE_CHARACTERS and self._characters_left > 0
        if self._line not in self._tried and self._module and is_affordable:
            from formats.mermaid.mending.lines import respelled
            from formats.mermaid.mending.notations import NOTATIONS

            self._characters_left -= max(length, _MIN_COST_CHARACTERS)
            self.marks_read += _MENDING_MARKS
            start = max(self._line_start, min(self._start, self._line_end))
            line = self.text[start : self._line_end].rjust(length)  # without the header's word
            self._tried[self._line] = respelled(line, NOTATIONS[self._module])
        return self._tried.get(self._line)

    def _mend(self, at: int) -> bool:
        """Whether the line will read otherwise the next time."""
        if self._may_mend and (comment := self._comment_around(at)):
            self._comments[comment.start()] = comment.end()
            self.marks_read += _MENDING_MARKS
            return True
        mended = self._respelled(at) if self._may_mend else None
        if not mended or self._line in self._mended:
            return False
        if any(self._is_cut_off(repair.kind, at) for repair in mended.repairs):
            return False
        self._pending[self._line] = self._line_start, self._line_end
        return True

    def _mend_doubted(self) -> None:
        """What Mermaid would misread has no meaning to keep, if Mermaid rejects the diagram anyway."""
        if self._pending or self._comments or self._mended or self._repaired or has_errors(self._found):
            for at in self._doubted.values():
                self._mend(at)

    def _comment_around(self, at: int) -> re.Match[str] | None:
        """A `/* */` that fills several lines."""
        start = self.text.rfind("/*", max(at - _MAX_COMMENT_CHARACTERS, self._start), at + 2)
        if start < 0:
            return None
        line_start = self.text.rfind("\n", max(start - _MAX_LINE_CHARACTERS, 0), start)
        end = self.text.find("*/", start + 2, start + _MAX_COMMENT_CHARACTERS)
        if line_start < 0 or end < 0 or self.text[line_start:start].strip():
            return None
        found = re.compile(_LONG_COMMENT).fullmatch(self.text, start, self.line_end(end))
        return found if found and at <= found.end() and "\n" in found[0] else None

    def _blank_comments(self) -> None:
        comments, self._comments = sorted(self._comments.items()), {}
        for start, end in comments:
            self._comment_spans.append(self.span(start))
            for line in range(self._line, self._line + self.text.count("\n", start, end) + 1):
                self._pending.pop(line, None)
                self._mended.pop(line, None)
        self.blank(comments)

    def _replace_pending(self) -> None:
        pieces: list[str] = []
        position = 0
        for line, (start, end) in sorted(self._pending.items()):
            mended = self._tried[line]
            assert mended, "only a line that was respelled is pending"
            self._mended[line] = mended
            header = self.text[start : self._start]
            is_in_place = not mended.text[: len(header)].strip()
            rest = mended.text[len(header) :] if is_in_place else f" {mended.text.lstrip()}"
            pieces += (self.text[position:start], header, rest)
            position = end
        self._pending = {}
        self.replace_text("".join(pieces) + self.text[position:])

    def _keyword_fixes(self, at: int) -> tuple[str, ...]:
        from formats.mermaid.mending.lines import keyword_fixes
        from formats.mermaid.mending.notations import NOTATIONS

        self._go_to_line_of(at)
        end = min(self._line_end, self._line_start + _MAX_LINE_CHARACTERS)
        return keyword_fixes(self.text[self._line_start : end], NOTATIONS[self._module])


def _column_as_written(column: int, mended: "Mended") -> int:
    """Exact before the first change and after the last. What lies between is put at the first."""
    same_start = _alike_length(mended.written, mended.text)
    same_end = _alike_length(mended.written[::-1], mended.text[::-1])
    from_end = len(mended.text) - column
    if column < same_start:
        return column
    return max(len(mended.written) - from_end, same_start) if from_end <= same_end else same_start


def _alike_length(one: str, other: str) -> int:
    differences = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))
