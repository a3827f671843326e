// Draws a row of a heat map. Cells that look alike share one path, so a row is a few nodes however long it is.
import { h, svg } from "./dom.js";
import { failures, partlyDone } from "./point.js";

export const ROW = 19;

/** Each look has a shape of its own, drawn around (x, y) with the reach r. */
const SIGNS = {
  clean: () => "",
  mismatch: (x, y, r) => `M${x - r} ${y - r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}`,
  nan: (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
  hang: (x, y, r) => `M${x - r / 2 - 0.3} ${y - 4}v8M${x + r / 2 + 0.3} ${y - 4}v8`,
  error: (x, y) => `M${x} ${y - 4.5}v5.5m0 2v1.5`,
  drift: (x, y, r) => `M${x - r} ${y + 1}q${r / 2} -5 ${r} -1t${r} -1`,
  masking: (x, y, r) => `M${x - r} ${y}h${2 * r}M${x} ${y - r}v${2 * r}`,
  pending: (x, y) => `M${x - 0.75} ${y}h1.5`,
  skipped: (x, y, r) => `M${x - r} ${y + 5}l${2 * r} -10`,
  dead: (x, y, r, width) => `M${x - width / 2} ${y}h${width}`,
  invalid: (x, y, r) => `M${x - r} ${y + r}h${2 * r}l${-r} ${-2 * r}z`,
};
const GLYPHS = { mismatch: "×", nan: "○", hang: "‖", error: "!", drift: "~", masking: "+", pending: "·", skipped: "/", dead: "–", invalid: "△" };
export const LOOKS = Object.keys(SIGNS);

const box = (column, width, columns = 1) => `M${column * width} 1h${columns * width - 1}v${ROW - 2}h${1 - columns * width}z`;

/** A partly done cell keeps its dot and fills from below, over a line that shows even its first point. */
function partial({ done, of }, column, width) {
  const height = Math.round((ROW - 2) * done / of);
  return {
    boxes: `M${column * width} ${ROW - 1}h${width - 1}v${-height}h${1 - width}z`,
    signs: `M${column * width + 1} ${ROW - 2}h${width - 3}`,
  };
}

/** A failure in under half of the runs is paler. */
function shade({ point, look }) {
  return ["mismatch", "nan", "error", "drift"].includes(look) && failures(point) * 2 < point.runs ? `${look}.rare` : look;
}

export function lanePaths(lane, counts, width) {
  return paths(trace(counts.map((count) => lane.cells.get(count)), width));
}

/** `cells` has a cell or nothing for each column. */
function trace(cells, width) {
  const reach = Math.min(3.5, width / 2 - 2.25);
  const shades = new Map();
  let confirmed = "";
  cells.forEach((cell, column) => {
    if (!cell) return;
    const part = partlyDone(cell) && partial(cell.progress, column, width);
    const name = part ? "pending.partial" : shade(cell);
    if (!shades.has(name)) shades.set(name, { boxes: "", signs: "" });
    shades.get(name).boxes += part ? part.boxes : box(column, width);
    if (part) shades.get(name).signs += part.signs;
    shades.get(name).signs += SIGNS[cell.look](column * width + (width - 1) / 2, ROW / 2, reach, width);
    if (cell.finding && !cells[column - 1]?.finding) {
      let length = 1;
      while (cells[column + length]?.finding) length++;
      confirmed += box(column, width, length);
    }
  });
  return { shades, confirmed };
}

function paths({ shades, confirmed }) {
  return [
    [...shades].map(([name, { boxes, signs }]) =>
      svg(`g.cell.${name}`, svg("path.box", { d: boxes }), svg("path.sign", { d: signs }))),
    confirmed && svg("path.confirmed", { d: confirmed }),
  ];
}

export function cursorPath(column, width) {
  return svg("path.cursor", { d: `M${column * width - 1.5} -0.5h${width + 2}v${ROW + 1}h${-width - 2}z` });
}

export function swatch(look, finding, progress) {
  return svg("svg.swatch", { width: 14, height: ROW, "aria-hidden": "true" },
    paths(trace([{ look, finding, progress, point: { runs: 0 } }], 14)));
}

/** A swatch in type, for lists of hundreds, where as many pictures would be slow to lay out. */
export function chip(look, finding) {
  return h(`span.chip.cell.${look}`, { class: finding && "confirmed", "aria-hidden": "true" }, GLYPHS[look]);
}
