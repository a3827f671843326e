// What one point of a sweep measured, as a look and in words.
import { plural } from "./words.js";

/** Worst first: a cell takes the first of these that it has. */
const SYMPTOMS = [["hang", "hangs"], ["nan", "nans"], ["mismatch", "mismatches"], ["error", "errors"], ["drift", "drifts"]];

export function failures(tally) {
  return SYMPTOMS.reduce((sum, [, field]) => sum + (tally[field] ?? 0), 0);
}

/** Such as "4 mismatches, 1 hang". */
export function symptoms(tally) {
  return SYMPTOMS.filter(([, field]) => tally[field])
    .map(([name, field]) => `${tally[field]} ${tally[field] === 1 ? name : field}`).join(", ");
}

/** What sets a point or a finding apart from others at its position. */
export function details(it, severalArchs) {
  const other = it.with && `with ${it.with.actor} at ${it.with.position}: ${it.with.count}`;
  const core = it.core && `core ${it.core.x},${it.core.y}`;
  return [it.filler, it.placement, it.unit === "cycles" && it.unit, core, other, it.delays === "live" && "live", it.ref, severalArchs && it.arch]
    .filter(Boolean).join(", ");
}

/** A point's id as the id of its lane, and its count. */
export function splitId(id) {
  const [, series, count, arch = ""] = /^(.*):(\d+)(\/[^/]*)?$/.exec(id) ?? [];
  return [series + arch, Number(count)];
}

export function lookOf(point, finding) {
  if (point.reason === "dead") return "dead";
  if (point.status !== "done") return ["pending", "skipped"].includes(point.status) ? point.status : "invalid";
  if (finding?.kind === "masking") return "masking";
  return SYMPTOMS.find(([, field]) => point[field] > 0)?.[0] ?? "clean";
}

export function notable(cell) {
  return Boolean(cell.finding) || failures(cell.point) > 0;
}

/** Whether a cell's worst point is pending while others are done, which are then all clean. */
export function partlyDone({ look, progress }) {
  return look === "pending" && progress?.done > 0;
}

export function describe(cell) {
  const { point, finding, look, from, to, progress } = cell;
  const name = from === to ? point.id : `${point.id}, the worst of ${from} to ${to}`;
  if (partlyDone(cell)) return `${name}: pending; ${progress.done} of the ${progress.of} have run, all clean`;
  if (point.status !== "done") return `${name}: ${look}${point.reason && point.reason !== look ? `, ${point.reason}` : ""}`;
  return `${name}: ${symptoms(point) || "no failure"} in ${plural(point.runs, "run")}${finding ? `; confirmed ${finding.kind}` : ""}`;
}
