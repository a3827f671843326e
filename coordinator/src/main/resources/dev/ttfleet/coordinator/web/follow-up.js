// The reports of a replay and of a minimization.
import { route } from "./api.js";
import { diff, loaded } from "./dock.js";
import { h, svg } from "./dom.js";
import { reproducerButtons } from "./go-on.js";
import { unitLog } from "./log.js";
import { command, count, facts, section, table } from "./parts.js";
import { failures } from "./point.js";
import { assignments, percent } from "./words.js";

const METER = 64;

/** A failure rate as a bar, with its 95% interval as a whisker. */
export function rate({ failures: failed, runs, rate: share, interval: [low, high] }) {
  return h("span.rate", { title: `${percent(share)}; 95% interval ${percent(low)} to ${percent(high)}` },
    svg("svg.meter", { width: METER, height: 10, "aria-hidden": "true" },
      svg("rect.track", { width: METER, height: 10 }),
      svg("rect.share", { width: METER * share, height: 10 }),
      svg("path", { d: `M${METER * low} 2v6m0 -3H${METER * high}m0 -3v6` })),
    `${failed}/${runs}`);
}

export function followUpView(page, job, report) {
  return [
    report.steps ? minimization(job, report) : replay(report),
    page.api && job.state === "finished" && section("What it changes", reproducerButtons(page, job, {}), changes(page, job)),
    section("Logs", null, page.api && !report.steps
      ? h("div.listing", unitLog(page, job, report.points[0].id, job.revision))
      : command(`ttfleet logs ${job.id}`)),
  ];
}

function changes(page, job) {
  const exported = page.load(`export ${job.id}`, job.state, () => page.api.post(route`/jobs/${job.id}/export`, {}));
  return h("div.listing", { tabindex: 0, role: "group", "aria-label": "Diff" }, loaded(exported, ({ files }) => diff(files["delay.patch"])));
}

function replay({ points: [point], baseline }) {
  const row = (name, it) =>
    h("tr", h("td.mono", name), [it.runs, failures(it), it.mismatches, it.nans, it.hangs, it.errors, it.drifts ?? 0].map(count));
  return section("Runs", point.board && h("span.quiet", `on board ${point.board}`),
    table(["Delay", "#Runs", "#Failures", "#Mismatches", "#NaNs", "#Hangs", "#Errors", "#Drifts"], [row(point.id, point), row("none", baseline)]));
}

function minimization(job, { original, smallest, steps }) {
  const holds = job.outcome === "reproduced" || (!job.outcome && steps.some((it) => it.fate === "kept"));
  return [
    !holds && section("Failures", null, facts({ "With the delay": rate(smallest.failures), "With no delay": rate(smallest.baseline), "At the start": rate(original) })),
    holds && section(job.outcome ? "Smallest case" : "Smallest so far", null, facts({
      Count: smallest.count,
      Parameters: h("code", assignments(smallest.parameters) || "none"),
      Patches: smallest.patches.join(", ") || "none",
      Fails: rate(smallest.failures),
      "With no delay": rate(smallest.baseline),
      "At the start": rate(original),
    })),
    steps.length > 0 && section("Steps", null, table(["Round", "Change", "Count", "Fails", "Result"], steps.map((it) =>
      h("tr", h("td", it.round), h("td", it.change), h("td", it.count), h("td", rate(it.rate)), h(it.fate === "kept" ? "td" : "td.quiet", it.fate.replaceAll("-", " ")))))),
  ];
}
