"""How each diagram type is nearly written. Each of a type's rules works on the last one's result."""

import re
from collections.abc import Mapping, Sequence
from typing import Final

from formats.mermaid.labels import id_for
from formats.mermaid.mending.lines import Notation, Rule
from formats.mermaid.mending.strings import TEXT

_START: Final = r"(?<![^\s])(?=\S)"
_END: Final = r"(?=\s*+;?\s*+$)"
_STRING: Final = f'"{TEXT}*+"'
_PROSE: Final = rf"{TEXT}++"
_COLON: Final = r"(?<!:)[:：](?!:)"
_LONG_DASH: Final = r"(?<!-)-*+[–—―−][-–—―−]*+"  # what a word processor makes of `--`
_RIGHT: Final = "[→⟶➔➜➝➞➡⇒⟹⇨]\ufe0f?"
_LEFT: Final = "[←⟵⇐⬅]\ufe0f?"
_NO_STROKE: Final = r"(?<![-=.<|])"
_STYLING: Final = ("classDef", "class", "style")


def _statement(kind: str, pattern: str, template: str) -> Rule:
    """A rule for a whole line. Indentation means nothing outside mind maps."""
    return Rule(kind, rf"^\s*+{pattern}{_END}", template)


def _in_quotes(text: str) -> str:
    text = text.strip()
    return text if re.fullmatch(r'"[^"]*"', text) else '"' + re.sub(r'\\?"', "#quot;", text) + '"'


def _quoted_label(groups: Sequence[str]) -> str:
    return groups[0][0] + _in_quotes(groups[0][1:-1]) + groups[0][-1]


def _quoted_if_needed(groups: Sequence[str]) -> str:
    return _quoted_label(groups) if re.search(r'[\[\]()"]', groups[0][1:-1]) else groups[0]


def _piped(groups: Sequence[str]) -> str:
    """Of an arrow, its target and a label."""
    label = groups[3].strip()
    return (
        f"{groups[1]}|{_in_quotes(label) if re.search(r'[][(){}|]', label) else label}| {groups[2].strip()}"
    )


def _named_by_text(groups: Sequence[str]) -> str:
    return f"{id_for(groups[0][1:-1])}[{groups[0]}]"


def _sql_constraints(groups: Sequence[str]) -> str:
    keys = {"PRIMARY": "PK", "FOREIGN": "FK", "UNIQUE": "UK", "PK": "PK", "FK": "FK", "UK": "UK"}
    words = re.findall(r"\w+", groups[2].upper())
    written = ", ".join(dict.fromkeys(keys[word] for word in words if word in keys))
    others = " ".join(word for word in words if word not in keys and word != "KEY")
    comment = ", ".join(filter(None, (others, groups[3].strip().replace('"', ""))))
    tidy = " ".join(filter(None, (groups[1], written, comment and f'"{comment}"')))
    return groups[0] if tidy.replace(" ", "") == groups[0].replace(" ", "") else tidy


_SIGNS: Final = (
    Rule("character", "[\u200b-\u200f\u2060\ufeff\u00ad]++", ""),
    Rule("character", "：", ":"),
    Rule("character", "；", ";"),
    Rule("character", "[‐‑]", "-"),
    Rule("escape", r"(?i)&gt;|&#62;|\\u003e|(?<=-)\\>", ">"),
    Rule("escape", r"(?i)&lt;|&#60;|\\u003c", "<"),
    Rule("escape", r"(?i)&amp;|\\u0026", "&"),
    Rule("escape", r"\\n(?=\s*+$)", ""),
)
_ARROWS: Final = (
    Rule("link", rf"(?:{_LONG_DASH}>|-*+{_RIGHT})|{_NO_STROKE}(?:-- >|- ->|--?>>)", "-->"),
    Rule("link", _LONG_DASH, "--"),
)
_PLAIN_ARROWS: Final = (*_ARROWS, Rule("link", rf"{_NO_STROKE}(?:->|---++>|=++>)", "-->"))
_LABEL_TO_COLON: Final = Rule("link", rf"(-->|\.\.>)\s*+\|([^|]++)\|\s*+([^\s:|]++){_END}", r"\1 \3 : \2")

