// Dragging a piece, by mouse or by touch.

import { $, element } from "./dom.js";
import { drop } from "./gestures.js";
import { draw, state } from "./state.js";

export function draggable(handle, sourceOf) {
  handle.addEventListener("pointerdown", (down) => {
    const source = down.button === 0 && sourceOf();
    if (!source) return;
    const picture = handle.querySelector(".piece").cloneNode(true);
    const listening = new AbortController();
    let ghost = null;
    addEventListener("pointermove", (event) => {
      if (!ghost && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) < 6) return;
      if (!ghost) {
        ghost = element("div", "ghost", picture);
        ghost.style.setProperty("--cell", `${$("board").offsetWidth / $("play").style.getPropertyValue("--files")}px`);
        document.body.append(ghost);
        state.dragged = source;
        draw();
      }
      ghost.style.translate = `${event.clientX}px ${event.clientY}px`;
    }, { signal: listening.signal });
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, async (event) => {
        listening.abort();
        if (!ghost) return;
        ghost.remove();
        const target = document.elementFromPoint(event.clientX, event.clientY)?.closest("[data-square]");
        const { square = null, board, owner } = target?.dataset ?? {};
        const isElsewhere = square !== source.from || (owner ? owner !== source.side : target !== handle);
        if (type === "pointerup" && isElsewhere) await drop(source, square, owner ?? (board && Number(board)));
        if (state.dragged === source) state.dragged = null;
        draw();
      }, { signal: listening.signal });
    }
  });
}
