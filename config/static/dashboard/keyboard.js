// Unfold's filters, sidebar and account menu open from elements that only a pointer can reach.

const CLICKABLE = ":is(a:not([href]), span, div)[x-on\\:click]:not(:empty)";

document.addEventListener("DOMContentLoaded", () => {
  for (const control of document.querySelectorAll(CLICKABLE)) {
    control.tabIndex = 0;
    control.role = "button";
    if (control.getAttribute("x-on:click").startsWith("sidebar")) control.ariaLabel = "Menu";
    control.addEventListener("keydown", (event) => {
      if (event.target !== control || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      control.click();
    });
  }
});
