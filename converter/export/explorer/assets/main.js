// Keeps the page in step with the state, the colour scheme and the window.

const COMFORTABLE_SCALE = 0.8;
const LEAST_FRAMED_SCALE = 0.04;

function showPicture() {
  document.documentElement.classList.toggle("dark", isNight());
  byId("night").setAttribute("aria-pressed", isNight());
  mountPicture(state.sheet, isNight());
  listKinds();
}

function showMarks({ tones, chosen }) {
  lightUp(tones);
  ringNodes("chosen", chosen);
  markKinds();
}

/** Where all of the picture is easy to read beside the panel, it stays whole. */
function frame(inView, isNewPage) {
  const glides = !isNewPage;
  const wholeScale = scaleToFit(camera.frame);
  const isWhole = isNewPage ? wholeScale >= LEAST_FRAMED_SCALE : camera.isFitted;
  if (isWhole && (!inView.length || wholeScale >= COMFORTABLE_SCALE)) return fitAll(glides);
  if (!inView.length && !isNewPage) return;
  let box = inView.length ? boxAround(inView) : camera.frame;
  // What would shrink to specks is shown from its start.
  const start = inView[0] ?? state.sheet.nodes.find((node) => !node.children.length);
  if (start && scaleToFit(box) < LEAST_FRAMED_SCALE) box = start.box;
  if (isNewPage || state.tour) moveCamera(centredOn(box, scaleToFit(box)), glides);
  else reveal(box, glides);
}

addEventListener("statechange", ({ detail: before }) => {
  const isNewPage = state.sheet !== before?.sheet;
  const isPicking = Boolean(state.from && !state.to);
  if (isNewPage) {
    showPicture();
    markPage();
  }
  cursor = state.node ?? state.to ?? state.from ?? (isNewPage ? undefined : cursor);
  ringNodes("cursor", []);
  stage.classList.toggle("picking", isPicking);
  query.placeholder = isPicking ? "Path to…" : "Search";
  const spotlight = spotlightOf(state);
  showPanel();
  frame(spotlight.inView, isNewPage);
  showMarks(spotlight);
});

addEventListener("nightchange", () => {
  showPicture();
  placeCamera(camera);
  showMarks(spotlightOf(state));
});
addEventListener("hashchange", () => setState(stateFromAddress()));
addEventListener("resize", () => (camera.isFitted ? fitAll() : placeCamera(camera)));

setState(stateFromAddress());
