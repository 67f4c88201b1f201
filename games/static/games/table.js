// What every game's table has: seats round a centre, a commentary and a list of moves.
//
// A game's drawing exports functions of a scene:
//   seat(scene, n), centre(scene), controls(scene)   elements
//   describe(event)                                  what a seat did: "drew a card"
// It may also export:
//   prompt(scene), aftermath(event, names), sheet(scene)   advice, what followed a move, scores
//   heading(scene)                                   a line over the centre
//   showsSeatNumbers                                 true to put each seat's number beside its name
//   current(scene)                                   the events that still show on the table
//   hasInterlude(event), interlude(before, event)    a position to hold before the next one
//
// A scene has the API's `match`, a `view`, the `events` so far, the `legal` moves, `play(move)`, and
// `choice` with `choose(choice)` for a half-made move. Its `seatViews` have, by seat, at least the
// fields that only this seat sees, or null where the reader may not see them.

import { byId, h, ordinal } from "./dom.js";

const LOG_LENGTH = 60;
const CALLED_OFF = {
  expired: "The match was cancelled, as nobody took the open seat.",
  abandoned: "The match was cancelled, as a player stopped moving.",
};

export class Table {
  constructor(drawing) {
    this.drawing = drawing;
  }

  show(position, choice = null) {
    const names = seatNames(position.match.players);
    const scene = { ...position, names, choice, choose: (next) => this.show(position, next) };
    if (position.view?.game_error) Object.assign(scene, { view: null, error: position.view.game_error });
    scene.current = (scene.view && this.drawing.current?.(scene)) ?? scene.events;
    keepingFocus(byId("table"), () => byId("table").replaceChildren(...this.felt(scene)));
    if (choice) byId("table").querySelector("[data-next]")?.scrollIntoView({ block: "nearest" });
    keepingFocus(byId("log"), () => byId("log").replaceChildren(...this.log(scene)));
    byId("table").dataset.turn = scene.events.length;
    byId("moves").hidden = !scene.events.length;
    byId("commentary").replaceChildren(...this.commentary(scene));
    const sheet = scene.view && this.drawing.sheet?.(scene);
    byId("sheet").replaceChildren(...(sheet ?? []));
    byId("sheet").hidden = !sheet;
  }

  felt(scene) {
    const { names, view, match } = scene;
    const [near, ...far] = names.map((_, n) => this.seat(scene, (n + (match.seat ?? 0)) % names.length));
    const playing = scene.play && view && match.seat !== null && !match.ended_at;
    return [
      h("div", { class: "far" }, far),
      h("p", { class: "felt-heading" }, view && this.drawing.heading?.(scene)),
      h("div", { class: "centre" }, view ? this.drawing.centre(scene) : (scene.error ?? "The match has not started.")),
      h("div", { class: "near" }, near),
      playing ? h("div", { class: "controls" }, this.drawing.controls(scene)) : "",
    ];
  }

  seat(scene, n) {
    const { match, view, events, names } = scene;
    const toMove = view?.to_move === n;
    const place = isOver(scene) && match.result?.places[n];
    const forfeited = match.forfeits.some(({ seat, turn }) => seat === n && turn <= events.length);
    const last = scene.current.findLast((event) => event.seat === n);
    return h(
      "div",
      { class: `seat${toMove ? " to-move" : ""}`, role: "group", "aria-label": names[n], "data-seat": n },
      h(
        "div",
        { class: "plate" },
        h("b", {}, names[n]),
        this.drawing.showsSeatNumbers && h("span", { class: "tag" }, `Seat ${n}`),
        match.seat === n && h("span", { class: "tag" }, "You"),
        forfeited && h("span", { class: "tag" }, "Forfeited"),
        toMove && h("span", { class: "tag bright turn" }, "To move"),
        place ? h("span", { class: `tag${place === 1 ? " bright" : ""}` }, ordinal(place)) : null,
      ),
      view && this.drawing.seat(scene, n),
      view && h("p", { class: "last" }, last && this.drawing.describe(last)),
    );
  }

  sentence(event, names) {
    const forced = event.forced ? " (forced)" : "";
    const aftermath = this.drawing.aftermath?.(event, names) ?? "";
    return `${names[event.seat]} ${this.drawing.describe(event)}${forced}. ${aftermath}`;
  }

  commentary(scene) {
    const { match, view, current, names, legal } = scene;
    const latest = current.length ? this.sentence(current.at(-1), names) : "";
    const say = (headline, detail = "") => [h("b", {}, headline), " ", detail];
    if (match.status === "waiting") return say("Waiting for players.");
    if (legal.length) return say("Your turn.", this.drawing.prompt?.(scene));
    if (!isOver(scene)) return [latest || `${names[view.to_move]} starts.`];
    if (!match.result) return say(CALLED_OFF[match.end_reason] ?? "The match was cancelled.");
    if (scene.error) return say("An error in the game stopped this match.", "No player is to blame.");
    const winners = names.filter((_, n) => match.result.places[n] === 1);
    const headline = `${winners.join(" and ")} ${winners.length > 1 ? "share the win" : "wins"}.`;
    const forfeits = match.forfeits.map((forfeit) => forfeitInWords(scene, forfeit));
    return say(headline, [...forfeits, match.result.reason === "forfeit" ? "" : latest].join(" "));
  }

  log({ events, names, seek }) {
    const jump = (click, turn) => {
      click.preventDefault();
      seek(turn, true);
    };
    return events.slice(-LOG_LENGTH).reverse().map((event) => {
      const turn = event.turn + 1;
      const number = seek
        ? h("a", { href: `?move=${turn}`, tabindex: -1, onclick: (click) => jump(click, turn) }, turn)
        : h("span", {}, turn);
      return h("li", {}, number, h("span", {}, this.sentence(event, names)));
    });
  }
}

const isOver = ({ view, hold }) => !view || (view.to_move === null && !hold);

function forfeitInWords({ match, events, names }, { seat, turn }) {
  const last = events[turn - 1];
  if (last?.seat === seat && last.forced) return `${names[seat]} forfeited, as the server had to move for it.`;
  return `${names[seat]} ${match.tournament === null ? "resigned" : "forfeited"}.`;
}

/** A player may hold several seats, which then need telling apart. */
export function seatNames(players) {
  return players.map((name, seat) => {
    if (name === null) return "Open seat";
    const same = players.flatMap((other, n) => (other === name ? [n] : []));
    return same.length > 1 ? `${name} ${same.indexOf(seat) + 1}` : name;
  });
}

/**
 * Redrawing destroys the focused element, which would send a keyboard back to the page's top.
 * After a move the focus goes to the area and not to a button, where Enter would move again.
 */
function keepingFocus(area, redraw) {
  const hadFocus = area.contains(document.activeElement);
  const { key, move } = document.activeElement?.dataset ?? {};
  redraw();
  if (!hadFocus) return;
  const buttons = [...area.querySelectorAll("button:enabled")];
  const same = buttons.find(({ dataset }) => (key ? dataset.key === key : move && dataset.move === move));
  (area.querySelector("[data-next]:enabled") ?? same ?? area).focus({ preventScroll: true });
}
