// The picture that is on the stage, and the marks over it.

const RING_GAP_PX = 5;
const LIT_LINE_PX = 2.25;

const picture = { cells: [], paper: "", spotlight: null, rings: null, cursor: null };

function mountPicture(sheet, isNight) {
  const template = document.querySelectorAll("template.picture")[sheets.indexOf(sheet)];
  const svg = document.importNode(template.content.querySelector("svg"), true);
  const paper = svg.querySelector(":scope > rect");
  if (isNight && !isDark(paper.getAttribute("fill"))) turnToNight(svg);
  svg.querySelector(":scope > title")?.remove(); // it would be the tooltip of everything
  // The panel lists a node's links, for the keyboard too.
  for (const link of svg.querySelectorAll("a")) link.setAttribute("tabindex", "-1");

  picture.paper = paper.getAttribute("fill");
  picture.cells = [];
  for (const cell of svg.querySelectorAll("[data-cell]")) picture.cells[cell.dataset.cell] = cell;
  picture.spotlight = makeSvg("g", { class: "spotlight" });
  picture.rings = { chosen: makeSvg("g"), cursor: makeSvg("g"), hover: makeSvg("g") };
  svg.append(picture.spotlight, makeSvg("g", { class: "rings" }, Object.values(picture.rings)));

  camera.frame = svg.getAttribute("viewBox").split(" ").map(Number);
  stage.style.background = picture.paper;
  stage.classList.toggle("dark-paper", isDark(picture.paper));
  stage.setAttribute("aria-label", [sheet.name, svg.querySelector("desc")?.textContent].filter(Boolean).join(". "));
  board.replaceChildren(svg);
  placeCamera(camera);
}

function rectangle([x, y, width, height], gap, attributes) {
  return makeSvg("rect", { x: x - gap, y: y - gap, width: width + 2 * gap, height: height + 2 * gap, ...attributes });
}

/** `sort` is a key of `picture.rings`. */
function ringNodes(sort, nodes) {
  const gap = sort === "cursor" ? 2 * RING_GAP_PX : RING_GAP_PX;
  const rings = nodes.filter(Boolean).map((node) => rectangle(node.box, gap, { rx: gap + 4, class: `ring ${sort}` }));
  picture.rings[sort].replaceChildren(...rings);
}

/**
 * Fades all but the nodes and edges in `tones`, a map to the class that colours each, or to "".
 * Copies of them lie on one veil, which is far quicker to paint than thousands of faded cells.
 */
function lightUp(tones) {
  picture.spotlight.replaceChildren();
  if (!tones) return;
  const copies = [];
  for (const [thing, tone] of tones) {
    for (const cell of thing.cells) copies[cell] = picture.cells[cell].cloneNode(true);
    if (tone) colourEdge(copies[thing.cells[0]], tone);
  }
  const veil = rectangle(camera.frame, 0, { class: "veil", fill: picture.paper });
  fill(picture.spotlight, {}, [veil, copies]);
}

function colourEdge(copy, tone) {
  copy.classList.add(tone);
  for (const line of copy.querySelectorAll("[stroke]:not(rect, text, tspan)")) {
    line.classList.add("lit-line");
    line.classList.toggle("lit-head", line.getAttribute("fill") === line.getAttribute("stroke"));
    line.setAttribute("stroke-width", Math.max(LIT_LINE_PX, line.getAttribute("stroke-width")));
  }
}

/** A container counts only on its title, so that there is room to click beside things. */
function nodeAt(target, point) {
  const drawn = state.sheet.nodeOfCell.get(Number(target.closest("[data-cell]")?.dataset.cell));
  if (drawn && (!drawn.children.length || target.closest("text"))) return drawn;
  const [x, y] = inPicture(point);
  const holds = ([left, top, width, height]) => x >= left && y >= top && x <= left + width && y <= top + height;
  return state.sheet.nodes.findLast((node) => !node.children.length && holds(node.box));
}
