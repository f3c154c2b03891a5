// Changing the position or the rules in use, in ways that Undo can take back.

import { $, same } from "./dom.js";
import { notice, remark } from "./notices.js";
import { post } from "./server.js";
import { atBoard, draw, emit, standing, state } from "./state.js";
import { EMPTY_TREE, isBlank, withLine } from "./tree.js";

const MOST_UNDONE = 200;
const choiceOf = ({ game = "", conditions = [] }) => ({ game, conditions });
export const OWN_RULES = choiceOf({});
export const START = { line: null, fen: "start", named: null, tree: null };
export const isUntouched = () => state.view.line.named === state.view.start && isBlank(state.tree);

export const snapshot = () => ({ ...standing(), tree: state.tree });
const rootOf = () => [state.choice, state.view.line.named];

// What a save has dropped: its `entry`, and the line and the tree that were `left`. It is forgotten once the board is set anew.
let lost = null;

function noteLoss(text, entry) {
  const mine = (lost = { entry, root: rootOf(), left: [state.view.line, state.tree] });
  notice("lost", text, () => lost === mine && same(mine.root, rootOf()));
}

function keep(entry) {
  const last = state.past.at(-1);
  const isKept = last?.tree === entry.tree && same({ ...last, tree: null }, { ...entry, tree: null });
  if (!isKept) state.past = [...state.past, entry].slice(-MOST_UNDONE);
}

// The board that a request leads to, with its rules if they are not those in use.
// The game goes on if the line begins where it does, unless the request has a `tree` of its own.
async function fetched({ tree: given, ...request }) {
  const asked = { ...standing(), ...request };
  const choice = choiceOf(asked);
  let { rules } = state;
  if (asked.reloaded || !same(choice, state.choice)) rules = same(choice, OWN_RULES) ? state.own : await post("rules", choice);
  if (!rules || rules.error) return rules ?? { error: { message: "Your rules have not loaded yet." } };
  const view = await post("board", asked);
  if (view.error) return view;
  let tree = given === undefined ? state.tree : given;
  // Other rules may write the same first position differently, as when they add a counter.
  const isSameGame = rules !== state.rules && tree?.root === asked.line?.named && (!view.notice || view.line.moves.length);
  if (tree?.root && tree.root !== view.line.named) tree = isSameGame ? { ...tree, root: view.line.named } : null;
  if (tree?.moves.length && rules !== state.rules && tree.root) {
    const fitted = await post("tree", { ...choice, line: { ...view.line, moves: [] }, tree });
    if (fitted.error) return fitted;
    if (fitted.refused.length) view.notice ??= `The move ${fitted.refused[0]} no longer fits the rules, so its line is cut.`;
    tree = { ...tree, comments: fitted.tree.comments, moves: fitted.tree.moves };
  }
  if (!tree?.root) tree = { ...EMPTY_TREE, ...tree, root: view.line.named };
  return { view, rules, choice, tree: withLine(tree, view.score) };
}

function show({ view, rules, choice, tree }) {
  const hasNewRules = rules !== state.rules;
  const hasMoved = hasNewRules || !same(view.line, state.view?.line);
  Object.assign(state, { view, rules, choice, tree, pending: null });
  if (hasMoved) state.marks = {};
  remark();
  if (hasNewRules) emit("rules");
  if (hasMoved) emit("position");
  emit("view");
  draw();
}

// Resolves to whether it could be done. What is not `undoable` is taken back along with the change before it.
export async function update(request = {}, { undoable = true } = {}) {
  const before = state.view ? snapshot() : { ...choiceOf(request), line: request.line, tree: request.tree };
  const found = await fetched(request);
  if (found.error) {
    remark(found.error.message);
    draw();
    return false;
  }
  const { view, choice, tree } = found;
  const differs = tree !== before.tree || !same([view.line, choice], [before.line, choiceOf(before)]);
  if (before.line && (view.notice || (differs && undoable))) keep(before);
  show(found);
  if (view.notice) noteLoss(view.notice, before);
  return true;
}

// Show a line from elsewhere, such as a solution's, with nobody else moving.
export function takeUp(request, options) {
  Object.assign(state, { computer: "", setup: false, held: null });
  $("board").scrollIntoView({ block: "nearest" });
  return update({ fen: null, named: null, ...request }, options);
}

// The tree for a line that is no part of the game. It holds the game `aside`, for the move list to offer back.
export function settingAside() {
  const { tree } = state;
  return { ...EMPTY_TREE, aside: tree.aside ?? (isBlank(tree) || tree.leader ? null : snapshot()) };
}

// The tree for a line: the game if the line begins where that does, even if it has been set aside.
export function treeFor(choice, line) {
  const fits = (entry) => entry && same(choiceOf(entry), choiceOf(choice)) && entry.line.named === line.named;
  return [snapshot(), state.tree.aside].find(fits)?.tree ?? settingAside();
}

export const loadFen = (fen) => update({ ...START, fen });
export const edit = (change, selected) => update({ edit: change, selected });

export const restart = () => update(START);

// An entry that the rules can't read is passed over and kept, since a later save may make it fit again.
export async function undo() {
  if (state.pending) return update();
  for (const entry of state.past.toReversed()) {
    let found = await fetched({ fen: null, named: null, ...entry });
    if (found.unreachable) return remark(found.error.message);
    const isWhole = !found.error;
    if (!isWhole && entry.fen) found = await fetched({ ...entry, line: null, tree: null });
    if (found.error) continue;
    const part = isWhole ? "line" : "fen";
    const isAsNow = same([found.view[part], found.choice], [state.view[part], state.choice]);
    if (isAsNow && (!isWhole || same(found.tree, state.tree))) continue;
    state.past = state.past.filter((each) => each !== entry);
    lost = null;
    return show(found);
  }
  remark("Nothing earlier fits the rules as they are now.");
}

// The request for the board as it stands, as far as other rules allow. One that nobody has touched follows their start.
export const underNewRules = () => ({ reloaded: true, selected: state.view.selected, ...(isUntouched() ? START : {}) });

// It comes back by itself if nothing has been done since, as when an editor saves in two steps.
async function offerLost(entry, isAsLeft) {
  const request = { fen: null, named: null, reloaded: true, ...entry };
  const found = await fetched(request);
  if (found.error || found.view.notice) return;
  const bringBack = () => {
    lost = null;
    return update(request);
  };
  if (isAsLeft) return bringBack();
  const mine = lost;
  notice("lost", "What was dropped fits the rules again.", () => lost === mine, { label: "Bring it back", action: atBoard(bringBack) });
}

// After a save.
export async function reload() {
  const [before, lostBefore] = [state.view, lost];
  emit("saved");
  const isAsLeft = same(lost?.left, [state.view.line, state.tree]);
  if (!(await update(underNewRules(), { undoable: false }))) return;
  if (lost && lost === lostBefore) await offerLost(lost.entry, isAsLeft);
  const { start, line } = state.view;
  if (start === before.start || state.rules.start_fault) return;
  const isShown = isUntouched();
  const holds = () => state.view.start === start && (isShown ? same(state.view.line, line) : state.view.line.named === line.named);
  if (isShown) notice("start", "This is the rules' new start position.", holds);
  else notice("start", "The rules have a new start position.", holds, { label: "Use it", action: atBoard(restart) });
}
