import random
import re

import pytest
from lxml import etree

from formats.markup import from_html, from_text, is_safe_link, losses, printable, to_text


@pytest.mark.parametrize(
    ("written", "markup"),
    [
        ("a<br>b<BR/>c<br />d</br>e\nf\r\ng", "a<br>b<br>c<br>d<br>e<br>f<br>g"),
        ("<B>x</B> <strike>y</strike> <kbd>z</kbd>", "<b>x</b> <s>y</s> <code>z</code>"),
        ("<b>never closed", "<b>never closed</b>"),
        ("a<font color=red> b", 'a<font style="color:#ff0000"> b</font>'),
        ("<b><i>x</b>y</i>", "<b><i>x</i></b>y"),
        ("<ul><li>a<li>b</ul>", "<ul><li>a</li><li>b</li></ul>"),
        ("<font color=red size=2>x</font>", '<font style="color:#ff0000;font-size:13px">x</font>'),
        ("<p style='position:fixed; COLOR: #00f'>x</p>", '<p style="color:#0000ff">x</p>'),
        ("<span style='background:url(//e.test)' onclick='f()'>x</span>", "<span>x</span>"),
        ("<a href='https://e.test/?a&amp;b'>x</a>", '<a href="https://e.test/?a&amp;b">x</a>'),
        ("<a href='java&#115;cript:f()'>x</a>", "<a>x</a>"),
        ("<img src='https://e.test/logo.png' alt='Logo'>", "Logo"),
        ("&copy; &#65; &#x42; &lt;b&gt;", "© A B &lt;b&gt;"),
    ],
)
def test_known_formatting_is_kept_and_balanced(written, markup):
    assert from_html(written) == markup


@pytest.mark.parametrize(
    "text",
    [
        "List<String>",
        "Either<A, B> and Box<B> of Vec<S>",
        "GET /errors/<code>",
        "<script>alert(1)</script>",
        "<svg onload=f()>",
        "mount <div id=root> first",
        "mount <div id=root>first, then <span>s and the <table>name",
        "add <a href='file:///x'> and <span class='y'> there",
        "ends in <p align=left>",
        "<!-- not a comment -->",
        "a < b && c > d",
        "?a=1&region=eu&copy=2 &region;",
        "https://e.test/find?q=1&copy",
        "/find?all&lt=5&reg",
        "a=1&reg_id=2&para-x=3&gtm=4",
        "R&D, AT&T, save&notify, cut&copy_all",
    ],
)
def test_anything_else_stays_visible(text):
    markup = from_html(text)
    assert "<" not in markup
    assert to_text(markup) == text
    assert losses(text) == []


def test_plain_text_keeps_every_character():
    assert to_text(from_text("<b>&amp;</b>\nx")) == "<b>&amp;</b>\nx"


def test_blocks_are_lines_of_the_text():
    assert to_text(from_html("<h1>a</h1><p>b<br>c</p><hr>d")) == "a\nb\nc\nd"


def test_control_characters_never_pass():
    assert printable("a\x00\x1b[0m\x9b\ud800\x0bb\tc") == "a[0m\ufffd\nb\tc"
    assert from_html("a&#1;&#x1b;b") == from_text("a\x01b") == "ab"


def test_what_is_left_out_can_be_reported():
    assert losses("<b>x</b> <a href='/docs'>y</a>") == []
    assert len(losses("<img src=a><img src=b><a href='file:///a'>y</a>")) == 2


@pytest.mark.parametrize(
    "url",
    ["https://e.test", "HTTP://e.test", "mailto:a@e.test", "data:page/id,p2", "../a b.md#c:d", "R&D.html"],
)
def test_safe_links(url):
    assert is_safe_link(url)


@pytest.mark.parametrize(
    "url",
    [
        *(
            "",
            "javascript:f()",
            "JaVaScRiPt:f()",
            " javascript:f()",
            "java\tscript:f()",
            "\x01javascript:f()",
        ),
        *("&#106;avascript:f()", "javascript&colon;f()", "data:text/html,x", "data:action/json,{}"),
        *("file:///etc/hosts", "//host/share", "\\\\host\\share", "/\\host", "C:\\a"),
    ],
)
def test_unsafe_links(url):
    assert not is_safe_link(url)


def test_any_input_gives_well_formed_markup_with_known_parts():
    pieces = [
        *"<>&\"'/= ;\n\x00",
        *(
            "<b>",
            "</b>",
            "<li>",
            "</ul>",
            "<td>",
            "<br>",
            "<a href=",
            "<span style=",
            "<img src=",
            "<script>",
        ),
        *("javascript:f()", "color:red", "font-family:a'", "onload=f()", "&lt;", "&#0;", "text", "</a>"),
    ]
    chance = random.Random(1)
    for _ in range(2000):
        markup = from_html("".join(chance.choices(pieces, k=14)))
        tree = etree.fromstring("<p>" + re.sub("<([bh]r)>", r"<\1/>", markup) + "</p>")
        for element in tree.iterdescendants():
            assert element.tag in ("a", "b", "br", "li", "span")
            assert set(element.attrib) <= {"href", "style"}
            assert is_safe_link(element.get("href", "/"))


def test_nesting_is_bounded():
    assert from_html("<b>x" * 1000 + "</b>").count("<b>") == 32


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("&nbsp", "\xa0"),
        ("a&nbsp&nbspb", "a\xa0\xa0b"),
        ("&copy 2020, 5&deg, caf&eacute.", "© 2020, 5°, café."),
        ("List&ltb&gt &lt= 3 &amp more", "List<b> <= 3 & more"),
        ("it&#39s &#x41", "it's A"),
        ("&amp;nbsp &hearts", "&nbsp &hearts"),
        ("<b>&reg</b> /x?a=1&amp;b=2&reg &reg", "® /x?a=1&b=2&reg ®"),
    ],
)
def test_the_oldest_entities_need_no_semicolon(written, shown):
    assert to_text(from_html(written)) == shown
