// Shows only the fields that apply, and asks the server how many matches they come to.

const form = document.getElementById("new-tournament");
const output = form.querySelector("output");
let latest = 0;

function showWhatApplies() {
  for (const part of form.querySelectorAll("[data-when]")) {
    part.hidden = !part.dataset.is.split(" ").includes(form.elements[part.dataset.when].value);
    for (const field of part.querySelectorAll("input, select")) field.disabled = part.hidden;
  }
}

async function askForSize() {
  const response = await fetch(form.dataset.sizeUrl, { method: "POST", body: new FormData(form) });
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
form.addEventListener("input", update);
update();