_NODE: Final = rf"\w++(?:[\[({{]++[{TEXT}\"]*+[\])}}]++)?+"
_FLOW_LINK: Final = r"(-->|---|==>|-\.->)"
_FLOWCHART: Final = Notation(
    (
        *_SIGNS,
        Rule("link", rf"{_LONG_DASH}(?=\s*+{_NODE}{_END})", "---"),
        *_ARROWS,
        Rule("link", "[↔⟷⇔]\ufe0f?", "<-->"),
        Rule("link", rf"{_NO_STROKE}(?:\.\.++>|-\.++>)", "-.->"),
        _statement("link", rf"({_NODE})\s*+(?:<--?+|{_LEFT})\s*+({_NODE})", r"\2 --> \1"),
        Rule("link", rf"(?<=[{TEXT}\"]\|)\s*+--?>", ""),
        Rule("link", rf"{_FLOW_LINK}\s*+({_STRING})\s*+(?=\w)", r"\1|\2| "),
        Rule("link", rf"{_FLOW_LINK}\s*+({_NODE})\s*+\|([{TEXT}\"]++)\|{_END}", _piped),
        Rule(  # in a chain, it is not clear which link the label belongs to
            "link",
            rf"^\s*+({_NODE})\s*+{_FLOW_LINK}\s*+({_NODE})\s*+:(?!:)(?!.*(?:--|==))\s*+([^;]++){_END}",
            lambda groups: f"{groups[1]} {_piped(groups[1:])}",
        ),
        Rule(
            "id",
            rf"(?:(?<=[>|])|^)\s*+({_STRING})(?=\s*+(?:--[->]|==>|-\.-|;|$))",
            lambda groups: " " + _named_by_text(groups[1:]),
        ),
        Rule("statement", r"(?<=[\])}]),(?=\s*+$)", ""),
        _statement("statement", r"end\s*+subgraph", "end"),
        _statement("statement", r"direction\s*+:\s*+(\w\w)", r"direction \1"),
        _statement("statement", rf"subgraph\s++(\w++)\s++({_STRING})", r"subgraph \1[\2]"),
    ),
    (*_STYLING, "subgraph", "linkStyle", "click", "direction"),
    brackets="[({|",
    inner=r"(?<=\s(?:--|==|-\.)\s)\w[^\[|]*?(?=\s(?:--[->]|==[=>]|\.->))|(?<=\w>)[^\[\]]++(?=\])",
)

_PARTICIPANT: Final = r"\w(?:[\w ]*\w)?"
_BLOCKS: Final = "loop|alt|opt|par|critical|break|rect|box"
_SEQUENCE: Final = Notation(
    (
        *_SIGNS,
        Rule("link", rf"{_LONG_DASH}(?=[>x)])", "--"),
        Rule("link", rf"{_RIGHT}|{_NO_STROKE}(?<!>)(?:=++>>?+|->>>++|>>)", "->>"),
        Rule("link", rf"{_NO_STROKE}(?:---++>>?+|-->>>++|-?\.++-?>>?+)", "-->>"),
        Rule("link", r"(?<!<)<(--?)>>?+|<<(--?)>(?!>)", r"<<\1\2>>"),
        Rule("link", "[↔⟷]", "<<->>"),
        Rule("link", rf"^\s*+({_PARTICIPANT})\s*+<<?(--?+)\s*+({_PARTICIPANT})\s*+:", r"\3\2>>\1:"),
        Rule("statement", r"(?i)(?<=\bnote )(left|right)\s++(?!of\b)", r"\1 of "),
        Rule("statement", r"(?i)^\s*+(?:elif|elseif)\b(?!.*->)", "else"),
        _statement("statement", rf"(?i:end\s*+(?:{_BLOCKS}|if))", "end"),
        _statement(
            "statement",
            r"(database|queue|boundary|control|entity|collections)\s++(\w++)",
            r'participant \2@{ "type": "\1" }',
        ),
        _statement("statement", rf'(participant|actor)\s++"({TEXT}++)"\s++as\s++(\w++)', r"\1 \3 as \2"),
        _statement("statement", r'(participant|actor)\s++(\w++)\s*+\["?([^\[\]"]++)"?\]', r"\1 \2 as \3"),
        Rule(
            "semicolon",
            rf"(?i)(?<!#\d\d);(?=\s*+(?:(?:{_BLOCKS})\s++\w|(?:activate|deactivate|destroy)\s++\w++\s++\w)(?!.*->))",
            "#59;",
            sees_text=True,
        ),
    ),
    prose=rf"{_COLON}(?![^{{]*\}})|(?i:^\s*+(?:{_BLOCKS}|else|elif|elseif|and|option|title)\s|\sas\s(?!\s*+\w++\s*+$))",
    has_title=True,
)

