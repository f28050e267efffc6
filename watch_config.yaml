# What `make watch` follows. `drawd init` writes a config that explains every key.
version: 1
folders: [samples]
include: ["*"] # every source; without a pattern that fits it, Markdown is left out
export: [svg, png, link]
theme: light
