// A sweep's rows as lanes of cells, in blocks that share an axis.
import { details, failures, lookOf, splitId } from "./point.js";
import { readRows } from "./rows.js";
import { number } from "./words.js";

/** A longer row is binned, to about the width of a window. */
const MOST_COLUMNS = 300;
const BINS = 100;
/** Of points that did not fail, the one that shows for a bin is the last of these. */
const QUIET_LOOKS = ["dead", "clean", "skipped", "pending", "invalid"];
const arranged = new WeakMap();

class Lane {
  #row;
  #findings;
  #binSize;
  #cells;
  #findingsByCount;
  #members = new WeakMap();

  constructor(row, findings, severalArchs) {
    this.#row = row;
    this.#findings = findings;
    this.#binSize = row.length > MOST_COLUMNS ? Math.ceil(row.length / BINS) : 1;
    const step = row.step * this.#binSize;
    Object.assign(this, {
      id: row.id,
      actor: row.axes.actor,
      position: row.axes.position,
      details: details(row.axes, severalArchs),
      axis: axisOf(row.axes) + (step > 1 ? `, the worst of each ${number(step)}` : ""),
      binned: step > 1,
      notable: row.failed || findings.length > 0,
    });
  }

  /** By their lowest count. They are made only for a lane that is drawn. */
  get cells() {
    this.#cells ??= new Map(binned(this.#row.entries().map((it) => this.#cellOf(it)), this.#binSize).map((it) => [it.from, it]));
    return this.#cells;
  }

  cellAt(count) {
    return this.cells.get(count) ?? [...this.cells.values()].find((it) => it.from <= count && count <= it.to);
  }

  /** A cell for each of some points of this lane. The same list gives the same cells, which need not be drawn again. */
  cellsOf(points) {
    if (!this.#members.has(points)) this.#members.set(points, points.map((point) => this.#cellOf({ point })));
    return this.#members.get(points);
  }

  #cellOf({ point, from = point.count, to = point.count, paging, progress }) {
    this.#findingsByCount ??= new Map(this.#findings.toReversed().flatMap((it) => it.counts.map((count) => [count, it])));
    const finding = this.#findingsByCount.get(point.count);
    return { point, from, to, paging, progress, lane: this, finding, look: lookOf(point, finding) };
  }
}

/** A bin shows its worst point, as one that the coordinator made does, and keeps them all as `members`. */
function binned(cells, size) {
  if (size === 1) return cells;
  const severity = ({ point, look, finding }) => (finding ? 100 : 0) + (point.hangs > 0 ? 20 : 0)
    + (failures(point) > 0 ? 10 + failures(point) / point.runs : QUIET_LOOKS.indexOf(look));
  return [...Map.groupBy(cells, (_, n) => Math.floor(n / size)).values()].map((members) => ({
    ...members.reduce((worst, it) => (severity(it) > severity(worst) ? it : worst)),
    from: members[0].from,
    to: members.at(-1).to,
    members,
    progress: { done: members.filter((it) => it.point.status === "done").length, of: members.length },
  }));
}

function axisOf({ unit, core, with: other }) {
  const name = unit === "cycles" ? "Cycles" : "NOPs";
  return other ? `${name}, in pairs` : core ? `${name} on one core` : unit ? `${name}, coarse` : name;
}

/** Gives `blocks` of lanes, a `census` of looks, and `cellAt(id)`: the cell whose counts hold that point. */
export function arrange(report) {
  if (!arranged.has(report)) arranged.set(report, arrangeAfresh(report));
  return arranged.get(report);
}

function arrangeAfresh(report) {
  const { rows, severalArchs, looks, leftOut } = readRows(report);
  const findings = Map.groupBy(report.findings, (it) => splitId(it.point)[0]);
  const lanes = new Map(rows.map((row) => [row.id, new Lane(row, findings.get(row.id) ?? [], severalArchs)]));
  const cellAt = (id) => {
    const [lane, count] = splitId(id);
    return lanes.get(lane)?.cellAt(count);
  };
  // The coordinator counts a masking point by how its runs went.
  const census = { ...looks, masking: 0 };
  for (const finding of report.findings.filter((it) => it.kind === "masking")) {
    for (const cell of finding.counts.map((count) => lanes.get(splitId(finding.point)[0])?.cellAt(count))) {
      census[cell ? lookOf(cell.point) : "clean"]--;
      census.masking++;
    }
  }
  return {
    blocks: [...Map.groupBy(lanes.values(), (it) => it.axis)].map(([axis, own]) => ({ axis, lanes: [...Map.groupBy(own, (it) => it.actor).values()].flat() })),
    census,
    severalArchs,
    leftOut,
    cellAt,
  };
}
