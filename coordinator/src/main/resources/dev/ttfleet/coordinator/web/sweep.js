// A sweep's report: the findings, the heat map, and what they were compared with.
import { swatch } from "./cells.js";
import { reveal } from "./cursor.js";
import { h, steady } from "./dom.js";
import { followUpView, rate } from "./follow-up.js";
import { escalateButtons } from "./go-on.js";
import { heatMap } from "./heat-map.js";
import { arrange } from "./lanes.js";
import { badge, count, explanation, facts, longTable, notes, section } from "./parts.js";
import { cellDock } from "./point-dock.js";
import { details, failures } from "./point.js";
import { suiteView } from "./suite.js";
import { gist, number, percent, plural, ranges, repoName, short } from "./words.js";

/** On a large fleet these are a thousand rows of zeros. */
const CLEAN_CONTROLS_AT_FIRST = 16;
const STEPS = { coarse: "delays of up to 10,000 cycles (coarse)", pairs: "two actors at once (pairs)", cores: "one core alone (cores)" };

export function sweepView(page, job, report) {
  if (report.action) return followUpView(page, job, report);
  if (report.each) return suiteView(page, job, report);
  const map = arrange(report);
  const opened = map.cellAt(page.opened);
  // Made first, so that its requests travel while the rest is drawn.
  const dock = opened && cellDock(page, job, report, opened);
  const cut = (key) => report.totals?.[key] > report[key].length
    && h("span.quiet", `${number(report[key].length)} of ${number(report.totals[key])} ${key}; the JSON report has them all`);
  const escalations = escalateButtons(page, job, report.escalations.possible ?? report.escalations.not_tried);
  return [
    report.rate_ruled_out == null
      ? section("Findings", [cut("findings"), escalations], h("div.wraps", findings(page, job, report, map)))
      : section("What the runs rule out", escalations, ruledOut(report, map.census)),
    heatMap(page, map),
    dock,
    !page.folded && [
      report.notes.length > 0 && report.rate_ruled_out == null && section("Notes", null, notes(report.notes)),
      section("Runs with no delay", cut("controls"), steady(h("div"), [report, page.choices.baselines], () => baselines(page, report))),
      section("What was swept", null, setting(report)),
    ],
  ];
}

function findings(page, job, report, map) {
  if (report.findings.length === 0) return h("p.quiet", job.ended ? "None." : "None confirmed so far.");
  return longTable(page, "findings", ["Kind", "Site", "Counts", "With the delay", "With none", "Boards", "Evidence"],
    report.findings, (it) => {
      const onclick = () => reveal(page, it.point, true);
      const further = details(it, map.severalArchs);
      return [h("tr.finding", { "data-key": `${it.point} ${it.kind}` },
        h("td.tight", swatch(it.kind), " ", h("strong", it.kind)),
        h("td", h("button.link", { onclick }, `${it.actor} at ${it.position}`), further && h("span.quiet", ` ${further}`)),
        h("td.mono", { "data-label": "counts" }, ranges(it.counts), it.edges.length > 0 && h("span.quiet", " (may go on past the range)")),
        h("td.tight", { "data-label": "With the delay" }, rate(it.confirmation)),
        h("td.tight", { "data-label": "With none" }, rate(it.baseline)),
        h("td", { "data-label": "Boards" }, it.only_on.length > 0
          ? ["only on ", h("code", it.only_on.join(", "))]
          : h("span.tight", { title: it.shown_on.join(", ") }, `shown on ${it.shown_on.length}`)),
        h("td.evidence", { title: it.evidence }, gist(it.evidence))), explanation(it, 6)];
    });
}

function ruledOut(report, census) {
  const untried = [
    ...report.escalations.not_tried.map((step) => STEPS[step]),
    ...["pending", "skipped", "invalid"].filter((look) => census[look] > 0).map((look) => plural(census[look], `${look} point`)),
  ];
  return notes([
    `At each of the ${plural(census.clean, "clean point")}, a race that fails ${percent(report.rate_ruled_out)} of runs or more would have shown, with 95% confidence. A rarer one may not have.`,
    `Not tried: ${[...untried, "any site or count that the map lacks"].join("; ")}.`,
    ...report.notes,
  ]);
}

function baselines(page, report) {
  const boards = new Map(report.boards.map((it) => [it.id, it]));
  const controls = [...report.baselines, ...report.controls];
  const remarkable = (it) => failures(it) > 0 || Boolean(it.reason);
  return longTable(page, "baselines", ["Board", "Host", "Type", "Control", "#Runs", "#Mismatches", "#NaNs", "#Hangs", "#Errors", "#Drifts", "Remarks"],
    controls.sort((a, b) => (failures(b) > 0) - (failures(a) > 0) || remarkable(b) - remarkable(a)), (it) => h("tr",
      h("td.mono", it.board),
      h("td", boards.get(it.board)?.host),
      h("td", boards.get(it.board)?.type),
      h("td", it.id),
      [it.runs, it.mismatches, it.nans, it.hangs, it.errors, it.drifts ?? 0].map(count),
      h("td", it.sick && badge("sick", "fails far more than the others"), " ", it.reason)),
    controls.filter(remarkable).length + CLEAN_CONTROLS_AT_FIRST);
}

function setting(report) {
  const source = (it) => it.path ?? `${repoName(it.repo)} ${it.ref ?? ""} ${short(it.commit)}`;
  const files = [...Map.groupBy(report.actors, (it) => it.file)];
  return facts({
    Source: h("code", report.sources.map(source).join(", ")),
    Hooks: report.hooks,
    Dispatch: report.dispatch,
    Escalations: report.escalations.tried.join(", ") || "none",
    Actors: files.map(([file, actors]) => h("span.item", actors.map((it) => it.name).join(", "), " in ", h("code", file))),
  });
}
