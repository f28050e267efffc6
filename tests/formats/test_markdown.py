"""Which fences are read, what they are called, and where their mistakes are said to be."""

import random

import pytest

from formats.markdown import read_markdown
from formats.markdown.splicing import with_fences_of
from formats.mermaid import read_mermaid

FLOW = "flowchart TD\na --> b\n"
FENCE = f"```mermaid\n{FLOW}```\n"


def behind(first, rest, text=FENCE):
    head, *tail = text.splitlines(keepends=True)
    return first + head + "".join(rest + line for line in tail)


def fence(body):
    return f"```mermaid\nflowchart TD\n{body}\n```\n"


@pytest.mark.parametrize(
    "text",
    [
        FENCE,
        FENCE.rstrip(),
        FENCE.replace("\n", "\r\n"),
        FENCE.replace("\n", "\r"),
        FENCE.replace("```", "~~~~"),
        *(FENCE.replace("mermaid", w) for w in ("Mermaid", " MERMAID ", 'mermaid title="x"', "{mermaid}")),
        *(FENCE.replace("mermaid", w) for w in ("mermaid{.wide}", "{ .mermaid #id }")),
        behind("- ", "  "),
        behind("> ", "> "),
        behind("> 10. - ", ">       "),
        "1. step\n\n" + behind("\t", "\t", FENCE).replace("\t", "   "),
        f"<details>\n<summary>More</summary>\n\n{FENCE}\n</details>\n",
        f"---\nabout: |\n{behind('  ', '  ')}---\n{FENCE}",
        f"---\nA rule above\n{FENCE}---\n",
    ],
)
def test_a_fence_is_read_however_it_is_written(text):
    reading = read_markdown(text)
    assert [(page.text, page.diagnostics) for page in reading.pages] == [(FLOW, ())]
    assert reading.diagnostics == ()


@pytest.mark.parametrize(
    "text",
    [
        "# Only prose about mermaid\n",
        f"````markdown\n{FENCE}````\n",
        f"~~~\n{FENCE}~~~\n",
        "text\n\n" + behind("    ", "    "),
        f"<!--\n\n{FENCE}\n-->\n",
        "!!! note\n\n" + behind("    ", "    ", f"````md\n{FENCE}````\n"),
        "!!! note\n    a\n\ntext\n\n" + behind("    ", "    "),
        "```\n:::mermaid\n```\n",
        FENCE.replace("mermaid", "mermaid-example"),
        "Write ```mermaid``` to start one.\n",
    ],
)
def test_what_markdown_shows_as_text_is_no_diagram(text):
    reading = read_markdown(text)
    assert (reading.unrecognised, [found.code for found in reading.diagnostics]) == (
        True,
        ["markdown.no-diagram"],
    )


@pytest.mark.parametrize(
    ("above", "name"),
    [
        ("", "Diagram"),
        ("# Far\n## Near\ntext\n", "Near"),
        ("Set\nup\n---\n", "Set up"),
        (
            "## ![logo](l.png) The *`API`* &amp; [its users][u] <b>now</b> {#api} ##\n[u]: /u\n",
            "The API & its users now",
        ),
        ("# Real\n```sh\n# a comment\n```\n", "Real"),
        ("---\n# a comment\ntitle: Site\n---\n", "Diagram"),
        ("+++\n# a comment\n+++\n", "Diagram"),
    ],
)
def test_the_nearest_heading_names_the_page(above, name):
    assert [page.name for page in read_markdown(above + FENCE).pages] == [name]


def test_a_title_wins_over_the_heading():
    [page] = read_markdown(f"# Heading\n```mermaid\n---\ntitle: Own\n---\n{FLOW}```\n").pages
    assert (page.name, page.diagnostics) == ("Own", ())


@pytest.mark.parametrize(("first", "rest"), [("", ""), ("> - ", ">   "), ("  ", "  "), ("-\t", "\t")])
@pytest.mark.parametrize(
    "diagram",
    [
        "flowchart TD\n  a --> b\n  b --> c[open\n",
        "---\ntitle: a\ntitle: b\n---\ngraph TD\na\n",
        "\n zenuml\n",
    ],
)
def test_a_position_is_that_of_the_same_text_in_the_file(first, rest, diagram):
    text = "---\na: b\n---\n# Head\n\n" + behind(first, rest, f"```mermaid\n{diagram}```\n")
    [alone], [page] = read_mermaid(diagram).pages, read_markdown(text).pages
    assert alone.diagnostics
    assert [(found.code, found.span) for found in page.diagnostics] == [
        (found.code, (found.span.line + 6, found.span.column + len(rest))) for found in alone.diagnostics
    ]


