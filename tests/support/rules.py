"""A real folder with a config, whose sources are held to its rules."""

from converter.workspace.settings import combine
from converter.workspace.settings_file import read_config
from tests.support.folder import Folder


def receipt_under(path, rules, name, source):
    """`rules` is what follows `rules:` in the config. It takes `--check`'s way, which needs no layout."""
    folder = Folder(path)
    folder.write("watch_config.yaml", f"rules: {rules}\n")
    options = combine(read_config(folder / "watch_config.yaml").general.changes)
    return folder.build(name, source, options=options, write=False, check_stale=True)


def broken(receipt):
    """Each finding of a rule as its code, line and subject. The source itself must be sound."""
    others = [each for each in receipt.diagnostics if not each.code.startswith(("rule.", "output.stale"))]
    assert [each for each in others if each.severity != "note"] == []
    found = (each for each in receipt.diagnostics if each.code.startswith("rule."))
    return [(each.code.removeprefix("rule."), each.span and each.span.line, each.subject) for each in found]


def results(receipt):
    return {
        name.removeprefix("rule:"): result for name, result, _ in receipt.checks if name.startswith("rule:")
    }
