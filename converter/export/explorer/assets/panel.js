// The panel, which says in words what the picture shows. A control's `data-key` lets it keep the focus.

const MOST_ROWS = 200;
const MOST_PROGRESS_MARKS = 40;

function showPanel() {
  const panel = byId("panel");
  const hadFocus = panel.contains(document.activeElement);
  const focusKey = document.activeElement?.dataset.key;
  const content = panelContent();
  panel.hidden = !content;
  panel.replaceChildren();
  if (content) fill(panel, {}, content.parts);
  speak(content?.spoken ?? state.sheet.name);
  if (hadFocus) (panel.querySelector(`[data-key="${focusKey}"]`) ?? (content ? panel : stage)).focus();
}

function panelContent() {
  if (state.tour) return tourPanel(state);
  if (state.to) return pathPanel(state);
  if (state.node) return nodePanel(state);
  if (state.listsTours) return toursPanel();
  if (state.from) return notice("Path", `From ${state.from.name}`, "Choose where it ends, in the picture or by search.");
  if (state.isStale) return notice("Link", "Not found", "What this link leads to has been renamed or removed.");
  return null;
}

function heading(eyebrow, title) {
  const titles = make("div", {}, make("p", { class: "eyebrow" }, eyebrow), make("h2", { id: "panel-title" }, title));
  return make("header", {}, titles, button({ "aria-label": "Close", title: "Close (Esc)", click: () => go() }, "×"));
}

const note = (text) => text && make("p", { class: "note" }, text);
const actions = (...buttons) => make("div", { class: "actions" }, buttons);
const action = (key, attributes, ...words) => button({ class: "worded", "data-key": key, ...attributes }, ...words);
const notice = (eyebrow, title, text) => ({ parts: [heading(eyebrow, title), note(text)], spoken: `${title}. ${text}` });
const edgeName = (edge) => `${edge.from.name} ${edge.twoWay ? "↔" : "→"} ${edge.to.name}`;

function row(name, detail, click) {
  const texts = [make("span", {}, name), detail && make("small", {}, detail)];
  return make("li", {}, button({ class: "row", title: [name, detail].filter(Boolean).join(": "), click }, texts));
}

function hopRows(hops) {
  const rows = hops.slice(0, MOST_ROWS).map(({ node, edge }) => row(node.name, edge?.name, () => go({ node })));
  return [...rows, hops.length > MOST_ROWS && make("li", { class: "row note" }, `and ${hops.length - MOST_ROWS} more`)];
}

function hopList(title, tone, hops) {
  return hops.length > 0 && make("section", {}, make("h3", { class: tone }, title), make("ul", {}, hopRows(hops)));
}

function linkRow(link) {
  const sheet = typeof link === "number" && sheets[link];
  const attributes = sheet ? { href: `#page=${encodeURIComponent(sheet.address)}` } : { href: link, target: "_blank" };
  const texts = [make("span", {}, sheet ? sheet.name : link), make("small", {}, sheet ? "page" : "link")];
  return make("li", {}, make("a", { class: "row", rel: "noreferrer", ...attributes }, texts));
}

function nodePanel({ node, only }) {
  const [upstream, downstream] = ["upstream", "downstream"].map((way) => reach(node, way).nodes.length);
  const toggle = (way, title, count) => {
    const attributes = { class: `worded ${way}`, "aria-pressed": only === way, click: () => showOnly(way) };
    return action(way, attributes, title, make("b", {}, `${count}`));
  };
  const isOneWay = (hop) => !hop.edge.twoWay;
  const place = [node.kind, node.parent && `in ${node.parent.name}`].filter(Boolean).join(" ");
  const parts = [
    heading(place, node.name),
    note(node.tooltip),
    node.links && make("ul", { class: "links" }, node.links.map(linkRow)),
    actions(toggle("upstream", "Upstream", upstream), toggle("downstream", "Downstream", downstream)),
    hopList("From", "upstream", node.upstream.filter(isOneWay)),
    hopList("To", "downstream", node.downstream.filter(isOneWay)),
    hopList("Both ways", "", node.downstream.filter((hop) => hop.edge.twoWay)),
    hopList("Contains", "", node.children.map((child) => ({ node: child }))),
    actions(action("path", { click: askForPath }, "Find a path to…")),
  ];
  return { parts, spoken: `${node.name}, selected. ${upstream} upstream, ${downstream} downstream.` };
}

function askForPath(event) {
  if (!state.node) return;
  go({ from: state.node });
  if (event?.pointerType !== "touch") byId("query").focus(); // a phone's keyboard would hide the picture
}

function pathPanel({ from, to }) {
  const { stops, note: remark } = pathBetween(from, to);
  const parts = [
    heading(stops.length ? `Path of ${counted(stops.length - 1, "edge")}` : "No path", `${from.name} to ${to.name}`),
    note(remark),
    stops.length > 0 && make("ol", { class: "stops" }, hopRows(stops)),
    actions(action("swap", { click: () => go({ from: to, to: from }) }, "Swap the ends")),
  ];
  return { parts, spoken: `${remark} ${stops.map((stop) => stop.node.name).join(", then ")}` };
}

function tourPanel({ tour, step }) {
  const { text, nodes, edges } = tour.steps[step];
  const story = text || (edges.length ? edges.map(edgeName) : nodes.map((node) => node.name)).join("\n");
  const count = tour.steps.length;
  const marks = Math.min(count, MOST_PROGRESS_MARKS);
  const mark = (_, place) => make("span", { class: place / marks <= step / count ? "done" : null });
  const isLast = step === count - 1;
  const onward = { class: "worded primary", click: () => (isLast ? endTour() : stepBy(1)) };
  const parts = [
    heading(`Step ${step + 1} of ${count}`, tour.name),
    make("div", { class: "progress" }, Array.from({ length: marks }, mark)),
    actions(
      action("back", { "aria-disabled": step === 0, click: () => stepBy(-1) }, "Back"),
      action("next", onward, isLast ? "Done" : "Next"),
    ),
    make("p", { class: "story" }, story),
  ];
  return { parts, spoken: `Step ${step + 1} of ${count}. ${story}` };
}

function endTour() {
  go();
  fitAll(true);
}

function toursPanel() {
  const rows = sheets.flatMap((sheet) =>
    sheet.tours.map((tour) => {
      const detail = [sheet !== state.sheet && sheet.name, counted(tour.steps.length, "step")].filter(Boolean);
      return row(tour.name, detail.join(", "), () => go({ sheet, tour, step: 0 }));
    }),
  );
  return { parts: [heading("", "Tours"), make("ul", {}, rows)], spoken: counted(rows.length, "tour") };
}
