// The half of editor.py that runs in the editor's page.
window.driver = (() => {
  let ui;

  function textOf(node) {
    const html = node.querySelector("foreignObject > div");
    if (html) return html.innerText;
    return Array.from(node.querySelectorAll("text"), (line) => line.textContent).join("\n");
  }

  function screenBoxOf(node) {
    const range = document.createRange();
    const texts = document.createNodeIterator(node, NodeFilter.SHOW_TEXT);
    let box = null;
    for (let text; (text = texts.nextNode()); ) {
      range.selectNodeContents(text);
      const { x, y, width, height } = range.getBoundingClientRect();
      if (width === 0) continue;
      const part = new mxRectangle(x, y, width, height);
      box ? box.add(part) : (box = part);
    }
    return box;
  }

  function unknownNames({ shape, startArrow, endArrow }) {
    const arrows = [startArrow, endArrow].filter((name) => name && name !== "none" && !mxMarker.markers[name]);
    const drawable = mxCellRenderer.defaultShapes[shape] || mxStencilRegistry.getStencil(shape);
    return !shape || drawable ? arrows : [shape, ...arrows];
  }

  function describePage(page) {
    ui.selectPage(page, true);
    const { view } = ui.editor.graph;
    view.scaleAndTranslate(1, view.translate.x, view.translate.y);
    // The lightbox moves the whole drawing with CSS instead.
    const origin = ui.editor.graph.useCssTransforms ? new mxPoint() : view.translate;
    const onPage = ({ x, y }) => [x - origin.x, y - origin.y];
    const fromScreen = view.getDrawPane().getScreenCTM().inverse();
    const drawn = { name: page.getName(), boxes: {}, routes: {}, texts: {}, text_boxes: {}, unknown: [] };
    for (const state of view.getStates().getValues()) {
      const { id, vertex, edge } = state.cell;
      if (!vertex && !edge) continue;
      drawn.unknown.push(...unknownNames(state.style));
      if (vertex) drawn.boxes[id] = [...onPage(state), state.width, state.height];
      else drawn.routes[id] = state.absolutePoints.map(onPage);
      const box = state.text?.node && screenBoxOf(state.text.node);
      if (!box) continue;
      drawn.texts[id] = textOf(state.text.node);
      drawn.text_boxes[id] = [...onPage(new DOMPoint(box.x, box.y).matrixTransform(fromScreen)), box.width, box.height];
    }
    return drawn;
  }

  const errors = () => (ui.dialogs ?? []).map((dialog) => dialog.container.innerText.trim());

  return {
    attach() {
      window.Draw?.loadPlugin((editorUi) => (ui = editorUi));
      // The editor fetches its further shapes after it has started.
      return Boolean(ui && mxCellRenderer.defaultShapes["mxgraph.basic.rect"]);
    },
    open(xml) {
      ui.getCurrentFile()?.setModified(false);
      ui.fileLoaded(null, true);
      while (ui.dialogs?.length) ui.hideDialog();
      try {
        ui.openLocalFile(xml, "test.drawio", true);
      } catch (failure) {
        ui.handleError(failure);
      }
    },
    settled: () => ui.getCurrentFile() != null || errors().length > 0,
    errors,
    describe() {
      const shown = ui.currentPage;
      const pages = ui.pages.map(describePage);
      ui.selectPage(shown, true);
      return pages;
    },
    run: (action) => action(ui, ui.editor.graph, (id) => ui.editor.graph.model.getCell(id)),
    save: () => ui.getCurrentFile().createData(),
  };
})();
