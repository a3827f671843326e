// A matrix's report: ratios, unstable outputs, tests that differ, and the cells.
import { diff, dock, pane } from "./dock.js";
import { h } from "./dom.js";
import { attemptLog, unitLog } from "./log.js";
import { badge, count, filter, longTable, matches, more, opener, section, table, toggles } from "./parts.js";
import { ratioSections } from "./ratios.js";
import { assignments, duration, number, percent, plural } from "./words.js";

const DIFFS_AT_FIRST = 10;
const WORST_LAST = ["invalid", "worse", "unstable", "failed"];

export function matrixView(page, job, report) {
  const unstable = report.cells.filter((it) => it.distinct_outputs > 1);
  const diffs = page.choices.diffs ?? DIFFS_AT_FIRST;
  const opened = report.cells.find((it) => it.id === page.opened);
  const verdicts = verdictsByCell(report);
  return [
    h("p.buttons", toggles(page, "verdict", report.cells.flatMap((it) => verdicts.get(it)))),
    ratioSections(page, report),
    unstable.length > 0 && section("Unstable outputs", null,
      unstable.slice(0, diffs).map((cell) => variants(page, cell)), more(page, "diffs", diffs, unstable.length)),
    report.differing_tests.length > 0 && section("Tests that differ", null, differing(page, report.differing_tests)),
    section("Cells", filter(page, "Filter cells"), cells(page, report, verdicts)),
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

/** A cell's own result, and then how it compares with the first value of the compared axis. */
function verdictsByCell({ cells: all, comparisons, compare }) {
  const key = (params) => JSON.stringify(Object.entries(params).sort());
  const compared = Map.groupBy(comparisons, (it) => key({ ...it.params, [compare]: it.to }));
  return new Map(all.map((cell) => [cell, [...new Set([standing(cell), ...(compared.get(key(cell.params)) ?? []).map((it) => it.verdict)])]]));
}

function cells(page, report, verdicts) {
  const metrics = Object.keys(report.metrics);
  const rank = (cell) => Math.max(...verdicts.get(cell).map((it) => WORST_LAST.indexOf(it)));
  const chosen = (cell) => !page.choices.verdict || verdicts.get(cell).includes(page.choices.verdict);
  const shown = report.cells.filter((it) => chosen(it) && matches(page, nameOf(it), ...verdicts.get(it))).sort((a, b) => rank(b) - rank(a));
  return longTable(page, "cells",
    ["Cell", "Result", "#Runs", "#Failures", "#Hangs", "#Outputs", ...metrics.map((it) => `#Median ${it}`)],
    shown, (it) => h("tr", { "data-key": it.id, class: page.opened === it.id && "opened" },
      h("td", h("code", opener(page, it.id, nameOf(it)))),
      h("td", verdicts.get(it).map((word) => [badge(word), " "]), h("span.reason", it.reason)),
      [it.runs, it.failures, it.hangs, it.distinct_outputs, ...metrics.map((metric) => it.medians[metric])].map(count)));
}

/** The log is of the run that the user chose, or else of the first that failed. */
function cellDock(page, job, cell) {
  const chosen = cell.results.find((it) => it.run === page.choices[`run of ${cell.id}`])
    ?? cell.results.find((it) => !["pass", "skip"].includes(it.verdict)) ?? cell.results[0];
  return dock(page, [h("code", nameOf(cell)), badge(standing(cell))],
    pane("Runs",
      longTable(page, "runs", ["#Run", "Verdict", "Board", "#Time", "Result"], cell.results, (it) => h("tr", { class: it === chosen && "opened" },
        h("td.number", h("button.link", {
          "aria-label": `Log of run ${it.run}`,
          "aria-pressed": String(it === chosen),
          onclick: () => page.choose({ [`run of ${cell.id}`]: it.run }),
        }, it.run)),
        h("td.tight", badge(it.verdict)),
        h("td.mono", it.board),
        h("td.number", duration(it.seconds)),
        h("td", it.evidence ?? Object.entries(it.metrics).map(([name, value]) => `${name} ${number(value)}`).join(", "))))),
    chosen ? attemptLog(page, job, chosen.attempt, cell.results.filter((it) => it.attempt === chosen.attempt).indexOf(chosen) + 1) : unitLog(page, job, cell.id, cell.reason));
}
