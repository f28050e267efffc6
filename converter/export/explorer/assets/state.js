// What is shown. It is all in the address, so every view has a link and Back goes back.

/** Besides `sheet` and `kinds`, one of: `node` with `only`; `from` with `to`; `tour` with `step`; `listsTours`. */
let state = null;

function stateFromAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const named = (things, key) => things.find((thing) => thing.address === asked.get(key));
  const holds = (sheet) => named(sheet.nodes, "node") ?? named(sheet.nodes, "from") ?? named(sheet.tours, "tour");
  const sheet = named(sheets, "page") ?? sheets.find(holds) ?? sheets[0];
  const kinds = asked.getAll("kind").filter((kind) => sheet.nodes.some((node) => node.kind === kind));
  const [node, from, to] = ["node", "from", "to"].map((key) => named(sheet.nodes, key));
  const tour = named(sheet.tours, "tour");
  if (tour) {
    const step = Math.min(Math.max(parseInt(asked.get("step"), 10) || 1, 1), tour.steps.length) - 1;
    return { sheet, kinds, tour, step };
  }
  if (from && from !== to && (to || !asked.has("to"))) return { sheet, kinds, from, to };
  if (node) return { sheet, kinds, node, only: ["upstream", "downstream"].find((way) => way === asked.get("only")) };
  const isStale = ["node", "from", "tour"].some((key) => asked.has(key)) || (asked.has("page") && !named(sheets, "page"));
  return { sheet, kinds, isStale, listsTours: asked.has("tours") };
}

function addressOf({ sheet, kinds, node, only, from, to, tour, step, listsTours }) {
  const pairs = Object.entries({
    page: sheets.length > 1 && sheet.address,
    node: node?.address,
    only,
    from: from?.address,
    to: to?.address,
    tour: tour?.address,
    step: tour && step + 1,
    tours: listsTours && "all",
  });
  return `#${new URLSearchParams([...pairs, ...kinds.map((kind) => ["kind", kind])].filter(([, value]) => value))}`;
}

function setState(next) {
  const before = state;
  state = next;
  dispatchEvent(new CustomEvent("statechange", { detail: before }));
}

/** The page and its filter stay unless `wanted` says otherwise. */
function go(wanted = {}) {
  const sheet = wanted.sheet ?? (wanted.node ?? wanted.from)?.sheet ?? state.sheet;
  const next = { kinds: sheet === state.sheet ? state.kinds : [], ...wanted, sheet };
  const address = addressOf(next);
  const isNextStep = next.tour && next.tour === state.tour;
  setState(next);
  if (address !== (location.hash || "#")) history[isNextStep ? "replaceState" : "pushState"](null, "", address);
}

/** Selects a node or, if a path is being asked for, ends that there. */
function choose(node, endsPath = false) {
  const from = state.from && !state.to ? state.from : endsPath && (state.node ?? state.from);
  go(from && from !== node && from.sheet === node.sheet ? { from, to: node } : { node });
}

function showOnly(way) {
  if (state.node) go({ node: state.node, only: state.only === way ? undefined : way });
}

function stepBy(steps) {
  if (state.tour.steps[state.step + steps]) go({ tour: state.tour, step: state.step + steps });
}

function openTours() {
  const tours = sheets.flatMap((sheet) => sheet.tours.map((tour) => ({ sheet, tour, step: 0 })));
  if (tours.length) go(tours.length === 1 ? tours[0] : { listsTours: true });
}
