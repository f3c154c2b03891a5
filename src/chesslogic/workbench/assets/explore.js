// What can be said of a position, listed for as long as its pane shows: each move's value, and the last moves.

import { $, button, element } from "./dom.js";
import { oneStop, refill } from "./focus.js";
import { settingAside, takeUp, update } from "./position.js";
import { step } from "./score.js";
import { Job, post } from "./server.js";
import { atBoard, job, on, standing, state } from "./state.js";
import { sideName } from "./tokens.js";

const COLOURS = { win: "good", draw: "quiet", loss: "bad" };
const quiet = (...parts) => element("p", "quiet", ...parts);

// `partsOf` is given the route's answer, and a way to ask again with more.
function listed(id, route, partsOf) {
  const asking = new Job(route);
  let asked = null;
  async function ask(more = {}, meanwhile = [quiet("…")]) {
    // What it replaces keeps its room, so that the panes below stay where they are.
    $(id).style.minHeight = `${$(id).offsetHeight}px`;
    $(id).replaceChildren(...meanwhile);
    const answer = await asking.run({ ...standing(), ...more });
    if (!answer) return;
    $(id).style.minHeight = "";
    refill($(id), answer.error ? [quiet(answer.error.message)] : partsOf(answer, ask));
  }
  oneStop($(id));
  on("rules", () => (asked = null));
  on("draw", () => {
    if (asked === (asked = job() === "explore" && JSON.stringify([state.view.named, state.view.line.moves.slice(0, state.view.line.at)]))) return;
    if (asked) ask();
    else asking.stop();
  });
}

listed("ending", "ending", ({ material, needs, value, rows }, ask) => {
  const building = [quiet(`Building ${material}. This may take minutes, and stops if you leave this position or this pane.`), button("", () => ask(), "Stop")];
  if (needs) return [quiet(`${material} needs ${needs}.`), button("", () => ask({ build: true }, building), "Build the table")];
  const rowOf = (row) => button("move", atBoard(() => update({ move: row.uci })), element("b", "", row.san), " ", element("span", COLOURS[row.result], row.value));
  return [element("p", "verdict", `${material}, ${sideName(state.view.turn)} to move: ${value}`), ...rows.map(rowOf)];
});

// The game with a line's move put before its first, if all of it is still legal then.
async function grownBack(line) {
  const { tree, choice, view } = state;
  const first = { uci: line.moves[0], text: "", comments: tree.comments, nags: [], variations: [] };
  const grown = await post("tree", { ...choice, line, tree: { ...tree, comments: [], moves: [first, ...tree.moves] } });
  if (grown.error || grown.refused.length) return null;
  const { tags, result, aside } = tree;
  return { line: { ...line, moves: [first.uci, ...view.line.moves] }, tree: { tags, result, aside, comments: [], moves: grown.tree.moves } };
}

// The move that was played is a step back, and one before the first makes the game longer. Any other leaves the game.
const takeBack = atBoard(async ({ line, played }) => {
  if (played) return step(-1);
  return takeUp((!state.view.line.at && (await grownBack(line))) || { line, tree: settingAside() });
});

listed("retractions", "retract", ({ rows, total }) => [
  ...rows.map((row) => (row.line ? button("move", () => takeBack(row), row.text) : quiet(row.text))),
  total > rows.length ? quiet(`and ${total - rows.length} more`) : total ? "" : quiet("There is no last move."),
]);
