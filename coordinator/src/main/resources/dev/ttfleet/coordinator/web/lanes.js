// A sweep's points as rows of cells, with how each cell looks.

/** Worst first: a cell takes the first of these that it has. */
const SYMPTOMS = [["hang", "hangs"], ["nan", "nans"], ["mismatch", "mismatches"], ["error", "errors"]];
const arranged = new WeakMap();

export function failures(tally) {
  return SYMPTOMS.reduce((sum, [, field]) => sum + tally[field], 0);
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
  return [it.filler, it.placement, it.unit === "cycles" && it.unit, core, other, it.ref, severalArchs && it.arch]
    .filter(Boolean).join(", ");
}

/** The id of a point without its count. */
function laneOf(id) {
  return id.replace(/:\d+(?=(\/[^/]*)?$)/, "");
}

/**
 * Gives `blocks` of lanes that share an axis of counts, `cells` by id, and a `census` of looks. A lane's `cells` are
 * by count.
 */
export function arrange(report) {
  if (!arranged.has(report)) arranged.set(report, arrangeAfresh(report));
  return arranged.get(report);
}

function arrangeAfresh(report) {
  const severalArchs = new Set(report.boards.map((it) => it.arch)).size > 1;
  const findings = Map.groupBy(report.findings, (it) => laneOf(it.point));
  const cells = new Map();
  const census = {};
  const lanes = [...Map.groupBy(report.points, (it) => laneOf(it.id))].map(([id, points]) => {
    const { actor, position } = points[0];
    const lane = { id, actor, position, details: details(points[0], severalArchs), axis: axisOf(points[0]), cells: new Map() };
    for (const point of points) {
      const finding = findings.get(id)?.find((it) => it.counts.includes(point.count));
      const cell = { point, lane, finding, look: lookOf(point, finding) };
      lane.cells.set(point.count, cell);
      lane.notable ||= notable(cell);
      cells.set(point.id, cell);
      census[cell.look] = (census[cell.look] ?? 0) + 1;
    }
    return lane;
  });
  const blocks = [...Map.groupBy(lanes, (it) => it.axis)].map(([axis, own]) => ({
    axis,
    lanes: own,
    counts: [...new Set(own.flatMap((lane) => [...lane.cells.keys()]))].sort((a, b) => a - b),
  }));
  return { blocks, cells, census, severalArchs };
}

function axisOf(point) {
  const unit = point.unit === "cycles" ? "Cycles" : "NOPs";
  return point.with ? `${unit}, in pairs` : point.core ? `${unit} on one core` : point.unit ? `${unit}, coarse` : unit;
}

function lookOf(point, finding) {
  if (point.reason === "dead") return "dead";
  if (point.status !== "done") return ["pending", "skipped"].includes(point.status) ? point.status : "invalid";
  if (finding?.kind === "masking") return "masking";
  return SYMPTOMS.find(([, field]) => point[field] > 0)?.[0] ?? "clean";
}

export function notable(cell) {
  return Boolean(cell.finding) || failures(cell.point) > 0;
}

export function describe({ point, finding, look }) {
  if (point.status !== "done") return `${point.id}: ${look}${point.reason === look ? "" : `, ${point.reason}`}`;
  const runs = `${symptoms(point) || "no failure"} in ${point.runs} run${point.runs === 1 ? "" : "s"}`;
  return `${point.id}: ${runs}${finding ? `; confirmed ${finding.kind}` : ""}`;
}
