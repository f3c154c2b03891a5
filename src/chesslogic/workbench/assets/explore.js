// What can be said of a position, listed for as long as its pane shows: the moves that may have led to it.

import { $, button, element } from "./dom.js";
import { oneStop, refill } from "./focus.js";
import { takeUp } from "./position.js";
import { Job } from "./server.js";
import { atBoard, job, on, standing, state } from "./state.js";

const quiet = (text) => element("span", "quiet", text);

// `partsOf` is given the route's answer.
function listed(id, route, partsOf) {
  const asking = new Job(route);
  let asked = null;
  oneStop($(id));
  on("rules", () => (asked = null));
  on("draw", async () => {
    if (asked === (asked = job() === "explore" && state.view.named)) return;
    asking.stop();
    $(id).replaceChildren(quiet("…"));
    const answer = asked && (await asking.run(standing()));
    if (answer) refill($(id), answer.error ? [quiet(answer.error.message)] : partsOf(answer));
  });
}

listed("retractions", "retract", ({ rows, total }) => [
  ...rows.map(({ text, line }) => (line ? button("move", atBoard(() => takeUp({ line, tree: null })), text) : quiet(text))),
  total > rows.length ? quiet(`and ${total - rows.length} more`) : total ? "" : quiet("There is no last move, so this position can't have arisen."),
]);