_COUNT: Final = r"(\d++(?:\.\.[\d*nN]++)?+|\*)"
_CLASS_ARROW: Final = r"(?:<\||[<*o])?(?:--|\.\.)"
_CLASSES: Final = Notation(
    (
        *_SIGNS,
        *_PLAIN_ARROWS,
        Rule("link", rf"{_NO_STROKE}-\.++-?>", "..>"),
        Rule("link", r"<\|(?:-|---++)(?![-.])", "<|--"),
        Rule("link", rf"{_NO_STROKE}(?:-|---++)\|>", "--|>"),
        _LABEL_TO_COLON,
        Rule("label", rf"(?<=\w\s){_COUNT}(?=\s++{_CLASS_ARROW})", r'"\1"'),
        Rule("label", rf"(?<=[-.>*o]\s){_COUNT}(?=\s++\w)", r'"\1"'),
        Rule(
            "statement",
            r"^\s*+(interface|enum|abstract)\s++(?:class\s++)?(\w++(?:<[\w, ]++>)?)",
            r"class \2 <<\1>>",
        ),
        Rule("statement", r"(?<=\w)<(\w[\w, ]*+)>(?!>)", r"~\1~"),
        _statement("statement", "(TB|TD|LR|RL|BT)", r"direction \1"),
        _statement("statement", r"(\w++)\s*+\{", r"class \1 {"),
        _statement("statement", r"class\s++(\w++)\s++extends\s++(\w++)", r"\2 <|-- \1"),
        _statement("statement", r"class\s++(\w++)\s++implements\s++(\w++)", r"\2 <|.. \1"),
        Rule(
            "statement",
            rf"(?i)^\s*+note\s++(?:for|(?:left|right|top|bottom)\s++of)\s++(\w++)\s*+:({_PROSE})",
            lambda groups: f"note for {groups[1]} {_in_quotes(groups[2])}",
        ),
        Rule("label", rf"(?<=\w)\[{TEXT}++\]", _quoted_label),
        Rule("id", rf'(?:^\s*+|(?<=class ))"({TEXT}++)"', r"`\1`"),
        Rule("id", rf'((?:--|\.\.)[|>*o]*+(?:\s*+{_STRING})?)\s*+"({TEXT}++)"(?=\s*+(?::|$))', r"\1 `\2`"),
    ),
    ("class", "classDef", "cssClass", "style", "namespace", "note", "direction", "click"),
    brackets="[",
    prose=_COLON,
)

