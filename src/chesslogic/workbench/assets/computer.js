// The computer as an opponent, and its hints.

import { $, same } from "./dom.js";
import { update } from "./position.js";
import { Job } from "./server.js";
import { atBoard, draw, mark, on, standing, state } from "./state.js";
import { following, placeOn } from "./tree.js";

const thinking = new Job("best");
const MOST_FAILURES = 3;
let considered = "";
let failures = 0;

const isOver = ({ moves, outcome }) => !moves.length || Boolean(outcome && !outcome.claimed);

// Resolves to null if the board has moved on.
async function bestMove(meanwhile) {
  $("advice").textContent = meanwhile;
  const best = await thinking.run({ ...standing(), level: state.level });
  if (best) $("advice").textContent = best.error?.message ?? "";
  return best;
}

// It answers only at the end of the line, so that a game can be looked through. Undo takes back its move with yours.
async function answer() {
  const { view, computer, setup } = state;
  const asked = standing();
  const isItsTurn = computer === view.turn && !setup && !following(state.tree, placeOn(state.tree, view.line)) && !isOver(view);
  const situation = JSON.stringify([asked, isItsTurn, isItsTurn && state.level]);
  if (considered === (considered = situation)) return;
  thinking.stop();
  $("advice").textContent = "";
  const best = isItsTurn && (await bestMove("The computer is thinking…"));
  if (!best) return;
  atBoard(async () => {
    if (!same(asked, standing()) || situation !== considered) return;
    if (!best.error && (await update({ move: best.uci }, { undoable: false }))) failures = 0;
    else if (best.unreachable || !best.error || ++failures < MOST_FAILURES) setTimeout(() => retry(situation), 1000);
  })();
}

function retry(situation) {
  if (situation !== considered) return;
  considered = "";
  answer();
}

async function hint() {
  const best = await bestMove("Thinking…");
  if (!best || best.error) return;
  $("advice").textContent = `Hint: ${best.san}`;
  mark("hint", best.squares);
}

for (const name of ["computer", "level"]) {
  $(name).addEventListener("change", () => {
    state[name] = $(name).value;
    draw();
  });
}
$("hint").addEventListener("click", atBoard(() => void (thinking.isRunning || hint())));
on("rules", () => (considered = ""));
on("draw", () => {
  for (const name of ["computer", "level"]) $(name).value = state[name];
  $("hint").disabled = isOver(state.view);
  answer();
});
