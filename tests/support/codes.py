"""Finds the diagnostic codes that the source can report, without running it.

A reporting call is a call of any function or class of the project whose first parameter is `code`. Readers
leave out the prefix, which `PREFIXES_BY_PATH` supplies. A code that is computed escapes this scan, so
`recording_codes` also notes the codes that arise while tests run.
"""

import ast
import re
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from converter.checks.report import CHECK_NAMES
from converter.receipt import Receipt
from converter.workspace.files import BuildError
from converter.workspace.settings import ConfigError
from formats.diagram import Reading, SourcePage

PROJECT = Path(__file__).parents[2]
READERS = ("csv", "yaml", "compose", "xml", "config")
# The first that fits counts. Code that serves several readers has the prefix of any of them.
PREFIXES_BY_PATH = {
    "formats/mermaid": ("mermaid",),
    "formats/markdown": ("markdown",),
    "formats/tabular": ("csv",),
    "formats/drawio": ("drawio", "xml"),
    "formats/mxgraph": ("xml",),
    "formats/structured": ("yaml", "compose", "config"),
    "formats/compose": ("compose", "yaml"),
    "converter/rules": ("rule",),
    "converter/workspace/settings": ("config",),
    "": READERS,
}
TAKE_WHOLE_CODES = ("Diagnostic", "error", "warning")
CODE_EXCEPTIONS = ("Refusal", "Mistake", "ExpansionError")  # they have no `__init__` to show it
WORDS = re.compile(r"[a-z][a-z0-9-]*(\.[a-z][a-z0-9-]*)?")


class Site(NamedTuple):
    codes: tuple[str, ...]  # it reports one of these
    place: str


@contextmanager
def recording_codes():
    """Gives the set of codes in whatever takes diagnostics to a user, as it is made in this process."""
    codes = set()

    def recording(make):
        def make_and_record(carrier, *arguments, **named):
            make(carrier, *arguments, **named)
            codes.update(found.code for found in carrier.diagnostics)

        return make_and_record

    with pytest.MonkeyPatch.context() as patch:
        for carrier in (Reading, SourcePage, Receipt, BuildError, ConfigError):
            patch.setattr(carrier, "__init__", recording(carrier.__init__))
        yield codes


@cache
def sites():
    files = sorted(file for package in ("converter", "formats") for file in (PROJECT / package).rglob("*.py"))
    trees = {file.relative_to(PROJECT).as_posix(): ast.parse(file.read_bytes()) for file in files}
    nodes = [(path, node) for path, tree in trees.items() for node in ast.walk(tree)]
    reporters = {
        *CODE_EXCEPTIONS,
        *TAKE_WHOLE_CODES,
        *(name for _, node in nodes if (name := _reporter(node))),
    }
    constants = {}
    for path, node in nodes:
        if isinstance(node, ast.Assign | ast.AnnAssign):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                if isinstance(target, ast.Name):  # a constant may be imported, a variable may not
                    key = target.id if target.id.isupper() and target.id[0] != "_" else (path, target.id)
                    constants.setdefault(key, []).extend(_literals(node.value))
    found = [Site((f"check.{name}",), "converter/checks/rules.py") for name in CHECK_NAMES]
    for path, node in nodes:
        if isinstance(node, ast.Call):
            for text in _reported(node, reporters, path, constants):
                found.append(Site(_completed(text, node.func, path), f"{path}:{node.lineno}"))
        elif isinstance(node, ast.Tuple) and node.elts:  # a row of a table of reports
            for text in _literals(node.elts[0]):
                if "-" in text.partition(".")[2]:
                    found.append(Site((text,), f"{path}:{node.lineno}"))
    return found


def _reporter(node):
    if isinstance(node, ast.ClassDef):
        makers = (each for each in node.body if getattr(each, "name", "") == "__init__")
        return node.name if any(map(_takes_code, makers)) else None
    return node.name if isinstance(node, ast.FunctionDef) and _takes_code(node) else None


def _takes_code(function):
    return [each.arg for each in function.args.args if each.arg != "self"][:1] == ["code"]


def _reported(call, reporters, path, constants):
    named = [keyword.value for keyword in call.keywords if keyword.arg == "code"]
    is_report = _name_of(call.func) in reporters and len(call.args) > 1
    for value in named or (call.args[:1] if is_report else ()):
        if isinstance(value, ast.Name):
            yield from constants.get((path, value.id), constants.get(value.id, ()))
        else:
            yield from _literals(value)


def _name_of(function):
    return getattr(function, "attr", None) or getattr(function, "id", None)


def _literals(node):
    if isinstance(node, ast.IfExp):
        return _literals(node.body) + _literals(node.orelse)
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return [node.value] if is_text and WORDS.fullmatch(node.value) else []


def _completed(text, function, path):
    if "." in text or (isinstance(function, ast.Name) and function.id in TAKE_WHOLE_CODES):
        return (text,)
    if _name_of(function) == "repair" and path.startswith("formats/mermaid"):
        text = f"repaired-{text}"
    candidates = next(each for start, each in PREFIXES_BY_PATH.items() if path.startswith(start))
    return tuple(f"{prefix}.{text}" for prefix in candidates)
