// The page's state, and the events by which its parts follow it. Every question about the rules goes to the server.
//
// "rules": other rules are in use.  "position": the board has another position, or other rules.
// "job": other panes show.  "saved": the user's file has changed.
// "view": the server has answered, if only about a selection.  "draw": something is to be shown anew.

export const state = {
  own: null, // The rules that the workbench was started with.
  rules: null, // Those in use, which `choice` decides.
  choice: { game: "", conditions: [] },
  view: null,
  tree: null, // The game, with its variations. The view's line is one way through it.
  past: [],
  job: "", // Which panes show, if the user has chosen.
  broken: null, // What is wrong with the latest save.
  flipped: false,
  setup: false,
  held: null,
  dragged: null,
  pending: null, // A move whose wall is yet to be placed.
  marks: {}, // Lists of squares, by the class that marks them.
  query: "",
  stipulation: "",
  twins: "",
  solutions: "",
  tries: false,
  set_play: false,
  themes: false,
  solved: null, // The solver's last answer, with the position that it is about.
  computer: "", // The side that it plays.
  level: "normal",
};

const events = new EventTarget();
export const on = (name, listener) => events.addEventListener(name, () => listener());
export const emit = (name) => events.dispatchEvent(new Event(name));
export const draw = () => state.view && emit("draw");

export function mark(kind, squares) {
  state.marks[kind] = squares;
  draw();
}

// All that the server needs to know of where the board stands. Undo and the address keep the same.
export const standing = () => ({ ...state.choice, line: state.view?.line, fen: state.view?.fen, named: state.view?.named });

// The job in hand. Until one is chosen, it is that of whoever would have opened this page.
export function job() {
  const isAuthor = !state.choice.game && (state.own?.is_own ?? true);
  return state.job || (isAuthor ? "rules" : "play");
}

export function chooseJob(name) {
  state.job = name;
  emit("job");
  draw();
}

// Actions run one at a time, each on the position that the one before it left.
let queue = Promise.resolve();
let waiting = 0;
export const inTurn = (action) => (...args) => {
  document.body.ariaBusy = ++waiting > 0;
  queue = queue.then(() => action(...args)).catch(reportError);
  return queue.then(() => (document.body.ariaBusy = --waiting > 0));
};

// An action that needs a position.
export const atBoard = (action) => inTurn((...args) => state.view && action(...args));
