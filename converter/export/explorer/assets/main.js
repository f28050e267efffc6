// Keeps the page in step with the state, the colour scheme and the window.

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
  // Where all of the picture can still be read beside the panel, none of it need be covered.
  const staysFitted = camera.isFitted && (!inView.length || scaleToFit(camera.frame) >= READABLE_SCALE);
  if (isNewPage || staysFitted) fitAll(!isNewPage);
  if (inView.length && !(staysFitted && !isNewPage)) reveal(boxAround(inView), !isNewPage);
});

addEventListener("nightchange", () => {
  showPicture();
  showMarks();
});
addEventListener("hashchange", () => setState(stateFromAddress()));
addEventListener("resize", () => camera.isFitted && fitAll());

setState(stateFromAddress());
