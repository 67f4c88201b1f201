// Shows a live match's positions one by one, and holds those that the reader should dwell on.

import { byId } from "./dom.js";

const STEP_MS = 800;
const QUICK_STEP_MS = 400;
const MANY = 8;
const SPECTATORS_HOLD_MS = 4000;

/** A position with `hold`, the label of a button, stays until that is pressed. */
export class Playback {
  #waiting = [];
  #timer = null;
  #shownAt = -Infinity;
  #whenCaughtUp = () => {};
  current = null;

  /** `show` draws `current`. Only a reader who `isPlaying` is waited for. */
  constructor(show, isPlaying) {
    this.show = show;
    this.isPlaying = isPlaying;
    byId("onward").addEventListener("click", (click) => click.detail > 1 || this.#skip());
  }

  get backlog() {
    return this.#waiting.length;
  }

  add(positions) {
    this.#waiting.push(...positions);
    this.#plan();
  }

  /** Drops the backlog, and shows this position at once. */
  jumpTo(position) {
    this.#waiting = [position];
    this.#advance();
  }

  caughtUp() {
    return new Promise((resolve) => (this.backlog ? (this.#whenCaughtUp = resolve) : resolve()));
  }

  #skip() {
    const held = this.current.hold ? 0 : this.#waiting.findIndex((position) => position.hold);
    this.#waiting.splice(0, held < 0 ? this.backlog - 1 : held);
    if (this.backlog) this.#advance();
  }

  #advance() {
    this.current = this.#waiting.shift();
    this.#shownAt = performance.now();
    this.show();
    this.#plan();
    if (!this.backlog) this.#whenCaughtUp();
  }

  #plan() {
    const { hold } = this.current;
    const button = byId("onward");
    button.textContent = hold ?? "Skip";
    button.classList.toggle("primary", Boolean(hold));
    if (!this.backlog && document.activeElement === button) byId("table").focus({ preventScroll: true });
    button.hidden = !this.backlog;
    clearTimeout(this.#timer);
    if (!this.backlog || (hold && this.isPlaying())) return;
    const pause = hold ? SPECTATORS_HOLD_MS : this.backlog > MANY ? QUICK_STEP_MS : STEP_MS;
    this.#timer = setTimeout(() => this.#advance(), this.#shownAt + pause - performance.now());
  }
}
