// Why the selected piece can or can't go to a square: the one pointed at, unless a click has pinned one.

import { $, element } from "./dom.js";
import { post } from "./server.js";
import { cite, link } from "./source.js";
import { mark, on, standing, state } from "./state.js";
import { sideName } from "./tokens.js";

let pinned = null;
let pointed = null;
let isAsking = false;
let subject = "";

const sourceOf = () => (state.held?.from ? state.held : { from: state.view?.selected });
export const isPinned = (square) => pinned === square;

export function pin(square) {
  pinned = square;
  mark("pinned", [square]);
  if (square) explain(square);
}

export function point(square, { unpin = false } = {}) {
  if (pinned && unpin) pin(null);
  if (!pinned) explain(square);
}

// Only the square pointed at last is asked about, however fast the pointer moves.
async function explain(square) {
  pointed = square;
  if (isAsking) return;
  isAsking = true;
  while (pointed) {
    const [to, view, source] = [pointed, state.view, sourceOf()];
    pointed = null;
    if (!source.from || source.from === to || state.pending) continue;
    const why = await post("why", { ...standing(), ...source, to });
    if (view === state.view && !state.pending && (!pinned || pinned === to)) show(why);
  }
  isAsking = false;
}

function reasonLine(reason) {
  const bindings = Object.entries(reason.bindings).map(([name, value]) => `${name} = ${value}`).join(", ");
  const details = [reason.failed && `fails at ${reason.failed}`, bindings].filter(Boolean);
  return element("p", "", reason.text, " ", link(reason.place), ...details.map((text) => element("code", "", text)));
}

function show(why) {
  mark("fault", why.holds ? [] : (why.reasons ?? []).flatMap((reason) => reason.squares));
  if (why.error) return $("why").replaceChildren(element("p", "quiet", why.error.message));
  const verdicts = why.out_of_turn
    ? [element("p", "verdict bad", `It is ${sideName(state.view.turn)}'s move`), element("p", "quiet", `If it were not: ${why.summary}`)]
    : [element("p", `verdict ${why.holds ? "good" : "bad"}`, why.summary)];
  $("why").replaceChildren(...verdicts, ...why.reasons.map(reasonLine));
  const cited = why.reasons.find((reason) => reason.place);
  if (cited) cite(cited.place);
}

// The reason that is shown has a wall of its own choosing, which is not the player's.
on("draw", () => state.pending && $("why").replaceChildren(element("p", "quiet", `Click a square for the ${state.rules.wall_name}, or Undo.`)));

// A pinned question outlasts a save, and is asked again.
on("view", () => {
  if (subject !== (subject = JSON.stringify([sourceOf(), state.view.named]))) pinned = null;
  $("why").replaceChildren(element("p", "quiet", "Select a piece, then point at any square. A click keeps that square's reason here."));
  Object.assign(state.marks, { fault: [], pinned: [pinned] });
  if (pinned) explain(pinned);
});
