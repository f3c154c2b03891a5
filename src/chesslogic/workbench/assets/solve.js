// Solving a stipulation, and playing its solution on the board.

import { copy } from "./dialog.js";
import { $, button, download, element, onSubmit, same } from "./dom.js";
import { oneStop, refill } from "./focus.js";
import { takeUp, treeFor, update } from "./position.js";
import { step } from "./score.js";
import { Job } from "./server.js";
import { atBoard, draw, on, standing, state } from "./state.js";
import { isBlank } from "./tree.js";

const PACE_MILLISECONDS = 800;
const FIELDS = ["stipulation", "twins", "solutions", "tries", "set_play", "themes"];
const solving = new Job("solve");
const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value.trim());
let [drawn, playing, buttons] = [undefined, null, []];

// Play from the diagram itself goes on from the moves that led to it. `from` counts those.
function joined(twin, named, { line: led, game, conditions }) {
  const played = led.moves.slice(0, led.at);
  const goesOn = (line) => line.named === named && same(twin.choice, { game, conditions });
  return { ...twin, lines: twin.lines.map((line) => (goesOn(line) ? { ...led, moves: [...played, ...line.moves], from: led.at } : { ...line, from: 0 })) };
}

// Whether the board shows so many `plies` of a line of the solution.
const isOn = (twin, { named, moves, from }, plies) => {
  const [{ line }, at] = [state.view, from + plies];
  return plies >= 0 && same(twin.choice, state.choice) && named === line.named && at === line.at && same(moves.slice(0, at), line.moves.slice(0, at));
};

// The solver's answer, while the board shows its diagram or some of its play.
function solved() {
  const { solved: found, view, choice } = state;
  const isDiagram = found && same([found.diagram.game, found.diagram.conditions, found.diagram.named], [choice.game, choice.conditions, view.named]);
  return isDiagram || found?.twins?.some((twin) => twin.lines.some((line) => isOn(twin, line, view.line.at - line.from))) ? found : null;
}

// The position that the pane is about, and what the form asks of it.
export const diagramNow = () => solved()?.diagram ?? standing();
export const asked = () => Object.fromEntries(FIELDS.map((name) => [name, valueOf($(name))]));
export const NO_STIPULATION = { error: { message: "Give a stipulation, such as #2, h#3, s#2 or ser-h#5." } };

function show(twin, { line, at }) {
  clearTimeout(playing);
  const { from, ...shown } = twin.lines[line];
  const tree = treeFor(twin.choice, shown);
  const leader = !from && (tree.leader || isBlank(tree)) ? twin.leader : tree.leader; // A game keeps its own numbers.
  return takeUp({ ...twin.choice, line: { ...shown, at: from + at }, tree: tree.leader === leader ? tree : { ...tree, leader } }, { undoable: !tree.leader });
}

// It goes on for as long as nobody else changes the board.
function playOn() {
  const { line } = state.view;
  playing = setTimeout(atBoard(async () => same(line, state.view.line) && (await step(1)) && playOn()), PACE_MILLISECONDS);
}

// The line of the move that is on the board, or else the first.
async function replay() {
  const { twin, move } = buttons.find(({ made }) => made.ariaCurrent) ?? buttons[0];
  if (await show(twin, { line: move.line, at: 0 })) playOn();
}

function moveOf(twin, move) {
  if (!twin.choice) return move.text;
  const made = button("move", atBoard(() => show(twin, move)), move.text);
  made.dataset.key = buttons.push({ made, twin, move });
  return made;
}

// Texts and moves alternate. A row may break anywhere but between a move and its number.
function rowOf(twin, parts) {
  const row = element("p");
  for (let at = 0; at < parts.length; at += 2) {
    const [, text, number] = parts[at].match(/^(.*?)((?:-?\d+\.+ )?)$/s);
    row.append(text, element("span", "", number, parts[at + 1] ? moveOf(twin, parts[at + 1]) : ""));
  }
  row.style.setProperty("--indent", parts[0].search(/\S|$/) / 4);
  return row;
}

function partsOf(twin, _, all) {
  const verdict = all.length > 1 ? [element("p", twin.sound ? "good" : "warn", twin.verdict)] : [];
  const rows = twin.rows.map((row) => rowOf(twin, row));
  return [twin.label && element("h3", "", twin.label), twin.omission && element("div", "warn", twin.omission), ...rows, ...verdict];
}

const textOf = ({ twins }) => twins.flatMap(({ label, omission, rows, verdict }) => [label, omission, ...rows.map((row) => row.map((part) => part.text ?? part).join("")), verdict]).filter(Boolean).join("\n");

function verdictOf({ twins, error, note }) {
  if (!twins) return error ? [error.message, "bad"] : [note, "quiet"];
  const unsound = twins.find((twin) => !twin.sound);
  if (twins.length === 1) return [twins[0].verdict, unsound ? "warn" : "good"];
  return unsound ? [`${unsound.label} · ${unsound.verdict}`, "warn"] : [`All ${twins.length} twins are sound`, "good"];
}

// A board that shows some of the play goes back to the diagram.
export async function beginSolving() {
  Object.assign(state, asked());
  const diagram = diagramNow();
  const tree = treeFor(diagram, diagram.line);
  if (same(diagram, standing()) || (await update({ ...diagram, tree }, { undoable: tree !== state.tree }))) solve(diagram);
}

async function solve(diagram) {
  const answer = (found) => {
    state.solved = { diagram, ...found };
    draw();
  };
  if (!state.stipulation) return answer(NO_STIPULATION);
  const running = solving.run({ ...diagram, ...asked() });
  answer({});
  const found = await running;
  if (found) answer({ ...found, twins: found.twins?.map((twin) => joined(twin, found.named, diagram)) });
}

oneStop($("solution"));
onSubmit("solve-form", atBoard(beginSolving));
for (const name of ["tries", "set_play", "themes"]) $(name).addEventListener("change", atBoard(() => solved() && beginSolving()));
$("stop").addEventListener("click", () => {
  solving.stop();
  state.solved = { diagram: state.solved.diagram, note: "Stopped." };
  draw();
});
$("replay").addEventListener("click", atBoard(replay));
$("copy-solution").addEventListener("click", () => copy(textOf(solved())));
$("print").addEventListener("click", () => download("problem.html", solved().sheet));
on("saved", () => {
  solving.stop();
  state.solved = null;
});
on("restored", () => {
  for (const name of FIELDS) $(name)[$(name).type === "checkbox" ? "checked" : "value"] = state[name];
});
on("draw", () => {
  const found = solved();
  const shown = solving.isRunning && found ? { note: "Solving…" } : found;
  $("stop").hidden = !solving.isRunning;
  if (drawn !== (drawn = shown)) {
    [$("verdict").textContent, $("verdict").className] = verdictOf(shown ?? { note: "" });
    buttons = [];
    refill($("solution"), shown?.twins?.flatMap(partsOf) ?? []);
    $("sequels").hidden = !shown?.twins;
    $("replay").disabled = !buttons.length;
  }
  for (const { made, twin, move } of buttons) made.ariaCurrent = isOn(twin, twin.lines[move.line], move.at) || null;
});
