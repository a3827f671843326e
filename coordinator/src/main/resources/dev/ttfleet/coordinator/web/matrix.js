// A matrix's report: ratios, unstable outputs, tests that differ, and the cells.
import { diff, dock, pane } from "./dock.js";
import { h } from "./dom.js";
import { attemptLog, unitLog } from "./log.js";
import { badge, count, filter, longTable, matches, more, opener, section, table } from "./parts.js";
import { ratioSections } from "./ratios.js";
import { assignments, duration, number, percent, plural } from "./words.js";

const DIFFS_AT_FIRST = 10;

export function matrixView(page, job, report) {
  const unstable = report.cells.filter((it) => it.distinct_outputs > 1);
  const diffs = page.choices.diffs ?? DIFFS_AT_FIRST;
  const opened = report.cells.find((it) => it.id === page.opened);
  return [
    ratioSections(page, report),
    unstable.length > 0 && section("Unstable outputs", null,
      unstable.slice(0, diffs).map((cell) => variants(page, cell)), more(page, "diffs", diffs, unstable.length)),
    report.differing_tests.length > 0 && section("Tests that differ", null, differing(page, report.differing_tests)),
    section("Cells", filter(page, "Filter cells"), cells(page, report)),
    opened && cellDock(page, job, opened),
  ];
}

function nameOf(cell) {
  return assignments(cell.params) || cell.id;
}

function variants(page, cell) {
  const runs = cell.outputs.reduce((sum, it) => sum + it.runs, 0);
  return h("div.variants",
    h("div",
      h("p", h("code", opener(page, cell.id, nameOf(cell)))),
      h("p.quiet", `${cell.distinct_outputs} different outputs in ${plural(runs, "run")}`),
      table(["Output", "#Runs", "#Share"], cell.outputs.slice(0, 8).map((it) =>
        h("tr", h("td.mono", it.hash.slice(0, 12)), count(it.runs), h("td.number", percent(it.runs / runs)))))),
    h("div.listing", { tabindex: 0, role: "group", "aria-label": "Diff of the two commonest outputs" },
      cell.diff ? diff(cell.diff) : h("p.quiet", "There is no diff to show.")));
}

function differing(page, splits) {
  return longTable(page, "splits", ["Test", "Case", "Passes on", "Fails on", "#Failed"], splits, (it) => h("tr",
    h("td", h("code", it.test ?? "the command")),
    h("td", h("code", assignments(it.params))),
    h("td", it.passes_on),
    h("td", it.fails_on),
    h("td.number", `${it.failures}/${it.runs}`)));
}

function standing(cell) {
  if (cell.failures > 0) return "failed";
  if (cell.distinct_outputs > 1) return "unstable";
  if (cell.reason) return "invalid";
  return cell.runs === 0 ? "pending" : cell.skips === cell.runs ? "skipped" : "clean";
}

function cells(page, report) {
  const metrics = Object.keys(report.metrics);
  const troubled = (it) => ["failed", "unstable", "invalid"].includes(standing(it));
  const shown = report.cells.filter((it) => matches(page, nameOf(it), standing(it))).sort((a, b) => troubled(b) - troubled(a));
  return longTable(page, "cells",
    ["Cell", "Result", "#Runs", "#Failures", "#Hangs", "#Outputs", ...metrics.map((it) => `#Median ${it}`)],
    shown, (it) => h("tr", { "data-key": it.id, class: page.opened === it.id && "opened" },
      h("td", h("code", opener(page, it.id, nameOf(it)))),
      h("td", badge(standing(it)), h("span.reason", it.reason)),
      [it.runs, it.failures, it.hangs, it.distinct_outputs, ...metrics.map((metric) => it.medians[metric])].map(count)));
}

/** The log is of the run that the user chose, or else of the first that failed. */
function cellDock(page, job, cell) {
  const chosen = cell.results.find((it) => it.attempt === page.choices.attempt)
    ?? cell.results.find((it) => !["pass", "skip"].includes(it.verdict)) ?? cell.results[0];
  return dock(page, [h("code", nameOf(cell)), badge(standing(cell))],
    pane("Runs",
      longTable(page, "runs", ["#Run", "Verdict", "Board", "#Time", "Result"], cell.results, (it) => h("tr", { class: it === chosen && "opened" },
        h("td.number", h("button.link", {
          "aria-label": `Log of run ${it.run}`,
          "aria-pressed": String(it === chosen),
          onclick: () => page.choose({ attempt: it.attempt }),
        }, it.run)),
        h("td.tight", badge(it.verdict)),
        h("td.mono", it.board),
        h("td.number", duration(it.seconds)),
        h("td", it.evidence ?? Object.entries(it.metrics).map(([name, value]) => `${name} ${number(value)}`).join(", "))))),
    chosen ? attemptLog(page, job, chosen.attempt) : unitLog(page, job, cell.id, cell.reason));
}
