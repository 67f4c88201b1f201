// Keeps a page current: fetches it again and swaps in the parts marked `data-live` that changed.
// It stops when the server no longer sends an element marked `data-refresh`.

const PAUSE_MS = 2000;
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

/** Resolves to whether there may be more to come. */
async function refresh() {
  const response = await fetch(location.href);
  if (!response.ok) return true;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const fresh of liveParts(page)) {
    if (shown.get(fresh.id) === fresh.innerHTML) continue;
    shown.set(fresh.id, fresh.innerHTML);
    swap(document.getElementById(fresh.id), fresh);
  }
  return page.querySelector("[data-refresh]") !== null;
}

let changing = document.querySelector("[data-refresh]") !== null;
while (changing) {
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  // A server that is restarting is simply asked again.
  if (!document.hidden) changing = await refresh().catch(() => true);
}
