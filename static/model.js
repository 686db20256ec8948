// Settings > Model: a check's result stands only for the model that it tried, and only until the next.
import { on } from "./app.js";

const results = () => document.getElementById("results");
const waiting = Object.assign(document.createElement("p"), { className: "muted", textContent: "Asking the model…" });
let asking;

on("htmx:before:request", "[data-check-model]", (_, { detail }) => {
  asking = detail.ctx;
  results().replaceChildren(waiting);
});
on("htmx:finally:request", "[data-check-model]", (_, { detail }) => {
  if (detail.ctx === asking) waiting.remove();
});
on("input", "#model-form", () => {
  if (!results()) return;
  for (const button of document.querySelectorAll("[data-check-model]")) {
    htmx.trigger(button, "htmx:abort");
    button.disabled = true;
  }
  results().replaceChildren();
  document.getElementById("unsaved").hidden = false;
});
