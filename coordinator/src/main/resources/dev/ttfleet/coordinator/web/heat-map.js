// The picture of site by count.
import { LOOKS, ROW, cursorPath, lanePaths, swatch } from "./cells.js";
import { KEYS, reveal, showTip, steer } from "./cursor.js";
import { h, steady, svg } from "./dom.js";
import { filter, matches, more, section } from "./parts.js";
import { describe } from "./point.js";
import { extent } from "./scale.js";
import { number } from "./words.js";

/** The widths that the style sheet has for the column of sites. */
const LABELS = [160, 220, 300, 380, 460];
const LANES_PER_AXIS = 30;
const LANES_AT_FIRST = 100;
/** The first lane is never higher on the page, in pixels. */
const TOP = 260;

export function heatMap(page, { blocks, cellAt, census, leftOut }) {
  const limit = page.choices.lanes ?? LANES_AT_FIRST;
  const cursor = cellAt(page.opened ?? page.choices.cursor);
  const wanted = (lane) => matches(page, lane.actor, lane.position, lane.details) && (lane.notable || !page.choices.failing);
  const matching = blocks.map((block) => ({ ...block, lanes: block.lanes.filter(wanted) }));
  const shown = matching.map((block) => ({ ...block, lanes: firstOf(block.lanes, limit, cursor) }))
    .filter((block) => block.lanes.length > 0);
  const rows = shown.flatMap((block) => block.lanes);
  const total = matching.reduce((sum, block) => sum + block.lanes.length, 0);
  const longest = extent(rows.map((it) => it.position.length + it.details.length))[1];
  const fitting = LABELS.filter((it, n) => n === 0 || it <= innerWidth / 2);
  const labels = fitting.find((it) => it >= Math.max(220, 90 + 6.7 * longest)) ?? fitting.at(-1);
  const drawn = new Set(rows.slice(0, lanesInSight(page, rows, cursor)));
  const onchange = (event) => page.choose({ failing: event.target.checked });
  const onkeydown = (event) => steer(page, event, rows, cursor);
  return section("Points",
    [h("label", h("input", { type: "checkbox", onchange }), " Only sites with failures"), filter(page, "Filter sites")],
    legend(census, rows.some((it) => it.binned)),
    h("div.heat", { tabindex: 0, role: "application", "data-labels": labels, "aria-label": `Heat map of site by count. ${KEYS}`, onkeydown },
      shown.filter(({ lanes }) => drawn.has(lanes[0]))
        .map(({ axis, lanes }) => blockView(page, axis, lanes.filter((it) => drawn.has(it)), labels, cursor)),
      rows.length === 0 && h("p.quiet", "No site to show.")),
    h("p.readout", { "aria-live": "polite" }, cursor ? describe(cursor) : KEYS),
    total > rows.length && more(page, "lanes", Math.max(limit, rows.length), total),
    leftOut > 0 && h("p.quiet", `${number(leftOut)} further rows, none worse than these, are only in the JSON and CSV reports.`));
}

/** The cursor's lane is drawn wherever it is, so that the page can scroll to it. */
function lanesInSight(page, rows, cursor) {
  return Math.max(page.rowsInSight(rows.length, { top: TOP, height: ROW }), rows.indexOf(cursor?.lane) + 1);
}

/** Where there are too many, those with failures take the places first. */
function firstOf(lanes, limit, cursor) {
  const kept = new Set([...lanes.filter((it) => it.notable), ...lanes.filter((it) => !it.notable)].slice(0, limit));
  return lanes.filter((it) => kept.has(it) || it === cursor?.lane);
}

function legend(census, binned) {
  return h("ul.legend",
    LOOKS.map((look) => h(census[look] ? "li" : "li.quiet", swatch(look), look === "hang" ? "hung" : look,
      census[look] > 0 && h("b", number(census[look])))),
    binned && census.pending > 0 && h("li", swatch("pending", null, { done: 1, of: 3 }), "partly run"),
    h("li", swatch("pending", true), "confirmed on fresh runs"));
}

function blockView(page, axis, lanes, labels, cursor) {
  const counts = [...new Set(lanes.flatMap((lane) => [...lane.cells.keys()]))].sort((a, b) => a - b);
  const width = Math.max(9, Math.min(44, Math.floor((page.width - labels - 16) / counts.length)));
  let lastAxis = -Infinity;
  return h("div.block", lanes.map((lane, index) => {
    const newActor = lanes[index - 1]?.actor !== lane.actor;
    const withAxis = index - lastAxis >= (newActor ? LANES_PER_AXIS / 2 : LANES_PER_AXIS);
    if (withAxis) lastAxis = index;
    return [
      withAxis && h("div.lane.first", h("div.site.quiet", h("span.axis-name", axis)), countAxis(counts, width)),
      laneView(page, lane, newActor || withAxis, counts, width, cursor),
    ];
  }));
}

function countAxis(counts, width) {
  const room = 7 * String(counts.at(-1)).length + 8;
  const step = [1, 2, 5, 10, 20].find((it) => it * width >= room);
  const even = counts.at(-1) - counts[0] === counts.length - 1;
  const axis = svg("svg.axis", { width: counts.length * width, height: ROW, "aria-hidden": "true" });
  return steady(axis, [String(counts), width], () =>
    counts.map((count, column) => (even ? count : column) % step === 0
      && svg("text", { x: column * width + width / 2, y: 13, "text-anchor": "middle" }, count)));
}

function laneView(page, lane, firstOfActor, counts, width, cursor) {
  const cellAt = (event) =>
    lane.cells.get(counts[Math.floor((event.clientX - event.currentTarget.getBoundingClientRect().left) / width)]);
  const onclick = (event) => cellAt(event) && reveal(page, cellAt(event).point.id, true);
  const onmousemove = (event) => showTip(event, cellAt(event));
  const place = [lane.position, lane.details].filter(Boolean).join(", ");
  const row = h("div.lane", { class: [firstOfActor && "first", lane.notable && "notable"].filter(Boolean).join(" "), "data-key": lane.id });
  return steady(row, [lane, String(counts), width, cursor?.lane === lane && cursor], () => [
    h("div.site", { title: `${lane.actor} at ${place}` }, h("span.actor", lane.actor), h("span.place", place)),
    svg("svg", { width: counts.length * width, height: ROW, onclick, onmousemove, onmouseleave: showTip },
      lanePaths(lane, counts, width),
      cursor?.lane === lane && cursorPath(counts.indexOf(cursor.from), width)),
  ]);
}
