// The replay page: its streamed report, and the dialog that keeps an item as a case.
import { on } from "./app.js";

// An earlier report must not stand as the answer to a request that is refused or never arrives.
on("htmx:before:request", "#replay", () => document.getElementById("report").replaceChildren());
on("htmx:finally:request", "#replay", () => {
  document.querySelector("[data-watching]")?.setAttribute("data-watching", "stopped");
});
on("htmx:after:request", "[data-previews]", (_, { detail }) => {
  if (detail.ctx.response.raw.ok) document.getElementById("case").showModal();
});
