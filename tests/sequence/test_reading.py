import random

import pytest

from formats.diagram import Look
from formats.limits import DEFAULT_LIMITS
from formats.sequence import Activation, Message, Note, Opening, Part, ParticipantKind, Tip
from tests.support.mermaid import findings, page_of
from tests.support.readings import damaged
from tests.support.sequences import HEADER, random_body, read


def sent(diagram):
    return [(step.source, step.target, step.label) for step in diagram.steps if isinstance(step, Message)]


@pytest.mark.parametrize("dashes", ["-", "--"])
@pytest.mark.parametrize(
    ("arrow", "tail", "head"),
    [
        ("->", "none", "none"),
        ("->>", "none", "filled"),
        ("<<->>", "filled", "filled"),
        ("-x", "none", "cross"),
        ("-X", "none", "cross"),
        ("-)", "none", "open"),
        ("-|\\", "none", "upper_half"),
        ("-|/", "none", "lower_half"),
        ("-\\\\", "none", "upper_barb"),
        ("-//", "none", "lower_barb"),
        ("/|-", "upper_half", "none"),
        ("\\|-", "lower_half", "none"),
        ("//-", "upper_barb", "none"),
        ("\\\\-", "lower_barb", "none"),
    ],
)
def test_arrows(arrow, tail, head, dashes):
    (step,) = read(f"A{arrow.replace('-', dashes)}B: hi").steps
    assert (step.source, step.target, step.tail, step.head) == ("A", "B", Tip(tail), Tip(head))
    assert step.is_dashed == (dashes == "--")


@pytest.mark.parametrize(
    ("line", "source", "target"),
    [
        ("Web app ->> Order-db (EU) : hi", "Web app", "Order-db (EU)"),
        ("aws-xray->>my-xml: hi", "aws-xray", "my-xml"),
        ("Box->>End: hi", "Box", "End"),
        ("opt-in -->> note: hi", "opt-in", "note"),
        ("1->>受信: hi", "1", "受信"),
        ("accounts->>loops: hi", "accounts", "loops"),
    ],
)
def test_names(line, source, target):
    keywords = {source, target} & {"Box", "End", "note"}
    assert sent(read(line, *["repaired-keyword"] * len(keywords))) == [(source, target, "hi")]


def test_participants_keep_the_order_of_their_first_mention():
    diagram = read(
        'B->>A: x\nACTOR A as Ann<br/>Lee\nparticipant C@{"type": "queue", "alias": "Jobs"}\n'
        "participant D@{ type: entity, alias: no } as Deal\nparticipant A"
    )
    assert [(each.id, each.label, each.kind) for each in diagram.participants.values()] == [
        ("B", "B", ParticipantKind.PARTICIPANT),
        ("A", "Ann<br>Lee", ParticipantKind.ACTOR),
        ("C", "Jobs", ParticipantKind.QUEUE),
        ("D", "Deal", ParticipantKind.ENTITY),
    ]


def test_boxes_have_a_colour_a_title_or_both_and_gather_their_members():
    diagram = read(
        "A->>B: x\nbox Aqua Front end\nactor A\nactor C\nend\nbox Back end\nactor D\nend\n"
        "box rgba(255, 0, 0, .5)\nactor E\nend"
    )
    assert [(box.label, box.look.fill, box.members) for box in diagram.boxes] == [
        ("Front end", "#00ffff", ["A", "C"]),
        ("Back end", None, ["D"]),
        ("", "#ff0000", ["E"]),
    ]
    assert list(diagram.participants) == list("ACBDE")


def test_autonumber_counts_on_while_it_is_off():
    settings = [
        "",
        "autonumber",
        "autonumber 10 5",
        "",
        "autonumber off",
        "autonumber",
        "autonumber .5 .25",
        "",
    ]
    diagram = read("".join(f"{line}\nA->>B: x\n" for line in settings))
    assert [step.number for step in diagram.steps] == ["", "2", "10", "15", "", "25", "0.5", "0.75"]


def test_frames_notes_and_activations_become_steps_in_order():
    steps = read("critical up\nA->>+B: x\noption down\nNote over A, B: wrap: y\nend\nB-->>-A: z").steps
    kinds = "Opening Message Activation Divider Note Closing Message Activation"
    assert " ".join(type(step).__name__ for step in steps) == kinds
    assert [(s.participant, s.starts) for s in steps if isinstance(s, Activation)] == [
        ("B", True),
        ("B", False),
    ]
    assert [(s.participants, s.label, s.wraps) for s in steps if isinstance(s, Note)] == [
        (("A", "B"), "y", True)
    ]
    assert [(s.operator, s.label) for s in steps if isinstance(s, Opening)] == [("critical", "up")]


def test_a_semicolon_ends_a_statement_only_if_another_follows():
    body = "A->>B: stir; and wait; end of it; B->>A: a #59; b &lt; c;\nloop x; A->>B: y; end"
    diagram = read(body, *["repaired-semicolon"] * 3)
    assert [label for *_, label in sent(diagram)] == ["stir; and wait; end of it", "a ; b &lt; c", "y"]


def test_an_activation_that_ends_in_both_branches_lasts_to_the_later():
    steps = read("A->>+B: x\nalt a\nB-->>-A: y\nelse b\nB-->>-A: z\nend", "repaired-deactivate").steps
    assert [step.span.line for step in steps if isinstance(step, Activation)] == [2, 6]


