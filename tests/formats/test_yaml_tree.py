import pytest

from formats.diagram import Direction
from formats.structured.tree import Fields, load


def loaded(text):
    fields = Fields("config")
    return load(text, fields), fields


def test_scalars_stay_as_written_with_their_places():
    root, _ = loaded("no: on\nversion:  1.10\nnull: 007\n")
    assert {key: value.text for key, value in root.entries.items()} == {
        "no": "on",
        "version": "1.10",
        "null": "007",
    }
    assert (root.key_spans["version"], root.get("version").span) == ((2, 1), (2, 11))


def test_own_keys_win_over_merged_ones_and_earlier_merges_over_later():
    root, fields = loaded("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}\n")
    assert {key: value.text for key, value in root.get("c").entries.items()} == {"x": "3", "y": "1", "z": "2"}
    assert fields.diagnostics == ()


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
DEEP_ALIASES = "a0: &a0 x\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 300))


@pytest.mark.parametrize(
    ("text", "code", "line", "words"),
    [
        ("a: 1\nb: 2\na: 3\n", "duplicate-key", 3, "line 1"),
        ("a: 1\nb: [1,\n  2\nc: 3\n", "syntax", 2, "close the list"),
        ('a: 1\nb: "open\nc: 3\n', "syntax", 2, "close the quote"),
        ("a: 1\nb: note: this\n", "syntax", 2, "quotes"),
        ("a: 1\nb:2\nc: 3\n", "syntax", 2, "space after the colon"),
        ("a:\n\tb: 1\n", "syntax", 2, "a tab"),
        ("a:\xa01\n\nb: 2\n", "syntax", 1, "no-break space"),
        ("é: ü\nb: \x01\n", "syntax", 2, "control character"),
        ("a: !important\n", "tag", 1, "quotes"),
        ("a: !!python/object/apply:os.getcwd []\n", "tag", 1, "quotes"),
        ("a: 1\nb: &b [*b]\n", "unknown-anchor", 2, "`&`"),
        ("a: {<<: 1}\n", "wrong-type", 1, "`<<`"),
        ("a: 1\n---\nb: 2\n", "several-documents", 3, "`---`"),
        (LAUGHS, "too-large", 17, "300,000"),
        (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 301}]\n", "too-large", 2, "characters"),
        ("[" * 300 + "]" * 300, "too-deep", 1, "200"),
        (DEEP_ALIASES, "too-deep", 201, "200"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_has_its_line_and_a_fix(text, code, line, words):
    (found,) = loaded(text)[1].diagnostics
    assert (found.code, found.span.line) == (f"config.{code}", line)
    assert found.fixes
    assert words in " ".join((found.message, *found.fixes))


def test_accessors_give_typed_values():
    root, fields = loaded("way: Right\nscale: 1.5\njobs: 4\ndark: yes\nonly: '*.mmd'\nnone:\n")
    assert fields.choice(root.get("way"), "`way`", Direction) is Direction.RIGHT
    assert fields.number(root.get("scale"), "`scale`") == 1.5
    assert fields.integer(root.get("jobs"), "`jobs`") == 4
    assert fields.boolean(root.get("dark"), "`dark`") is True
    assert [item.text for item in fields.texts(root.get("only"), "`only`")] == ["*.mmd"]
    assert fields.items(root.get("none"), "`none`") == []
    assert fields.text(root.get("absent"), "`absent`") is None
    assert fields.diagnostics == ()


def test_accessors_report_in_the_order_of_the_file():
    root, fields = loaded("way: rigth\nscale: .inf\njobs: 0\ndakr: true\nfill: #fff\nsize: 1.5\n")
    fields.mapping(root, "the config", known=("way", "scale", "jobs", "dark", "fill", "size"))
    assert fields.text(root.get("fill"), "`fill`") is None
    assert fields.integer(root.get("size"), "`size`") is None
    assert fields.integer(root.get("jobs"), "`jobs`", minimum=1) is None
    assert fields.number(root.get("scale"), "`scale`") is None
    assert fields.choice(root.get("way"), "`way`", Direction) is None
    assert [(found.code, found.fixes[0]) for found in fields.diagnostics] == [
        ("config.bad-choice", "write `right`"),
        ("config.wrong-type", "write a number"),
        ("config.out-of-range", "write a number that is at least 1"),
        ("config.unknown-key", "write `dark`"),
        ("config.wrong-type", "give it a value, in quotes if it starts with `#`"),
        ("config.wrong-type", "write a whole number"),
    ]
