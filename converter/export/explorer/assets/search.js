// Searches the nodes and the labelled edges of all pages, whatever the letter case and accents.

const MOST_HITS = 50;

const query = byId("query");
const search = { hits: [], active: 0 };

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** Best first: the whole name, its start, any part of it, then rows, tooltips and kinds. This page leads. */
function findAll(text) {
  const words = folded(text).split(/\s+/).filter(Boolean);
  const phrase = words.join(" ");
  const endsPath = state.from && !state.to;
  const things = endsPath ? state.sheet.nodes : sheets.flatMap((sheet) => [...sheet.nodes, ...sheet.edges]);
  const ranked = [];
  for (const thing of things) {
    thing.folded ??= [thing.name ?? "", [thing.name, thing.rows, thing.tooltip, thing.kind].join(" ")].map(folded);
    const [name, all] = thing.folded;
    if (!words.every((word) => all.includes(word))) continue;
    const fit = [name === phrase, name.startsWith(phrase), name.includes(phrase), true].indexOf(true);
    ranked.push({ thing, rank: 4 * fit + (thing.sheet === state.sheet ? 0 : 2) + (thing.from ? 1 : 0) });
  }
  return ranked.sort((a, b) => a.rank - b.rank).map(({ thing }) => thing);
}

function withMatchMarked(name, text) {
  const [start, length] = [folded(name).indexOf(folded(text)), folded(text).length];
  if (start < 0 || folded(name).length !== name.length) return [name];
  return [name.slice(0, start), make("mark", {}, name.slice(start, start + length)), name.slice(start + length)];
}

function hitRow(thing, place, text) {
  const what = thing.from ? edgeName(thing) : (thing.kind ?? thing.parent?.name);
  const detail = [what, thing.sheet !== state.sheet && thing.sheet.name].filter(Boolean).join(" · ");
  const attributes = { id: `hit-${place}`, class: "row", role: "option", click: () => takeHit(thing) };
  return make("li", attributes, make("span", {}, withMatchMarked(thing.name, text)), make("small", {}, detail));
}

function showHits() {
  const text = query.value.trim();
  const all = text ? findAll(text) : [];
  search.hits = all.slice(0, MOST_HITS);
  byId("hits").replaceChildren(...search.hits.map((thing, place) => hitRow(thing, place, text)));
  const shown = all.length > MOST_HITS ? `The first ${MOST_HITS} of ` : "";
  byId("hit-count").textContent = all.length ? shown + counted(all.length, "result") : "Nothing found";
  byId("found").hidden = !text;
  query.setAttribute("aria-expanded", Boolean(text));
  activateHit(0);
  lightUp(all.length ? untoned(all.filter((thing) => thing.sheet === state.sheet)) : spotlightOf(state).tones);
}

function activateHit(place) {
  const rows = [...byId("hits").children];
  search.active = (place + rows.length) % rows.length;
  rows.forEach((each, own) => each.setAttribute("aria-selected", own === search.active));
  rows[search.active]?.scrollIntoView({ block: "nearest" });
  if (rows.length) query.setAttribute("aria-activedescendant", rows[search.active].id);
  else query.removeAttribute("aria-activedescendant");
}

function takeHit(thing) {
  stage.focus();
  if (!thing.from) choose(thing);
  else go(thing.from === thing.to ? { node: thing.from } : { from: thing.from, to: thing.to });
}

query.addEventListener("input", showHits);
query.addEventListener("blur", () => {
  if (!query.value) return;
  query.value = "";
  showHits();
});
byId("found").addEventListener("mousedown", (event) => event.preventDefault()); // the focus stays in the box

query.addEventListener("keydown", (event) => {
  const act = {
    ArrowDown: () => activateHit(search.active + 1),
    ArrowUp: () => activateHit(search.active - 1),
    Enter: () => search.hits.length && takeHit(search.hits[search.active]),
    Escape: () => stage.focus(),
  }[event.key];
  if (!act || event.isComposing) return;
  event.preventDefault();
  act();
});