_STATE_NAME: Final = rf"(\w++|\[\*\]|{_STRING})"
_STATE: Final = Notation(
    (
        *_SIGNS,
        *_PLAIN_ARROWS,
        Rule("link", rf"{_NO_STROKE}-?\.++-?>", "-->"),
        Rule("character", r"\[\s++\*\s*+\]|\[\*\s++\]", "[*]"),
        _LABEL_TO_COLON,
        Rule("link", rf"(?<!<)--\s*+([^-<>|]++)-->\s*+{_STATE_NAME}{_END}", r"--> \2 : \1"),
        Rule("link", rf"^\s*+{_STATE_NAME}\s*+(?:<--?+|{_LEFT})\s*+{_STATE_NAME}", r"\2 --> \1"),
        Rule("statement", rf"(?<=state )(\w++)\s++as\s++({_STRING})", r"\2 as \1"),
        Rule("statement", r"(?<=state )(\w++(?: (?!as\b)\w++)++)(?=\s*+\{)", r'"\1"'),
        Rule("statement", r"(?i)(?<=\bnote )(?:over|for)\b", "right of"),
        Rule("statement", rf'(?<= of )(\w++)\s++"({TEXT}++)"{_END}', r"\1 : \2"),
    ),
    (*_STYLING, "state", "note", "direction"),
    prose=_COLON,
)

_CONSTRAINT: Final = r"PRIMARY\s++KEY|FOREIGN\s++KEY|UNIQUE|(?:NOT\s++)?NULL|AUTO_?INCREMENT|[PFU]K"
_ENTITIES: Final = Notation(
    (
        *_SIGNS,
        Rule(
            "link",
            r"(?<=\s)([|}][|o0O])([-–—―−]++|\.++)([|o0O][|{])",
            lambda groups: re.sub("[0O]", "o", groups[1] + (".." if "." in groups[2] else "--") + groups[3]),
        ),
        Rule("comment", r"(?<!\S)--\s(?!.*[|{}:]).*+", ""),
        Rule("colon", rf"(?<=[-.]{{2}}[|o][|{{])\s*+([\w-]++|{_STRING}){_END}", r' \1 : ""'),
        Rule(
            "label",
            rf"([-.]{{2}}[|o][|{{]\s*+(?:[\w-]++|{_STRING})\s*+:(?!:))\s*+(?![\w-]++{_END}|[\"“']{TEXT}*+$)(.*[^\s;])",
            lambda groups: (
                groups[0] if groups[2] == _in_quotes(groups[2]) else f"{groups[1]} {_in_quotes(groups[2])}"
            ),
        ),
        Rule("attribute", r"^\s*+(\w++)\s*+:(?!:)\s*+(\w++(?:\([^()]*+\)|\[\])?)", r"\2 \1"),
        Rule("attribute", r"[,;](?=\s*+$)|,(?=\s++(?![PFU]K\b)\w++\s++\w)", ""),
        Rule("attribute", r"(?<=\w)\((\d++),\s++(\d++)\)", r"(\1,\2)"),
        Rule("attribute", r"(?<=\w)<(\w++)>", r"~\1~"),
        Rule(
            "attribute",
            rf"(?i){_START}(\S++\s++\w++)((?:[\s,(\[]++(?:{_CONSTRAINT})\b[)\]]?)++)(\s*+{_STRING}|\s++(?:DEFAULT|REFERENCES)\s[^{{}}]++)?(?=\s*+$)",
            _sql_constraints,
        ),
    ),
    (*_STYLING, "subgraph", "direction"),
    inner=r"(?<=\w\()'[^()]*+(?=\))",
)

_C4: Final = Notation(
    (
        *_SIGNS,
        *_PLAIN_ARROWS,
        _statement(
            "statement", r"(?:!include\w*+\s.*+|@startuml.*+|@enduml|(?:SHOW|HIDE|LAYOUT)_\w++\(.*\))", ""
        ),
        Rule("comment", r"^\s*+'.*+", ""),
        Rule("statement", rf"({_STRING})\s++(?={_STRING}.*\)\s*+\{{?\s*+$)", r"\1, "),
        Rule("label", r"(?<=\w)\s*+:\s*+(\w[^\":]*+)$", lambda groups: f" : {_in_quotes(groups[1])}"),
    ),
    ("person", "softwareSystem", "container", "component", "group", "deploymentNode", "direction", "title"),
    has_title=True,
)

