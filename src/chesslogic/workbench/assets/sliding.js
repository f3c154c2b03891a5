// Sliding the pieces from where they last stood.

import { $ } from "./dom.js";

const MILLISECONDS = 180;
const MOST_CHANGES = 3;
const isCalm = matchMedia("(prefers-reduced-motion: reduce)");
let before = {};

const nameOf = (cell) => cell && `${cell.side} ${cell.piece}`;
const squareOf = (name, { board = 0 }) => $("board").querySelector(`[data-square="${name}"][data-board="${board}"]`);
const differing = (one, other) => Object.keys(one).filter((name) => nameOf(one[name]) !== nameOf(other[name]));

// A piece that was dragged is there already.
export function slide(cells, dragged) {
  const [old, come, gone] = [before, differing(cells, before), differing(before, cells)];
  before = cells;
  if (isCalm.matches || come.length > MOST_CHANGES) return;
  for (const name of come) {
    const origin = gone.find((each) => nameOf(old[each]) === nameOf(cells[name])) ?? gone.find((each) => !cells[each] && come.length === 1);
    const [from, to] = [origin && squareOf(origin, old[origin]), squareOf(name, cells[name])];
    if (!from || origin === dragged?.from) continue;
    const offset = `${from.offsetLeft - to.offsetLeft}px ${from.offsetTop - to.offsetTop}px`;
    const timing = { duration: MILLISECONDS, easing: "ease-out" };
    to.querySelector(".piece").animate({ translate: [offset, "0 0"] }, timing);
    to.animate({ zIndex: [3, 3] }, timing);
  }
}
