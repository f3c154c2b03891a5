// What each mark means. The legend lists those that are on the board.

import { $, element } from "./dom.js";
import { on, state } from "./state.js";

const zones = (kind) => state.rules.zone_names[kind].join(", ");

// Each is the selector that finds the mark, the classes of its sample, and its meaning.
const marks = () => [
  [".square.subject", "subject", "selected"],
  ["i.target:not(.full)", "target", state.pending ? `the ${state.rules.wall_name} may go here` : "move"],
  ["i.target.full", "target full", "capture"],
  [".partner", "partner", "castles with"],
  ["i.hurdle", "hurdle full", "hurdle"],
  ["i.taken", "taken full", "taken in passing"],
  ["i.blocked:not(.full)", "blocked", "can't be reached"],
  ["i.blocked.full", "blocked full", "in the way"],
  ["i.changed", "changed", "changed by a move"],
  [".depends", "depends", "the moves depend on it"],
  [".fault", "fault", "named in Why"],
  [".pinned", "pinned", "asked about"],
  [".answer", "answer", "in the answer"],
  [".expected", "expected", "the test's targets"],
  [".differing", "differing", "differs from the test"],
  [".hint", "hint", "hint"],
  [".square.effect", "effect", "changed by the last move"],
  [".checked", "checked", "in check"],
  [".last", "last", "last move"],
  [".zone", "zone", zones("zone")],
  [".border", "edge", `edge of ${zones("border")}`],
  [".wraps-files, .wraps-ranks", "seam", state.rules.joins.join("; ")],
  [".wall", "wall", "wall"],
  [".hole", "hole", "hole"],
  [".shadowed", "shadowed", "occupied on the other board"],
  [".piece.promoted", "promoted", "promoted"],
  [".piece.neutral", "neutral", "neutral"],
  [".badges", "badge", [...new Set(Object.values(state.view.cells).flatMap((cell) => cell.attributes ?? []).map((text) => text.split("=")[0]))].join(", ")],
];

on("draw", () => {
  const shown = marks().filter(([selector]) => $("board").querySelector(selector));
  $("legend").replaceChildren(...shown.map(([, classes, meaning]) => element("span", "", element("i", classes), meaning)));
});
