// What every game's table has: seats round a centre, a commentary and a list of moves.
//
// A game's drawing, in tables/, exports functions of a scene:
//   seat(scene, n), centre(scene), controls(scene)   elements
//   describe(event)                                  what a seat did: "drew a card"
//   prompt(scene), aftermath(event, names), sheet(scene)   optional
//
// A scene has the API's `match`, a `view`, `hands` by seat (null where hidden), the `events` so
// far, the `legal` moves, `play(move)`, and `choice` with `choose(choice)` for a half-made move.

import { byId, h, ordinal } from "./dom.js";

const LOG_LENGTH = 60;

export class Table {
  constructor(drawing) {
    this.drawing = drawing;
  }

  show(position, choice = null) {
    const names = seatNames(position.match.players);
    const scene = { ...position, names, choice, choose: (next) => this.show(position, next) };
    keepingFocus(byId("table"), () => byId("table").replaceChildren(...this.felt(scene)));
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
    const playing = match.status === "running" && match.seat !== null;
    return [
      h("div", { class: "far" }, far),
      h("div", { class: "centre" }, view ? this.drawing.centre(scene) : "No cards have been dealt."),
      h("div", { class: "near" }, near, playing && h("div", { class: "controls" }, this.drawing.controls(scene))),
    ];
  }

  seat(scene, n) {
    const { match, view, events, names } = scene;
    const toMove = view?.to_move === n;
    const place = view?.to_move === null && match.result?.places[n];
    const forfeited = match.forfeits.some(({ seat, turn }) => seat === n && turn <= events.length);
    const last = events.findLast((event) => event.seat === n);
    return h(
      "div",
      { class: `seat${toMove ? " to-move" : ""}`, role: "group", "aria-label": names[n], "data-seat": n },
      h(
        "div",
        { class: "plate" },
        h("b", {}, names[n]),
        match.seat === n && h("span", { class: "tag" }, "You"),
        forfeited && h("span", { class: "tag" }, "Forfeited"),
        toMove && h("span", { class: "tag bright" }, "To move"),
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
    const { match, view, events, names, legal } = scene;
    const latest = events.length ? this.sentence(events.at(-1), names) : "";
    const say = (headline, detail = "") => [h("b", {}, headline), " ", detail];
    if (match.status === "waiting") return say("Waiting for players.");
    if (legal.length) return say("Your turn.", this.drawing.prompt?.(scene));
    if (view && view.to_move !== null) return latest ? [latest] : [`${names[view.to_move]} starts.`];
    if (!match.result) return say("The match was cancelled.");
    const winners = names.filter((_, n) => match.result.places[n] === 1);
    return say(`${winners.join(" and ")} ${winners.length > 1 ? "share the win" : "wins"}.`, latest);
  }

  log({ events, names, seek }) {
    const jump = (click, turn) => {
      click.preventDefault();
      seek(turn);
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

/** A player may hold several seats, which then need telling apart. */
function seatNames(players) {
  return players.map((name, seat) => {
    if (name === null) return "Open seat";
    const same = players.flatMap((other, n) => (other === name ? [n] : []));
    return same.length > 1 ? `${name} ${same.indexOf(seat) + 1}` : name;
  });
}

/** Redrawing destroys the focused element, which would send a keyboard back to the page's top. */
function keepingFocus(area, redraw) {
  const hadFocus = area.contains(document.activeElement);
  const key = document.activeElement?.dataset.key;
  redraw();
  if (!hadFocus) return;
  const buttons = [...area.querySelectorAll("button:enabled")];
  const next =
    area.querySelector("[data-next]") ??
    buttons.find((button) => key && button.dataset.key === key) ??
    area.querySelector(".near button:enabled");
  (next ?? area).focus({ preventScroll: true });
}
