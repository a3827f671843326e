// A suite's report: its findings, and its tests, each of which opens into a heat map.
import { route } from "./api.js";
import { swatch } from "./cells.js";
import { dock, loaded, pane } from "./dock.js";
import { h } from "./dom.js";
import { rate } from "./follow-up.js";
import { pointButtons } from "./go-on.js";
import { heatMap } from "./heat-map.js";
import { arrange } from "./lanes.js";
import { unitLog } from "./log.js";
import { badge, command, count, explanation, longTable, notes, opener, section } from "./parts.js";
import { diffPane, replay } from "./point-dock.js";
import { describe } from "./point.js";
import { heatMapOf } from "./suite-map.js";
import { ranges } from "./words.js";

const PRESSING_FIRST = ["finding", "known", "unconfirmed", "hangs", "fails-undelayed", "not-hooked", "not-reached", "skipped", "clean", "unchanged"];

/** The address opens a finding, a group's map as `k3@`, or one of its points. */
export function suiteView(page, job, report) {
  const group = report.kernels[/^k(\d+)@/.exec(page.opened)?.[1]];
  if (group) return groupView(page, job, report, group);
  const finding = report.findings.find((it) => it.point === page.opened);
  return [
    section("Findings", null, h("div.wraps", races(page, job, report))),
    testsView(page, report),
    finding && findingDock(page, job, report, finding),
  ];
}

function races(page, job, report) {
  if (report.findings.length === 0) return h("p.quiet", job.ended ? "None." : "None confirmed so far.");
  return longTable(page, "findings", ["Kind", "Site", "Counts", "With the delay", "Tests"], report.findings, (it) => [
    h("tr.finding", { "data-key": it.point },
      h("td.tight", swatch(it.kind), " ", h("strong", it.kind), it.known && h("span.quiet", " (known)")),
      h("td", opener(page, it.point, `${it.actor} at ${it.position}`)),
      h("td.mono", { "data-label": "counts" }, ranges(it.counts)),
      h("td.tight", { "data-label": "With the delay" }, rate(it.confirmation)),
      h("td", { "data-label": "Tests" }, h("code", it.test), it.tests.length > 1 && ` and ${it.tests.length - 1} more`)),
    explanation(it, 4),
  ]);
}

function testsView(page, report) {
  const words = (page.choices.test ?? "").toLowerCase().split(" ");
  const oninput = (event) => page.choose({ test: event.target.value });
  const shown = report.tests.filter((it) => words.every((word) => `${it.id} ${it.arch} ${it.outcome}`.toLowerCase().includes(word)))
    .sort((a, b) => PRESSING_FIRST.indexOf(a.outcome) - PRESSING_FIRST.indexOf(b.outcome));
  return section("Tests", h("input", { type: "search", placeholder: "Filter tests", "aria-label": "Filter tests", value: page.choices.test, oninput }),
    h("div.wraps", testTable(page, shown, true)));
}

function testTable(page, tests, linked) {
  return longTable(page, "tests", ["Outcome", "Test", "On", "#Runs", "What it covered"], tests, (it) =>
    h("tr.test", { "data-key": `${it.id} ${it.arch}` },
      h("td.tight", badge(it.outcome)),
      h("td.mono", linked && it.kernels != null ? h("button.link", { onclick: () => page.open(`k${it.kernels}@`) }, it.id) : it.id),
      h("td", it.arch),
      count(it.runs),
      h("td", it.reason && h("p", it.reason), it.covered && h("p.quiet", it.covered))));
}

function groupView(page, job, report, group) {
  const held = report.maps.find((it) => it.kernels === group.number);
  const path = route`/jobs/${job.id}/report?format=overview&after=${group.number}&limit=1`;
  const load = held ? { value: held }
    : page.api ? page.load(path, job.revision, async () => (await page.api.get(path)).maps[0])
      : { error: new Error("This file holds the maps of the most pressing tests. The coordinator's page has the others.") };
  return [
    section("Tests with these kernels", h("button", { onclick: () => page.open("") }, "All tests"),
      h("div.wraps", testTable(page, report.tests.filter((it) => it.kernels === group.number), false)), notes(group.notes)),
    loaded(load, (rows) => {
      const map = arrange(heatMapOf(report, rows));
      const cell = map.cellAt(page.opened);
      return [heatMap(page, map), cell && (cell.finding ? findingDock(page, job, report, cell.finding.original) : lookDock(page, job, report, cell))];
    }),
  ];
}

function findingDock(page, job, report, finding) {
  return dock(page, [h("code", finding.point), badge(finding.kind)],
    pane("Tests", pointButtons(page, job, finding.point, finding), notes(finding.tests), finding.also_at.length > 0 && [h("p", "Its cure also cures:"), notes(finding.also_at)],
      command(`${replay(job, finding.point)} --export reproducer`)),
    diffPane(page, job, report, finding.point),
    unitLog(page, job, finding.point, job.ended));
}

function lookDock(page, job, report, cell) {
  const { id, unit } = cell.point;
  return dock(page, [h("code", id), badge(cell.look)],
    pane("Runs", pointButtons(page, job, id), h("p", describe(cell)), command(replay(job, id))),
    diffPane(page, job, report, id),
    unit && unitLog(page, job, unit, unit));
}
