// Watching or playing a match through the public API.

import { getEvents, getMatch, postMove } from "./api.js";
import { byId, report, sleep } from "./dom.js";

// A poll for events does not return early when somebody joins, so a waiting table asks often.
const WAIT_SECONDS = { waiting: 1, running: 25 };
const RETRY_MS = 2000;
const IDLE_MS = 300; // so that a server that answers without waiting is not flooded

export async function follow(table, status) {
  let events = [];
  let match, shown, deadline;

  function draw(legal = match.legal_moves) {
    const hands = match.players.map((_, seat) => (seat === match.seat ? match.view?.hand : null));
    table.show({ match, view: match.view, hands, events: events.slice(0, match.turn), legal, play });
  }

  async function play(move) {
    draw([]);
    try {
      await postMove(match.turn, move); // the poll below then brings the new position
      report(null);
    } catch (error) {
      report(error);
      draw();
    }
  }

  function tick() {
    const seconds = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
    const left = seconds < 120 ? `${seconds} s` : `${Math.floor(seconds / 60)} min`;
    byId("clock").textContent = deadline ? `${left} left` : "";
  }

  async function readEvents(wait) {
    events = events.concat((await getEvents(events.length, wait)).events);
  }

  async function catchUp() {
    await readEvents(match?.turn === events.length ? WAIT_SECONDS[status] : 0);
    const latest = await getMatch();
    if (latest.turn > events.length) await readEvents(0); // somebody moved in between
    match = latest;
    deadline = match.seconds_left === null ? null : performance.now() + match.seconds_left * 1000;
    const position = JSON.stringify([match.turn, match.players, match.forfeits]);
    tick();
    if (position === shown) return sleep(IDLE_MS);
    shown = position;
    draw();
  }

  setInterval(tick, 500);
  let failing = false;
  while (!match || (match.status === status && status in WAIT_SECONDS)) {
    try {
      await catchUp();
      if (failing) report(null);
      failing = false;
    } catch (error) {
      failing = true;
      report(error);
      await sleep(RETRY_MS);
    }
  }
  // The server draws the rest of the page for the new status: the result, or the replay.
  if (match.status !== status) {
    location.replace(location.pathname + (match.ended_at ? `?move=${match.turn}` : ""));
  }
}
