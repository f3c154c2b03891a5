// The controls around the board, their keys, and the line that says how the game stands.

import { copy, openDialog, textArea } from "./dialog.js";
import { $, onSubmit } from "./dom.js";
import { letGo, passes, play } from "./gestures.js";
import { remark } from "./notices.js";
import { edit, loadFen, restart, undo, update } from "./position.js";
import { atBoard, draw, on, state } from "./state.js";
import { sideName } from "./tokens.js";

const KEYS = { u: "undo", f: "flip", p: "pass", h: "hint", ",": "back", ".": "forward" };
const ARROWS = { ArrowLeft: "back", ArrowRight: "forward" };

function status() {
  const { turn, outcome, check } = state.view;
  if (state.pending) return `${sideName(turn)} to place the ${state.rules.wall_name}`;
  const toMove = `${sideName(turn)} to move${check ? ", in check" : ""}`;
  if (!outcome || state.setup) return toMove;
  const { winner, reason, claimed } = outcome;
  const by = reason ? ` by ${reason}` : "";
  if (claimed) return `${toMove}. ${winner ? `A win for ${sideName(winner)}` : "A draw"} can be claimed${by}`;
  return `${winner ? `${sideName(winner)} wins` : "Draw"}${by}`;
}

function setMode(setup) {
  Object.assign(state, { setup, held: null });
  return update({ selected: state.view.selected });
}

async function copyTest() {
  const { test, cells, moves, problem } = state.view;
  if (!test) return remark(`No test can be written: ${problem.message}`);
  if (!Object.keys(cells).length && !moves.length) return remark("There is nothing to test on an empty board.");
  const area = Object.assign(textArea("The test", test), { readOnly: true });
  openDialog((await copy(`${test}\n`)) ? "Copied. Paste it into your rule file." : "Copy this into your rule file.", area);
  area.select();
}

const actions = {
  "mode-play": () => setMode(false),
  "mode-setup": () => setMode(true),
  flip: () => {
    state.flipped = !state.flipped;
    draw();
  },
  side: () => edit({ turn: true }, state.view.selected),
  pass: () => play(passes()),
  undo,
  start: restart,
  clear: () => edit({ clear: true }),
  "copy-test": copyTest,
};
for (const [id, action] of Object.entries(actions)) $(id).addEventListener("click", atBoard(action));
onSubmit("fen-form", () => atBoard(async (fen) => (await loadFen(fen)) && ($("fen").value = state.view.fen))($("fen").value || "start"));

addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (target.matches("input:not([type=checkbox]), textarea, select") || $("dialog").open || event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "Escape") letGo();
  $(KEYS[key.toLowerCase()] ?? (event.defaultPrevented ? null : ARROWS[key]))?.click();
});

$("fen").addEventListener("input", () => remark());
on("position", () => ($("fen").value = state.view.fen));
on("draw", () => {
  const { rules, view, pending, past, setup } = state;
  $("turn").textContent = status();
  $("turn").className = view.outcome && !setup ? "over" : "";
  $("pass").hidden = !rules.passes;
  $("pass").disabled = Boolean(pending) || !passes().length;
  $("undo").disabled = !past.length && !pending;
  $("mode-play").ariaPressed = !setup;
  $("mode-setup").ariaPressed = setup;
  document.body.classList.toggle("setting-up", setup);
});
