import { back, card, hand, heap, hiddenHand, moveButton, playing } from "../cards.js";
import { count, h } from "../dom.js";

const TOKENS = { classic: [10, 1], party: [20, 10, 1] };
const NAMES = { pink: "pink llama" };

const nameOf = (value) => NAMES[value] ?? value.replace("+", " plus");

function face(value, options) {
  const number = Number.parseInt(value, 10);
  const look = number ? `value-${number}` : `animal ${value}`;
  return card(number ? value : "L", { name: nameOf(value), look, ...options });
}

function tokens(score, edition) {
  let left = score;
  const stacks = TOKENS[edition].map((worth) => {
    const held = Math.floor(left / worth);
    left %= worth;
    const token = () => h("i", { class: `token worth-${worth}` }, worth);
    return held > 0 && h("span", { class: "tokens" }, Array.from({ length: held }, token));
  });
  return h("span", { class: "purse", "aria-hidden": true }, stacks);
}

export function seat(scene, n) {
  const { view, hands, legal } = scene;
  const own = n === view.to_move && legal.length > 0;
  const held = (value) => face(value, own ? playing(scene, `play ${value}`, `Play ${nameOf(value)}`) : {});
  return [
    h(
      "div",
      { class: `holding${view.quit[n] ? " quit" : ""}${own ? " choosing" : ""}` },
      hands[n] ? hand(hands[n].map(held)) : hiddenHand(view.hand_sizes[n]),
    ),
    h(
      "div",
      { class: "plate" },
      view.quit[n] && h("span", { class: "tag" }, "Quit"),
      h("span", {}, `${count(view.hand_sizes[n], "card")},`),
      h("span", {}, count(view.scores[n], "point")),
      tokens(view.scores[n], view.options.edition),
    ),
  ];
}

export function centre(scene) {
  const { stock, discards } = scene.view;
  return [
    heap("Stock", stock, back(playing(scene, "draw", "Draw from the stock"))),
    heap("Discards", discards.length, discards.slice(-3).map((value) => face(value))),
  ];
}

export const controls = (scene) => [
  moveButton(scene, "draw", "Draw a card"),
  moveButton(scene, "quit", "Quit the round"),
];

export function prompt({ legal, events, view, names }) {
  const sinceOwnMove = events.slice(Math.max(0, events.findLastIndex(({ seat }) => seat === view.seat)));
  const ended = sinceOwnMove.findLast((event) => event.round_end);
  const advice = legal[0].startsWith("play") ? "Play a raised card." : "None of your cards fits.";
  return ended ? `${aftermath(ended, names)} ${advice}` : advice;
}

export function describe({ move }) {
  return { draw: "drew a card", quit: "quit the round" }[move] ?? `played a ${nameOf(move.split(" ")[1])}`;
}

export function aftermath({ round_end: end }, names) {
  if (!end) return "";
  const how = end.went_out === null ? "everyone quit" : `${names[end.went_out]} went out`;
  const token = end.token_returned ? ` and gave back ${count(end.token_returned, "point")}` : "";
  return `Round ${end.round} is over: ${how}${token}.`;
}

export function sheet({ view, events, names }) {
  const row = (label, cells) =>
    h("tr", {}, h("th", { scope: "row" }, label), cells.map((cell) => h("td", { class: "number" }, cell)));
  const change = (end, n) => {
    if (n !== end.went_out) return `+${end.points[n]}`;
    return end.token_returned ? `out −${end.token_returned}` : "out";
  };
  const ends = events.flatMap((event) => event.round_end ?? []);
  return [
    h("h2", {}, "Scores"),
    h(
      "div",
      { class: "scroll score-sheet", tabindex: 0, role: "group", "aria-label": "Scores by round" },
      h(
        "table",
        {},
        h("thead", {}, h("tr", {}, h("th", {}, "Round"), names.map((name) => h("th", { class: "number", title: name }, name)))),
        h("tbody", {}, ends.map((end) => row(end.round, names.map((_, n) => change(end, n))))),
        h("tfoot", {}, row("Total", view.scores)),
      ),
    ),
    h("p", { class: "fine" }, `This is round ${view.round}. The match ends at ${count(view.options.target_score, "point")}. Lowest wins.`),
  ];
}
