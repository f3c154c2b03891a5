// What is wrong with the user's file: a broken save, lint findings and failing tests.

import { $, button, element } from "./dom.js";
import { oneStop, refill } from "./focus.js";
import { OWN_RULES, settingAside, takeUp } from "./position.js";
import { pin } from "./why.js";
import { citation, reveal, showSource } from "./source.js";
import { atBoard, chooseJob, draw, state } from "./state.js";

const PENDING = { waiting: "waiting", running: "running", slow: "slow; it runs after the others" };

export function showError(error, hasRules) {
  const wasBroken = state.broken;
  state.broken = error?.place ? error : null;
  $("error").hidden = !error;
  if (!error) return wasBroken && showSource({ file: $("file").value });
  const { place, source, message } = error;
  const line = place && source?.split("\n")[place.line - 1];
  const where = place ? button("link", () => reveal(place, "broken", source), `${citation(place)}:${place.column}: `) : "";
  $("error").replaceChildren(where, message, element("small", "", hasRules ? "The last good rules stay in use." : ""), line ? element("code", "", line) : "");
  if (place) showSource(place, "broken", source);
}

const ownText = (place) => state.own?.sources[place.file];

const loadTest = atBoard(async (test) => {
  if (test.line && (await takeUp({ ...OWN_RULES, line: test.line, tree: settingAside(), selected: test.selected }))) {
    Object.assign(state.marks, { expected: test.expected, differing: test.differing });
    if (test.selected && test.differing.length === 1) pin(test.differing[0]);
    draw();
  }
  showSource(test.place, "broken", ownText(test.place));
  if (test.line) $("board").scrollIntoView({ block: "nearest" });
});

const row = (className, action, ...children) => element("li", className, button("row", action, ...children));

function findingRow({ severity, message, place, source }, sources) {
  const open = () => place && reveal(place, "broken", source ?? sources[place.file]);
  return row(severity === "error" ? "bad" : "warn", open, `${severity}: ${message} `, element("span", "link", place ? citation(place) : ""));
}

function testRow(test) {
  if (test.failure) return row("bad", () => loadTest(test), `✗ ${test.title}`, element("code", "", test.failure));
  const text = test.pending ? `… ${test.title} (${PENDING[test.pending]})` : `✓ ${test.title}`;
  return row(test.pending ? "quiet" : "good", () => reveal(test.place, "cited", ownText(test.place)), text);
}

export function showReport(report) {
  if (!report) {
    $("report").replaceChildren(element("li", "quiet", "checking…"));
    Object.assign($("health"), { textContent: "checking…", className: "quiet" });
    return;
  }
  const { findings, sources } = report;
  const tests = report.tests ?? [];
  const failed = tests.filter((test) => test.failure);
  const pending = tests.filter((test) => test.pending);
  const passed = tests.filter((test) => !test.failure && !test.pending);
  const rows = [...findings.map((finding) => findingRow(finding, sources)), ...[...failed, ...pending, ...passed].map(testRow)];
  refill($("report"), rows.length ? rows : [element("li", "quiet", "No findings, and no tests yet.")]);
  const counts = report.tests ? `${passed.length} passed, ${failed.length} failed${pending.length ? `, ${pending.length} to go` : ""}` : "tests not run";
  $("health").textContent = `${counts} · ${findings.length} lint finding${findings.length === 1 ? "" : "s"}`;
  $("health").className = failed.length || !report.tests ? "bad" : findings.length || pending.length ? "warn" : "good";
}

oneStop($("report"));
$("health").addEventListener("click", () => chooseJob("rules"));