@pytest.mark.parametrize(
    ("text", "code", "span"),
    [
        (f"text\n```mermaid\n{FLOW}\nAnd (some prose.\n", "markdown.unclosed", (2, 1)),
        (f"> ```mermaid\n> graph TD\n> a\n\n{FENCE}", "markdown.unclosed", (1, 3)),
        (f"```mermaid\n{FLOW}\nThen run:\n```sh\nmake\n```\n", "markdown.unclosed", (1, 1)),
        ("\n- ```mermaid\n  ```\n", "mermaid.empty", (2, 3)),
        ("```mermaid\nzenuml\n```\n", "mermaid.unsupported-type", (2, 1)),
        (f"{FENCE}<div>\n{FENCE}</div>\n", "markdown.fence-in-html", (6, 1)),
        (f'{FENCE}=== "Tab"\n\n' + behind("    ", "    "), "markdown.not-commonmark", (7, 5)),
        (f"{FENCE}!!! note\n" + behind("\t", "\t"), "markdown.not-commonmark", (6, 2)),
        (f"{FENCE}???+ tip\n    a\n\n" + behind("    ", "    "), "markdown.not-commonmark", (8, 5)),
        (FENCE + FENCE.replace("```", ":::"), "markdown.not-commonmark", (5, 1)),
        (behind(">" * 500, ">" * 500), "markdown.too-deep", (1, 1)),
        (behind("- " * 500, "  " * 500), "markdown.too-deep", (1, 1)),
    ],
)
def test_one_mistake_gives_one_diagnostic(text, code, span):
    reading = read_markdown(text)
    found = [*reading.diagnostics, *(each for page in reading.pages for each in page.diagnostics)]
    assert [(each.code, each.span) for each in found] == [(code, span)]


def test_a_colon_block_is_named_even_without_a_fence():
    reading = read_markdown(f"::: mermaid\n{FLOW}:::\n")
    assert [found.code for found in reading.diagnostics] == ["markdown.no-diagram", "markdown.not-commonmark"]


class TestPuttingFencesBack:
    def test_a_fence_returns_to_where_it_stands_now(self):
        earlier = f"# A\nold\n{fence('a --> b')}"
        present = f"# A\nnew\n\n{behind('> 1. ', '>    ', fence('a --> c'))}\nend".replace("\n", "\r\n")
        assert with_fences_of(earlier, present) == present.replace("--> c", "--> b")

    def test_a_removed_one_follows_its_text_and_an_added_one_goes(self):
        earlier = f"# A\n\nfirst\n\n{fence('a --> b')}\n# B\n\nsecond\n"
        present = f"# B\n\nreworded\n{fence('x --> y')}\n# A\n\nfirst\n\nlast"
        assert (
            with_fences_of(earlier, present) == f"# B\n\nreworded\n\n# A\n\nfirst\n\n{fence('a --> b')}\nlast"
        )

    def test_a_new_paragraph_break_stays_and_going_back_and_forth_adds_no_line(self):
        one, two = f"a\nb\n\n{FENCE}\nc\n", "a\n\nb\n\nc\n"
        assert with_fences_of(two, one) == "a\nb\n\nc\n"
        assert with_fences_of(one, with_fences_of(two, one)) == one

    def test_an_open_fence_is_refused_as_it_holds_prose(self):
        assert with_fences_of(FENCE, f"```mermaid\n{FLOW}\nMy new prose\n") is None

    def test_any_mix_gives_the_earlier_fences_in_the_present_prose(self):
        chance = random.Random(5)
        places = [("", ""), ("> ", "> "), (">", "> "), ("- ", "  "), ("> 1. ", ">    ")]

        def document():
            prose = [f"{chance.choice(['# ', '', '- '])}words{n}\n" for n in chance.sample(range(8), 4)]
            bodies = [f"n{n} --> m{n}\n\n  k" for n in chance.choices(range(5), k=chance.randrange(4))]
            blocks = prose + [behind(*chance.choice(places), fence(body)) for body in bodies]
            return "\n".join(chance.sample(blocks, len(blocks)))

        for _ in range(150):
            earlier, present = document(), document()
            result = with_fences_of(earlier, present)
            texts = [sorted(page.text for page in read_markdown(each).pages) for each in (result, earlier)]
            assert texts[0] == texts[1]
            words = [[line for line in each.split("\n") if "words" in line] for each in (result, present)]
            assert words[0] == words[1]
