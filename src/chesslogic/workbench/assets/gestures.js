// What a click or a drag means: a move, an edit, a selection, or a question.
//
// A source is { from: square }, { from: "hand", piece, side }, or from the palette { piece, side }, { obstacle } or ERASER.

import { choose } from "./dialog.js";
import { same } from "./dom.js";
import { edit, update } from "./position.js";
import { post } from "./server.js";
import { atBoard, draw, standing, state } from "./state.js";
import { token } from "./tokens.js";
import { isPinned, pin } from "./why.js";

export const ERASER = { piece: null };
let hasPlaced = false; // Whether what is held has been put down since it was picked up.

export const passes = () => state.view.moves.filter((move) => !move.to);

// The moves that take a source to a square. A castler may also be put on its partner.
function movesTo(source, square) {
  const { moves, turn } = state.view;
  const fits = (move) => (source.from === "hand" ? !move.from && move.piece === source.piece && source.side === turn : move.from === source.from);
  return moves.filter((move) => square && [move.to, move.partner].includes(square) && fits(move));
}

// Play one of some moves. If it ends with a wall, the next click places that.
export async function play(moves, alwaysAsk = false) {
  const label = (move) => {
    const piece = move.gate ?? move.promotion ?? move.piece;
    return [piece ? token({ piece, side: state.view.turn }) : "", move.san];
  };
  const move = moves[moves.length > 1 || alwaysAsk ? await choose("Which move?", moves.map(label)) : 0];
  state.held = null;
  if (!move?.walls) return update(move ? { move: move.uci } : {});
  const { cells } = await post("board", { ...standing(), move: move.uci, glance: true });
  Object.assign(state, { pending: { walls: move.walls, cells: cells ?? state.view.cells }, marks: {} });
  draw();
}

function select(square) {
  state.held = null;
  return update({ selected: square });
}

// A hand is named by its side, where a square has the number of its board.
const place = (source, square, board) => edit({ ...source, to: square, [square === "hand" ? "owner" : "board"]: board }, square);

async function tryMove(source, square) {
  const moves = movesTo(source, square);
  if (moves.length) return play(moves);
  state.held = source.from === "hand" ? source : null;
  if (state.held || state.view.selected !== source.from) await update({ selected: source.from });
  if (square && square !== "hand") pin(square);
}

// A click never overwrites or captures, but for the first with something just taken from the palette.
function pickInSetUp(square, board) {
  const { held, view } = state;
  const mayReplace = held && !held.from && (!hasPlaced || same(held, ERASER));
  const source = held ?? (view.selected && { from: view.selected });
  const [occupant, obstacle] = [view.cells[square], view.obstacles[square]];
  if (!source || ((occupant || obstacle) && !mayReplace)) return select(!held && view.selected === square ? null : square);
  hasPlaced = true;
  if (source.from) state.held = null;
  return same(source, ERASER) ? edit({ from: square }) : place(source, square, board);
}

function pickInPlay(square, board) {
  const { held, view, rules } = state;
  if (held && !held.from) {
    state.held = null;
    return place(held, square, board);
  }
  const source = held ?? (view.selected && { from: view.selected });
  if (!source) {
    // With one kind of piece, a click says all that there is to say of a drop.
    const drops = rules.pieces.length === 1 ? view.moves.filter((move) => !move.from && move.to === square) : [];
    return drops.length ? play(drops) : select(square);
  }
  const moves = movesTo(source, square);
  if (moves.length) return play(moves, source.from === square);
  // The mover's attempt on an enemy gets its reason first, and a second click selects that piece.
  const [side, occupant] = [source.side ?? view.cells[source.from].side, view.cells[square]];
  const isAttempt = !occupant || (side === view.turn && occupant.side !== side && !isPinned(square));
  return isAttempt && square !== "hand" ? pin(isPinned(square) ? null : square) : select(source.from === square ? null : square);
}

export const pick = atBoard((square, board) => {
  const { pending, setup } = state;
  if (pending) return square in pending.walls && update({ move: pending.walls[square] });
  return (setup ? pickInSetUp : pickInPlay)(square, board);
});

export const drop = atBoard((source, square, board) => {
  if (state.pending || !(source.from || square)) return;
  if (source.from && !state.setup) return tryMove(source, square);
  state.held = null;
  return place(source, square, board);
});

// What isn't a piece belongs to setting up alone.
export const hold = atBoard((source) => {
  state.held = same(source, state.held) ? null : source;
  state.setup ||= !source.piece;
  hasPlaced = false;
  return update();
});

export const remove = atBoard((square) => state.setup && edit({ from: square }));
export const letGo = atBoard(() => select(null));
