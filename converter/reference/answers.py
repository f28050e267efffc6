"""From a topic or a code, as someone typed it, to its answer: as Markdown and as data."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from difflib import get_close_matches
from textwrap import fill
from typing import Final, NamedTuple

from converter.reference.library import Entry, entries_by_code, entries_of, guide, guide_names, prefixes
from formats.findings import quoted

_ALL_CODES: Final = "codes"
_TOPIC_BY_ALIAS: Final = {
    "mmd": "mermaid",
    "md": "markdown",
    "tsv": "csv",
    "yml": "yaml",
    "mxgraph": "xml",
    "checks": "check",
    "rules": "rule",
}
_LANGUAGE_BY_SUFFIX: Final = {".mmd": "mermaid", ".md": "markdown", ".drawio": "xml"}
_FIRST_SENTENCE: Final = re.compile(r"(?:`[^`]*`|.)+?(?:\.(?= )|$)")
_WIDTH: Final = 100
_MAX_SUGGESTIONS: Final = 5
_MAX_QUERY_CHARACTERS: Final = 100


class Answer(NamedTuple):
    text: str
    data: Mapping[str, object]  # fit for JSON; its `kind` tells which keys it has


class UnknownTopicError(Exception):
    def __init__(self, topic: str, suggestions: list[str]) -> None:
        advice = (
            f"did you mean {' or '.join(map(quoted, suggestions))}?"
            if suggestions
            else "`drawd reference` lists the topics"
        )
        super().__init__(f"no topic or code is called {quoted(topic)}; {advice}")
        self.data = {"kind": "unknown", "topic": topic, "suggestions": suggestions}


def look_up(topic: str = "") -> Answer:
    """Nothing gives the topics. A prefix that also names a guide gives its codes as `PREFIX.`."""
    asked = topic.strip("[]`'\" ").lower().replace("_", "-")  # a build prints a code in brackets
    if not asked:
        return _topics()
    name = asked.strip(".*")
    name = _TOPIC_BY_ALIAS.get(name, name)
    if name in guide_names() and not asked.endswith((".", "*")):
        return _guide(name)
    if name in prefixes():
        return _codes(name, entries_of(name))
    entries = entries_by_code()
    if name == _ALL_CODES:
        return _codes(name, entries.values())
    if name in entries:
        return _explanation(entries[name])
    raise UnknownTopicError(topic, _suggestions(name[:_MAX_QUERY_CHARACTERS], entries))


def _topics() -> Answer:
    guides, groups = guide_names(), prefixes()
    lines = [
        "Guides to writing a source:",
        *(f"  drawd reference {name}" for name in guides),
        "",
        "Diagnostics:",
        "  drawd reference CODE       what it means and what to do, as for yaml.unknown-node",
        "  drawd reference PREFIX.    the codes with that prefix",
        f"  drawd reference {_ALL_CODES}      all of them",
        "",
        _wrapped(f"Prefixes: {', '.join(groups)}"),
    ]
    return Answer("\n".join(lines), {"kind": "topics", "guides": guides, "prefixes": groups})


def _guide(name: str) -> Answer:
    text = guide(name).rstrip()
    codes = [entry.code for entry in entries_of(name)] if name in prefixes() else []
    pointer = f"\n\n`drawd reference {name}.` lists the diagnostic codes of this format." if codes else ""
    return Answer(text + pointer, {"kind": "guide", "topic": name, "text": text, "codes": codes})


def _codes(topic: str, entries: Iterable[Entry]) -> Answer:
    means = {entry.code: _one_line(entry.means) for entry in entries}
    width = max(map(len, means), default=0)
    lines = (f"{code:{width}}  {_FIRST_SENTENCE.findall(text)[0]}" for code, text in sorted(means.items()))
    listed = [{"code": code, "means": text} for code, text in sorted(means.items())]
    return Answer("\n".join(lines), {"kind": "codes", "topic": topic, "codes": listed})


def _explanation(entry: Entry) -> Answer:
    severity = f" ({entry.severity})" if entry.severity else ""
    parts = [f"# {entry.code}{severity}", _wrapped(entry.means), _wrapped(f"Fix: {entry.fix}")]
    language = _LANGUAGE_BY_SUFFIX.get(entry.suffix, entry.suffix[1:])
    place = "watch_config.yaml" if entry.code.startswith("config.") else f"a `{entry.suffix}` file"
    if entry.config:
        parts += ["With this watch_config.yaml:", _fenced(entry.config, "yaml")]
    if entry.example is not None:
        parts += [f"Example, in {place}:", _fenced(entry.example, language)]
    if entry.corrected is not None:
        parts += ["Corrected:", _fenced(entry.corrected, language)]
    prose = {"means": _one_line(entry.means), "fix": _one_line(entry.fix)}
    suffix = None if entry.example is None else entry.suffix
    return Answer("\n\n".join(parts), {"kind": "code", **asdict(entry), **prose, "suffix": suffix})


def _suggestions(name: str, codes: Iterable[str]) -> list[str]:
    """The codes that differ only in their prefix, else what is spelt alike, else those that hold the word."""
    names = {code: code.rpartition(".")[2] for code in codes}
    prefix, _, bare = name.rpartition(".")
    own = [code for code in names if code.startswith(f"{prefix}.")]
    topics = [] if prefix else list(dict.fromkeys((*guide_names(), *prefixes(), _ALL_CODES)))
    alike = get_close_matches(bare, {*topics, *(names[code] for code in own or names)}, 2, cutoff=0.75)
    found = (
        [code for code in names if names[code] == bare]
        or [each for word in alike for each in (*topics, *(own or names)) if names.get(each, each) == word]
        or [code for code in own or names if bare and bare in code]
        or ([f"{prefix}."] if own else [])
    )
    nearest = get_close_matches(name, found, _MAX_SUGGESTIONS, cutoff=0) if prefix and found else found
    return nearest[:_MAX_SUGGESTIONS]


def _one_line(text: str) -> str:
    return " ".join(line.strip() for line in text.strip().splitlines())


def _wrapped(text: str) -> str:
    """No line ends inside backticks, so that a command can be copied."""
    tied = re.sub("`[^`]+`", lambda code: code[0].replace(" ", "\0"), _one_line(text))
    return fill(tied, _WIDTH, break_long_words=False, break_on_hyphens=False).replace("\0", " ")


def _fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    body = text.strip("\n")
    return f"{fence}{language}\n{body}\n{fence}"
