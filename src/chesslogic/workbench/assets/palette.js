// The pieces that are off the board: the palette, and the hands.

import { addCondition, additionsNamed } from "./catalogue.js";
import { $, button, element, labelled, same } from "./dom.js";
import { draggable } from "./drag.js";
import { oneStop, refill } from "./focus.js";
import { ERASER, hold, pick } from "./gestures.js";
import { on, state } from "./state.js";
import { sideName, token, tooltip, wallToken } from "./tokens.js";

const breakable = (name) => name.split(/(?=[A-Z][a-z])/).flatMap((word) => [word, element("wbr")]);

function holder(source, label, picture) {
  const made = labelled(button("holder", () => hold(source), picture), label);
  made.dataset.source = JSON.stringify(source);
  return made;
}

function pieceHolder(source) {
  const made = holder(source, `${source.side} ${source.piece}${source.from ? " in hand" : ""}`, token(source));
  made.title = tooltip(source);
  draggable(made, () => source);
  return made;
}

// Those whose code or letter is the text come first.
function found(text) {
  const wanted = text.trim().toLowerCase();
  const isSpelt = (piece) => [piece.code, piece.letter, piece.text].some((each) => each && each.toLowerCase() === wanted);
  const isCoded = (piece) => Boolean(wanted) && piece.code.toLowerCase() === wanted;
  const isColour = state.rules.neutrals && wanted.length > 2 && "neutral".startsWith(wanted);
  const pieces = state.rules.pieces.filter((piece) => isSpelt(piece) || isColour || piece.name.toLowerCase().includes(wanted.replaceAll(" ", "")));
  return pieces.sort((a, b) => isCoded(b) + isSpelt(b) - isCoded(a) - isSpelt(a));
}

function drawPalette() {
  const { neutrals, obstacles } = state.rules;
  const sides = ["white", "black", ...(neutrals ? ["neutral"] : [])];
  const entry = (name, ...holders) => element("div", "entry", ...holders, element("span", "", ...breakable(name)));
  const pieces = found($("filter").value).map(({ name }) => entry(name, ...sides.map((side) => pieceHolder({ piece: name, side }))));
  const tools = [
    ...obstacles.map((obstacle) => entry(obstacle, holder({ obstacle }, `Place a ${obstacle}`, obstacle === "wall" && state.rules.wall ? wallToken() : element("i", obstacle)))),
    entry("remove", holder(ERASER, "Remove pieces", "✕")),
  ];
  const text = $("filter").value.trim();
  const offers = additionsNamed(text).map((name) => button("link", () => addCondition(name), `add ${name}`));
  $("no-piece").replaceChildren(...(pieces.length ? [] : [`No piece has “${text}” in its name, or as its letter or code.`, ...offers]));
  $("palette").classList.toggle("three-sided", neutrals);
  refill($("palette"), [...pieces, ...tools]);
  showHeld();
}

function drawHand(box, side) {
  const { view, rules } = state;
  const own = view.hands.filter((each) => each.side === side);
  // A piece may be dropped without being held: from an endless supply, or as another's other face.
  const drops = side === view.turn ? view.moves.filter((move) => !move.from && move.to) : [];
  const kinds = [...new Set([...own, ...drops].map((each) => each.piece))].map((piece) => {
    const made = pieceHolder({ from: "hand", piece, side });
    const count = own.filter((each) => each.piece === piece).length;
    if (count) made.append(element("small", "", String(count)));
    return made;
  });
  box.dataset.owner = side;
  box.hidden = !rules.hands;
  refill(box, [button("caption", () => pick("hand", side), `${sideName(side)}'s hand`), ...kinds]);
}

function showHeld() {
  for (const each of document.querySelectorAll(".holder")) each.ariaPressed = same(JSON.parse(each.dataset.source), state.held);
}

for (const id of ["palette", "hand-top", "hand-bottom"]) oneStop($(id));
$("filter").addEventListener("input", () => {
  $("palette").replaceChildren(); // So that Tab goes on to the best match.
  if (state.rules) drawPalette();
});
on("rules", () => {
  if (state.held?.piece && !state.rules.pieces.some(({ name }) => name === state.held.piece)) state.held = null;
  drawPalette();
});
on("draw", () => {
  drawHand($("hand-top"), state.flipped ? "white" : "black");
  drawHand($("hand-bottom"), state.flipped ? "black" : "white");
  showHeld();
});
