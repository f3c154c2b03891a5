// Making a problem sound. The settings stay listed while the pane is about the sketch or one of them.

import { $, button, element, onSubmit, same } from "./dom.js";
import { oneStop, refill } from "./focus.js";
import { settingAside, takeUp } from "./position.js";
import { Job } from "./server.js";
import { asked, beginSolving, diagramNow, NO_STIPULATION } from "./solve.js";
import { atBoard, draw, on, state } from "./state.js";
import { sideName } from "./tokens.js";

const composing = new Job("compose");
let [found, drawn] = [null, null];

const aim = ({ stipulation, solutions }) => [stipulation, solutions];

function isCurrent() {
  const { game, conditions, named } = diagramNow();
  const { sketch, rows = [] } = found;
  return same([game, conditions, aim(asked())], [sketch.game, sketch.conditions, aim(sketch)]) && [sketch, ...rows.map(({ line }) => line)].some((each) => each.named === named);
}

async function compose() {
  const sketch = { ...diagramNow(), ...asked(), add: $("add").value.trim() };
  const running = sketch.stipulation ? composing.run(sketch) : NO_STIPULATION;
  found = { sketch, note: "Searching…" };
  draw();
  const answer = await running;
  if (answer) found = { sketch, ...answer };
  draw();
}

function stop() {
  composing.stop();
  found = null;
  draw();
}

function rowOf({ added, line, solutions }) {
  const pieces = added.map(({ side, piece, square }) => `${sideName(side).toLowerCase()} ${piece} on ${square}`).join(", ");
  const tryOut = atBoard(async () => (await takeUp({ line, tree: settingAside() })) && beginSolving());
  return element("li", "", button("row", tryOut, element("b", "", pieces), " ", element("span", "quiet", solutions.join("; "))));
}

function partsOf({ sketch, rows, complete, error, note }) {
  if (!rows) return [element("li", error ? "bad" : "quiet", error?.message ?? note)];
  const none = complete ? `No setting with ${sketch.add || "one more piece"} is sound.` : "No sound setting was found in the time.";
  return [...rows.map(rowOf), ...(rows.length && complete ? [] : [element("li", "quiet", rows.length ? "There may be more." : none)])];
}

oneStop($("settings"));
onSubmit("compose-form", atBoard(() => void (composing.isRunning ? stop() : compose())));
on("saved", stop);
on("draw", () => {
  const shown = found && isCurrent() ? found : null;
  if (!shown && composing.isRunning) return stop();
  $("compose").textContent = composing.isRunning ? "Stop" : "Make it sound";
  if (drawn !== (drawn = shown)) refill($("settings"), shown ? partsOf(shown) : []);
});
$("solve-form").addEventListener("input", draw);
