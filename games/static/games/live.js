// Watching or playing a match. It knows what the public API tells its reader's seat, and no more.

import { warnOfSession, withdrawWarning } from "../site/warning.js";
import { getEvents, getMatch, getViews, postMove } from "./api.js";
import { byId, report, sleep } from "./dom.js";
import { Playback } from "./playback.js";

// A poll for events does not return early when somebody joins or play resumes, so then it is short.
const WAIT_SECONDS = { waiting: 1, paused: 1, running: 25 };
const RETRY_MS = 2000;
const IDLE_MS = 300; // so that a server that answers without waiting is not flooded
const QUIET_MS = 600; // after a press, so that a second one cannot move in the next turn
const AMPLE_MS = 15 * 60_000; // With less on the reader's clock, none of it goes to watching.
const MOST_BEHIND = { playing: 300, watching: 60 };

const isPressed = (match, msLeft) => match.legal_moves.length > 0 && match.deadline !== null && msLeft < AMPLE_MS;

export async function follow(table, status, wasSeated) {
  let events = [];
  let match, deadline, sentAt;
  let quietUntil = 0;

  const isPlaying = () => match.seat !== null && !match.forfeits.some(({ seat }) => seat === match.seat);
  const playback = new Playback(draw, isPlaying);

  function positionAt(turn, view) {
    return { turn, view, seatViews: match.players.map((_, seat) => (seat === view?.seat ? view : null)) };
  }

  const showLatest = () => playback.jumpTo(positionAt(match.turn, match.view));

  function draw() {
    const { turn, ...position } = playback.current;
    const isLatest = turn === match.turn && !position.hold;
    const mayMove = isLatest && sentAt !== turn && performance.now() >= quietUntil;
    table.show({ match, ...position, events: events.slice(0, turn), legal: mayMove ? match.legal_moves : [], play });
  }

  function keepQuiet() {
    quietUntil = performance.now() + QUIET_MS;
    setTimeout(draw, QUIET_MS + 10);
  }

  async function play(move) {
    sentAt = match.turn;
    keepQuiet();
    draw();
    try {
      await postMove(sentAt, move); // the poll below then brings the new position
      report(null);
    } catch (error) {
      sentAt = null;
      if (error.code === "not_authenticated") warnOfSession();
      else report(error);
    }
    keepQuiet();
  }

  function tick() {
    if (playback.backlog && isPressed(match, deadline - performance.now())) showLatest();
    const seconds = Math.max(0, Math.ceil((deadline - performance.now()) / 1000));
    const left = seconds < 120 ? `${seconds} s` : `${Math.floor(seconds / 60)} min`;
    byId("clock").textContent = match?.paused ? "Paused" : deadline ? `${left} left` : "";
  }

  /** Every position from `before` to `latest`, or null if it is better to jump there. */
  async function stepsBetween(before, latest) {
    const onTheClock = isPressed(latest, latest.seconds_left * 1000);
    const behind = playback.backlog + latest.turn - before.turn;
    if (!before.view || onTheClock || behind > MOST_BEHIND[wasSeated ? "playing" : "watching"]) return null;
    const views = [before.view];
    while (before.turn + views.length < latest.turn) views.push(...(await getViews(before.turn + views.length)));
    views.splice(latest.turn - before.turn, Infinity, latest.view);
    return views.slice(1).flatMap((view, n) => {
      const turn = before.turn + n + 1;
      const [event, after] = [events[turn - 1], positionAt(turn, view)];
      if (!table.drawing.hasInterlude?.(event)) return [after];
      return [{ ...table.drawing.interlude(positionAt(turn - 1, views[n]), event), turn }, after];
    });
  }

  async function readEvents(wait) {
    events = events.concat((await getEvents(events.length, wait)).events);
  }

  async function catchUp() {
    await readEvents(match?.turn === events.length ? WAIT_SECONDS[match.paused ? "paused" : status] : 0);
    const [before, latest, readAt] = [match, await getMatch(), performance.now()];
    if (latest.text) latest.view.$text = latest.text;
    if (latest.turn > events.length) await readEvents(0); // somebody moved in between
    const hasMoved = before && latest.turn > before.turn;
    const steps = hasMoved && (await stepsBetween(before, latest).catch(() => null));
    match = latest;
    deadline = match.seconds_left === null ? null : readAt + match.seconds_left * 1000;
    tick();
    if (wasSeated && status === "running" && match.seat === null) warnOfSession();
    else if (before?.seat !== match.seat) withdrawWarning();
    const differ = (...fields) => fields.some((name) => JSON.stringify(before?.[name]) !== JSON.stringify(match[name]));
    if (before && match.status === status && differ("players", "forfeits")) document.dispatchEvent(new Event("stale"));
    if (steps) {
      if (before.turn === sentAt) playback.jumpTo(steps.shift());
      playback.add(steps);
    } else if (differ("turn", "players", "forfeits", "seat", "status")) {
      showLatest();
    } else {
      await sleep(IDLE_MS);
    }
  }

  byId("onward").addEventListener("click", keepQuiet, { capture: true });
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
    await playback.caughtUp();
    location.replace(location.pathname + (match.ended_at ? "?move=last" : ""));
  }
}
