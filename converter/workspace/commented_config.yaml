# Settings for drawd. Every key is optional, and options on the command line win over this file.
# Remove the `# ` before a key to use it. Paths start from the folder of this file.
version: 1

## Where the sources are. By default: this folder and all below it.
# folders:
#   - docs
#   - path: design            # a folder may have any of the keys below but `overrides`
#     out: site/design

## Which files a scan takes, written as in .gitignore. Hidden and git-ignored paths are always passed over.
# include: ["*.mmd", "diagrams/"]   # by default: every .mmd, .mermaid, .csv, .tsv, .yaml, .yml, .xml and .drawio
#                                   # Markdown is taken only if a pattern fits it, such as "*.md"
# exclude: ["drafts/"]

## Where the outputs go. By default: beside each source.
# out: build/diagrams

## The rest is shown with its defaults.
# export: [svg, png, link]    # also pdf, gif, html, drawio.svg and drawio.png; or `none`
# png_scale: 2
# png_background: page        # or transparent, or a colour such as "#f6f8fa"
# theme: light                # one of `drawd themes`, or a file such as themes/mine.json
# icons: []                   # your own icon libraries, such as [icons/acme.yaml, icons/from-drawio.xml]
# legend: false               # a key to the kinds of nodes in use
# encoding: utf-8             # of the sources, such as cp1252 for an older Excel's CSV
# timeout: 60                 # seconds that one source may take while watching
# keep_versions: 200          # generated ones for each source; labelled and hand-edited ones always stay

## For sources that do not say so themselves.
# layout:
#   direction: down           # down, right, up or left
#   arrangement: layered      # layered, tree, circle or force
#   node_gap: 40              # pixels between neighbours
#   rank_gap: 40              # pixels between rows
#   xml: keep                 # XML sources: `keep` their geometry, `reroute` the edges, or `relayout` all

## What fails a diagram: `standard` only errors, `strict` also warnings, `showcase` also these budgets.
# profile: standard
# budgets:
#   crossings: 0
#   bends_per_edge: 2
#   bends: 8
#   node_gap: 40
#   container_gap: 20

## Architecture rules. A diagram that breaks one fails, and so does one that lacks a fact that a rule needs.
# rules:
#   require: []               # such as [owner], or [{fields: tier, of: {kind: service}, values: [1, 2, 3]}]
#   forbid: []                # such as [{from: {kind: frontend}, to: {kind: database}, transitive: false}]
#   no_cycles: false
#   no_unconnected: false
#   deployment: false         # owners, one region each, private databases, labels on edges across boundaries

## Spreadsheets with headers of your own, such as {from: Caller, to: [Callee, Used system], label: Protocol}.
# columns: {}

## The largest source that is read.
# limits:
#   source_mb: 10
#   nodes: 10000              # on a page, containers included
#   edges: 20000              # on a page
#   rows: 20000               # of all the classes or tables on a page
#   nesting: 64               # containers within containers; at most 128
#   label: 10000              # the characters of one label
#   expanded_mb: 30           # what a file's aliases, templates or compressed pages come to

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
