// Keeping the work. The address holds what a bookmark needs, and the tab's history the rest, such as what Undo has.

import { $, same } from "./dom.js";
import { notice, remark } from "./notices.js";
import { isUntouched, OWN_RULES, snapshot, START, update } from "./position.js";
import { draw, emit, inTurn, on, state } from "./state.js";

const USUAL = { query: "", stipulation: "", twins: "", solutions: "", tries: false, set_play: false, themes: false, job: "", computer: "", level: "normal", flipped: false, setup: false };
const words = (text) => text?.split(" ").filter(Boolean) ?? [];
let isRestored = false;
let saved = [];
let known = ""; // The address as it was last read or written. Any other is the user's, and is about to be opened.
let visits = 0;

function address() {
  const { choice, view } = state;
  const { fen, moves, at } = view.line;
  const fields = {
    game: choice.game,
    conditions: choice.conditions.join(" "),
    fen: isUntouched() ? "" : fen,
    moves: moves.join(" "),
    at: at === moves.length ? "" : at,
    ...Object.fromEntries(Object.keys(USUAL).map((name) => [name, state[name] === USUAL[name] ? "" : state[name]])),
  };
  const hash = new URLSearchParams(Object.entries(fields).filter(([, value]) => value !== "")).toString();
  return hash ? `#${hash.replaceAll("%2F", "/")}` : "";
}

function save() {
  if (!isRestored || location.hash !== known) return;
  const hash = address();
  const kept = { hash, past: state.past, standing: snapshot(), selected: state.view.selected, solved: state.solved };
  const parts = [hash, kept.past, state.tree, state.view.line.named, kept.selected, kept.solved];
  if (history.state && parts.every((part, at) => part === saved[at])) return;
  try {
    history.replaceState(kept, "", hash || location.pathname);
    [saved, known] = [parts, location.hash];
  } catch {
    setTimeout(save, 5000); // Browsers limit how often the address may change.
  }
}

export async function restore() {
  isRestored = false;
  known = location.hash;
  const visit = ++visits;
  const fields = new URLSearchParams(location.hash.slice(1));
  const kept = history.state?.hash === location.hash ? history.state : null;
  for (const [name, usual] of Object.entries(USUAL)) state[name] = usual === false ? fields.has(name) : (fields.get(name) ?? usual);
  const moves = words(fields.get("moves"));
  const at = /^\d+$/.test(fields.get("at")) ? Math.min(fields.get("at"), moves.length) : moves.length;
  const line = { fen: fields.get("fen") ?? "start", moves, at };
  const choice = { game: fields.get("game") ?? "", conditions: words(fields.get("conditions")) };
  const isAtStart = !fields.has("fen");
  const request = kept && !isAtStart ? kept.standing : { ...choice, line, fen: null, named: null, tree: null };
  state.job ||= state.stipulation ? "solve" : state.query && choice.game ? "explore" : "";
  Object.assign(state, { past: kept?.past ?? state.past, held: null, solved: null });
  const isOpen = await update({ ...request, selected: kept?.selected, reloaded: true }, { undoable: Boolean(state.view) });
  if (!isOpen && state.own) {
    const text = `This address can't be opened: ${$("remark").textContent}`;
    if (!state.view) await update({ ...OWN_RULES, ...START, reloaded: true });
    const { view, rules } = state;
    remark();
    notice("address", text, () => state.rules === rules && same(state.view.line, view.line) && visits === visit);
  }
  state.solved = kept?.solved ?? null;
  isRestored = true;
  emit("restored");
  emit("job");
  if (isOpen) draw();
}

on("draw", save);
addEventListener("hashchange", inTurn(restore));
