// For a game with no drawing of its own: its `draw` text or else its view, and a button for each move.

import { moveButton } from "../cards.js";
import { h } from "../dom.js";

const VIEW_BASICS = ["game", "options", "seat", "to_move"];
const EVENT_BASICS = ["turn", "seat", "move", "forced"];

const inWords = (value, isNested = false) => {
  if (value === null || value.length === 0) return "–";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object") return String(value);
  const parts = Object.entries(value).map(([key, item]) => (Array.isArray(value) ? "" : `${key}: `) + inWords(item, true));
  return isNested ? `(${parts.join(", ")})` : parts.join(", ");
};

const facts = (fields, basics) =>
  Object.entries(fields)
    .filter(([name]) => !basics.includes(name))
    .map(([name, value]) => [name[0]?.toUpperCase() + name.slice(1).replaceAll("_", " "), inWords(value)]);

const list = (view) =>
  h("dl", { class: "plain-view" }, facts(view, VIEW_BASICS).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));

const text = (lines) => h("pre", { class: "plain-text", tabindex: 0 }, lines.join("\n"));

const linesOf = (view) => view.$text.trimEnd().split(/ *\r?\n/);

export const showsSeatNumbers = true;

export const centre = ({ view }) => (view.$text === undefined ? list(view) : text(linesOf(view)));

/** In a replay the centre is a spectator's, so each seat adds what only it could see. */
export function seat({ view, seatViews }, n) {
  const own = seatViews[n];
  if (!own || view.seat !== null) return null;
  if (view.$text === undefined) return list(own);
  const lines = own.$text === undefined ? [] : linesOf(own).filter((line) => line && !linesOf(view).includes(line));
  return lines.length ? text(lines) : null;
}

export const controls = (scene) => scene.legal.map((move) => moveButton(scene, move, move));

export const describe = (event) => `chose “${event.move}”`;

export const aftermath = (event) => facts(event, EVENT_BASICS).map(([name, value]) => `${name}: ${value}.`).join(" ");
