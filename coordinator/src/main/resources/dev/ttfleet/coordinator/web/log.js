// A log in the dock: from the coordinator, or in a report file from the few that it holds.
import { route } from "./api.js";
import { listing, loaded, pane } from "./dock.js";
import { h } from "./dom.js";
import { command } from "./parts.js";
import { localTimes, shellWord } from "./words.js";

const COLOURS = /\x1b\[[0-9;?]*[A-Za-z]/g;
const ALARMING = /error|fail|fatal|critical|timeout|TT_THROW/i;
const CUT = /^== .* are left out; .* ==$/m;

/** It is fetched again when `version` changes. */
export function unitLog(page, job, key, version) {
  return jobLog(page, job, "unit", key, version);
}

/** It opens at the attempt's run of this number, if one is given. */
export function attemptLog(page, job, attempt, run) {
  return jobLog(page, job, "attempt", attempt.split(".").pop(), attempt, run);
}

function jobLog(page, job, by, value, version, run) {
  const held = page.exhibits?.[`${by}_logs`][value];
  return pane("Log",
    page.api && runByRun(page, job, { [by]: value }, version, run),
    !page.api && (held == null ? h("p.quiet", "This file does not hold it. The coordinator does:") : lines(held)),
    command(`ttfleet logs ${job.id} --${by} ${shellWord(value)}`));
}

/** It opens at the first run that failed, and shows everything if none did. */
function runByRun(page, job, query, version, run) {
  const name = `log ${job.id} ${new URLSearchParams(query)} ${run}`;
  const list = page.load(name, version, () => page.api.get(`${route`/jobs/${job.id}/log-parts`}?${new URLSearchParams(query)}`));
  if (list.error?.status === 404) return lines("");
  return loaded(list, (parts) => {
    const chosen = page.choices[name] ?? parts.findIndex((it) => (run ? it.run === `run ${run}` : it.failed));
    const part = parts[chosen];
    const [owner, attempt] = part?.attempt.split(".") ?? [job.id];
    const onchange = (event) => page.choose({ [name]: event.target.selectedIndex - 1 });
    const label = (it) => `Attempt ${it.attempt.split(".")[1]}, ${it.run ? `${it.run}: ${it.verdict}` : "other output"}`;
    return [
      (part || parts.length > 1) && h("select", { "data-key": name, "aria-label": "Run", onchange },
        h("option", "All runs, and resets"), parts.map((it) => h("option", { selected: it === part }, label(it)))),
      fetched(page, route`/jobs/${owner}/logs`, part ? { attempt, from: part.from, to: part.to } : query, version),
    ];
  });
}

export function resetLog(page, board) {
  return pane("Resets", fetched(page, route`/boards/${board.id}/logs`, {}, `${board.state} ${board.resets}`));
}

function fetched(page, path, query, version) {
  const name = `${path}?${new URLSearchParams(query)}`;
  const times = page.choices[name] ?? 1;
  return loaded(page.load(`${name} ${times}`, version, () => page.api.log(path, query, times)), (text) => [
    CUT.test(text) && h("p", h("button", { onclick: () => page.choose({ [name]: times * 8 }) }, "Load what is left out")),
    lines(text),
  ]);
}

function lines(text) {
  const marked = (line) => (line.startsWith("== ") ? "heading" : ALARMING.test(line) ? "alarm" : null);
  return text ? listing("pre", text.replace(COLOURS, "").replace(/^== .*/gm, localTimes), marked) : h("p.quiet", "Nothing is logged.");
}
