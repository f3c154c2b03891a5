// Giving the move on the board a sign or a comment, and promoting or deleting its line.

import { $, onSubmit } from "./dom.js";
import { update } from "./position.js";
import { SIGNS } from "./score.js";
import { atBoard, on, state } from "./state.js";
import { annotated, cut, placeOn, promoted } from "./tree.js";

const here = () => placeOn(state.tree, state.view.line);
const commentOf = (place) => (place?.move ?? state.tree).comments.join(" ");
let shown = null;

const comment = atBoard((text) => text !== commentOf(here()) && update({ tree: annotated(state.tree, here(), { comments: text ? [text] : [] }) }));

const sign = atBoard((nag) => {
  const place = here();
  const others = place?.move.nags.filter((each) => !(each in SIGNS));
  return place && update({ tree: annotated(state.tree, place, { nags: nag ? [Number(nag), ...others] : others }) });
});

function cutHere() {
  const { line } = state.view;
  return here() && update({ tree: cut(state.tree, here()), line: { ...line, moves: line.moves.slice(0, line.at - 1), at: line.at - 1 } });
}

$("sign").append(new Option("–", ""), ...Object.entries(SIGNS).map(([nag, text]) => new Option(text, nag)));
$("sign").addEventListener("change", () => sign($("sign").value));
$("comment").addEventListener("change", () => comment($("comment").value.trim()));
onSubmit("annotation", () => $("comment").blur());
$("promote").addEventListener("click", atBoard(() => here()?.route.length && update({ tree: promoted(state.tree, here()) })));
$("cut").addEventListener("click", atBoard(cutHere));
on("view", () => {
  const place = here();
  // A comment that is being typed outlasts a redraw of the same move.
  const { line } = state.view;
  const noted = JSON.stringify([line.moves.slice(0, line.at), commentOf(place)]);
  if (shown !== (shown = noted)) $("comment").value = commentOf(place);
  $("sign").value = place?.move.nags.find((nag) => nag in SIGNS) ?? "";
  $("sign").disabled = $("cut").disabled = !place;
  $("promote").disabled = !place?.route.length;
});
