// One level of a bisect: its commits from the good end to the bad, with their probes and what those measured.
import { h, svg } from "./dom.js";
import { extent, linear, ticks } from "./scale.js";
import { number, percent, plural, short } from "./words.js";

const PLOT = 150;
const SHAPES = {
  good: "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0",
  bad: "m-4.5 -4.5h9v9h-9z",
  untestable: "m-5 4.5h10l-5 -9z",
  measured: "m0 -5.5l5.5 5.5l-5.5 5.5l-5.5 -5.5z",
};

function shapeOf(verdict) {
  return verdict in SHAPES ? verdict : "measured";
}

export function mark(verdict, x, y, ...content) {
  const known = shapeOf(verdict);
  return svg(`path.mark.${known}`, { d: `M${x} ${y}${SHAPES[known]}` }, content);
}

export function marksLegend(probes) {
  return h("ul.legend", Object.keys(SHAPES).filter((verdict) => probes.some((it) => shapeOf(it.verdict) === verdict))
    .map((verdict) => h("li", svg("svg", { width: 12, height: 12, "aria-hidden": "true" }, mark(verdict, 6, 6)), verdict)));
}

export function rangeChart(page, range, probes, flaky, outcome, fix) {
  const { commits, candidates } = range;
  const places = new Map(commits.map((it, index) => [it.commit, index]));
  const x = linear(-0.5, commits.length - 0.5, page.gutter, page.width - 8);
  const tested = [...Map.groupBy(probes.filter((it) => places.has(it.commit)), (it) => it.commit)]
    .map(([commit, own]) => ({ ...commits[places.get(commit)], x: x(places.get(commit)), probes: own }));
  const plot = flaky ? ratePlot(page, tested) : metricPlot(page, tested, range.metric);
  const top = plot ? PLOT + 12 : 4;
  const verdicts = (it) => [...new Set(it.probes.map((probe) => probe.verdict))].sort().reverse();
  const strip = top + 4 + 12 * Math.max(1, extent(tested.map((it) => verdicts(it).length))[1]);
  const suspects = candidates.map((it) => places.get(it)).filter((it) => it != null).sort((a, b) => a - b);
  const label = outcome === "found" ? `${fix ? "fix" : "first bad"}: ${short(candidates[0])}` : `${plural(suspects.length, "commit")} left`;
  const middle = Math.max(page.gutter + 80, Math.min(page.width - 90, (x(suspects[0]) + x(suspects.at(-1))) / 2));
  return h("div.scroll", svg("svg.chart.range", { width: page.width, height: strip + 48, role: "img", "aria-label": `The range: ${label}` },
    svg("path.suspected", { d: spans(suspects, x, 0, strip) }),
    plot && [plot, svg("path.floor", { d: `M${page.gutter} ${PLOT + 4}H${page.width - 8}` })],
    svg("text", { x: 0, y: strip - 4 }, "Probes"),
    tested.map((it) => svg("g.opens", { onclick: () => page.open(it.probes.at(-1).id) },
      svg("title", `${short(it.commit)} ${it.subject}: ${verdicts(it).join(", ")} in ${plural(it.probes.length, "probe")}`),
      verdicts(it).map((verdict, level) => mark(verdict, it.x, strip - 9 - 12 * level)))),
    svg("text", { x: 0, y: strip + 11 }, plural(commits.length - 1, "commit")),
    svg("path.commits", { d: spans(commits.map((_, index) => index), x, strip, 12) }),
    svg("path.suspects", { d: spans(suspects, x, strip, 12) }),
    svg("text.mono", { x: page.gutter, y: strip + 26 }, `${fix ? "old" : "good"} ${short(commits[0].commit)}`),
    svg("text.mono", { x: page.width - 8, y: strip + 26, "text-anchor": "end" }, `${fix ? "new" : "bad"} ${short(commits.at(-1).commit)}`),
    suspects.length > 0 && svg("text.strong", {
      x: middle, y: strip + (middle < page.gutter + 210 || middle > page.width - 220 ? 42 : 26), "text-anchor": "middle",
    }, label)));
}