def test_comments_are_not_text_and_a_doubtful_one_is_told():
    assert sent(read("# one\nA->>B: x # two\n%% three")) == [("A", "B", "x")]
    assert sent(read("A->>B: fix #12", "left-out")) == [("A", "B", "fix")]


def test_stars_are_text():
    assert sent(read("A->>B: **x** and 2**3")) == [("A", "B", "**x** and 2**3")]


def test_links():
    body = 'link A: Wiki @ https://a.test/x#top\nlinks A: {"Logs": "https://b.test", "No": "javascript:x"}'
    participant = read(body, "left-out").participants["A"]
    assert participant.link == "https://a.test/x#top"
    assert participant.data == {"Wiki": "https://a.test/x#top", "Logs": "https://b.test"}


def test_titles_and_settings():
    config = """{theme: dark, themeVariables: {noteBkgColor: '#112233'}, sequence: {showSequenceNumbers: true,
        hideUnusedParticipants: true, mirrorActors: true, wrap: true, width: 200, messageFontSize: 16}}"""
    diagram = read("title: Hello\naccTitle: One\naccDescr { Two }\nactor Z\nA->>B: x", config=config)
    assert (diagram.title, diagram.description, diagram.theme) == ("Hello", "One\nTwo", "dark")
    assert (list(diagram.participants), diagram.steps[0].number) == (["A", "B"], "1")
    assert (diagram.repeats_heads, diagram.wraps, diagram.head_width_px) == (True, True, 200)
    assert (diagram.looks[Part.NOTE].fill, diagram.looks[Part.MESSAGE]) == ("#112233", Look(font_size_px=16))


@pytest.mark.parametrize(
    ("body", "code", "severity", "line"),
    [
        ("A->>B: x\nA~>B: y", "syntax", "error", 3),
        ("A->>B say hello", "syntax", "error", 2),
        ("partcipant A", "syntax", "error", 2),
        ("loop x\nA->>B: y", "unclosed", "error", 2),
        ("A->>B: y\nend", "syntax", "error", 3),
        ("loop x\nA->>B: y\nelse z\nend", "syntax", "error", 4),
        ("alt x\nloop y\nA->>B: y\nelse z\nend", "syntax", "error", 5),
        ("box x\nactor A\nA->>B: y", "syntax", "error", 4),
        ("box x\nactor A\nA->>B: y\nend", "syntax", "error", 4),
        ("box x\nactor A\nend\nbox y\nactor A\nend", "duplicate", "error", 6),
        ("note A: x", "syntax", "error", 2),
        ("A->>B: x\ncreate actor B", "duplicate", "error", 3),
        ("create actor C\nA->>B: x", "create", "error", 2),
        ("actor C\ndestroy C\nA->>B: x", "destroy", "error", 3),
        ("A->>Bob: x\nactivate Bop", "unknown-id", "error", 3),
        ("A->>B: x\nsequenceDiagram", "second-diagram", "error", 3),
        ("destroy B\nA->>B: x\nA->>B: y", "after-destroy", "warning", 4),
        ("A->>B\n", "repaired-colon", "warning", 2),
        ("A-->>-B: x", "repaired-deactivate", "warning", 2),
        ("actor A@{type: robot}", "left-out", "warning", 2),
        ("participant My shop as S", "no-effect", "warning", 2),
        ("", "no-nodes", "warning", 1),
        ("loop x\n" * (DEFAULT_LIMITS.nesting + 1), "too-large", "error", DEFAULT_LIMITS.nesting + 2),
        ("A->>B: x\n" * (DEFAULT_LIMITS.edges + 1), "too-large", "error", DEFAULT_LIMITS.edges + 2),
    ],
    ids=lambda value: str(value)[:30],
)
def test_one_mistake_gives_one_diagnostic(body, code, severity, line):
    assert [found[:3] for found in findings(HEADER + body)] == [(code, severity, line)]
    assert page_of(HEADER + body).diagnostics[0].fixes


def test_damaged_text_never_raises_and_leaves_frames_closed():
    chance = random.Random(1)
    for _ in range(300):
        body = damaged(random_body(chance, 12), chance, [*";#:@{}\n-+()", "end", "box ", "create ", "link "])
        kinds = [type(step).__name__ for step in getattr(page_of(HEADER + body).diagram, "steps", ())]
        assert kinds.count("Opening") == kinds.count("Closing")


def test_any_text_may_be_a_markdown_string():
    text = '"`**x** y`"'
    diagram = read(
        f"box {text}\nparticipant A as {text}\nend\nparticipant B@{{alias: {text}}}\n"
        f"alt {text}\nA->>B: wrap: {text}\nelse {text}\nnote over A: {text}\nend"
    )
    worded = [*diagram.boxes, *diagram.participants.values(), *diagram.steps[:-1]]
    assert [each.label for each in worded] == ["<b>x</b> y"] * 7
    assert sent(read('A->>B: "*x*"')) == [("A", "B", '"*x*"')]


@pytest.mark.parametrize(("text", "code"), [("a&nbsp;b", "`#nbsp;`"), ("R&D; b", "`#59;`")])
def test_the_advice_for_an_entity_is_its_code(text, code):
    [found] = page_of(f"{HEADER}A->>B: {text}").diagnostics
    assert code in found.fixes[0]
