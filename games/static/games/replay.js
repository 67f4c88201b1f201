// Stepping through a match that is over.

import { byId, report } from "./dom.js";
import { showReview } from "./review.js";

const STEP_MS = 900;
const HOLD_MS = 3000;
const SETTLE_MS = 200;

/**
 * `frameAt(turn)` gives a position, and `onShow(turn, seek)` hears of each that is shown.
 * `getReview(onDelay)` gives the review, for a page that has room for one.
 * A turn's interlude, such as the end of a round, is a step of its own, just before its position.
 */
export async function replay(table, { match, events, frameAt, onShow, getReview }) {
  let turn, held, playing, settling, pointOut;

  const hasInterlude = (at) => at > 0 && at <= match.turn && Boolean(table.drawing.hasInterlude?.(events[at - 1]));
  const next = () => (held ? [turn, false] : [turn + 1, true]);
  const previous = () => (!held && hasInterlude(turn) ? [turn, true] : [turn - 1, false]);
  const isAtEnd = () => turn === match.turn && !held;

  async function go(to, hold = false) {
    turn = Math.max(0, Math.min(match.turn, to));
    held = hold && to === turn && hasInterlude(turn);
    const [wanted, wantedHeld] = [turn, held];
    if (isAtEnd()) pause();
    byId("slider").value = turn;
    const frame = await frameAt(held ? turn - 1 : turn).catch(report);
    if (!frame || wanted !== turn || wantedHeld !== held) return;
    report(null);
    const position = held ? table.drawing.interlude(frame, events[turn - 1]) : frame;
    table.show({ match, ...position, events: events.slice(0, turn), legal: [], seek });
    onShow?.(turn, seek);
    pointOut?.(turn, held);
    const address = `?move=${turn}${held ? "&held" : ""}`;
    byId("permalink").textContent = `Move ${turn} of ${match.turn}`;
    byId("permalink").href = address;
    // Browsers limit how often the address may change, and a dragged slider would exceed that.
    clearTimeout(settling);
    settling = setTimeout(() => history.replaceState(null, "", address), SETTLE_MS);
  }

  function seek(...place) {
    pause();
    go(...place);
  }

  function play() {
    byId("autoplay").textContent = "Pause";
    go(...(isAtEnd() ? [0] : next()));
    if (!isAtEnd()) playing = setTimeout(play, held ? HOLD_MS : STEP_MS);
  }

  function pause() {
    clearTimeout(playing);
    playing = null;
    byId("autoplay").textContent = "Play";
  }

  byId("back").addEventListener("click", () => seek(...previous()));
  byId("forward").addEventListener("click", () => seek(...next()));
  byId("autoplay").addEventListener("click", () => (playing ? pause() : play()));
  byId("slider").addEventListener("input", (event) => seek(event.target.valueAsNumber));
  document.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: previous, ArrowRight: next }[event.key];
    if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    seek(...step());
  });
  const asked = new URLSearchParams(location.search);
  await go(asked.get("move") === "last" ? match.turn : Number.parseInt(asked.get("move"), 10) || 0, asked.has("held"));
  if (!byId("review")) return;
  try {
    const review = await getReview((reason) => (byId("review-note").textContent = `${reason} This page keeps trying.`));
    pointOut = showReview(review, { match, events }, seek);
    pointOut(turn, held);
  } catch (error) {
    byId("review-note").textContent = `${error.message} Reload the page to try again.`;
  }
}
