"""The reference agrees with the source, and its examples do what it says. `-k csv` runs one prefix.

`converter.reference.library.Entry` lists the keys that a code's table may have.
"""

import re

import pytest
from markdown_it import MarkdownIt

from converter.reference.library import entries_of, guide, guide_names, prefixes
from converter.workspace.build import build_source
from converter.workspace.job import Mode
from converter.workspace.scopes import Scopes
from converter.workspace.settings import CONFIG_NAME, ConfigError, Request
from tests.support.codes import recording_codes, sites

SUFFIX_BY_LANGUAGE = {"mermaid": ".mmd", "csv": ".csv", "tsv": ".tsv", "yaml": ".yaml", "xml": ".xml"}


def prefix_of(code):
    return re.split("[.-]", code)[0]


PREFIXES = sorted({*prefixes(), *(prefix_of(site.codes[0]) for site in sites())})


def entries(prefix):
    return entries_of(prefix) if prefix in prefixes() else ()


def diagnostics_of(folder, text, suffix, config=None, writes=False):
    folder.mkdir()
    (folder / CONFIG_NAME).write_text(config or "", encoding="utf-8")
    source = folder / f"example{suffix}"
    source.write_bytes(text.encode())
    try:
        [scope] = Scopes(Request((source,))).all
    except ConfigError as mistakes:
        return mistakes.diagnostics
    return build_source(scope.named_job(scope.start), Mode(write=writes)).diagnostics


def built(folder, entry, text):
    if entry.code.startswith("config."):
        return diagnostics_of(folder, "flowchart\n  a --> b\n", ".mmd", text)
    writes = entry.code.startswith(("export.", "picture."))
    return diagnostics_of(folder, text, entry.suffix, entry.config, writes)


def told(diagnostics):
    return [f"{found.severity} {found.code}: {found.message}" for found in diagnostics]


@pytest.mark.parametrize("prefix", PREFIXES)
def test_every_code_in_the_source_has_an_entry(prefix):
    own = [site for site in sites() if prefix_of(site.codes[0]) == prefix]
    unexplained = {
        " or ".join(site.codes): site.place
        for site in own
        if not any(entry.code == code for code in site.codes for entry in entries(prefix_of(code)))
    }
    assert not unexplained, "\n".join(f"{codes} ({place})" for codes, place in sorted(unexplained.items()))


@pytest.mark.parametrize("prefix", PREFIXES)
def test_every_entry_has_its_code_in_the_source_or_an_example_that_gives_it(prefix):
    reported = {code for site in sites() for code in site.codes}
    assert [e.code for e in entries(prefix) if e.example is None and e.code not in reported] == []


@pytest.mark.parametrize("prefix", PREFIXES)
def test_every_entry_is_complete(prefix):
    for entry in entries(prefix):
        assert entry.means.strip() and entry.fix.strip(), entry.code
        assert entry.severity in (None, "error", "warning", "note"), entry.code
        assert entry.example is not None or (entry.corrected, entry.config) == (None, None), entry.code


@pytest.mark.parametrize("prefix", PREFIXES)
def test_each_example_gives_its_code_and_each_correction_is_clean(prefix, tmp_path):
    faults = []
    for entry in entries(prefix):
        if entry.example is not None:
            found = built(tmp_path / entry.code, entry, entry.example)
            if not any(each.code == entry.code and entry.severity in (None, each.severity) for each in found):
                faults.append(f"the example of {entry.code}, as a {entry.suffix} file, gives {told(found)}")
        if entry.corrected is not None and (
            found := built(tmp_path / f"{entry.code}-2", entry, entry.corrected)
        ):
            faults.append(f"the correction of {entry.code} gives {told(found)}")
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("name", guide_names())
def test_each_source_in_a_guide_is_clean(name, tmp_path):
    tokens = MarkdownIt().parse(guide(name))
    fences = [token for token in tokens if token.type == "fence" and token.info in SUFFIX_BY_LANGUAGE]
    assert fences
    faults = {
        f"line {fence.map[0] + 1}": told(found)
        for number, fence in enumerate(fences)
        if (found := diagnostics_of(tmp_path / str(number), fence.content, SUFFIX_BY_LANGUAGE[fence.info]))
    }
    assert faults == {}


def test_a_code_that_is_put_together_at_run_time_is_recorded(tmp_path):
    with recording_codes() as codes:
        diagnostics_of(tmp_path / "source", "flowchart\n  a -> b\n", ".mmd")
        diagnostics_of(tmp_path / "config", "", ".mmd", "nonsense: 1\n")
    assert codes == {"mermaid.repaired-link", "config.unknown-key"}
