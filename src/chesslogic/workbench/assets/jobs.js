// Showing only the panes for the job in hand.

import { $ } from "./dom.js";
import { oneStop } from "./focus.js";
import { chooseJob, job, on, state } from "./state.js";

function show() {
  document.body.dataset.job = job();
  for (const pane of document.querySelectorAll("[data-jobs]")) {
    pane.hidden = !pane.dataset.jobs.split(" ").some((name) => name === job() || (name === "setup" && state.setup));
  }
  for (const tab of $("jobs").children) tab.ariaPressed = tab.dataset.job === job();
}

for (const tab of $("jobs").children) tab.addEventListener("click", () => chooseJob(tab.dataset.job));
oneStop($("jobs"));
on("job", show);
on("draw", show);
show();
