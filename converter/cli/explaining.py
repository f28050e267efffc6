"""The `reference` command."""

import sys

import click

from converter.cli.terminal import Channel

_BAD_USAGE = click.UsageError.exit_code


@click.command()
@click.argument("topics", nargs=-1, metavar="[TOPIC|CODE]...")
@click.option("--json", "as_json", is_flag=True, help="Print each answer as one line of JSON.")
def reference(topics: tuple[str, ...], as_json: bool) -> None:
    """Explain a source format or a diagnostic code.

    \b
      drawd reference                      lists the topics
      drawd reference yaml                 a short guide; also mermaid, csv and xml
      drawd reference yaml.unknown-node    what the code means, and what to do
      drawd reference yaml.                the codes with that prefix
    """
    import json

    from converter.reference import UnknownTopicError, look_up

    results, status, gap = Channel(sys.stdout), 0, ""
    for topic in topics or ("",):
        try:
            answer = look_up(topic)
        except UnknownTopicError as unknown:
            status = _BAD_USAGE
            Channel(sys.stderr).line(f" {unknown}", "error:", "red")
            if as_json:
                results.line(json.dumps(unknown.data))
        else:
            results.page(json.dumps(answer.data) if as_json else gap + answer.text)
            gap = "\n"
    sys.exit(status)
