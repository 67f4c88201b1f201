// Shows only the fields that apply, and asks the server how many matches they come to.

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
// The server reads and writes times in UTC, and the organiser sees them in the browser's zone.
for (const input of form.querySelectorAll("[type=datetime-local]")) {
  const saved = new Date(`${input.defaultValue}Z`);
  if (!Number.isNaN(saved.getTime())) {
    input.defaultValue = new Date(saved - saved.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  }
  const help = document.getElementById(`${input.id}_helptext`);
  help.textContent = help.textContent.replace("UTC", `${Intl.DateTimeFormat().resolvedOptions().timeZone} time`);
  form.addEventListener("formdata", ({ formData }) => {
    if (input.value) formData.set(input.name, new Date(input.value).toISOString().slice(0, 16));
  });
}
form.addEventListener("input", update);
update();
