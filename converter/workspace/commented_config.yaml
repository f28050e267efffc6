# Settings for drawd. Every key is optional, and options on the command line win over this file.
# Remove the `# ` before a key to use it. Paths start from the folder of this file.
version: 1

## Where the sources are. By default: this folder and all below it.
# folders:
#   - docs
#   - path: design            # a folder may have any of the keys below but `overrides`
#     out: site/design

## Which files a scan takes, written as in .gitignore. Hidden and git-ignored paths are always passed over.
# include: ["*.mmd", "diagrams/"]   # by default: every .mmd, .mermaid, .csv, .tsv, .yaml, .yml and .drawio
#                                   # Markdown is taken only if a pattern fits it, such as "*.md"
# exclude: ["drafts/"]

## Where the outputs go. By default: beside each source.
# out: build/diagrams

## The rest is shown with its defaults.
# export: [svg, png, link]    # what goes with each .drawio file; or `none`
# png_scale: 2
# theme: light
# encoding: utf-8             # of the sources, such as cp1252 for an older Excel's CSV
# keep_versions: 200          # generated ones for each source; labelled and hand-edited ones always stay

## For sources that do not say so themselves.
# layout:
#   direction: down           # down, right, up or left
#   arrangement: layered      # layered, tree, circle or force
#   node_gap: 40              # pixels between neighbours
#   rank_gap: 40              # pixels between rows

## What fails a diagram: `standard` only errors, `strict` also warnings, `showcase` also these budgets.
# profile: standard
# budgets:
#   crossings: 0
#   bends_per_edge: 2
#   bends: 8
#   node_gap: 40
#   container_gap: 20

## The link that opens a diagram in the editor. `page: 2` or `page: NAME` picks the page to start on.
# link:
#   editor: https://app.diagrams.net/
#   lightbox: false           # true opens the read-only viewer
#   dark: false

## Other settings for some of the sources. Where several fit, the later wins.
# overrides:
#   - match: "pipelines/**"
#     layout: {direction: right}
#     profile: strict
