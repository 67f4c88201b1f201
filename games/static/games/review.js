// The opinion of `learned` under a replay: a chart of the prospects, and the moves that it doubts.

import { byId, h, svg } from "./dom.js";
import { seatNames } from "./table.js";

const percent = (share) => `${Math.round(100 * share)}%`;
const tone = (seat) => `trend-${seat + 1}`;

/** Draws a review, and returns a function that points out the turn that is on the table. */
export function showReview({ first, seats }, { match, events }, seek) {
  const names = seatNames(match.players);
  const span = Math.max(1, match.turn - first);
  const across = (turn) => (100 * Math.max(0, turn - first)) / span;
  const ownSeats = JSON.parse(byId("doubts").dataset.ownSeats);
  const doubts = seats
    .flatMap(({ doubts }, seat) => doubts.map((doubt) => ({ ...doubt, seat, isOwn: ownSeats.includes(seat) })))
    .sort((one, other) => other.isOwn - one.isOwn || one.turn - other.turn);
  const prospectsAt = (seat, turn) => seats[seat].prospects.findLast(([at]) => at <= turn)?.[1];

  function line({ prospects }, seat) {
    const points = prospects.map(([turn, share]) => `${across(turn)},${100 * (1 - share)}`);
    return svg("polyline", { class: tone(seat), points: points.join(" ") });
  }

  function mark({ seat, turn }) {
    return svg("circle", { class: tone(seat), cx: `${across(turn)}%`, cy: percent(1 - prospectsAt(seat, turn)), r: 5 });
  }

  function entry({ seat, turn, preferred }) {
    const onclick = (click) => {
      click.preventDefault();
      if (click.detail > 1) return;
      seek(turn);
      byId("match").scrollIntoView({ behavior: "smooth" });
    };
    return h("li", { class: tone(seat) }, h("a", { href: `?move=${turn}`, onclick }, `Move ${turn + 1}`), verdict(seat, turn, preferred));
  }

  function verdict(seat, turn, preferred) {
    return h("span", {}, h("b", {}, names[seat]), " chose ", h("code", {}, events[turn].move), ", where ", h("code", {}, "learned"), " prefers ", h("code", {}, preferred), ".");
  }

  const chart = byId("prospects");
  chart.append(svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, seats.map(line)), ...doubts.map(mark));
  chart.addEventListener("click", ({ clientX }) => {
    const { left, width } = chart.getBoundingClientRect();
    seek(first + Math.round((span * (clientX - left)) / width));
  });
  const entries = doubts.map(entry);
  byId("doubts").append(...(entries.length ? entries : [h("li", { class: "muted" }, "Nowhere in this match.")]));
  byId("review-note").textContent = `Only the last ${span} moves are judged.`;
  byId("review-note").hidden = !first;
  byId("opinion").hidden = false;

  return (turn, held) => {
    for (const end of ["x1", "x2"]) byId("cursor").setAttribute(end, `${across(turn)}%`);
    byId("prospects-now").replaceChildren(
      ...names.map((name, seat) => {
        const share = prospectsAt(seat, held ? turn - 1 : turn);
        return h("span", { class: tone(seat) }, name, " ", h("b", {}, share === undefined ? "" : percent(share)));
      }),
    );
    const here = doubts.find((doubt) => doubt.turn === turn && !held);
    byId("doubt").replaceChildren(...(here ? ["Next, ", verdict(here.seat, turn, here.preferred)] : []));
    byId("doubt").hidden = !here;
  };
}
