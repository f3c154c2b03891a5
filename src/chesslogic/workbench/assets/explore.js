// What can be said of a position, listed for as long as its pane shows: each move's value, and the last moves.

import { $, button, element } from "./dom.js";
import { oneStop, refill } from "./focus.js";
import { takeUp, update } from "./position.js";
import { Job } from "./server.js";
import { atBoard, job, on, standing, state } from "./state.js";
import { sideName } from "./tokens.js";

const COLOURS = { win: "good", draw: "quiet", loss: "bad" };
const quiet = (...parts) => element("p", "quiet", ...parts);

// `partsOf` is given the route's answer, and a way to ask again with more.
function listed(id, route, partsOf) {
  const asking = new Job(route);
  let asked = null;
  async function ask(more = {}, meanwhile = "…") {
    // What it replaces keeps its room, so that the panes below stay where they are.
    $(id).style.minHeight = `${$(id).offsetHeight}px`;
    $(id).replaceChildren(quiet(meanwhile));
    const answer = await asking.run({ ...standing(), ...more });
    if (!answer) return;
    $(id).style.minHeight = "";
    refill($(id), answer.error ? [quiet(answer.error.message)] : partsOf(answer, ask));
  }
  oneStop($(id));
  on("rules", () => (asked = null));
  on("draw", () => {
    if (asked === (asked = job() === "explore" && state.view.named)) return;
    if (asked) ask();
    else asking.stop();
  });
}

listed("ending", "ending", ({ material, needs, value, rows }, ask) => {
  if (needs) return [quiet(`${material} needs ${needs}.`), button("", () => ask({ build: true }, `Building ${material}…`), "Build the table")];
  const rowOf = (row) => button("move", atBoard(() => update({ move: row.uci })), element("b", "", row.san), " ", element("span", COLOURS[row.result], row.value));
  return [element("p", "verdict", `${material}, ${sideName(state.view.turn)} to move: ${value}`), ...rows.map(rowOf)];
});

// From the head of a line, the line grows backwards.
const takeBack = atBoard(async (line) => {
  const { moves, at } = state.view.line;
  return (!at && (await takeUp({ line: { ...line, moves: [...line.moves, ...moves] }, tree: null }))) || takeUp({ line, tree: null });
});

listed("retractions", "retract", ({ rows, total }) => [
  ...rows.map(({ text, line }) => (line ? button("move", () => takeBack(line), text) : quiet(text))),
  total > rows.length ? quiet(`and ${total - rows.length} more`) : total ? "" : quiet("There is no last move."),
]);
