// Keeps the page in step with the state, the colour scheme and the window.

const COMFORTABLE_SCALE = 0.8;

function showPicture() {
  document.documentElement.classList.toggle("dark", isNight());
  byId("night").setAttribute("aria-pressed", isNight());
  mountPicture(state.sheet, isNight());
  listKinds();
}

/** Gives the things to bring into view. */
function showMarks() {
  const { tones, chosen, inView } = spotlightOf(state);
  lightUp(tones);
  ringNodes("chosen", chosen);
  markKinds();
  return inView;
}

/** Where all of the picture is easy to read beside the panel, it stays whole. */
function frame(inView, isNewPage) {
  const glides = !isNewPage;
  if (isNewPage) fitAll();
  if (camera.isFitted && (!inView.length || scaleToFit(camera.frame) >= COMFORTABLE_SCALE)) return fitAll(glides);
  if (!inView.length) return;
  const box = boxAround(inView);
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
  const inView = showMarks();
  showPanel();
  frame(inView, isNewPage);
});

addEventListener("nightchange", () => {
  showPicture();
  showMarks();
});
addEventListener("hashchange", () => setState(stateFromAddress()));
addEventListener("resize", () => camera.isFitted && fitAll());

setState(stateFromAddress());
