// The picture of site by count, and how the mouse and the keys move over it.
import { LOOKS, ROW, cursorPath, lanePaths, swatch } from "./cells.js";
import { h, svg } from "./dom.js";
import { describe, notable } from "./lanes.js";
import { filter, matches, more, section } from "./parts.js";
import { extent } from "./scale.js";
import { number } from "./words.js";

/** The widths that the style sheet has for the column of sites. */
const LABELS = [220, 300, 380, 460];
const LANES_PER_AXIS = 30;
const LANES_AT_FIRST = 150;
const KEYS = "Arrow keys move, N and P go to the next and the previous failure, Enter opens a point.";

export function heatMap(page, { blocks, cells, census }) {
  const limit = page.choices.lanes ?? LANES_AT_FIRST;
  const cursor = cells.get(page.opened ?? page.choices.cursor);
  const wanted = (lane) => matches(page, lane.actor, lane.position, lane.details) && (lane.notable || !page.choices.failing);
  const matching = blocks.map((block) => ({ ...block, lanes: block.lanes.filter(wanted) }));
  const shown = matching.map((block) => ({ ...block, lanes: firstOf(block.lanes, limit, cursor) }))
    .filter((block) => block.lanes.length > 0);
  const rows = shown.flatMap((block) => block.lanes);
  const total = matching.reduce((sum, block) => sum + block.lanes.length, 0);
  const longest = extent(rows.map((it) => it.position.length + it.details.length))[1];
  const labels = LABELS.find((it) => it >= 90 + 6.7 * longest) ?? LABELS.at(-1);
  const onchange = (event) => page.choose({ failing: event.target.checked });
  const onkeydown = (event) => steer(page, event, rows, cursor);
  return section("Points",
    [h("label", h("input", { type: "checkbox", onchange }), " Only sites with failures"), filter(page, "Filter sites")],
    legend(census),
    h("div.heat", { tabindex: 0, role: "application", "data-labels": labels, "aria-label": `Heat map of site by count. ${KEYS}`, onkeydown },
      shown.map((block) => blockView(page, block, labels, cursor)),
      rows.length === 0 && h("p.quiet", "No site to show.")),
    h("p.readout", { "aria-live": "polite" }, cursor ? describe(cursor) : KEYS),
    total > rows.length && more(page, "lanes", Math.max(limit, rows.length), total));
}

/** Where there are too many, those with failures take the places first. */
function firstOf(lanes, limit, cursor) {
  const kept = new Set([...lanes.filter((it) => it.notable), ...lanes.filter((it) => !it.notable)].slice(0, limit));
  return lanes.filter((it) => kept.has(it) || it === cursor?.lane);
}

function legend(census) {
  return h("ul.legend",
    LOOKS.map((look) => h(census[look] ? "li" : "li.quiet", swatch(look), look === "hang" ? "hung" : look,
      census[look] && h("b", number(census[look])))),
    h("li", swatch("pending", true), "confirmed on fresh runs"));
}

function blockView(page, { axis, lanes, counts }, labels, cursor) {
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
  const room = 7 * String(counts.at(-1)).length + 10;
  const step = [1, 2, 5, 10, 20].find((it) => it * width >= room);
  const even = counts.at(-1) - counts[0] === counts.length - 1;
  return svg("svg.axis", { width: counts.length * width, height: ROW, "aria-hidden": "true" },
    counts.map((count, column) => (even ? count : column) % step === 0
      && svg("text", { x: column * width + width / 2, y: 13, "text-anchor": "middle" }, count)));
}

function laneView(page, lane, firstOfActor, counts, width, cursor) {
  const cellAt = (event) =>
    lane.cells.get(counts[Math.floor((event.clientX - event.currentTarget.getBoundingClientRect().left) / width)]);
  const onclick = (event) => cellAt(event) && reveal(page, cellAt(event), true);
  const onmousemove = (event) => showTip(event, cellAt(event));
  const place = [lane.position, lane.details].filter(Boolean).join(", ");
  return h("div.lane", { class: [firstOfActor && "first", lane.notable && "notable"].filter(Boolean).join(" "), "data-key": lane.id },
    h("div.site", { title: `${lane.actor} at ${place}` }, h("span.actor", lane.actor), h("span.place", place)),
    svg("svg", { width: counts.length * width, height: ROW, onclick, onmousemove, onmouseleave: showTip },
      lanePaths(lane, counts, width),
      cursor?.lane === lane && cursorPath(counts.indexOf(cursor.point.count), width)));
}

function showTip(event, cell) {
  const tip = document.querySelector(".tip") ?? document.body.appendChild(h("div.tip", { "aria-hidden": "true" }));
  tip.hidden = !cell;
  if (!cell) return;
  tip.textContent = describe(cell);
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 24))}px`;
  tip.style.top = `${event.clientY + 16}px`;
}

addEventListener("hashchange", showTip);

/** Puts the cursor on a cell and scrolls to it. An open dock follows the cursor. */
export function reveal(page, cell, opening) {
  page.choices.cursor = cell.point.id;
  if (opening || page.opened) page.open(cell.point.id);
  else page.draw();
  document.querySelector(".heat").focus({ preventScroll: true });
  document.querySelector(".heat .cursor")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function steer(page, event, rows, cursor) {
  if (event.ctrlKey || event.metaKey || event.altKey || rows.length === 0) return;
  const onMap = rows.includes(cursor?.lane);
  const from = onMap ? cursor : rows[0].cells.values().next().value;
  const own = [...from.lane.cells.values()];
  const along = (step) => own[own.indexOf(from) + step];
  const across = (step) => {
    const distance = (cell) => Math.abs(cell.point.count - from.point.count);
    const others = [...rows[rows.indexOf(from.lane) + step]?.cells.values() ?? []];
    return others.sort((a, b) => distance(a) - distance(b))[0];
  };
  const failure = (backwards) => {
    const all = rows.flatMap((lane) => [...lane.cells.values()]);
    if (backwards) all.reverse();
    return all.slice(onMap ? all.indexOf(from) + 1 : 0).find(notable) ?? all.find(notable);
  };
  const move = {
    arrowleft: () => along(-1), arrowright: () => along(1), arrowup: () => across(-1), arrowdown: () => across(1),
    home: () => own[0], end: () => own.at(-1), n: () => failure(false), p: () => failure(true), enter: () => from,
  }[event.key.toLowerCase()];
  if (!move) return;
  event.preventDefault();
  reveal(page, (onMap || !event.key.startsWith("Arrow") ? move() : null) ?? from, event.key === "Enter");
}
