// The chat pane: sending, answering the turn's questions, and keeping the conversation over a reload.
import { on, toast } from "../app.js";
import * as draft from "./draft.js";

const byId = (id) => document.getElementById(id);
const composer = byId("composer");
const prompt = byId("prompt");
const turns = byId("turns");
const REMEMBERED_TURNS = 50;
const KEPT_FIELDS = ["prompt", "player", "judge", "mode", "now", "replies", "tool", "tool_result", "needs_approval", "delegated"];

let asked;
on("htmx:before:request", "#composer", () => {
  asked = prompt.value;
  prompt.value = "";
});
for (const failure of ["htmx:error", "htmx:response:error", "refused"]) {
  on(failure, "#composer", () => (prompt.value ||= asked));
}
on("keydown", "#prompt", (_, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  composer.requestSubmit();
});
on("click", "[data-suggest]", ({ dataset }) => {
  prompt.value = dataset.suggest;
  composer.requestSubmit();
});
on("click", "#new-conversation", () => {
  htmx.trigger(composer, "htmx:abort");
  turns.replaceChildren();
});
// A field that is not valid cannot be pointed out while the options are folded away.
composer.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

// The next question appears where the last one was, so a double click or a held key would answer it.
on("click", ".question button", (_, event) => event.detail > 1 && event.preventDefault());
on("keydown", ".question :is(input, button)", (_, event) => event.key === "Enter" && event.repeat && event.preventDefault());

/** A checksum of all that a turn depends on, which the suites are no part of. */
function hooksVersion({ files, environment }) {
  const text = JSON.stringify([Object.entries(files).filter(([path]) => !/\.test\.ya?ml$/i.test(path)).sort(), environment]);
  let sum = 0;
  for (let index = 0; index < text.length; index++) sum = (Math.imul(sum, 31) + text.charCodeAt(index)) | 0;
  return String(sum);
}

function markOutdated() {
  const played = turns.querySelectorAll("[data-run]");
  if (!played.length) return;
  const current = hooksVersion(draft.state.draft);
  for (const turn of played) turn.classList.toggle("outdated", turn.dataset.version !== current);
}

let sentVersion;
on("draft-sent", "#composer", (_, { detail }) => (sentVersion = hooksVersion(detail)));
draft.changes.addEventListener("view", markOutdated);
new MutationObserver(() => {
  for (const turn of turns.querySelectorAll("[data-run]:not([data-version])")) turn.dataset.version = sentVersion;
  markOutdated();
}).observe(turns, { childList: true });
new MutationObserver((changes) => {
  const isInsideAStep = changes.every(({ target }) => target.closest("details"));
  if (!isInsideAStep) byId("conversation").scrollTo(0, byId("conversation").scrollHeight);
}).observe(turns, { childList: true, subtree: true });

const storageKey = () => `chat ${location.pathname}`;
const property = (control) => (control.type === "checkbox" ? "checked" : "value");
let notRestored = {};

addEventListener("pagehide", () => {
  const finished = [...turns.querySelectorAll("[data-run]:has([name=earlier])")];
  const versions = { ...notRestored, ...Object.fromEntries(finished.map(({ dataset }) => [dataset.run, dataset.version])) };
  const fields = KEPT_FIELDS.map((name) => [name, composer.elements[name][property(composer.elements[name])]]);
  sessionStorage.setItem(storageKey(), JSON.stringify({ versions, fields }));
});

async function restore({ versions, fields }) {
  for (const [name, value] of fields) {
    const control = composer.elements[name];
    const isOffered = !control.options || [...control.options].some((option) => option.value === value);
    if (isOffered) control[property(control)] = value;
  }
  const runs = Object.keys(versions).slice(-REMEMBERED_TURNS);
  if (!runs.length) return;
  notRestored = versions;
  const response = await fetch(`/workbench/conversation?${new URLSearchParams(runs.map((run) => ["run", run]))}`);
  if (!response.ok) throw new Error();
  turns.insertAdjacentHTML("afterbegin", await response.text());
  for (const { dataset } of turns.querySelectorAll("[data-run]")) dataset.version ??= versions[dataset.run];
  notRestored = {};
}

// Following a link opens a hook set afresh. Only a reload or Back returns to the conversation.
const kept = sessionStorage.getItem(storageKey());
if (kept && performance.getEntriesByType("navigation")[0]?.type !== "navigate") {
  restore(JSON.parse(kept)).catch(() => toast("The conversation could not be brought back. Reload to try again.", "bad"));
}
