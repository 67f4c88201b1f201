// What every page does, on the site and in the dashboard.

const RESEND_MS = 5000;
const MOMENT = { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit" };

/** A moment in the reader's zone, which the attribute `zone` has it name. */
class LocalTime extends HTMLElement {
  connectedCallback() {
    const moment = new Date(this.getAttribute("datetime"));
    const zoned = moment.toLocaleString("en-GB", { ...MOMENT, timeZoneName: "short" });
    this.textContent = this.hasAttribute("zone") ? zoned : moment.toLocaleString("en-GB", MOMENT);
    this.title = zoned;
  }
}
// Any earlier, and the parser would add the text in UTC after it.
document.addEventListener("DOMContentLoaded", () => customElements.define("local-time", LocalTime));

// The server carries out a form once for each showing of its page. Back is another showing.
let showing, lastSent;
addEventListener("pageshow", () => {
  showing = Math.random().toString(36).slice(2);
  lastSent = null;
  const wrong = document.querySelector("[aria-invalid=true]");
  reveal(wrong ?? document.querySelector(".errorlist"));
  wrong?.focus({ preventScroll: true });
});

function reveal(element) {
  element?.closest("details")?.setAttribute("open", "");
  element?.scrollIntoView({ block: "center" });
}

document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

document.addEventListener("formdata", ({ formData }) => {
  if (showing && formData.has("csrfmiddlewaretoken")) formData.set("showing", showing);
});

// A second click would abandon the first one's upload, or its answer.
document.addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  const button = event.submitter ?? event.target;
  if (lastSent?.button === button && event.timeStamp - lastSent.at < RESEND_MS) event.preventDefault();
  else lastSent = { button, at: event.timeStamp };
});

// `navigator.clipboard` needs HTTPS, which a server on a local network does not have.
document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-copy]")) return;
  getSelection().selectAllChildren(document.getElementById(target.dataset.copy));
  if (document.execCommand("copy")) target.textContent = "Copied";
});
