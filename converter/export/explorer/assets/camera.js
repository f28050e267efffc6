// Which part of the picture is on the stage: a point of the picture is at `x + scale * its x`.

const MOST_SCALE = 8;
const MOST_FITTED_SCALE = 1.25;
const READABLE_SCALE = 0.6;
const MARGIN_PX = 28;
const GLIDE_MS = 260;

const camera = { x: 0, y: 0, scale: 1, frame: [0, 0, 1, 1], isFitted: true, glide: 0 };

function placeCamera({ x, y, scale }) {
  Object.assign(camera, { x, y, scale });
  const [left, top] = camera.frame;
  board.style.transform = `translate(${x + left * scale}px, ${y + top * scale}px) scale(${scale})`;
  dispatchEvent(new Event("cameramove"));
}

function moveCamera(goal, glides = false) {
  cancelAnimationFrame(camera.glide);
  camera.isFitted = false;
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (!glides || isCalm || isLarge(state.sheet)) return placeCamera(goal);
  const [start, startedAt] = [{ ...camera }, performance.now()];
  const advance = () => {
    const share = 1 - (1 - Math.min(1, (performance.now() - startedAt) / GLIDE_MS)) ** 3;
    const between = (key) => start[key] + (goal[key] - start[key]) * share;
    placeCamera({ x: between("x"), y: between("y"), scale: between("scale") });
    if (share < 1) camera.glide = requestAnimationFrame(advance);
  };
  advance();
}

/** The box of the stage that no panel covers. */
function freeRoom() {
  const panel = byId("panel");
  let [left, bottom] = [0, stage.clientHeight - MARGIN_PX];
  if (!panel.hidden && panel.offsetWidth > stage.clientWidth / 2) bottom = panel.offsetTop;
  else if (!panel.hidden) left = panel.offsetLeft + panel.offsetWidth;
  const size = [stage.clientWidth - left, bottom].map((length) => Math.max(1, length - 2 * MARGIN_PX));
  return [left + MARGIN_PX, MARGIN_PX, ...size];
}

function scaleToFit([, , width, height]) {
  const [, , roomWidth, roomHeight] = freeRoom();
  return Math.min(roomWidth / width, roomHeight / height, MOST_FITTED_SCALE);
}

function centredOn([x, y, width, height], scale) {
  const [left, top, roomWidth, roomHeight] = freeRoom();
  return {
    x: left + roomWidth / 2 - (x + width / 2) * scale,
    y: top + roomHeight / 2 - (y + height / 2) * scale,
    scale,
  };
}

function fitAll(glides = false) {
  moveCamera(centredOn(camera.frame, scaleToFit(camera.frame)), glides);
  camera.isFitted = true;
}

/** Brings a box into view, large enough to read if it can be, and moves no more than that takes. */
function reveal(box, glides) {
  const scale = Math.min(scaleToFit(box), camera.scale < READABLE_SCALE ? 1 : camera.scale);
  if (scale !== camera.scale) return moveCamera(centredOn(box, scale), glides);
  const room = freeRoom();
  const [dx, dy] = [camera.x, camera.y].map((shift, axis) => {
    const start = shift + box[axis] * scale - room[axis];
    return Math.max(0, -start) + Math.min(0, room[axis + 2] - start - box[axis + 2] * scale);
  });
  if (dx || dy) panBy(dx, dy, glides);
}

function panBy(dx, dy, glides = false) {
  moveCamera({ x: camera.x + dx, y: camera.y + dy, scale: camera.scale }, glides);
}

/** The given point of the stage stays where it is. */
function zoomBy(factor, [x, y] = [stage.clientWidth / 2, stage.clientHeight / 2]) {
  const least = Math.min(scaleToFit(camera.frame) / 2, 0.25);
  const scale = Math.min(Math.max(camera.scale * factor, least), MOST_SCALE);
  const ratio = scale / camera.scale;
  moveCamera({ x: x - (x - camera.x) * ratio, y: y - (y - camera.y) * ratio, scale });
}

const inPicture = ([x, y]) => [(x - camera.x) / camera.scale, (y - camera.y) / camera.scale];
