// Drawing the board, the hands and the palette, and turning pointer and keys into picks and drops.

import { $, button, element, token } from "./dom.js";

const squareName = (file, rank) => `${String.fromCharCode(97 + file)}${rank + 1}`;
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const SIGN_WORDS = { target: "can go here", hurdle: "hurdle", taken: "taken in passing", blocked: "blocked", subject: "selected", changed: "changed by a move" };

// A source is { from: square }, { from: "hand", piece, side }, or { piece, side } from the palette.
export class Board {
  constructor(handlers) {
    this.on = handlers;
    this.squares = new Map();
    this.shape = "";
    $("board").addEventListener("keydown", (event) => this.key(event));
  }

  build({ files, ranks }, flipped) {
    const shape = `${files} ${ranks} ${flipped}`;
    if (shape === this.shape) return;
    this.shape = shape;
    this.squares.clear();
    this.rows = Array.from({ length: ranks }, (_, row) =>
      Array.from({ length: files }, (_, column) => {
        const [file, rank] = flipped ? [files - 1 - column, row] : [column, ranks - 1 - row];
        const name = squareName(file, rank);
        const square = button("", () => this.on.pick(name));
        Object.assign(square.dataset, { square: name, shade: (file + rank) % 2 });
        if (column === 0) square.dataset.rank = rank + 1;
        if (row === ranks - 1) square.dataset.file = name[0];
        square.setAttribute("role", "gridcell");
        square.tabIndex = row === ranks - 1 && column === 0 ? 0 : -1;
        for (const type of ["pointerenter", "focus"]) square.addEventListener(type, () => this.on.point(name));
        this.draggable(square, () => (square.querySelector(".piece") ? { from: name } : null));
        this.squares.set(name, square);
        return square;
      }),
    );
    const rows = this.rows.map((squares) => element("div", "row", ...squares));
    for (const row of rows) row.setAttribute("role", "row");
    $("board").replaceChildren(...rows);
    $("play").style.setProperty("--files", files);
    $("play").style.setProperty("--ranks", ranks);
  }

  draw({ rules, view, flipped, held, marks, faults, expected }) {
    this.build(rules, flipped);
    const drops = held?.from === "hand" && held.side === view.turn ? view.moves.filter((m) => !m.from && m.piece === held.piece) : [];
    const lists = { depends: view.depends, answer: marks, fault: faults, expected, zone: rules.zones };
    for (const [name, square] of this.squares) {
      const cell = view.cells[name];
      const obstacle = view.obstacles[name];
      const sign = drops.some((move) => move.to === name) ? "target" : view.signs?.[name];
      const classes = Object.keys(lists).filter((key) => lists[key]?.includes(name));
      square.className = ["square", ...classes, obstacle ?? "", sign === "subject" ? "subject" : ""].join(" ");
      const mark = element("i", `${sign ?? ""} ${cell ? "full" : ""}`);
      const { file, rank } = square.dataset;
      const labels = [rank && element("b", "rank", rank), file && element("b", "file", file)].filter(Boolean);
      square.replaceChildren(...labels, mark, ...(cell ? [token(rules, cell)] : []));
      square.title = obstacle ?? cell?.attributes?.join(", ") ?? "";
      square.setAttribute("aria-label", [name, cell && `${cell.side} ${cell.piece}`, square.title, SIGN_WORDS[sign]].filter(Boolean).join(", "));
    }
    for (const [id, side] of [["hand-top", flipped ? "white" : "black"], ["hand-bottom", flipped ? "black" : "white"]]) {
      const own = view.hands.filter((each) => each.side === side);
      const kinds = [...new Set(own.map((each) => each.piece))].map((piece) => {
        const made = this.holder(rules, { from: "hand", piece, side }, held);
        made.append(element("small", "", String(own.filter((each) => each.piece === piece).length)));
        return made;
      });
      $(id).hidden = !rules.hands;
      $(id).dataset.square = "hand";
      this.refill($(id), [button("caption", () => this.on.pick("hand"), `${side}'s hand`), ...kinds]);
    }
  }

  drawFaults(faults) {
    for (const [name, square] of this.squares) square.classList.toggle("fault", faults.includes(name));
  }

  drawPalette(rules, held) {
    const wanted = $("filter").value.toLowerCase();
    const sides = ["white", "black", ...(rules.neutrals ? ["neutral"] : [])];
    const entries = rules.pieces.filter(({ name }) => name.toLowerCase().includes(wanted)).map(({ name, about }) => {
      const entry = element("div", "entry", ...sides.map((side) => this.holder(rules, { piece: name, side }, held)), element("span", "", name));
      entry.title = about;
      return entry;
    });
    const eraser = button("holder", () => this.on.hold({ piece: null }), "✕");
    eraser.setAttribute("aria-label", "Remove pieces");
    eraser.setAttribute("aria-pressed", held?.piece === null);
    this.refill($("palette"), [...entries, element("div", "entry", eraser, element("span", "", "remove"))]);
  }

  // Replace a container's children, and leave the keyboard where it was.
  refill(container, children) {
    const label = container.contains(document.activeElement) && document.activeElement.getAttribute("aria-label");
    container.replaceChildren(...children);
    if (label) [...container.querySelectorAll("button")].find((each) => each.getAttribute("aria-label") === label)?.focus();
  }

  holder(rules, source, held) {
    const made = button("holder", () => this.on.hold(source), token(rules, source));
    made.setAttribute("aria-label", `${source.side} ${source.piece}${source.from ? " in hand" : ""}`);
    made.setAttribute("aria-pressed", JSON.stringify(source) === JSON.stringify(held));
    this.draggable(made, () => source);
    return made;
  }

  draggable(handle, sourceOf) {
    handle.addEventListener("pointerdown", (down) => {
      const source = down.button === 0 && sourceOf();
      if (!source) return;
      const listening = new AbortController();
      let ghost = null;
      addEventListener("pointermove", (event) => {
        if (!ghost && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < 6) return;
        if (!ghost) {
          ghost = element("div", "ghost", handle.querySelector(".piece").cloneNode(true));
          ghost.style.setProperty("--cell", `${this.rows[0][0].offsetWidth}px`);
          document.body.append(ghost);
        }
        ghost.style.translate = `${event.clientX}px ${event.clientY}px`;
      }, { signal: listening.signal });
      for (const type of ["pointerup", "pointercancel"]) {
        addEventListener(type, (event) => {
          listening.abort();
          if (!ghost) return;
          ghost.remove();
          const target = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-square]")?.dataset.square;
          if (type === "pointerup" && target !== source.from) this.on.drop(source, target ?? null);
        }, { signal: listening.signal });
      }
    });
  }

  key(event) {
    const row = this.rows.findIndex((squares) => squares.includes(event.target));
    if (row < 0) return;
    if (event.key === "Delete" || event.key === "Backspace") this.on.remove(event.target.dataset.square);
    const step = STEPS[event.key];
    const next = step && this.rows[row + step[0]]?.[this.rows[row].indexOf(event.target) + step[1]];
    if (step) event.preventDefault();
    if (!next) return;
    for (const square of this.squares.values()) square.tabIndex = square === next ? 0 : -1;
    next.focus();
  }
}
