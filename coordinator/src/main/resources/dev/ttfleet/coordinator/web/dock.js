// The panel at the foot of the window, which shows one point, probe, cell or board.
import { h, steady } from "./dom.js";

const LINES_AT_ONCE = 30;

export function dock(page, title, ...panes) {
  const close = h("button.plain", { onclick: () => page.open(null) }, "Close ", h("kbd", "Esc"));
  return h("aside.dock", { "data-key": "dock", "aria-label": "Details" },
    h("header", h("h2", title), close),
    h("div.panes", panes));
}

export function pane(title, ...content) {
  return h("div.pane", { tabindex: 0, role: "group", "aria-label": title }, h("h3", title), content);
}

/** Shows what `Page.load` gave. */
export function loaded({ value, error }, show) {
  if (error) return h("p.quiet", error.message);
  return value == null ? h("p.quiet", "Loading…") : show(value);
}

export function diff(text) {
  const marked = (line) => (/^(\+\+\+ |--- |@@|diff )/.test(line) ? "heading" : { "+": "added", "-": "removed" }[line[0]]);
  return listing("pre.diff", text, marked);
}

/** Lines of one class share a node, so a long log is a few nodes. Those far down are laid out only when they are reached. */
export function listing(tag, text, classOf) {
  return steady(h(tag), [text], () => runsOf(text, classOf).map((run) => h(`span.${run.name}`, `${run.lines.join("\n")}\n`)));
}

function runsOf(text, classOf) {
  const runs = [];
  text.trimEnd().split("\n").forEach((line, index) => {
    const name = (classOf(line) ?? "line") + (index >= LINES_AT_ONCE ? ".later" : "");
    if (runs.at(-1)?.name !== name || index % LINES_AT_ONCE === 0) runs.push({ name, lines: [] });
    runs.at(-1).lines.push(line);
  });
  return runs;
}
