// How a piece looks, and what is said of it.

import { drawing, element } from "./dom.js";
import { state } from "./state.js";

const kindOf = (name) => state.rules.pieces.find((each) => each.name === name) ?? { name, letter: "", pictures: {} };
export const isPromoted = (man) => Boolean(man.promoted) || kindOf(man.piece).letter.startsWith("+");

const drawable = new Map();
const pen = element("canvas").getContext("2d", { willReadFrequently: true });

function inked(text) {
  pen.clearRect(0, 0, 24, 24);
  pen.fillText(text, 4, 16);
  return pen.getImageData(0, 0, 24, 24).data.join();
}

// A glyph that no font here has comes out as the same box as a character that doesn't exist.
function canDraw(text) {
  if (!drawable.has(text)) drawable.set(text, inked([...text][0]) !== inked("\uffff"));
  return drawable.get(text);
}

const picture = (markup = "") => drawing(markup, "-50 -50 100 100");
export const wallToken = () => element("span", "obstacle", picture(state.rules.wall));
export const sideName = (side) => state.rules.sides[side] ?? side;

export function token(man) {
  const { side, attributes = [] } = man;
  const { pictures, lettered, text, gloss } = kindOf(man.piece);
  const isLettered = lettered && !canDraw(text);
  const number = (isLettered ? lettered : pictures)[side];
  const made = element("span", `piece ${side}`, picture(state.rules.pictures[number]));
  made.dataset.picture = number;
  made.classList.toggle("promoted", Boolean(man.promoted));
  if (gloss && !isLettered) made.append(element("span", "gloss", gloss));
  const badges = attributes.map((each) => element("span", "", each.split("=")[1] ?? each.slice(0, 2)));
  if (badges.length) made.append(element("span", "badges", ...badges));
  return made;
}

export function tooltip(man) {
  const { name, letter, code, about } = kindOf(man.piece);
  const spellings = [letter, code && code !== letter && `Popeye's ${code}`].filter(Boolean).join("; ");
  const heading = [`${sideName(man.side).toLowerCase()} ${name}${spellings && ` (${spellings})`}`, isPromoted(man) && "promoted", ...(man.attributes ?? [])];
  return [heading.filter(Boolean).join(", "), about].filter(Boolean).join("\n");
}
