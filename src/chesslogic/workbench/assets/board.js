// Drawing the board.

import { $, button, drawing, element } from "./dom.js";
import { draggable } from "./drag.js";
import { oneStop, refill } from "./focus.js";
import { pick, remove } from "./gestures.js";
import { slide } from "./sliding.js";
import { on, state } from "./state.js";
import { isPromoted, sideName, token, tooltip, wallToken } from "./tokens.js";
import { point } from "./why.js";

const SIGN_WORDS = { target: "can go here", hurdle: "hurdle", taken: "taken in passing", blocked: "blocked", subject: "selected", changed: "changed by a move" };
const places = new Map();
const narrow = matchMedia("(max-width: 600px)");
let shape = "";

// The server lays the board out, in units of a file's width.
function placed(made, lengths) {
  for (const [name, value] of Object.entries(lengths)) made.style.setProperty(`--${name}`, value);
  return made;
}

function squareAt(place) {
  const { square: name, board, x, y, shade } = place;
  const square = placed(button("", () => pick(name, board)), { x, y });
  Object.assign(square.dataset, { square: name, board, shade, key: `${name} ${board}` });
  square.setAttribute("role", "gridcell");
  square.addEventListener("pointerenter", () => point(name));
  draggable(square, () => (square.querySelector(".piece") ? { from: name } : null));
  places.set(square, place);
  return square;
}

function borders(layout) {
  const all = layout.lines.flat();
  return layout.boards.flatMap((_, board) => state.rules.borders.map((pair) => {
    const [one, other] = pair.map((name) => all.find((place) => place.square === name && place.board === board));
    return placed(element("div", `border ${one.y === other.y ? "upright" : "level"}`), { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2 });
  }));
}

// Two boards side by side would be too small on a phone.
function stacked(layout) {
  const [[, width], second] = layout.boards;
  if (!second || layout.ground || !narrow.matches) return layout;
  const drop = layout.height + 1.2;
  const moved = (x, y) => (x > width + 0.3 ? { x: x - second[0], y: y + drop } : { x, y });
  const labelsMoved = (labels) => labels.map(([text, x, y]) => [text, ...Object.values(moved(x, y))]);
  return {
    ...layout,
    width,
    height: layout.height + drop,
    lines: layout.lines.map((line) => line.map((place) => ({ ...place, ...moved(place.x, place.y) }))),
    labels: labelsMoved(layout.labels),
    far_labels: labelsMoved(layout.far_labels),
    boards: [[0, width], [0, width, drop]],
  };
}

function build() {
  const { rules, flipped } = state;
  const layout = stacked(rules.layouts[Number(flipped)]);
  if (shape === (shape = JSON.stringify([layout, rules.wraps, rules.borders, rules.style]))) return;
  places.clear();
  const rows = layout.lines.map((line) => element("div", "row", ...line.map(squareAt)));
  for (const row of rows) row.setAttribute("role", "row");
  const frames = layout.boards.map(([left, right, y = 0], at) => {
    const frame = element("div", "frame", element("span", "", layout.titles[at] ?? ""));
    frame.classList.toggle("wraps-files", rules.wraps[0]);
    frame.classList.toggle("wraps-ranks", rules.wraps[1]);
    return placed(frame, { x: left, y, width: right - left, height: rules.layouts[0].height });
  });
  const label = (className) => ([text, x, y]) => placed(element("b", className, text), { x, y });
  const labels = [...layout.labels.map(label("")), ...layout.far_labels.map(label("far"))];
  const scenery = element("div", "scenery", ...frames, ...borders(layout), ...labels);
  scenery.setAttribute("aria-hidden", true);
  const ground = element("div", "ground", drawing(layout.ground, `0 0 ${layout.width * rules.cell} ${layout.height * rules.cell}`));
  Object.assign(document.body.dataset, { style: rules.style, flipped });
  refill($("board"), [ground, ...rows, scenery], rows.at(-1).firstChild);
  $("play").classList.toggle("hexagonal", rules.hexagonal);
  $("play").classList.toggle("double", frames.length > 1);
  placed($("play"), { files: layout.width, ranks: layout.height, tall: rules.layouts[0].height });
}

