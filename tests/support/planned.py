"""Mermaid sources drawn in memory, and seeded ones of the types whose authors place the nodes."""

from dataclasses import replace

from converter.options import CheckOptions, Profile
from converter.view import view_page
from tests.support.folder import QUICK
from tests.support.hands import page

STRICT = replace(QUICK, check=CheckOptions(Profile.STRICT))
WORDS = ("Intake", "Audit log", "Edge cache", "A rather long name for one thing", "DB", "Billing")


def drawn(folder, text, options=STRICT):
    """The view of a source that builds with no warning."""
    receipt = folder.build("x.mmd", text, options=options)
    warnings = [found.message for found in receipt.diagnostics if found.severity != "note"]
    assert not warnings, warnings
    return view_page(page(folder))


def rects(view):
    return {key.removeprefix("n-"): vertex.rect for key, vertex in view.vertices.items()}


def random_block(chance, count):
    lines, depth = ["block", f"columns {chance.randint(2, 5)}"], 0
    for number in range(count):
        opener, closer = chance.choice(
            [("[", "]")] * 4 + [("(", ")"), ("((", "))"), ("{", "}"), ("[(", ")]")]
        )
        if chance.random() < 0.15 and depth < 2:
            lines += [f'block:g{number}["Part {number}"]', f"columns {chance.randint(1, 3)}"]
            depth += 1
        lines.append(
            f'n{number}{opener}"{chance.choice(WORDS)}"{closer}' + " space" * (chance.random() < 0.2)
        )
        if depth and chance.random() < 0.4:
            lines.append("end")
            depth -= 1
    lines += ["end"] * depth
    for _ in range(count * 2 // 3):
        source, target = chance.sample(range(count), 2)
        lines.append(f"n{source} " + chance.choice(["-->", "-->", '-- "sends" -->']) + f" n{target}")
    return "\n".join(lines)


def random_architecture(chance, count):
    """Sides are drawn by lot, so many of them contradict each other."""
    lines, homes = ["architecture-beta"], [""]
    for number in range(count // 4):
        lines.append(f"group g{number}(cloud)[Zone {number}]{chance.choice(homes[:2])}")
        homes.append(f" in g{number}")
    for number in range(count):
        lines.append(f"service n{number}(server)[{chance.choice(WORDS)}]{chance.choice(homes)}")
    pairs = [(chance.randrange(number), number) for number in range(1, count) if chance.random() < 0.85]
    for source, target in pairs + [chance.sample(range(count), 2) for _ in range(count // 4)]:
        start, stop = chance.choice(["RL", "LR", "TB", "BT", "RL", "BT", "RT", "BL", "RR", "TT"])
        lines.append(
            f"n{source}:{start} " + chance.choice(["-->", "--", "-[calls]->"]) + f" {stop}:n{target}"
        )
    return "\n".join(lines)


def random_mindmap(chance, count):
    lines, depth = ["mindmap", "Root"], 0
    for number in range(count):
        depth = chance.randint(1, min(depth + 1, 4))
        shape = chance.choice(["{}"] * 5 + ["t(({}))", "t){}(", "t)){}((", "t[{}]"])
        lines.append("  " * depth + shape.format(f"{chance.choice(WORDS)} {number}"))
    return "\n".join(lines)
