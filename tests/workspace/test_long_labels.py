from dataclasses import replace

import pytest

from formats.limits import Limits
from formats.options import ReadOptions
from tests.support.folder import QUICK, codes
from tests.support.mxgraph import model, shape

FORMS = {
    "node.mmd": "flowchart TD\n  a[{}]",
    "message.mmd": "sequenceDiagram\n  a->>b: {}",
    "row.mmd": "classDiagram\n  A : {}",
    "edge.csv": "from,to,label\na,b,{}",
    "title.yaml": "title: {}\nnodes: [a]",
    "cell.xml": model(shape("a", (9, 9, 300, 300), label="{}")),
}
SHORT = replace(QUICK, read=ReadOptions(Limits(label=100)))


@pytest.mark.parametrize("name", FORMS)
def test_every_format_has_the_one_limit(folder, name):
    assert codes(folder.build(name, FORMS[name].format("word " * 30), options=SHORT)) == [
        "source.label-too-long"
    ]
    assert folder.build(name).status == "built"


def test_an_image_in_a_label_does_not_count(folder):
    image = f"&lt;img src='data:image/png;base64,{'A' * 400}'&gt;"
    assert folder.build("x.xml", FORMS["cell.xml"].format(image), options=SHORT).status == "built"
