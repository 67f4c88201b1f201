// A tournament's or a competition's form. It shows only the fields that apply, and asks the server
// how many matches they come to.

import { warnOfSession, withdrawWarning } from "../site/warning.js";
import "./local-times.js";

const form = document.getElementById("setup");
const output = form.querySelector("output");
let latest = 0;

function showWhatApplies() {
  for (const part of form.querySelectorAll("[data-when]")) {
    part.hidden = !part.dataset.is.split(" ").includes(form.elements[part.dataset.when].value);
    for (const field of part.querySelectorAll("input, select")) field.disabled = part.hidden;
  }
}

async function askForSize() {
  const body = new FormData(form);
  const headers = { "X-CSRFToken": body.get("csrfmiddlewaretoken") };
  body.delete("csrfmiddlewaretoken"); // or the server would remember this as a form that was sent
  const response = await fetch(form.dataset.sizeUrl, { method: "POST", body, headers });
  if (response.redirected || response.status === 403) warnOfSession();
  else withdrawWarning();
  return response.ok && !response.redirected ? response.text() : "";
}

async function update() {
  showWhatApplies();
  const mine = ++latest;
  const size = await askForSize().catch(() => "");
  if (mine === latest) output.textContent = size; // answers may come out of order
}

for (const button of form.querySelectorAll("[data-tick]")) {
  button.addEventListener("click", () => {
    for (const box of form.querySelectorAll("[name=entrants]")) box.checked = button.dataset.tick === "all";
    update();
  });
}

// What was filled in survives the detour of signing in again.
const draftKey = `draft-${location.pathname}`;
// The initial values go with it, so that only what the organiser changed is saved.
const isKept = (field) => field.type !== "hidden" || field.name.startsWith("initial-");
const fields = [...form.elements].filter((field) => field.name && isKept(field));
const draft = JSON.parse(sessionStorage.getItem(draftKey));
const stateOf = (field) => (field.type === "checkbox" ? "checked" : "value");
const nameOf = (field) => (field.type === "checkbox" ? `${field.name}=${field.value}` : field.name);
sessionStorage.removeItem(draftKey);
if (draft && /\/(sign-in|login)\//.test(document.referrer)) {
  for (const field of fields) field[stateOf(field)] = draft[nameOf(field)] ?? field[stateOf(field)];
}
addEventListener("pagehide", () => {
  const filledIn = fields.map((field) => [nameOf(field), field[stateOf(field)]]);
  sessionStorage.setItem(draftKey, JSON.stringify(Object.fromEntries(filledIn)));
});

form.addEventListener("input", update);
update();
