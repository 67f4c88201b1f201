// Keeps a page current: fetches it again and swaps in the parts marked `data-live` that changed.
// `data-refresh` gives the seconds between fetches, and the server leaves it out to stop them.

const FOCUSABLE = "a, button, summary, [tabindex]";

const shown = new Map(liveParts(document).map((part) => [part.id, part.innerHTML]));

function liveParts(page) {
  return [...page.querySelectorAll("[data-live]")];
}

/** Replaces a part's content, keeping the reader's focus, scrolling and opened details. */
function swap(part, fresh) {
  const all = (selector) => [...part.querySelectorAll(selector)];
  const focused = all(FOCUSABLE).indexOf(document.activeElement);
  const scrolled = all(".scroll").map((box) => box.scrollLeft);
  const opened = all("details").map((details) => details.open);
  part.replaceChildren(...fresh.childNodes);
  all("details").forEach((details, n) => (details.open = opened[n] ?? details.open));
  all(".scroll").forEach((box, n) => (box.scrollLeft = scrolled[n] ?? 0));
  all(FOCUSABLE)[focused]?.focus({ preventScroll: true });
}

function pauseOf(page) {
  return Number(page.querySelector("[data-refresh]")?.dataset.refresh);
}

/** Resolves to the next pause. */
async function refresh() {
  const response = await fetch(location.href);
  if (!response.ok) return pause;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const fresh of liveParts(page)) {
    if (shown.get(fresh.id) === fresh.innerHTML) continue;
    shown.set(fresh.id, fresh.innerHTML);
    swap(document.getElementById(fresh.id), fresh);
  }
  return pauseOf(page);
}

let pause = pauseOf(document);
while (pause) {
  await new Promise((resolve) => setTimeout(resolve, pause * 1000));
  // A server that is restarting is simply asked again.
  if (!document.hidden) pause = await refresh().catch(() => pause);
}
