// Makes a heat map's rows from what a suite has covered of one group's kernels.
import { lookOf } from "./point.js";

const made = new WeakMap();

/** What `arrange` takes. A confirmed count is drawn from its finding, whose own sweep measured it. */
export function heatMapOf(report, map) {
  if (!made.has(map)) made.set(map, build(report, map));
  return made.get(map);
}

function build({ count_order: order, compiled_runs: compiledRuns, findings }, { kernels, sets }) {
  const prefix = `k${kernels}@`;
  const own = findings.filter((it) => it.kernels === kernels).map((it) => ({ ...it, point: it.point.replace(/^[^@]*@/, prefix), original: it }));
  const counts = order.toSorted((a, b) => a - b);
  const ranks = new Map(order.map((count, rank) => [count, rank]));
  const samples = [];
  const rows = sets.flatMap((set) => set.sites.map((site) => {
    const series = `${prefix}${site}${set.delays === "live" ? ":live" : ""}`;
    const finding = own.find((it) => it.point.replace(/:\d+$/, "") === series);
    const measure = (count) => {
      const failure = set.failures.find((it) => it.site === site && it.count === count);
      const looks = Math.ceil((set.rounds - ranks.get(count)) / order.length);
      if (failure) return { ...failure, status: "done" };
      if (finding?.counts.includes(count)) return { status: "done", runs: 1, [FIELDS[finding.kind]]: 1 };
      if (looks <= 0) return { status: "pending", runs: 0 };
      if (set.partial.includes(site)) return { status: "skipped", runs: 0, reason: "its hook was stopped, or did not run in every test" };
      return { status: "done", runs: looks * (set.delays === "live" ? 1 : compiledRuns) };
    };
    const [actor, ...position] = site.split(":");
    return { series, actor, position: position.join(":"), delays: set.delays, step: 1, counts, cells: counts.map((it) => samples.push(measure(it)) - 1) };
  }));
  const looks = Object.fromEntries([...Map.groupBy(samples, (it) => lookOf(it))].map(([look, some]) => [look, some.length]));
  return { findings: own, heat_map: { rows, samples }, totals: { rows: rows.length, looks } };
}

const FIELDS = { mismatch: "mismatches", nan: "nans", hang: "hangs", error: "errors", drift: "drifts" };
