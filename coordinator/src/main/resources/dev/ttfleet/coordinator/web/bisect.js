// A bisect's report: the culprit, each level's range, the timeline and the probes.
import { dock, pane } from "./dock.js";
import { testSections } from "./bisect-tests.js";
import { h } from "./dom.js";
import { attemptLog } from "./log.js";
import { badge, count, facts, longTable, notes, opener, section, table } from "./parts.js";
import { marksLegend, rangeChart } from "./range-chart.js";
import { timeline } from "./timeline.js";
import { duration, gist, moment, number, percent, repoName, short } from "./words.js";

const PURPOSES = { search: "Search", ends: "The old pin against the new", swap: "The old version against the new", control: "The suspect against its parent" };

export function bisectView(page, job, stored) {
  const report = { ...stored, probes: stored.probes.map((probe) => judged(stored, probe)) };
  const ranges = report.ranges ?? [];
  const subjects = new Map(ranges.flatMap((range) => range.commits.map((it) => [it.commit, it.subject])));
  const opened = report.probes.find((it) => it.id === page.opened);
  const builds = (report.failed_builds ?? []).map((it) => ({ ...it, id: `build-${it.attempt}` }));
  const openedBuild = builds.find((it) => it.id === page.opened);
  return [
    report.tests && testSections(page, report, chain),
    report.steps?.length > 1 && section("Steps, oldest first", null, h("div.wraps", stepTable(report.steps))),
    !report.tests && report.chain.length > 0 &&
      section(!report.culprit ? "Blamed so far" : report.find === "fix" ? "Fix" : "Culprit", strength(report), h("div.wraps", chain(report))),
    job.ended && !report.culprit && report.candidates.length > 0 && section("Candidates", null,
      longTable(page, "candidates", ["Commit", "Subject"], report.candidates, (it) => h("tr", h("td.mono", it), h("td", subjects.get(it))))),
    report.warnings.length > 0 && section("Warnings", null, notes(report.warnings)),
    ranges.map((range, stage) => rangeSection(page, report, range, stage)),
    report.stages?.length > 1 && section("Stages", null, stageTable(report.stages, job.ended)),
    section("Timeline", totals(report.totals), timeline(page, report.probes, builds)),
    section("Probes", null, probeTable(page, report.probes, subjects)),
    builds.length > 0 && section("Failed builds", null, failedBuilds(page, builds)),
    opened && probeDock(page, job, opened, subjects.get(opened.commit)),
    openedBuild && dock(page, [h("code", short(openedBuild.commit)), badge("failed"), h("span.quiet", subjects.get(openedBuild.commit))],
      attemptLog(page, job, openedBuild.attempt)),
  ];
}

/** In a flaky search, a probe is drawn with its commit's verdict, since a good commit may fail now and then. */
function judged(report, probe) {
  const stage = probe.stage ?? 0;
  const flaky = (report.stages?.[stage]?.method ?? report.method) === "flaky" && probe.verdict !== "untestable";
  return flaky ? { ...probe, verdict: report.ranges?.[stage]?.verdicts?.[probe.commit] ?? "measured" } : probe;
}

/** A stage that compares two commits has no range to draw. A stored report may have no list of stages. */
function rangeSection(page, report, range, index) {
  const stage = report.stages?.[index];
  const tests = report.tests?.filter((it) => it.stages.includes(index) && ["searching", "found", "ambiguous"].includes(it.outcome)) ?? [];
  if ((stage && stage.purpose !== "search") || (report.tests && tests.length === 0)) return null;
  const probes = report.probes.filter((it) => (it.stage ?? 0) === index);
  const title = report.stages?.length > 1 ? `Stage ${index + 1}: range of ${repoName(range.repo)}` : `Range of ${repoName(range.repo)}`;
  return section(title, marksLegend(probes),
    tests.length > 0 && h("p.quiet", tests[0].id, tests.length > 1 && ` and ${tests.length - 1} more`),
    rangeChart(page, range, probes, (stage?.method ?? report.method) === "flaky", (stage ?? report).outcome, report.find === "fix"));
}

