// Keeps pasted code in this tab, so that a reload or an ended session loses none of it.

const form = document.getElementById("hand-in");

if (form) {
  const key = `draft-${form.dataset.account}-${location.pathname}`;
  const { code } = form.elements;
  code.value = sessionStorage.getItem(key) ?? code.value;
  code.addEventListener("input", () => sessionStorage.setItem(key, code.value));
}
