"""The `html` export as a reader meets it in a browser, and the facts that it holds."""

import json
from io import BytesIO

from lxml import html
from PIL import Image

from converter.export.explorer import export_html

SHOP = """\
direction: right
pages:
  Shop:
    nodes:
      buyer: {label: Buyer, kind: person}
      web: {label: Café site, kind: frontend, link: "https://example.org/site"}
      core:
        label: Core
        children:
          api: {label: API, kind: service, tooltip: Takes payments}
          db: {label: Orders, kind: database}
      admin: {label: Admin, kind: frontend}
      mail: {label: Mailer, kind: service, link: "data:page/id,page-Mail"}
      idle: Idle
    edges:
      - buyer -> web
      - web -> api: HTTPS
      - api -> db: SQL
      - api -> mail
      - admin -> db
    tours:
      Ordering:
        - buyer -> web: The buyer pays.
        - web -> api -> db
        - db: It is kept.
  Mail:
    edges: [queue -> sender]
    tours:
      Sending: [queue -> sender]
"""


def facts_of(document):
    """Of the first page."""
    tree = html.fromstring(export_html(document, "Title").content)
    return json.loads(tree.get_element_by_id("sheets").text)[0]


def connections_of(document):
    facts = facts_of(document)
    names = [node["name"] for node in facts["nodes"]]
    return [
        f"{names[edge['from']]} {'<->' if edge.get('twoWay') else '->'} {names[edge['to']]}"
        for edge in facts["edges"]
    ]


class Reader:
    def __init__(self, tab):
        self.tab = tab

    @property
    def lit(self):
        """The labels that stand out from the faded picture."""
        return set(self.tab.locator(".spotlight > :not(.faded) text").all_text_contents())

    @property
    def labels(self):
        return set(self.tab.locator(".drawing text").all_text_contents())

    @property
    def fragment(self):
        return self.tab.evaluate("location.hash")

    @property
    def focused(self):
        return self.tab.evaluate("document.activeElement.id || document.activeElement.textContent")

    def text(self, selector):
        return self.tab.locator(selector).text_content()

    def texts(self, selector):
        return self.tab.locator(selector).all_text_contents()

    def box(self, label):
        """Of a label on the screen: the x and y of its middle, and its width."""
        box = self.tab.locator(".drawing").get_by_text(label, exact=True).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, box["width"]

    def is_in_view(self, label):
        """Whether it is on the screen, with no panel over it."""
        script = "([x, y]) => Boolean(document.elementFromPoint(x, y)?.closest('#stage'))"
        return self.tab.evaluate(script, self.box(label))

    def click(self, label):
        self.tab.mouse.click(*self.box(label)[:2])

    def push(self, name):
        self.tab.get_by_role("button", name=name).click()

    def press(self, *keys):
        for key in keys:
            self.tab.keyboard.press(key)

    def pixel(self, x, y):
        shot = self.tab.screenshot(clip={"x": x, "y": y, "width": 1, "height": 1})
        return "#" + bytes(Image.open(BytesIO(shot)).convert("RGB").getpixel((0, 0))).hex()
