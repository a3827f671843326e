// Where a bisect's time went: builds by host, and tests by board.
import { h, svg } from "./dom.js";
import { mark } from "./range-chart.js";
import { extent, linear, timeTicks } from "./scale.js";
import { duration, short } from "./words.js";

const ROW = 20;

export function timeline(page, probes, failedBuilds) {
  const bars = [...probes.filter((it) => it.started).flatMap(barsOf), ...failedBuilds.filter((it) => it.started).map(failedBar)];
  if (bars.length === 0) return h("p.quiet", "Nothing has run yet.");
  const [first, last] = extent(bars.flatMap((it) => [it.from, it.to]));
  const x = linear(first, last, page.gutter, page.width - 24);
  const rows = [...Map.groupBy(bars, (it) => it.row)].sort(([a], [b]) => a.localeCompare(b))
    .flatMap(([name, own]) => apart(own).map((layer) => [name, layer]));
  const letters = Math.floor(page.gutter / 7.3) - 1;
  const height = rows.length * ROW;
  return h("div.scroll", svg("svg.chart.timeline", { width: page.width, height: height + 20, role: "img", "aria-label": "Timeline by board" },
    timeTicks(last - first, Math.min(10, Math.floor((page.width - page.gutter) / 70))).map((seconds) => [
      svg("path.grid", { d: `M${x(first + seconds)} 0v${height}` }),
      svg("text", { x: x(first + seconds), y: height + 14, "text-anchor": "middle" }, duration(seconds)),
    ]),
    rows.map(([name, own], index) => [
      svg("text.mono", { x: 0, y: index * ROW + 14 }, svg("title", name), name.length > letters ? `…${name.slice(1 - letters)}` : name),
      own.map((bar) => barView(page, bar, x, index * ROW)),
    ])));
}

/** Builds can overlap, and then take further rows. */
function apart(bars) {
  const layers = [];
  for (const bar of bars.toSorted((a, b) => a.from - b.from)) {
    const free = layers.find((layer) => bar.what === "test" || layer.at(-1).to <= bar.from);
    if (free) free.push(bar);
    else layers.push([bar]);
  }
  return layers;
}

/** A build holds no board, and its test may have waited for one. */
function barsOf(probe) {
  const started = Date.parse(probe.started) / 1000;
  const built = started + probe.checkout_seconds + probe.build_seconds;
  const tested = probe.test_started ? Date.parse(probe.test_started) / 1000 : built;
  return [
    probe.build_seconds > 0 && { probe, what: "build", row: probe.host ? `${probe.host} (builds)` : "(failed builds)", from: started, to: built, last: !probe.board },
    probe.board && { probe, what: "test", row: `${probe.host} ${probe.board}`, from: tested, to: tested + probe.test_seconds, last: true },
  ].filter(Boolean);
}

/** A rung that did not build, or a call for the fixer, is no probe of its own. */
function failedBar({ id, commit, started, seconds }) {
  const from = Date.parse(started) / 1000;
  return { probe: { id, commit, verdict: "failed" }, what: "build", row: "(failed builds)", from, to: from + seconds, last: false };
}

function barView(page, { probe, what, from, to, last }, x, y) {
  const width = Math.max(2, x(to) - x(from) - 1);
  return svg("g.opens", { onclick: () => page.open(probe.id) },
    svg("title", `${what} of ${short(probe.commit)}, ${duration(to - from)}: ${probe.verdict}`),
    svg(`rect.${what}`, { x: x(from), y: y + 2, width, height: ROW - 4, rx: 2, class: page.opened === probe.id && "opened" }),
    width > 72 && svg("text.mono", { x: x(from) + 4, y: y + 14 }, probe.commit.slice(0, 7)),
    last && mark(probe.verdict, x(from) + Math.max(width / 2, width - 9), y + ROW / 2));
}