/** A box for each commit, or one for each run of them where they would be too thin to tell apart. */
function spans(places, x, y, height) {
  const gap = x(1) - x(0) >= 4 ? 1 : 0;
  const runs = [];
  for (const place of places) {
    if (!gap && runs.at(-1)?.[1] === place - 1) runs.at(-1)[1] = place;
    else runs.push([place, place]);
  }
  return runs.map(([first, last]) => {
    const width = Math.max(2, x(last + 0.5) - x(first - 0.5) - gap);
    return `M${x(first - 0.5)} ${y}h${width}v${height}h${-width}z`;
  }).join("");
}

function metricPlot(page, tested, metric) {
  const values = tested.flatMap((it) => it.probes.flatMap((probe) => probe.values));
  if (values.length === 0) return null;
  const [least, most] = extent([...values, metric?.threshold ?? values[0]]);
  const pad = (most - least || Math.abs(most) || 1) * 0.12;
  const y = linear(least - pad, most + pad, PLOT, 0);
  const mean = (all) => all.reduce((a, b) => a + b) / all.length;
  const means = tested.map((it) => [it.x, it.probes.flatMap((probe) => probe.values)])
    .filter(([, own]) => own.length > 0).sort((a, b) => a[0] - b[0]);
  return svg("g.plot",
    grid(page, ["Metric", metric && `${metric.better} is better`], ticks(least - pad / 2, most + pad / 2, 5), y, number),
    metric?.threshold != null && [
      svg("path.threshold", { d: `M${page.gutter} ${y(metric.threshold)}H${page.width - 8}` }),
      svg("text", { x: page.width - 8, y: y(metric.threshold) - 5, "text-anchor": "end" }, `threshold ${number(metric.threshold)}`),
    ],
    svg("polyline.trend", { points: means.map(([at, own]) => `${at},${y(mean(own))}`).join(" ") }),
    tested.map((it) => it.probes.map((probe) => svg("g.opens", { onclick: () => page.open(probe.id) },
      probe.values.map((value) =>
        mark(probe.verdict, it.x, y(value), svg("title", `${short(it.commit)}: ${number(value)} on ${probe.board}`)))))));
}

function ratePlot(page, tested) {
  const y = linear(0, 1, PLOT - 6, 8);
  const sum = (probes, field) => probes.reduce((total, it) => total + it[field], 0);
  const roomy = (it) => tested.every((other) => other === it || Math.abs(other.x - it.x) > 36);
  return svg("g.plot",
    grid(page, ["Failure rate"], [0, 0.25, 0.5, 0.75, 1], y, percent),
    tested.map((it) => {
      const scored = it.probes.filter((probe) => probe.verdict !== "untestable");
      const [failed, runs] = [sum(scored, "failures"), sum(scored, "runs")];
      return runs > 0 && [
        svg("path.trend", { d: `M${it.x} ${y(0)}V${y(failed / runs)}` }),
        mark(scored[0].verdict, it.x, y(failed / runs), svg("title", `${short(it.commit)}: ${failed} of ${runs} runs failed`)),
        roomy(it) && svg("text", { x: it.x, y: y(failed / runs) + (failed / runs > 0.85 ? 18 : -9), "text-anchor": "middle" }, `${failed}/${runs}`),
      ];
    }));
}

function grid(page, names, values, y, write) {
  return [
    names.map((name, line) => svg("text", { x: 0, y: 12 + 15 * line }, name)),
    values.map((value) => [
      svg("path.grid", { d: `M${page.gutter} ${y(value)}H${page.width - 8}` }),
      svg("text", { x: page.gutter - 8, y: y(value) + 4, "text-anchor": "end" }, write(value)),
    ]),
  ];
}
