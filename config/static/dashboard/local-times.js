// The server reads and writes times in UTC, and the organiser sees them in the browser's zone.

for (const input of document.querySelectorAll("[type=datetime-local]")) {
  const saved = new Date(`${input.defaultValue}Z`);
  if (!Number.isNaN(saved.getTime())) {
    input.defaultValue = new Date(saved - saved.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  }
  const help = document.getElementById(`${input.id}_helptext`);
  help.textContent = help.textContent.replace("UTC", `${Intl.DateTimeFormat().resolvedOptions().timeZone} time`);
  input.form.addEventListener("formdata", ({ formData }) => {
    if (input.value) formData.set(input.name, new Date(input.value).toISOString().slice(0, 16));
  });
}
