# What `make watch` follows. `drawd init` writes a config that explains every key.
version: 1
folders: [samples]
export: [svg, png, link]
theme: light
