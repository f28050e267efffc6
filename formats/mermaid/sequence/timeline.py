"""Collects what the statements say, and holds them to the rules that span several."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Final

from formats.findings import quoted
from formats.limits import raise_limit
from formats.markup import from_text
from formats.mermaid.source import Mistake, Refusal, Source
from formats.sequence import (
    Activation,
    Box,
    Closing,
    Divider,
    Message,
    Note,
    Opening,
    Participant,
    SequenceDiagram,
    Step,
)

DIVIDER_BY_KEYWORD: Final = {"alt": "else", "par": "and", "par_over": "and", "critical": "option"}
_STEPS_PER_MESSAGE: Final = 3  # with a bar for each


@dataclass(slots=True)
class _Block:
    keyword: str
    at: int
    sections: list[int] = field(default_factory=list)  # the number of each one's first step


class Timeline:
    def __init__(self, source: Source, is_numbered: bool) -> None:
        self.diagram = SequenceDiagram()
        self.is_numbered = is_numbered
        self.next_number = self.number_step = 1.0
        self.text_ended_at = -1  # the last `;` that ended a text
        self._source = source
        self._doubtful: list[_Block] = []  # opened by a word after such a `;`, which may be prose
        self._blocks: list[_Block] = []
        self._box_by_member: dict[str, Box] = {}
        self._open_bars: Counter[str] = Counter()
        self._last_ends: dict[str, int] = {}  # the step at which each participant's last bar ended
        self._withdrawn: set[int] = set()
        self._created: tuple[str, int] | None = None
        self._doomed: dict[str, int] = {}
        self._gone: set[str] = set()
        self._message_count = 0

    @property
    def innermost(self) -> str:
        """The keyword of the block that is open; empty if none is."""
        return self._blocks[-1].keyword if self._blocks else ""

    def mention(self, name: str, at: int) -> Participant:
        participants = self.diagram.participants
        if name not in participants:
            if len(participants) == self._source.limits.nodes:
                raise self._source.too_many("participants", "nodes", at)
            participants[name] = Participant(id=name, span=self._source.span(at), label=from_text(name))
        return participants[name]

    def declare(self, name: str, at: int, is_created: bool) -> Participant:
        if is_created and name in self.diagram.participants:
            fix = "give the new participant another id, and use `as` for its label"
            raise Mistake("duplicate", f"{quoted(name)} exists already, so it cannot be created", at, fix)
        participant = self.mention(name, at)
        if is_created:
            self._report_uncreated()
            self._created = name, at
        if self.innermost == "box":
            box = self.diagram.boxes[-1]
            if name not in self._box_by_member:
                self._box_by_member[name] = box
                box.members.append(name)
            elif self._box_by_member[name] is not box:
                raise Mistake("duplicate", f"{quoted(name)} is in two boxes", at, "remove it from one")
        return participant

    def destroy(self, name: str, at: int) -> None:
        self._doomed[name] = at

    def add(self, step: Step, at: int) -> None:
        if len(self.diagram.steps) == (most := _STEPS_PER_MESSAGE * self._source.limits.edges):
            raise Refusal(
                "too-large", f"the diagram has over {most:,} steps", at, "split it", raise_limit("edges")
            )
        self.diagram.steps.append(step)

    def send(self, message: Message, at: int) -> None:
        self._message_count += 1
        if self._message_count > self._source.limits.edges:
            raise self._source.too_many("messages", "edges", at)
        if self.is_numbered:
            message.number = f"{self.next_number:.2f}".rstrip("0").rstrip(".")
        self.next_number += self.number_step  # as in Mermaid, it counts on while numbers are off
        ends = dict.fromkeys((message.source, message.target))
        for name in filter(self._gone.__contains__, ends):
            self._gone.remove(name)
            text = f"{quoted(name)} was destroyed by an earlier message, so its line goes on past the cross"
            self._source.warn("after-destroy", text, at, "move `destroy` to just before its last message")
        if self._created:
            (name, created_at), self._created = self._created, None
            message.creates = message.target == name != message.source
            if message.target != name:
                text = f"{quoted(name)} is created here, so the next message must go to it"
                self._source.error("create", text, created_at, "move `create` to just before that message")
        message.destroys = tuple(name for name in ends if self._doomed.pop(name, None) is not None)
        self._gone.update(message.destroys)
        if not message.creates:
            self._report_undestroyed(is_error=not message.destroys)
        self.add(message, at)

    def activate(self, name: str, at: int, starts: bool, is_sign: bool = False) -> None:
        if starts and self._open_bars[name] == self._source.limits.nesting:
            text = f"{quoted(name)} has over {self._source.limits.nesting} activations at once"
            raise Refusal("too-large", text, at, "end each with `deactivate` or `-`", raise_limit("nesting"))
        if starts or self._open_bars[name]:
            self._open_bars[name] += 1 if starts else -1
        elif self._was_ended_in_other_section(name):
            self._withdrawn.add(self._last_ends[name])
            text = f"the activation of {quoted(name)} is ended in two branches, and drawn down to the later"
            self._source.repair("deactivate", text, at, f"write one `deactivate {name}` below the `end`")
        else:
            text = f"{quoted(name)} is not active here, so ending its activation is passed over"
            self._source.repair("deactivate", text, at, "remove it, or activate the participant above")
            return
        if not starts:
            self._last_ends[name] = len(self.diagram.steps)
        self.add(Activation(span=self._source.span(at), participant=name, starts=starts, is_sign=is_sign), at)

    def open(self, keyword: str, opened: Opening | Box, at: int) -> None:
        if len(self._blocks) == self._source.limits.nesting:
            raise self._source.too_deep(at)
        self._blocks.append(_Block(keyword, at, [len(self.diagram.steps)]))
        if 0 <= self.text_ended_at < at <= self.text_ended_at + 2:
            self._doubtful.append(self._blocks[-1])
        if isinstance(opened, Box):
            self.diagram.boxes.append(opened)
        else:
            self.add(opened, at)

    def divide(self, keyword: str, divider: Divider, at: int) -> None:
        wanted = DIVIDER_BY_KEYWORD.get(self.innermost)
        if wanted != keyword:
            owner = next(owner for owner, word in DIVIDER_BY_KEYWORD.items() if word == keyword)
            place = f"in `{self.innermost}`" if self.innermost else "outside it"
            is_owner_open = any(DIVIDER_BY_KEYWORD.get(block.keyword) == keyword for block in self._blocks)
            if is_owner_open:  # an `end` is missing, which is not to be told twice
                fix = f"close the `{self._blocks.pop().keyword}` with `end` first"
                self.add(Closing(span=divider.span), at)
            else:
                fix = f"write `{wanted}`" if wanted else f"open the block with `{owner}`"
            raise Mistake("syntax", f"`{keyword}` divides `{owner}`, but stands {place}", at, fix)
        self._blocks[-1].sections.append(len(self.diagram.steps))
        self.add(divider, at)

    def close(self, at: int) -> None:
        if not self._blocks:
            if not self._source.is_partial:
                raise Mistake("syntax", "this `end` has no block to close", at, "remove it")
        elif self._blocks.pop().keyword != "box":
            self.add(Closing(span=self._source.span(at)), at)

    def finish(self, hides_unused: bool) -> SequenceDiagram:
        source, diagram = self._source, self.diagram
        suspects = {block.at: block for block in (*self._doubtful, *reversed(self._blocks))}
        for block in list(suspects.values())[: len(self._blocks)]:
            source.error("unclosed", f"this `{block.keyword}` is not closed", block.at, "add `end` below it")
            self.close(block.at)
        diagram.steps = [step for number, step in enumerate(diagram.steps) if number not in self._withdrawn]
        self._report_unknown()
        if not source.is_partial:
            self._report_uncreated()
            self._report_undestroyed(is_error=False)
            if not diagram.participants:
                source.warn(
                    "no-nodes", "the diagram has no participants", 0, "add a line such as `A->>B: Hi`"
                )
        self._line_up(self._used() if hides_unused else set(diagram.participants))
        return diagram

    def _was_ended_in_other_section(self, name: str) -> bool:
        ended = self._last_ends.get(name, -1)
        return any(block.sections[0] <= ended < block.sections[-1] for block in self._blocks)

    def _report_uncreated(self) -> None:
        if self._created:
            name, at = self._created
            text = f"no message creates {quoted(name)}, so it is drawn at the top"
            self._source.warn("no-effect", text, at, "put a message to it on the next line")

    def _report_undestroyed(self, is_error: bool) -> None:
        for name, at in self._doomed.items():
            text = f"{quoted(name)} is destroyed here, so the next message must come from it or go to it"
            fix = "move `destroy` to just before its last message"
            if is_error:
                self._source.error("destroy", text, at, fix)
            else:
                self._source.warn("no-effect", text, at, fix)
        self._doomed.clear()

    def _report_unknown(self) -> None:
        """Mermaid makes no participant of a name that is only activated."""
        known = self.diagram.participants
        for step in self.diagram.steps:
            if isinstance(step, Activation) and step.participant not in known:
                name = step.participant
                if not self._source.is_partial:
                    fixes = self._source.spelling(name, known) or ("declare it with `participant`",)
                    self._source.error(
                        "unknown-id", f"no participant is called {quoted(name)}", step.span, *fixes
                    )
                known[name] = Participant(id=name, span=step.span)

    def _used(self) -> set[str]:
        used: set[str] = set()
        for step in self.diagram.steps:
            if isinstance(step, Message):
                used |= {step.source, step.target}
            elif isinstance(step, Note | Activation):
                used.update(step.participants if isinstance(step, Note) else (step.participant,))
        return used

    def _line_up(self, shown: set[str]) -> None:
        """The members of a box stand together, where the first of them is."""
        diagram, order = self.diagram, dict[str, None]()
        for name in diagram.participants:
            if name not in order:
                box = self._box_by_member.get(name)
                order |= dict.fromkeys(box.members if box else (name,))
        diagram.participants = {name: diagram.participants[name] for name in order if name in shown}
        for box in diagram.boxes:
            if not box.members and not self._source.is_partial:
                self._source.warn("no-effect", "this box is empty, and is not drawn", box.span, "remove it")
            box.members = [name for name in box.members if name in shown]
        diagram.boxes = [box for box in diagram.boxes if box.members]
