import random

import pytest

from converter.text import Font, label_block, lay_out_text, text_width
from converter.text.breaks import split_words

FONT = Font()


def rows(markup, wrap_px=None):
    return [line.text for line in lay_out_text(markup, FONT, wrap_px).lines]


def font_of(markup):
    return lay_out_text(markup, FONT).lines[0].runs[-1].font


@pytest.mark.parametrize(
    "expected",
    [
        ["one ", "two"],
        ["well-", "known"],
        ["2024-", "01"],
        ["at ", "-5"],
        ["a/b_c.d"],
        ["why?", "so"],
        ["f(x)", "[0]"],
        ["10\xa0kg"],
        ["a\u200b", "b"],
        ["a–", "b"],
        ["漢", "字。", "「か", "な」", "API"],
        ["👨‍👩‍👧", "👍🏽", "ok"],
    ],
    ids="".join,
)
def test_break_opportunities(expected):
    assert split_words("".join(expected)) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("", []),
        ("  a \t b  ", ["a b"]),
        ("a <b> b </b> c ", ["a b c"]),
        ("a<br>b<BR/>c\nd", ["a", "b", "c", "d"]),
        ("a<br><br>b<br>", ["a", "", "b"]),
        ("a\n", ["a", ""]),
        ("a<div>b</div><div><br></div>c", ["a", "b", "", "c"]),
        ("List&lt;T&gt; &amp; 1 < 2", ["List<T> & 1 < 2"]),
        ("List<String>", ["List"]),
        ("<pre>a  b</pre>", ["a\xa0\xa0b"]),
        ('<span title="a > b">c</span>', ["c"]),
        ("a<!-- b --><script>c</script><style>d</style><i style='display: none'>e<br></i>", ["a"]),
        ("<table><tr><td>a<td>b<tr><td>c</table>", ["a", "b", "c"]),
    ],
)
def test_lines_are_those_a_browser_shows(markup, expected):
    assert rows(markup) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<b><i>x", Font(bold=True, italic=True)),
        ("<u><del>x</del></u>", Font(underline=True, strike=True)),
        ("<b>x</b>y", FONT),
        ("<b><span style='font-weight: normal'>x", FONT),
        ("<font color=red size=5 face=Georgia>x", Font(24, family="Georgia", colour="red")),
        ("<span style='font-size:150%'><span style='font-size:2em'>x", Font(36)),
        ("<span style='FONT-SIZE: 12pt; background: #FF0'>x", Font(16, background="#ff0")),
        ("<code>x</code>", Font(family="monospace")),
        ("<a href='a?b&amp;c'>x</a>", Font(underline=True, colour="#0000ee", link="a?b&c")),
        ("<h1>x</h1>", Font(24, bold=True)),
    ],
)
def test_tags_and_styles_set_the_font(markup, expected):
    assert font_of(markup) == expected


def test_scripts_are_small_and_make_the_line_higher():
    above, below = font_of("x<sup>2</sup>"), font_of("x<sub>2</sub>")
    assert above.size == below.size == font_of("<small>x</small>").size == pytest.approx(10, abs=0.01)
    assert below.rise < 0 < above.rise
    assert lay_out_text("x<sup>2</sup>", FONT).height > lay_out_text("x", FONT).height == pytest.approx(14.4)


def test_lists_are_indented_and_marked():
    block = lay_out_text("<ol start=3><li>a<ul><li>b</ul><li>c</ol>", FONT)
    assert [(line.marker, line.indent) for line in block.lines] == [("3.", 40), ("◦", 80), ("4.", 40)]


def test_margins_between_paragraphs_collapse():
    assert lay_out_text("<p>a</p><p>b</p>", FONT).height == pytest.approx(2 * 14.4 + 3 * 12)


def test_a_word_that_changes_font_is_not_broken():
    block = lay_out_text("un<b>break</b>able x", FONT, 10)
    assert block.text == "unbreakable\nx"
    assert block.widest_word == block.width


def test_an_overlong_word_gives_the_other_lines_its_width():
    assert rows("a b c incomprehensibilities", 10) == ["a b c", "incomprehensibilities"]


def test_what_is_only_approximated_is_named():
    assert lay_out_text("<img src=a.png>x<input>", FONT).approximated == ("img", "input")


def test_the_style_decides_whether_a_label_is_html_and_wraps():
    label = "<b>one</b> two"
    assert label_block(label, {}, 5).text == label
    assert label_block(label, {"html": "1"}, 5).text == "one two"
    assert label_block(label, {"whiteSpace": "wrap"}, 5).text == "one\ntwo"
    assert label_block("a\nb", {}, None).height == 28


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ({"fontSize": "20.5", "fontStyle": "5"}, Font(20.5, bold=True, underline=True)),
        ({"fontSize": "nan", "fontStyle": "bold"}, FONT),
        ({"fontSize": "9" * 400, "fontFamily": None}, Font(1000)),
    ],
)
def test_the_style_sets_the_font(style, expected):
    assert label_block("x", style, None).lines[0].runs[0].font == expected


def test_wrapping_keeps_all_text_and_is_stable_at_its_own_width():
    chance = random.Random(1)
    words = ["A", "To", "well-known", "<b>bold</b>", "x<i>y z</i>", "漢字かな", "🚀", "WAVY", "<br>", "11"]
    for _ in range(300):
        markup = " ".join(chance.choices(words, k=chance.randint(1, 12)))
        wrap_px = chance.uniform(10, 200)
        block, whole = lay_out_text(markup, FONT, wrap_px), lay_out_text(markup, FONT)
        assert "".join(block.text.split()) == "".join(whole.text.split())
        assert block.width <= max(wrap_px, block.widest_word) + 0.01
        assert lay_out_text(markup, FONT, block.width).text == block.text


def test_plain_text_measures_the_same_with_and_without_tags():
    plain, tagged = (
        lay_out_text("To AVA well-known", FONT),
        lay_out_text("<span>To AVA well-known</span>", FONT),
    )
    assert plain.width == tagged.width == text_width("To AVA well-known", FONT)
    assert (plain.height, plain.widest_word) == pytest.approx((tagged.height, tagged.widest_word))


def test_broken_markup_never_fails():
    chance = random.Random(2)
    scraps = [
        "<",
        ">",
        "</",
        "<hr>",
        "<br>",
        "<li>",
        "</ul>",
        "<ol start=",
        "<p style='",
        "margin:",
        "-1em",
        "'",
    ]
    scraps += [
        "font-size:0;",
        "line-height:",
        "<!--",
        "&#",
        "9",
        " ",
        "\n",
        "x",
        "<td>",
        "<b>",
        "<script>",
        "=",
    ]
    for _ in range(2000):
        block = lay_out_text("".join(chance.choices(scraps, k=chance.randint(1, 25))), FONT, 30)
        assert block.width >= 0 and block.height >= 0


@pytest.mark.parametrize("scrap", ["<b>", "</b>", "<a ", "<!--", "<", "&#9", "9", "a-", '<i x="'])
def test_long_repetitions_finish(scrap):
    assert rows("start &#" + scrap * 20_000, 100)[0].startswith("start")
