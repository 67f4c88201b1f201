/** An element. Children that are strings become text, so nothing is ever parsed as markup. */
export const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const byId = (id) => document.getElementById(id);

export const count = (n, thing) => `${n} ${thing}${n === 1 ? "" : "s"}`;

export const ordinal = (n) => n + (["st", "nd", "rd"][n - 1] ?? "th");

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Shows what went wrong, or without an error clears it. */
export function report(error) {
  byId("trouble").textContent = error?.message ?? "";
  byId("trouble").hidden = !error;
}
