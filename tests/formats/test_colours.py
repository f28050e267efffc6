import pytest

from formats.colours import contrast_ratio, parse_colour


@pytest.mark.parametrize(
    ("css", "colour", "alpha"),
    [
        ("tomato", "#ff6347", 1),
        (" RebeccaPurple ", "#663399", 1),
        ("#F80", "#ff8800", 1),
        ("#f803", "#ff8800", 0.2),
        ("#12AbEf", "#12abef", 1),
        ("#12abef00", "#12abef", 0),
        ("rgb(255, 0, 16)", "#ff0010", 1),
        ("rgba(0,0,0,.25)", "#000000", 0.25),
        ("rgb(100% 0% 20% / 50%)", "#ff0033", 0.5),
        ("rgb(300, -4, 0)", "#ff0000", 1),
        ("hsl(120, 100%, 25%)", "#008000", 1),
        ("hsla(-120deg 100% 50% / 0.5)", "#0000ff", 0.5),
        ("hsl(0.5turn 100% 50%)", "#00ffff", 1),
        ("transparent", "none", 1),
        ("NONE", "none", 1),
    ],
)
def test_css_colours(css, colour, alpha):
    assert parse_colour(css) == (colour, alpha)


@pytest.mark.parametrize(
    "css", ["", "#12", "#12345", "#ggg", "ff0000", "reddish", "rgb(1,2)", "rgb(a,b,c)", "url(#x)", "red;x=1"]
)
def test_what_is_no_colour(css):
    assert parse_colour(css) is None


def test_contrast_follows_wcag():
    assert contrast_ratio("#000000", "#ffffff") == contrast_ratio("#ffffff", "#000000") == pytest.approx(21)
    assert contrast_ratio("#3366cc", "#3366cc") == 1
    # The lightest grey that passes AA on white, and the next.
    assert contrast_ratio("#767676", "#ffffff") > 4.5 > contrast_ratio("#777777", "#ffffff")