// Where a wall may go, or a piece that is dragged or taken from the hand.
function otherTargets() {
  const { view, pending, setup } = state;
  const source = state.dragged ?? state.held;
  if (pending) return Object.keys(pending.walls);
  if (source?.from === "hand") return view.moves.filter((move) => !move.from && source.side === view.turn && move.piece === source.piece).map((move) => move.to);
  return source?.from && !setup ? view.moves.filter((move) => move.from === source.from).map((move) => move.to) : [];
}

// While a wall is `pending`, the board shows the move so far.
function draw() {
  build();
  const { rules, view, marks, pending, dragged } = state;
  const targets = otherTargets();
  const partner = view.moves.filter((move) => move.from === view.selected).map((move) => move.partner);
  const lists = { zone: rules.zones, ...marks, ...(pending ? {} : { depends: view.depends, last: view.last, effect: view.changed, checked: view.checked, partner }), lifted: [dragged?.from] };
  const isDraggingAnother = dragged?.from && dragged.from !== view.selected;
  const { titles } = rules.layouts[0];
  for (const [square, { square: name, board }] of places) {
    const occupant = (pending ?? view).cells[name];
    const cell = (occupant?.board ?? 0) === board ? occupant : undefined;
    const obstacle = view.obstacles[name];
    const isPictured = obstacle === "wall" && rules.wall;
    const sign = targets.includes(name) ? "target" : !pending && !isDraggingAnother && view.boards?.[board].includes(name) ? view.signs[name] : undefined;
    const classes = Object.keys(lists).filter((key) => lists[key]?.includes(name));
    const aside = obstacle ?? (occupant && !cell ? "occupied on the other board" : "");
    square.className = ["square", ...classes, isPictured ? "" : (obstacle ?? ""), sign === "subject" ? "subject" : "", occupant && !cell ? "shadowed" : ""].join(" ");
    // What has not changed stays, so that it goes on sliding.
    if (!square.firstChild) square.append(element("i"));
    square.firstChild.className = `${sign ?? ""} ${cell ? "full" : ""}`;
    const [drawn, wanted] = [square.children[1], cell ? token(cell) : isPictured ? wallToken() : null];
    if (!wanted?.isEqualNode(drawn ?? null)) {
      drawn?.remove();
      if (wanted) square.append(wanted);
    }
    square.title = cell ? tooltip(cell) : aside;
    const man = cell ? [`${sideName(cell.side).toLowerCase()} ${cell.piece}`, isPromoted(cell) && "promoted", ...(cell.attributes ?? [])] : [];
    square.setAttribute("aria-label", [name, titles[board], ...man, aside, SIGN_WORDS[sign]].filter(Boolean).join(", "));
  }
  slide((pending ?? view).cells, dragged);
}

// The nearest cell that way. Of a hexagon's two, the one in the same rank.
function neighbour(from, [across, down]) {
  const here = places.get(from);
  const ahead = ({ x, y }) => (x - here.x) * across + (y - here.y) * down;
  const aside = ({ x, y }) => Math.abs((x - here.x) * down + (y - here.y) * across);
  const cost = (place) => ahead(place) + aside(place) + (place.square.slice(1) === here.square.slice(1) ? 0 : 0.1);
  const [next, place] = [...places].filter(([, each]) => ahead(each) > 0.1 && aside(each) < 0.7).sort(([, a], [, b]) => cost(a) - cost(b))[0] ?? [];
  if (next) point(place.square, { unpin: true });
  return next;
}

oneStop($("board"), neighbour);
$("board").addEventListener("keydown", ({ key, target }) => ["Delete", "Backspace"].includes(key) && remove(target.dataset.square));
on("draw", draw);
narrow.addEventListener("change", () => state.view && draw());
