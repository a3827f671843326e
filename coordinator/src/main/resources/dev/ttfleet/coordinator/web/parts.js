// The pieces that every page is made of.
import { h } from "./dom.js";
import { number } from "./words.js";

/** Each word has a sign beside its colour. */
const TONES = {
  good: ["✓", "clean", "good", "pass", "better", "found"],
  bad: ["✕", "failed", "quarantined", "bad", "worse", "fail", "mismatch", "nan", "hang", "error", "drift", "fails-undelayed"],
  found: ["◆", "reproduced", "findings", "finding", "known", "unstable", "masking"],
  warn: ["▲", "resetting", "incomplete", "invalid", "ambiguous", "inconclusive", "untestable", "no-culprit", "sick", "unconfirmed", "hangs"],
  busy: ["●", "busy", "running"],
  held: ["■", "paused", "drained", "reserved"],
  gone: ["–", "offline", "cancelled", "skipped", "dead", "unchanged", "not-hooked"],
  level: ["=", "same", "nothing-reproduced"],
};
const ROWS_AT_FIRST = 100;

export function badge(word, text = word) {
  const [tone, [sign]] = Object.entries(TONES).find(([, words]) => words.includes(word)) ?? ["quiet", ["○"]];
  return h(`span.badge.${tone}`, h("span.sign", { "aria-hidden": "true" }, sign), text.replaceAll("-", " "));
}

export function section(title, aside, ...content) {
  return h("section", { "data-key": title }, h("header", h("h2", title), aside && h("div.aside", aside)), content);
}

/** A heading that starts with # is over numbers. */
export function table(headings, rows) {
  const heading = (text) => text?.startsWith?.("#")
    ? h("th.number", { scope: "col" }, text.slice(1))
    : h("th", { scope: "col" }, text);
  return h("div.scroll", h("table", h("thead", h("tr", headings.filter(Boolean).map(heading))), h("tbody", rows)));
}

/** A table that shows its first rows until the user asks for more. */
export function longTable(page, name, headings, items, row, atFirst = ROWS_AT_FIRST) {
  const shown = page.choices[name] ?? Math.min(atFirst, ROWS_AT_FIRST);
  return [table(headings, items.slice(0, shown).map(row)), more(page, name, shown, items.length)];
}

export function more(page, name, shown, total) {
  return total > shown && h("p.quiet", `${number(shown)} of ${number(total)} rows. `,
    h("button", { onclick: () => page.choose({ [name]: shown * 4 }) }, "Show more"));
}

/** A zero is faint, so that the counts that matter stand out. */
export function count(value) {
  return h(value ? "td.number" : "td.number.quiet", number(value));
}

export function facts(pairs) {
  return h("dl.facts", Object.entries(pairs)
    .filter(([, value]) => value != null && value !== false)
    .map(([name, value]) => h("div", h("dt", name), h("dd", value))));
}

export function notes(lines) {
  return lines?.length > 0 && h("ul.notes", lines.map((line) => h("li", line)));
}

/** The row under a finding's, which says what the race is between and what cures it. */
export function explanation(finding, colspan) {
  return finding.explanation?.length > 0 && h("tr.explanation", h("td"), h("td.quiet", { colspan }, finding.explanation.map((line) => h("p", line))));
}

export function command(text) {
  const onclick = async ({ currentTarget: button }) => {
    getSelection().selectAllChildren(button.previousSibling);
    button.textContent = await navigator.clipboard?.writeText(text).then(() => "Copied", () => null) ?? "Selected";
  };
  return h("div.command", h("code", text), h("button.plain", { onclick, "aria-label": `Copy ${text}` }, "Copy"));
}

export function filter(page, hint, then) {
  const oninput = (event) => {
    page.search(event.target.value);
    then?.();
  };
  return h("input", { type: "search", placeholder: hint, "aria-label": hint, value: page.filter, oninput });
}

/** A button for each word that some item has, which keeps a table to those. The chosen one stays when none is left. */
export function toggles(page, name, words) {
  const chosen = page.choices[name];
  const byWord = Map.groupBy(words, (it) => it);
  return [...new Set([...byWord.keys(), chosen].filter(Boolean))].sort().map((word) => h("button.plain", {
    "data-key": word,
    "aria-pressed": String(word === chosen),
    title: `Show only what is ${word}`,
    onclick: () => page.choose({ [name]: word === chosen ? null : word }),
  }, badge(word, `${number(byWord.get(word)?.length ?? 0)} ${word}`)));
}

/** Whether every word in the page's filter is among these texts. */
export function matches(page, ...texts) {
  const all = texts.join(" ").toLowerCase();
  return page.filter.toLowerCase().split(" ").every((word) => all.includes(word));
}

export function opener(page, id, text = id) {
  const onclick = ({ currentTarget: button }) => {
    page.open(id);
    button.scrollIntoView({ block: "nearest" });
    document.querySelector(".dock .pane").focus();
  };
  return h("button.link", { onclick, "aria-expanded": String(page.opened === id) }, text);
}