_ARCHITECTURE: Final = Notation(
    (
        *_SIGNS,
        *_PLAIN_ARROWS,
        Rule("link", r"(?<=[->])\s*+(\w{2,}+|[^\WTRBL]):([TRBL])\b", r" \2:\1"),
        Rule("link", r"--(>?)\s*+([TRBL]:[\w-]++)\s*+:\s*+(\w[\w ]*+)$", r"-[\3]-\1 \2"),
        Rule("statement", rf"(?<=\w)(\[[{TEXT}\"]++\])(\([\w:-]++\))", r"\2\1"),
        Rule("label", rf"\[{TEXT}++\]", _quoted_if_needed),
    ),
    ("service", "group", "junction", "align", "title"),
    brackets="[",
    has_title=True,
)

_REQUIREMENTS: Final = Notation(
    (
        *_SIGNS,
        Rule(
            "link",
            rf"(?<![<\w-])[-–—−]++\s*+(\w++)\s*+(?:[-–—−]++>|{_RIGHT})",
            lambda groups: groups[0] if re.fullmatch(r"-\s*\w+\s*->", groups[0]) else f"- {groups[1]} ->",
        ),
        Rule("link", rf"(?:<[-–—−]{{2}}|<[–—−]|{_LEFT})\s*+(\w++)\s*+[-–—−]++", r"<- \1 -"),
        Rule("semicolon", r"[,;](?=\s*+$)", ""),
    ),
    (*_STYLING, "element", "requirement", "direction"),
    prose=r"""(?i:\btext)\s*+:(?!\s*+\\?["“„])""",
)

_BLOCK: Final = Notation((*_SIGNS, *_ARROWS), brackets="[({")

_MINDMAP: Final = Notation((), brackets="[({", prose=r"^\s*+[^\s\[({]++(?:\s|$)", has_title=True)

_USECASE: Final = Notation(
    (
        *_SIGNS,
        *_ARROWS,
        Rule("link", rf"{_NO_STROKE}(?:->|=++>)", "-->"),
        Rule("id", rf"(?:^\s*+|(?<=[->]\s))\(({TEXT}++)\)", lambda groups: _in_quotes(groups[1])),
        Rule("label", rf"\({TEXT}++\)|\[{TEXT}++\]", _quoted_if_needed),
        Rule(
            "link",
            rf"(?:\.\.>|-\.->|\.>)\s*+(\w++|{_STRING})\s*+:\s*+(?:<<|«)?(include|extend)s?(?:>>|»)?{_END}",
            r"..> : \2 \1",
        ),
        Rule("link", rf"-->\s*+(\w++|{_STRING})\s*+:\s*+(\w[\w ]*+|{_STRING}){_END}", r"-- \2 --> \1"),
        _statement("statement", rf"actor\s++({_STRING})\s++as\s++(\w++)", r"actor \2(\1)"),
        _statement("statement", rf"usecase\s++({_STRING})\s++as\s++(\w++)", r"\2(\1)"),
    ),
    (*_STYLING, "actor", "systemBoundary", "note", "direction"),
    brackets="[(",
)

NOTATIONS: Final[Mapping[str, Notation]] = {
    "flowchart": _FLOWCHART,
    "swimlane": _FLOWCHART,
    "sequence": _SEQUENCE,
    "classes": _CLASSES,
    "state": _STATE,
    "entities": _ENTITIES,
    "c4": _C4,
    "architecture": _ARCHITECTURE,
    "requirements": _REQUIREMENTS,
    "block": _BLOCK,
    "mindmap": _MINDMAP,
    "usecase": _USECASE,
}
"""By the module that reads the type."""
