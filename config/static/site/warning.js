// The bar that tells a reader that the page has lost its session or its server.

const bar = Object.assign(document.createElement("p"), { className: "warning-bar", role: "alert" });

function warn(text, ...links) {
  if (!bar.isConnected || bar.firstChild.textContent !== text) bar.replaceChildren(text, ...links);
  if (!bar.isConnected) document.body.prepend(bar);
}

export function warnOfSession() {
  const href = `/sign-in/?next=${encodeURIComponent(location.pathname + location.search)}`;
  warn("Your session has ended. ", Object.assign(document.createElement("a"), { href, text: "Sign in again" }));
}

export const warnOfServer = () => warn("The server is not answering, so this page may be out of date. Trying again…");

export const withdrawWarning = () => bar.remove();
