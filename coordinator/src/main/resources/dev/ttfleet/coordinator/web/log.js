// A log in the dock: from the coordinator, or in a report file from the few that it holds.
import { route } from "./api.js";
import { listing, loaded, pane } from "./dock.js";
import { h } from "./dom.js";
import { command } from "./parts.js";
import { shellWord } from "./words.js";

const COLOURS = /\x1b\[[0-9;?]*[A-Za-z]/g;
const ALARMING = /error|fail|fatal|critical|timeout|TT_THROW/i;

/** It is fetched again when `version` changes. */
export function unitLog(page, job, key, version) {
  return jobLog(page, job, "unit", key, version);
}

export function attemptLog(page, job, attempt) {
  return jobLog(page, job, "attempt", attempt.split(".").pop(), attempt);
}

function jobLog(page, job, by, value, version) {
  const held = page.exhibits?.[`${by}_logs`][value];
  return pane("Log",
    page.api && fetched(page, `${job.id} ${by} ${value}`, version, () => fetchLog(page.api, job, { [by]: value })),
    !page.api && (held == null ? h("p.quiet", "This file does not hold it. The coordinator does:") : lines(held)),
    command(`ttfleet logs ${job.id} --${by} ${shellWord(value)}`));
}

/** An escalation inherits its first points, whose logs stay with the job that ran them. */
async function fetchLog(api, job, query) {
  try {
    return await api.log(route`/jobs/${job.id}/logs`, query);
  } catch (error) {
    if (error.status !== 404) throw error;
    return job.parent && query.unit ? fetchLog(api, await api.get(route`/jobs/${job.parent}`), query) : "";
  }
}

export function resetLog(page, board) {
  const fetch = () => page.api.log(route`/boards/${board.id}/logs`);
  return pane("Resets", fetched(page, `resets ${board.id}`, `${board.state} ${board.resets}`, fetch));
}

function fetched(page, key, version, fetch) {
  return loaded(page.load(key, version, fetch), lines);
}

function lines(text) {
  const marked = (line) => (line.startsWith("== ") ? "heading" : ALARMING.test(line) ? "alarm" : null);
  return text ? listing("pre", text.replace(COLOURS, ""), marked) : h("p.quiet", "Nothing is logged.");
}
