"""Short ways to read, draw and look at a sequence diagram in a test."""

from converter.checks import check_page
from converter.compose import compose
from converter.options import CheckOptions, DrawOptions
from converter.view import view_page
from formats.drawio.document import ROLE_KEY
from tests.support.mermaid import page_of

HEADER = "sequenceDiagram\n"


def read(body, *codes, config=""):
    """The diagram of `body`, which must give exactly the diagnostics `codes`."""
    page = page_of((f"%%{{init: {config}}}%%\n" if config else "") + HEADER + body)
    assert [found.code.removeprefix("mermaid.") for found in page.diagnostics] == list(codes)
    return page.diagram


def drawn(body, *codes, config="", theme="light"):
    """The view of it, in which the checks must find nothing."""
    composition = compose(read(body, *codes, config=config), "p", "Page", DrawOptions(theme=theme))
    composition.constraints.script.place(composition.page, composition.constraints)
    view = view_page(composition.page)
    assert defects(view) == []
    return view


def defects(view):
    return [found.code for found in check_page(view, {}, CheckOptions()).diagnostics]


def with_role(view, role):
    return [item for item in view.items if item.style.get(ROLE_KEY) == role]


def messages(view):
    """From top to bottom."""
    return sorted(with_role(view, "message"), key=lambda edge: edge.points[0].y)


def saying(view, text):
    (item,) = (item for item in view.items if item.cell.value == text and item.style.get(ROLE_KEY) != "foot")
    return item


def line_x(view, name):
    return view.vertices[f"n-{name}"].rect.centre.x


def is_level(points):
    return len({round(y) for _, y in points}) == 1


def random_body(chance, count, names="ABCDE"):
    """Valid statements of every kind."""
    words = ["ask", "for", "the", "latest", "reconciliation", "of", "stock<br>", "OK", "東京", "id"]
    lines, blocks, active = [f"{chance.choice(['actor', 'participant'])} {name}" for name in names], [], []
    for _ in range(count):
        a, b = chance.choices(names, k=2)
        text, roll = " ".join(chance.choices(words, k=chance.choice([0, 1, 3, 14]))), chance.random()
        if roll < 0.5:
            sign = chance.choice(["", "", "+"])
            lines.append(
                f"{a}{chance.choice(['->>', '-->>', '-)', '<<->>', '/|-', '()->>'])}{sign}{b}: {text}"
            )
            active += [b] * len(sign)
        elif roll < 0.6 and active:
            lines.append(f"{active.pop(chance.randrange(len(active)))}-->>-{b}: {text}")
        elif roll < 0.72:
            lines.append(f"note {chance.choice(['left of', 'right of', 'over', f'over {b},'])} {a}: {text}")
        elif roll < 0.82 and len(blocks) < 4:
            blocks.append(chance.choice(["alt", "loop", "rect"]))
            lines.append(f"{blocks[-1]} {chance.choice(['navy', 'gold']) if blocks[-1] == 'rect' else text}")
        elif roll < 0.88 and blocks[-1:] == ["alt"]:
            lines.append(f"else {text}")
        elif blocks:
            blocks.pop()
            lines.append("end")
    return "\n".join(["autonumber"] * chance.randrange(2) + lines + ["end"] * len(blocks))