function stepTable(steps) {
  return table(["#Change", "Repository", "Commit", "Subject", "Author"], steps.map(({ change, chain: links }) => h("tr",
    h("td.number", change != null && signed(change)),
    h("td", repoName(links.at(-1).repo)),
    h("td.mono", links.at(-1).commit),
    h("td", links.at(-1).subject),
    h("td", links.at(-1).author))));
}

function signed(change) {
  return `${change > 0 ? "+" : ""}${(100 * change).toFixed(1)}%`;
}

function stageTable(stages, ended) {
  return table(["#Stage", "Repository", "Purpose", "Good", "Bad", "#Commits", "#Probes", "Outcome"], stages.map((it, index) => h("tr",
    count(index + 1),
    h("td", repoName(it.repo)),
    h("td", PURPOSES[it.purpose] ?? it.purpose),
    h("td.mono", short(it.good)),
    h("td.mono", short(it.bad)),
    count(it.commits),
    count(it.totals.probes),
    h("td", badge(it.outcome ?? (ended ? "stopped" : "pending"))))));
}

function failedBuilds(page, builds) {
  return longTable(page, "builds", ["#Stage", "Commit", "Attempt", "#Time", "Error"], builds, (it) => h("tr",
    count(it.stage + 1),
    h("td.mono", short(it.commit)),
    h("td.mono", opener(page, it.id, it.attempt)),
    h("td.number", duration(it.seconds)),
    h("td", h("code", it.reason))));
}

function strength({ confidence, effect }) {
  return facts({
    Confidence: confidence != null && percent(confidence),
    "Failure rate": effect?.bad_failure_rate != null && `${percent(effect.good_failure_rate)} → ${percent(effect.bad_failure_rate)}`,
    Change: effect?.change != null && signed(effect.change),
  });
}

function chain({ chain: links, culprit }) {
  return table(["Repository", "Commit", "Subject", "Author", "Date"], links.map((it) => h("tr",
    h("td", { title: it.repo }, repoName(it.repo)),
    h("td.mono", it.commit),
    h("td", it.commit === culprit ? h("strong", it.subject) : it.subject),
    h("td", it.author),
    h("td.tight", it.date && moment(it.date)))));
}

function totals(it) {
  return facts({ Runs: number(it.runs), Builds: number(it.builds), Building: duration(it.build_seconds), Testing: duration(it.test_seconds) });
}

function probeTable(page, probes, subjects) {
  const measured = probes.some((it) => it.values.length > 0);
  return longTable(page, "probes", ["Commit", "Subject", "Verdict", "#Failed", measured && "#Values", "Board", "#Commits left", "Reason"],
    probes, (it) => h("tr", { class: page.opened === it.id && "opened" },
      h("td.mono", opener(page, it.id, short(it.commit))),
      h("td", subjects.get(it.commit)),
      h("td.tight", badge(it.verdict)),
      h("td.number", it.runs > 0 && it.verdict !== "untestable" && `${it.failures}/${it.runs}`),
      measured && h("td.number", it.values.slice(0, 3).map(number).join(", "), it.values.length > 3 && ", …"),
      h("td.mono", it.board),
      count(it.left),
      h("td.evidence", { title: it.reason }, gist(it.reason))));
}

function probeDock(page, job, probe, subject) {
  return dock(page, [h("code", short(probe.commit)), badge(probe.verdict), h("span.quiet", subject)],
    pane("Probe",
      facts({
        Board: probe.board && `${probe.board} on ${probe.host}`,
        Started: probe.started && moment(probe.started),
        Checkout: duration(probe.checkout_seconds),
        Build: duration(probe.build_seconds),
        Test: duration(probe.test_seconds),
        Failed: `${probe.failures}/${probe.runs}`,
        Values: probe.values.length > 0 && probe.values.map(number).join(", "),
      }),
      probe.reason && h("pre.evidence", probe.reason)),
    probe.attempt !== "" && attemptLog(page, job, probe.attempt));
}
