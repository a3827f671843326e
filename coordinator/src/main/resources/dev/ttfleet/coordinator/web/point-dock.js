// One point of a sweep in the dock: its runs, its replay command, its diff and its log.
import { route } from "./api.js";
import { chip } from "./cells.js";
import { diff, dock, loaded, pane } from "./dock.js";
import { h, steady } from "./dom.js";
import { pointButtons } from "./go-on.js";
import { unitLog } from "./log.js";
import { badge, command, table } from "./parts.js";
import { describe, failures, symptoms } from "./point.js";
import { shellWord } from "./words.js";

/** Fills whole lines, for up to six buttons to a line. */
const COUNTS_AT_ONCE = 60;

/** A cell that stands for many points also offers the others. */
export function cellDock(page, job, report, cell) {
  if (cell.from === cell.to) return pointDock(page, job, report, cell);
  const bin = membersOf(page, job, cell);
  const named = cell.point.id === page.opened ? cell : bin.value?.find((it) => it.point.id === page.opened);
  const others = (shown) => pane(`Counts ${cell.from} to ${cell.to}`, loaded(bin, (members) => chooser(page, members, shown)));
  return named || bin.value || !page.api
    ? pointDock(page, job, report, named ?? cell, others(named ?? cell))
    : dock(page, h("code", page.opened), others(cell), pane("Runs"),
      diffPane(page, job, report, page.opened), unitLog(page, job, page.opened, job.revision));
}

function membersOf(page, job, { members, paging, lane }) {
  if (members) return { value: members };
  if (!page.api) return { error: new Error("This file holds only the worst point of each cell. The coordinator's page has the others.") };
  const path = route`/jobs/${job.id}/report?format=overview&after=${paging.after}&limit=${paging.limit}`;
  const { value, error } = page.load(path, job.revision, () => page.api.get(path));
  return { error, value: value && lane.cellsOf(value.points) };
}

/** Those far down are laid out only when they are reached. */
function chooser(page, members, shown) {
  const button = (it) => h("button.plain", {
    "data-key": it.point.id,
    "aria-pressed": String(it.point.id === shown.point.id),
    title: describe(it),
    onclick: () => page.open(it.point.id),
  }, chip(it.look, it.finding), it.point.count);
  return steady(h("div.counts"), [members, shown.point.id], () =>
    [...Map.groupBy(members, (_, n) => Math.floor(n / COUNTS_AT_ONCE)).values()].map((some) => h("div", some.map(button))));
}

function pointDock(page, job, report, { point, finding, look }, others) {
  const checks = point.confirmations ?? report.confirmations.filter((it) => it.point === point.id);
  return dock(page, [h("code", point.id), badge(look), finding && h("span.quiet", finding.kind === look ? "confirmed" : `confirmed as ${finding.kind}`)],
    others,
    pane("Runs",
      look !== "dead" && pointButtons(page, job, point.id, finding),
      point.reason && h("p", look === "dead" ? "This site is compiled out, so it delays nothing." : point.reason),
      point.runs > 0 && runs(report, point, checks),
      finding?.point === point.id && finding.evidence && h("pre.evidence", finding.evidence),
      point.injection && h("p.quiet", `Delay in the compiled kernel: ${point.injection.replaceAll("-", " ")}`),
      look !== "dead" && command(replay(job, point.id))),
    look !== "dead" && diffPane(page, job, report, point.id),
    look !== "dead" && unitLog(page, job, point.id, JSON.stringify([point, checks])));
}

function runs(report, point, checks) {
  const row = (name, board, tally) => h("tr",
    h("td.tight", name), h("td.mono", board), h("td.number", `${failures(tally)}/${tally.runs}`), h("td", symptoms(tally)));
  const baseline = report.baselines.find((it) => it.board === point.board && it.ref === point.ref && it.delays === point.delays);
  return table(["Sample", "Board", "#Failed", "How"], [
    row("First", point.board, point),
    checks.length === 0 && baseline && row("No delay", baseline.board, baseline),
    checks.map((it) => [row("Fresh", it.board, it), row("No delay", it.board, it.baseline)]),
  ]);
}

export function replay(job, id) {
  return `ttfleet replay ${job.id} ${shellWord(id)}`;
}

export function diffPane(page, job, report, id) {
  const path = route`/jobs/${job.id}/diff?point=${id}`;
  // The coordinator has no diff to give until something has run.
  if (page.api) return pane("Diff", loaded(page.load(path, report.boards.length > 0, () => page.api.get(path)), (it) => diff(it.diff)));
  const held = page.exhibits.diffs[id];
  return pane("Diff", held
    ? diff(held)
    : [h("p.quiet", "This writes the patch, and a script that needs no ttfleet:"), command(`${replay(job, id)} --export reproducer --no-run`)]);
}
