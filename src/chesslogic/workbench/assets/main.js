// Following the server. Each part of the page is a module that listens to the state; the legend follows the board.

import "./board.js";
import "./legend.js";
import "./palette.js";
import "./toolbar.js";
import "./setup.js";
import "./ask.js";
import "./score.js";
import "./computer.js";
import "./solve.js";
import "./compose.js";
import "./pgn.js";
import "./annotation.js";
import "./explore.js";
import "./jobs.js";
import { restore } from "./address.js";
import { offerCatalogue } from "./catalogue.js";
import { withdraw } from "./notices.js";
import { reload } from "./position.js";
import { showError, showReport } from "./report.js";
import { SILENT } from "./server.js";
import { inTurn, state } from "./state.js";

const POLL_MILLISECONDS = 100;
let version = null;
let loaded = null;

const follow = inTurn(async (status) => {
  if (status.loaded !== loaded) {
    loaded = status.loaded;
    state.own = status.rules ?? state.own;
    if (!state.view) await restore();
    else if (loaded && !state.choice.game) await reload();
    offerCatalogue(state.own?.name ?? "Your rules");
  }
  showReport(status.report);
  showError(status.error, Boolean(loaded));
});

// The server holds its answer until there is news. A hidden tab doesn't ask for that, since connections are few.
async function poll() {
  try {
    const status = await (await fetch(`api/status?version=${version}&loaded=${loaded}${document.hidden ? "" : "&wait"}`)).json();
    withdraw(SILENT);
    if (status.version !== version) await follow(status);
    version = status.version;
  } catch {
    version = loaded = null;
    showError({ message: SILENT });
  }
  setTimeout(poll, version === null || document.hidden ? 10 * POLL_MILLISECONDS : POLL_MILLISECONDS);
}

poll();
