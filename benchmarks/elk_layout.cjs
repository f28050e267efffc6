// node elk_layout.cjs ELKJS_FOLDER GRAPH.json: prints the seconds of one layout, after a small one to warm up.
const fs = require("fs");
const ELK = require(`${process.argv[2]}/lib/elk.bundled.js`);

(async () => {
  const elk = new ELK();
  await elk.layout({ id: "root", children: [{ id: "a", width: 10, height: 10 }] });
  const graph = JSON.parse(fs.readFileSync(process.argv[3], "utf8"));
  const started = performance.now();
  await elk.layout(graph);
  console.log((performance.now() - started) / 1000);
})();
