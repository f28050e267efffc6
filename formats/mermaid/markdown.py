"""The Markdown of a Mermaid Markdown string: emphasis, code, links, bullets and escapes."""

import re
from typing import Final

_ESCAPE: Final = re.compile(r"\\([!-/:-@\[-`{-~])")
_CODE: Final = re.compile(r"(?<![\\`])`([^`\n]++)`(?!`)")
_MARK: Final = re.compile(r"[*_\\\[<]")
_BULLET: Final = re.compile(r"(?m)^[-*+] ")
_LINK: Final = re.compile(r"""\[([^\[\]\n]++)\]\(([^\s()<>"]++)\)""")
_TAG_OR_MARKS: Final = re.compile(r"(</?[a-zA-Z][^<>]*+>|\*++|_++)")
_TAGS_BY_LENGTH: Final = {1: "i", 2: "b"}


def markdown_html(text: str) -> str:
    """HTML that is still to be made safe by `formats.markup.from_html`."""
    text = _CODE.sub(lambda code: f"<code>{_MARK.sub(_entity, code[1])}</code>", text)
    text = _ESCAPE.sub(lambda escape: f"&#{ord(escape[1])};", text)
    text = _LINK.sub(r'<a href="\2">\1</a>', _BULLET.sub("• ", text))
    return _emphasised(_TAG_OR_MARKS.split(text))


def _entity(mark: re.Match[str]) -> str:
    return f"&#{ord(mark[0])};"


def _emphasised(pieces: list[str]) -> str:
    """Pair runs of `*` and `_`, after CommonMark's delimiter stack. Text and runs alternate in `pieces`."""
    written = list(pieces)
    opened: dict[int, str] = {}  # the tags that each run opens
    unpaired: dict[str, list[int]] = {"*": [], "_": []}
    for index in range(1, len(pieces), 2):
        mark, left = pieces[index][0], len(pieces[index])
        if mark == "<":
            continue
        before = (pieces[index - 1] or (pieces[index - 2] if index > 1 else " "))[-1]
        after = (pieces[index + 1] or (pieces[index + 2] if index + 2 < len(pieces) else " "))[0]
        can_close = not before.isspace() and not (mark == "_" and after.isalnum())
        can_open = not after.isspace() and not (mark == "_" and before.isalnum())
        closers = ""
        while can_close and left and unpaired[mark]:
            opener = unpaired[mark][-1]
            length = min(left, len(written[opener]), 2)
            opened[opener] = f"<{_TAGS_BY_LENGTH[length]}>{opened.get(opener, '')}"
            closers += f"</{_TAGS_BY_LENGTH[length]}>"
            written[opener], left = written[opener][length:], left - length
            if not written[opener]:
                unpaired[mark].pop()
        written[index - 1] += closers
        written[index] = mark * left
        if can_open and 0 < left <= 3:
            unpaired[mark].append(index)
    return "".join(piece + opened.get(index, "") for index, piece in enumerate(written))
