// node mermaid_batch.mjs MERMAID_MODULE SOURCES OUT: Mermaid's best case for a batch, in one process.
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [module, sources, out] = process.argv.slice(2);
const { default: mermaid } = await import(pathToFileURL(module));
mkdirSync(out, { recursive: true });
for (const name of readdirSync(sources)) {
  const { svg } = await mermaid.render("diagram", readFileSync(`${sources}/${name}`, "utf8"));
  writeFileSync(`${out}/${name.replace(/mmd$/, "svg")}`, svg);
}
