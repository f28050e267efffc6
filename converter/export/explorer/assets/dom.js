// Making elements. Text only ever enters the page as text nodes.

const byId = (id) => document.getElementById(id);
const stage = byId("stage");
const board = byId("board");

/** An attribute whose value is a function is a listener. Null and false are left out, among children too. */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null) element.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

const make = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const makeSvg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const button = (attributes, ...children) => make("button", { type: "button", ...attributes }, ...children);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** For screen readers. */
function speak(text) {
  byId("spoken").textContent = text;
}
