import { back, card, gap, hand, heap, hiddenHand, moveButton, playing } from "../cards.js";
import { count, h, ordinal } from "../dom.js";

const FACE_UP = 3;
const NAMES = { J: "jack", Q: "queen", K: "king", A: "ace" };
const NOT_PLAIN = ["A", "2", "10"];
const PLAIN_FINISH = "Nobody may go out on a 2, a 10 or an ace.";

const nameOf = (rank) => NAMES[rank] ?? rank;
const cardsOf = (move) => move.split(" ").slice(1);
const waysToPlay = (legal, rank) => legal.filter((move) => cardsOf(move)[0] === rank);

function some(ranks) {
  const name = nameOf(ranks[0]);
  if (ranks.length > 1) return `${["two", "three", "four"][ranks.length - 2]} ${name}s`;
  return `${/^[a8]/.test(name) ? "an" : "a"} ${name}`;
}

/** The name and the explanation of each house rule that is in force. */
function houseRules({ low_card: low, skip_card: skip, clear_card: clear, plain_finish: plain }) {
  const below = clear === low ? "" : ", and the card below it still counts";
  return [
    low !== "none" && [`Low card ${low}`, `After ${some([low])}, the next card must be ${some([low])} or lower, or a 10.`],
    skip !== "none" && [`Skip card ${skip}`, `Playing one or more ${skip}s makes the next player miss a turn, unless the pile burns.`],
    clear !== "none" && [`Clear card ${clear}`, `You can play ${some([clear])} on any card${below}.`],
    plain && ["Plain finish", `${PLAIN_FINISH} If that is your last card, you pick up the pile, or pass if it is empty.`],
  ].filter(Boolean);
}

/** The card that the next one is compared with, if there is one. */
const countingCard = ({ pile, options }) => pile.findLast((rank) => rank !== options.clear_card || rank === options.low_card);

function face(rank, options) {
  const look = ["2", "10"].includes(rank) ? "special" : rank in NAMES ? "court" : "";
  return card(rank, { name: nameOf(rank), look, ...options });
}

/** While swapping, the choice is a list of positions among the seat's six visible cards. */
function toggling(scene, position) {
  const chosen = scene.choice ?? [];
  const pressed = chosen.includes(position);
  const next = pressed ? chosen.filter((other) => other !== position) : [...chosen, position];
  return { "aria-pressed": pressed, "data-key": position, onclick: () => scene.choose(next.slice(-FACE_UP)) };
}

/** In play, one click is enough unless there are several of the rank. That rank is the choice. */
function offering(scene, rank) {
  const ways = waysToPlay(scene.legal, rank);
  if (ways.length < 2) return playing(scene, ways[0], `Play ${some([rank])}`);
  const pressed = scene.choice === rank;
  return { "aria-pressed": pressed, "data-key": rank, onclick: () => scene.choose(pressed ? null : rank) };
}

export function seat(scene, n) {
  const { view, legal } = scene;
  const held = scene.seatViews[n]?.hand;
  const own = n === view.to_move && legal.length > 0;
  const faces = (ranks, first, inReach) =>
    ranks.map((rank, i) => {
      if (own && view.phase === "swap") return face(rank, toggling(scene, first + i));
      return face(rank, own && inReach ? offering(scene, rank) : {});
    });
  const up = faces(view.face_up[n], view.hand_sizes[n], !view.hand_sizes[n]);
  const slots = Array.from({ length: FACE_UP }, (_, i) => {
    const blind = own && i === view.face_down[n] - 1 ? playing(scene, "blind", "Turn a face-down card") : {};
    return h("div", { class: "slot" }, i < view.face_down[n] ? back(blind) : gap(), up[i]);
  });
  const place = view.out.indexOf(n) + 1;
  return [
    h(
      "div",
      { class: `holding${own ? " choosing" : ""}` },
      h("div", { class: "slots", role: "group", "aria-label": "On the table" }, slots),
      view.hand_sizes[n] > 0 && (held ? hand(faces(held, 0, true)) : hiddenHand(view.hand_sizes[n])),
    ),
    h("div", { class: "plate" }, place ? `Out, ${ordinal(place)}` : `${view.hand_sizes[n]} in hand · ${view.face_down[n]} down`),
  ];
}

