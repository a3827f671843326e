// One point of a sweep in the dock: its runs, its replay command, its diff and its log.
import { route } from "./api.js";
import { diff, dock, loaded, logPane, pane } from "./dock.js";
import { h } from "./dom.js";
import { failures, symptoms } from "./lanes.js";
import { badge, command, table } from "./parts.js";
import { shellWord } from "./words.js";

export function pointDock(page, job, report, { point, finding, look }) {
  const checks = report.confirmations.filter((it) => it.point === point.id);
  const replay = `ttfleet replay ${job.id} ${shellWord(point.id)}`;
  const logs = route`/jobs/${job.id}/logs?unit=${point.id}`;
  return dock(page, [h("code", point.id), badge(look), finding && h("span.quiet", finding.kind === look ? "confirmed" : `confirmed as ${finding.kind}`)],
    pane("Runs",
      point.reason && h("p", look === "dead" ? "This site is compiled out, so it delays nothing." : point.reason),
      point.runs > 0 && runs(report, point, checks),
      finding?.point === point.id && finding.evidence && h("pre.evidence", finding.evidence),
      point.injection && h("p.quiet", `Delay in the compiled kernel: ${point.injection.replaceAll("-", " ")}`),
      look !== "dead" && command(replay)),
    look !== "dead" && pane("Diff", page.api
      ? patch(page, job, point)
      : [h("p.quiet", "This writes the patch, and a script that needs no ttfleet:"), command(`${replay} --export reproducer --no-run`)]),
    page.api
      ? logPane(page, "Log", logs, JSON.stringify([point, checks]))
      : pane("Log", h("p.quiet", "The coordinator keeps it:"), command(`ttfleet logs ${job.id} --unit ${shellWord(point.id)}`)));
}

function runs(report, point, checks) {
  const row = (name, board, tally) => h("tr",
    h("td.tight", name), h("td.mono", board), h("td.number", `${failures(tally)}/${tally.runs}`), h("td", symptoms(tally)));
  const baseline = report.baselines.find((it) => it.board === point.board && it.ref === point.ref);
  return table(["Sample", "Board", "#Failed", "How"], [
    row("First", point.board, point),
    checks.length === 0 && baseline && row("No delay", baseline.board, baseline),
    checks.map((it) => [row("Fresh", it.board, it), row("No delay", it.board, it.baseline)]),
  ]);
}

function patch(page, job, point) {
  const fetch = () => page.api.post(route`/jobs/${job.id}/export`, { point: point.id });
  return loaded(page.load(`diff ${job.id} ${point.id}`, point.status, fetch), ({ files }) => diff(files["delay.patch"]));
}
