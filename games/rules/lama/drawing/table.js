import { back, card, hand, heap, hiddenHand, moveButton, playing } from "../cards.js";
import { count, h } from "../dom.js";

const TOKENS = { classic: [10, 1], party: [20, 10, 1] };
const NAMES = { pink: "pink llama" };

const PARTY = "In the Party Edition, a plus card gives another turn. The pink llama goes on any card, and makes llamas cost 20.";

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

/** The end of the round that is on the table, if it has ended. */
function endOf({ view, events }) {
  const end = events.at(-1)?.round_end;
  return end?.round === view.round ? end : null;
}

function cost(end, n) {
  if (n !== end.went_out) return `Costs ${end.points[n]}`;
  return end.token_returned ? `Out, gives back ${end.token_returned}` : "Out";
}

export function seat(scene, n) {
  const { view, seatViews, legal } = scene;
  const [own, end] = [n === view.to_move && legal.length > 0, endOf(scene)];
  const held = (value) => face(value, own ? playing(scene, `play ${value}`, `Play ${nameOf(value)}`) : {});
  const cards = end?.hands?.[n] ?? seatViews[n]?.hand;
  return [
    h(
      "div",
      { class: `holding${view.quit[n] && !end ? " quit" : ""}${own ? " choosing" : ""}` },
      cards ? hand(cards.map(held)) : hiddenHand(view.hand_sizes[n]),
    ),
    h(
      "div",
      { class: "plate" },
      end ? h("span", { class: "tag bright cost" }, cost(end, n)) : h("span", {}, `${count(view.hand_sizes[n], "card")} ·`),
      view.quit[n] && !end && h("span", { class: "tag" }, "Quit"),
      h("span", { class: "score" }, `Score ${view.scores[n]}`),
      tokens(view.scores[n], view.options.edition),
    ),
  ];
}

export function heading(scene) {
  const { options, round } = scene.view;
  const edition = options.edition === "party" ? "Party Edition · " : "";
  return `${edition}${endOf(scene) ? "The end of round" : "Round"} ${round} · to ${options.target_score}`;
}

export const current = ({ view, events }) =>
  events.slice(events.findLastIndex(({ round_end: end }) => end?.round < view.round) + 1);

/** The move that ends a round also deals the next, so no view shows that end. */
export const hasInterlude = (event) => "first_discard" in event;

export function interlude({ view, seatViews }, { seat: mover, move, round_end: end }) {
  const played = move.split(" ").slice(1);
  const gone = (n) => played.length > 0 && n === mover;
  const ended = {
    to_move: null,
    scores: end.scores,
    discards: [...view.discards, ...played],
    hand_sizes: view.hand_sizes.map((size, n) => (gone(n) ? 0 : size)),
  };
  return { view: { ...view, ...ended }, seatViews: seatViews.map((own, n) => (gone(n) ? { hand: [] } : own)), hold: "Next round" };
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
  const last = events.at(-1);
  const advice = legal[0].startsWith("play") ? "Play a raised card." : "None of your cards fits.";
  if (last?.seat === view.seat && givesAnotherTurn(last)) return `A plus card gives another turn. ${advice}`;
  // With a clock running, the round's end was not held.
  const sinceOwnMove = events.slice(Math.max(0, events.findLastIndex(({ seat }) => seat === view.seat)));
  const ended = sinceOwnMove.findLast((event) => event.round_end);
  return ended ? `${aftermath(ended, names)} ${advice}` : advice;
}

const givesAnotherTurn = ({ move, round_end: end }) => move.endsWith("+") && !end;

export function describe(event) {
  const played = () => `played a ${nameOf(event.move.split(" ")[1])}${givesAnotherTurn(event) ? ", for another turn" : ""}`;
  return { draw: "drew a card", quit: "quit the round" }[event.move] ?? played();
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
        h("thead", {}, h("tr", {}, h("th", {}, "Round"), names.map((name) => h("th", { class: "number name" }, name)))),
        h("tbody", {}, ends.map((end) => row(end.round, names.map((_, n) => change(end, n))))),
        h("tfoot", {}, row("Total", view.scores)),
      ),
    ),
    h("p", { class: "fine" }, `The match ends at ${count(view.options.target_score, "point")}, and the lowest score wins. A hand costs each of its values once.`),
    view.options.edition === "party" ? h("p", { class: "fine" }, PARTY) : "",
    ...(ends.at(-1)?.hands && ends.at(-1).round < view.round ? recap(ends.at(-1), names) : []),
  ];
}

function recap(end, names) {
  const row = (name, n) => h("li", {}, h("span", {}, h("b", {}, name), ` · ${cost(end, n)}`), hand(end.hands[n].map((value) => face(value))));
  return [h("h3", {}, `How round ${end.round} ended`), h("ul", { class: "list recap" }, names.map(row))];
}
