import pytest
from lxml import html

from converter.export import link_page

URL = 'https://app.diagrams.net/?title=a&copy=1#R%3C"x'


def test_the_page_forwards_and_shows_the_link():
    page = html.fromstring(link_page("Größe", URL))
    assert page.xpath("//meta[@http-equiv='refresh']/@content") == [f"0; url={URL}"]
    assert [(link.get("href"), link.text) for link in page.iter("a")] == [(URL, "Open Größe in draw.io")]


@pytest.mark.parametrize("title", ["</title><script>x</script>", '"><img src=x>', "a &amp; b <!--"])
def test_any_title_stays_text(title):
    page = html.fromstring(link_page(title, URL))
    assert page.findtext(".//title") == title
    assert {element.tag for element in page.iter()} == {"html", "head", "meta", "title", "body", "p", "a"}


def test_a_file_name_that_is_no_unicode_still_gives_a_page():
    assert b"<title>a?b</title>" in link_page("a\udcffb", URL)
