"""TeX between `$$`, as a readable line of text with subscripts and superscripts."""

import re
import unicodedata
from collections import deque
from typing import Final

_SYMBOL_TABLE: Final = """
    times:× div:÷ pm:± mp:∓ cdot:· ast:∗ circ:∘ bullet:• oplus:⊕ otimes:⊗ le:≤ leq:≤ ge:≥ geq:≥ ne:≠ neq:≠
    lt:< gt:> ll:≪ gg:≫ approx:≈ sim:∼ simeq:≃ cong:≅ equiv:≡ propto:∝ infty:∞ partial:∂ nabla:∇ sum:∑
    prod:∏ int:∫ iint:∬ oint:∮ forall:∀ exists:∃ exist:∃ nexists:∄ in:∈ isin:∈ notin:∉ ni:∋ notni:∌
    subset:⊂ supset:⊃ subseteq:⊆ supseteq:⊇ cup:∪ cap:∩ setminus:∖ emptyset:∅ empty:∅ varnothing:∅
    complement:∁ land:∧ wedge:∧ lor:∨ vee:∨ lnot:¬ neg:¬ therefore:∴ because:∵ to:→ rightarrow:→ gets:←
    leftarrow:← leftrightarrow:↔ Rightarrow:⇒ Leftarrow:⇐ Leftrightarrow:⇔ implies:⇒ impliedby:⇐ iff:⇔
    mapsto:↦ uparrow:↑ downarrow:↓ mid:| vert:| |:‖ parallel:∥ perp:⊥ top:⊤ angle:∠ phase:∠ prime:′
    cdots:⋯ ldots:… dots:… langle:⟨ rangle:⟩ lfloor:⌊ rfloor:⌋ lceil:⌈ rceil:⌉ hbar:ℏ ell:ℓ Re:ℜ Im:ℑ
    aleph:ℵ wp:℘ R:ℝ N:ℕ Z:ℤ Reals:ℝ Complex:ℂ lambda:λ Lambda:Λ
"""
_SYMBOLS: Final = {
    **dict(entry.split(":") for entry in _SYMBOL_TABLE.split()),
    **dict.fromkeys((",", ";", ":", " ", "quad", "qquad"), " "),
    **dict.fromkeys(("left", "right", "big", "Big", "bigg", "Bigg", "relax", "!", "limits"), ""),
    **dict.fromkeys(("displaystyle", "overbrace", "underbrace", "operatorname", "boldsymbol"), ""),
    **dict.fromkeys(("text", "textbf", "textit", "mathrm", "mathbf", "mathit", "mathbb", "mathcal"), ""),
    "\\": "; ",
}
_ACCENTS: Final = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "dot": "\u0307", "vec": "\u20d7"}
_BRACKETS_BY_ENVIRONMENT: Final = {"cases": ("{", "}"), "pmatrix": ("(", ")"), "bmatrix": ("[", "]")}
_SCRIPTS: Final = {"^": "sup", "_": "sub"}
_TOKEN: Final = re.compile(r"&#?\w{1,32};|\\[a-zA-Z]+|\\.|.", re.DOTALL)
_MAX_DEPTH: Final = 24


def formula_html(tex: str) -> str:
    tokens = deque(_TOKEN.findall(tex))
    pieces = []
    while tokens:
        pieces.append(_item(tokens, 0))
    return " ".join("".join(pieces).split())


def _item(tokens: deque[str], depth: int) -> str:
    """One symbol, group, or command with its arguments."""
    token = tokens.popleft() if tokens else ""
    if depth > _MAX_DEPTH:
        return _literal(token)
    if token == "{":
        pieces = []
        while tokens and tokens[0] != "}":
            pieces.append(_item(tokens, depth + 1))
        _item(tokens, depth + 1)
        return "".join(pieces)
    if token in _SCRIPTS:
        return f"<{_SCRIPTS[token]}>{_argument(tokens, depth)}</{_SCRIPTS[token]}>"
    if token.startswith("\\"):
        return _command(token[1:], tokens, depth)
    return {"}": "", "&": " ", "~": " "}.get(token, _literal(token))


def _argument(tokens: deque[str], depth: int) -> str:
    while tokens and tokens[0].isspace():
        tokens.popleft()
    return _item(tokens, depth + 1)


def _command(name: str, tokens: deque[str], depth: int) -> str:
    if name in ("frac", "dfrac", "tfrac", "cfrac"):
        return f"{_operand(tokens, depth)}/{_operand(tokens, depth)} "  # `1/2 x`, not `1/2x`
    if name == "sqrt":
        return f"{_root_index(tokens)}√{_operand(tokens, depth)}"
    if name in _ACCENTS:
        return _argument(tokens, depth) + _ACCENTS[name]
    if name in ("begin", "end"):
        return _BRACKETS_BY_ENVIRONMENT.get(_argument(tokens, depth), ("", ""))[name == "end"]
    if name in _SYMBOLS:
        return _literal(_SYMBOLS[name])
    case = "CAPITAL" if name[:1].isupper() else "SMALL"
    try:
        return unicodedata.lookup(f"GREEK {case} LETTER {name.removeprefix('var')}")
    except KeyError:
        return f" {name} " if name.isalpha() else _literal(name)  # as `\sin` and `\%`


def _root_index(tokens: deque[str]) -> str:
    if len(tokens) < 3 or (tokens[0], tokens[2]) != ("[", "]"):
        return ""
    _, index, _ = (tokens.popleft() for _ in range(3))
    return f"<sup>{_literal(index)}</sup>"


def _operand(tokens: deque[str], depth: int) -> str:
    text = _argument(tokens, depth).strip()
    return text if text.isdigit() or len(text) == 1 else f"({text})"


def _literal(text: str) -> str:
    """Safe from being read as a tag, or as emphasis in a Markdown string."""
    return f"&#{ord(text)};" if text in ("<", "*", "_", "\\") else text
