"""Mermaid flowcharts.

`statements` reads the text, with `chains` and the shared `links` and `brackets` for its parts, and
tells a `Chart` what it finds. Each part tries Mermaid's own rule first and a repair only where that
fails, so a repair cannot change the meaning of valid Mermaid.
"""

from formats.diagram import Graph
from formats.mermaid.config import Config
from formats.mermaid.flowchart.chart import Chart
from formats.mermaid.flowchart.statements import read_statements
from formats.mermaid.source import Source


def read_flowchart(source: Source, config: Config, section: str = "flowchart") -> Graph:
    """Read from just after the word `flowchart` or `graph`. Its settings are under `config.SECTION`."""
    chart = Chart(source, all_markdown=config.is_on("markdownAlwaysOn"))
    read_statements(source, chart)
    graph = chart.finish()
    config.apply(graph, section)
    return graph
