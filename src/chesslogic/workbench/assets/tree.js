// A game as a tree, in the form that api/board/trees.py describes. A change makes a new tree, so that Undo keeps the old.
//
// A place is a `move`, at `index` in its `line`. Its `path` is every move up to it, and its `route` leads to its line:
// a pair of indices, of a move and of that move's variation, for each branch that it takes.

export const EMPTY_TREE = { tags: {}, comments: [], moves: [] };
export const isBlank = ({ tags, comments, moves }) => !(moves.length || comments.length || Object.keys(tags).length);
const indexes = new WeakMap();

// The places by their moves, and by their paths. Where two lines go the same way, the path is the earlier one's.
function indexOf(tree) {
  if (indexes.has(tree)) return indexes.get(tree);
  const [byMove, byPath] = [new Map(), new Map()];
  const waiting = [{ line: tree, route: [], path: "" }];
  for (let { line, route, path } of waiting) {
    line.moves.forEach((move, index) => {
      waiting.push(...move.variations.map((variation, at) => ({ line: variation, route: [...route, [index, at]], path })));
      path = `${path} ${move.uci}`.trim();
      byMove.set(move, { move, line, index, route, path });
      if (!byPath.has(path)) byPath.set(path, byMove.get(move));
    });
  }
  indexes.set(tree, { byMove, byPath });
  return indexes.get(tree);
}

export const placeOf = (tree, move) => indexOf(tree).byMove.get(move);
export const placeOn = (tree, { moves, at }) => indexOf(tree).byPath.get(moves.slice(0, at).join(" "));
export const following = (tree, place) => (place ? place.line.moves[place.index + 1] : tree.moves[0]);

// The whole line through a place, as the server takes it. With no place, the main line from its start.
export function lineThrough(tree, place) {
  const played = place ? place.path.split(" ") : [];
  const rest = place ? place.line.moves.slice(place.index + 1) : tree.moves;
  return { moves: [...played, ...rest.map((move) => move.uci)], at: played.length };
}

const withMove = (line, index, change) => ({ ...line, moves: line.moves.with(index, { ...line.moves[index], ...change }) });

const onlyRepeats = ({ comments, moves: [first, ...rest] }, move) =>
  first.uci === move.uci && ![comments, rest, first.comments, first.nags, first.variations].some((each) => each.length);

// A variation that is left with nothing to say goes.
function changed(line, [branch, ...route], change) {
  if (!branch) return change(line);
  const [index, at] = branch;
  const { variations } = line.moves[index];
  const variation = changed(variations[at], route, change);
  const stays = variation.moves.length && !onlyRepeats(variation, line.moves[index]);
  return withMove(line, index, { variations: stays ? variations.with(at, variation) : variations.toSpliced(at, 1) });
}

// A result is that of the main line, and goes when its moves change.
function reshaped(tree, route, change) {
  const made = changed(tree, route, change);
  if (route.length) return made;
  return { ...made, result: null, tags: "Result" in tree.tags ? { ...tree.tags, Result: "*" } : tree.tags };
}

// With the moves of a score. Those that it lacks go on from the end of a line, or else start a variation.
// So do moves after the end of a game that has a result: their variation repeats its last move.
export function withLine(tree, score) {
  const moves = score.map((move) => move.uci);
  let at = moves.length;
  while (at && !placeOn(tree, { moves, at })) at--;
  if (at === moves.length) return tree;
  const place = placeOn(tree, { moves, at });
  const [route, index] = place ? [place.route, place.index + 1] : [[], 0];
  const from = (start) => score.slice(start).map((move) => ({ ...move, comments: [], nags: [], variations: [] }));
  const [added, next] = [from(at), following(tree, place)];
  if (place?.line === tree && !next && (tree.result ?? "*") !== "*") {
    return withMove(tree, place.index, { variations: [...place.move.variations, { comments: [], moves: from(at - 1) }] });
  }
  if (!next) return reshaped(tree, route, (line) => ({ ...line, moves: [...line.moves, ...added] }));
  return changed(tree, route, (line) => withMove(line, index, { variations: [...next.variations, { comments: [], moves: added }] }));
}

// With no place, the note is that before the first move.
export const annotated = (tree, place, note) => (place ? changed(tree, place.route, (line) => withMove(line, place.index, note)) : { ...tree, ...note });

// The first of the move's variations takes its place.
export function cut(tree, { route, index, move }) {
  const [heir, ...others] = move.variations.filter((each) => each.moves.length);
  return reshaped(tree, route, (line) => ({ ...line, moves: [...line.moves.slice(0, index), ...(heir ? asContinuation(heir, others) : [])] }));
}

function asContinuation({ comments, moves: [first, ...rest] }, alternatives) {
  return [{ ...first, comments: [...comments, ...first.comments], variations: [...alternatives, ...first.variations] }, ...rest];
}

// A variation changes places with the moves that it stood instead of.
export function promoted(tree, { route, line: variation }) {
  const [index, at] = route.at(-1);
  return reshaped(tree, route.slice(0, -1), (line) => {
    const [old, ...rest] = line.moves.slice(index);
    const [others, [first, ...sequel]] = [old.variations.toSpliced(at, 1), variation.moves];
    if (!rest.length && onlyRepeats({ ...variation, moves: [first] }, old)) return { ...line, moves: [...line.moves.slice(0, index), { ...old, variations: others }, ...sequel] };
    const demoted = { comments: [], moves: [{ ...old, variations: [] }, ...rest] };
    return { ...line, moves: [...line.moves.slice(0, index), ...asContinuation(variation, [demoted, ...others])] };
  });
}
