// The Tests pane. Whatever it shows is the latest run's, and is marked once the draft has moved on.
import { on } from "../app.js";
import * as draft from "./draft.js";

const byId = (id) => document.getElementById(id);
const form = byId("run-checks");
const results = byId("results");
let ranOn = null;

function markIfStale() {
  byId("stale").hidden = ranOn === null || ranOn === draft.version();
}
draft.changes.addEventListener("change", markIfStale);
draft.changes.addEventListener("view", markIfStale);

// The old results go before anything can fail, so that they never stand for a run that did not happen.
on("htmx:before:request", "#run-checks", () => {
  results.replaceChildren(byId("run-starting").content.cloneNode(true));
  form.querySelector("details").open = false;
  ranOn = null;
  markIfStale();
});
on("draft-sent", "#run-checks", () => (ranOn = draft.version()));

// Cancel takes the place of the button that was pressed, where a double click would hit it.
form.querySelector("[data-stop]")?.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation());
// That button was hidden meanwhile, and so lost the focus.
let pressed = null;
form.addEventListener("submit", (event) => (pressed = event.submitter));
on("htmx:finally:request", "#run-checks", () => {
  if (document.activeElement.matches("body, #run-checks [data-stop]")) pressed?.focus();
});

function showFailure(reason) {
  const notice = byId("run-failed").content.cloneNode(true);
  notice.querySelector("[data-reason]").textContent = reason;
  results.replaceChildren(notice);
  ranOn = null;
  markIfStale();
}
const UNREACHABLE = "The server could not be reached. Run it again.";
on("refused", "#run-checks", (_, { detail }) => showFailure(detail.data));
on("htmx:response:error", "#run-checks", (_, { detail }) => showFailure(detail.ctx.text));
for (const failure of ["htmx:error", "htmx:sse:error"]) {
  on(failure, "#run-checks", (_, { detail }) => detail.error?.name !== "AbortError" && showFailure(UNREACHABLE));
}

// A person's verdict on an undecided case. It lasts until the page is left, or the hook's input changes.
on("submit", "form[data-question]", (question, event) => {
  event.preventDefault();
  const verdicts = JSON.parse(form.elements.verdicts.value);
  verdicts[question.dataset.question] = { ok: event.submitter.value === "true", reason: question.elements.reason.value };
  form.elements.verdicts.value = JSON.stringify(verdicts);
  form.requestSubmit(byId("run-tests"));
  results.parentElement.focus();
});

on("click", "[data-cell]", (cell) => {
  const commands = cell.nextElementSibling;
  byId("detail-title").textContent = commands.dataset.title;
  byId("detail-body").replaceChildren(commands.content.cloneNode(true));
  byId("detail").showModal();
});
