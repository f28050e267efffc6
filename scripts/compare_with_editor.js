// The half of compare_with_editor.py that runs in the editor's page. One browser measures both drawings.
window.compare = (ui, { pageIndex, svg, cellIds, edgePx, labelPx }) => {
  const STEP_PX = 3;
  const SAME_LINE_PX = 4;
  const NOT_LABELS = '.marker, title, [data-cell] g[transform^="translate"]'; // the last is lettering on a shape

  ui.selectPage(ui.pages[pageIndex], true);
  const { view, model } = ui.editor.graph;
  view.scaleAndTranslate(1, view.translate.x, view.translate.y);
  const host = document.body.appendChild(document.createElement("div"));
  host.style.cssText = "all:initial;position:absolute;left:0;top:0";
  host.attachShadow({ mode: "open" }).innerHTML = svg;
  const picture = host.shadowRoot.querySelector("svg");
  // From the screen to the diagram's own coordinates.
  const fromEditor = new DOMMatrix()
    .translate(-view.translate.x, -view.translate.y)
    .multiply(view.getDrawPane().getScreenCTM().inverse());
  const fromPicture = DOMMatrix.fromMatrix(picture.getScreenCTM().inverse());

  // An edge's line and arrowheads, without its shadow, its label's box and what only catches the mouse.
  function strokesOf(node, fromScreen) {
    return [...(node?.querySelectorAll("path, ellipse") ?? [])]
      .filter((part) => !part.closest('[visibility=hidden], [transform^="translate(2,3)"], [transform="translate(2 3)"]'))
      .filter((part) => !part.closest(".rule") && getComputedStyle(part).stroke !== "none")
      .map((part) => ({ part, toPage: fromScreen.multiply(part.getScreenCTM()) }));
  }

  // The first point of `strokes` that is too far from all of `others`.
  function strayPoint(strokes, others) {
    const bands = others.map(({ part, toPage }) => {
      const shape = part.cloneNode();
      shape.style.cssText = `stroke:red;stroke-width:${2 * edgePx};stroke-dasharray:none;stroke-linecap:round;stroke-linejoin:round`;
      return { shape: picture.appendChild(shape), fromPage: toPage.inverse() };
    });
    for (const { part, toPage } of strokes) {
      const length = part.getTotalLength();
      const steps = Math.ceil(length / STEP_PX);
      for (let step = 0; steps && step <= steps; step++) {
        const point = toPage.transformPoint(part.getPointAtLength((length * step) / steps));
        if (!bands.some(({ shape, fromPage }) => shape.isPointInStroke(fromPage.transformPoint(point)))) return point;
      }
    }
  }

  function isClippedAway(rect, text) {
    const clip = text.parentElement.closest('div[style*="overflow: hidden"]');
    if (!clip?.closest("foreignObject")) return false;
    const room = clip.getBoundingClientRect();
    return rect.top >= room.bottom || rect.bottom <= room.top || rect.left >= room.right || rect.right <= room.left;
  }

  // The box around a label's glyphs, and its number of lines. A browser does not tell where list markers are.
  function labelOf(node, fromScreen) {
    if (!node) return null;
    const texts = document.createNodeIterator(node, NodeFilter.SHOW_TEXT);
    const corners = [], depths = [];
    for (let text; (text = texts.nextNode()); ) {
      if (!text.data.trim() || text.parentElement.closest(NOT_LABELS)) continue;
      const range = new Range();
      range.selectNode(text);
      const unturned = text.parentElement.closest("text, foreignObject").getScreenCTM().inverse();
      for (const rect of range.getClientRects()) {
        if (!rect.width || !rect.height || isClippedAway(rect, text)) continue;
        corners.push(new DOMPoint(rect.left, rect.top), new DOMPoint(rect.right, rect.bottom));
        depths.push(new DOMPoint(rect.x + rect.width / 2, rect.y + rect.height / 2).matrixTransform(unturned).y);
      }
    }
    if (!corners.length) return null;
    const [xs, ys] = ["x", "y"].map((axis) => corners.map((corner) => fromScreen.transformPoint(corner)[axis]));
    depths.sort((a, b) => a - b);
    return {
      sides: [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)],
      lines: depths.filter((depth, n) => !n || depth - depths[n - 1] > SAME_LINE_PX).length,
    };
  }

  function labelFault(theirs, ours) {
    if (!theirs || !ours) return `only in the ${ours ? "picture" : "editor"}`;
    if (theirs.lines !== ours.lines) return `${ours.lines} lines, but ${theirs.lines} in the editor`;
    const offsets = ours.sides.map((side, n) => side - theirs.sides[n]);
    if (offsets.every((offset) => Math.abs(offset) <= labelPx)) return null;
    return `left, top, right and bottom are off by ${offsets.map((offset) => offset.toFixed(1)).join(", ")}`;
  }

  const groups = new Map([...picture.querySelectorAll("[data-cell]")].map((g) => [cellIds[g.dataset.cell], g]));
  const found = [];
  for (const cell of model.getDescendants(model.root)) {
    const state = view.getState(cell), group = groups.get(cell.id);
    if (cell.edge && (state || group)) {
      const theirs = strokesOf(state?.shape?.node, fromEditor), ours = strokesOf(group, fromPicture);
      const stray = strayPoint(theirs, ours) ?? strayPoint(ours, theirs);
      const fault = stray ? `strays at ${stray.x.toFixed(1)}, ${stray.y.toFixed(1)}` : null;
      if (theirs.length || ours.length) found.push({ kind: "edge", id: cell.id, fault });
    }
    const theirs = labelOf(state?.text?.node, fromEditor), ours = labelOf(group, fromPicture);
    if (theirs || ours) found.push({ kind: "label", id: cell.id, fault: labelFault(theirs, ours) });
  }
  host.remove();
  return found;
};
