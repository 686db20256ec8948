// The plan and Fleet pages: nothing looks current unless it is.

import { on } from "/static/app.js";

// "checking", "fresh" or "failed". The stylesheet greys out or hides what is not fresh.
function setFreshness(value) {
  document.querySelector("[data-freshness]").dataset.freshness = value;
}

// A request that a newer one has replaced says nothing about what is on screen.
function whenLatestEnds(selector, handle) {
  let latest;
  on("htmx:before:request", selector, (_, { detail }) => {
    latest = detail.ctx;
  });
  on("htmx:finally:request", selector, (_, { detail: { ctx } }) => {
    if (latest === undefined || ctx === latest) handle(ctx.response?.status < 400 && !ctx.status.startsWith("error"));
  });
}

// Fleet asks for a check, and then for the page again.
on("htmx:before:request", "[data-check]", () => setFreshness("checking"));
whenLatestEnds("[data-check]", (succeeded) => succeeded || setFreshness("failed"));
whenLatestEnds("[data-refresh]", (succeeded) => setFreshness(succeeded ? "fresh" : "failed"));

// An environment's box ticks all of its targets. It listens first, so that the plan sees them.
function showGroupTicks() {
  for (const box of document.querySelectorAll("[data-tick-group]")) {
    const members = [...box.closest("[data-group]").querySelectorAll("[name=target]")];
    box.checked = members.every((member) => member.checked);
    box.indeterminate = !box.checked && members.some((member) => member.checked);
  }
}
document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-tick-group]")) {
    for (const member of target.closest("[data-group]").querySelectorAll("[name=target]")) {
      member.checked = target.checked;
    }
  }
  showGroupTicks();
}, true);
showGroupTicks();

// The ticks go into the address at once, so that a reload keeps them even after an outage.
on("change", "#choices", (form) => {
  setFreshness("checking");
  history.replaceState(history.state, "", `?${new URLSearchParams(new FormData(form))}&chosen=true`);
});
on("htmx:before:request", "#choices", () => setFreshness("checking"));
whenLatestEnds("#choices", (succeeded) => setFreshness(succeeded ? "fresh" : "failed"));

function planAgain() {
  if (document.querySelector("#planning[data-freshness=failed]")) htmx.trigger("#choices", "replan");
}
on("click", "[data-replan]", planAgain);
addEventListener("online", planAgain);
