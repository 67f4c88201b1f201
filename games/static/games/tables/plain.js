// For a game with no drawing of its own: its view as a list, and its moves as buttons.

import { card, hand, moveButton } from "../cards.js";
import { h } from "../dom.js";

const SHOWN_ELSEWHERE = ["game", "options", "seat", "to_move", "hand"];

export const seat = ({ hands }, n) => hands[n] && hand(hands[n].map((name) => card(name)));

export function centre({ view }) {
  const facts = Object.entries(view).filter(([name]) => !SHOWN_ELSEWHERE.includes(name));
  const row = ([name, value]) => [h("dt", {}, name), h("dd", {}, JSON.stringify(value))];
  return h("dl", { class: "plain-view" }, facts.map(row));
}

export const controls = (scene) => scene.legal.map((move) => moveButton(scene, move, move));

export const describe = (event) => `chose “${event.move}”`;