export const heading = ({ view }) => houseRules(view.options).map(([name]) => name.replace(" card", "")).join(" · ");

export function sheet({ view }) {
  const rules = houseRules(view.options).map(([name, text]) => h("p", {}, h("b", {}, `${name}. `), text));
  return rules.length ? [h("h2", {}, "House rules"), ...rules] : null;
}

function pileHeap(view) {
  const { pile } = view;
  const figure = heap("Pile", pile.length, pile.slice(-4).map((rank) => face(rank)));
  const counting = countingCard(view);
  if (counting !== pile.at(-1)) figure.lastChild.append(counting ? ` · the ${nameOf(counting)} counts` : " · any card fits");
  return figure;
}

export function centre(scene) {
  const { stock, burned } = scene.view;
  return [
    heap("Stock", stock, back(playing(scene, "chance", "Turn the top card of the stock"))),
    pileHeap(scene.view),
    heap("Burned", burned.length, back({ name: count(burned.length, "burned card"), look: "back burned" })),
  ];
}

function swapButton(scene) {
  const { view, legal, choice } = scene;
  const visible = [...view.hand, ...view.face_up[view.seat]];
  const chosen = String((choice ?? []).map((position) => visible[position]).sort());
  const move = legal.find((option) => String(cardsOf(option).sort()) === chosen);
  return moveButton(scene, move, "Lay these face up", { "data-next": move });
}

export function controls(scene) {
  if (scene.view.phase === "swap") return swapButton(scene);
  if (scene.choice) {
    const way = (move) => moveButton(scene, move, `Play ${some(cardsOf(move))}`, { "data-next": "" });
    return waysToPlay(scene.legal, scene.choice).map(way);
  }
  const passes = !scene.view.pile.length && scene.legal.includes("pickup");
  return [moveButton(scene, "chance", "Take a chance"), moveButton(scene, "pickup", passes ? "Pass" : "Pick up the pile")];
}

export function prompt({ view, legal, choice }) {
  if (view.phase === "swap") return "Choose three of your six cards to lie face up.";
  if (choice) return "How many?";
  if (view.phase === "lead") return "Open with your worst card.";
  if (legal[0] === "blind") return "Turn a face-down card.";
  const hasOneCard = view.hand.length === 1 && !view.face_down[view.seat];
  if (view.options.plain_finish && hasOneCard && NOT_PLAIN.includes(view.hand[0])) return PLAIN_FINISH;
  const advice = legal[0].startsWith("play") ? "Play a raised card." : "None of your cards fits.";
  return countingCard(view) === view.options.low_card ? `The ${view.options.low_card} is the low card. ${advice}` : advice;
}

export function describe({ move, turned, picked_up: pickedUp, burned }) {
  const [verb, ...ranks] = move.split(" ");
  const deeds = [
    verb === "faceup" && `laid ${ranks.join(", ")} face up`,
    verb === "play" && `played ${some(ranks)}`,
    verb === "blind" && `turned ${some([turned])} blind`,
    verb === "chance" && `chanced ${some([turned])}`,
    verb === "pickup" && !pickedUp && "passed",
    pickedUp && `picked up ${count(pickedUp.length, "card")}`,
    burned && "burned the pile",
  ];
  return deeds.filter(Boolean).join(" and ");
}

export function aftermath({ seat, place, skipped }, names) {
  const sentences = [
    place && `${names[seat]} is out, ${ordinal(place)}.`,
    skipped !== undefined && `${names[skipped]} is skipped.`,
  ];
  return sentences.filter(Boolean).join(" ");
}
