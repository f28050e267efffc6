// The keyboard. The cursor is the node that the arrow keys have reached.

const PAN_STEP_PX = 80;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

let cursor;

/** That of a container is by its title, where no child is. */
const anchorOf = ({ box: [x, y, width, height], children }) => (children.length ? [x, y] : [x + width / 2, y + height / 2]);

/** The nearest node that way, where straight ahead counts as nearer. The first key press starts in the middle. */
function moveCursor([dx, dy]) {
  const [x, y] = cursor ? anchorOf(cursor) : inPicture([stage.clientWidth / 2, stage.clientHeight / 2]);
  const next = leastBy(state.sheet.nodes, (node) => {
    const [right, down] = [anchorOf(node)[0] - x, anchorOf(node)[1] - y];
    const [ahead, aside] = [right * dx + down * dy, Math.abs(right * dy + down * dx)];
    if (!cursor) return Math.hypot(right, down);
    return ahead > 0 ? ahead + 2.5 * aside : Infinity;
  });
  if (!next) return;
  cursor = next;
  ringNodes("cursor", [cursor]);
  reveal(cursor.box, true);
  const [arriving, leaving] = [cursor.upstream.length, cursor.downstream.length];
  speak([cursor.name, cursor.kind, `${arriving} in`, `${leaving} out`].filter(Boolean).join(", "));
}

function turnPage(by) {
  const sheet = sheets[sheets.indexOf(state.sheet) + by];
  if (sheet) go({ sheet });
}

const SHORTCUTS = {
  "/": () => query.focus(),
  "?": () => byId("help").showModal(),
  "+": () => zoomBy(ZOOM_STEP),
  "=": () => zoomBy(ZOOM_STEP),
  "-": () => zoomBy(1 / ZOOM_STEP),
  0: () => fitAll(true),
  1: () => zoomBy(1 / camera.scale),
  "[": () => turnPage(-1),
  "]": () => turnPage(1),
  u: () => showOnly("upstream"),
  d: () => showOnly("downstream"),
  p: askForPath,
  t: startTours,
  m: toggleNight,
  escape: () => go(byId("panel").hidden ? { kinds: [] } : {}),
};

function actionFor({ key, shiftKey, target }) {
  const arrow = ARROWS[key];
  if (arrow && shiftKey) return () => panBy(-arrow[0] * PAN_STEP_PX, -arrow[1] * PAN_STEP_PX);
  if (arrow && state.tour) return () => stepBy(arrow[0] + arrow[1]);
  if (target !== stage && target !== document.body) return SHORTCUTS[key.toLowerCase()];
  if (arrow) {
    return () => {
      stage.focus();
      moveCursor(arrow);
    };
  }
  if ((key === "Enter" || key === " ") && cursor) return () => choose(cursor, shiftKey);
  return SHORTCUTS[key.toLowerCase()];
}

addEventListener("keydown", (event) => {
  // Some keyboards need AltGr for a bracket, which Windows reports as Ctrl and Alt.
  const isTheBrowsers = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  const act = !isTheBrowsers && event.target !== query && !byId("help").open && actionFor(event);
  if (!act) return;
  event.preventDefault();
  act();
});
