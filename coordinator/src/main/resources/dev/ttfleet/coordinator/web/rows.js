// Reads a sweep's points from its overview.
import { failures } from "./point.js";

/**
 * A row has an `id`, the `axes` that its points share, and `step` points to each of its `length` entries. `entries()`
 * makes them, as `{point, from, to}`, with `paging` and `progress` where the coordinator has binned them.
 */
export function readRows({ heat_map: { rows, samples, several_archs: severalArchs }, totals }) {
  const failing = samples.map((it) => failures(it) > 0);
  const read = ({ series, after, points, step, counts, cells, from = counts, to = counts, done, ...axes }) => {
    const arch = severalArchs ? `/${axes.arch}` : "";
    const size = (n) => Math.min(step, points - n * step);
    const entries = () => counts.map((count, n) => ({
      point: { ...axes, ...samples[cells[n]], count, id: `${series}:${count}${arch}` },
      from: from[n],
      to: to[n],
      paging: step > 1 && { after: after + n * step, limit: size(n) },
      progress: done && { done: done[n], of: size(n) },
    }));
    return { id: series + arch, axes, step, length: counts.length, failed: cells.some((it) => failing[it]), entries };
  };
  return { rows: rows.map(read), severalArchs, looks: totals.looks, leftOut: totals.rows - rows.length };
}
