// A page's nodes and edges, and the questions that a reader asks of them. A box is [x, y, width, height].

const sheets = JSON.parse(byId("sheets").textContent);

for (const sheet of sheets) {
  sheet.nodeOfCell = new Map();
  for (const node of sheet.nodes) {
    Object.assign(node, { sheet, parent: sheet.nodes[node.parent], children: [], upstream: [], downstream: [] });
    node.parent?.children.push(node);
    for (const cell of node.cells) sheet.nodeOfCell.set(cell, node);
  }
  for (const edge of sheet.edges) {
    const [from, to] = [sheet.nodes[edge.from], sheet.nodes[edge.to]];
    Object.assign(edge, { sheet, from, to });
    for (const [start, end] of edge.twoWay && from !== to ? [[from, to], [to, from]] : [[from, to]]) {
      start.downstream.push({ edge, node: end });
      end.upstream.push({ edge, node: start });
    }
  }
  for (const step of sheet.tours.flatMap((tour) => tour.steps)) {
    step.edges = step.edges.map((place) => sheet.edges[place]);
    const ends = step.edges.flatMap((edge) => [edge.from, edge.to]);
    step.nodes = [...new Set([...ends, ...step.nodes.map((place) => sheet.nodes[place])])];
  }
}

const isLarge = (sheet) => sheet.nodes.length + sheet.edges.length > 600;

/** The nodes, with all that they contain. */
function withContent(nodes) {
  const all = new Set(nodes);
  for (const node of all) for (const child of node.children) all.add(child);
  return all;
}

/** All that can be reached from a node or its content, going `way`: "upstream" or "downstream". */
function reach(origin, way) {
  const own = withContent([origin]);
  const seen = new Set(own);
  const edges = new Set();
  for (const node of seen) {
    for (const hop of node[way]) {
      edges.add(hop.edge);
      seen.add(hop.node);
    }
  }
  return { nodes: [...seen].filter((node) => !own.has(node)), edges };
}

/** The fewest hops, as a list of {node, edge}; the first has no edge. Null if there is no way. */
function shortest(from, to, ways) {
  const goals = withContent([to]);
  const starts = [...withContent([from])].filter((node) => !goals.has(node));
  const arrivals = new Map(starts.map((node) => [node, { node }]));
  for (const [node, arrival] of arrivals) {
    if (goals.has(node)) {
      const stops = [];
      for (let stop = arrival; stop; stop = stop.before) stops.push(stop);
      return stops.reverse();
    }
    for (const hop of ways.flatMap((way) => node[way])) {
      if (!arrivals.has(hop.node)) arrivals.set(hop.node, { ...hop, before: arrival });
    }
  }
  return null;
}

/** Along the arrows if it can be; else the other way round; else whichever way they point. */
function pathBetween(from, to) {
  const attempts = [
    ["", from, to, ["downstream"]],
    ["The arrows lead only the other way.", to, from, ["downstream"]],
    ["No path follows the arrows. This one goes against some.", from, to, ["downstream", "upstream"]],
  ];
  for (const [note, ...search] of attempts) {
    const stops = shortest(...search);
    if (stops) return { stops, note };
  }
  return { stops: [], note: "Nothing connects these two." };
}

function leastBy(nodes, cost) {
  let best = { cost: Infinity };
  for (const node of nodes) if (cost(node) < best.cost) best = { node, cost: cost(node) };
  return best.node;
}

function boxAround(things) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { box: [x, y, width, height] } of things) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return [left, top, right - left, bottom - top];
}
