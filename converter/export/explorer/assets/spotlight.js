// What the state picks out: `tones` for `lightUp`, the nodes to ring, and the things to bring into view.

function spotlightOf({ sheet, kinds, node, only, from, to, tour, step }) {
  if (tour) {
    const { nodes, edges } = tour.steps[step];
    const ends = new Set(edges.flatMap((edge) => [edge.from, edge.to]));
    return trail(nodes, edges, nodes.filter((each) => !ends.has(each)));
  }
  if (to) {
    const { stops } = pathBetween(from, to);
    const edges = stops.slice(1).map((stop) => stop.edge);
    return trail([from, to, ...stops.map((stop) => stop.node)], edges, [from, to]);
  }
  const passes = (each) => !kinds.length || kinds.includes(each.kind);
  if (node) return surroundings(node, only, passes);
  const chosen = from ? [from] : [];
  if (!kinds.length) return { tones: null, chosen, inView: chosen };
  const edges = sheet.edges.filter((edge) => passes(edge.from) && passes(edge.to));
  return { tones: untoned([...sheet.nodes.filter(passes), ...edges]), chosen, inView: chosen };
}

const untoned = (things) => new Map([...things].map((thing) => [thing, ""]));

function trail(nodes, edges, chosen) {
  const tones = untoned(nodes);
  for (const edge of edges) tones.set(edge, "downstream");
  return { tones, chosen, inView: [...nodes, ...edges] };
}

function surroundings(node, only, passes) {
  const tones = untoned(withContent([node]));
  for (const way of only ? [only] : ["upstream", "downstream"]) {
    const { nodes, edges } = reach(node, way);
    for (const each of withContent(nodes.filter(passes))) tones.set(each, "");
    for (const edge of edges) {
      if (tones.has(edge.from) && tones.has(edge.to)) tones.set(edge, tones.has(edge) ? "both" : way);
    }
  }
  return { tones, chosen: [node], inView: only ? [...tones.keys()] : [node] };
}
