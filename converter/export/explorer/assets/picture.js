// The picture that is on the stage, and the marks over it.

const RING_GAP_PX = 5;
const LIT_LINE_PX = 2.25;

const picture = {};

function mountPicture(sheet, isNight) {
  const template = document.querySelectorAll("template.picture")[sheets.indexOf(sheet)];
  const svg = document.importNode(template.content.querySelector("svg"), true);
  const paper = svg.querySelector(":scope > rect");
  if (isNight && !isDark(paper.getAttribute("fill"))) turnToNight(svg);
  svg.querySelector(":scope > title")?.remove(); // it would be the tooltip of everything
  // The panel lists a node's links, for the keyboard too.
  for (const link of svg.querySelectorAll("a")) fill(link, { tabindex: -1, target: "_blank" }, []);

  Object.assign(picture, { svg, cells: [], tones: null, displayed: null });
  for (const cell of svg.querySelectorAll("[data-cell]")) picture.cells[cell.dataset.cell] = cell;
  for (const [cell, node] of sheet.nodeOfCell) picture.cells[cell].classList.toggle("node", isWhollyClickable(node));
  picture.drawing = makeSvg("g", { class: "drawing" }, picture.cells);
  picture.spotlight = makeSvg("g", { class: "spotlight" });
  picture.rings = { chosen: makeSvg("g"), cursor: makeSvg("g"), hover: makeSvg("g") };
  svg.append(picture.drawing, picture.spotlight, makeSvg("g", { class: "rings" }, Object.values(picture.rings)));

  camera.frame = svg.getAttribute("viewBox").split(" ").map(Number);
  stage.style.background = paper.getAttribute("fill");
  stage.classList.toggle("dark-paper", isDark(paper.getAttribute("fill")));
  paper.remove(); // the stage is the paper now
  stage.setAttribute("aria-label", sheet.name);
  byId("stage-summary").textContent = svg.querySelector("desc")?.textContent ?? "";
  board.replaceChildren(svg);
}

// Only on the rings: further up, it would have every element's style worked out again.
addEventListener("cameramove", () => {
  picture.rings.chosen.parentNode.style.setProperty("--mark-scale", Math.max(1, 0.8 / camera.scale).toFixed(1));
});

/** `sort` is a key of `picture.rings`. */
function ringNodes(sort, nodes) {
  const gap = sort === "cursor" ? 2 * RING_GAP_PX : RING_GAP_PX;
  const ring = ({ box: [x, y, width, height] }) => {
    const place = { x: x - gap, y: y - gap, width: width + 2 * gap, height: height + 2 * gap };
    return makeSvg("rect", { ...place, rx: gap + 4, class: `ring ${sort}` });
  };
  picture.rings[sort].replaceChildren(...nodes.filter(Boolean).map(ring));
}

/**
 * Fades all but the nodes and edges in `tones`, a map to the class that colours each, or to "".
 * Copies of them lie over the faded whole, which is far quicker to paint than thousands of faded cells.
 */
function lightUp(tones) {
  picture.tones = tones;
  picture.spotlight.replaceChildren();
  picture.drawing.classList.toggle("faded", Boolean(tones));
  if (!tones) return;
  const copies = [];
  for (const [thing, tone] of [...coveredBy(tones), ...tones]) {
    if (!isDisplayed(thing)) continue;
    for (const cell of thing.cells) {
      copies[cell] = picture.cells[cell].cloneNode(true);
      if (tone) copies[cell].classList.add(tone);
    }
    if (tone && tone !== "faded") colourEdge(copies[thing.cells[0]]);
  }
  fill(picture.spotlight, {}, copies);
}

/** The copy of a container would hide what is in it, so that is copied too, with its edges. */
function coveredBy(tones) {
  const inside = withContent([...tones.keys()].flatMap((thing) => thing.children ?? []));
  const edges = [...inside].flatMap((node) => [...node.upstream, ...node.downstream].map((hop) => hop.edge));
  const toneOf = (edge) => (inside.has(edge.from) && inside.has(edge.to) ? "" : "faded");
  return new Map([...[...inside].map((node) => [node, ""]), ...edges.map((edge) => [edge, toneOf(edge)])]);
}

function colourEdge(copy) {
  for (const line of copy.querySelectorAll("[stroke]:not(rect, text, tspan)")) {
    line.classList.add("lit-line");
    line.classList.toggle("lit-head", line.getAttribute("fill") === line.getAttribute("stroke"));
    line.setAttribute("stroke-width", Math.max(LIT_LINE_PX, line.getAttribute("stroke-width")));
  }
}

/** A container with no edge of its own counts only on its title, so that there is room to click beside things. */
const isWhollyClickable = (node) => !node.children.length || node.upstream.length + node.downstream.length > 0;

function nodeAt(target, point) {
  const drawn = state.sheet.nodeOfCell.get(Number(target.closest("[data-cell]")?.dataset.cell));
  if (drawn && (isWhollyClickable(drawn) || target.closest("text"))) return drawn;
  const [x, y] = inPicture(point);
  const holds = ([left, top, width, height]) => x >= left && y >= top && x <= left + width && y <= top + height;
  const around = state.sheet.nodes.filter((node) => !node.children.length && holds(node.box));
  return leastBy(around, ({ box: [, , width, height] }) => width * height);
}
