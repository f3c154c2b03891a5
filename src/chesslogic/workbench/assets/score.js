// The move list, with its tags, comments, signs and variations, and stepping through it.

import { $, button, element, keepInView } from "./dom.js";
import { oneStop, refill } from "./focus.js";
import { takeUp, update } from "./position.js";
import { atBoard, on, state } from "./state.js";
import { following, lineThrough, placeOf, placeOn } from "./tree.js";

export const SIGNS = { 1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!" };
const VERDICTS = { 7: "□", 10: "=", 13: "∞", 14: "⩲", 15: "⩱", 16: "±", 17: "∓", 18: "+−", 19: "−+", 22: "⨀", 23: "⨀", 146: "N" };
let [drawn, buttons] = [null, new Map()];

const goAlong = (line) => update({ line: { ...state.view.line, ...line } }, { undoable: false });

function goTo(at) {
  const { line } = state.view;
  return at !== line.at && at >= 0 && at <= line.moves.length && goAlong({ at });
}

// The line on the board, which goes on as the game does.
function wholeLine() {
  const { tree, view: { line } } = state;
  return { ...lineThrough(tree, placeOn(tree, { ...line, at: line.moves.length })), at: line.at };
}

// A turn that changes hands with no move is no stop.
export async function step(by) {
  const { tree, view: { line, score } } = state;
  if (by < 0 || line.at < line.moves.length) return goTo(line.at + (score[line.at + by - 1]?.text === "" ? 2 * by : by));
  return Boolean(following(tree, placeOn(tree, line))) && goAlong({ ...wholeLine(), at: line.at + 1 });
}

// A solution has a `leader`, which in help play is Black. Its moves have the numbers, from 1.
function numberOf(move) {
  const { leader, moves: [first] } = state.tree;
  if (!leader) return [move.number, move.side === "white" ? "." : "..."];
  const pair = ({ number, side }) => number + (leader === "black" && side === "black");
  return [1 + pair(move) - pair(first), move.side === leader ? "." : "..."];
}

// Commands for programs, such as [%clk 0:03:00], are kept but not listed.
const comments = (texts) => texts.map((text) => text.replace(/\[%\w+ [^\]]*\]/g, "").trim()).filter(Boolean).map((text) => element("span", "comment", text));

function partsOf(line) {
  let last = null;
  return [...comments(line.comments), ...line.moves.flatMap((move) => {
    const [number, dots] = numberOf(move);
    const signs = move.nags.map((nag) => SIGNS[nag] ?? ` ${VERDICTS[nag] ?? `$${nag}`}`).join("");
    const go = atBoard(() => placeOf(state.tree, move) && goAlong(lineThrough(state.tree, placeOf(state.tree, move))));
    const made = button("move", go, element("span", "quiet", number === last ? "" : number + dots), move.text + signs);
    made.dataset.key = placeOf(state.tree, move).path;
    buttons.set(move, made);
    if (move.text) last = comments(move.comments).length || move.variations.length ? null : number;
    return [move.text && made, ...comments(move.comments), ...move.variations.map((each) => element("div", "variation", ...partsOf(each)))];
  })];
}

function showTags({ tags, result }) {
  const known = Object.entries(tags).filter(([, value]) => /[^?.*]/.test(value));
  const { White = "?", Black = "?", Event = "", Result = result } = Object.fromEntries(known);
  $("tags").classList.toggle("unseen", !known.length);
  $("tags").inert = !known.length;
  $("tags").firstChild.replaceChildren(element("b", "", `${White} – ${Black}`), ` ${Result === "*" ? "" : (Result ?? "")} `, element("span", "quiet", Event));
  $("tags").lastChild.replaceChildren(...known.flatMap(([name, value]) => [element("dt", "quiet", name), element("dd", "", value)]));
}

const steps = {
  first: () => goTo(0),
  back: () => step(-1),
  forward: () => step(1),
  latest: () => goAlong({ ...wholeLine(), at: wholeLine().moves.length }),
};
for (const [id, action] of Object.entries(steps)) $(id).addEventListener("click", atBoard(action));

$("resume").addEventListener("click", atBoard(() => state.tree.aside && takeUp(state.tree.aside)));
oneStop($("score"));
on("view", () => {
  const { tree, view: { line } } = state;
  if (drawn !== (drawn = tree)) {
    buttons = new Map();
    const parts = partsOf(tree);
    refill($("score"), parts.length ? parts : [element("span", "quiet", "No moves yet.")]);
    showTags(tree);
    $("aside").hidden = !tree.aside;
  }
  const place = placeOn(tree, line);
  const [old, current] = [$("score").querySelector("[aria-current]"), buttons.get(place?.move)];
  if (old && old !== current) old.ariaCurrent = null;
  if (current && old !== current) {
    current.ariaCurrent = true;
    keepInView($("score"), current);
  }
  $("first").ariaDisabled = $("back").ariaDisabled = line.at === 0;
  $("forward").ariaDisabled = $("latest").ariaDisabled = line.at === line.moves.length && !following(tree, place);
});
