// On a large page, a browser takes longer over each frame the more text there is, on the screen or not.
// So only what is near the screen is displayed, and no text once it is too small to read.

const LEAST_SCALE_OF_TEXT = 0.2;

/** `picture.displayed` is the box in which things are displayed, or null for all of the picture. */
function isDisplayed({ box: [x, y, width, height] }) {
  if (!picture.displayed) return true;
  const [left, top, wide, high] = picture.displayed;
  return x < left + wide && x + width > left && y < top + high && y + height > top;
}

function cull() {
  if (!isLarge(state.sheet)) return;
  const [x, y] = inPicture([0, 0]);
  const [width, height] = [stage.clientWidth / camera.scale, stage.clientHeight / camera.scale];
  picture.svg.classList.toggle("far", camera.scale < LEAST_SCALE_OF_TEXT);
  if (picture.displayed) {
    const [left, top, wide, high] = picture.displayed;
    const holdsScreen = x >= left && y >= top && x + width <= left + wide && y + height <= top + high;
    if (holdsScreen && wide < 6 * width) return;
  }
  picture.displayed = [x - width, y - height, 3 * width, 3 * height];
  for (const thing of [...state.sheet.nodes, ...state.sheet.edges]) {
    const isAway = !isDisplayed(thing);
    for (const cell of thing.cells) picture.cells[cell].classList.toggle("away", isAway);
  }
  picture.svg.style.setProperty("--hairline", `${0.5 / Math.min(camera.scale, LEAST_SCALE_OF_TEXT)}px`);
  lightUp(picture.tones);
}

addEventListener("cameramove", cull);
