// The pieces that a game's drawing is made of.

import { count, h } from "./dom.js";

const MOST_BACKS = 10;

/** A card's face. With `onclick` it is a button; any other keys become attributes. */
export function card(text, { name = text, look = "", onclick, ...attributes } = {}) {
  const shared = { class: `card ${look}`, "aria-label": name, ...attributes };
  const face = [h("span", { class: "index" }, text), h("span", { class: "pip" }, text)];
  return onclick ? h("button", { onclick, ...shared }, face) : h("span", { role: "img", ...shared }, face);
}

export const back = (options) => card("", { name: "Face-down card", look: "back", ...options });

export const gap = () => card("", { name: "No card", look: "gap" });

export const hand = (cards) => h("div", { class: "hand" }, cards);

export function hiddenHand(size) {
  const backs = Array.from({ length: Math.min(size, MOST_BACKS) }, () => back());
  return h("div", { class: "hand hidden", role: "img", "aria-label": count(size, "hidden card") }, backs);
}

/** A heap in the centre of the table; the last of `cards` lies on top. */
export function heap(label, size, cards) {
  return h(
    "figure",
    { class: "heap" },
    h("div", { class: "spread" }, size ? cards : gap()),
    h("figcaption", {}, `${label} `, h("b", {}, size)),
  );
}

/** What makes a card play `move`, if that is legal now. */
export function playing(scene, move, name) {
  return scene.legal.includes(move) ? { name, "data-move": move, onclick: () => scene.play(move) } : {};
}

export function moveButton(scene, move, label, attributes = {}) {
  const disabled = scene.legal.includes(move) ? null : "";
  const onclick = () => scene.play(move);
  return h("button", { class: "button", "data-move": move, disabled, onclick, ...attributes }, label);
}
