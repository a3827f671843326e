// A matrix's comparisons: each ratio with its 95% interval, on a logarithmic axis around 1.
import { h, svg } from "./dom.js";
import { badge, longTable, section } from "./parts.js";
import { extent, linear, ticks } from "./scale.js";
import { assignments, number } from "./words.js";

const ROW = 20;

export function ratioSections(page, report) {
  const title = (it) => `${it.metric}: ${report.compare} ${it.to} over ${it.from}`;
  const means = Map.groupBy(report.geometric_means, title);
  return [...Map.groupBy(report.comparisons, title)].map(([name, rows]) => {
    const [{ metric, from, to }] = rows;
    const mean = rows.length > 1 ? means.get(name) ?? [] : [];
    const plot = new Plot(Math.max(240, Math.round(page.width * 0.34)), rows, report.margin);
    const legend = `${report.metrics[metric]} is better; bars are 95% intervals, and the band is ±${number(100 * report.margin)}%`;
    return section(name, h("span.quiet", legend), h("div.wraps", longTable(page, name,
      ["Case", `#Median, ${from}`, `#Median, ${to}`, "#Ratio", "#Interval", plot.axis(), "Verdict", "#Pairs"], [...worseFirst(page, rows), ...mean],
      (it) => h("tr", { class: mean.includes(it) && "total" },
        h("td.case", mean.includes(it) ? "Geometric mean" : h("code", assignments(it.params) || "all"),
          it.warnings.map((warning) => h("p.warn", "▲ ", warning))),
        h("td.number", { "data-label": "from" }, it.from_median != null && number(it.from_median)),
        h("td.number", { "data-label": "to" }, it.to_median != null && number(it.to_median)),
        h("td.number", { "data-label": "ratio" }, h("strong", it.ratio?.toFixed(3) ?? "–")),
        h("td.number.quiet", it.low != null && `${it.low.toFixed(3)} – ${it.high.toFixed(3)}`),
        h("td.picture", plot.row(it)),
        h("td.tight", badge(it.verdict)),
        h("td.number", { "data-label": "pairs" }, number(it.pairs))))));
  });
}

function worseFirst(page, rows) {
  const { verdict } = page.choices;
  return rows.filter((it) => !verdict || it.verdict === verdict).sort((a, b) => (b.verdict === "worse") - (a.verdict === "worse"));
}

class Plot {
  constructor(width, rows, margin) {
    const reach = (values) => extent(values.filter((it) => it > 0).map((it) => Math.abs(Math.log(it))))[1];
    const ratios = Math.max(3 * margin, 0.01, reach(rows.map((it) => it.ratio)));
    // One wild interval must not squeeze the others into a dot.
    this.reach = 1.1 * Math.max(ratios, Math.min(3 * ratios, reach(rows.flatMap((it) => [it.low, it.high]))));
    const scale = linear(-this.reach, this.reach, 16, width - 16);
    this.x = (ratio) => Math.max(0, Math.min(width, scale(Math.log(ratio))));
    Object.assign(this, { width, margin });
  }

  axis() {
    const [low, high] = [Math.exp(-this.reach), Math.exp(this.reach)];
    const doublings = () => ticks(Math.log2(low), Math.log2(high), 6).filter(Number.isInteger).map((it) => 2 ** it);
    return svg("svg.axis", { width: this.width, height: 14, role: "img", "aria-label": "Ratio" },
      (high > 2 ? doublings() : ticks(low, high, 7))
        .map((it) => svg("text", { x: this.x(it), y: 11, "text-anchor": "middle" }, number(it))));
  }

  row({ ratio, low, high, verdict }) {
    const [left, right] = [this.x(1 - this.margin), this.x(1 + this.margin)];
    const tone = ["better", "worse"].includes(verdict) ? verdict : "undecided";
    return svg(`svg.ratio.${tone}`, { width: this.width, height: ROW, "aria-hidden": "true" },
      svg("rect.band", { x: left, y: -4, width: right - left, height: ROW + 8 }),
      svg("path.unity", { d: `M${this.x(1)} -4v${ROW + 8}` }),
      low != null && svg("path.interval", { d: `M${this.x(low)} 6v8m0 -4H${this.x(high)}m0 -4v8` }),
      ratio != null && svg("circle", { cx: this.x(ratio), cy: ROW / 2, r: 3.5 }));
  }
}
