// Keeps a page current: fetches it again and swaps in the parts marked `data-live` that changed.
// `data-refresh` gives the seconds between fetches, and the server leaves it out to stop them.
// A view must decide that before it reads what it shows, or the last fetch can show an old state.
// The header `X-Refresh` marks these fetches. A part that a view leaves out stays as it is.
// A script that knows of a change sends the event `stale`.

import { warnOfServer, warnOfSession, withdrawWarning } from "./warning.js";

const RETRY_MS = 2000;
const FOCUSABLE = "a, button, select, summary, [tabindex]";

const shown = new Map(liveParts(document).map((part) => [part.id, contentOf(part)]));

function liveParts(page) {
  return [...page.querySelectorAll("[data-live]")];
}

/** Without CSRF tokens, as those differ every time. */
function contentOf(part) {
  return part.innerHTML.replaceAll(/name="csrfmiddlewaretoken" value="\w+"/g, "");
}

/** Replaces a part's content, keeping the reader's focus, choices, scrolling and opened details. */
function swap(part, fresh) {
  const all = (selector) => [...part.querySelectorAll(selector)];
  const focused = all(FOCUSABLE).indexOf(document.activeElement);
  const scrolled = all(".scroll").map((box) => [box.scrollLeft, box.scrollTop]);
  const opened = all("details").map((details) => details.open);
  const chosen = new Map(all("select").map((select) => [select.name, select.value]));
  part.replaceChildren(...fresh.childNodes);
  all("details").forEach((details, n) => (details.open = opened[n] ?? details.open));
  all(".scroll").forEach((box, n) => box.scrollTo(...(scrolled[n] ?? [0, 0])));
  for (const option of all("select option")) {
    if (option.value === chosen.get(option.closest("select").name)) option.selected = true;
  }
  all(FOCUSABLE)[focused]?.focus({ preventScroll: true });
}

const pauseOf = (page) => Number(page.querySelector("[data-refresh]")?.dataset.refresh);

const isSignedIn = (page) => Boolean(page.querySelector("[data-signed-in]"));

/** Resolves to the next pause. */
async function refresh() {
  const response = await fetch(location.href, { headers: { "X-Refresh": "true" } });
  if (!response.ok) throw new Error(`The server answered with status ${response.status}.`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (isSignedIn(document) && !isSignedIn(page)) warnOfSession();
  else withdrawWarning();
  if (response.redirected) return pause;
  for (const fresh of liveParts(page)) {
    const part = document.getElementById(fresh.id);
    if (!part || shown.get(fresh.id) === contentOf(fresh)) continue;
    shown.set(fresh.id, contentOf(fresh));
    swap(part, fresh);
  }
  return pauseOf(page);
}

function refreshUntilDone() {
  refresh().catch(() => {
    warnOfServer();
    setTimeout(refreshUntilDone, RETRY_MS);
  });
}
document.addEventListener("stale", refreshUntilDone);

let pause = pauseOf(document);
while (pause) {
  await new Promise((resolve) => setTimeout(resolve, pause * 1000));
  try {
    if (!document.hidden) pause = await refresh();
  } catch {
    warnOfServer();
  }
}
