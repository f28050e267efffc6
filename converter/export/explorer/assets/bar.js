// The controls around the stage: pages, kinds, zoom, tours, light and dark, and help.

const ZOOM_STEP = 1.4;

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
let overrulesSystem = false;

const isNight = () => systemIsDark.matches !== overrulesSystem;

function toggleNight() {
  overrulesSystem = !overrulesSystem;
  dispatchEvent(new Event("nightchange"));
}

systemIsDark.addEventListener("change", () => {
  overrulesSystem = false;
  dispatchEvent(new Event("nightchange"));
});

const pageButtons = sheets.length > 1 ? sheets.map((sheet) => button({ click: () => go({ sheet }) }, sheet.name)) : [];

function markPage() {
  pageButtons.forEach((each, place) => {
    if (sheets[place] !== state.sheet) return each.removeAttribute("aria-current");
    each.setAttribute("aria-current", "page");
    each.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}

function listKinds() {
  const nodesByKind = new Map();
  for (const node of state.sheet.nodes.filter((each) => each.kind)) {
    if (!nodesByKind.has(node.kind)) nodesByKind.set(node.kind, []);
    nodesByKind.get(node.kind).push(node);
  }
  const chips = [...nodesByKind].map(([kind, nodes]) => {
    const attributes = { value: kind, click: () => toggleKind(kind) };
    return button(attributes, swatchOf(nodes[0]), kind, make("small", {}, `${nodes.length}`));
  });
  byId("kinds").replaceChildren(...chips);
  byId("kinds").hidden = !chips.length;
}

function swatchOf(node) {
  const paint = (name) => picture.cells[node.cells[0]].querySelector(`[${name}^="#"]`)?.getAttribute(name) ?? "";
  const swatch = make("span", { class: "swatch" });
  Object.assign(swatch.style, { background: paint("fill"), borderColor: paint("stroke") });
  return swatch;
}

/** A path or a tour shows its own nodes, whatever their kinds, so it gives way. */
function toggleKind(kind) {
  const kinds = state.kinds.includes(kind) ? state.kinds.filter((each) => each !== kind) : [...state.kinds, kind];
  go({ kinds, node: state.node, only: state.only });
}

function markKinds() {
  for (const chip of byId("kinds").children) chip.setAttribute("aria-pressed", state.kinds.includes(chip.value));
}

function startTours() {
  openTours();
  byId("panel").querySelector(".primary, .row")?.focus();
}

addEventListener("cameramove", () => {
  const level = `${Math.max(1, Math.round(camera.scale * 100))}%`;
  if (byId("zoom-level").textContent !== level) byId("zoom-level").textContent = level;
});

fill(byId("pages"), {}, pageButtons);
byId("open-tours").hidden = !sheets.some((sheet) => sheet.tours.length);

for (const [id, click] of Object.entries({
  "open-tours": startTours,
  night: toggleNight,
  "open-help": () => byId("help").showModal(),
  "close-help": () => byId("help").close(),
  "zoom-out": () => zoomBy(1 / ZOOM_STEP),
  "zoom-level": () => zoomBy(1 / camera.scale),
  "zoom-in": () => zoomBy(ZOOM_STEP),
  "zoom-fit": () => fitAll(true),
})) {
  byId(id).addEventListener("click", click);
}
