// How the mouse and the keys move over a heat map.
import { h } from "./dom.js";
import { describe, notable } from "./point.js";

export const KEYS = "Arrow keys move, N and P go to the next and the previous failure, Enter opens a point.";

export function showTip(event, cell) {
  const tip = document.querySelector(".tip") ?? document.body.appendChild(h("div.tip", { "aria-hidden": "true" }));
  tip.hidden = !cell;
  if (!cell) return;
  tip.textContent = describe(cell);
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 24))}px`;
  tip.style.top = `${event.clientY + 16}px`;
}

addEventListener("hashchange", showTip);

/** Puts the cursor on a point and scrolls to it. An open dock follows the cursor. */
export function reveal(page, id, opening) {
  page.choices.cursor = id;
  if (opening || page.opened) page.open(id);
  else page.draw();
  document.querySelector(".heat").focus({ preventScroll: true });
  document.querySelector(".heat .cursor")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

export function steer(page, event, rows, cursor) {
  if (event.ctrlKey || event.metaKey || event.altKey || rows.length === 0) return;
  const onMap = rows.includes(cursor?.lane);
  const from = onMap ? cursor : rows[0].cells.values().next().value;
  const own = [...from.lane.cells.values()];
  const along = (step) => own[own.indexOf(from) + step];
  const across = (step) => {
    const distance = (cell) => Math.abs(cell.from - from.from);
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
  const to = (onMap || !event.key.startsWith("Arrow") ? move() : null) ?? from;
  reveal(page, to.point.id, event.key === "Enter");
}
