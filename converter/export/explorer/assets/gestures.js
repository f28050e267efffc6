// Mouse, wheel and touch on the stage.

const DRAG_SLOP_PX = 4;
const WHEEL_LINE_PX = 16;

const pointers = new Map();
let hasDragged = false;

function onStage({ clientX, clientY }) {
  const { left, top } = stage.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/** The middle of the fingers, and how far apart they are. */
function grip() {
  const [first, second = first] = pointers.values();
  return {
    middle: [(first[0] + second[0]) / 2, (first[1] + second[1]) / 2],
    spread: Math.hypot(first[0] - second[0], first[1] - second[1]),
  };
}

function hover(node) {
  if (node !== picture.hovered) ringNodes("hover", [node]);
  picture.hovered = node;
}

stage.addEventListener("pointerdown", (event) => {
  if (event.button === 2) return;
  if (!pointers.size) hasDragged = false;
  pointers.set(event.pointerId, onStage(event));
});

stage.addEventListener("pointermove", (event) => {
  const [last, now] = [pointers.get(event.pointerId), onStage(event)];
  if (!last) return hover(nodeAt(event.target, now));
  if (!hasDragged && Math.hypot(now[0] - last[0], now[1] - last[1]) < DRAG_SLOP_PX) return;
  hasDragged = true;
  stage.setPointerCapture(event.pointerId);
  stage.classList.add("dragging");
  const before = grip();
  pointers.set(event.pointerId, now);
  const after = grip();
  panBy(after.middle[0] - before.middle[0], after.middle[1] - before.middle[1]);
  if (before.spread) zoomBy(after.spread / before.spread, after.middle);
});

for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, (event) => {
    pointers.delete(event.pointerId);
    if (!pointers.size) stage.classList.remove("dragging");
  });
}

stage.addEventListener("pointerleave", () => hover(undefined));
stage.addEventListener("dragstart", (event) => event.preventDefault());

// A click on a node selects it, and with Ctrl it follows the link. Other links are followed at once.
stage.addEventListener("click", (event) => {
  const node = nodeAt(event.target, onStage(event));
  if (!hasDragged && event.target.closest("a") && (!node || event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (hasDragged) return;
  if (event.detail === 2 && state.node?.links) return byId("panel").querySelector(".links a").click();
  if (event.detail > 1) return; // the first click may have moved the picture
  if (node) choose(node, event.shiftKey);
  else if (!state.tour) go();
});

stage.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const [dx, dy] = [event.deltaX, event.deltaY].map((delta) => (event.deltaMode ? delta * WHEEL_LINE_PX : delta));
    if (event.shiftKey || Math.abs(dx) > Math.abs(dy)) return panBy(-(dx || dy), 0);
    // A pinch on a touchpad comes as small turns with Ctrl held.
    const turn = Math.max(-0.4, Math.min(0.4, dy * (event.ctrlKey ? 0.01 : 0.002)));
    zoomBy(Math.exp(-turn), onStage(event));
  },
  { passive: false },
);
